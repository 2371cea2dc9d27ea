package mind_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/orrery/orrery"
	"github.com/orrery/orrery/internal/modeltest"
)

// room has a mind, b[0], at the origin, and b[1] four to the east of it. Nothing falls.
func room(options string, setup ...string) string {
	return `model("Room")
w = physics(gravity = 0, minds = True, ` + options + ` zones = [
    zone("east", vec(3, -1, -1), vec(5, 1, 1)), zone("north", vec(-1, -1, 3), vec(1, 1, 5)), zone("west", vec(-5, -1, -1), vec(-3, 1, 1)),
])
b = bodies("b", w, count = 2, size = vec(0.25, 0.25, 0.25))
def begin():
    b[0].sight = 6
    b[1].pos = vec(4, 0, 0)
    ` + strings.Join(append(setup, "pass"), "\n    ") + `
setup(begin)
`
}

const wallToTheEast = "colliders = [box(vec(2, 0, 0), vec(0.1, 1, 1))],"

func start(t *testing.T, source string) *modeltest.Run {
	t.Helper()
	return modeltest.Start(t, modeltest.Compile(t, source), 1, nil)
}

func TestAMindSeesWhatIsWithinSightAndNotHidden(t *testing.T) {
	for _, c := range []struct {
		name, options, setup string
		sees                 bool
	}{
		{"in the open", "", "", true},
		{"at the limit", "", "b[0].sight = 4", true},
		{"past the limit", "", "b[0].sight = 3.99", false},
		{"behind a wall", wallToTheEast, "", false},
		{"before a wall", "colliders = [box(vec(5, 0, 0), vec(0.1, 1, 1))],", "", true},
		{"over a low wall", "colliders = [box(vec(2, -0.95, 0), vec(0.1, 1, 1))],", "", true},
		{"behind a ridge", "terrain = heightfield([[-1, -1, -1, 1, -1]] * 2, cell = 2),", "", false},
		{"over a plain", "terrain = heightfield([[-1, -1, -1, -1, -1]] * 2, cell = 2),", "", true},
		{"behind a body", "", "spawn(b, at = vec(2, 0, 0))", false},
		{"beside a body", "", "spawn(b, at = vec(2, 0, 0.3))", true},
	} {
		run := start(t, room(c.options, c.setup)+`metric("sees", lambda: b[0].sees(b[1]))`).Advance(2)
		m := only(t, run)
		if (run.Number("sees") == 1) != c.sees || slices.Contains(m.Sees, "b[1]") != c.sees || (find(m, "b[1]", "at") != nil) != c.sees {
			t.Errorf("%s: want %t, and the mind is %+v", c.name, c.sees, m)
		}
	}
}

func TestAMeshHides(t *testing.T) {
	model := modeltest.Compile(t, room(`meshes = [mesh(input("screen", "testdata/screen.obj"), pos = vec(param("x", 2.0), 0, 0))],`))
	for x, sees := range map[float64]int{2: 0, 5: 1} {
		if m := only(t, modeltest.Start(t, model, 1, modeltest.Params{"x": x}).Advance(1)); len(m.Sees) != sees {
			t.Errorf("with the mesh at %v, it sees %v", x, m.Sees)
		}
	}
}

func put(t *testing.T, run *modeltest.Run, id int64, x, z float64) *modeltest.Run {
	t.Helper()
	must(t, run.SetField(t.Context(), "b", "pos.x", x, id))
	must(t, run.SetField(t.Context(), "b", "pos.z", z, id))
	return run.Advance(1)
}

