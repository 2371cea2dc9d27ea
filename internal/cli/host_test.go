package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const twoSteps = " --no-open --port 0 --steps 2"

func TestHostRunsAnUnlistedOrChangedWorldOnlyAsADraft(t *testing.T) {
	room := fmt.Sprintf(corridor, eastWall)
	barn := content(t, "../../models/worlds/crate-puzzle.json")
	enter(t, "barn.json", barn, "room.json", room, "moved.json", strings.Replace(room, `"x": 0.5`, `"x": 0.6`, 1))
	refused := func(line, want string) {
		t.Helper()
		if got := answered(t, 1, "host "+line+twoSteps); !strings.Contains(fmt.Sprint(got["error"]), want) {
			t.Errorf("%s: %v", line, got)
		}
	}
	refused("room.json", "--draft")
	refused("crate-puzzle --input world=barn.json", "--draft")
	refused("life", "not a world")
	refused("room.json --draft --log room.json", "would overwrite")
	if logs, _ := filepath.Glob("*.log"); len(logs) > 0 || content(t, "room.json") != room {
		t.Errorf("refusals wrote %v", logs)
	}
	answered(t, 0, "host room.json --draft --log draft.log"+twoSteps)
	answered(t, 0, "load world room.json")
	answered(t, 0, "host room.json --log listed.log"+twoSteps)
	refused("moved.json", "--draft")
	refused("room.json --catalog elsewhere", "--draft")
}

func TestHostKeepsEachRunInANewLogThatReplays(t *testing.T) {
	enter(t)
	first, second := answered(t, 0, "host crate-puzzle --seed 5"+twoSteps)["log"], answered(t, 0, "host crate-puzzle"+twoSteps)["log"]
	if _, err := os.Stat(fmt.Sprint(second)); err != nil || first == second {
		t.Fatal(first, second, err)
	}
	if got := answered(t, 0, fmt.Sprint("replay ", first)); got["steps"] != 2.0 || got["hash"] != answered(t, 0, "run crate-puzzle --seed 5 --steps 2")["hash"] {
		t.Error(got)
	}
}
