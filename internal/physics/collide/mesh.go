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
	rings     []int32    // the triangles at each vertex, vertex after vertex
	ringStart []int32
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
	m.ring(solid)
	m.link()
	m.tree.build(solid, m.triangleBounds)
}

// link finds the triangles' neighbours, by sorting the edges that lead from each vertex to a higher one.
func (m *Mesh) link() {
	m.beyond = make([][3]int32, len(m.triangles))
	var edges []edgeKey
	for v := range int32(len(m.vertices)) {
		edges = edges[:0]
		for _, i := range m.around(v) {
			for k, from := range m.triangles[i] {
				if to := m.triangles[i][following[k][0]]; min(from, to) == v {
					edges = append(edges, edgeKey(max(from, to))<<33|edgeKey(i)<<2|edgeKey(k))
				}
			}
		}
		slices.Sort(edges)
		start := 0
		for i := range edges {
			if i+1 == len(edges) || edges[i+1]>>33 != edges[i]>>33 {
				m.join(edges[start : i+1])
				start = i + 1
			}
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

// ring lists the triangles at each vertex.
func (m *Mesh) ring(solid []int32) {
	m.ringStart = make([]int32, len(m.vertices)+1)
	for _, i := range solid {
		for _, v := range m.triangles[i] {
			m.ringStart[v]++
		}
	}
	for v := range m.vertices {
		m.ringStart[v+1] += m.ringStart[v]
	}
	m.rings = make([]int32, 3*len(solid))
	for _, i := range solid {
		for _, v := range m.triangles[i] {
			m.ringStart[v]--
			m.rings[m.ringStart[v]] = i
		}
	}
}

// around returns the triangles that meet at a vertex.
func (m *Mesh) around(v int32) []int32 { return m.rings[m.ringStart[v]:m.ringStart[v+1]] }

// peak reports whether no edge rises from a vertex in a direction.
func (m *Mesh) peak(v int32, up geom.Vec) bool {
	for _, i := range m.around(v) {
		for _, w := range m.triangles[i] {
			edge := m.vertices[w].Sub(m.vertices[v])
			if height := edge.Dot(up); height > 0 && height > rise*edge.Len() {
				return false
			}
		}
	}
	return true
}
