package rigid

import (
	"math"

	"github.com/orrery/orrery/internal/physics/collide"
	"github.com/orrery/orrery/internal/physics/geom"
)

const (
	slop   = 0.005 // metres within which surfaces count as touching
	margin = 0.02  // metres within which surfaces get points, before they touch

	// A manifold is recycled while its pair has moved and turned less than this. Anchors that
	// stay put give the solver the same problem at each step; without that a tall stack sways and falls.
	recycleDistance = 0.05
	recycleCosine   = 0.9961946980917455 // of half of 10°
	// With fewer than four points, a corner just beyond the margin may be on its way in.
	recycleSparse = margin / 2
)

// A contact is what a pair of bodies remembers from step to step.
type contact struct {
	pair
	first [1]patch // backs patches, until a mesh needs more
}

type pair struct {
	a, b    *body // a has the lower id
	patches []patch
	updated uint64 // the last step that did so; no part of the state
	cache   collide.Cache

	fresh    bool // not yet looked at
	placed   bool // the patches, even if none, were found at the poses below
	touching bool // a touch has begun and not ended

	offset     geom.Vec // from a to b
	rotA, rotB geom.Quat
}

// A patch is a manifold with the impulses that held it last.
type patch struct {
	normal       geom.Vec // from a to b
	count        int
	friction     geom.Vec
	twist        float64
	speed, total float64 // of approach before the last step, and the normal impulse during it
	points       [4]point
}

type point struct {
	anchor     geom.Vec // from b's centre
	found      float64  // the separation when it was found
	separation float64
	impulse    float64 // in one substep
	id         uint32
}

// A visit is a contact with an awake body, and what the one-threaded parts of a step need of it.
type visit struct {
	contact  *contact
	a, b     int32 // slots
	patches  uint8
	touching bool
	bouncy   bool
}

// updateContacts is the narrow phase. It lists the contacts of awake bodies in an order that
// follows from their ids, and goes round again for any sleepers that they reach.
func (w *World) updateContacts() {
	for {
		w.visits = w.visits[:0]
		for _, b := range w.awake {
			for _, e := range b.edges {
				if e.other.id < b.id {
					w.visits = append(w.visits, visit{contact: e.contact, a: e.other.slot, b: b.slot})
				} else if !e.other.awake {
					e.other.digest = 0
					w.visits = append(w.visits, visit{contact: e.contact, a: b.slot})
				}
			}
		}
		w.share((*World).collideRange, 0, len(w.visits), 128)
		if !w.wakeTouched() {
			return
		}
		w.listAwake()
	}
}

func (w *World) collideRange(from, to, thread int) {
	const batch = 32
	for i := from; i < to; i++ {
		if (i-from)%batch == 0 {
			w.benches[thread].fetch(w.visits[i:min(i+batch, to)])
		}
		v := &w.visits[i]
		c := v.contact
		if c.updated != w.steps {
			c.updated = w.steps
			c.update(&w.benches[thread])
		}
		v.patches, v.touching = uint8(len(c.patches)), c.touching
		v.bouncy = v.patches > 0 && c.a.Restitution+c.b.Restitution > 0
	}
}

// fetch reads a word from each cache line of some contacts. So their misses overlap, where
// the work itself would wait for each in turn. Go has no instruction to prefetch.
func (b *bench) fetch(visits []visit) {
	var sum float64
	for i := range visits {
		c := visits[i].contact
		p := &c.first[0]
		sum += float64(len(c.patches)) + c.offset.Z + c.rotB.W + p.twist +
			(p.points[0].impulse + p.points[1].impulse + p.points[2].impulse + p.points[3].impulse)
	}
	b.fetched = sum
}

func (c *contact) update(bench *bench) {
	c.fresh = false
	switch {
	case !meets(&c.a.bounds, &c.b.bounds):
		c.patches, c.placed = c.patches[:0], false
	case c.placed && c.recycle():
	default:
		c.collide(bench)
	}
	c.touching = c.touching && len(c.patches) > 0
}

