package action_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/orrery/orrery"
	"github.com/orrery/orrery/internal/modeltest"
)

type object = map[string]any

// A block is a box by its bounds: x, y and z from, then to.
type block struct {
	id        string
	low, high [3]float64
}

func (b block) json() object {
	return object{"id": b.id, "minX": b.low[0], "minY": b.low[1], "minZ": b.low[2], "maxX": b.high[0], "maxY": b.high[1], "maxZ": b.high[2]}
}

func standing(id string, x0, x1, z0, z1, height float64) block {
	return block{id, [3]float64{x0, 0, z0}, [3]float64{x1, height, z1}}
}

var (
	floor = block{"floor", [3]float64{-6, -1, -6}, [3]float64{6, 0, 6}}
	// yard is about an actor at the origin.
	yard = []block{
		standing("ledge", 2, 4, -1, 1, 1), standing("tower", -4, -2, -1, 1, 2.5),
		standing("wall", -1, 1, 1.5, 1.75, 2.5), standing("kerb", -3, -1, -3, -1.5, 0.25),
	}
)

func cube(id string, x, y, z, half float64) object {
	return object{"id": id, "x": x, "y": y, "z": z, "hx": half, "hy": half, "hz": half}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

var surfaces = []string{"boxes", "terrain", "mesh"}

// build makes a world file of the floor and some blocks as one sort of surface, with a walker at the origin.
func build(t *testing.T, surface string, blocks []block, more object, bodies ...object) *orrery.Model {
	t.Helper()
	folder, colliders := t.TempDir(), []object{}
	world := object{
		"name": "yard", "seed": 1, "actors": []string{"walker"}, "bodies": bodies,
		"zones": []object{standing("porch", 0.5, 1.5, -2.5, -1.5, 2).json(), standing("far", 5, 6, 5, 6, 2).json()},
	}
	if !slices.ContainsFunc(bodies, func(b object) bool { return b["id"] == "walker" }) {
		world["bodies"] = append(bodies, cube("walker", 0, 0.25, 0, 0.25))
	}
	switch blocks = append([]block{floor}, blocks...); surface {
	case "boxes":
		for _, b := range blocks {
			colliders = append(colliders, b.json())
		}
	case "terrain":
		world["heightfield"] = terrainOf(blocks)
	default:
		must(t, os.WriteFile(filepath.Join(folder, "yard.obj"), meshOf(blocks), 0o600))
		world["meshes"] = []object{{"id": "mesh", "file": "yard.obj", "x": 0, "y": 0, "z": 0}}
	}
	world["colliders"] = colliders
	for key, value := range more {
		if list, ok := value.([]object); ok && key == "colliders" {
			value = append(colliders, list...)
		}
		world[key] = value
	}
	text, err := json.Marshal(world)
	must(t, errors.Join(err, os.WriteFile(filepath.Join(folder, "yard.json"), text, 0o600)))
	return modeltest.Load(t, filepath.Join(folder, "yard.json"))
}

func terrainOf(blocks []block) object {
	const side, cell = 49, 0.25
	heights := make([]float64, side*side)
	for i := range heights {
		x, z := float64(i%side-side/2)*cell, float64(i/side-side/2)*cell
		for _, b := range blocks {
			if b.low[0] <= x && x <= b.high[0] && b.low[2] <= z && z <= b.high[2] {
				heights[i] = max(heights[i], b.high[1])
			}
		}
	}
	return object{"rows": side, "cols": side, "cell": cell, "heights": heights}
}

func meshOf(blocks []block) (obj []byte) {
	for i, b := range blocks {
		ends := [2][3]float64{b.low, b.high}
		for corner := range 8 {
			obj = fmt.Appendln(obj, "v", ends[corner&1][0], ends[corner>>1&1][1], ends[corner>>2][2])
		}
		for _, f := range [][4]int{{1, 3, 4, 2}, {5, 6, 8, 7}, {1, 2, 6, 5}, {3, 7, 8, 4}, {1, 5, 7, 3}, {2, 4, 8, 6}} {
			obj = fmt.Appendln(obj, "f", 8*i+f[0], 8*i+f[1], 8*i+f[2], 8*i+f[3])
		}
	}
	return obj
}

// A game is a run whose bodies have come to rest.
type game struct {
	*modeltest.Run
	t *testing.T
	// verbs are those on offer, if not the built-in ones.
	verbs []orrery.Verb
}

func play(t *testing.T, model *orrery.Model) *game {
	return &game{Run: modeltest.Start(t, model, 1, nil).Advance(40), t: t}
}

func at(x, z float64) object  { return object{"x": x, "z": z} }
func body(name string) object { return object{"body": name} }
func zone(name string) object { return object{"zone": name} }

func intent(verb string, target object) object {
	return object{"kind": "intent", "verb": verb, "actor": "walker", "target": target}
}

func (g *game) submit(proposal any) error { return g.Submit(g.t.Context(), proposal, g.verbs...) }

// does has the walker carry out a verb, and returns the steps that it took.
func (g *game) does(verb string, target object) (steps int) {
	g.t.Helper()
	must(g.t, g.submit(intent(verb, target)))
	for ; g.Busy("walker"); steps++ {
		g.Advance(1)
	}
	return steps
}

func (g *game) refuses(proposal any, reason string) {
	g.t.Helper()
	before := g.Hash()
	if no, ok := errors.AsType[*orrery.Refusal](g.submit(proposal)); !ok || !strings.Contains(no.Reason, reason) {
		g.t.Fatalf("%v: got %v, want a refusal with %q", proposal, no, reason)
	}
	if g.Hash() != before {
		g.t.Fatalf("refusing %v changed the hash", proposal)
	}
}

func (g *game) field(label, name string) string {
	g.t.Helper()
	kind := g.Kind("bodies")
	for _, field := range kind.Fields() {
		for i := range kind.Len() {
			if field.Name == name && kind.Label(i) == label {
				return strings.Trim(field.Value(i).String(), `"`)
			}
		}
	}
	g.t.Fatalf("there is no %s of %s", name, label)
	return ""
}

func (g *game) pos(label string) (pos [3]float64) {
	g.t.Helper()
	for i, axis := range []string{"pos.x", "pos.y", "pos.z"} {
		_, err := fmt.Sscan(g.field(label, axis), &pos[i])
		must(g.t, err)
	}
	return pos
}

func (g *game) finds(label string, x, y, z float64) {
	g.t.Helper()
	if pos := g.pos(label); max(math.Abs(pos[0]-x), math.Abs(pos[1]-y), math.Abs(pos[2]-z)) > 0.02 {
		g.t.Fatalf("%s is at %.3f, not %v, after the outcome %q", label, pos, []float64{x, y, z}, g.field("walker", "outcome"))
	}
}

func (g *game) shows(label, name, want string) {
	g.t.Helper()
	if got := g.field(label, name); got != want {
		g.t.Fatalf("%s of %s is %q, not %q", name, label, got, want)
	}
}

// onEach runs a test in the yard, made of each sort of surface.
func onEach(t *testing.T, test func(*testing.T, *game), bodies ...object) {
	for _, surface := range surfaces {
		t.Run(surface, func(t *testing.T) { test(t, play(t, build(t, surface, yard, nil, bodies...))) })
	}
}
