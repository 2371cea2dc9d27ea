package mesh

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/orrery/orrery/internal/format/text"
)

// A document is what a glTF file says of geometry.
type document struct {
	Asset              struct{ Version string }
	ExtensionsRequired []string
	Scene              uint32
	Scenes             []struct{ Nodes []uint32 }
	Nodes              []node
	Meshes             []struct{ Primitives []primitive }
	Accessors          []accessor
	BufferViews        []struct{ Buffer, ByteOffset, ByteLength, ByteStride uint32 }
	Buffers            []struct{ URI string }

	buffers map[uint32]buffer // those read so far
	// budget is how many more elements may be read. Nodes can share a mesh, so a
	// small file could otherwise ask for any amount of work.
	budget int64
}

type node struct {
	Children    []uint32
	Mesh        *uint32
	Matrix      *[16]float64
	Translation [3]float64
	Rotation    [4]float64
	Scale       *[3]float64
}

type primitive struct {
	Attributes    map[string]uint32
	Indices, Mode *uint32
}

var assetKey = regexp.MustCompile(`"asset"\s*:\s*\{`)

func isGLTF(content []byte) bool {
	head := strings.TrimSpace(text.Head(content))
	return strings.HasPrefix(head, "{") && assetKey.MatchString(head)
}

func (m *Mesh) readGLTF(content []byte) error {
	s, err := text.Decode(content)
	if err != nil {
		return err
	}
	return m.readDocument([]byte(s), buffer{}, func(offset int64) string {
		return fmt.Sprintf("line %d", 1+strings.Count(s[:min(offset, int64(len(s)))], "\n"))
	})
}

// readDocument reads glTF's JSON. place names an offset in that.
func (m *Mesh) readDocument(description []byte, packed buffer, place func(offset int64) string) error {
	d := &document{buffers: map[uint32]buffer{}, budget: min(4*most, 1<<22+256*int64(len(description)+len(packed.data)))}
	err := json.Unmarshal(description, d)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("%s: %w", place(syntax.Offset), err)
	}
	if !strings.HasPrefix(d.Asset.Version, "2.") {
		return fmt.Errorf("asset.version is %.20q: export it as glTF 2.0", d.Asset.Version)
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("%s: %s cannot be the %.40s that it is", place(wrong.Offset), wrong.Field, wrong.Value)
	}
	for _, name := range d.ExtensionsRequired {
		shading := func(word string) bool { return strings.Contains(name, word) }
		if !slices.ContainsFunc([]string{"_material", "_texture", "_lights", "_technique", "KHR_mesh_quantization"}, shading) {
			return fmt.Errorf("it needs the extension %.60q: export it without compression or instancing", name)
		}
	}
	if packed.data != nil && len(d.Buffers) > 0 && d.Buffers[0].URI == "" {
		d.buffers[0] = packed
	}
	return d.addScene(m)
}

// item returns a member of one of a document's lists.
func item[T any](list []T, name string, i uint32) (*T, error) {
	if int64(i) >= int64(len(list)) {
		return nil, fmt.Errorf("there is no %s[%d]: the file has %d", name, i, len(list))
	}
	return &list[i], nil
}

// roots returns the nodes of the default scene. A file with no scene is a library, all of which counts.
func (d *document) roots() ([]uint32, error) {
	if len(d.Scenes) > 0 {
		scene, err := item(d.Scenes, "scenes", d.Scene)
		if err != nil {
			return nil, err
		}
		return scene.Nodes, nil
	}
	if len(d.Nodes) == 0 {
		for i := range uint32(len(d.Meshes)) {
			d.Nodes = append(d.Nodes, node{Mesh: &i})
		}
	}
	isChild := map[uint32]bool{}
	for _, n := range d.Nodes {
		for _, child := range n.Children {
			isChild[child] = true
		}
	}
	var roots []uint32
	for i := range uint32(len(d.Nodes)) {
		if !isChild[i] {
			roots = append(roots, i)
		}
	}
	return roots, nil
}

func (d *document) addScene(m *Mesh) error {
	roots, err := d.roots()
	if err != nil {
		return err
	}
	type family struct {
		nodes  []uint32
		parent transform
	}
	seen := make([]bool, len(d.Nodes))
	for queue := []family{{roots, new(node).transform()}}; len(queue) > 0; queue = queue[1:] {
		for _, i := range queue[0].nodes {
			n, err := item(d.Nodes, "nodes", i)
			if err != nil {
				return err
			}
			if seen[i] {
				return fmt.Errorf("nodes[%d] has two parents, or is its own ancestor", i)
			}
			placed := queue[0].parent.after(n.transform())
			seen[i], queue = true, append(queue, family{n.Children, placed})
			if n.Mesh == nil {
				continue
			}
			if err := d.addMesh(m, *n.Mesh, placed); err != nil {
				return err
			}
		}
	}
	return nil
}

