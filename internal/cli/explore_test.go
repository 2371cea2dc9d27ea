package cli

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"
)

const dial = `model("Dial")
w = state(at = 0, age = 0)
def turn(by, how):
    w.at = (w.at + int(by)) % 8
def grow():
    w.age = min(w.age + 1, 3)
action("turn", turn, args = {"by": [2.0, 4.0], "how": ["gently"]}, requires = lambda by, how: w.age >= 2)
rule(grow)
`

func TestWhatExploreFindsIsReplayedAndPlayedToTheSameHash(t *testing.T) {
	enter(t, "act.star", dial+"goal(lambda: w.at == 6)\n", "wait.star", dial+"goal(lambda: w.at == 6 and w.age == 3)\n")
	for model, log := range map[string]string{"sokoban": "sokoban-witness.log", "act.star": "act-witness.log", "wait.star": "wait-witness.log"} {
		found := answered(t, 0, "explore "+model)
		proposals, _ := json.Marshal(found["proposals"])
		if err := os.WriteFile("moves.json", proposals, 0o666); err != nil {
			t.Fatal(err)
		}
		line := "play " + model + " moves.json"
		played := answered(t, 0, line)
		if replayed := answered(t, 0, "replay "+log); found["witness"] != log || played["goal"] != true || found["steps"] != replayed["steps"] {
			t.Errorf("explored %v\nplayed %v\nreplayed %v", found, played, replayed)
		} else if model != "act.star" { // whose log ends between an action and its tick
			if played = answered(t, 0, fmt.Sprint(line, " --steps ", found["steps"])); played["hash"] != replayed["hash"] {
				t.Errorf("played %v\nreplayed %v", played, replayed)
			}
		}
	}
}

func TestExploreGoesOnFromASaveAndItsWitnessReplays(t *testing.T) {
	enter(t, "dial.star", dial+"goal(lambda: w.at == 6)\n", "moves.json", `[{"tick": 2, "verb": "turn", "args": {"by": 4.0, "how": "gently"}}]`)
	answered(t, 0, "play dial.star moves.json --steps 5 --save half.save")
	found := answered(t, 0, "explore dial.star --from half.save --log rest.log")
	if moves, _ := found["moves"].([]any); len(moves) != 1 || found["steps"] != answered(t, 0, "replay rest.log")["steps"] {
		t.Errorf("one turn of 2 is left: %v", found)
	}
}

func TestExploreGivesItsVerdictAndTheReason(t *testing.T) {
	enter(t, "sound.star", dial, "odd.star", dial+"goal(lambda: w.at == 1)\n", "late.star", dial+"goal(lambda: now() < 0)\n",
		"broken.star", dial+`invariant("low", lambda: w.at < 4)`)
	for line, want := range map[string]struct {
		code     int
		complete any
		says     string
	}{
		"sound.star":                   {0, true, "nothing breaks"},
		"odd.star":                     {1, true, "the goal cannot be reached"},
		"odd.star --max-states 3":      {1, false, "raise --max-states"},
		"late.star":                    {1, false, "within 1000 moves"},
		"broken.star":                  {1, false, `3  turn by=4.0 how="gently"`},
		"counter.star":                 {1, nil, "has no actions"},
		"odd.star --log odd.star":      {1, nil, "would overwrite"},
		"sokoban --search-memory 1KiB": {1, false, "raise --search-memory"},
	} {
		got := typed(t.Context(), "explore "+line)
		if result := answered(t, want.code, "explore "+line); got.code != want.code || result["complete"] != want.complete || !strings.Contains(got.stdout+got.stderr, want.says) {
			t.Errorf("%s: %+v, %v", line, got, result)
		}
	}
	if replayed := answered(t, 0, "replay broken-witness.log"); replayed["stopped"] != "fault" || isFile("odd-witness.log") {
		t.Errorf("replayed %v", replayed)
	}
}
