package live

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/orrery/orrery/internal/load"
)

// hangs never ends its fourth step.
const hangs = `model("Hangs")
dots = cells("dots", grid(2, 2), n = 0)

def count(me):
    me.n += 1
    for _ in range(1 << 50 if me.n > 3 else 0):
        me.n = 4 + me.n % 2

rule(dots, count)
`

var tireless = Config{Setting: load.Setting{MaxWork: 1 << 60}}

func TestPauseInterruptsAStepThatHangs(t *testing.T) {
	p := connect(t, tireless)
	run := p.openSource(hangs)
	hash := p.seek(run, 3).Status.Hash
	stuck := p.send("step", dict{"runs": []int{run}, "by": 5})
	p.do("source", dict{"builtin": "life"}) // which does not wait for it
	p.do("pause", dict{"runs": []int{run}})
	if f := p.reply(stuck).Error; f == nil || f.Code != "interrupted" {
		t.Errorf("the step was answered with %+v", f)
	}
	if got := p.look(run).Status; got.Hash != hash || got.Failure == nil || got.Failure.Code != "interrupted" {
		t.Errorf("%+v", got)
	}
	if got := p.seek(run, 1).Status; got.Step != 1 || got.Failure != nil {
		t.Errorf("%+v", got)
	}
}

func TestPauseInterruptsASetUpThatHangsAndALongSeek(t *testing.T) {
	p := connect(t, tireless)
	run := p.openSource(counter)
	for _, stuck := range []int{
		p.send("open", dict{"model": dict{"source": strings.NewReplacer("rule(", "setup(", "n = 0", "n = 9").Replace(hangs)}}),
		p.send("seek", dict{"runs": []int{run}, "step": 1e15}),
	} {
		p.do("pause", dict{"runs": []int{}})
		if f := p.reply(stuck).Error; f == nil || f.Code != "interrupted" {
			t.Errorf("command %d was answered with %+v", stuck, f)
		}
	}
	if got := p.look(run).Status; got.Step == 0 || got.Metrics["total"] != float64(4*got.Step) {
		t.Errorf("%+v", got)
	}
}

func TestAModelThatFailsSaysWhereAndCanBeRewound(t *testing.T) {
	for name, source := range map[string]string{
		"hangs":  hangs,
		"faults": strings.Replace(hangs, "me.n % 2", "1 // (me.n - 4)", 1),
		"grows":  strings.NewReplacer(`cells("dots", grid(2, 2),`, `agents("dots", grid(2, 2), count = 1,`, "me.n = 4 + me.n % 2", "spawn(dots)").Replace(hangs),
	} {
		p := connect(t, Config{Setting: load.Setting{MaxWork: 3_000_000, MaxMemory: 16 << 20}})
		run := p.openSource(source)
		p.do("play", dict{"runs": []int{run}, "speed": 0})
		got := p.until(run, func(v *seen) bool { return v.Status.Failure != nil }).Status
		if got.Playing || got.Step != 3 || len(got.Failure.Diagnostics) != 1 || got.Failure.Diagnostics[0].Line == 0 {
			t.Errorf("%s: %+v, %+v", name, got, got.Failure)
		}
		if view := p.seek(run, 2); view.Status.Step != 2 || view.Status.Failure != nil || len(view.Drawings) == 0 {
			t.Errorf("%s, rewound: %+v", name, view.Status)
		}
	}
}

func TestASlowClientGetsOneFrameAndDoesNotHoldTheRun(t *testing.T) {
	p := connect(t, Config{})
	p.idle = true
	run := p.open(dict{"builtin": "life"}, nil)
	p.until(run, func(*seen) bool { return true })
	p.do("seek", dict{"runs": []int{run}, "step": 300})
	p.mu.Lock()
	frames := p.frames
	p.mu.Unlock()
	p.do("drawn", nil)
	if got := p.until(run, func(v *seen) bool { return v.Status.Step > 0 }).Status; frames != 1 || got.Hash != straightHash(t, "life", 300) {
		t.Errorf("after %d frames: %+v", frames, got)
	}
}

func TestASendThatBlocksDoesNotHoldTheRun(t *testing.T) {
	passed := make(chan struct{})
	mark := ordered(func(*worker, context.Context, nothing) (nothing, error) { close(passed); return nothing{}, nil })
	p := connect(t, Config{Ops: map[string]Op{"mark": mark}})
	run := p.openSource(counter)
	p.session.Attach(func([]byte, bool) { <-t.Context().Done() })
	p.send("seek", dict{"runs": []int{run}, "step": 50})
	p.send("mark", nil)
	<-passed
	if got := attach(t, p.session).until(run, func(*seen) bool { return true }).Status; got.Step != 50 {
		t.Errorf("%+v", got)
	}
}

