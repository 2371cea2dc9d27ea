package live

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/orrery/orrery/internal/engine"
	"github.com/orrery/orrery/internal/load"
)

const counter = `model("Counter")
gain = param("gain", 1.0, min = 0.0, max = 9.0)
side = param("side", 2, min = 1, max = 2048)
dots = cells("dots", grid(side, side), n = 0.0)

def count(me):
    me.n += gain

rule(dots, count)
metric("total", lambda: sum([dot.n for dot in dots]))
`

// straightHash runs a built-in with no session.
func straightHash(t *testing.T, name string, steps int64) string {
	model, err := load.Loader{Registry: registry}.Open(t.Context(), name)
	if err != nil {
		t.Fatal(err)
	}
	sim, err := model.Start(t.Context(), load.Setting{Seed: 1})
	if err != nil {
		t.Fatal(err)
	}
	defer sim.Close()
	if err := sim.Run(t.Context(), engine.Limit{Steps: steps, Until: math.Inf(1)}); err != nil {
		t.Fatal(err)
	}
	return fmt.Sprintf("%016x", sim.Hash())
}

func TestScrubbingGivesTheHashOfAStraightRun(t *testing.T) {
	for _, name := range []string{"life", "queue"} {
		p := connect(t, Config{})
		run := p.open(dict{"builtin": name}, nil)
		p.do("play", dict{"runs": []int{run}, "speed": 0})
		p.until(run, func(v *seen) bool { return v.Status.Step >= 60 })
		for _, step := range []int64{37, 0, 59, 1} {
			if got := p.seek(run, step).Status; got.Hash != straightHash(t, name, step) || got.Playing || got.Reached < 60 {
				t.Errorf("%s at step %d: %+v", name, step, got)
			}
		}
		p.do("step", dict{"runs": []int{run}, "by": -5})
		if got := p.look(run).Status; got.Step != 0 {
			t.Errorf("%s stepped back to %d", name, got.Step)
		}
	}
}

func TestPaintReplaysFromTheLog(t *testing.T) {
	p := connect(t, Config{})
	run := p.open(dict{"source": counter}, dict{"side": 8})
	p.seek(run, 2)
	stroke := dict{"run": run, "kind": "dots", "field": "n", "value": 100, "points": []point{{1.2, 3.1}, {4.9, 2.9}}, "radius": 0}
	if v := ask[verdict](p, "paint", stroke); !v.Admitted {
		t.Fatalf("%+v", v)
	}
	if got := p.look(run).Status; got.Metrics["total"] != 5*100+59*2.0 || !slices.Equal(got.Intents, []int64{2}) {
		t.Errorf("five cells should have been painted: %+v", got)
	}
	end := p.seek(run, 9).Status
	replay := p.open(dict{"file": p.download(run, "log")}, nil)
	if start := p.look(replay).Status; start.Step != 0 || start.Reached != 9 {
		t.Errorf("the log opens as %+v", start)
	}
	p.do("play", dict{"runs": []int{replay}, "speed": 0})
	if got := p.until(replay, func(v *seen) bool { return v.Status.Step > 0 && !v.Status.Playing }).Status; got.Hash != end.Hash {
		t.Errorf("the log ends as %+v, and the run as %+v", got, end)
	}
}

func TestKeysReplayFromTheLog(t *testing.T) {
	p := connect(t, Config{})
	info := ask[struct {
		Run  int
		Keys []keyBinding
	}](p, "open", dict{"model": dict{"builtin": "sokoban"}})
	moves := int64(0)
	for _, key := range slices.Concat(info.Keys, info.Keys[:1]) {
		if p.submit(info.Run, key.Proposal).Admitted {
			moves++
		}
	}
	end := p.look(info.Run).Status
	if moves == 0 || end.Step != moves || end.Goal == nil {
		t.Fatalf("after %d moves: %+v", moves, end)
	}
	if got := p.seek(p.open(dict{"file": p.download(info.Run, "log")}, nil), moves).Status; got.Hash != end.Hash {
		t.Errorf("the log ends as %+v, and the run as %+v", got, end)
	}
}

