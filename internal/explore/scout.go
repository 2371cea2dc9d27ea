package explore

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/orrery/orrery/internal/engine"
	"github.com/orrery/orrery/internal/load"
	"github.com/orrery/orrery/internal/plan"
	"github.com/orrery/orrery/internal/record"
	"github.com/orrery/orrery/ir"
)

// Scouts take up no more states once a batch has passed one of these.
const (
	batchStates = 4096
	batchBytes  = 16 << 20
	batchTime   = 100 * time.Millisecond
)

// An arrival is the end of a move that came to a new state or a new note.
type arrival[M any, N comparable] struct {
	move  M
	notes []N
	fresh bool // key was unknown when the batch began
	key   xxh3.Uint128
	state packed // empty unless it is fresh and the search is to go on from it
}

// A report is what came of one state's moves.
type report[M any, N comparable] struct {
	arrivals []arrival[M, N]
	bytes    int64
	// cut says that it grew too big, and must be made again at the head of a batch.
	cut bool
	err error
}

// A scout tries moves on a run of its own. It is their [Driver], and keeps no history.
type scout[M any, N comparable] struct {
	search *search[M, N]
	run    *load.Run
	moved  bool // the run is no longer at from
	// from and to are the two ends of the move in hand.
	from, to engine.Snapshot
	// met holds the fresh keys of the report in hand.
	met map[xxh3.Uint128]struct{}

	buffer []byte
	args   []ir.Value
}

func (s *search[M, N]) enlist(run *load.Run) *scout[M, N] {
	c := &scout[M, N]{search: s, run: run, met: map[xxh3.Uint128]struct{}{}}
	s.scouts = append(s.scouts, c)
	return c
}

// expand reports on the first state of a batch, and on as many more as there was time for.
func (s *search[M, N]) expand(ctx context.Context, batch []waiter) ([]report[M, N], error) {
	threads := min(cmp.Or(s.options.Threads, runtime.GOMAXPROCS(0)), len(batch))
	if len(s.scouts) < threads { // one a batch, so that a short search starts few
		run, err := s.Origin.Model.Resume(s.Origin.Setting, s.start)
		if err != nil {
			return nil, err
		}
		s.enlist(run)
	}
	var (
		reports      = make([]report[M, N], len(batch))
		taken, bytes atomic.Int64
		late         atomic.Bool
		crash        atomic.Pointer[any]
		crew         sync.WaitGroup
	)
	defer time.AfterFunc(batchTime, func() { late.Store(true) }).Stop()
	for _, c := range s.scouts[:min(threads, len(s.scouts))] {
		crew.Go(func() {
			defer func() {
				if cause := recover(); cause != nil {
					crash.Store(&cause)
				}
			}()
			for more := true; more; more = !late.Load() && bytes.Load() < batchBytes && ctx.Err() == nil {
				i := int(taken.Add(1) - 1)
				if i >= len(batch) {
					return
				}
				reports[i] = c.try(ctx, batch[i].state, i == 0)
				bytes.Add(reports[i].bytes)
			}
		})
	}
	if crew.Wait(); crash.Load() != nil {
		panic(*crash.Load())
	}
	return reports[:min(int(taken.Load()), len(batch))], ctx.Err()
}

// try makes every move from a state. At the head of a batch all that is fresh is truly
// new, so a report that passes the budget there is sure to end the search.
func (c *scout[M, N]) try(ctx context.Context, state packed, head bool) (r report[M, N]) {
	s := c.search
	state.unpack(&c.from, s.start)
	clear(c.met)
	if r.err = c.run.Restore(&c.from); r.err != nil {
		return r
	}
	c.moved = false
	for _, move := range s.Moves(c.run) {
		a := arrival[M, N]{move: move}
		if r.err = cmp.Or(c.make(ctx, &a), ctx.Err()); r.err != nil {
			break
		}
		if a.fresh || len(a.notes) > 0 {
			r.arrivals, r.bytes = append(r.arrivals, a), r.bytes+a.state.size()
		}
		if r.cut = !head && r.bytes > batchBytes; r.cut || head && s.Bytes+r.bytes > s.options.Bytes {
			break
		}
	}
	return r
}

func (c *scout[M, N]) make(ctx context.Context, a *arrival[M, N]) error {
	if c.moved {
		if err := c.run.Restore(&c.from); err != nil {
			return err
		}
		c.moved = false
	}
	notes, err := c.search.Play(ctx, c, a.move)
	if _, refused := errors.AsType[*engine.Refusal](err); refused {
		return nil
	}
	fault, faulted := errors.AsType[*engine.Fault](err)
	if err != nil && !faulted {
		return err
	}
	c.note(a, notes)
	return c.look(ctx, a, fault)
}

func (c *scout[M, N]) note(a *arrival[M, N], notes []N) {
	for _, note := range notes {
		if !c.search.noted[note] {
			a.notes = append(a.notes, note)
		}
	}
}

// look fills in an arrival from the run as it stands.
func (c *scout[M, N]) look(ctx context.Context, a *arrival[M, N], fault *engine.Fault) error {
	s := c.search
	defer c.run.Heed(ctx)()
	notes, onward := s.Arrive(c.run, fault)
	if c.note(a, notes); fault != nil {
		return nil
	}
	snap := &c.to
	if err := c.run.Retake(snap); err != nil {
		return err
	}
	// A dead end must not stand for a state that leads on, even under a coarse key.
	c.buffer = append(c.buffer[:0], 0)
	if onward {
		c.buffer[0] = 1
	}
	c.buffer = s.Key(c.buffer, c.run, snap)
	a.key = xxh3.Hash128(c.buffer)
	if _, seen := s.seen[a.key]; seen {
		return nil
	} else if _, met := c.met[a.key]; met {
		return nil
	}
	if a.fresh, c.met[a.key] = true, struct{}{}; onward {
		a.state, c.buffer = pack(snap, s.start, c.buffer)
	}
	return nil
}

func (c *scout[M, N]) Sim() *load.Run { return c.run }

func (c *scout[M, N]) Advance(ctx context.Context, limit engine.Limit) error {
	c.moved = true
	return c.run.Run(ctx, limit)
}

func (c *scout[M, N]) Submit(ctx context.Context, in record.Intent) (err error) {
	defer c.run.Heed(ctx)() // for the checker
	actions := c.run.Program().Actions
	if in.System != "" {
		err = c.run.Propose(ctx, in.System, in.Request)
	} else if i := slices.IndexFunc(actions, func(a *plan.Action) bool { return a.Decl.Name == in.Verb }); i >= 0 {
		c.args = c.args[:0]
		for _, arg := range actions[i].Decl.Args {
			c.args = append(c.args, in.Args[arg.Name])
		}
		err = c.run.Act(ctx, actions[i], c.args)
	} else {
		return fmt.Errorf("a move must name a system or an action of the model, not %q", in.Verb)
	}
	if _, refused := errors.AsType[*engine.Refusal](err); !refused {
		c.moved = true
	}
	return err
}
