package live

import (
	"context"
	"runtime"
	"slices"
	"sync"
	"time"
)

const (
	// grace is how long work may last once an urgent command on its runs waits
	// behind it, and patience how long any other work may.
	grace    = 400 * time.Millisecond
	patience = 5 * time.Second

	mostWaiting = 4096
)

// A job is some work on the runs.
type job struct {
	do   func(context.Context, *worker)
	runs []int
	// urgent interrupts what is ahead. With no runs it concerns them all, unless
	// it is patient.
	urgent, patient bool
	// seeks says that it makes a seek of the same runs, just ahead of it, pointless.
	seeks bool

	limit  time.Duration // or 0 for none
	began  time.Time
	cancel context.CancelFunc
	timer  *time.Timer
}

// A queue holds the jobs that wait for the worker, and the one that it is at.
type queue struct {
	mu      sync.Mutex
	waiting []*job
	running *job
	wake    chan struct{}
}

func (q *queue) full() bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	return len(q.waiting) >= mostWaiting
}

func (q *queue) push(j *job) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if j.urgent {
		for _, ahead := range q.waiting {
			j.hurry(ahead)
		}
		if q.running != nil {
			j.hurry(q.running)
			q.running.arm()
		}
	}
	q.waiting = append(q.waiting, j)
	signal(q.wake)
}

// hurry limits the time of a job that j waits for.
func (j *job) hurry(ahead *job) {
	limit := patience
	if !j.patient && (len(j.runs) == 0 || slices.ContainsFunc(j.runs, func(id int) bool { return slices.Contains(ahead.runs, id) })) {
		limit = grace
	}
	if ahead.limit == 0 || limit < ahead.limit {
		ahead.limit = limit
	}
}

func (j *job) arm() {
	if j.timer != nil {
		j.timer.Stop()
	}
	if j.limit > 0 {
		j.timer = time.AfterFunc(j.limit-time.Since(j.began), j.cancel)
	}
}

// start takes the first job that waits, or else idle, which may be nil.
func (q *queue) start(ctx context.Context, idle *job) (*job, context.Context) {
	q.mu.Lock()
	defer q.mu.Unlock()
	j := idle
	if len(q.waiting) > 0 {
		j, q.waiting[0], q.waiting = q.waiting[0], nil, q.waiting[1:]
	}
	if q.running = j; j != nil {
		j.began = time.Now()
		ctx, j.cancel = context.WithCancel(ctx)
		j.arm()
	}
	return j, ctx
}

func (q *queue) finish() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.running.cancel()
	if q.running.timer != nil {
		q.running.timer.Stop()
	}
	q.running = nil
}

// next returns the first job that waits, or nil.
func (q *queue) next() *job {
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.waiting) == 0 {
		return nil
	}
	return q.waiting[0]
}

// oneThread says that no timer fires and no command arrives until every goroutine blocks.
const oneThread = runtime.GOOS == "js"

// mostAlone is how long one piece of work may keep such a thread.
const mostAlone = 10 * time.Second

// breathe lets commands in, where they cannot come by themselves.
func breathe() {
	if oneThread {
		time.Sleep(time.Millisecond)
	}
}

// bounded ends work that nobody would be able to interrupt.
func bounded(ctx context.Context) context.Context {
	if oneThread {
		return within(ctx, mostAlone)
	}
	return ctx
}

// within returns a context that needs no timer to end. Only its Err says so,
// which is what the engine polls.
func within(ctx context.Context, limit time.Duration) context.Context {
	return clocked{ctx, time.Now().Add(limit)}
}

type clocked struct {
	context.Context
	end time.Time
}

func (c clocked) Err() error {
	if time.Now().After(c.end) {
		return context.DeadlineExceeded
	}
	return c.Context.Err()
}
