package live

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"math"
	"slices"
	"time"
)

const (
	mostFrameBytes    = 4 << 20
	defaultResolution = 1024
)

type runFrame struct {
	Status   *status   `json:"status"`
	Drawings []drawing `json:"drawings"`
	Note     string    `json:"note,omitempty"`
}

// audience returns the client, if it is ready for a frame and there is news for one.
func (w *worker) audience() *client {
	c := w.client.Load()
	if c == nil || c != w.greeted || c.drawing.Load() || !slices.ContainsFunc(w.runs, func(r *run) bool { return r.changed }) {
		return nil
	}
	return c
}

// show sends a frame, if one is due.
func (w *worker) show() {
	c, now := w.audience(), time.Now()
	if c == nil || now.Before(w.nextFrame) {
		return
	}
	// Counting from when this one was due keeps late timers from lowering the rate.
	if w.nextFrame = w.nextFrame.Add(frameTime); w.nextFrame.Before(now) {
		w.nextFrame = now.Add(frameTime)
	}
	c.drawing.Store(true)
	c.post(w.frame(), true)
}

func (w *worker) frame() []byte {
	changed := slices.DeleteFunc(slices.Clone(w.runs), func(r *run) bool { return !r.changed })
	const envelope = 64
	share := (mostFrameBytes - envelope) / len(changed)
	p := packer{body: w.scratch[:0]}
	header := []byte(`{"runs":[`)
	for i, r := range changed {
		if i > 0 {
			header = append(header, ',')
		}
		start := len(p.body)
		part, err := safely(func() ([]byte, error) { return w.runFrame(r, &p, share) })
		if err != nil {
			p.body = p.body[:start]
			w.halt(r)
			r.changed = false
			bare := &status{Run: r.id, Step: r.steps(), Failure: failureOf(err), Metrics: map[string]plain{}, Intents: []int64{}}
			part, _ = json.Marshal(runFrame{Status: bare, Drawings: []drawing{}}) // it holds no float to refuse
		}
		header = append(header, part...)
	}
	for header = append(header, "]}"...); len(header)%4 != 0; {
		header = append(header, ' ')
	}
	w.scratch = p.body
	return slices.Concat(binary.LittleEndian.AppendUint32(nil, uint32(len(header))), header, p.body)
}

// runFrame packs a run in so many bytes, and returns its part of the header.
func (w *worker) runFrame(r *run, p *packer, share int) ([]byte, error) {
	began, start := time.Now(), len(p.body)
	// A quarter is for the header, and half of that for the series or a world.
	arrays := share * 3 / 4
	resolution := defaultResolution
	if r.resolution > 0 {
		resolution = r.resolution
	}
	drawings, err := r.lens.draw(min(resolution, int(math.Sqrt(float64(arrays)))), r.contacts)
	f := runFrame{Drawings: []drawing{}}
	if err != nil {
		f.Note = failureOf(err).Message
	} else {
		f.Drawings, f.Note = p.pack(drawings, arrays)
	}
	f.Status = w.status(r, share/8)
	f.Status.Cost.View = milliseconds(time.Since(began))

	part, err := json.Marshal(f)
	if err != nil || len(part)+len(p.body)-start > share {
		p.body, f.Drawings, f.Note = p.body[:start], []drawing{}, "the picture is too big to send"
		part, err = json.Marshal(f)
	}
	if err == nil && len(part) > share {
		err = refuse("too-big", "the run has more metrics and fields than fit in a frame")
	}
	return part, err
}

type viewArgs struct {
	onRun
	Resolution *float64
	Contacts   *bool
}

func (w *worker) view(_ context.Context, args viewArgs) (nothing, error) {
	r, err := w.find(args.Run)
	if err != nil {
		return nothing{}, err
	}
	if r.changed = true; args.Resolution != nil {
		r.resolution = int(min(max(*args.Resolution, 16), 4096))
	}
	if args.Contacts != nil {
		r.contacts = *args.Contacts
	}
	return nothing{}, nil
}
