package verb_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/orrery/orrery/internal/world/verb"
)

func TestEveryBuiltInVerbIsReadBackFromItsJSON(t *testing.T) {
	for _, v := range verb.Builtins() {
		text, _ := json.Marshal(v)
		if got, err := verb.Parse(append([]byte("\ufeff\r\n"), text...)); err != nil || got != v {
			t.Errorf("%s: got %+v, %v", text, got, err)
		}
	}
}

func TestABadVerbIsRefusedByItsKey(t *testing.T) {
	const dash = `{"verb": "dash", "speed": 2, "maxDistance": 3, "requiresClearPath": true, "maxQuanta": 128}`
	if v, err := verb.Parse([]byte(dash)); err != nil || v.Effect != verb.Drive {
		t.Fatalf("got %+v, %v", v, err)
	}
	for _, c := range [][3]string{
		{`"speed"`, `"sped"`, `did you mean "speed"?`},
		{`"requiresClearPath": true,`, ``, `needs "requiresClearPath"`},
		{`true`, `null`, `needs "requiresClearPath"`},
		{`: 2`, `: 0`, "speed must be above 0"},
		{`: 2`, `: 1e999`, "speed must be a finite number"},
		{`128`, `1.5`, "maxQuanta must be a whole number, not 1.5"},
		{`"dash"`, `"../dash"`, "a verb's name"},
		{`}`, `, "effect": "fly"}`, "the effect must be"},
		{`}`, `, "effect": "climb"}`, "needs a maxRise"},
		{`}`, `, "maxRise": 1}`, "only for the effect climb"},
		{`}`, `, "effect": "release", "targetKind": "body"}`, "cannot have the targetKind"},
		{`}`, ",\n}", "line 2"},
		{dash, `[]`, "a JSON object"},
	} {
		if _, err := verb.Parse([]byte(strings.Replace(dash, c[0], c[1], 1))); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("with %s: got %v, want %s", c[1], err, c[2])
		}
	}
}
