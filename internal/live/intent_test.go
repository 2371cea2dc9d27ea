package live

import (
	"strings"
	"testing"

	"github.com/orrery/orrery/internal/world/verb"
)

func TestSubmitTakesTheVerbsOnOfferAndARecentFrame(t *testing.T) {
	p := connect(t, Config{Verbs: []verb.Verb{{Name: "dash", Effect: verb.Drive, Speed: 4, MaxDistance: 5, MaxQuanta: 99}}})
	run := p.openSource(`bodies("people", physics(gravity = 0, actors = ["people"]), count = 1)`)
	hash := p.seek(run, 3).Status.Hash
	p.seek(run, 9)
	for _, c := range []struct {
		proposal dict
		reason   string
	}{
		{dict{"kind": "intent", "verb": "move", "target": dict{"x": 1, "z": 0}}, "unknown verb"},
		{dict{"kind": "intent", "verb": "dash", "target": "there"}, `"target" must be like`},
		{dict{"kind": "intent", "verb": "dash", "target": dict{"x": 4, "z": 0}, "frameHash": "0123"}, "old frame"},
		{dict{"kind": "intent", "verb": "dash", "actor": "people[0]", "target": dict{"x": 4, "z": 0}, "frameHash": hash}, ""},
		{dict{"kind": "intent", "verb": "dash", "target": dict{"x": 4, "z": 0}}, "busy"},
		{dict{"kind": "body", "id": "ball", "x": 0, "y": 0, "z": 3, "hx": 0.2, "shape": "sphere"}, ""},
	} {
		if got := p.submit(run, c.proposal); got.Admitted != (c.reason == "") || !strings.Contains(got.Reason, c.reason) {
			t.Errorf("%v: got %+v, want %q", c.proposal, got, c.reason)
		}
	}
}
