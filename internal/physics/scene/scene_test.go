package scene_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/orrery/orrery/internal/physics/scene"
	"github.com/orrery/orrery/ir"
)

// sound uses every field. Its mesh is the triangle (0 0 0), (1 0 0), (0 0 1).
const sound = `{"name": "yard", "seed": 7, "gravity": 9.81, "sleep": true,
"bodies": [
{"id": "walker", "x": 0, "y": 0.5, "z": 0, "hx": 0.25, "hy": 0.5, "shape": "capsule"},
{"id": "crate", "x": 2, "y": 0.5, "z": 0, "hx": 0.5, "hy": 0.5, "hz": 0.5, "density": 2, "friction": 0.4},
{"id": "lid", "x": 2.2, "y": 1.1, "z": 0, "hx": 0.5, "hy": 0.1, "hz": 0.5, "qx": 0, "qy": -0.7071, "qz": 0, "qw": -0.7071},
{"id": "ball", "x": -2, "y": 3, "z": 1, "vx": 1, "vy": 0, "vz": 0, "wx": 0, "wy": 1, "wz": 0, "hx": 0.3, "shape": "sphere", "restitution": 0.5}],
"colliders": [
{"id": "floor", "minX": -5, "maxX": 5, "minY": -1, "maxY": 0, "minZ": -5, "maxZ": 5},
{"id": "post", "minX": -5, "maxX": -3, "minY": 0, "maxY": 2, "minZ": -5, "maxZ": -3, "qy": 0.6, "qw": 0.8}],
"zones": [
{"id": "door", "minX": 3, "maxX": 5, "minY": 0, "maxY": 20, "minZ": -1, "maxZ": 1},
{"id": "hall", "minX": 1, "maxX": 3, "minY": 0, "maxY": 2, "minZ": -1, "maxZ": 1}],
"heightfield": {"rows": 2, "cols": 2, "cell": 20, "heights": [-2, -2, -2, -3]},
"meshes": [{"id": "shelf", "file": "a.obj", "x": -3, "y": 1, "z": 0, "scale": [3, 1, 4]}],
"goal": {"actor": "walker", "zone": "door"},
"minds": [{"body": "ball", "sight": 5, "goals": [{"kind": "use", "target": "crate"}, {"kind": "reach", "zone": "hall"}], "beliefs": [
{"subject": {"body": "crate"}, "key": "at", "value": "hall", "confidence": 1, "source": "e0"},
{"subject": {"zone": "door"}, "key": "visited", "value": 0, "confidence": 0.5, "source": "e0"}]}],
"files": {"a.obj": "diAwIDAgMAp2IDEgMCAwCnYgMCAwIDEKZiAxIDIgMwo="}}`

