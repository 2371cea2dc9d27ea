package continuous_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/orrery/orrery"
	"github.com/orrery/orrery/internal/modeltest"
)

type params = modeltest.Params

// Every point is a multiple of a quarter, so that many lie on the edge of a
// bin, on the seam, on each other, or at exactly the radius, and squares of
// distances are exact. The oracle uses none of the language's geometry.
const churn = `
wrap = param("wrap", False)
RADII = [1.25, 0.0, 0.25, 1.0, 2.0, 2.75, 4.0, 100.0]
SIZE, AXES = %s, %s
dots = agents("dots", continuous(%s, wrap = wrap), count = 60, wrong = 0, found = 0)

def anywhere():
    return sum([randint(0, int(4 * dot(SIZE, axis)) - 1) / 4 * axis for axis in AXES])

def gap(a, b, axis):
    d = abs(dot(a - b, axis))
    return min(d, dot(SIZE, axis) - d) if wrap else d

def square(a, b):
    return sum([gap(a, b, axis) * gap(a, b, axis) for axis in AXES])

def compare(me, got, want):
    ids = sorted([other.id for other in got])
    me.found += len(want)
    me.wrong += len(ids) != len(want) or any([ids[i] != other.id for i, other in enumerate(want)])

def look(me):
    radius = RADII[tick() %% len(RADII)]
    want = [other for other in dots if other != me and square(me.pos, other.pos) <= radius * radius]
    compare(me, me.neighbors(radius), want)
    nearest = me.nearest(dots, radius)
    me.wrong += min([square(me.pos, other.pos) for other in want], default = -1.0) != (-1.0 if nearest == None else square(me.pos, nearest.pos))
    point = anywhere()
    compare(me, within(dots, point, radius), [other for other in dots if square(point, other.pos) <= radius * radius])
    compare(me, me.here(dots), [other for other in dots if other != me and all([floor(dot(me.pos, a)) == floor(dot(other.pos, a)) for a in AXES])])

def live(me):
    look(me)
    me.move_to(anywhere())
    if chance(0.2 if tick() < 9 else 0.1):
        spawn(dots, at = anywhere())
    look(me)
    if me.wrong == 0 and chance(0.1 if tick() < 9 else 0.3):
        remove(me)

setup(dots, lambda me: me.move_to(anywhere()))
rule(dots, live, order = %q)
metric("wrong", lambda: sum([d.wrong for d in dots]))
metric("found", lambda: sum([d.found for d in dots]))
`

func TestTheSpatialHashEqualsBruteForceThroughMovesBirthsAndDeaths(t *testing.T) {
	for sizes, axes := range map[string]string{"8, 5.5": "[vec(1, 0), vec(0, 1)]", "4, 3.25, 6": "[vec(1, 0, 0), vec(0, 1, 0), vec(0, 0, 1)]"} {
		for _, order := range []string{"sync", "random"} {
			model := modeltest.Compile(t, fmt.Sprintf(churn, "vec("+sizes+")", axes, sizes, order))
			modeltest.Agree(t, model, params{"wrap": true}, 2)
			for _, wrap := range []bool{false, true} {
				run := modeltest.Start(t, model, 1, params{"wrap": wrap}).Advance(16)
				if wrong, found := run.Number("wrong"), run.Number("found"); wrong != 0 || found == 0 {
					t.Errorf("%s, %s, wrap %v: %v wrong answers, %v found", sizes, order, wrap, wrong, found)
				}
			}
		}
	}
}

func TestABigRadiusOnATorusGivesEachNeighbourOnce(t *testing.T) {
	for declaration, want := range map[string]float64{
		`agents("k", continuous(100, 100, wrap = True), count = 3), 100`:      2,
		`agents("k", continuous(100, 100, 100, wrap = True), count = 3), inf`: 2,
		`agents("k", grid(100, 100, wrap = True), count = 3), 100`:            2,
		`cells("k", grid(4, 4, wrap = True)), 2`:                              15,
		`cells("k", grid(4, 4, wrap = True)), 9`:                              15,
	} {
		model := modeltest.Compile(t, "k, r = "+declaration+"\nmetric('each', lambda: mean([len(me.neighbors(r)) for me in k]))\n")
		modeltest.Agree(t, model, nil, 0)
		modeltest.Near(t, declaration, modeltest.Start(t, model, 1, nil).Number("each"), want, 0)
	}
}