func TestAFalseBeliefStandsUntilTheMindSeesBetter(t *testing.T) {
	run := start(t, room(wallToTheEast)).Advance(1)
	for _, c := range []struct {
		what    string
		id      int64
		x, z    float64
		at      any
		episode string
	}{
		{"it steps round the wall", 0, 4, 3, "east", "saw"},
		{"it steps back", 0, 0, 0, "east", "lost"},
		{"the thing is taken away behind the wall", 1, 20, 0, "east", "lost"},
		{"it looks again", 0, 4, 3, nil, "missed"},
		{"the thing turns up", 1, 0, 4, "north", "saw"},
		{"the thing leaves every zone", 1, 2, 4, "", "saw"},
	} {
		m := only(t, put(t, run, c.id, c.x, c.z).Advance(50))
		b := find(m, "b[1]", "at")
		if b == nil || b.Value != c.at || b.Trust != "observed" || episodeOf(m, b.Source).Kind != c.episode {
			t.Fatalf("%s: the mind is %+v", c.what, m)
		}
		for _, zone := range []string{"east", "north"} {
			if (find(m, zone, "contains") != nil) != (c.at == zone) {
				t.Errorf("%s: at and contains differ: %v", c.what, m.Beliefs)
			}
		}
	}
	var past []any
	m := only(t, run)
	for _, stone := range m.Tombstones {
		if stone.Subject.Body == "b[1]" && stone.Key == "at" && stone.Ended > stone.Source {
			past = append(past, stone.Value)
		}
	}
	if want := []any{"east", "east", nil, "north"}; !slices.Equal(past, want) || len(m.Episodes) != 6 {
		t.Errorf("the tombstones say %v, and the episodes are %v", past, m.Episodes)
	}
}

func TestADecoyInItsPlaceShowsThatAThingHasGone(t *testing.T) {
	run := start(t, room("", "spawn(b, at = vec(30, 0, 0))")).Advance(1)
	must(t, run.SetField(t.Context(), "b", "pos.x", 4.0, 2))
	if b := find(only(t, put(t, run, 1, 40, 0)), "b[1]", "at"); b.Value != nil {
		t.Errorf("it believes that %v", b)
	}
}

func TestRulesReadWhatAMindBelieves(t *testing.T) {
	const porter = "spawn(b, at = vec(0, 0, 4)).carry(spawn(b, at = vec(9, 9, 9)))"
	for _, c := range []struct{ setup, claim string }{
		{"", `b[0].believes(b[1]) == None and b[0].confidence(b[1]) == 0 and b[0].last_seen(b[1]) == None and b[0].expects(b[1]) == None`},
		{"", `not b[1].sees(b[0]) and b[1].believes(b[0]) == None and b[1].met()`},
		{`b[0].assume(b[1], "east", 0.25)`, `b[0].believes(b[1], "at") == "east" and b[0].confidence(b[1]) == 0.25 and b[0].expects(b[1]).x == 4`},
		{`b[0].assume(b[1], "west")`, `b[0].believes(b[1]) == None`},
		{porter, `b[0].believes(b[2], "holds") == "b[3]" and b[0].sees(b[3]) and b[0].last_seen(b[2]) == 1 and b[0].expects(b[2]).z == 4`},
		{`b[0].want("reach", "north")`, `not b[0].met() and b[0].visited("north") == None`},
		{`b[0].want("reach", "north"); b[0].want("use", body = b[1]); b[0].pos = vec(0, 0, 4)`, `b[0].met(0) and not b[0].met(1) and not b[0].met() and b[0].visited("north") == 1`},
	} {
		model := modeltest.Compile(t, room(wallToTheEast, c.setup)+`metric("so", lambda: `+c.claim+")")
		if run := modeltest.Start(t, model, 1, nil).Advance(3); run.Number("so") != 1 {
			t.Errorf("after %s, this is false: %s\n%+v", c.setup, c.claim, only(t, run))
		}
	}
}

func TestAMistakeInACallStopsTheRunWithItsCause(t *testing.T) {
	for line, cause := range map[string]string{
		`b[0].sight = -1`:                         "sight cannot be below 0",
		`b[0].want("reech", "east")`:              `"reach"`,
		`b[0].want("reach", body = b[1])`:         "give a zone",
		`b[0].want("use")`:                        "either a zone or a body",
		`b[0].assume(b[1], "eest")`:               `no zone "eest"`,
		`b[0].assume(b[1], "east", 2)`:            "from 0 to 1",
		`b[0].sight = b[0].confidence(b[1], "x")`: `"at" or "holds"`,
		`b[0].sight = b[0].met(0)`:                "no goal 0",
	} {
		run, err := modeltest.Compile(t, room("", line)).Start(t.Context(), orrery.Options{})
		if err == nil {
			run.Close()
		}
		if !strings.Contains(fmt.Sprint(err), cause) {
			t.Errorf("%s gives %v", line, err)
		}
	}
}
