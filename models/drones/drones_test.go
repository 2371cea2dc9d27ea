package drones_test

import (
	"math"
	"testing"

	"github.com/orrery/orrery/internal/modeltest"
	"github.com/orrery/orrery/models/drones"
)

type params = modeltest.Params

func TestEveryModelIsComplete(t *testing.T) { modeltest.Complete(t, drones.Plugin()) }

// closest returns the least distance between two entities of the given kinds.
func closest(run *modeltest.Run, a, b string) float64 {
	ax, ay, az := run.Field(a, "pos.x"), run.Field(a, "pos.y"), run.Field(a, "pos.z")
	bx, by, bz := run.Field(b, "pos.x"), run.Field(b, "pos.y"), run.Field(b, "pos.z")
	least := math.Inf(1)
	for i := range ax {
		for j := range bx {
			if a != b || i != j {
				least = min(least, math.Hypot(math.Hypot(ax[i]-bx[j], ay[i]-by[j]), az[i]-bz[j]))
			}
		}
	}
	return least
}

func TestTheSwarmPartsRoundBalloonsAndClosesUpWithoutATouch(t *testing.T) {
	model := modeltest.Load(t, "drone-swarm")
	for seed := range uint64(5) {
		run, worst := modeltest.Start(t, model, seed, nil), 0.0
		for range 1000 { // one lap
			worst = max(worst, run.Advance(1).Number("formation_error"))
			if drone, balloon := closest(run, "drones", "drones"), closest(run, "drones", "balloons"); drone <= 0.5 || balloon <= 4.25 {
				t.Fatalf("seed %d, step %d: a drone is %v from another, and %v from the middle of a balloon", seed, run.Steps(), drone, balloon)
			}
		}
		if last := run.Number("formation_error"); worst < 2 || last > 0.15 || run.Number("collisions") != 0 {
			t.Errorf("seed %d: the error rose to %v and ended at %v, with %v collisions", seed, worst, last, run.Number("collisions"))
		}
	}
}

func TestABlindSwarmFliesIntoBalloons(t *testing.T) {
	run := modeltest.Start(t, modeltest.Load(t, "drone-swarm"), 1, params{"sight": 0.0}).Advance(300)
	if run.Number("collisions") == 0 {
		t.Error("it met none")
	}
}
