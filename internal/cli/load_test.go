package cli

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

const (
	dashDraft = `{"verb": "dash", "speed": 3, "maxDistance": 6, "requiresClearPath": true, "maxQuanta": 160}`
	// A corridor, which is open to the east unless a collider is added.
	corridor = `{"name": "corridor", "seed": 1, "goal": {"actor": "walker", "zone": "end"},
"bodies": [{"id": "walker", "x": 0.5, "y": 0.25, "z": 0.5, "hx": 0.25, "hy": 0.25, "hz": 0.25}],
"zones": [{"id": "end", "minX": 2, "maxX": 3, "minY": 0, "maxY": 1, "minZ": 0, "maxZ": 1}],
"colliders": [%s{"id": "floor", "minX": 0, "maxX": 3, "minY": -1, "maxY": 0, "minZ": 0, "maxZ": 1},
{"id": "west", "minX": -1, "maxX": 0, "minY": 0, "maxY": 3, "minZ": 0, "maxZ": 1},
{"id": "south", "minX": 0, "maxX": 3, "minY": 0, "maxY": 3, "minZ": -1, "maxZ": 0},
{"id": "north", "minX": 0, "maxX": 3, "minY": 0, "maxY": 3, "minZ": 1, "maxZ": 2}]}`
	eastWall = `{"id": "east", "minX": 3, "maxX": 4, "minY": 0, "maxY": 3, "minZ": 0, "maxZ": 1},`
)

func TestWhatIsRefusedLeavesNoCatalog(t *testing.T) {
	enter(t, "open.json", fmt.Sprintf(corridor, ""), "shut.json", fmt.Sprintf(corridor, eastWall), "ghost.json", strings.Replace(dashDraft, "true", "false", 1))
	open := answered(t, 1, "load world open.json --witnesses seen")
	finding := open["findings"].([]any)[0].(map[string]any)
	if open["admitted"] != false || open["complete"] != true || fmt.Sprint(open["zones"]) != "map[end:true]" || finding["reason"] != "walker can fall out of the world" {
		t.Error(open)
	}
	if lowest := metric(answered(t, 0, fmt.Sprint("replay ", finding["witness"])), "lowest").(float64); lowest > -11 {
		t.Errorf("the witness ends at the height %v", lowest)
	}
	spent := answered(t, 1, "load world shut.json --max-states 4")
	if text := fmt.Sprint(spent["findings"]); spent["complete"] != false || !strings.Contains(text, "raise --max-states") || strings.Contains(text, "nothing reaches") {
		t.Error(spent)
	}
	for line, want := range map[string]string{
		"load admit ghost.json": "through a wall", "load admit open.json": "open.json: a verb has no key", "load admit none.json": "none.json",
		"load retire clmb": "climb", "load world life": "is no world", "load world shut.json --catalog open.json": "is a file",
	} {
		if got := answered(t, 1, line); !strings.Contains(fmt.Sprint(got["error"]), want) {
			t.Errorf("%s: %v", line, got)
		}
	}
	for _, line := range []string{"load", "load open.json", "load world", "load world open.json --witnesses .orrery/logs"} {
		answered(t, 2, line)
	}
	if _, err := os.Stat(".orrery"); err == nil {
		t.Error("the catalog was created")
	}
}

func TestAVerbServesSweepsAndLogsUntilRetiredAndLogsAfter(t *testing.T) {
	enter(t, "shut.json", fmt.Sprintf(corridor, eastWall), "dash.json", dashDraft, "p.json", `[{"verb": "dash", "actor": "walker", "target": {"zone": "end"}}]`)
	answered(t, 0, "load admit dash.json")
	answered(t, 0, "load retire move")
	if world := answered(t, 0, "load world shut.json"); world["admitted"] != true || !strings.Contains(content(t, ".orrery/catalog.json"), world["hash"].(string)) {
		t.Error(world)
	}
	played := answered(t, 0, "play shut.json p.json --log dash.log")
	if retired := answered(t, 0, "load retire dash"); played["admitted"] != 1.0 || fmt.Sprint(retired["worlds"]) != "[shut]" {
		t.Error(played, retired)
	}
	if again := answered(t, 0, "play shut.json p.json"); again["admitted"] != 0.0 {
		t.Error(again)
	}
	if replayed := answered(t, 0, "replay dash.log"); replayed["hash"] != played["hash"] {
		t.Error(replayed)
	}
}
