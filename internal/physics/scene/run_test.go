package scene_test

import (
	"bytes"
	"encoding/binary"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/orrery/orrery"
	"github.com/orrery/orrery/internal/engine"
	"github.com/orrery/orrery/internal/load"
	"github.com/orrery/orrery/internal/record"
	"github.com/orrery/orrery/internal/testfiles"
	"github.com/orrery/orrery/ir"
)

var loader = load.Loader{Registry: orrery.Registry()}

func write(t *testing.T, path, content string) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func opened(t *testing.T, path string) record.Origin {
	t.Helper()
	model, err := loader.Open(t.Context(), path)
	if err != nil {
		t.Fatal(err)
	}
	inputs, err := model.Inputs(nil)
	if err != nil {
		t.Fatal(err)
	}
	return record.Origin{Model: model, Setting: load.Setting{Seed: model.DefaultSeed(inputs), Inputs: inputs, Threads: 1}}
}

func runTo(t *testing.T, origin record.Origin, step int64) *load.Run {
	t.Helper()
	run, err := record.Start(t.Context(), origin)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(run.Close)
	if err := run.Advance(t.Context(), engine.Limit{Steps: step, Until: math.Inf(1)}); err != nil {
		t.Fatal(err)
	}
	return run.Sim()
}

func fieldOf(sim *load.Run, label, name string) ir.Value {
	kind := sim.Kinds()[0]
	for i := range kind.Len() {
		for _, f := range kind.Fields() {
			if kind.Label(i) == label && f.Name == name {
				return f.Value(i)
			}
		}
	}
	return ir.Value{}
}

func TestShuffledListsGiveOneSceneAndOneHash(t *testing.T) {
	path := filepath.Join(t.TempDir(), "world.json")
	want := runTo(t, opened(t, write(t, path, sound)), 128)
	if zone := fieldOf(want, "crate", "zone"); zone != ir.Text("hall") || want.Seed() != 7 {
		t.Errorf("the crate is in %v, and the seed is %d", zone, want.Seed())
	}
	for seed := range uint64(8) {
		text := shuffled(t, sound, seed)
		if !reflect.DeepEqual(parse(t, text), parse(t, sound)) || runTo(t, opened(t, write(t, path, text)), 128).Hash() != want.Hash() {
			t.Errorf("this differs: %s", text)
		}
	}
}

func TestPublicWorldsRunAndTheirWalkersComeToRestOnTheFloor(t *testing.T) {
	for _, row := range testfiles.Rows(t, testfiles.Public(t, "worlds/expected.tsv")) {
		sim := runTo(t, opened(t, testfiles.Public(t, "worlds/"+row["file"])), 128)
		if y := fieldOf(sim, "walker", "pos.y").Float(); math.Abs(y-0.25) > 0.005 || !fieldOf(sim, "walker", "asleep").Bool() {
			t.Errorf("%s: the walker is awake, or not on the floor at y = %v", row["file"], y)
		}
	}
}

// onAMesh writes a world whose only floor is a glTF file at y = 1, with its buffer in a third file.
func onAMesh(t *testing.T, folder, uri string) string {
	t.Helper()
	corners, _ := binary.Append(nil, binary.LittleEndian, []float32{-5, 0, -5, 5, 0, -5, 0, 0, 5})
	write(t, filepath.Join(folder, "parts", "a floor.bin"), string(corners))
	write(t, filepath.Join(folder, "parts", "floor.gltf"), `{"asset": {"version": "2.0"}, "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
		"accessors": [{"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 3}], "bufferViews": [{"byteLength": 36}], "buffers": [{"uri": "`+uri+`"}]}`)
	return write(t, filepath.Join(folder, "world.json"), `{"name": "w", "seed": 3, "colliders": [], "zones": [],
		"bodies": [{"id": "box", "x": 0, "y": 3, "z": 0, "hx": 0.5, "hy": 0.5, "hz": 0.5}], "meshes": [{"id": "floor", "file": "parts/floor.gltf", "y": 1}]}`)
}

func TestASaveCarriesTheMeshesOfAWorldThatIsAModelOrAnInput(t *testing.T) {
	for _, name := range []string{"world.json", "model.star"} {
		folder := t.TempDir()
		onAMesh(t, folder, "a%20floor.bin")
		write(t, filepath.Join(folder, "model.star"), "model('m')\nbodies('bodies', physics(world = input('world', 'world.json')))")
		var save bytes.Buffer
		if err := record.WriteSave(&save, runTo(t, opened(t, filepath.Join(folder, name)), 5)); err != nil {
			t.Fatal(err)
		}
		if err := os.RemoveAll(folder); err != nil {
			t.Fatal(err)
		}
		origin, err := record.ReadSave(t.Context(), &save, loader)
		if err != nil {
			t.Fatal(err)
		}
		if y := fieldOf(runTo(t, origin, 128), "box", "pos.y").Float(); math.Abs(y-1.5) > 0.005 || origin.Setting.Seed != 3 {
			t.Errorf("%s: the box ends at y = %v, with the seed %d", name, y, origin.Setting.Seed)
		}
	}
}

func TestAWorldThatCameAsBytesReadsNoFile(t *testing.T) {
	path := onAMesh(t, t.TempDir(), "a%20floor.bin")
	content, _ := os.ReadFile(path)
	if _, _, err := loader.Content(t.Context(), path, content); err == nil || !strings.Contains(err.Error(), "did not come with the world") {
		t.Errorf("got %v", err)
	}
}

func TestABufferOutsideItsMeshsFolderIsNotRead(t *testing.T) {
	if _, err := loader.Open(t.Context(), onAMesh(t, t.TempDir(), "../world.json")); err == nil || !strings.Contains(err.Error(), "outside the file's folder") {
		t.Errorf("got %v", err)
	}
}
