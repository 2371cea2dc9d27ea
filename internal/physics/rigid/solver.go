package rigid

import (
	"math"
	"math/bits"
)

// The soft step.
//
// A contact point is a damped spring on its separation s. With effective mass m, angular
// frequency ω and damping ratio ζ, its stiffness is k = mω² and its damping c = 2mζω.
// Implicit Euler over a substep h asks for the impulse
//
//	λ = -h·(k·(s + h·v) + c·v)
//
// where v is the speed of parting once λ has acted. If the impulse so far is λ₀ and the speed
// so far v₀, then v = v₀ + (λ - λ₀)/m. Putting that in and writing a = hω·(2ζ + hω),
//
//	λ = a/(1 + a) · (λ₀ - m·(v₀ + s·ω/(2ζ + hω)))
//
// and never below zero, as contacts do not pull. A point that is still apart gets the same rule
// with the factors 1 and 1/h: it may close its gap in this substep and no more.
//
// Each substep integrates velocities, applies the last impulses again, makes one pass with the
// springs, integrates positions, and makes one rigid pass that adds friction and takes back the
// speed which the springs gave. Contacts are found once a step; within it, separations follow
// the bodies to first order, which is exact for a rolling sphere.
//
// No two constraints of a colour move the same body, so a colour gives the same bits in any
// order, on any number of threads or vector lanes.

const (
	substeps     = 4
	contactHertz = 30 // and twice that against what cannot be moved
	dampingRatio = 10
	maxPushOut   = 3 // metres a second
	bounceSpeed  = 1 // metres a second, under which nothing bounces

	// Bodies are often placed flush. Were the line at 0, rounding would choose their springs.
	leastGap = 1e-7 // metres

	// Colour 0 is for constraints that found no other. They are solved in order, on one thread.
	colours = 32
)

// A spring is the two factors of the rule above.
type spring struct{ scale, rate float64 }

// Indexes of solver.springs.
const (
	gapSpring = iota
	softSpring
	stiffSpring
)

type solver struct {
	h       float64
	springs [4]spring
	last    bool     // substep, after which blocks store their impulses
	motions []motion // by slot; slot 0 is at rest, and stands for all that is not awake
	movers  []mover
	used    []uint32 // by slot, the colours that it has

	// These are of one batch.
	batch
	seats  [colours][]seat
	rows   [][]seat // by block
	blocks []block
	starts [colours + 1]int // of each colour's blocks
}

// A seat is a patch that is to be solved.
type seat struct {
	contact *contact
	a, b    int32
	patch   uint8
}

func (s *solver) tune(dt float64) {
	s.h = dt / substeps
	soft := func(hertz float64) spring {
		omega := float64(2 * math.Pi * hertz)
		damping := 2*dampingRatio + float64(s.h*omega)
		a := float64(s.h * omega * damping)
		return spring{a / (1 + a), omega / damping}
	}
	hertz := min(contactHertz, 0.125/s.h) // a long step cannot follow a fast spring
	s.springs = [4]spring{gapSpring: {1, 1 / s.h}, softSpring: soft(hertz), stiffSpring: soft(2 * hertz)}
}

func (w *World) solve() {
	s, slots := &w.solver, len(w.awake)+1
	s.motions, s.movers, s.used = resized(s.motions, slots), resized(s.movers, slots), resized(s.used, slots)
	s.motions[0], s.movers[0], s.used[0] = motion{}, mover{}, 0
	batches := w.deal()
	for _, b := range batches {
		if s.batch = b; len(batches) > 1 {
			w.share((*World).fetchContacts, 0, len(b.visits), 128)
		}
		w.solveBatch()
	}
}

// fetchContacts brings a batch's contacts back into cache, in the order that they lie in. Colours would read them at random.
func (w *World) fetchContacts(from, to, thread int) {
	w.benches[thread].fetch(w.solver.visits[from:to])
}

func (w *World) solveBatch() {
	const bodyGrain, blockGrain = 128, 8
	s := &w.solver
	w.share((*World).loadBodies, 0, len(s.slots), bodyGrain)
	bouncy := w.colour()
	byColour := func(pass job) {
		pass(w, 0, s.starts[1], 0)
		for c := 1; c < colours; c++ {
			w.share(pass, s.starts[c], s.starts[c+1], blockGrain)
		}
	}
	for substep := range substeps {
		s.last = substep == substeps-1
		if substep == 0 {
			byColour((*World).warmStart)
		} else {
			w.share((*World).integrateVelocities, 0, len(s.slots), bodyGrain)
		}
		byColour((*World).push)
		w.share((*World).integratePositions, 0, len(s.slots), bodyGrain)
		byColour((*World).relax)
	}
	if bouncy {
		byColour((*World).bounce)
	}
	w.share((*World).storeBodies, 0, len(s.slots), bodyGrain)
}

// colour deals the patches into colours and those into blocks, and reports whether any may bounce.
// Contacts with what cannot move take the last colours, so that the ground has the last word.
func (w *World) colour() (bouncy bool) {
	s := &w.solver
	for _, slot := range s.slots {
		s.used[slot] = 0
		if w.awake[slot-1].invMass != 0 {
			s.used[slot] = 1
		}
	}
	for c := range s.seats {
		s.seats[c] = s.seats[c][:0]
	}
	for _, v := range s.visits {
		bouncy = bouncy || v.bouncy
		a, b := &s.used[v.a], &s.used[v.b]
		for i := range v.patches {
			free := ^(*a | *b)
			c := bits.TrailingZeros32(free) % colours
			if *a&*b&1 == 0 {
				c = bits.Len32(free >> 1)
			}
			// Bit 0 marks a dynamic body: only those take a colour up.
			*a |= *a & 1 << c
			*b |= *b & 1 << c
			s.seats[c] = append(s.seats[c], seat{v.contact, v.a, v.b, i})
		}
	}
	s.rows = s.rows[:0]
	for c, seats := range &s.seats {
		for i := 0; i < len(seats); i += width {
			s.rows = append(s.rows, seats[i:min(i+width, len(seats))])
		}
		s.starts[c+1] = len(s.rows)
	}
	s.blocks = resized(s.blocks, len(s.rows))
	return bouncy
}
