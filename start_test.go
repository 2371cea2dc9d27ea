package orrery_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/orrery/orrery"
	"github.com/orrery/orrery/ir"
	"github.com/orrery/orrery/plugin"
)

const adder = `
model("Adder", dt = 0.1)
word = param("word", "ab", fixed = True)
gain = param("gain", 1.0, max = 10.0)
letters = len(word)
w = state(total = 0.0)
def add():
    w.total += gain * letters
rule(add)
metric("total", lambda: w.total)
invariant("small", lambda: w.total < 1000)
`

const terrain = `
model("Terrain")
heights = input("heights", default = "hill.asc")
land = cells("land", grid(heights), height = column(heights, "value", 0.0))
metric("volume", lambda: sum([c.height for c in land]))
`

const hill = "ncols 2\nnrows 1\nxllcorner 0\nyllcorner 0\ncellsize 1\n3 4\n"

func compiled(t *testing.T, source string, options ...orrery.Option) *orrery.Model {
	t.Helper()
	model, err := orrery.Compile("test.star", []byte(source), options...)
	if err != nil {
		t.Fatal(err)
	}
	return model
}

func started(t *testing.T, model *orrery.Model, options orrery.Options) *orrery.Sim {
	t.Helper()
	sim, err := model.Start(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(sim.Close)
	return sim
}

func TestParamsOfAStartOverrideThoseOfTheLoadForThatRunAlone(t *testing.T) {
	model := compiled(t, adder, orrery.WithParams(map[string]string{"word": "abc", "gain": "2"}))
	for _, c := range []struct {
		params map[string]any
		want   float64
	}{
		{map[string]any{"word": "abcde"}, 10},
		{map[string]any{"gain": uint8(5)}, 15},
		{map[string]any{"gain": ir.Float(0.5), "word": "a"}, 0.5},
		{nil, 6},
	} {
		sim := started(t, model, orrery.Options{Params: c.params})
		if err := sim.Step(t.Context()); err != nil || sim.Metrics()["total"] != ir.Float(c.want) {
			t.Errorf("with %v the total is %v (%v), want %v", c.params, sim.Metric("total"), err, c.want)
		}
	}
}

func TestStartRefusesWhatTheModelCannotTake(t *testing.T) {
	model, err := orrery.FromIR(compiled(t, adder).IR())
	if err != nil {
		t.Fatal(err)
	}
	for want, options := range map[string]orrery.Options{
		`did you mean "gain"?`:   {Params: map[string]any{"gian": 1}},
		"at most 10":             {Params: map[string]any{"gain": 11}},
		"is not a bool":          {Params: map[string]any{"gain": []int{1}}},
		"run the model's source": {Params: map[string]any{"word": "other"}},
		`no input "map"`:         {Inputs: map[string]string{"map": "x"}},
		"the seed must be":       {Seed: 1 << 53},
		"cannot be negative":     {Threads: -1},
	} {
		if _, err := model.Start(t.Context(), options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestRunCountsFromNowAndRunUntilFromTheStart(t *testing.T) {
	sim := started(t, compiled(t, adder), orrery.Options{})
	if err := errors.Join(sim.RunUntil(t.Context(), 0.3), sim.Run(t.Context(), 4)); err != nil || sim.Steps() != 7 {
		t.Errorf("%d steps (%v), want 7", sim.Steps(), err)
	}
	fault, ok := errors.AsType[*orrery.Fault](sim.RunUntil(t.Context(), 100))
	if !ok || fault.Step != 500 {
		t.Errorf("got %v, want a broken invariant at step 500", fault)
	}
}

func TestAnInputComesFromItsPathElseFromBesideTheModel(t *testing.T) {
	folder := t.TempDir()
	// The last has no extension, so its content must say what it is.
	for name, content := range map[string]string{"terrain.star": terrain, "hill.asc": hill, "other": strings.Replace(hill, "3 4", "5 6", 1)} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	files := fstest.MapFS{"terrain.star": {Data: []byte(terrain)}, "hill.asc": {Data: []byte(hill)}}
	added := orrery.WithPlugins(plugin.Plugin{Models: []plugin.Model{{Name: "terrain", Files: files}}})
	for _, name := range []string{filepath.Join(folder, "terrain.star"), "terrain"} {
		model, err := orrery.Load(name, added)
		if err != nil {
			t.Fatal(err)
		}
		given := started(t, model, orrery.Options{Inputs: map[string]string{"heights": filepath.Join(folder, "other")}})
		if a, b := started(t, model, orrery.Options{}).Metric("volume"), given.Metric("volume"); a.Float() != 7 || b.Float() != 11 {
			t.Errorf("%s: the volumes are %v and %v, want 7 and 11", name, a, b)
		}
	}
}
