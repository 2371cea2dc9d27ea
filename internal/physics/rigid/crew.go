package rigid

import (
	"runtime"
	"sync"
	"sync/atomic"
)

const (
	cacheLine    = 128 // bytes, on the machines with the longest
	piecesEach   = 4   // into which a thread's share of a job is cut, for others to take over
	minCrewWork  = 512 // awake bodies and their contacts, under which one thread is faster
	maxThreads   = 16
	patientPolls = 1 << 18 // about a tenth of a millisecond, after which a waiting thread parks
	pollsAnItem  = 1 << 13 // more that the caller waits, for each item of a piece
	maxRest      = 128     // steps
)

// A job works on a range of items, which no other part of the job touches.
type job func(w *World, from, to, thread int)

// A crew is the threads that share the jobs of a step. Thread 0 is the caller's.
//
// A job takes microseconds, so threads poll for the next before they park. Each starts on its
// own share of the pieces, which keeps the data in its cache, and then takes what is left of the
// others'. So the caller never waits for a thread that the machine has not got round to running.
// If the machine stops one in the middle of a piece, or runs one in the caller's place so that the
// caller gets none, it is busy, and the caller works alone for a while.
type crew struct {
	size           int
	rest, lastRest int // steps for which the caller is yet to work alone, and did last time
	hands          []hand
	pieces         []piece
	running        sync.WaitGroup
	_              [cacheLine]byte

	round atomic.Int64 // counts jobs; negative once dismissed
	// These are read only by a thread that holds a piece, and so cannot change under it.
	job      job
	world    *World
	from, to int
	_        [cacheLine]byte

	done atomic.Int64 // pieces, over all rounds
	_    [cacheLine]byte
}

type piece struct {
	round atomic.Int64 // the last in which it was taken
	_     [cacheLine - 8]byte
}

type hand struct {
	parked atomic.Bool
	bell   chan struct{}
}

func (c *crew) hire(threads int) { c.size = max(1, min(threads, runtime.GOMAXPROCS(0), maxThreads)) }

func (c *crew) start() {
	c.hands, c.pieces = make([]hand, c.size), make([]piece, piecesEach*c.size)
	for i := range c.hands {
		c.hands[i].bell = make(chan struct{}, 1)
	}
	for thread := 1; thread < c.size; thread++ {
		c.running.Go(func() {
			for round := int64(0); ; {
				if round, _ = c.hands[thread].await(&c.round, round, patientPolls); round < 0 {
					return
				}
				c.work(thread, round)
				c.hands[0].ring()
			}
		})
	}
}

func (c *crew) dismiss() {
	c.round.Store(-1)
	for i := range c.hands {
		c.hands[i].ring()
	}
	c.running.Wait()
	c.size = 1
}

// share runs a job over a range, on all threads if it has at least grain items.
func (w *World) share(work job, from, to, grain int) {
	c := &w.crew
	if c.size == 1 || c.rest > 0 || to-from < grain || len(w.awake)+len(w.visits) < minCrewWork {
		if from < to {
			work(w, from, to, 0)
		}
		return
	}
	if c.hands == nil {
		c.start()
	}
	c.job, c.world, c.from, c.to = work, w, from, to
	round := c.round.Add(1)
	for i := 1; i < len(c.hands); i++ {
		c.hands[i].ring()
	}
	stalled := c.work(0, round) == 0
	for done := c.done.Load(); done < round*int64(len(c.pieces)); {
		var parked bool
		done, parked = c.hands[0].await(&c.done, done, patientPolls+pollsAnItem*int64((to-from)/len(c.pieces)))
		stalled = stalled || parked
	}
	if stalled {
		c.lastRest = min(2*c.lastRest+8, maxRest)
		c.rest = c.lastRest
	}
}

// beginStep counts down a rest, or else lets the memory of the last one fade.
func (c *crew) beginStep() {
	if c.rest > 0 {
		c.rest--
	} else {
		c.lastRest = c.lastRest * 15 / 16
	}
}

// work takes pieces upward from the thread's first, and then downward, until it meets ones that are taken.
// The caller's thread goes downward from the last piece, which is its neighbour's end.
func (c *crew) work(thread int, round int64) (taken int) {
	n, first := len(c.pieces), thread*piecesEach
	take := func(i int) bool {
		if p := &c.pieces[i].round; p.Load() != round-1 || !p.CompareAndSwap(round-1, round) {
			return false
		}
		items := c.to - c.from
		c.job(c.world, c.from+items*i/n, c.from+items*(i+1)/n, thread)
		taken++
		return true
	}
	for i := first; i < n && take(i); {
		i++
	}
	for i := (first + n - 1) % n; i >= 0 && take(i); {
		i--
	}
	if taken > 0 {
		c.done.Add(int64(taken))
	}
	return taken
}

// await returns the value of a counter once it is no longer old.
func (h *hand) await(counter *atomic.Int64, old, polls int64) (now int64, parked bool) {
	for ; ; parked = true {
		for range polls {
			if now = counter.Load(); now != old {
				return now, parked
			}
		}
		h.parked.Store(true)
		if counter.Load() == old {
			<-h.bell
		}
		h.parked.Store(false)
	}
}

func (h *hand) ring() {
	if h.parked.Load() {
		select {
		case h.bell <- struct{}{}:
		default:
		}
	}
}
