package cli

import "testing"

func TestAProposedBeliefIsShownSavedAndReplayed(t *testing.T) {
	const belief = `"kind": "belief", "mind": "watcher", "subject": {"body": "gem"}, "key": "at", "value": "den", "confidence": 0.5`
	enter(t, "p.json", `[{"tick": 200, `+belief+`, "source": 1}, {"tick": 200, `+belief+`, "source": 8}]`)
	const shown = "gem is at den (hearsay, confidence 0.5, episode 8)"
	says(t, 0, "play watcher p.json --steps 201 --log w.log --save w.save", "stale", "the mind of watcher", shown)
	says(t, 0, "replay w.log")
	says(t, 0, "run --from w.save --steps 0", shown)
	if minds := answered(t, 0, "run --from w.save --steps 0")["minds"].([]any); minds[0].(map[string]any)["body"] != "watcher" {
		t.Errorf("the minds are %v", minds)
	}
}
