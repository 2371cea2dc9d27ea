package collide

import "github.com/orrery/orrery/internal/physics/geom"

// A Point is a place where two shapes touch, or nearly do.
type Point struct {
	At         geom.Vec // midway between the surfaces
	Separation float64  // negative if they overlap
	ID         uint32   // the same for as long as the same features touch
}

// A Manifold is the contact of two shapes along one normal.
type Manifold struct {
	Normal geom.Vec // from the first shape to the second
	Count  int
	Points [4]Point
}

// Deepest returns the point of least separation. The manifold must have one.
func (m *Manifold) Deepest() Point {
	deepest := m.Points[0]
	for _, p := range m.Points[1:m.Count] {
		if p.Separation < deepest.Separation {
			deepest = p
		}
	}
	return deepest
}

// A Cache remembers the axis that last parted two boxes, or along which they touched.
// It can decide a near tie, so it is state. The zero Cache is empty, and any bytes are safe.
type Cache struct{ Axis, A, B uint8 }

// Collide fills m with the points at which a and b are at most a margin apart.
func Collide(a Shape, pa geom.Pose, b Shape, pb geom.Pose, margin float64, cache *Cache, m *Manifold) {
	m.Count = 0
	swapped := a.Form != Box && b.Form == Box
	if swapped {
		a, pa, b, pb = b, pb, a, pa
	}
	local := within(pa, pb)
	switch {
	case b.Form == Box:
		var pair boxPair
		pair.set(a.Half, b.Half, local)
		pair.collide(margin, cache, m)
	case a.Form == Box:
		collideBoxRound(a.Half, b.core(local), b.Half.X, margin, m)
	default:
		collideRounds(a.core(geom.Pose{Rot: geom.Upright}), a.Half.X, b.core(local), b.Half.X, margin, m)
	}
	if m.Count == 0 {
		return
	}
	m.place(pa)
	if swapped {
		m.Normal = m.Normal.Neg()
	}
}

// place takes m out of a frame.
func (m *Manifold) place(frame geom.Pose) {
	axes := frame.Rot.Axes()
	m.Normal = axes.Apply(m.Normal)
	for i := range m.Count {
		m.Points[i].At = frame.Pos.Add(axes.Apply(m.Points[i].At))
	}
}

func (m *Manifold) add(p Point) {
	m.Points[m.Count] = p
	m.Count++
}

// keep sets the points of m to all that are given or, of more than four, to a choice.
func (m *Manifold) keep(points []Point) {
	if len(points) > len(m.Points) {
		m.spread(points)
		return
	}
	m.Count = copy(m.Points[:], points)
}

// spread sets the points of m to at most four that differ: a deep one, and those that
// add most to the area that bears the load.
func (m *Manifold) spread(points []Point) {
	const (
		lean   = 0.002 // depth that a unit sideways is worth: of level points, an outer one leads
		better = 1.02  // a later point must win clearly, or rounding would pick among equals
		least  = 1e-7  // squared length, or area, that is worth a point
	)
	side := across(m.Normal)
	side = side.AddScaled(0.618, m.Normal.Cross(side)).Scale(lean)
	first, lowest := 0, points[0].Separation
	for i := range points {
		if depth := points[i].Separation + side.Dot(points[i].At.Sub(points[0].At)); depth < lowest {
			first, lowest = i, depth
		}
	}
	m.Count = 0
	m.add(points[first])
	a := points[first].At

	second, most := -1, least
	for i := range points {
		d := points[i].At.Sub(a)
		if far := d.Dot(d); far > most {
			second, most = i, better*far
		}
	}
	if second < 0 {
		return
	}
	m.add(points[second])
	b := points[second].At

	third, most, turn := -1, least, 0.0
	left := m.Normal.Cross(b.Sub(a))
	for i := range points {
		area := left.Dot(points[i].At.Sub(a))
		if size := sign(area) * area; size > most {
			third, most, turn = i, better*size, sign(area)
		}
	}
	if third < 0 {
		return
	}
	m.add(points[third])
	c := points[third].At

	fourth, most := -1, least
	up := m.Normal.Scale(turn)
	outAB, outBC, outCA := b.Sub(a).Cross(up), c.Sub(b).Cross(up), a.Sub(c).Cross(up)
	for i := range points {
		d := points[i].At.Sub(a)
		if area := max(outAB.Dot(d), outCA.Dot(d), outBC.Dot(points[i].At.Sub(b))); area > most {
			fourth, most = i, better*area
		}
	}
	if fourth >= 0 {
		m.add(points[fourth])
	}
}