func TestAForkKeepsStepAndPartsWhereItWasChanged(t *testing.T) {
	p := connect(t, Config{})
	a := p.openSource(counter)
	p.seek(a, 5)
	b := ask[struct{ Run int }](p, "fork", dict{"run": a}).Run
	both := []int{a, b}
	p.do("step", dict{"runs": both, "by": 2})
	if d := p.do("difference", dict{"a": a, "b": b}); d["identical"] != true || d["step"] != 7.0 {
		t.Errorf("before any change: %v", d)
	}
	if v := p.submit(b, dict{"kind": "param", "param": "gain", "value": 3}); v != (verdict{Admitted: true}) {
		t.Fatalf("%+v", v)
	}
	p.do("play", dict{"runs": both, "speed": 500})
	p.until(b, func(v *seen) bool { return v.Status.Step > 12 })
	p.do("pause", dict{"runs": both})
	if x, y := p.look(a).Status.Step, p.look(b).Status.Step; x != y {
		t.Errorf("they are at steps %d and %d", x, y)
	}
	if d := fmt.Sprint(p.do("difference", dict{"a": a, "b": b})); d != "map[a:8 b:10 field:n id:0 identical:false kind:dots step:8]" {
		t.Errorf("the difference is %s", d)
	}
	if totals := p.chart(b).Values[0]; *totals[3] != 12 || *totals[8] != 40 {
		t.Errorf("the fork's chart has %v and %v", *totals[3], *totals[8])
	}
}

func (p *peer) lastEvent(name string) string {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, e := range slices.Backward(p.events) {
		if e.Event == name {
			return string(e.Data)
		}
	}
	return ""
}

func TestAChangeOfRulesIsAnnouncedAndSoIsItsUndoing(t *testing.T) {
	p := connect(t, Config{})
	run := p.openSource(counter)
	p.seek(run, 3)
	if v := p.submit(run, dict{"kind": "rules", "source": strings.Replace(counter, "+=", "-=", 1)}); !v.Admitted {
		t.Fatalf("%+v", v)
	}
	if view := p.seek(run, 5); view.Status.Metrics["total"] != 4.0 || len(view.Drawings) != 1 || !strings.Contains(p.lastEvent("run"), "-= gain") {
		t.Errorf("%+v, after %s", view, p.lastEvent("run"))
	}
	p.download(run, "gif")
	if view := p.seek(run, 2); len(view.Drawings) != 1 || !strings.Contains(p.lastEvent("run"), "+= gain") {
		t.Errorf("%+v, after %s", view, p.lastEvent("run"))
	}
}

func TestAShapingParamStartsTheRunAgain(t *testing.T) {
	p := connect(t, Config{})
	run := p.openSource(counter)
	p.submit(run, dict{"kind": "param", "param": "gain", "value": 2})
	p.seek(run, 4)
	if v := p.submit(run, dict{"kind": "param", "param": "side", "value": 0}); v.Admitted || p.look(run).Status.Step != 4 {
		t.Errorf("a value out of range: %+v", v)
	}
	if v := p.submit(run, dict{"kind": "param", "param": "side", "value": 3}); !v.Restarted || !strings.Contains(p.lastEvent("run"), `"value":3`) {
		t.Errorf("%+v, after %s", v, p.lastEvent("run"))
	}
	if got := p.seek(run, 1).Status; got.Metrics["total"] != 18.0 || got.Reached != 1 || len(p.chart(run).Steps) != 2 {
		t.Errorf("%+v", got)
	}
}

func TestPlayingPausesOnceAtTheModelsLength(t *testing.T) {
	for _, length := range []string{"steps = 6", "until = 6.5"} {
		p := connect(t, Config{})
		run := p.openSource(strings.Replace(counter, `"Counter"`, `"Counter", `+length, 1))
		p.do("play", dict{"runs": []int{run}, "speed": 0})
		if got := p.until(run, func(v *seen) bool { return v.Status.Step > 0 && !v.Status.Playing }).Status; got.Step != 6 {
			t.Errorf("with %s: %+v", length, got)
		}
		p.do("play", dict{"runs": []int{run}, "speed": 0})
		p.until(run, func(v *seen) bool { return v.Status.Step > 100 })
	}
}

