package particles_test

import (
	"math"
	"testing"

	"github.com/orrery/orrery/internal/modeltest"
	"github.com/orrery/orrery/models/particles"
)

type params = modeltest.Params

const g = 9.8

func start(t *testing.T, name string, p params) *modeltest.Run {
	t.Helper()
	return modeltest.Start(t, modeltest.Load(t, name), 1, p)
}

func TestEveryModelIsComplete(t *testing.T) { modeltest.Complete(t, particles.Plugin()) }

func TestAFountainRisesAsHighAsAThrownStone(t *testing.T) {
	const v, k = 20, 0.5
	const shortfall = v * 0.02 / 2 // of semi-implicit Euler: half a step at the first speed
	for drag, want := range map[float64]float64{0: v * v / (2 * g), k: v/k - g/(k*k)*math.Log(1+k*v/g)} {
		run := start(t, "fountain", params{"spread": 0.0, "drag": drag}).Advance(300)
		modeltest.Near(t, "the height", run.Number("height"), want-shortfall, 0.01)
		modeltest.Near(t, "the count of drops", run.Number("drops"), 10*250, 0)
	}
}

func TestTheFastestDropsStayInTheBox(t *testing.T) {
	run := start(t, "fountain", params{"speed": 50.0, "spread": 1.5, "drag": 0.0}).Advance(300)
	modeltest.Near(t, "the height, which the ceiling limits", run.Number("height"), 24, 0.01)
}

func TestAChainComesToRestAsHookeSays(t *testing.T) {
	const links, k = 4, 200
	run := start(t, "springs", params{"links": links, "stiffness": k, "angle": 0.0}).Advance(15000)
	modeltest.Near(t, "the stretch", run.Number("depth")-10, g*links*(links+1)/2/k, 1e-6)
}

func TestOneBeadSwingsWithThePeriodOfAPendulum(t *testing.T) {
	run := start(t, "springs", params{"links": 1, "angle": 3.0})
	for run.Field("beads", "pos.x")[1] > 14 && run.Time() < 10 {
		run.Advance(1)
	}
	modeltest.Near(t, "the period", 4*run.Time(), 2*math.Pi*math.Sqrt(10/g), 0.005)
}

func TestOnlyDampingTakesEnergyFromAChain(t *testing.T) {
	free, damped := start(t, "springs", params{"damping": 0.0}), start(t, "springs", nil)
	energy := free.Number("energy")
	for range 20 {
		modeltest.Near(t, "the energy", free.Advance(200).Number("energy"), energy, 0.02)
	}
	if left := damped.Advance(20000).Number("energy"); left > 0.95*energy {
		t.Errorf("damping left %v of %v", left, energy)
	}
}

func TestBodiesKeepTheirEnergyAndMomentum(t *testing.T) {
	run := start(t, "n-body", params{"count": 60})
	energy, momentum := run.Number("energy"), run.Number("momentum")
	for range 10 {
		modeltest.Near(t, "the energy", run.Advance(100).Number("energy"), energy, 1e-3)
		modeltest.Near(t, "the momentum", run.Number("momentum"), momentum, 1e-9)
	}
}

func TestALonePlanetCirclesInKeplersPeriod(t *testing.T) {
	run := start(t, "n-body", params{"count": 1, "disc": 0.001, "softening": 0.001})
	planet := func() complex128 {
		xs, ys := run.Field("bodies", "pos.x"), run.Field("bodies", "pos.y")
		return complex(xs[1]-xs[0], ys[1]-ys[0])
	}
	first := planet()
	radius := math.Hypot(real(first), imag(first))
	for range 10 {
		run.Advance(200)
		sin, cos := math.Sincos(run.Time() * math.Sqrt(1000/(radius*radius*radius)))
		if miss := planet()/first - complex(cos, sin); math.Hypot(real(miss), imag(miss)) > 0.02 {
			t.Fatalf("at time %v it is out by %v radii", run.Time(), miss)
		}
	}
}
