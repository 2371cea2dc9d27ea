package agents_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/orrery/orrery/internal/modeltest"
)

func TestLangtonsAntBuildsAHighwayOfPeriod104(t *testing.T) {
	run := start(t, "langtons-ant", 1, nil)
	modeltest.Near(t, "the count at step 10,000", run.Advance(10000).Number("black"), 720, 0)
	modeltest.Near(t, "the count at step 11,000", run.Advance(1000).Number("black"), 834, 0)
	var headings []float64
	for range 4 * 104 {
		headings = append(headings, run.Advance(1).Field("ants", "dx")[0]+2*run.Field("ants", "dy")[0])
	}
	period := 1
	for !slices.Equal(headings[period:], headings[:len(headings)-period]) {
		period++
	}
	if period != 104 {
		t.Errorf("the period is %d", period)
	}
}

func TestAWellMixedEpidemicReachesItsKnownFinalSize(t *testing.T) {
	const seeds = 3
	for r0, want := range map[float64]float64{1.5: 0.5828, 2: 0.7968, 3: 0.9405} {
		total := 0.0
		for seed := range uint64(seeds) {
			total += start(t, "sir", seed, params{"count": 50000, "cases": 30, "r0": r0, "duration": 3}).Advance(1000).Number("recovered")
		}
		modeltest.Near(t, fmt.Sprint("the final size at R0 = ", r0), total/seeds, want, 0.02)
	}
}

func TestAnEpidemicFizzlesBelowThresholdOrAmongFewContacts(t *testing.T) {
	for _, p := range []params{{"r0": 0.7}, {"r0": 2.0, "reach": 1.0}} {
		if got := start(t, "sir", 1, p).Advance(1000).Number("recovered"); got == 0 || got > 0.05 {
			t.Errorf("%v: a share of %v fell ill", p, got)
		}
	}
}

func TestWealthSettlesAtItsKnownGini(t *testing.T) {
	for givers, want := range map[string]float64{"pairs": 2.0 / 3, "sweep": 0.629} {
		modeltest.Near(t, "the Gini of "+givers, start(t, "wealth", 1, params{"count": 20000, "givers": givers}).Advance(150).Number("gini"), want, 0.02)
	}
}

func TestNearlyAllOfALargeTownEndsHappy(t *testing.T) {
	for seed := range uint64(3) {
		if happy := start(t, "testdata/schelling.star", seed, nil).Advance(20).Number("happy"); happy <= 0.998 {
			t.Errorf("seed %d: the happy share is %v", seed, happy)
		}
	}
}

func TestMildWishesDivideATown(t *testing.T) {
	run := start(t, "schelling", 1, nil)
	modeltest.Near(t, "the likeness at the start", run.Number("likeness"), 0.5, 0.03)
	if likeness := run.Advance(100).Number("likeness"); likeness < 0.8 || run.Number("happy") != 1 {
		t.Errorf("the likeness is %v, and the happy share %v", likeness, run.Number("happy"))
	}
}

func TestBoidsAlignOnlyIfTheySeeEachOther(t *testing.T) {
	seeing := start(t, "boids", 1, params{"count": 200}).Advance(200)
	blind := start(t, "boids", 1, params{"count": 200, "vision": 0.0}).Advance(200)
	if a, b := seeing.Number("alignment"), blind.Number("alignment"); a < 0.8 || b > 0.2 {
		t.Errorf("the alignment is %v, and %v when blind", a, b)
	}
	ys := seeing.Field("birds", "vel.y")
	for i, x := range seeing.Field("birds", "vel.x") {
		modeltest.Near(t, "a speed", math.Hypot(x, ys[i]), 1, 1e-12)
	}
}

func TestWolvesAndSheepLiveOnTogether(t *testing.T) {
	for seed := range uint64(3) {
		run := start(t, "wolf-sheep", seed, nil).Advance(500)
		if sheep, wolves := run.Number("sheep"), run.Number("wolves"); sheep == 0 || wolves == 0 {
			t.Errorf("seed %d: %v sheep and %v wolves", seed, sheep, wolves)
		}
	}
}

func TestWolvesStarveWithoutSheep(t *testing.T) {
	run := start(t, "wolf-sheep", 1, params{"sheep": 0}).Advance(40)
	modeltest.Near(t, "the count of wolves", run.Number("wolves"), 0, 0)
	modeltest.Near(t, "the grass", run.Number("grass"), 80*80, 0)
}

func TestAntsLoseNoFoodAndFetchItFasterWithScent(t *testing.T) {
	stored := map[float64]float64{}
	for _, deposit := range []float64{0, 1} {
		for seed := range uint64(3) {
			run := start(t, "ants", seed, params{"deposit": deposit})
			food := run.Number("food")
			run.Advance(400)
			modeltest.Near(t, "all the food", run.Number("food")+run.Number("carried")+run.Number("stored"), food, 0)
			stored[deposit] += run.Number("stored")
		}
	}
	if stored[0] == 0 || stored[1] < 1.2*stored[0] {
		t.Errorf("they stored %v with scent, and %v without", stored[1], stored[0])
	}
}

func TestSugarscapeSelectsTheFarSightedAndTheFrugal(t *testing.T) {
	run := start(t, "sugarscape", 1, params{"size": 80})
	for metric, sign := range map[string]float64{"vision": 1, "appetite": -1, "population": -1} {
		before, after := run.Number(metric), start(t, "sugarscape", 1, params{"size": 80}).Advance(100).Number(metric)
		if sign*(after-before) < 0.03*before {
			t.Errorf("%s went from %v to %v", metric, before, after)
		}
	}
	homes := map[[2]float64]bool{}
	ys := run.Advance(50).Field("foragers", "y")
	for i, x := range run.Field("foragers", "x") {
		homes[[2]float64{x, ys[i]}] = true
	}
	if len(homes) != len(ys) {
		t.Errorf("%d foragers share %d cells", len(ys), len(homes))
	}
}