func TestTheChartCoversTheSpanUntilAnIntentRewritesIt(t *testing.T) {
	p := connect(t, Config{})
	run := p.openSource(counter)
	p.seek(run, 10)
	if p.seek(run, 4); len(p.chart(run).Steps) != 11 {
		t.Errorf("after a rewind: %v", p.chart(run).Steps)
	}
	p.submit(run, dict{"kind": "field", "of": "dots", "ids": []int{0}, "field": "n", "value": 104})
	p.seek(run, 5)
	if chart := p.chart(run); len(chart.Steps) != 6 || *chart.Values[0][5] != 120 {
		t.Errorf("after an intent: %+v", chart)
	}
}

func TestAViewOverTimeFollowsRewindsAndForks(t *testing.T) {
	p := connect(t, Config{})
	picture := func(v *seen) []byte { return v.bytes(v.Drawings[0].Layers[0].Image.Pixels) }
	run := p.open(dict{"builtin": "elementary"}, nil)
	early, late := p.seek(run, 10), p.seek(run, 30)
	if rows := late.Drawings[0].Layers[0].Image.Rows; rows != 31 {
		t.Errorf("%d rows at step 30", rows)
	}
	if !bytes.Equal(picture(p.seek(run, 10)), picture(early)) {
		t.Error("going back shows another picture")
	}
	fork := ask[struct{ Run int }](p, "fork", dict{"run": run}).Run
	if !bytes.Equal(picture(p.seek(run, 30)), picture(late)) || !bytes.Equal(picture(p.seek(fork, 30)), picture(late)) {
		t.Error("going forward again shows another picture")
	}
}

func TestWhatIsPickedIsDrawnThereAndCanBeFollowed(t *testing.T) {
	p := connect(t, Config{})
	for _, name := range []string{"life", "boids", "network-sir", "elementary"} {
		run := p.open(dict{"builtin": name}, nil)
		drawings := p.seek(run, 1).Drawings
		ref := entityRef{drawings[len(drawings)-1].Kind, 7}
		p.do("follow", dict{"run": run, "entity": ref})
		followed := p.look(run).Status.Followed
		if got := p.do("pick", dict{"run": run, "at": followed["at"], "radius": 0})["entity"]; followed["at"] == nil || fmt.Sprint(got) != fmt.Sprint(followed) {
			t.Errorf("%s: picked %v at the place of %v", name, got, followed)
		}
		if got := p.do("pick", dict{"run": run, "at": point{-1e4, 0}, "radius": 1}); len(got) != 0 {
			t.Errorf("%s: picked %v far outside", name, got)
		}
	}
}

func TestALogEndsAsItsRunDidAfterTheLastStep(t *testing.T) {
	p := connect(t, Config{})
	painted := p.openSource(counter)
	p.seek(painted, 3)
	p.submit(painted, dict{"kind": "field", "of": "dots", "ids": []int{0}, "field": "n", "value": 50})
	timed := p.openSource("model('Bell', until = 3.5)\ndef ring():\n    emit(ring, after = 1)\nsetup(ring)\n")
	p.do("play", dict{"runs": []int{timed}, "speed": 0})
	p.until(timed, func(v *seen) bool { return v.Status.Time == 3.5 })
	for _, run := range []int{painted, timed} {
		end := p.look(run).Status
		if got := p.seek(p.open(dict{"file": p.download(run, "log")}, nil), 3).Status; got.Hash != end.Hash || got.Time != end.Time {
			t.Errorf("the log ends as %+v, and the run as %+v", got, end)
		}
	}
}

func TestAFixedParamChangesUnderEditedRulesToo(t *testing.T) {
	p := connect(t, Config{})
	source := strings.Replace(counter, "max = 9.0", "max = 9.0, fixed = True", 1)
	run := p.open(dict{"source": source}, dict{"gain": 2})
	p.submit(run, dict{"kind": "rules", "source": strings.Replace(source, "+=", "-=", 1)})
	if got := p.seek(run, 1).Status.Metrics["total"]; got != -8.0 {
		t.Errorf("the new rules give %v", got)
	}
	if v := p.submit(run, dict{"kind": "param", "param": "gain", "value": 5}); !v.Restarted || p.seek(run, 1).Status.Metrics["total"] != -20.0 {
		t.Errorf("%+v", v)
	}
}
