// Package mesh reads surfaces of triangles: OBJ, STL, glTF and GLB. It keeps the
// geometry alone, in the file's own axes and unit.
package mesh

import (
	"errors"
	"fmt"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/orrery/orrery/plugin"
)

const (
	// farthest bounds every coordinate, so that no area overflows.
	farthest = 1e15
	// most bounds the vertices of a mesh, and its triangles.
	most = 1 << 24
)

// Plugin returns the readers.
func Plugin() plugin.Plugin {
	gltf := reader("gltf", isGLTF, (*Mesh).readGLTF)
	gltf.Pack = Pack
	return plugin.Plugin{Readers: []plugin.Reader{
		reader("obj", isOBJ, (*Mesh).readOBJ),
		reader("stl", isSTL, (*Mesh).readSTL),
		gltf,
		reader("glb", isGLB, (*Mesh).readGLB),
	}}
}

// Read reads a mesh in the format that its content shows, or failing that its name.
func Read(name string, content []byte) (*Mesh, error) {
	readers := Plugin().Readers
	i := slices.IndexFunc(readers, func(r plugin.Reader) bool { return r.Detect(content) })
	if i < 0 {
		i = slices.IndexFunc(readers, func(r plugin.Reader) bool { return strings.EqualFold(path.Ext(name), r.Extensions[0]) })
	}
	if i < 0 {
		return nil, errors.New("it is not an OBJ, STL, glTF or GLB file")
	}
	data, err := readers[i].Read(content)
	m, _ := data.(*Mesh)
	return m, err
}

func reader(name string, detect func([]byte) bool, fill func(*Mesh, []byte) error) plugin.Reader {
	read := func(content []byte) (plugin.Data, error) {
		if len(content) == 0 {
			return nil, errors.New("the file is empty")
		}
		m := &Mesh{}
		switch err := fill(m, content); {
		case err != nil:
			return nil, err
		case len(m.Triangles) > 0:
			return m, nil
		case m.Dropped > 0:
			return nil, fmt.Errorf("none of its %d triangles has any area", m.Dropped)
		}
		return nil, errors.New("it holds no triangles: export faces, not points, lines or curves")
	}
	return plugin.Reader{Name: name, Extensions: []string{"." + name}, Detect: detect, Read: read}
}

// A Mesh is at least one triangle. Each has some area, and finite corners.
type Mesh struct {
	Vertices  [][3]float64
	Triangles [][3]int32
	// Dropped counts the file's triangles that had no area.
	Dropped int
}

// AsMesh gives the mesh to the physics.
func (m *Mesh) AsMesh() (vertices [][3]float64, triangles [][3]int32) { return m.Vertices, m.Triangles }

// Facts implements [plugin.Data]. The bounds are those of the triangles.
func (m *Mesh) Facts() []plugin.Fact {
	low := m.Vertices[m.Triangles[0][0]]
	high := low
	for _, triangle := range m.Triangles {
		for _, corner := range triangle {
			for axis, value := range m.Vertices[corner] {
				low[axis], high[axis] = min(low[axis], value), max(high[axis], value)
			}
		}
	}
	return []plugin.Fact{
		{Name: "triangles", Value: len(m.Triangles)}, {Name: "dropped", Value: m.Dropped}, {Name: "min", Value: low[:]}, {Name: "max", Value: high[:]},
	}
}

var errTooMany = fmt.Errorf("the mesh passes the limit of %d vertices or triangles: simplify it", most)

func (m *Mesh) addVertex(v [3]float64) error {
	for axis, value := range v {
		if !(math.Abs(value) <= farthest) {
			return fmt.Errorf("a vertex has %c = %v, which must be a number within ±%g", "xyz"[axis], value, farthest)
		}
		v[axis] = value + 0
	}
	if len(m.Vertices) == most {
		return errTooMany
	}
	m.Vertices = append(m.Vertices, v)
	return nil
}

// addWritten adds the vertex whose coordinates are the first three words.
func (m *Mesh) addWritten(words []string) error {
	var v [3]float64
	if len(words) < len(v) {
		return fmt.Errorf("a vertex needs 3 numbers, and this has %d", len(words))
	}
	for axis := range v {
		// Spaces part the numbers, so a comma can only be an exporter's decimal mark.
		value, err := strconv.ParseFloat(strings.Replace(words[axis], ",", ".", 1), 64)
		if err != nil {
			return fmt.Errorf("%.40q is not a number", words[axis])
		}
		v[axis] = value
	}
	return m.addVertex(v)
}

func (m *Mesh) addTriangle(a, b, c int32) error {
	if len(m.Triangles)+m.Dropped == most {
		return errTooMany
	}
	u, v := sub(m.Vertices[b], m.Vertices[a]), sub(m.Vertices[c], m.Vertices[a])
	// Corners in a line leave an area of rounding error alone: the sine of an angle is then near 2⁻⁵².
	if normal := cross(u, v); dot(normal, normal) <= 1e-28*dot(u, u)*dot(v, v) {
		m.Dropped++
	} else {
		m.Triangles = append(m.Triangles, [3]int32{a, b, c})
	}
	return nil
}

func sub(a, b [3]float64) [3]float64 { return [3]float64{a[0] - b[0], a[1] - b[1], a[2] - b[2]} }

func dot(a, b [3]float64) float64 {
	return float64(a[0]*b[0]) + float64(a[1]*b[1]) + float64(a[2]*b[2])
}

func cross(a, b [3]float64) [3]float64 {
	return [3]float64{
		float64(a[1]*b[2]) - float64(a[2]*b[1]), float64(a[2]*b[0]) - float64(a[0]*b[2]), float64(a[0]*b[1]) - float64(a[1]*b[0]),
	}
}
