package engine

import (
	"sync"
	"sync/atomic"
)

// A crew is the goroutines that share a sync rule with the caller.
//
// A tick can take tens of microseconds, which is about what it costs to wake a
// goroutine. So workers spin for a while before they sleep, and the caller never
// waits for one to wake: it takes over the chunks that nobody has begun.
type crew struct {
	job      atomic.Pointer[job]
	sleepers atomic.Int32
	bell     chan struct{}
	done     sync.WaitGroup
}

// A job is chunks of work. Each thread starts on a share of its own, the same at
// every tick, which keeps that part of the state in its cache.
type job struct {
	work   func(t *Thread, chunk int)
	shares []share
	left   atomic.Int64
	ended  sync.WaitGroup // until none is left
	failed atomic.Pointer[failure]
}

type share struct {
	next atomic.Int64
	end  int64
	_    [48]byte // the rest of the cache line
}

type failure struct {
	err   error
	panic any // a bug of ours, to be raised on the caller's goroutine
}

const spins = 1 << 17

// share runs chunks of work on all threads, and returns how one of them failed.
func (s *Sim) share(chunks int, work func(t *Thread, chunk int)) error {
	if s.crew == nil {
		s.crew = hire(s.threads[1:])
	}
	j := &job{work: work, shares: make([]share, len(s.threads))}
	j.left.Store(int64(chunks))
	j.ended.Add(1)
	for i := range j.shares {
		j.shares[i].next.Store(int64(i * chunks / len(j.shares)))
		j.shares[i].end = int64((i + 1) * chunks / len(j.shares))
	}
	s.crew.post(j)
	j.help(s.threads[0])
	j.wait()
	failed := j.failed.Load()
	if failed == nil {
		return nil
	} else if failed.panic != nil {
		panic(failed.panic)
	}
	return failed.err
}

// wait spins for about as long as a chunk takes. A worker that is later than that
// has probably lost its core to another program, and can have this one.
func (j *job) wait() {
	for range 4 * spins {
		if j.left.Load() == 0 {
			return
		}
	}
	j.ended.Wait()
}

func (j *job) help(t *Thread) {
	for i := range j.shares {
		share := &j.shares[(t.Index+i)%len(j.shares)]
		for share.next.Load() < share.end {
			if chunk := share.next.Add(1) - 1; chunk < share.end {
				j.run(t, int(chunk))
			}
		}
	}
}

func (j *job) run(t *Thread, chunk int) {
	defer func() {
		if bug := recover(); bug != nil {
			j.failed.Store(&failure{panic: bug})
		}
		if j.left.Add(-1) == 0 {
			j.ended.Done()
		}
	}()
	if j.failed.Load() != nil {
		return
	}
	if err := attempt(func() { j.work(t, chunk) }); err != nil {
		j.failed.CompareAndSwap(nil, &failure{err: err})
	}
}

func hire(threads []*Thread) *crew {
	c := &crew{bell: make(chan struct{}, len(threads))}
	for _, t := range threads {
		c.done.Go(func() {
			for j := c.await(nil); j.work != nil; j = c.await(j) {
				j.help(t)
			}
		})
	}
	return c
}

func (c *crew) post(j *job) {
	c.job.Store(j)
	for range c.sleepers.Load() {
		select {
		case c.bell <- struct{}{}:
		default:
		}
	}
}

// await returns the job after last.
func (c *crew) await(last *job) *job {
	for {
		for range spins {
			if j := c.job.Load(); j != last {
				return j
			}
		}
		c.sleepers.Add(1)
		if c.job.Load() == last {
			<-c.bell
		}
		c.sleepers.Add(-1)
	}
}

func (c *crew) dismiss() {
	c.post(&job{})
	c.done.Wait()
}
