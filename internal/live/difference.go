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
	runs, err := w.findAll([]int{args.A, args.B})
	if err != nil {
		return nil, err
	}
	first, last := runs[0], runs[len(runs)-1]
	a, releaseA, err := w.lend(first)
	if err != nil {
		return nil, err
	}
	b, releaseB, err := w.lend(last)
	if err != nil {
		releaseA()
		return nil, err
	}
	until := min(first.reached(), last.reached())
	return func(ctx context.Context) (any, error) {
		defer releaseA()
		defer releaseB()
		d, err := record.Part(ctx, a, b, until)
		if d == nil {
			return difference{Identical: true, Step: until}, err
		}
		return difference{false, d.Step, &parting{d.AfterIntents, d.Kind, d.ID, d.Field, plain{d.A}, plain{d.B}}}, err
	}, nil
}
