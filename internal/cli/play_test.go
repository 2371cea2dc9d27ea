package cli

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

const (
	tank = `model("Tank", steps = 10)
flow = param("flow", 1)
size = param("size", 2, min = 1)
lamps = cells("lamps", grid(size, 1), on = False)
w = state(level = 0)
def fill():
    w.level += flow
def drain(much):
    w.level -= much
rule(fill)
action("drain", drain, args = {"much": [1, 5]}, requires = lambda much: w.level >= much)
metric("level", lambda: w.level)
metric("lit", lambda: len([lamp for lamp in lamps if lamp.on]))
record("lamps", lamps, ["on"], every = 5)
`
	// pulled has no ticks: it rings at times 1, 2 and 3, and then waits.
	pulled = `model("Bell")
w = state(rung = 0)
def ring():
    w.rung += 1
def start():
    for t in [1, 2, 3]:
        emit(ring, at = t)
setup(start)
action("pull", lambda: emit(ring, after = 10))
metric("rung", lambda: w.rung)
`
)

func metric(result map[string]any, name string) any { return result["metrics"].(map[string]any)[name] }

func refusedIn(result map[string]any) (lines []string) {
	for _, r := range result["refused"].([]any) {
		lines = append(lines, fmt.Sprint(r.(map[string]any)["index"], " ", r.(map[string]any)["reason"]))
	}
	return lines
}

func TestPlaySubmitsEachKindAtItsTickAndItsLogReplays(t *testing.T) {
	enter(t, "tank.star", tank, "double.star", strings.Replace(tank, "+= flow", "+= 2 * flow", 1), "p.json", `[
		{"tick": 6, "kind": "param", "param": "flow", "value": 10},
		{"tick": 2, "kind": "intent", "verb": "drain", "args": {"much": 5}},
		{"tick": 5, "verb": "drain", "args": {"much": 5}},
		{"kind": "field", "of": "lamps", "ids": [1], "field": "on", "value": true},
		{"tick": 8, "kind": "rules", "rules": "double.star"},
		{"tick": 9, "verb": "drian"},
		{"tick": 10, "verb": "drain", "args": {"much": 1}}]`)
	const outputs = " --out %s.csv --record lamps=%[1]s-lamps.csv --picture %[1]s.png"
	played := answered(t, exitOK, "play tank.star p.json --steps 10 --log p.log"+fmt.Sprintf(outputs, "played"))
	var levels []string
	for _, row := range records(t, "played.csv")[1:] {
		levels = append(levels, row[2])
	}
	if got, want := strings.Join(levels, " "), "0 1 2 3 4 5 1 11 21 41 61"; got != want || played["admitted"] != 4.0 || metric(played, "lit") != 1.0 {
		t.Errorf("the levels are %s, want %s; %v", got, want, played)
	}
	want := []string{"1 the requirement of drain does not hold", `5 the model has no action "drian": did you mean "drain"?`, "6 the run ended first, at step 10 (steps)"}
	if got := refusedIn(played); !slices.Equal(got, want) {
		t.Errorf("refused %q", got)
	}
	if got := answered(t, exitOK, "replay p.log --backend reference"+fmt.Sprintf(outputs, "replayed")); got["hash"] != played["hash"] {
		t.Errorf("the replay gives %v", got)
	}
	for _, ending := range []string{".csv", "-lamps.csv", ".png"} {
		if content(t, "played"+ending) != content(t, "replayed"+ending) {
			t.Errorf("the replay's %s differs", ending)
		}
	}
	if got := answered(t, exitOK, "play tank.star p.json"); got["steps"] != 11.0 || got["admitted"] != 5.0 {
		t.Errorf("with no --steps the run should last for the last proposal: %v", got)
	}
}

func TestAModelOfEventsWaitsForItsProposals(t *testing.T) {
	enter(t, "bell.star", pulled, "p.json", `[{"tick": 1, "verb": "pull"}, {"verb": "pull"}, {"tick": 99, "verb": "pull"}]`)
	played := answered(t, exitOK, "play bell.star p.json --log p.log --out played.csv --frames")
	if played["time"] != 21.0 || played["steps"] != 9.0 || metric(played, "rung") != 6.0 || len(played["frames"].([]any)) != 10 {
		t.Errorf("got %v", played)
	}
	if got := answered(t, exitOK, "replay p.log"); got["hash"] != played["hash"] || got["stopped"] != "no events" {
		t.Errorf("the replay gives %v", got)
	}
	if got := answered(t, exitOK, "play bell.star p.json --until 5"); got["time"] != 5.0 || got["admitted"] != 2.0 {
		t.Errorf("until 5: %v", got)
	}
}

func TestAShapingParamRestartsTheRun(t *testing.T) {
	enter(t, "tank.star", tank, "p.json", `[{"tick": 3, "param": "size", "value": 0}, {"tick": 7, "param": "size", "value": 4},
		{"tick": 4, "param": "flow", "value": 3}, {"tick": 2, "param": "flow", "value": 2}]`,
		"plain.json", `[{"tick": 2, "param": "flow", "value": 2}, {"tick": 4, "param": "flow", "value": 3}]`)
	got := answered(t, exitOK, "play tank.star p.json --log p.log --out m.csv")
	want := answered(t, exitOK, "play tank.star plain.json --set size=4")
	if got["hash"] != want["hash"] || got["admitted"] != 3.0 || len(records(t, "m.csv")) != 12 || !strings.Contains(fmt.Sprint(got["warnings"]), "starts again") {
		t.Errorf("got %v, want %v", got, want)
	}
	if answered(t, exitOK, "replay p.log")["hash"] != want["hash"] {
		t.Error("the log is not of the new run")
	}
}

func TestBadProposalsAreRefusedBeforeAnyFileIsTouched(t *testing.T) {
	enter(t, "tank.star", tank, "old.log", "old", "ok.json", "[]", "typo.json", "[\n{\"verb\": \"drain\", \"tik\": 1}]", "rules.json", `[{"rules": "absent.star"}]`)
	for args, want := range map[string]string{
		"typo.json": "typo.json: line 2: proposal 0: ", "rules.json": "proposal 0: cannot read absent.star",
		"absent.json": "cannot read absent.json", "tank.star": "a JSON list", "ok.json --save ok.json": "would overwrite",
	} {
		if got := answered(t, exitRefused, "play tank.star --log old.log "+args)["error"].(string); !strings.Contains(got, want) || content(t, "old.log") != "old" {
			t.Errorf("%s: got %q, want %q", args, got, want)
		}
	}
}