func TestANewClientFindsTheRunsPausedWithTheirWholeSeries(t *testing.T) {
	p := connect(t, Config{})
	run := p.openSource(counter)
	p.do("play", dict{"runs": []int{run}, "speed": 400})
	p.until(run, func(v *seen) bool { return v.Status.Step > 10 })
	p.detach()
	next := attach(t, p.session)
	got := next.until(run, func(*seen) bool { return true }).Status
	if chart := next.chart(run); got.Playing || int64(len(chart.Steps)) != got.Step+1 || !strings.Contains(next.lastEvent("hello"), `"title":"Counter"`) {
		t.Errorf("%+v, with %d rows, after %s", got, len(chart.Steps), next.lastEvent("hello"))
	}
}

func TestRunsAreBoundedAndAPanicIsAnError(t *testing.T) {
	p := connect(t, Config{Ops: map[string]Op{"boom": Stateless(func(context.Context, *Session, nothing) (int, error) { panic("boom") })}})
	if f := p.refused("boom", nil); f.Code != "internal" {
		t.Errorf("%+v", f)
	}
	run := p.openSource(counter)
	for range mostRuns - 1 {
		p.do("fork", dict{"run": run})
	}
	if f := p.refused("fork", dict{"run": run}); f.Code != "too-many-runs" {
		t.Errorf("%+v", f)
	}
}

func TestEveryMalformedCommandGetsAnOrderlyReply(t *testing.T) {
	p := connect(t, Config{})
	luck := rand.New(rand.NewPCG(1, 2))
	odd := []any{nil, -1, 0, 1, 2, 0.5, -1e300, 1e300, "", "dots", "n", true, []any{}, []any{1, 1}, []any{[]any{1e308, -1e308}}, dict{}, dict{"kind": "dots", "id": -4}}
	var spoil func(v any) any
	spoil = func(v any) any {
		members, nested := v.(dict)
		if luck.IntN(7) == 0 {
			return odd[luck.IntN(len(odd))]
		} else if !nested {
			return v
		}
		spoilt := dict{}
		for _, key := range slices.Sorted(maps.Keys(members)) {
			spoilt[key] = spoil(members[key])
		}
		return spoilt
	}
	run, ops := p.openSource(counter), slices.Sorted(maps.Keys(builtInOps()))
	for range 1500 {
		op := ops[luck.IntN(len(ops))]
		args := spoil(dict{
			"run": run, "runs": []int{run}, "a": run, "b": run, "step": luck.IntN(20), "by": luck.IntN(5) - 2, "speed": 100, "seed": 3,
			"kind": "dots", "field": "n", "value": 1, "at": point{0, 0}, "points": []point{{0, 0}, {1, 1}}, "radius": 1, "resolution": 100,
			"entity": dict{"kind": "dots", "id": 1}, "what": "metrics", "model": dict{"source": counter}, "params": dict{"gain": 2},
			"proposal": dict{"kind": []string{"param", "field", "intent", "rules"}[luck.IntN(4)], "param": "gain", "value": 2, "of": "dots", "field": "n", "ids": []int{1}, "source": counter},
		})
		a := p.reply(p.send(op, args))
		if a.Error != nil && a.Error.Code == "internal" {
			t.Fatalf("%s %v: %s", op, args, a.Error.Message)
		}
		if a.Error == nil && (op == "open" || op == "fork" || op == "close") {
			for _, info := range ask[struct{ Runs []struct{ Run int } }](p, "hello", nil).Runs {
				p.do("close", dict{"run": info.Run})
			}
			run = p.openSource(counter)
		}
		command, _ := json.Marshal(dict{"op": op, "args": args})
		p.session.Handle(command[:luck.IntN(len(command))])
	}
	if f := p.reply(0).Error; f.Code != "bad-command" || p.look(run).Status.Hash == "" {
		t.Errorf("a torn command was answered with %+v", f)
	}
}

func TestFramesFitHoweverMuchThereIsToDraw(t *testing.T) {
	p := connect(t, Config{})
	var shows string
	for i := range 8 {
		shows += fmt.Sprintf("show(agents('a%d', sky, count = 29000))\n", i)
	}
	crowd := p.openSource("model('Crowd')\nsky = continuous(99, 99)\n" + shows)
	noise := p.openSource("model('Noise')\ndots = cells('dots', grid(2100, 2100), n = u8())\ndef fill(me):\n    me.n = me.id * me.id % 251\nsetup(dots, fill)\n")
	if view := p.look(crowd); len(view.Drawings) != 8 || !strings.Contains(view.Note, "one shape in") {
		t.Errorf("%d drawings, with the note %q", len(view.Drawings), view.Note)
	}
	if view := p.look(noise); len(view.Drawings) != 1 || view.Drawings[0].Layers[0].Image.Columns < 1024 {
		t.Errorf("%+v, with the note %q", view.Drawings, view.Note)
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.biggest > 4<<20 || p.biggest < 1<<20 {
		t.Errorf("the biggest frame has %d bytes", p.biggest)
	}
}
