package cli

import (
	"slices"
	"strings"
	"testing"

	"github.com/orrery/orrery/internal/admit/catalog"
	"github.com/orrery/orrery/internal/testfiles"
	"github.com/orrery/orrery/internal/world/verb"
)

func TestCrateAndDoorIsPlayedToItsGoalAndItsLogReplays(t *testing.T) {
	world := content(t, testfiles.Public(t, "worlds/crate-and-door.json"))
	enter(t, "world.json", world, "p.json", `[
		{"kind": "intent", "verb": "move", "actor": "walker", "target": {"x": 1.2, "z": 0}},
		{"kind": "intent", "verb": "pick-up", "actor": "walker", "target": {"body": "crate"}},
		{"kind": "intent", "verb": "drop", "actor": "walker", "target": {"x": 2, "z": 1.5}},
		{"kind": "intent", "verb": "move", "actor": "walker", "target": {"zone": "door"}}]`)
	played := answered(t, 0, "play world.json p.json --log game.log")
	if played["goal"] != true || played["admitted"] != 4.0 {
		t.Fatal(played)
	}
	for _, backend := range []string{"compiled", "reference"} {
		replayed := answered(t, 0, "replay game.log --backend "+backend)
		if replayed["hash"] != played["hash"] || replayed["checked"].(float64) < played["steps"].(float64) {
			t.Errorf("%s: %v", backend, replayed)
		}
	}
}

const hall = `model("Hall", steps = 8)
hall = physics(colliders = [box(vec(0, -0.5, 0), vec(9, 0.5, 9))], actors = ["people"])
people = bodies("people", hall, count = 1, pos = vec(0, 0.5, 0))
metric("x", lambda: round(people[0].pos.x * 100))
`

func TestAProposalWithNoTickWaitsForItsActorAndTheRunOutlastsIt(t *testing.T) {
	enter(t, "hall.star", hall, "p.json", `[
		{"verb": "move", "target": {"x": 1, "z": 0}}, {"verb": "move", "actor": "people[0]", "target": {"x": 3, "z": 0}},
		{"tick": 5, "verb": "move", "target": {"x": 0, "z": 0}}, {"verb": "move", "target": {"x": 2.5, "z": 0}}]`)
	played := answered(t, 0, "play hall.star p.json --frames")
	if played["steps"] != 224.0 || metric(played, "x") != 250.0 || !slices.Equal(refusedIn(played), []string{"2 people[0] is busy with move"}) {
		t.Errorf("steps %v, %v, refused %v", played["steps"], played["metrics"], refusedIn(played))
	}
	frame := played["frames"].([]any)[32].(map[string]any)
	if person := frame["agents"].(map[string]any)["people"].([]any)[0].(map[string]any); person["pos.x"] != 0.5 || person["doing"] != "drive" {
		t.Error(frame)
	}
	if cut := answered(t, 0, "play hall.star p.json --steps 32"); cut["steps"] != 32.0 || cut["admitted"] != 1.0 || len(refusedIn(cut)) != 3 {
		t.Error(cut)
	}
}

func TestALogReplaysAfterItsVerbIsRetired(t *testing.T) {
	enter(t, "hall.star", hall, "p.json", `[{"verb": "dash", "target": {"x": 4, "z": 0}}]`)
	if err := catalog.Admit(t.Context(), "verbs", verb.Verb{Name: "dash", Effect: verb.Drive, Speed: 4, MaxDistance: 5, MaxQuanta: 99}); err != nil {
		t.Fatal(err)
	}
	played := answered(t, 0, "play hall.star p.json --catalog verbs --log dash.log")
	if _, err := catalog.Retire(t.Context(), "verbs", "dash"); err != nil || played["steps"] != 64.0 || metric(played, "x") != 400.0 {
		t.Fatal(played, err)
	}
	if refused := refusedIn(answered(t, 0, "play hall.star p.json --catalog verbs")); len(refused) != 1 || !strings.Contains(refused[0], "unknown verb") {
		t.Error(refused)
	}
	if replayed := answered(t, 0, "replay dash.log"); replayed["hash"] != played["hash"] {
		t.Error(replayed)
	}
}
