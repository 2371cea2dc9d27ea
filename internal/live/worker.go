package live

import (
	"context"
	"slices"
	"sync/atomic"
	"time"

	"github.com/orrery/orrery/internal/record"
)

const mostRuns = 8

// A worker is the one goroutine that touches the runs of a session.
type worker struct {
	*Session
	runs    []*run
	lastRun int
	plays   []*play
	// lent counts the copies of runs that errands hold.
	lent atomic.Int32

	// greeted is the client that knows of the runs, and so may have frames.
	greeted   *client
	nextFrame time.Time
	// scratch is the body of the last frame, whose memory the next one uses.
	scratch []byte
}

func (w *worker) work() {
	for w.ctx.Err() == nil {
		j, ctx := w.queue.start(w.ctx, w.nextSlice())
		if j != nil {
			j.do(ctx, w)
			w.queue.finish()
		}
		w.show()
		w.rest()
	}
	for _, r := range w.runs {
		r.Close()
	}
}

// rest waits for a command, or until a step or a frame is due.
func (w *worker) rest() {
	if w.queue.next() != nil {
		return
	}
	wait := time.Hour
	if w.audience() != nil {
		wait = time.Until(w.nextFrame)
	}
	for _, p := range w.plays {
		wait = min(wait, time.Until(w.dueOf(p)))
	}
	if wait <= 0 {
		breathe()
		return
	}
	timer := time.NewTimer(wait)
	defer timer.Stop()
	select {
	case <-timer.C:
	case <-w.queue.wake:
	case <-w.ctx.Done():
	}
}

func (w *worker) find(id int) (*run, error) {
	for _, r := range w.runs {
		if r.id == id {
			return r, nil
		}
	}
	return nil, refuse("unknown-run", "there is no run %d", id)
}

func (w *worker) findAll(ids []int) (runs []*run, err error) {
	for _, id := range ids {
		r, err := w.find(id)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(runs, r) {
			runs = append(runs, r)
		}
	}
	return runs, nil
}

func (w *worker) room() error {
	if len(w.runs) >= mostRuns {
		return refuse("too-many-runs", "%d runs are open, which is the limit: close one", mostRuns)
	}
	return nil
}

func (w *worker) adopt(r *run) *runInfo {
	w.lastRun++
	r.id = w.lastRun
	w.runs = append(w.runs, r)
	w.shareKeyframes()
	r.told = r.terms()
	return r.info()
}

func (w *worker) shareKeyframes() {
	budget := int64(record.DefaultBudget)
	if oneThread {
		budget /= 4 // a browser never gets memory back from Go
	}
	for _, r := range w.runs {
		r.KeepKeyframes(budget/int64(len(w.runs)), 0)
	}
}

// announce tells the client of the runs whose rules or params have changed.
func (w *worker) announce() {
	for _, r := range w.runs {
		_ = attempt(func() error { // a run that cannot be read says so in its frame
			if now := r.terms(); !now.equal(r.told) {
				r.told = now
				w.Emit("run", r.info())
			}
			return nil
		})
	}
}

type greeting struct {
	Protocol int        `json:"protocol"`
	Runs     []*runInfo `json:"runs"`
	Given    bool       `json:"given"`
	Hosted   bool       `json:"hosted,omitempty"`
	File     *Followed  `json:"file,omitempty"`
}

func (w *worker) hello(context.Context, nothing) (greeting, error) {
	return safely(func() (greeting, error) {
		g := greeting{Protocol: Protocol, Runs: []*runInfo{}, Given: w.config.Given != nil}
		for _, r := range w.runs {
			r.sent, r.changed = sentSeries{}, true
			g.Runs = append(g.Runs, r.info())
		}
		if w.config.File != nil {
			// A file that is missing for the moment must not keep a client out.
			if file, err := w.config.File.Read(); err == nil {
				g.File = &file
			}
		}
		return g, nil
	})
}

// onRun is part of the arguments of a command on one run.
type onRun struct{ Run int }

func (a onRun) plan(j *job) { j.runs = []int{a.Run} }

type closeArgs struct{ onRun }

func (a closeArgs) plan(j *job) { j.runs, j.urgent = []int{a.Run}, true }

func (w *worker) close(_ context.Context, args closeArgs) (nothing, error) {
	r, err := w.find(args.Run)
	if err == nil {
		w.halt(r)
		r.stopVerifying()
		w.runs = slices.DeleteFunc(w.runs, func(other *run) bool { return other == r })
		r.Close()
		w.shareKeyframes()
	}
	return nothing{}, err
}

// lend returns a copy of a run, with all of its intents, for an errand to release.
func (w *worker) lend(r *run) (copied *record.Run, release func(), err error) {
	if w.lent.Load() >= mostRuns {
		return nil, nil, errBusy
	}
	if copied, err = r.Fork(); err != nil {
		return nil, nil, err
	}
	entries, applied := r.Entries()
	copied.Follow(entries[applied:])
	w.lent.Add(1)
	return copied, func() {
		copied.Close()
		w.lent.Add(-1)
	}, nil
}

func (w *worker) fork(_ context.Context, args onRun) (*runInfo, error) {
	r, err := w.find(args.Run)
	if err != nil {
		return nil, err
	}
	if err := w.room(); err != nil {
		return nil, err
	}
	history, err := r.Fork()
	if err != nil {
		return nil, err
	}
	fork := &run{builtIn: r.builtIn, like: r.like, sealed: r.sealed, resolution: r.resolution, fork: &forkInfo{r.id, r.steps()}}
	fork.begin(history, r.series.Clone(), r.lens)
	return w.adopt(fork), nil
}
