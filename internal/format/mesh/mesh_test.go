package mesh

import (
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/orrery/orrery/internal/testfiles"
)

func read(format string, content []byte) (*Mesh, error) {
	for _, r := range Plugin().Readers {
		if r.Name == format {
			data, err := r.Read(content)
			m, _ := data.(*Mesh)
			return m, err
		}
	}
	panic(format)
}

// open reads a file by its content alone, which exactly one reader must claim.
func open(t *testing.T, path string) *Mesh {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	var claims []string
	for _, r := range Plugin().Readers {
		if r.Detect(content) {
			claims = append(claims, r.Name)
		}
	}
	if len(claims) != 1 {
		t.Fatalf("%s is claimed by %v", path, claims)
	}
	m, err := read(claims[0], content)
	if err != nil {
		t.Fatalf("%s: %v", path, err)
	}
	return m
}

func TestPublicMeshesHaveTheirKnownCountsAndBounds(t *testing.T) {
	for _, row := range testfiles.Rows(t, testfiles.Public(t, "meshes/expected.tsv")) {
		facts := open(t, testfiles.Public(t, "meshes/"+row["file"])).Facts()
		if got := fmt.Sprint(facts[0].Value); got != row["triangles"] {
			t.Errorf("%s has %s triangles, not %s", row["file"], got, row["triangles"])
		}
		for _, bound := range facts[2:] {
			for axis, got := range bound.Value.([]float64) {
				if want, _ := strconv.ParseFloat(row[bound.Name+"_"+"xyz"[axis:axis+1]], 64); math.Abs(got-want) > 1e-6*max(1, math.Abs(want)) {
					t.Errorf("%s has %s[%d] = %v, not %v", row["file"], bound.Name, axis, got, want)
				}
			}
		}
	}
}

func TestFilesThatOtherReadersGotWrongAreRead(t *testing.T) {
	for name, want := range map[string]string{
		"solid_header.stl": "[{triangles 1} {dropped 0} {min [0 0 0]} {max [2 3 0]}]",
		"two_solids.stl":   "[{triangles 2} {dropped 0} {min [0 0 0]} {max [2 3 4]}]",
		"nameless.stl":     "[{triangles 1} {dropped 0} {min [0 0 1]} {max [2 3 1]}]",
		"stride.gltf":      "[{triangles 1} {dropped 0} {min [0 0 5]} {max [2 3 5]}]",
	} {
		if got := fmt.Sprint(open(t, filepath.Join("testdata", name)).Facts()); got != want {
			t.Errorf("%s: %s, not %s", name, got, want)
		}
	}
}

// square is a glTF file of the corners (0 0 0), (1 0 0), (0 1 0), (1 1 0), and the indices 0 1 3 2.
func square(nodes, primitive, accessor string) string {
	data, _ := binary.Append(nil, binary.LittleEndian, []float32{0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0})
	return fmt.Sprintf(`{"asset": {"version": "2.0"}, "nodes": [%s], "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, %s}]}],
		"accessors": [{"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 4 %s}, {"bufferView": 1, "componentType": 5121, "type": "SCALAR", "count": 4}],
		"bufferViews": [{"byteLength": 48}, {"byteOffset": 48, "byteLength": 4}], "buffers": [{"uri": "data:;base64,%s"}]}`,
		nodes, primitive, accessor, base64.StdEncoding.EncodeToString(append(data, 0, 1, 3, 2)))
}

const corners = "v 0 0 0\nv 1 0 0\nv 0 1 0\n"

var sound = []struct{ format, content, want string }{
	{"obj", "\ufeffv 0 0 0 1 1 1\r\nv 1,5 0 0\r\nv 0 1 0 # top\r\nf 1/1 2//1 \\\r\n -1/1/1", "[0 0 0][1.5 0 0][0 1 0] dropped 0"},
	{"obj", "f 1 2 3\nf 1 1 2\nf 1 2 4\n" + corners + "v 3 0 0", "[0 0 0][1 0 0][0 1 0] dropped 2"},
	{"stl", "SOLID\nFACET NORMAL 0 0 0\nVERTEX 0 0 0\nVERTEX 1E0 0 0\nVERTEX 0 1 0\nEND FACET\nEND SOLID", "[0 0 0][1 0 0][0 1 0] dropped 0"},
	{"gltf", square("", `"mode": 5`, ""), "[0 0 0][1 0 0][0 1 0] [1 0 0][1 1 0][0 1 0] dropped 0"},
	{"gltf", square("", `"mode": 6, "indices": 1`, ""), "[0 0 0][1 0 0][1 1 0] [0 0 0][1 1 0][0 1 0] dropped 0"},
	{"gltf", square(`{"mesh": 0, "scale": [-2, 1, 1]}`, `"mode": 4`, `, "count": 3`), "[0 0 0][0 1 0][-2 0 0] dropped 0"},
	{
		"gltf", square(`{"mesh": 0, "scale": [2, 3, 1], "rotation": [0, 0, 1, 1], "translation": [1, 0, 0]},
		{"children": [0], "matrix": [1,0,0,0, 0,0,1,0, 0,-1,0,0, 0,7,0,1]}`, `"mode": 4`, `, "count": 3`),
		"[1 7 0][1 7 2][-2 7 0] dropped 0",
	},
	{
		"gltf", square("", `"mode": 4`, `, "count": 3, "sparse": {"count": 1, "indices": {"bufferView": 1, "componentType": 5121}, "values": {"bufferView": 0, "byteOffset": 36}}`),
		"[1 1 0][1 0 0][0 1 0] dropped 0",
	},
}

