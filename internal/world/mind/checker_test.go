package mind_test

import (
	"errors"
	"maps"
	"strings"
	"testing"

	"github.com/orrery/orrery"
	"github.com/orrery/orrery/internal/modeltest"
	"github.com/orrery/orrery/internal/world/mind"
)

type object = map[string]any

// witness has four episodes: itself and b[1] in the east at tick 1, b[1] in the north at 2, and lost at 3.
func witness(t *testing.T) *modeltest.Run {
	t.Helper()
	run := put(t, start(t, room("")).Advance(1), 1, 0, 4)
	must(t, run.SetField(t.Context(), "b", "sight", 0.0, 0))
	return run.Advance(1)
}

func propose(t *testing.T, run *modeltest.Run, changes object) error {
	t.Helper()
	claim := object{"mind": "0", "subject": object{"body": "1"}, "key": "at", "value": "west", "confidence": 0.5, "source": 4}
	maps.Copy(claim, changes)
	return run.Propose(t.Context(), mind.Name, claim)
}

func TestARefusedBeliefHasItsReasonAndLeavesTheHash(t *testing.T) {
	run := witness(t)
	before := run.Hash()
	for reason, changes := range map[string]object{
		`no mind "1"`:               {"mind": "1"},
		`no mind "ghost"`:           {"mind": "ghost"},
		`no body "7"`:               {"subject": object{"body": "7"}},
		`no zone "south"`:           {"subject": object{"zone": "south"}},
		"the subject must be":       {"subject": object{"body": "1", "zone": "east"}},
		`body has no key "visited"`: {"key": "visited"},
		`zone has no key "at"`:      {"subject": object{"zone": "east"}},
		"name of a zone, not 3":     {"value": 3},
		`no zone "1"`:               {"value": "1"},
		"name of a body, not null":  {"key": "holds", "value": nil},
		"a tick from 0 to 3, not 4": {"key": "seen", "value": 4},
		"from 0 to 3, not 1.5":      {"key": "seen", "value": 1.5},
		"from 0 to 1, not 1.5":      {"confidence": 1.5},
		"from 0 to 1, not -1":       {"confidence": -1},
		"source cannot be this":     {"source": "e4"},
		"needs mind":                {"source": nil},
		`unknown field "trust"`:     {"trust": "observed"},
		"no episode 5":              {"source": 5},
		"1 does not bear":           {"source": 1},
		"stale: episode 3":          {"source": 3},
		"stale: episode 2":          {"subject": object{"zone": "east"}, "key": "contains", "value": "1", "source": 2},
	} {
		refusal, refused := errors.AsType[*orrery.Refusal](propose(t, run, changes))
		if !refused || !strings.Contains(refusal.Error(), reason) || run.Hash() != before {
			t.Errorf("%v: want %q, got %v", changes, reason, refusal)
		}
	}
}

func TestAnAdmittedBeliefIsHearsayUntilTheMindSeesOtherwise(t *testing.T) {
	run := witness(t)
	must(t, propose(t, run, nil))
	m := only(t, run.Advance(20))
	if b, stone := find(m, "b[1]", "at"), m.Tombstones[len(m.Tombstones)-1]; b.Value != "west" || b.Trust != "hearsay" || b.Confidence != 0.5 ||
		stone.Value != "north" || stone.Trust != "observed" {
		t.Errorf("it believes %+v, in place of %+v", b, stone)
	}
	must(t, run.SetField(t.Context(), "b", "sight", 6.0, 0))
	m = only(t, run.Advance(1))
	must(t, propose(t, run, object{"source": find(m, "b[1]", "at").Source}))
	if b := find(only(t, run.Advance(1)), "b[1]", "at"); b.Value != "north" || b.Trust != "observed" {
		t.Errorf("with the thing in plain sight, it believes %+v", b)
	}
}
