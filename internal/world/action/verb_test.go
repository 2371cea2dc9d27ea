package action_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/orrery/orrery"
)

func TestMoveWalksAtItsSpeedToAPointOrAZoneAndUpAStep(t *testing.T) {
	onEach(t, func(t *testing.T, g *game) {
		if steps := g.does("move", at(0.6, -0.8)); steps != 64 {
			t.Errorf("a metre took %d steps", steps)
		}
		g.finds("walker", 0.6, 0.25, -0.8)
		g.does("move", zone("porch"))
		g.shows("walker", "zone", "porch")
		g.does("move", at(-1.5, -2.25))
		g.finds("walker", -1.5, 0.5, -2.25)
		g.shows("walker", "outcome", "done")
	})
}

func TestPushMovesABodyAlongByTheWidthThatTheActorTakesOver(t *testing.T) {
	onEach(t, func(t *testing.T, g *game) {
		g.does("push", body("crate"))
		g.Advance(64)
		g.finds("walker", 0, 0.25, -1.5)
		if pos := g.pos("crate"); pos[2] > -2.04 || pos[2] < -2.3 || math.Abs(pos[0]) > 0.05 {
			t.Errorf("the crate is at %v", pos)
		}
	}, cube("crate", 0, 0.3, -1.5, 0.3))
}

func TestClimbRisesOntoTheTopWithinItsStepsAndMoveWalksOffAgain(t *testing.T) {
	onEach(t, func(_ *testing.T, g *game) {
		g.does("climb", at(3, 0))
		g.shows("walker", "outcome", "done")
		g.Advance(4)
		g.finds("walker", 3, 1.25, 0)
		g.does("move", at(3, -2.5))
		g.Advance(32)
		g.finds("walker", 3, 0.25, -2.5)
	})
}

func TestAClimbDoesNotFloatOverAGapBehindALowWall(t *testing.T) {
	bank := func(id string, x0, x1, height float64) object {
		return block{id, [3]float64{x0, 0, -1}, [3]float64{x1, height, 1}}.json()
	}
	colliders := []object{bank("near", -1, 1, 3), bank("parapet", 0.8, 1, 3.6), bank("far", 2.5, 4, 3.6)}
	g := play(t, build(t, "boxes", nil, object{"colliders": colliders}, cube("walker", 0, 3.25, 0, 0.25)))
	g.does("climb", at(2.9, 0))
	g.shows("walker", "outcome", "stuck")
	g.Advance(64)
	g.finds("walker", 1.25, 0.25, 0)
}

func TestACrateIsClimbedWithoutBeingShoved(t *testing.T) {
	g := play(t, build(t, "boxes", nil, nil, cube("crate", 1.5, 0.4, 0, 0.4)))
	g.does("climb", at(1.5, 0))
	g.Advance(16)
	g.finds("walker", 1.5, 1.05, 0)
	g.finds("crate", 1.5, 0.4, 0)
}

func TestALoadIsFetchedCarriedUpALedgeAndSetDown(t *testing.T) {
	onEach(t, func(_ *testing.T, g *game) {
		g.does("pick-up", body("crate"))
		g.shows("crate", "mode", "carried")
		g.does("move", at(1, 0))
		g.finds("crate", 1, 0.7, 0)
		g.does("climb", at(2.5, 0))
		g.does("drop", at(3.5, 0.5))
		g.Advance(40)
		g.finds("crate", 3.5, 1.2, 0.5)
		g.does("pick-up", body("crate"))
		g.does("drop", at(2.5, -2.5))
		g.Advance(40)
		g.finds("crate", 2.5, 0.2, -2.5)
	}, cube("crate", 0, 0.2, -2, 0.2))
}

func TestUseTakesOneStepAndMovesNothing(t *testing.T) {
	onEach(t, func(t *testing.T, g *game) {
		if steps := g.does("use", body("lever")) + g.does("use", zone("porch")); steps != 2 {
			t.Errorf("two took %d steps", steps)
		}
		g.finds("walker", 0, 0.25, 0)
	}, cube("lever", 1, 0.1, 0, 0.1))
}

