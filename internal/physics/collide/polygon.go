package collide

import "github.com/orrery/orrery/internal/physics/geom"

// overhang is how far a corner may lie beyond a clipping plane and stay whole. Without it,
// rounding would rename the contacts of equal boxes in a stack at every step.
const overhang = 1e-4

// A vertex is a corner of a polygon, named by the two sides that meet there.
type vertex struct {
	at      geom.Vec
	in, out uint8
}

func (v *vertex) id() uint32 { return uint32(v.in)<<4 | uint32(v.out) }

// cut is the name of the first side made by clipping; lower names are the polygon's own.
const cut = 4

// A polygon is a convex face that is being clipped, from one of its buffers to the other.
type polygon struct {
	buffers        [2][8]vertex
	current, count int
}

func (p *polygon) vertices() []vertex { return p.buffers[p.current][:p.count] }

// setFace makes p the parallelogram centre ± u ± v.
func (p *polygon) setFace(centre, u, v geom.Vec) {
	p.current, p.count = 0, 4
	high, low, to := centre.Add(u), centre.Sub(u), &p.buffers[0]
	to[0] = vertex{high.Add(v), 3, 0}
	to[1] = vertex{low.Add(v), 0, 1}
	to[2] = vertex{low.Sub(v), 1, 2}
	to[3] = vertex{high.Sub(v), 2, 3}
}

// clip keeps the part of p where normal·x ≤ offset, and names the new side.
func (p *polygon) clip(normal geom.Vec, offset float64, name uint8) {
	var beyond [8]float64
	from, whole := p.vertices(), true
	for i := range from {
		beyond[i] = normal.Dot(from[i].at) - offset
		if beyond[i] > overhang {
			whole = false
		}
	}
	if whole {
		return
	}
	p.current ^= 1
	to, n, last := &p.buffers[p.current], 0, len(from)-1
	for i := range from {
		wasIn, isIn := beyond[last] <= overhang, beyond[i] <= overhang
		if wasIn != isIn && n < len(to) {
			t := clamp(beyond[last]/(beyond[last]-beyond[i]), 0, 1)
			to[n] = vertex{from[last].at.AddScaled(t, from[i].at.Sub(from[last].at)), from[i].in, name}
			if isIn {
				to[n].in, to[n].out = name, from[i].in
			}
			n++
		}
		if isIn && n < len(to) {
			to[n] = from[i]
			n++
		}
		last = i
	}
	p.count = n
}

// clipToFace keeps the part of p over the faces of a box that cross an axis.
func (p *polygon) clipToFace(half *[3]float64, axis int) {
	for k, i := range following[axis] {
		p.clip(unit[i], half[i], cut+uint8(2*k))
		p.clip(unit[i].Neg(), half[i], cut+uint8(2*k+1))
	}
}

// touch fills m with the corners of p that are at most a margin above the plane normal·x = offset.
func (p *polygon) touch(normal geom.Vec, offset, margin float64, id uint32, m *Manifold) {
	var points [8]Point
	n, vertices := 0, p.vertices()
	for i := range vertices {
		v := &vertices[i]
		if gap := normal.Dot(v.at) - offset; gap <= margin {
			points[n] = Point{v.at.AddScaled(-0.5*gap, normal), gap, id | v.id()}
			n++
		}
	}
	m.Normal = normal
	m.keep(points[:n])
}

// faceID numbers the six faces of a box.
func faceID(axis int, side float64) uint32 {
	if side < 0 {
		return uint32(2*axis + 1)
	}
	return uint32(2 * axis)
}

// edgeID numbers the edges of a box, given an edge's axis and its middle.
func edgeID(axis int, middle geom.Vec) uint32 {
	id := uint32(4 * axis)
	for k, i := range following[axis] {
		if middle.Axis(i) < 0 {
			id |= 1 << k
		}
	}
	return id
}

// boxEdge returns, of a box's edges along an axis, the one farthest in a direction, and its number.
func boxEdge(half geom.Vec, axis int, direction geom.Vec) (segment, uint32) {
	along := unit[axis].Mul(half)
	middle := corner(half, direction)
	middle = middle.Sub(middle.Mul(unit[axis]))
	return segment{middle.Sub(along), along.Add(along)}, edgeID(axis, middle)
}
