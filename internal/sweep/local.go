package sweep

import (
	"context"
	"runtime"
	"runtime/debug"
	"sync"

	"github.com/orrery/orrery/internal/abandon"
	"github.com/orrery/orrery/internal/load"
)

// A Source yields a plan's rows in the order of their runs, from one run to the last, on
// its caller's goroutine. It stops at the first error, of yield or of ctx.
type Source func(ctx context.Context, from int64, yield func(Row) error) error

// How many rows each worker may be ahead of the one that is awaited.
const rowsAhead, seriesAhead = 512, 4

// Local returns the source that makes the runs here, on so many cores, or with 0 on all.
func Local(plan *Plan, setting load.Setting, workers int) Source {
	if workers <= 0 {
		workers = runtime.GOMAXPROCS(0)
	}
	return func(ctx context.Context, from int64, yield func(Row) error) error {
		if from >= plan.Len() {
			return nil
		}
		// With fewer runs than cores, each run gets several.
		busy, setting := int(min(int64(workers), plan.Len()-from)), setting
		setting.Threads = workers / busy
		q := &queue{next: from, end: plan.Len(), turns: make(chan chan outcome, busy*rowsAhead)}
		if plan.Spec.Every > 0 {
			q.turns = make(chan chan outcome, busy*seriesAhead)
		}
		ctx, cancel := context.WithCancel(ctx)
		var group sync.WaitGroup
		defer group.Wait()
		defer cancel()
		for range busy {
			group.Go(func() { q.work(ctx, NewRunner(plan, setting)) })
		}
		for range plan.Len() - from {
			row, err := q.take(ctx)
			if err == nil {
				err = yield(row)
			}
			if err != nil {
				return err
			}
		}
		return nil
	}
}

// A queue hands out runs, and puts their rows back in order.
type queue struct {
	mutex     sync.Mutex
	next, end int64
	// turns holds, in order, where each run that was handed out will leave its outcome.
	turns chan chan outcome
}

type outcome struct {
	row Row
	bug *abandon.Panic
}

// claim returns the next run and its turn, which is nil if there is no more to do.
func (q *queue) claim(ctx context.Context) (run int64, turn chan outcome) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	if q.next == q.end || ctx.Err() != nil {
		return 0, nil
	}
	turn = make(chan outcome, 1)
	select {
	case q.turns <- turn:
		q.next++
		return q.next - 1, turn
	case <-ctx.Done():
		return 0, nil
	}
}

func (q *queue) work(ctx context.Context, runner *Runner) {
	run, turn := q.claim(ctx)
	defer func() {
		if cause := recover(); cause != nil {
			turn <- outcome{bug: &abandon.Panic{Cause: cause, Stack: debug.Stack()}}
		}
	}()
	for ; turn != nil; run, turn = q.claim(ctx) {
		turn <- outcome{row: runner.Run(ctx, run)}
	}
}

// take waits for the next row. It passes on a worker's panic.
func (q *queue) take(ctx context.Context) (Row, error) {
	select {
	case turn := <-q.turns:
		o := <-turn
		if o.bug != nil {
			panic(o.bug)
		}
		return o.row, ctx.Err()
	case <-ctx.Done():
		return Row{}, ctx.Err()
	}
}