func parse(t *testing.T, text string) *scene.Scene {
	t.Helper()
	s, err := scene.Parse([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestDefaultsAreFilledInAndPurposesKept(t *testing.T) {
	s := parse(t, "\ufeff"+strings.ReplaceAll(sound, "\n", "\r\n"))
	got := fmt.Sprint(s.Actors, *s.Goal, s.Minds, s.Bodies[0].Shape, s.Bodies[3].Density, s.Bodies[3].Material, s.Statics[3].Mesh.Bounds())
	want := `[ball walker] {walker door} [{ball 5 [{reach { hall}} {use {crate }}] [{{ door} visited 0 0.5 e0} {{crate } at "hall" 1 e0}]}] ` +
		`{1 {0.3 0.3 0.3}} 1 {0.5 0} {{-3 1 0} {0 1 4}}`
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	if q := s.Bodies[2].Pose.Rot; math.Abs(q.W-math.Sqrt(0.5)) > 1e-15 || q.Y != q.W {
		t.Errorf("the quaternion %v is not unit and canonical", q)
	}
}

// mistakes each change sound in one way.
var mistakes = []struct{ from, to, want string }{
	{`"seed": 7,`, `"seed": 7`, `1:28 bad-json: expected a comma or }`},
	{`0.4}`, `0.4,}`, `4:106 bad-json: expected a name in double quotes`},
	{`"density"`, `"densty"`, `4:76 unknown-field: bodies[1].densty ("crate") is not a field`},
	{`"density": 2`, `"x": 2`, `4:76 duplicate-field: bodies[1].x ("crate")`},
	{`"x": 2, `, ``, `4:1 missing-field: bodies[1] ("crate") has no x`},
	{`"seed": 7,`, ``, `1:1 missing-field: the world has no seed`},
	{`"x": 2,`, `"x": "2",`, `4:17 wrong-type: bodies[1].x ("crate") must be a number, not text`},
	{`"x": 2,`, `"x": NaN,`, `4:17 not-finite: bodies[1].x`},
	{`-3]`, `-1e999]`, `not-finite: heightfield.heights[3]`},
	{`"seed": 7`, `"seed": 7.5`, `out-of-range: seed`},
	{`"restitution": 0.5`, `"restitution": 2`, `out-of-range: bodies[3].restitution`},
	{`"id": "lid"`, `"id": ""`, `empty-name: bodies[2].id`},
	{`"id": "lid"`, `"id": "crate"`, `5:2 duplicate-id: bodies[2].id ("crate") repeats "crate", the id of bodies[1]`},
	{`"hy": 0.1`, `"hy": 0`, `not-positive: bodies[2].hy ("lid")`},
	{`"minY": -1`, `"minY": 0`, `not-positive: colliders[0].maxY ("floor")`},
	{`"sphere"`, `"cone"`, `unknown-choice: bodies[3].shape`},
	{`"hx": 0.3`, `"hx": 0.3, "hz": 1`, `bad-shape: bodies[3].hz`},
	{`"hx": 0.25`, `"hx": 0.75`, `bad-shape: bodies[0].hy`},
	{`"qw": 0.8`, `"qw": 0.9`, `9:1 not-unit: colliders[1] ("post")`},
	{`"y": 1.1`, `"y": 1.09`, `bodies-overlap: bodies[2] ("lid") overlaps bodies[1] ("crate") by 0.01`},
	{`"x": 0, "y": 0.5`, `"x": 0, "y": -0.5`, `body-in-collider: bodies[0] ("walker")`},
	{`"y": 3`, `"y": -9`, `body-under-terrain: bodies[3] ("ball")`},
	{`"y": 3`, `"y": -2`, `body-under-terrain: bodies[3] ("ball")`},
	{`"y": 3`, `"y": 1.2`, `body-in-mesh: bodies[3] ("ball") cuts through meshes[0] ("shelf")`},
	{`"minX": 3`, `"minX": 5`, `degenerate-zone: zones[0].maxX ("door")`},
	{`"minX": 3`, `"minX": 2.9`, `zones-overlap: zones[1] ("hall") overlaps zones[0] ("door")`},
	{`"minX": 3, "maxX": 5`, `"minX": 30, "maxX": 50`, `zone-outside-world: zones[0] ("door")`},
	{`"minY": 0, "maxY": 20`, `"minY": -1, "maxY": 0`, `zone-in-collider: zones[0] ("door") lies wholly inside colliders[0] ("floor")`},
	{`, -3]`, `]`, `heightfield-length: heightfield.heights has 3 heights, and 2 rows of 2 need 4`},
	{`"rows": 2`, `"rows": 1e15`, `heightfield-length`},
	{`"actor": "walker"`, `"actor": "door"`, `unknown-id: goal.actor names no body`},
	{`"body": "ball"`, `"body": "bell"`, `unknown-id: minds[0].body`},
	{`"target": "crate"`, `"target": "floor"`, `unknown-id: minds[0].goals[0].target`},
	{`"value": "hall"`, `"value": "attic"`, `unknown-id: minds[0].beliefs[0].value names no zone`},
	{`"key": "visited"`, `"key": "seen"`, `unknown-choice: minds[0].beliefs[1].key`},
	{`"sleep": true`, `"actors": ["lid", "x"]`, `unknown-id: actors[1]`},
	{`"file": "a.obj"`, `"file": "b.obj"`, `missing-mesh: meshes[0].file ("shelf")`},
	{`Mwo=`, `NAo=`, `bad-mesh: meshes[0].file ("shelf") cannot be read: a.obj: line 4`},
}

func TestEachMistakeGivesOneRefusalWithItsCodePathAndPlace(t *testing.T) {
	for _, m := range mistakes {
		_, err := scene.Parse([]byte(strings.Replace(sound, m.from, m.to, 1)))
		ds, _ := errors.AsType[ir.Diagnostics](err)
		if len(ds) != 1 {
			t.Errorf("%s: got %v", m.want, err)
		} else if got := fmt.Sprintf("%d:%d %s: %s", ds[0].Line, ds[0].Column, ds[0].Code, ds[0].Message); !strings.Contains(got, m.want) {
			t.Errorf("got  %s\nwant %s", got, m.want)
		}
	}
}

// shuffled returns a world with every list of objects in another order.
func shuffled(t *testing.T, text string, seed uint64) string {
	t.Helper()
	var world any
	if err := json.Unmarshal([]byte(text), &world); err != nil {
		t.Fatal(err)
	}
	random := rand.New(rand.NewPCG(seed, 0))
	var shuffle func(any)
	shuffle = func(v any) {
		switch v := v.(type) {
		case map[string]any:
			for _, key := range []string{"bodies", "colliders", "zones", "meshes", "minds", "goals", "beliefs"} {
				shuffle(v[key])
			}
		case []any:
			random.Shuffle(len(v), reflect.Swapper(v))
			for _, item := range v {
				shuffle(item)
			}
		}
	}
	shuffle(world)
	content, _ := json.Marshal(world)
	return string(content)
}

func cubes(places [][3]float64) string {
	bodies := make([]string, len(places))
	for i, p := range places {
		bodies[i] = fmt.Sprintf(`{"id":"%d","x":%v,"y":%v,"z":%v,"hx":0.5,"hy":0.5,"hz":0.5}`, i, p[0], p[1], p[2])
	}
	return `{"name":"cubes","seed":1,"colliders":[],"zones":[],"bodies":[` + strings.Join(bodies, ",") + `]}`
}

func TestOverlapsAreThoseThatBruteForceFinds(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 20 {
		places, want := make([][3]float64, 200), 0
		for i := range places {
			places[i] = [3]float64{float64(random.IntN(64)) / 4, float64(random.IntN(64)) / 4, float64(random.IntN(64)) / 4}
			for _, p := range places[:i] {
				if max(math.Abs(p[0]-places[i][0]), math.Abs(p[1]-places[i][1]), math.Abs(p[2]-places[i][2])) < 1 {
					want++
				}
			}
		}
		_, err := scene.Parse([]byte(cubes(places)))
		if ds, _ := errors.AsType[ir.Diagnostics](err); len(ds) != want {
			t.Fatalf("%d overlaps, not %d", len(ds), want)
		}
	}
}

func TestOneOverlapIsFoundAmongAHundredThousandBodiesThatTouch(t *testing.T) {
	places := make([][3]float64, 100_000)
	for i := range places {
		places[i] = [3]float64{float64(i % 50), float64(i / 50 % 40), float64(i / 2000)}
	}
	places[77_777][0] += 0.01
	_, err := scene.Parse([]byte(cubes(places)))
	if ds, _ := errors.AsType[ir.Diagnostics](err); len(ds) != 1 || !strings.Contains(ds[0].Message, `"77778") overlaps bodies[77777]`) {
		t.Errorf("got %v", err)
	}
}

func FuzzAnyTextIsAModelOrRefused(f *testing.F) {
	for _, m := range mistakes {
		f.Add(strings.Replace(sound, m.from, m.to, 1))
	}
	f.Add(sound)
	f.Fuzz(func(t *testing.T, text string) {
		_, _ = scene.Plugin().Readers[0].Pack([]byte(text), func(string) ([]byte, error) { return []byte(text), nil })
		if s, err := scene.Parse([]byte(text)); err == nil {
			if _, err := s.Model("", nil); err != nil {
				t.Error(err)
			}
		}
	})
}
