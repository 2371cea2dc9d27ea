package collide

import (
	"math"
	"math/rand/v2"

	"github.com/orrery/orrery/internal/physics/geom"
)

// What follows is slow, plain geometry that shares no code with the package.

func v(x, y, z float64) geom.Vec { return geom.Vec{X: x, Y: y, Z: z} }

func upright(x, y, z float64) geom.Pose { return geom.Pose{Pos: v(x, y, z), Rot: geom.Upright} }

func about(axis geom.Vec, angle float64) geom.Quat {
	a := axis.Unit().Scale(math.Sin(angle / 2))
	return geom.Quat{X: a.X, Y: a.Y, Z: a.Z, W: math.Cos(angle / 2)}
}

var (
	cube     = Shape{Box, v(0.5, 0.5, 0.5)}
	ball     = Shape{Sphere, v(0.5, 0.5, 0.5)}
	pill     = Shape{Capsule, v(0.25, 0.5, 0.25)}
	allThree = []Shape{cube, ball, pill}
)

type dice struct{ *rand.Rand }

func roll(seed uint64) dice { return dice{rand.New(rand.NewPCG(seed, 1))} }

func (d dice) between(low, high float64) float64 { return low + (high-low)*d.Float64() }

func (d dice) vec(size float64) geom.Vec {
	return v(d.between(-size, size), d.between(-size, size), d.between(-size, size))
}

// pose is often upright or a quarter turn, where features are parallel.
func (d dice) pose(size float64) geom.Pose {
	p := geom.Pose{Pos: d.vec(size), Rot: about(d.vec(1), d.between(0, 2*math.Pi))}
	if d.IntN(4) == 0 {
		p.Rot = about(unit[d.IntN(3)], float64(d.IntN(4))*math.Pi/2)
	}
	return p
}

func (d dice) shape(form Form) Shape {
	x, y, z := d.between(0.1, 0.7), d.between(0.1, 0.7), d.between(0.1, 0.7)
	return Shape{form, [...]geom.Vec{Box: v(x, y, z), Sphere: v(x, x, x), Capsule: v(x, x+y, x)}[form]}
}

func (d dice) anyShape() Shape { return d.shape(Form(d.IntN(3))) }

// depthOf is the signed distance from a shape to a point.
func depthOf(s Shape, p geom.Pose, at geom.Vec) float64 {
	q := p.ToLocal(at).Abs()
	if s.Form == Box {
		q = q.Sub(s.Half)
		return q.Max(geom.Vec{}).Len() + min(max(q.X, q.Y, q.Z), 0)
	}
	q.Y = max(q.Y-(s.Half.Y-s.Half.X), 0)
	return q.Len() - s.Half.X
}

// A hull is the convex hull of some points, thickened.
type hull struct {
	points []geom.Vec
	edges  []geom.Vec
	radius float64
}

func hullOf(s Shape, p geom.Pose) hull {
	if s.Form != Box {
		stem := s.Half.Y - s.Half.X
		return hull{points: []geom.Vec{p.ToWorld(v(0, -stem, 0)), p.ToWorld(v(0, stem, 0))}, radius: s.Half.X}
	}
	axes := p.Rot.Axes()
	h := hull{edges: axes[:]}
	for i := range 8 {
		h.points = append(h.points, p.ToWorld(s.Half.Mul(v(float64(i&1*2-1), float64(i&2-1), float64(i&4/2-1)))))
	}
	return h
}

func triangleHull(c [3]geom.Vec) hull {
	return hull{points: c[:], edges: []geom.Vec{c[1].Sub(c[0]), c[2].Sub(c[1]), c[0].Sub(c[2])}}
}

// gapAlong is how far b lies beyond a in a direction.
func gapAlong(a, b hull, n geom.Vec) float64 {
	high, low := math.Inf(-1), math.Inf(1)
	for _, p := range a.points {
		high = max(high, n.Dot(p))
	}
	for _, p := range b.points {
		low = min(low, n.Dot(p))
	}
	return low - high - a.radius - b.radius
}

// plainSAT is the widest gap of two polyhedra, over the cross products of all pairs of edges.
func plainSAT(a, b hull) float64 {
	edges, best := append(a.edges[:3:3], b.edges...), math.Inf(-1)
	for i, e := range edges {
		for _, f := range edges[:i] {
			if n := e.Cross(f); n.Len() > 1e-6 {
				best = max(best, gapAlong(a, b, n.Unit()), gapAlong(a, b, n.Unit().Neg()))
			}
		}
	}
	return best
}

// lowest finds the least value of a convex function on [0, 1].
func lowest(f func(float64) float64) float64 {
	low, high := 0.0, 1.0
	for range 45 {
		if a, b := low+(high-low)/3, high-(high-low)/3; f(a) < f(b) {
			high = b
		} else {
			low = a
		}
	}
	return f(low)
}

// bruteGap is exact for two boxes, and for other shapes until a core is touched.
func bruteGap(a Shape, pa geom.Pose, b Shape, pb geom.Pose) float64 {
	if b.Form == Box {
		if a.Form == Box {
			return plainSAT(hullOf(a, pa), hullOf(b, pb))
		}
		return bruteGap(b, pb, a, pa)
	}
	ends := hullOf(b, pb).points
	return lowest(func(t float64) float64 { return depthOf(a, pa, ends[0].AddScaled(t, ends[1].Sub(ends[0]))) }) - b.Half.X
}

func bruteTriangleGap(c [3]geom.Vec, s Shape, p geom.Pose) float64 {
	if s.Form == Box {
		return plainSAT(triangleHull(c), hullOf(s, p))
	}
	return lowest(func(t float64) float64 {
		a, b := c[0].AddScaled(t, c[2].Sub(c[0])), c[1].AddScaled(t, c[2].Sub(c[1]))
		return lowest(func(u float64) float64 { return depthOf(s, p, a.AddScaled(u, b.Sub(a))) })
	})
}

func terrain(side int, cell float64, height func(x, z float64) float64) *Mesh {
	heights := make([]float64, side*side)
	for i := range heights {
		middle := float64(side-1) / 2
		heights[i] = height((float64(i%side)-middle)*cell, (float64(i/side)-middle)*cell)
	}
	return NewHeightfield(side, side, cell, heights)
}

func flat(_, _ float64) float64 { return 0 }

func hills(x, z float64) float64 { return math.Sin(x) * math.Cos(0.8*z) }

func meshOf(triangles ...[3]geom.Vec) *Mesh {
	var vertices []geom.Vec
	var corners [][3]int32
	for i, t := range triangles {
		vertices = append(vertices, t[:]...)
		corners = append(corners, [3]int32{int32(3 * i), int32(3*i + 1), int32(3*i + 2)})
	}
	return NewMesh(vertices, corners)
}

// posed returns a copy of a mesh at a pose, with every other triangle wound backward.
func posed(m *Mesh, p geom.Pose) *Mesh {
	var triangles [][3]geom.Vec
	for i := range m.Triangles() {
		c := m.Triangle(i)
		triangles = append(triangles, [3]geom.Vec{p.ToWorld(c[i%2]), p.ToWorld(c[1-i%2]), p.ToWorld(c[2])})
	}
	return meshOf(triangles...)
}
