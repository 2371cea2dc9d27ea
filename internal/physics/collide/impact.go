package collide

import "github.com/orrery/orrery/internal/physics/geom"

const (
	// landing is the gap within which an impact leaves a mover: near enough for contacts to take over.
	landing = 0.004
	// harmless is the overlap that contacts mend by themselves, and that is no impact.
	harmless = 0.02
)

// A flight is a shape that moves in a line from the origin while it turns about one axis.
type flight struct {
	slide
	end  geom.Quat
	turn geom.Vec // the axis, times the greatest speed that turning gives to the surface
}

func newFlight(s Shape, from, to geom.Pose) flight {
	f := flight{slide: slide{s, from.Rot, to.Pos.Sub(from.Pos)}, end: to.Rot}
	if f.rot.Dot(f.end) < 0 {
		f.end = geom.Quat{X: -f.end.X, Y: -f.end.Y, Z: -f.end.Z, W: -f.end.W}
	}
	// Blending two rotations an angle θ apart turns fastest halfway, at 4·tan(θ/4).
	q := f.end.Mul(f.rot.Inverse())
	f.turn = geom.Vec{X: q.X, Y: q.Y, Z: q.Z}.Scale(4 * s.lever() / (1 + q.W))
	return f
}

func (f *flight) pose(t float64) geom.Pose {
	blend := func(a, b float64) float64 { return a + float64(t*(b-a)) }
	a, b := f.rot, f.end
	rot := geom.Quat{X: blend(a.X, b.X), Y: blend(a.Y, b.Y), Z: blend(a.Z, b.Z), W: blend(a.W, b.W)}
	return geom.Pose{Pos: f.motion.Scale(t), Rot: rot.Unit()}
}

// advance goes on, by steps too short to close the gap below a goal, until it is within a tolerance of it.
// If patience runs out it reports where it has come to, which is safe.
func (f *flight) advance(o *obstacle, at stop, goal, tolerance, limit float64) (stop, bool) {
	for range patience {
		if at.gap <= goal+tolerance {
			break
		}
		closing := f.turn.Cross(at.normal).Len() - at.normal.Dot(f.motion)
		if !(closing > 0) {
			return at, false
		}
		if at.t += (at.gap - goal) / closing; at.t > limit {
			return at, false
		}
		at.gap, at.normal = o.separation(f.shape, f.pose(at.t))
	}
	return at, true
}

func (f *flight) impact(o *obstacle, limit float64) (float64, bool) {
	inner := float64(0.5 * f.shape.thinnest())
	var at stop
	if at.gap, at.normal = o.separation(f.shape, f.pose(0)); at.gap > landing {
		at, ok := f.advance(o, at, 0, landing, limit)
		if !ok {
			return 0, false
		}
		depth := min(harmless, inner)
		_, ok = f.advance(o, at, -depth, float64(depth/4), 1)
		return at.t, ok
	}
	// Contacts hold the two apart already. The mover may slide and roll as it likes,
	// so long as a ball at its heart stays clear.
	heart := slide{Shape{Sphere, geom.Vec{X: inner, Y: inner, Z: inner}}, geom.Upright, f.motion}
	at, ok := heart.meet(o, 0, limit)
	return at.t, ok
}

// Impact finds the fraction of its way at which a fast shape must stop so as not to pass into a target.
// The mover goes in a line, and its rotation is the normalised blend of the two given. Sliding
// along the target, or brushing it, is no impact.
func Impact(mover Shape, from, to geom.Pose, target Shape, at geom.Pose) (fraction float64, hit bool) {
	f, o := newFlight(mover, from, to), shapeObstacle(target, at, from.Pos)
	if fraction, hit = f.impact(&o, 1); !hit {
		return 1, false
	}
	return fraction, true
}

// Impact is [Impact] with the mesh as the target.
func (m *Mesh) Impact(mover Shape, from, to geom.Pose) (fraction float64, hit bool) {
	f := newFlight(mover, from, to)
	half := mover.Bounds(geom.Pose{Rot: from.Rot}).Grow(min(f.turn.Len(), mover.lever())).Max
	b := newBeam(from.Pos, half, f.motion)
	m.sweep(&b, func(i int32) {
		o := m.obstacle(i, from.Pos)
		if t, ok := f.impact(&o, b.reach); ok {
			b.reach, hit = t, true
		}
	})
	return b.reach, hit
}