func TestEachWayOfWritingTrianglesGivesThoseTriangles(t *testing.T) {
	for i, c := range sound {
		m, err := read(c.format, []byte(c.content))
		if err != nil {
			t.Errorf("case %d: %v", i, err)
			continue
		}
		got := ""
		for _, c := range m.Triangles {
			got += fmt.Sprintf("%v%v%v ", m.Vertices[c[0]], m.Vertices[c[1]], m.Vertices[c[2]])
		}
		if got += fmt.Sprint("dropped ", m.Dropped); got != c.want {
			t.Errorf("case %d: %s, not %s", i, got, c.want)
		}
	}
}

func TestTheTrianglesOfAConcaveFaceCoverJustItsArea(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		n, content, face, want, got := 5+random.IntN(20), "", "f", 0.0, 0.0
		radii := make([]float64, n)
		for i := range radii {
			radii[i] = 0.2 + random.Float64()
		}
		for i, radius := range radii {
			sin, cos := math.Sincos(2 * math.Pi * float64(i) / float64(n))
			content, face = content+fmt.Sprintln("v", radius*cos, 0, radius*sin), face+fmt.Sprint(" ", i+1)
			want += radius * radii[(i+1)%n] * math.Sin(2*math.Pi/float64(n)) / 2
		}
		m, err := read("obj", []byte(content+face))
		if err != nil {
			t.Fatal(err)
		}
		for _, c := range m.Triangles {
			got += math.Abs(cross(sub(m.Vertices[c[1]], m.Vertices[c[0]]), sub(m.Vertices[c[2]], m.Vertices[c[0]]))[1]) / 2
		}
		if math.Abs(got-want) > 1e-9 {
			t.Fatalf("an area of %v, not %v:\n%s", got, want, content)
		}
	}
}

var broken = []struct{ format, content, want string }{
	{"obj", corners + "f 1 2 4", "line 4: a face names vertex 4, and the file has 3"},
	{"obj", corners + "f 0 1 2", `line 4: "0" is not a vertex's number`},
	{"obj", corners + "f -4 1 2", "line 4: a face names vertex -4"},
	{"obj", corners + "f 1 2", "line 4: a face needs at least 3"},
	{"obj", "v 1 nan 2", "line 1: a vertex has y = NaN"},
	{"obj", corners, "no triangles"},
	{"obj", corners + "f 1 1 1", "none of its 1 triangles"},
	{"stl", "solid\nfacet\nvertex 0 0 0\nvertex 1 0", "line 4: a vertex needs 3 numbers"},
	{"stl", "solid\nfacet\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\nendfacet\n", "line 6: the file ends with no endsolid"},
	{"stl", strings.Repeat("\x00", 80) + "\xff\xff\xff\xff", "byte 84: the file ends, but its header claims 4294967295 triangles"},
	{"glb", "glTF\x02\x00\x00\x00\x14\x00\x00\x00\xff\xff\xff\xffJSON", "byte 12: a chunk runs past the end"},
	{"gltf", "{\n\"asset\": {,", "line 2: invalid character"},
	{"gltf", square("", `"mode": 5`, `, "count": 5`), "accessors[0]: its 5 elements run to byte 60"},
	{"gltf", square("", `"mode": 5`, `, "count": 4000000000, "bufferView": null`), "too many vertices"},
	{"gltf", square("", `"mode": 5, "indices": 1`, `, "count": 3`), "accessors[1], element 2: it names vertex 3"},
	{"gltf", square(`{"children": [1]}, {"children": [1]}`, `"mode": 5`, ""), "nodes[1] has two parents"},
	{"gltf", strings.Replace(square("", `"mode": 5`, ""), "data:;base64,", "a.bin#", 1), "export it as .glb"},
	{"gltf", `{"asset": {"version": "2.0"}, "extensionsRequired": ["KHR_draco_mesh_compression"]}`, "without compression"},
}

func TestABrokenMeshIsRefusedWithItsPlace(t *testing.T) {
	for _, c := range broken {
		if _, err := read(c.format, []byte(c.content)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %s", err, c.want)
		}
	}
}

func FuzzAnyBytesGiveASoundMeshOrAnError(f *testing.F) {
	for _, c := range slices.Concat(sound, broken) {
		f.Add([]byte(c.content))
	}
	f.Fuzz(func(t *testing.T, content []byte) {
		for _, r := range Plugin().Readers {
			r.Detect(content)
			if data, err := r.Read(content); err == nil {
				if facts := fmt.Sprint(data.Facts()); strings.Contains(facts, "NaN") || strings.Contains(facts, "Inf") {
					t.Errorf("%s: %s", r.Name, facts)
				}
			}
		}
	})
}
