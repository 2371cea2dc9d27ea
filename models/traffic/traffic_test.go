package traffic_test

import (
	"math"
	"slices"
	"testing"

	"github.com/orrery/orrery/internal/modeltest"
	"github.com/orrery/orrery/models/traffic"
)

type params = modeltest.Params

func TestEveryModelIsComplete(t *testing.T) { modeltest.Complete(t, traffic.Plugin()) }

// settledFlow also checks that no car was lost or made.
func settledFlow(t *testing.T, density, p float64, topSpeed int) (flow float64) {
	t.Helper()
	const size, samples = 4000, 100
	settings := params{"size": size, "density": density, "p": p, "top_speed": topSpeed}
	run := modeltest.Start(t, modeltest.Load(t, "nagel-schreckenberg"), 1, settings).Advance(1000)
	for range samples {
		flow += run.Advance(5).Number("flow") / samples
	}
	cars := slices.DeleteFunc(run.Field("road", "car"), func(car float64) bool { return car == 0 })
	modeltest.Near(t, "the number of cars", float64(len(cars)), math.Round(size*density), 0)
	return flow
}

func TestTheFlowAtTopSpeedOneIsTheExactOne(t *testing.T) {
	modeltest.Near(t, "the flow", settledFlow(t, 0.5, 0.5, 1), 0.14645, 0.02)
	for _, c := range []float64{0.2, 0.7} {
		const p = 0.25
		modeltest.Near(t, "the flow", settledFlow(t, c, p, 1), (1-math.Sqrt(1-4*(1-p)*c*(1-c)))/2, 0.02)
	}
}

func TestWithoutDawdlingTheFlowIsSetBySpeedOrByGaps(t *testing.T) {
	for _, c := range []float64{0.1, 0.4} {
		modeltest.Near(t, "the flow", settledFlow(t, c, 0, 5), min(5*c, 1-c), 1e-9)
	}
}

func TestCarsNeverCollideAndCrossOnlyOnGreen(t *testing.T) {
	const arm, green, clearance = 6, 8, 2
	settings := params{"arm": arm, "green": green, "clearance": clearance, "rate": 0.4}
	run := modeltest.Start(t, modeltest.Load(t, "intersection"), 1, settings)
	for step := 1; step <= 1000; step++ {
		run.Advance(1)
		xs, ys, dxs, moving := run.Field("cars", "x"), run.Field("cars", "y"), run.Field("cars", "dx"), run.Field("cars", "moving")
		taken := map[[2]float64]bool{}
		for i, x := range xs {
			place := [2]float64{x, ys[i]}
			if taken[place] {
				t.Fatalf("step %d: two cars are at %v", step, place)
			}
			taken[place] = true
			phase := step % (2 * (green + clearance))
			if dxs[i] == 0 {
				phase -= green + clearance
			}
			// One that entered on the last of the green needs a step more to get through.
			crossing := (x == arm || x == arm+1) && (ys[i] == arm || ys[i] == arm+1)
			if crossing && (phase < 0 || phase > green || moving[i] == 0) {
				t.Fatalf("step %d: a car is in the crossing at %v, out of turn or stuck", step, place)
			}
		}
	}
	if run.Number("passed") < 500 {
		t.Errorf("only %v cars passed", run.Number("passed"))
	}
}

func TestTheLightsPassAllOfLightTrafficAndACarInTwoGreenStepsOfHeavy(t *testing.T) {
	const steps, lanes, green, cycle = 46_000, 4, 20, 46
	model := modeltest.Load(t, "intersection")
	light := modeltest.Start(t, model, 1, params{"rate": 0.02}).Advance(steps)
	modeltest.Near(t, "the light traffic", light.Number("passed"), steps*lanes*0.02, 0.05)
	heavy := modeltest.Start(t, model, 1, params{"rate": 1.0}).Advance(steps / 4)
	modeltest.Near(t, "the heavy traffic", heavy.Number("passed"), steps/4/cycle*lanes*green/2, 0.01)
}
