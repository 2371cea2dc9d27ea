package analysis_test

import (
	"fmt"
	"testing"

	"github.com/orrery/orrery/internal/analysis"
)

func TestARuleInTurnsRunsAsSyncOnlyIfNoTurnAffectsAnother(t *testing.T) {
	for body, want := range map[string]bool{
		"me.a = me.a + random()":                       true,
		"me.a = sum([o.b for o in me.neighbors()])":    true,
		"me.a = sum([o.a for o in me.neighbors()])":    false,
		"me.a = ants[me.id].a":                         false,
		"pick(ants).a = 1":                             false,
		"world.n += 1":                                 false,
		"me.move_to(pick(me.cell.neighbors()))":        false,
		"me.a = 1 if me.b else (remove(me) or me.b+1)": false,
	} {
		program := analyze(t, "ants = agents('ants', grid(4, 4), a = 0.0, b = 0.0)\nworld = state(n = 0)\n"+
			"def step(me):\n    "+body+"\nrule(ants, step, order = 'random')\n")
		if rule := program.Rules[0]; rule.Func.Sync != want || !rule.Shuffle {
			t.Errorf("%s: Sync is %t", body, rule.Func.Sync)
		}
	}
}

func TestKindsAreMarkedByWhatTheModelDoesToThem(t *testing.T) {
	var got string
	for _, kind := range analyze(t, read(t, "models/wolf_sheep.star")["wolf_sheep"]).Kinds {
		got += fmt.Sprintln(kind.Name, kind.Born, kind.Mortal, kind.Sought)
	}
	if want := "world false false false\ngrass false false false\nsheep true true true\nwolves true true false\n"; got != want {
		t.Errorf("born, mortal and sought are\n%swant\n%s", got, want)
	}
}

func TestAWaitingProcessIsItsCallSitesAndLiveLocals(t *testing.T) {
	program := analyze(t, `
jobs = agents("jobs", spent = 0.0)
def rest():
    wait(1)
def work(me, unused):
    began, brief = now(), random()
    rest()
    me.spent = brief
    rest()
    me.spent = now() - began
def start():
    n = 0
    for _ in range(3):
        emit(work, spawn(jobs), n)
        n += 0.5
setup(start)
`)
	var got string
	for _, event := range program.Events {
		for _, point := range event.Points {
			got += event.Name + " " + point.Name + ":"
			for _, slot := range point.Slots {
				got += " " + slot.Name
			}
			got += "\n"
		}
	}
	const want = `work(jobs, float) : work.me work.unused
work(jobs, float) work/rest/wait: work.me work.brief work.began
work(jobs, float) work/rest/wait#2: work.me work.began
`
	if got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestEveryBuiltinIsDocumentedOnce(t *testing.T) {
	seen := map[string]bool{}
	for _, b := range analysis.Builtins() {
		if seen[b.Name] || b.Doc == "" || b.Signature == "" {
			t.Errorf("%+v", b)
		}
		seen[b.Name] = true
	}
	if !seen["neighbors"] || !seen["emit"] {
		t.Errorf("the list lacks methods or functions: %v", seen)
	}
}
