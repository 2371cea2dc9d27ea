package record

import (
	"cmp"
	"slices"
	"time"

	"github.com/orrery/orrery/internal/engine"
	"github.com/orrery/orrery/internal/load"
)

// DefaultBudget is the memory that a run's keyframes may take.
const DefaultBudget = 512 << 20

const (
	mostKeyframes = 1024
	// leastWork is the least stepping between two keyframes, and workPerCopy the
	// least for each moment spent copying one.
	leastWork   = 2 * time.Millisecond
	workPerCopy = 20
)

// A keyframe is the state at the very end of a step.
type keyframe struct {
	*engine.Snapshot
	model   *load.Model // whose rules were in force
	applied int
}

// keyframes are copies of a run's state, dense near the present and thinning
// with age. Which ones exist depends on the machine's speed, and decides only how
// long a seek takes.
type keyframes struct {
	budget int64 // 0 while none are kept
	fixed  bool  // stride does not adapt
	stride int64
	frames []keyframe // by step
	bytes  int64

	copying time.Duration // that the last one took
	last    time.Time
}

// KeepKeyframes makes seeks quick from now on, within a budget of bytes. They are
// so many steps apart, or with 0, as close as costs about a twentieth of the time.
func (r *Run) KeepKeyframes(budget, stride int64) {
	r.keyframes.budget, r.keyframes.fixed, r.keyframes.stride = budget, stride > 0, max(stride, 1)
	r.keyframes.thin(r.now.Steps())
	if r.atOrigin() {
		r.keyframes.take(r)
	}
}

// Keyframes returns the steps that have one, and the bytes that they take.
func (r *Run) Keyframes() (steps []int64, bytes int64) {
	for _, frame := range r.keyframes.frames {
		steps = append(steps, frame.Steps)
	}
	return steps, r.keyframes.bytes
}

// next returns the first step after the given one that is offered.
func (k *keyframes) next(after int64) int64 {
	if k.budget == 0 {
		return Never
	}
	return (after/k.stride + 1) * k.stride
}

func clock() time.Time {
	return time.Now() //determinism:allow it only spaces keyframes, which no result depends on
}

func (k *keyframes) offer(r *Run) {
	if k.budget == 0 || r.now.Steps()%k.stride != 0 {
		return
	}
	worked, wanted := clock().Sub(k.last), max(leastWork, workPerCopy*k.copying)
	switch {
	case k.fixed:
	case worked < wanted:
		k.stride = min(2*k.stride, 1<<30)
		return
	case worked > 8*wanted:
		k.stride = max(k.stride/2, 1)
	}
	k.take(r)
}

func (k *keyframes) take(r *Run) {
	began := clock()
	if at, have := k.find(r.now.Steps()); !have {
		if snap, err := r.now.Snapshot(); err == nil {
			k.frames, k.bytes = slices.Insert(k.frames, at, keyframe{snap, r.now.Model, r.applied}), k.bytes+snap.Size()
			k.thin(snap.Steps)
		}
	}
	k.last = clock()
	k.copying = k.last.Sub(began)
}

func (k *keyframes) find(step int64) (int, bool) {
	return slices.BinarySearchFunc(k.frames, step, func(f keyframe, step int64) int { return cmp.Compare(f.Steps, step) })
}

// thin drops, while there are too many, the keyframe that leaves the smallest gap
// for its distance from the present.
func (k *keyframes) thin(present int64) {
	for len(k.frames) > mostKeyframes || k.bytes > k.budget {
		drop, least := 0, 0.0
		for i := 1; i+1 < len(k.frames); i++ {
			age := max(present-k.frames[i].Steps, k.frames[i].Steps-present)
			if cost := float64(k.frames[i+1].Steps-k.frames[i-1].Steps) / float64(age+1); drop == 0 || cost < least {
				drop, least = i, cost
			}
		}
		k.bytes -= k.frames[drop].Size()
		k.frames = slices.Delete(k.frames, drop, drop+1)
	}
}

// before returns the last keyframe that is not after a step, or nil.
func (k *keyframes) before(step int64) *keyframe {
	if at, _ := k.find(step + 1); at > 0 {
		return &k.frames[at-1]
	}
	return nil
}

func (k *keyframes) dropAfter(step int64) {
	at, _ := k.find(step + 1)
	for _, frame := range k.frames[at:] {
		k.bytes -= frame.Size()
	}
	k.frames = slices.Delete(k.frames, at, len(k.frames))
}
