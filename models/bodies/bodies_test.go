package bodies_test

import (
	"slices"
	"testing"

	"github.com/orrery/orrery/internal/modeltest"
	"github.com/orrery/orrery/models/bodies"
)

type params = modeltest.Params

func start(t *testing.T, name string, with params) *modeltest.Run {
	return modeltest.Start(t, modeltest.Load(t, name), 1, with)
}

func TestEveryModelIsComplete(t *testing.T) { modeltest.Complete(t, bodies.Plugin()) }

func TestThePyramidSleepsInPlaceUntilTheBallScattersIt(t *testing.T) {
	run := start(t, "pyramid", nil).Advance(60)
	if run.Number("asleep") != 140 || run.Number("moved") != 0 {
		t.Errorf("before the throw, %v of 140 crates are asleep and %v have moved", run.Number("asleep"), run.Number("moved"))
	}
	modeltest.Near(t, "the height of seven crates", run.Number("height"), 7, 0.01)
	if run.Advance(200); run.Number("moved") < 30 || run.Number("height") > 6 {
		t.Errorf("the ball moved %v crates, and left a height of %v", run.Number("moved"), run.Number("height"))
	}
}

func TestDominoesFallInTurnOnlyIfEachCanReachTheNext(t *testing.T) {
	run := start(t, "dominoes", nil).Advance(256)
	if fallen, upright := int(run.Number("fallen")), run.Field("dominoes", "pos.y"); fallen < 5 || fallen > 80 || slices.Min(upright[fallen+5:]) < 0.49 {
		t.Errorf("after 4 seconds %d have fallen, and the heights are %v", fallen, upright)
	}
	if run.Advance(1024); run.Number("fallen") != 90 || run.Number("awake") != 0 {
		t.Errorf("in the end %v of 90 have fallen, and %v are awake", run.Number("fallen"), run.Number("awake"))
	}
	if fallen := start(t, "dominoes", params{"gap": 1.4}).Advance(256).Number("fallen"); fallen != 1 {
		t.Errorf("%v fell across gaps wider than they are tall", fallen)
	}
}

func TestBouldersComeToRestOnThePlainUnlessTheyGrip(t *testing.T) {
	run := start(t, "avalanche", params{"count": 40}).Advance(640)
	if run.Number("on_plain") < 38 || run.Number("sliding") > 1 || slices.Min(run.Field("boulders", "pos.y")) < 0 {
		t.Errorf("%v of 40 reached the plain, %v still slide, and the heights are %v", run.Number("on_plain"), run.Number("sliding"), run.Field("boulders", "pos.y"))
	}
	slick, rough := start(t, "avalanche", params{"count": 40}).Advance(192), start(t, "avalanche", params{"count": 40, "grip": 4.0}).Advance(192)
	if low, high := slick.Number("mean_height"), rough.Number("mean_height"); high < low+1 {
		t.Errorf("rough boulders are at %v, and slick ones at %v", high, low)
	}
}

func TestCautiousDronesDeliverEveryParcelAndRecklessOnesCollide(t *testing.T) {
	run := start(t, "drone-delivery", nil).Advance(2560)
	if run.Number("delivered") != 12 || run.Number("collisions") != 0 || slices.Min(run.Field("parcels", "pos.x")) < 2.5 {
		t.Errorf("%v of 12 were delivered, with %v collisions", run.Number("delivered"), run.Number("collisions"))
	}
	if start(t, "drone-delivery", params{"caution": 0.0}).Advance(2560).Number("collisions") == 0 {
		t.Error("drones that never veer met no other")
	}
}
