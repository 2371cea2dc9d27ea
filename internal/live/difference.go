package live

import (
	"context"

	"github.com/orrery/orrery/internal/record"
)

type differenceArgs struct{ A, B int }

type difference struct {
	Identical bool  `json:"identical"`
	Step      int64 `json:"step"`
	*parting
}

type parting struct {
	AfterIntents bool   `json:"afterIntents,omitempty"`
	Kind         string `json:"kind"`
	ID           int64  `json:"id"`
	Field        string `json:"field"`
	A            plain  `json:"a"`
	B            plain  `json:"b"`
}

// difference compares two runs as far as both have been, while they go on.
func (w *worker) difference(_ context.Context, args differenceArgs) (errand, error) {
	var copies []*record.Run
	release := func() {
		for _, copied := range copies {
			copied.Close()
		}
	}
	until := int64(lastStep)
	for _, id := range []int{args.A, args.B} {
		r, err := w.find(id)
		var copied *record.Run
		if err == nil {
			copied, err = r.Fork()
		}
		if err != nil {
			release()
			return nil, err
		}
		entries, applied := r.Entries()
		copied.Follow(entries[applied:])
		copies, until = append(copies, copied), min(until, r.reached())
	}
	return func(ctx context.Context) (any, error) {
		defer release()
		d, err := record.Part(ctx, copies[0], copies[1], until)
		if d == nil {
			return difference{Identical: true, Step: until}, err
		}
		return difference{false, d.Step, &parting{d.AfterIntents, d.Kind, d.ID, d.Field, plain{d.A}, plain{d.B}}}, err
	}, nil
}
