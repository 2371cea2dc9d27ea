package rigid

import (
	"cmp"
	"slices"

	"github.com/orrery/orrery/internal/physics/collide"
	"github.com/orrery/orrery/internal/physics/geom"
)

// A sweep takes a fast body back to where it first met something. The body keeps its velocity,
// for the contact of the next step to deal with.

// A flight is the way of a body that went farther in this step than its least half extent.
// Of two bodies that pass through each other, at least one has.
type flight struct {
	body     *body
	from, to geom.Pose
	arc      float64 // how far turning took its surface
	clear    float64 // the fraction of the way before it met a static

	// The body that it met first, if any, when, and how far that went on afterwards.
	met   *body
	when  float64
	drift geom.Vec
}

// sweep stops a body at the first static on its way from a pose, and returns the fraction that it went.
func (w *World) sweep(b *body, from geom.Pose) float64 {
	to := b.Pose
	reach := geom.Vec{X: b.reach, Y: b.reach, Z: b.reach}
	way := path{origin: from.Pos, half: reach, motion: to.Pos.Sub(from.Pos), limit: 1}
	first := 1.0
	w.scenery.along(&way, func(s *body) {
		var fraction float64
		var hit bool
		if s.mesh != nil {
			fraction, hit = s.mesh.Impact(b.Shape, from, to)
		} else {
			fraction, hit = collide.Impact(b.Shape, from, to, s.Shape, s.Pose)
		}
		if hit {
			first = min(first, fraction)
		}
	})
	if first < 1 {
		b.Pose = between(from, to, first)
	}
	return first
}

// sweepFlights stops bodies that would have passed through others. All meetings are found
// before any body is moved, so their order does not matter.
func (w *World) sweepFlights() {
	w.flights = w.flights[:0]
	for i := range w.benches {
		bench := &w.benches[i]
		w.flights, bench.flights = append(w.flights, bench.flights...), bench.flights[:0]
	}
	slices.SortFunc(w.flights, func(f, g flight) int { return byID(f.body, g.body) })
	w.airways.clear()
	for i := range w.flights {
		f := &w.flights[i]
		ends := f.body.Pose.Pos
		way := geom.Bounds{Min: f.from.Pos.Min(ends), Max: f.from.Pos.Max(ends)}.Grow(f.body.reach)
		w.found = w.movers.within(&way, w.found[:0])
		for _, other := range w.found {
			if w.flightOf(other) == nil {
				f.meetSlow(other, w.solver.motions[other.slot].shift)
			}
		}
		w.found = w.airways.within(&way, w.found[:0])
		for _, other := range w.found {
			f.meetFast(w.flightOf(other))
		}
		w.airways.insert(f.body, &way)
	}
	for i := range w.flights {
		if f := &w.flights[i]; f.met != nil {
			b := f.body
			b.Pose = between(f.from, f.to, f.when)
			if f.drift != (geom.Vec{}) {
				b.Pose.Pos = b.Pose.Pos.Add(f.drift)
				w.sweep(b, f.from)
			}
			b.bound()
		}
	}
}

func (w *World) flightOf(b *body) *flight {
	if i, ok := slices.BinarySearchFunc(w.flights, b.id, func(f flight, id ID) int { return cmp.Compare(f.body.id, id) }); ok {
		return &w.flights[i]
	}
	return nil
}

// meetSlow is for a body that keeps its place at the end of the step, and takes the flier along.
func (f *flight) meetSlow(other *body, shift geom.Vec) {
	end := other.Pose
	if other.Mode == Driven {
		end.Pos = end.Pos.Add(shift) // where its velocity says that the caller will put it
	}
	if t, hit := f.impact(other, end, shift); hit {
		f.stop(other, t, shift.Scale(1-t))
	}
}

// meetFast takes both back to the time that they met. The turning of the larger is left out.
func (f *flight) meetFast(g *flight) {
	if g.body.reach < f.body.reach {
		f, g = g, f
	}
	shift := g.to.Pos.Sub(g.from.Pos)
	if at, ok := f.body.edgeTo(g.body); ok && len(f.body.edges[at].contact.patches) > 0 {
		// They met at the start, and to take both back there could hold them for ever.
		f.meetSlow(g.body, shift.Scale(g.clear))
	} else if t, hit := f.impact(g.body, geom.Pose{Pos: g.to.Pos, Rot: g.from.Rot}, shift); hit && t < g.clear {
		f.stop(g.body, t, geom.Vec{})
		g.stop(f.body, t, geom.Vec{})
	}
}

// impact follows the flight as seen from a body that came to a pose by a shift.
func (f *flight) impact(other *body, end geom.Pose, shift geom.Vec) (float64, bool) {
	from := geom.Pose{Pos: f.from.Pos.Add(shift), Rot: f.from.Rot}
	// On a shorter way neither gets past the middle of the other, and a contact sends it back.
	if f.to.Pos.Sub(from.Pos).Len()+f.arc <= f.body.thinnest+other.thinnest {
		return 1, false
	}
	t, hit := collide.Impact(f.body.Shape, from, f.to, other.Shape, end)
	return t, hit && t < f.clear
}

func (f *flight) stop(other *body, t float64, drift geom.Vec) {
	if f.met == nil || t < f.when || t == f.when && other.id < f.met.id {
		f.met, f.when, f.drift = other, t, drift
	}
}

func between(from, to geom.Pose, t float64) geom.Pose {
	p, q, s, u := from.Rot, to.Rot, 1-t, t
	if p.Dot(q) < 0 {
		u = -t
	}
	mix := func(a, b float64) float64 { return float64(s*a) + float64(u*b) }
	return geom.Pose{
		Pos: from.Pos.AddScaled(t, to.Pos.Sub(from.Pos)),
		Rot: geom.Quat{X: mix(p.X, q.X), Y: mix(p.Y, q.Y), Z: mix(p.Z, q.Z), W: mix(p.W, q.W)}.Unit().Canonical(),
	}
}