func (d *document) addMesh(m *Mesh, i uint32, placed transform) error {
	mesh, err := item(d.Meshes, "meshes", i)
	if err != nil {
		return err
	}
	if err := d.spend(int64(len(mesh.Primitives))); err != nil {
		return fmt.Errorf("meshes[%d]: %w", i, err)
	}
	for j, p := range mesh.Primitives {
		if err := d.addPrimitive(m, p, placed); err != nil {
			return fmt.Errorf("meshes[%d].primitives[%d]: %w", i, j, err)
		}
	}
	return nil
}

func (d *document) spend(elements int64) error {
	if d.budget -= elements; d.budget < 0 {
		return errors.New("the scene comes to too many vertices for a file of this size: simplify it, or join its instances")
	}
	return nil
}

// The modes of a primitive that make triangles. Those below are points and lines.
const separate, strip, fan = 4, 5, 6

func (d *document) addPrimitive(m *Mesh, p primitive, placed transform) error {
	mode := uint32(separate)
	if p.Mode != nil {
		mode = *p.Mode
	}
	position, ok := p.Attributes["POSITION"]
	if mode > fan {
		return fmt.Errorf("there is no mode %d", mode)
	} else if mode < separate || !ok {
		return nil
	}
	coordinates, err := d.numbers(position, "VEC3")
	if err != nil {
		return err
	}
	first, count := len(m.Vertices), len(coordinates)/3
	for i := range count {
		if err := m.addVertex(placed.point([3]float64(coordinates[3*i:]))); err != nil {
			return fmt.Errorf("accessors[%d], element %d: %w", position, i, err)
		}
	}
	corners, err := d.corners(p, first, count)
	if err != nil {
		return err
	}
	return m.addCorners(corners, mode, dot(cross(placed[0], placed[1]), placed[2]) < 0)
}

// corners lists the corners of a primitive that has count vertices from first on.
func (d *document) corners(p primitive, first, count int) ([]int32, error) {
	var corners []int32
	if p.Indices == nil {
		for i := range count {
			corners = append(corners, int32(first+i))
		}
		return corners, nil
	}
	indices, err := d.numbers(*p.Indices, "SCALAR")
	for i, index := range indices {
		if !(index >= 0 && index < float64(count)) || index != math.Floor(index) {
			return nil, fmt.Errorf("accessors[%d], element %d: it names vertex %v, and there are %d", *p.Indices, i, index, count)
		}
		corners = append(corners, int32(first+int(index)))
	}
	return corners, err
}

// addCorners adds triangles, turned over if their transform is a mirror's.
func (m *Mesh) addCorners(corners []int32, mode uint32, mirrored bool) error {
	stride := 1
	if mode == separate {
		if stride = 3; len(corners)%3 != 0 {
			return fmt.Errorf("its %d corners are not a whole number of triangles", len(corners))
		}
	}
	for i := 0; i+2 < len(corners); i += stride {
		a, b, c := corners[i], corners[i+1], corners[i+2]
		if mode == fan {
			a = corners[0]
		}
		if mirrored != (mode == strip && i%2 == 1) {
			b, c = c, b
		}
		if err := m.addTriangle(a, b, c); err != nil {
			return err
		}
	}
	return nil
}

// A transform is the images of the three axes, and of the origin.
type transform [4][3]float64

func (n *node) transform() (t transform) {
	if n.Matrix != nil {
		for column := range t {
			t[column] = [3]float64(n.Matrix[4*column:])
		}
		return t
	}
	// With u and w the parts of the quaternion, v turns to v + 2(w u×v + u×(u×v)) / |q|².
	u, w := [3]float64(n.Rotation[:]), n.Rotation[3]
	square := dot(u, u) + float64(w*w)
	for axis := range 3 {
		v := &t[axis]
		if v[axis] = 1; n.Scale != nil {
			v[axis] = n.Scale[axis]
		}
		if square > 0 {
			once := cross(u, *v)
			for i, twice := range cross(u, once) {
				v[i] += (float64(w*once[i]) + twice) / (square / 2)
			}
		}
	}
	t[3] = n.Translation
	return t
}

func (t transform) direction(v [3]float64) (image [3]float64) {
	for i := range image {
		image[i] = dot([3]float64{t[0][i], t[1][i], t[2][i]}, v)
	}
	return image
}

func (t transform) point(v [3]float64) [3]float64 {
	v = t.direction(v)
	return [3]float64{v[0] + t[3][0], v[1] + t[3][1], v[2] + t[3][2]}
}

func (t transform) after(first transform) transform {
	return transform{t.direction(first[0]), t.direction(first[1]), t.direction(first[2]), t.point(first[3])}
}
