package routing_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/orrery/orrery/internal/modeltest"
	"github.com/orrery/orrery/models/routing"
)

type params = modeltest.Params

func TestEveryModelIsComplete(t *testing.T) { modeltest.Complete(t, routing.Plugin()) }

// knowsDistances checks each router's table against Floyd and Warshall's, and
// returns the sum of the distances.
func knowsDistances(t *testing.T, run *modeltest.Run, table string) (total float64) {
	t.Helper()
	routers := run.Kind("routers")
	dist := make([][]float64, routers.Len())
	for i := range dist {
		dist[i] = slices.Repeat([]float64{math.Inf(1)}, len(dist))
		dist[i][i] = 0
	}
	for _, e := range routers.Edges() {
		dist[e.From][e.To], dist[e.To][e.From] = e.Weight, e.Weight
	}
	for via := range dist {
		for from := range dist {
			for to := range dist {
				dist[from][to] = min(dist[from][to], dist[from][via]+dist[via][to])
			}
		}
	}
	for goal, want := range dist {
		if got := run.Field("routers", fmt.Sprintf("%s[%d]", table, goal)); !slices.Equal(got, want) {
			t.Fatalf("step %d: the distances to router %d are %v, want %v", run.Steps(), goal, got, want)
		}
		for _, d := range want {
			total += d
		}
	}
	return total
}

func TestRoutersLearnTrueDistancesBeforeAndAfterTheFailure(t *testing.T) {
	model := modeltest.Load(t, "distance-vector")
	for seed := range uint64(20) {
		run := modeltest.Start(t, model, seed, params{"shortcuts": float64(seed) / 19})
		before, links := knowsDistances(t, run.Advance(19), "cost"), len(run.Kind("routers").Edges())
		modeltest.Near(t, "the total cost", run.Number("total_cost"), before, 0)
		run.Advance(1)
		modeltest.Near(t, "the links left", float64(len(run.Kind("routers").Edges())), float64(links-1), 0)
		if run.Number("changes") == 0 {
			t.Errorf("seed %d: nobody noticed the failure", seed)
		}
		if after := knowsDistances(t, run.Advance(40), "cost"); after <= before || run.Number("changes") != 0 {
			t.Errorf("seed %d: the total cost went from %v to %v, with %v changes at the end", seed, before, after, run.Number("changes"))
		}
	}
}

func TestPacketsAreConservedAndNoRouterHoldsMoreThanItsBuffer(t *testing.T) {
	const routers, buffer = 12, 3
	run := modeltest.Start(t, modeltest.Load(t, "packet-routing"), 1, params{"routers": routers, "buffer": buffer})
	fullest := 0
	for range 5000 {
		packets := run.Advance(1).Kind("packets")
		if run.Number("sent") != run.Number("delivered")+run.Number("dropped")+float64(packets.Len()) {
			t.Fatalf("step %d: %v", run.Steps(), run.Metrics())
		}
		var held [routers]int
		for i, sent := range run.Field("packets", "sent_at") {
			if sent < run.Time() { // a newer one may not have been let in yet
				held[packets.Site(i)]++
			}
		}
		fullest = max(fullest, slices.Max(held[:]))
	}
	if fullest != buffer || run.Number("dropped") == 0 || run.Number("delivered") == 0 {
		t.Errorf("the fullest router held %d, with %v", fullest, run.Metrics())
	}
}

func TestInAnIdleNetworkTheDelayIsTheMeanNumberOfHops(t *testing.T) {
	run := modeltest.Start(t, modeltest.Load(t, "packet-routing"), 1, params{"rate": 0.001})
	hops := knowsDistances(t, run, "hops") / (40 * 39)
	modeltest.Near(t, "the delay", run.Advance(100000).Number("delay"), hops, 0.02)
	modeltest.Near(t, "the drops", run.Number("dropped"), 0, 0)
}

// Among three routers every packet takes one hop, so each is an M/M/1/K queue.
// At load ρ that loses (1 - ρ)ρ^K / (1 - ρ^(K+1)) of its arrivals.
func TestAFullRouterDropsTheShareThatTheoryGives(t *testing.T) {
	run := modeltest.Start(t, modeltest.Load(t, "packet-routing"), 1, params{"routers": 3, "rate": 6.0, "buffer": 3}).Advance(200000)
	modeltest.Near(t, "the share dropped", run.Number("dropped")/run.Number("sent"), 8.0/15, 0.02)
}
