package rigid

import (
	"slices"

	"github.com/orrery/orrery/internal/physics/geom"
)

// An island is the dynamic bodies that contacts join. It sleeps and wakes as one.
// Islands are not kept: they are found from the contacts when one might sleep, or must wake.

const (
	calmSpeed = 0.05 // metres a second, of a body's fastest point
	calmSteps = 32
)

// An island is a node of a disjoint-set forest over the solver's slots. A parent comes before its children.
type island struct {
	parent      int32
	work, batch int32 // work is its bodies and patches
	restless    bool
}

// Wake wakes a body and its island.
func (w *World) Wake(id ID) {
	if b := w.find(id); b != nil {
		w.wake(b)
	}
}

func (w *World) wake(b *body) {
	b.calm, b.digest = 0, 0
	if b.awake {
		return
	}
	next := len(w.awake)
	w.rouse(b)
	for ; next < len(w.awake) && b.Mode == Dynamic; next++ {
		for _, e := range w.awake[next].edges {
			if e.other.Asleep && e.contact.binds() {
				w.rouse(e.other)
			}
		}
	}
}

func (w *World) rouse(b *body) {
	b.awake, b.Asleep, b.calm, b.digest = true, false, 0, 0
	w.awake = append(w.awake, b)
}

// wakeAround wakes what might rest on a body.
func (w *World) wakeAround(b *body) {
	for _, e := range b.edges {
		if e.other.Mode == Dynamic && e.contact.binds() {
			w.wake(e.other)
		}
	}
	if !w.config.Sleep || len(w.stale) == 0 || b.leaf == 0 {
		return
	}
	// A body that was added asleep has no contacts until the next step.
	w.found = w.movers.within(&b.bounds, w.found[:0])
	for _, other := range w.found {
		if other.Asleep && other.stale && meets(&other.bounds, &b.bounds) {
			w.wake(other)
		}
	}
}

// binds is true also of bodies that were added asleep, and have never been collided.
func (c *contact) binds() bool { return len(c.patches) > 0 || c.fresh }

// wakeTouched wakes the sleepers that awake bodies have reached, and reports whether there were any.
func (w *World) wakeTouched() bool {
	if !w.config.Sleep {
		return false
	}
	before := len(w.awake)
	for _, v := range w.visits {
		switch c := v.contact; {
		case v.patches == 0:
		case v.a == 0 && c.a.Asleep:
			w.wake(c.a)
		case v.b == 0 && c.b.Asleep:
			w.wake(c.b)
		}
	}
	return len(w.awake) > before
}

// fallAsleep takes calm islands, and driven bodies at rest, off the list of the awake.
func (w *World) fallAsleep() {
	anyCalm := w.config.Sleep && slices.ContainsFunc(w.awake, func(b *body) bool { return b.calm == calmSteps })
	if anyCalm {
		w.findIslands()
		for _, b := range w.awake {
			if b.calm < calmSteps {
				w.islands[w.islandOf(b.slot)].restless = true
			}
		}
	}
	kept := w.awake[:0]
	for _, b := range w.awake {
		if b.invMass != 0 && anyCalm && !w.islands[w.islandOf(b.slot)].restless ||
			b.invMass == 0 && b.Vel == (geom.Vec{}) && b.Spin == (geom.Vec{}) {
			b.sleep()
		} else {
			kept = append(kept, b)
		}
	}
	w.awake = kept
}

// findIslands counts an awake driven body into the islands that it touches. It is never calm, so they stay awake.
func (w *World) findIslands() {
	w.islands = resized(w.islands, len(w.awake)+1)
	for slot := range w.islands {
		w.islands[slot] = island{parent: int32(slot), work: 1}
	}
	for _, v := range w.visits {
		if v.patches == 0 || v.a == 0 || v.b == 0 {
			continue
		}
		a, b := w.islandOf(v.a), w.islandOf(v.b)
		root, child := &w.islands[min(a, b)], &w.islands[max(a, b)]
		if root.work += int32(v.patches); a != b {
			child.parent, root.work = root.parent, root.work+child.work
		}
	}
}

func (w *World) islandOf(slot int32) int32 {
	for w.islands[slot].parent != slot {
		above := w.islands[w.islands[slot].parent].parent
		w.islands[slot].parent, slot = above, above
	}
	return slot
}

func (b *body) sleep() {
	b.awake, b.Asleep, b.slot, b.calm = false, b.Mode == Dynamic, 0, 0
	b.Vel, b.Spin = geom.Vec{}, geom.Vec{}
}
