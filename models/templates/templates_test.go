package templates_test

import (
	"slices"
	"testing"

	"github.com/orrery/orrery"
	"github.com/orrery/orrery/models/templates"
	"github.com/orrery/orrery/plugin"
)

// twins names the built-in that a template retells.
var twins = map[string]string{
	"automaton": "life", "flock": "boids", "segregation": "schelling",
	"epidemic": "sir", "predators": "wolf-sheep", "waiting-line": "queue",
}

func start(t *testing.T, model *orrery.Model, seed uint64) *orrery.Sim {
	t.Helper()
	sim, err := model.Start(t.Context(), orrery.Options{Seed: seed})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(sim.Close)
	return sim
}

func compile(t *testing.T, name string, options ...orrery.Option) *orrery.Model {
	t.Helper()
	all := templates.All()
	i := slices.IndexFunc(all, func(template templates.Template) bool { return template.Name == name })
	if i < 0 {
		t.Fatalf("there is no template %s", name)
	}
	model, err := orrery.Compile(name+".star", []byte(all[i].Source), options...)
	if err != nil {
		t.Fatal(err)
	}
	return model
}

func TestEveryTemplateRunsWithoutAWarningAndHidesNoBuiltIn(t *testing.T) {
	for _, template := range templates.All() {
		t.Run(template.Name, func(t *testing.T) {
			if slices.ContainsFunc(orrery.Registry().Models(), func(m plugin.Model) bool { return m.Name == template.Name }) {
				t.Error("a built-in has this name")
			}
			model := compile(t, template.Name)
			if len(model.Warnings()) > 0 {
				t.Error(model.Warnings())
			}
			sim := start(t, model, 1)
			before := sim.Hash()
			if err := sim.Run(t.Context(), 5); err != nil || sim.Steps() != 5 || sim.Hash() == before {
				t.Errorf("after %d steps, the hash has gone from %x to %x: %v", sim.Steps(), before, sim.Hash(), err)
			}
		})
	}
}

func TestSixTemplatesMatchTheirBuiltInAtEveryStep(t *testing.T) {
	for name, builtIn := range twins {
		t.Run(name, func(t *testing.T) {
			twin, err := orrery.Load(builtIn)
			if err != nil {
				t.Fatal(err)
			}
			ours, theirs := start(t, compile(t, name), 7), start(t, twin, 7)
			for ours.Hash() == theirs.Hash() && ours.Stopped() == theirs.Stopped() {
				if ours.Stopped() != "" || ours.Steps() == 1000 {
					return
				}
				for _, sim := range []*orrery.Sim{ours, theirs} {
					if err := sim.Step(t.Context()); err != nil {
						t.Fatal(err)
					}
				}
			}
			t.Errorf("it parts from %s at step %d", builtIn, ours.Steps())
		})
	}
}

func TestTheSearchCrossesAnOpenMazeByAShortestPath(t *testing.T) {
	sim := start(t, compile(t, "search", orrery.WithParams(map[string]string{"walls": "0"})), 1)
	if err := sim.Run(t.Context(), 10_000); err != nil {
		t.Fatal(err)
	}
	if rooms := sim.Metric("path").String(); rooms != "47" {
		t.Errorf("the path has %s rooms, want 24 + 23", rooms)
	}
}