func TestWhatIsInTheWayOrTooHighIsRefusedOnEverySurface(t *testing.T) {
	onEach(t, func(_ *testing.T, g *game) {
		for _, verb := range []string{"push", "pick-up"} {
			g.refuses(intent(verb, body("hidden")), "no clear path")
		}
		g.refuses(intent("move", at(0, 2.5)), "no clear path")
		g.refuses(intent("move", at(1.6, 2.4)), "no clear path") // its middle would pass the corner
		g.refuses(intent("move", at(2.8, 0)), "no clear path")
		g.refuses(intent("climb", at(-2.8, 0)), "too high: the top is 2.5 up")
		g.refuses(intent("climb", at(1, 0)), "nothing to climb")
		g.does("pick-up", body("crate"))
		g.does("move", at(0, 0.8))
		g.refuses(intent("use", body("hidden")), "no clear path")
		g.refuses(intent("drop", at(0.7, 2.4)), "no clear path")
		g.refuses(intent("drop", at(0, 1.4)), "not free")
	}, cube("hidden", 0, 0.2, 2.4, 0.2), cube("crate", 0, 0.2, -1, 0.2))
}

func TestEachRefusalGivesItsReasonAndLeavesTheHash(t *testing.T) {
	eave := block{"eave", [3]float64{2, 1.3, 0.2}, [3]float64{4, 2, 1}}
	g := play(t, build(t, "boxes", append([]block{eave}, yard...), nil,
		cube("crate", 0, 0.2, -1, 0.2), cube("parcel", 1, 0.2, -1, 0.2), cube("boulder", 1, 0.6, -2.5, 0.6), cube("distant", 5, 0.2, 5, 0.2),
		cube("shelved", 2.5, 1.2, -0.5, 0.2)))
	must(t, g.submit(`{"kind": "body", "id": "falling", "x": -1, "y": 1.5, "z": 0, "hx": 0.1, "hy": 0.1, "hz": 0.1}`))
	for _, c := range []struct {
		proposal any
		reason   string
	}{
		{intent("mvoe", at(1, 0)), `unknown verb "mvoe": did you mean "move"?`},
		{object{"verb": "move", "actor": "crate", "target": at(1, 0)}, `unknown actor "crate"`},
		{intent("push", body("crat")), `unknown body "crat"`},
		{intent("move", zone("port")), `unknown zone "port"`},
		{intent("move", body("crate")), "wrong sort of target: move takes {x, z} or {zone}"},
		{intent("move", object{"x": 1}), "wrong sort of target"},
		{intent("push", at(1, 0)), "wrong sort of target: push takes {body}"},
		{intent("pick-up", body("walker")), "wrong sort of target"},
		{intent("move", at(0, -3.01)), "out of reach"},
		{intent("move", at(1e308, -1e308)), "out of reach"},
		{intent("move", zone("far")), "out of reach"},
		{intent("push", body("distant")), "out of reach"},
		{intent("use", body("boulder")), "out of reach"},
		{intent("push", body("shelved")), "no clear path: ledge is in the way"},
		{intent("climb", at(2.6, 0.6)), "no room on top: eave is there"},
		{intent("pick-up", body("boulder")), "too big"},
		{intent("pick-up", body("falling")), "not resting"},
		{intent("drop", at(1, 0)), "hands empty"},
		{`{"system": "actions", "request": {"verb": "move"}}`, "a whole verb"},
		{`{"system": "actions", "request": {"verb": {"verb": "fly", "effect": "soar"}}}`, "the effect must be"},
	} {
		g.refuses(c.proposal, c.reason)
	}
	must(t, g.submit(intent("pick-up", body("crate"))))
	g.shows("walker", "doing", "carry")
	g.refuses(intent("move", at(1, 0)), "walker is busy with pick-up")
	g.Advance(64)
	g.refuses(intent("pick-up", body("parcel")), "hands full")
	g.refuses(intent("drop", at(1, -1)), "not free: parcel is there")
	g.refuses(intent("drop", at(2.5, 0)), "not free: ledge is there")
	g.refuses(intent("drop", at(0, 0)), "not free: walker is there")
}

