// Package explore searches the states that a run can be driven to, breadth first.
//
// A [Problem] says what the moves are, which states count as one, and what is worth
// noting. The search finds a way with the fewest moves to each note, and gives the
// same result on any number of threads. [Actions] is the problem of a model's own actions.
package explore

import (
	"cmp"
	"context"
	"errors"
	"io"
	"math"
	"slices"
	"unsafe"

	"github.com/zeebo/xxh3"

	"github.com/orrery/orrery/internal/engine"
	"github.com/orrery/orrery/internal/load"
	"github.com/orrery/orrery/internal/record"
)

// The limits of a search that sets none, and the most states that one can have.
const (
	DefaultStates = 1_000_000
	DefaultBytes  = 1 << 30
	MostStates    = math.MaxInt32
)

// A Driver is a run as a move drives it, in the search and again for a witness.
// It takes the intents of actions and of systems. A [*record.Run] is one.
type Driver interface {
	// Sim is only to be read.
	Sim() *load.Run
	Submit(context.Context, record.Intent) error
	Advance(context.Context, engine.Limit) error
}

// A Problem is a search with moves of type M and notes of type N. Its functions are
// called on several threads at once, and their results must follow from their arguments.
type Problem[M any, N comparable] struct {
	Origin record.Origin
	// Moves lists what to try from a state. Of two equally short ways, the one with
	// the earlier move wins. The search does not change the list.
	Moves func(*load.Run) []M
	// Play carries a move out, over any number of steps, and may note things on the way.
	// An [*engine.Refusal] says that there is no such move, and an [*engine.Fault] that
	// it ended the run. Any other error ends the search.
	Play func(context.Context, Driver, M) ([]N, error)
	// Arrive looks at the start, and at the end of every move, whether its key is new or
	// not. It says whether to go on from there. After a fault the search never does,
	// and the run may not be whole.
	Arrive func(*load.Run, *engine.Fault) (notes []N, onward bool)
	// Key appends what tells a state from others. It may be coarse: the first state with
	// a key stands for all. Keys are compared by a 128-bit hash. snap is good for this call.
	Key func(key []byte, run *load.Run, snap *engine.Snapshot) []byte
	// Decides, if not nil, reports whether a note ends the search.
	Decides func(N) bool
}

// Options bound a search. Zero is each one's default.
type Options struct {
	States, Bytes int64
	Depth         int // the most moves in a way; no limit by default
	Threads       int
	// Progress is called about ten times a second or more, on the caller's goroutine.
	Progress func(Tally)
}

// A Tally is how far a search has come.
type Tally struct {
	States, Waiting int64
	// Depth is the most moves that any way has, of those that have all been tried.
	Depth int
	// Bytes is what the states and the frontier take.
	Bytes int64
}

// An Ending is why a search ended. Only [Complete] shows anything to be out of reach.
type Ending string

// The endings.
const (
	Complete    Ending = "complete"
	Decided     Ending = "found"
	OutOfStates Ending = "states"
	OutOfMemory Ending = "memory"
	OutOfDepth  Ending = "depth"
)

// A Finding is a note, and the first of the shortest ways to it.
type Finding[M any, N comparable] struct {
	Note N
	Way  []M
}

// A Result is what a search found.
type Result[M any, N comparable] struct {
	Tally
	Ending Ending
	// Findings has each note once, nearest first. One that decided is the last.
	Findings []Finding[M, N]
}

// A node is how a state was first reached. The start is node 0.
type node[M any] struct {
	parent int32
	move   M
}

// A waiter is a state whose moves are still to be tried.
type waiter struct {
	node, depth int32
	state       packed
}

type search[M any, N comparable] struct {
	Problem[M, N]
	Result[M, N]
	options Options
	start   *engine.Snapshot
	scouts  []*scout[M, N]

	nodes    []node[M]
	frontier []waiter
	// Scouts read these two, and nothing writes them until all have returned.
	seen  map[xxh3.Uint128]struct{}
	noted map[N]bool
}

// Search runs the search. With an error, the result holds what was found until then.
func (p Problem[M, N]) Search(ctx context.Context, options Options) (Result[M, N], error) {
	options.States, options.Bytes = min(cmp.Or(options.States, DefaultStates), MostStates), cmp.Or(options.Bytes, DefaultBytes)
	s := &search[M, N]{Problem: p, options: options, seen: map[xxh3.Uint128]struct{}{}, noted: map[N]bool{}}
	s.Origin.Setting.Threads, s.Origin.Setting.Removal = 1, nil
	defer func() {
		for _, scout := range s.scouts {
			scout.run.Close()
		}
	}()
	err := s.begin(ctx)
	for err == nil && s.Ending == "" {
		err = s.advance(ctx)
		if s.Waiting = int64(len(s.frontier)); options.Progress != nil {
			options.Progress(s.Tally)
		}
	}
	return s.Result, err
}