// recycle keeps the anchors and renews only their separations, if the pair has hardly moved.
func (c *contact) recycle() bool {
	a, b := c.a, c.b
	qa, qb := a.Pose.Rot, b.Pose.Rot
	backA, backB := c.rotA.Mul(qa.Inverse()), c.rotB.Mul(qb.Inverse())
	if math.Abs(backA.W) < recycleCosine || math.Abs(backB.W) < recycleCosine {
		return false
	}
	slack := recycleSparse
	if len(c.patches) == 1 && c.patches[0].count == 4 {
		slack = min(recycleDistance, max(recycleSparse, b.thinnest/4))
	}
	// Measure the smaller body's motion from the larger, since the contact is within its reach.
	offset := b.Pose.Pos.Sub(a.Pose.Pos)
	back, reach := backA, b.reach
	if a.Mode != static && a.reach < b.reach {
		back, reach = backB, a.reach
	}
	turn := geom.Vec{X: backA.X, Y: backA.Y, Z: backA.Z}.Scale(backB.W).
		AddScaled(-backA.W, geom.Vec{X: backB.X, Y: backB.Y, Z: backB.Z})
	if back.Rotate(offset).Sub(c.offset).Len()+float64(2*reach*turn.Len()) > slack {
		return false
	}
	for i := range c.patches {
		p := &c.patches[i]
		// Turning the normal back does for every anchor what turning each of them on would.
		n := p.normal
		tiltA, tiltB := backA.Rotate(n).Sub(n), backB.Rotate(n).Sub(n)
		shift, tilt := n.Dot(offset.Sub(c.offset))-tiltA.Dot(c.offset), tiltB.Sub(tiltA)
		for j := range p.count {
			pt := &p.points[j]
			pt.separation = pt.found + shift + tilt.Dot(pt.anchor)
		}
	}
	return true
}

// collide finds the patches afresh.
func (c *contact) collide(bench *bench) {
	a, b := c.a, c.b
	c.offset, c.rotA, c.rotB = b.Pose.Pos.Sub(a.Pose.Pos), a.Pose.Rot, b.Pose.Rot
	// A round body's point of contact does not turn with it.
	c.placed = b.Shape.Form == collide.Box && (a.mesh != nil || a.Shape.Form == collide.Box)
	if a.mesh != nil {
		bench.manifolds = a.mesh.Collide(b.Shape, b.Pose, margin, &bench.scratch, bench.manifolds[:0])
	} else {
		// Working from a's centre keeps precision far from the origin.
		bench.manifolds = resized(bench.manifolds, 1)
		collide.Collide(a.Shape, geom.Pose{Rot: c.rotA}, b.Shape, geom.Pose{Pos: c.offset, Rot: c.rotB}, margin, &c.cache, &bench.manifolds[0])
	}
	bench.before = append(bench.before[:0], c.patches...)
	c.patches = c.patches[:0]
	for i := range bench.manifolds {
		m := &bench.manifolds[i]
		if m.Count == 0 {
			continue
		}
		c.patches = append(c.patches, patch{normal: m.Normal, count: m.Count})
		p := &c.patches[len(c.patches)-1]
		for j := range m.Count {
			from := &m.Points[j]
			p.points[j] = point{anchor: from.At.Sub(c.offset), found: from.Separation, separation: from.Separation, id: from.ID}
		}
		p.inherit(bench.before, b.thinnest/4)
	}
}

// inherit takes the impulses of the old patch that faced the same way, which it uses up.
// A point is heir to the one with its id, or else to one that was near.
func (p *patch) inherit(before []patch, near float64) {
	var old *patch
	best := 0.8
	for i := range before {
		if cosine := before[i].normal.Dot(p.normal); cosine > best {
			old, best = &before[i], cosine
		}
	}
	if old == nil {
		return
	}
	p.friction, p.twist, old.normal = old.friction, old.twist, geom.Vec{}
	for _, byPlace := range [...]bool{false, true} {
		for i := range p.count {
			heir := &p.points[i]
			for j := 0; j < old.count && heir.impulse == 0; j++ {
				from := &old.points[j]
				if d := from.anchor.Sub(heir.anchor); from.id == heir.id || byPlace && d.Dot(d) < near*near {
					heir.impulse, from.impulse = from.impulse, 0
				}
			}
		}
	}
}