func TestADoorIsPassedIfTheActorFitsItAtAnyAngle(t *testing.T) {
	for _, shape := range []string{"box", "capsule"} {
		for _, degrees := range []float64{0, 17, 45, 90, 200} {
			sin, cos := math.Sincos(degrees * math.Pi / 180)
			width := 0.5
			if shape == "box" {
				width *= math.Abs(sin) + math.Abs(cos)
			}
			for _, spare := range []float64{0.01, -0.06} {
				var jambs []object
				for i, side := range []float64{-1, 1} {
					across := side * (1 + (width+spare)/2)
					x, z := cos-across*sin, sin+across*cos
					jamb := block{"jamb" + "ab"[i:i+1], [3]float64{x - 0.1, 0, z - 1}, [3]float64{x + 0.1, 2, z + 1}}.json()
					jamb["qy"], jamb["qw"] = math.Sincos(-degrees * math.Pi / 360)
					jambs = append(jambs, jamb)
				}
				walker := cube("walker", 0, 0.25, 0, 0.25)
				walker["shape"] = shape
				g := play(t, build(t, "boxes", nil, object{"colliders": jambs}, walker))
				if spare < 0 {
					g.refuses(intent("move", at(2*cos, 2*sin)), "no clear path: jamb")
					continue
				}
				g.does("move", at(2*cos, 2*sin))
				g.finds("walker", 2*cos, 0.25, 2*sin)
			}
		}
	}
}

func TestAClearPathIsNeverAboutSupport(t *testing.T) {
	g := play(t, build(t, "boxes", nil, nil, cube("walker", 5, 0.25, 0, 0.25)))
	g.does("move", at(7.5, 0))
	if y := g.pos("walker")[1]; y > -1 {
		t.Errorf("beyond the edge it is at the height %v", y)
	}
}

// On rolling ground with cliffs, the checker is held to what the physics then does.
func TestAMoveThatIsAdmittedArrivesAndOneThatIsRefusedWouldNotGoStraight(t *testing.T) {
	hills := terrainOf(yard)
	for i, heights := 0, hills["heights"].([]float64); i < len(heights); i++ {
		heights[i] += 0.4*math.Sin(float64(i%49)/3) + 0.3*math.Sin(float64(i/49)/4)
	}
	heedless := orrery.Verbs()[0]
	heedless.Name, heedless.RequiresClearPath = "barge", false
	for _, shape := range []string{"box", "capsule"} {
		walker := cube("walker", 0, 1.5, 0, 0.25)
		walker["shape"] = shape
		g := play(t, build(t, "terrain", nil, object{"heightfield": hills, "zones": []object{}}, walker))
		g.verbs = append(orrery.Verbs(), heedless)
		luck, refused, wrong := rand.New(rand.NewPCG(1, 2)), 0, 0
		const tries = 60
		for range tries {
			from := g.pos("walker")
			x, z := min(max(from[0]+4*luck.Float64()-2, -3), 3), min(max(from[2]+4*luck.Float64()-2, -3), 3)
			verb := "move"
			if g.submit(intent(verb, at(x, z))) != nil {
				verb, refused = "barge", refused+1
				must(t, g.submit(intent(verb, at(x, z))))
			}
			g.Advance(int64(math.Ceil(64 * math.Hypot(x-from[0], z-from[2]))))
			if to := g.pos("walker"); (math.Hypot(x-to[0], z-to[2]) < 0.005) != (verb == "move") {
				t.Logf("%s: %s from %.3f to %.3f, %.3f came to %.3f", shape, verb, from, x, z, to)
				wrong++
			}
			for g.Advance(32); g.Busy("walker"); {
				g.Advance(1)
			}
		}
		if refused < 5 || refused > tries/2 || wrong > 0 {
			t.Errorf("%s: of %d moves %d were refused, and %d were misjudged", shape, tries, refused, wrong)
		}
	}
}

func TestAVerbsDataDecidesWhatIsAskedButNothingPassesAWall(t *testing.T) {
	onEach(t, func(t *testing.T, g *game) {
		g.verbs = orrery.Verbs()
		for i := range g.verbs {
			g.verbs[i].RequiresClearPath = false
		}
		for _, verb := range []string{"move", "pick-up"} {
			g.does(verb, map[string]object{"move": at(0, 2.5), "pick-up": body("hidden")}[verb])
			g.shows("walker", "outcome", "stuck")
		}
		g.does("pick-up", body("crate"))
		g.does("drop", at(0.5, 2.25))
		g.shows("walker", "outcome", "stuck")
		g.shows("crate", "mode", "carried")

		g.verbs[0].MaxQuanta, g.verbs[0].Speed = 16, 2
		from := g.pos("walker")
		if steps := g.does("move", at(from[0], -1)); steps != 16 {
			t.Errorf("it took %d steps", steps)
		}
		g.shows("walker", "outcome", "timed out")
		g.finds("walker", from[0], 0.25, from[2]-0.5)
	}, cube("hidden", 0, 0.1, 2.15, 0.1), cube("crate", 0, 0.1, -0.7, 0.1))
}