func (s *search[M, N]) begin(ctx context.Context) error {
	run, err := s.Origin.Start(ctx)
	if err != nil {
		return err
	}
	first := s.enlist(run)
	if s.start, err = run.Snapshot(); err != nil {
		return err
	}
	var start arrival[M, N]
	if err := cmp.Or(first.look(ctx, &start, nil), ctx.Err()); err != nil {
		return err
	}
	s.admit(waiter{node: -1, depth: -1}, &start)
	return nil
}

// advance tries the moves of some states. It takes in the arrivals in the order that
// one thread would have made them, so threads and timing never show.
func (s *search[M, N]) advance(ctx context.Context) error {
	if len(s.frontier) == 0 {
		s.Ending = Complete
		return nil
	}
	s.Depth = int(s.frontier[0].depth)
	if s.options.Depth > 0 && s.Depth >= s.options.Depth {
		s.Ending = OutOfDepth
		return nil
	}
	batch := s.frontier[:min(len(s.frontier), batchStates)]
	if deeper := slices.IndexFunc(batch, func(w waiter) bool { return int(w.depth) > s.Depth }); deeper >= 0 {
		batch = batch[:deeper]
	}
	reports, err := s.expand(ctx, batch)
	if err != nil {
		return err
	}
	for _, report := range reports {
		if report.cut {
			break
		}
		from := s.frontier[0]
		for i := range report.arrivals {
			if s.admit(from, &report.arrivals[i]); s.Ending != "" {
				return nil
			}
		}
		if report.err != nil {
			return report.err
		}
		s.Bytes -= from.state.size()
		s.frontier[0], s.frontier = waiter{}, s.frontier[1:]
	}
	return nil
}

// admit takes in one arrival.
func (s *search[M, N]) admit(from waiter, a *arrival[M, N]) {
	for _, note := range a.notes {
		if s.noted[note] {
			continue
		}
		s.noted[note] = true
		s.Findings = append(s.Findings, Finding[M, N]{note, s.way(from.node, a.move)})
		if s.Decides != nil && s.Decides(note) {
			s.Ending = Decided
			break
		}
	}
	if _, seen := s.seen[a.key]; seen || !a.fresh {
		return
	}
	const perKey = 40 // in a map that is at times half empty
	cost := perKey + int64(unsafe.Sizeof(node[M]{})) + a.state.size()
	switch {
	case s.States >= s.options.States:
		s.Ending = cmp.Or(s.Ending, OutOfStates)
	case s.Bytes+cost > s.options.Bytes:
		s.Ending = cmp.Or(s.Ending, OutOfMemory)
	default:
		if a.state.changes != nil {
			s.frontier = append(s.frontier, waiter{int32(len(s.nodes)), from.depth + 1, a.state})
		}
		s.seen[a.key], s.nodes = struct{}{}, append(s.nodes, node[M]{from.node, a.move})
		s.States, s.Bytes = s.States+1, s.Bytes+cost
	}
}

// way returns the moves to a node and then one more, or none for the arrival at the start.
func (s *search[M, N]) way(to int32, last M) []M {
	if to < 0 {
		return nil
	}
	moves := []M{last}
	for ; to > 0; to = s.nodes[to].parent {
		moves = append(moves, s.nodes[to].move)
	}
	slices.Reverse(moves)
	return moves
}

// A Witness is a way, as a run from the origin took it.
type Witness struct {
	Entries []record.Entry
	End     record.Moment
	// Fault is what ended the run, or nil.
	Fault *engine.Fault
}

// Witness plays a way from the origin, and writes its log.
func (p Problem[M, N]) Witness(ctx context.Context, w io.Writer, way []M) (Witness, error) {
	run, err := record.Start(ctx, p.Origin)
	if err != nil {
		return Witness{}, err
	}
	defer run.Close()
	log, err := record.NewLogWriter(w, run, 0)
	if err != nil {
		return Witness{}, err
	}
	for i := 0; err == nil && i < len(way); i++ {
		_, err = p.Play(ctx, run, way[i])
	}
	fault, faulted := errors.AsType[*engine.Fault](err)
	if err != nil && !faulted {
		return Witness{}, err
	}
	entries, _ := run.Entries()
	return Witness{entries, run.Moment(), fault}, log.Finish(err)
}
