package collide

import (
	"math"
	"slices"

	"github.com/orrery/orrery/internal/physics/geom"
)

// A Mesh is a fixed surface of triangles, solid from both sides. It never changes, so
// threads may share it.
type Mesh struct {
	vertices  []geom.Vec
	triangles [][3]int32
	beyond    [][3]int32 // the far vertex of the triangle across each edge, or -1
	tree      tree
}

// NewMesh returns the mesh of some triangles, whose corners index finite vertices.
// Equal vertices are welded. A triangle with no area keeps its number and touches nothing.
func NewMesh(vertices []geom.Vec, triangles [][3]int32) *Mesh {
	m := &Mesh{triangles: make([][3]int32, len(triangles))}
	seen := make(map[geom.Vec]int32, len(vertices))
	welded := make([]int32, len(vertices))
	for i, v := range vertices {
		index, ok := seen[v]
		if !ok {
			index = int32(len(m.vertices))
			seen[v] = index
			m.vertices = append(m.vertices, v)
		}
		welded[i] = index
	}
	for i, t := range triangles {
		m.triangles[i] = [3]int32{welded[t[0]], welded[t[1]], welded[t[2]]}
	}
	m.index()
	return m
}

// NewHeightfield returns terrain centred on the origin. Heights come row by row, with columns
// along x and rows along z. Each cell is split between its corners (+x, -z) and (-x, +z).
func NewHeightfield(rows, cols int, cell float64, heights []float64) *Mesh {
	m := &Mesh{vertices: make([]geom.Vec, 0, rows*cols), triangles: make([][3]int32, 0, 2*rows*cols)}
	for row := range rows {
		for col := range cols {
			x, z := float64(2*col-cols+1)*cell/2, float64(2*row-rows+1)*cell/2
			m.vertices = append(m.vertices, geom.Vec{X: x, Y: heights[row*cols+col], Z: z})
			if row > 0 && col > 0 {
				here, above := int32(row*cols+col), int32((row-1)*cols+col)
				m.triangles = append(m.triangles, [3]int32{above - 1, here - 1, above}, [3]int32{above, here - 1, here})
			}
		}
	}
	m.index()
	return m
}

// Bounds returns the least bounds that hold the mesh.
func (m *Mesh) Bounds() geom.Bounds {
	if len(m.tree.nodes) == 0 {
		return geom.Bounds{}
	}
	return m.tree.nodes[0].bounds
}

// Triangles returns the number of triangles.
func (m *Mesh) Triangles() int { return len(m.triangles) }

// Triangle returns the corners of a triangle.
func (m *Mesh) Triangle(i int) [3]geom.Vec {
	t := &m.triangles[i]
	return [3]geom.Vec{m.vertices[t[0]], m.vertices[t[1]], m.vertices[t[2]]}
}

func (m *Mesh) triangleBounds(i int32) geom.Bounds {
	t := &m.triangles[i]
	a, b, c := m.vertices[t[0]], m.vertices[t[1]], m.vertices[t[2]]
	return geom.Bounds{Min: a.Min(b).Min(c), Max: a.Max(b).Max(c)}
}

func (m *Mesh) index() {
	solid := make([]int32, 0, len(m.triangles))
	for i := range m.triangles {
		c := m.Triangle(i)
		u, v := c[1].Sub(c[0]), c[2].Sub(c[0])
		if n := u.Cross(v); n.Dot(n) > 1e-24*u.Dot(u)*v.Dot(v) {
			solid = append(solid, int32(i))
		}
	}
	m.link(solid)
	m.tree.build(solid, m.triangleBounds)
}

// link finds the neighbours of the given triangles, by sorting their edges: first into a
// bucket for the lower vertex, and there by the higher.
func (m *Mesh) link(solid []int32) {
	m.beyond = make([][3]int32, len(m.triangles))
	ends := make([]int, len(m.vertices)+1)
	for _, i := range solid {
		for k, v := range m.triangles[i] {
			ends[min(v, m.triangles[i][following[k][0]])+1]++
		}
	}
	for v := range m.vertices {
		ends[v+1] += ends[v]
	}
	edges := make([]edgeKey, 3*len(solid))
	for _, i := range solid {
		for k, v := range m.triangles[i] {
			w := m.triangles[i][following[k][0]]
			edges[ends[min(v, w)]] = edgeKey(max(v, w))<<33 | edgeKey(i)<<2 | edgeKey(k)
			ends[min(v, w)]++
		}
	}
	start := 0
	for _, end := range ends[:len(m.vertices)] {
		slices.Sort(edges[start:end])
		for start < end {
			next := start + 1
			for next < end && edges[next]>>33 == edges[start]>>33 {
				next++
			}
			m.join(edges[start:next])
			start = next
		}
	}
}

// An edgeKey is an edge's higher vertex (31 bits), its triangle (31) and its place there (2).
type edgeKey uint64

func (e edgeKey) split() (triangle, k int) { return int(e >> 2 & (1<<31 - 1)), int(e & 3) }

// join links the triangles that share an edge. Of several, each takes the one that goes on
// straightest, so that a floor stays smooth where a wall stands on it.
func (m *Mesh) join(shared []edgeKey) {
	const most = 8 // bounds the work on a mesh that repeats one triangle
	for _, e := range shared {
		i, k := e.split()
		own := m.triangles[i][following[k][1]]
		best, straightest := int32(-1), math.Inf(1)
		for _, other := range shared[:min(len(shared), most)] {
			j, l := other.split()
			far := m.triangles[j][following[l][1]]
			if far == own {
				continue
			}
			fold := 0.0
			if len(shared) > 2 {
				fold = m.onward(i, k, own).Dot(m.onward(i, k, far))
			}
			if fold < straightest {
				best, straightest = far, fold
			}
		}
		m.beyond[i][k] = best
	}
}

// onward returns the direction from edge k of triangle i to a vertex, at right angles to the edge.
func (m *Mesh) onward(i, k int, far int32) geom.Vec {
	from := m.vertices[m.triangles[i][k]]
	along := m.vertices[m.triangles[i][following[k][0]]].Sub(from)
	return along.Cross(m.vertices[far].Sub(from)).Cross(along).Unit()
}

// load sets the corners and the normal of t to those of triangle i, seen from a frame.
// It returns the normal as the corners wind.
func (m *Mesh) load(t *triangle, i int32, origin geom.Vec, axes *geom.Mat) geom.Vec {
	for k, v := range m.triangles[i] {
		t.corners[k] = axes.Undo(m.vertices[v].Sub(origin))
	}
	return t.setPlane()
}
