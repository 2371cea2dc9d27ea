package collide

import (
	"math"

	"github.com/orrery/orrery/internal/physics/geom"
)

// The gap between two convex shapes is a convex function of how far one has moved in a line.
// So Newton's method never oversteps, and once the gap stops closing it never closes again.

const (
	// arrived is how near to its goal a gap must come.
	arrived = 1e-10
	// flush is the overlap that still counts as passing by. It covers the rounding of places
	// a hundred million units out.
	flush = 1e-7
	// glancing is the sine under which a motion runs along a surface, not into it.
	glancing = 1e-9
	// patience bounds the rounds of a search.
	patience = 64
)

// A stop is a place on a mover's path, with its gap to an obstacle there.
type stop struct {
	t, gap float64
	normal geom.Vec
}

// A slide is a shape that moves in a line from the origin.
type slide struct {
	shape  Shape
	rot    geom.Quat
	motion geom.Vec
}

func (s *slide) pose(t float64) geom.Pose { return geom.Pose{Pos: s.motion.Scale(t), Rot: s.rot} }

// advance goes on from a stop until the gap has closed to a goal, unless that is beyond a limit.
func (s *slide) advance(o *obstacle, at stop, goal, limit float64) (stop, bool) {
	least := glancing * s.motion.Len()
	for range patience {
		closing := -at.normal.Dot(s.motion)
		if !(closing > least) {
			return at, false
		}
		if at.gap <= goal+arrived {
			break
		}
		if at.t += (at.gap - goal) / closing; at.t > limit {
			return at, false
		}
		at.gap, at.normal = o.separation(s.shape, s.pose(at.t))
	}
	return at, true
}

// meet finds where the slide comes within a skin of an obstacle that lies in its way.
func (s *slide) meet(o *obstacle, skin, limit float64) (at stop, ok bool) {
	at.gap, at.normal = o.separation(s.shape, s.pose(0))
	if at, ok = s.advance(o, at, skin, limit); ok {
		// What the mover would pass by is not in its way: the next slab of a floor, say.
		_, ok = s.advance(o, at, -flush, math.Inf(1))
	}
	return at, ok
}

func (s *slide) hit(o *obstacle, at stop, start geom.Vec) Hit {
	point := o.nearest(s.shape, s.pose(at.t), at.gap, at.normal)
	return Hit{Fraction: at.t, At: start.Add(point), Normal: at.normal, Face: o.face(at.normal)}
}

// Cast moves a shape in a line, without turning it, and stops it a skin short of a target.
// A mover that is within the skin already hits at 0 if it is moving closer. A target that the
// mover's line only passes, however narrowly, is not hit: so shapes slide flush over seams.
func Cast(mover Shape, from geom.Pose, motion geom.Vec, target Shape, at geom.Pose, skin float64) (Hit, bool) {
	s, o := slide{mover, from.Rot, motion}, shapeObstacle(target, at, from.Pos)
	first, ok := s.meet(&o, skin, 1)
	if !ok {
		return Hit{}, false
	}
	return s.hit(&o, first, from.Pos), true
}

// Cast is [Cast] with the mesh as the target.
func (m *Mesh) Cast(mover Shape, from geom.Pose, motion geom.Vec, skin float64) (Hit, bool) {
	const together = 1e-7 // triangles met within this distance are met at once
	var (
		s     = slide{mover, from.Rot, motion}
		b     = newBeam(from.Pos, mover.Bounds(s.pose(0)).Grow(2*skin).Max, motion)
		soon  = together / motion.Len()
		first stop
		face  geom.Vec
		index = int32(-1)
	)
	m.sweep(&b, func(i int32) {
		o := m.obstacle(i, from.Pos)
		at, ok := s.meet(&o, skin, b.reach)
		if !ok {
			return
		}
		up := o.face(at.normal)
		if index >= 0 && at.t > first.t-soon {
			// Of those met at once, the nearest wins, and then the one that faces most upward.
			if at.gap > first.gap+together || at.gap > first.gap-together && up.Y <= face.Y {
				return
			}
		}
		first, face, index = at, up, i
		b.reach = min(b.reach, at.t+soon)
	})
	if index < 0 {
		return Hit{}, false
	}
	o := m.obstacle(index, from.Pos)
	hit := s.hit(&o, first, from.Pos)
	hit.Triangle = index
	return hit, true
}