const questions = `
place = %s
ground = cells("ground", place, wall = False)
posts = agents("posts", place, count = 2, radius = 0.5)
eyes = agents("eyes", place, count = 1)

def build():
    ground.at(7, 2).wall = True
    eyes[0].move_to(ground.at(2, 2))
    posts[0].move_to(ground.at(5, 6))
    posts[1].move_to(ground.at(2, 8))

def wall(me):
    return raycast(ground, me, vec(1, 0), 9, where = lambda cell: cell.wall)

def asker():
    return %s

setup(build)
metric("distance", lambda: distance(asker(), posts[0]))
metric("posts within 5", lambda: len(within(posts, asker(), 5)))
metric("cells within 2", lambda: len(within(ground, asker().pos, 2)))
metric("nearest", lambda: asker().nearest(posts, 6).id)
metric("none near", lambda: asker().nearest(posts, 4.9) == None)
metric("to the wall", lambda: wall(asker()).distance)
metric("its normal", lambda: wall(asker()).normal.x)
metric("to a post", lambda: raycast(posts, asker(), vec(3, 4), 9).distance)
metric("out of reach", lambda: raycast(posts, asker(), vec(0, 1), 5) == None)
`

func TestAGridCellAnswersAsADroneDoes(t *testing.T) {
	for _, place := range []string{"grid(10, 10)", "continuous(10, 10)"} {
		for _, asker := range []string{"ground.at(2, 2)", "eyes[0]"} {
			model := modeltest.Compile(t, fmt.Sprintf(questions, place, asker))
			modeltest.Agree(t, model, nil, 0)
			run := modeltest.Start(t, model, 1, nil)
			for question, want := range map[string]float64{
				"distance": 5, "posts within 5": 1, "cells within 2": 13, "nearest": 0, "none near": 1,
				"to the wall": 4.5, "its normal": -1, "to a post": 4.5, "out of reach": 1,
			} {
				modeltest.Near(t, fmt.Sprintf("in %s, from %s, %s", place, asker, question), run.Number(question), want, 1e-12)
			}
		}
	}
}

func TestASpaceThatCannotAnswerSaysSoBeforeTheRun(t *testing.T) {
	for _, kind := range []string{`agents("k", count = 2, radius = 1.0)`, `cells("k", graph([(0, 1, 1.0)]))`} {
		for _, query := range []string{"distance(k[0], k[1])", "len(within(k, k[0], 1))", "k[0].nearest(k, 1).id", "raycast(k, k[0], vec(1, 0), 1).distance"} {
			_, err := orrery.Compile("test.star", fmt.Appendf(nil, "k = %s\nmetric('m', lambda: %s)\n", kind, query))
			if err == nil || !strings.Contains(err.Error(), "unsupported-query") || !strings.Contains(err.Error(), "test.star:2:") {
				t.Errorf("%s of %s: got %v", query, kind, err)
			}
		}
	}
}

const vast = `
sky = continuous(1e6, 1e6, wrap = True)
dots = agents("dots", sky, count = 400)
rule(dots, lambda me: me.move_to(me.pos + vec(1e5, 0)))
metric("near", lambda: mean([len(me.neighbors(2e5)) for me in dots]))
`

func TestASpaceWithTooManySquaresHoldsAgents(t *testing.T) {
	model := modeltest.Compile(t, vast)
	modeltest.Agree(t, model, nil, 3)
	modeltest.Near(t, "the count of neighbours", modeltest.Start(t, model, 1, nil).Advance(3).Number("near"), 399*math.Pi*0.04, 0.03)
}

func TestASpaceWithTooManySquaresRefusesCells(t *testing.T) {
	for _, use := range []string{
		`cells("c", sky)`, `metric("m", lambda: dots[0].cell.x)`, `metric("m", lambda: len(dots[0].here(dots)))`,
		`setup(dots, lambda me: me.move_to(pick_empty(dots)))`,
	} {
		_, err := modeltest.Compile(t, vast+use).Start(t.Context(), orrery.Options{})
		if err == nil || !strings.Contains(err.Error(), "test.star:2:") || !strings.Contains(err.Error(), "too many") {
			t.Errorf("%s: got %v", use, err)
		}
	}
}
