package rigid

import (
	"github.com/orrery/orrery/internal/physics/collide"
	"github.com/orrery/orrery/internal/physics/geom"
)

// sweep takes a fast body back to where it first met a static on its way from a pose.
// It keeps its velocity, for the contact of the next step to deal with.
func (w *World) sweep(b *body, from geom.Pose) {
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
		b.Pose.Rot = b.Pose.Rot.Canonical()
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
		Rot: geom.Quat{X: mix(p.X, q.X), Y: mix(p.Y, q.Y), Z: mix(p.Z, q.Z), W: mix(p.W, q.W)}.Unit(),
	}
}
