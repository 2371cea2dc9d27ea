package graphs_test

import (
	"math"
	"slices"
	"testing"

	"github.com/orrery/orrery"
	"github.com/orrery/orrery/internal/modeltest"
	"github.com/orrery/orrery/models/graphs"
)

type params = modeltest.Params

const forever = math.MaxInt64

var backends = []orrery.Backend{orrery.Reference, orrery.Compiled}

func TestEveryModelIsComplete(t *testing.T) { modeltest.Complete(t, graphs.Plugin()) }

// With recovery after one step, each friendship is tried once. In a random
// network the final size z then solves z = 1 - exp(-R0 z), as if well mixed.
func TestAnEpidemicOnARandomNetworkReachesItsKnownSize(t *testing.T) {
	const people, seeds = 20000, 3
	model := modeltest.Load(t, "network-sir")
	for r0, want := range map[float64]float64{1.5: 0.5828, 2: 0.7968, 3: 0.9405} {
		recovered := 0.0
		for seed := range uint64(seeds) {
			run := modeltest.Start(t, model, seed, params{"network": "random", "people": people, "infection": r0 / 4, "recovery": 1.0, "cases": 20})
			recovered += run.Advance(forever).Number("recovered")
		}
		modeltest.Near(t, "the final size", recovered/people/seeds, want, 0.02)
	}
}

func TestASureInfectionSpreadsOneHopAStep(t *testing.T) {
	model := modeltest.Load(t, "network-sir")
	for _, network := range []string{"small-world", "random", "scale-free"} {
		run := modeltest.Start(t, model, 1, params{"network": network, "infection": 1.0, "recovery": 1.0, "cases": 1})
		hops, _ := breadthFirst(300, arcs(run.Kind("people").Edges(), false), slices.Index(run.Field("people", "state"), 1))
		for run.Stopped() == "" {
			step := float64(run.Advance(1).Steps())
			for person, state := range run.Field("people", "state") {
				if (state == 0) != (hops[person] > step) || (state == 1) != (hops[person] == step) {
					t.Fatalf("%s, step %v: a person %v hops away is in state %v", network, step, hops[person], state)
				}
			}
		}
		if run.Number("recovered") < 250 {
			t.Errorf("%s: it reached only %v people", network, run.Number("recovered"))
		}
	}
}
