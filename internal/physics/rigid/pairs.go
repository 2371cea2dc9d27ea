package rigid

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/orrery/orrery/internal/physics/geom"
)

// The broad phase keeps a contact for each pair whose fat bounds meet, if one of them is dynamic.

const (
	maxFat     = 0.1 // metres round a body's bounds, within which it moves without a new search
	fatSteps   = 4   // of its motion that fat bounds also cover
	pairBytes  = 2048
	meshFactor = 4 // a contact with a mesh has several patches
)

// An edge leads from a body to one that it has a contact with. Statics keep none.
type edge struct {
	other   *body
	contact *contact
}

// refit keeps a body's fat bounds around its bounds.
func (w *World) refit(b *body) {
	if b.Mode == Carried || b.leaf != 0 && b.fat.Holds(b.bounds) {
		return
	}
	if b.leaf != 0 {
		w.movers.remove(b.leaf)
	}
	ahead := b.Vel.Scale(fatSteps * w.config.Dt)
	if length := ahead.Len(); length > 2*b.reach {
		ahead = ahead.Scale(2 * b.reach / length)
	}
	b.fat = b.bounds.Grow(min(maxFat, b.reach/8))
	b.fat.Min, b.fat.Max = b.fat.Min.Add(ahead.Min(geom.Vec{})), b.fat.Max.Add(ahead.Max(geom.Vec{}))
	b.leaf = w.movers.insert(b, &b.fat)
	if !b.stale {
		b.stale, w.stale = true, append(w.stale, b)
	}
}

// detach takes a body out of the broad phase, with its contacts.
func (w *World) detach(b *body) {
	for len(b.edges) > 0 {
		w.part(b.edges[len(b.edges)-1].contact)
	}
	if b.leaf != 0 {
		w.movers.remove(b.leaf)
	}
	b.leaf, b.fat = 0, geom.Bounds{}
}

// findPairs brings the contacts of stale bodies up to date.
func (w *World) findPairs() error {
	w.stale = inOrder(w.stale)
	for _, b := range w.stale {
		for i := len(b.edges) - 1; i >= 0; i-- {
			if e := b.edges[i]; !meets(&b.fat, &e.other.fat) {
				w.part(e.contact)
			}
		}
	}
	for _, b := range w.stale {
		b.stale, b.digest = false, 0
		if b.leaf == 0 {
			continue
		}
		w.found = w.movers.within(&b.fat, w.scenery.within(&b.fat, w.found[:0]))
		for _, other := range w.found {
			if _, known := b.edgeTo(other); !known && other != b && (b.Mode == Dynamic || other.Mode == Dynamic) {
				w.contactBytes += w.join(b, other).bytes()
			}
		}
		if limit := w.config.MaxBytes; limit > 0 && w.contactBytes > limit {
			return &Fault{b.id, fmt.Sprintf("is in too dense a crowd: contacts need over %d bytes; spread the bodies out, or allow more memory", limit)}
		}
	}
	w.stale = w.stale[:0]
	return nil
}

// bytes is what a contact is charged, the same on every machine: itself and its part of the solver.
func (c *contact) bytes() int64 {
	if c.a.mesh != nil {
		return meshFactor * pairBytes
	}
	return pairBytes
}

func (b *body) edgeTo(other *body) (at int, found bool) {
	if n := len(b.edges); n == 0 || b.edges[n-1].other.id < other.id {
		return n, false
	}
	return slices.BinarySearchFunc(b.edges, other.id, func(e edge, id ID) int { return cmp.Compare(e.other.id, id) })
}

func (w *World) join(a, b *body) *contact {
	if a.id > b.id {
		a, b = b, a
	}
	if len(w.spare) == 0 {
		slab := make([]contact, 32)
		for i := range slab {
			slab[i].patches = slab[i].first[:]
			w.spare = append(w.spare, &slab[len(slab)-1-i])
		}
	}
	c := w.spare[len(w.spare)-1]
	w.spare = w.spare[:len(w.spare)-1]
	c.pair = pair{a: a, b: b, fresh: true, patches: c.patches[:0]}
	a.link(b, c)
	b.link(a, c)
	return c
}

func (w *World) part(c *contact) {
	c.a.unlink(c.b)
	c.b.unlink(c.a)
	w.contactBytes -= c.bytes()
	w.spare = append(w.spare, c)
}

func (b *body) link(other *body, c *contact) {
	if b.Mode == static {
		return
	}
	if b.edges == nil {
		b.edges = make([]edge, 0, 8)
	}
	at, _ := b.edgeTo(other)
	b.edges, b.digest = slices.Insert(b.edges, at, edge{other, c}), 0
}

func (b *body) unlink(other *body) {
	if at, found := b.edgeTo(other); found {
		b.edges, b.digest = slices.Delete(b.edges, at, at+1), 0
	}
}
