package live

import (
	"encoding/json"
	"math"
	"slices"
	"strings"
	"testing"
)

type seenExperiment struct {
	Experiment, Runs, Done, Failed int
	Running                        bool
	Plan                           struct {
		Command, Files []string
	}
	Rows []struct {
		Steps       int64
		Hash, Error string
		Metrics     []float64
	}
	Points []struct{ Means, Margins []float64 }
}

// conclude waits for the event that ends an experiment, and reads it.
func (p *peer) conclude(id int) seenExperiment {
	p.t.Helper()
	p.await("the experiment's end", func() bool {
		return slices.ContainsFunc(p.events, func(a answer) bool {
			var e seenExperiment
			return a.Event == "experiment" && json.Unmarshal(a.Data, &e) == nil && e.Experiment == id && !e.Running
		})
	})
	return ask[seenExperiment](p, "experiment.read", dict{"experiment": id})
}

func (p *peer) experiment(args dict) int {
	p.t.Helper()
	return ask[seenExperiment](p, "experiment", args).Experiment
}

func TestEachRowOfAnExperimentOpensAsTheRunThatEndsAtItsHash(t *testing.T) {
	p := connect(t, Config{})
	// Of the varied params one was set and one is fixed, and the runs end between two events.
	run := p.open(dict{"builtin": "queue"}, dict{"servers": 5, "averages": true})
	p.submit(run, dict{"kind": "param", "param": "arrival_rate", "value": 1.25})
	id := p.experiment(dict{"run": run, "vary": []string{"servers=1:2:1", "averages=false,true"}, "replicates": 2, "until": 20.5})
	e := p.conclude(id)
	want := "orrery sweep queue --vary servers=1:2:1 --vary averages=false,true --set arrival_rate=1.25 --replicates 2 --seed 1 --until 20.5 --out queue-sweep.csv"
	if got := strings.Join(e.Plan.Command, " "); got != want || len(e.Rows) != 8 {
		t.Fatalf("%d rows, of the command %s", len(e.Rows), got)
	}
	csv := string(ask[fileData](p, "experiment.download", dict{"experiment": id}).Content)
	for i, row := range e.Rows {
		opened := p.open(dict{"trial": dict{"experiment": id, "row": i}}, nil)
		if got := p.seek(opened, row.Steps).Status; got.Hash != row.Hash || got.Time != 20.5 || strings.Count(csv, row.Hash) != 1 {
			t.Errorf("row %d has the hash %s, and its run ends at time %v with %s; the table is\n%s", i, row.Hash, got.Time, got.Hash, csv)
		}
		p.do("close", dict{"run": opened})
	}
	p.refused("open", dict{"model": dict{"trial": dict{"experiment": id, "row": 8}}})
}

const dice = `
model("Dice", steps = 1)
scale = param("scale", 1.0)
world = state(x = 0.0)
def throw():
    world.x = random() / scale
rule(throw)
metric("x", lambda: world.x)
`

func TestAnExperimentSumsUpEachPointAndGoesOnPastAFailedRun(t *testing.T) {
	p := connect(t, Config{})
	run := p.openSource(dice)
	e := p.conclude(p.experiment(dict{"run": run, "vary": []string{"scale=0,2"}, "replicates": 2}))
	if e.Done != 4 || e.Failed != 2 || !strings.Contains(e.Rows[0].Error, "zero") || !slices.Equal(e.Plan.Files, []string{"test.star"}) {
		t.Fatalf("the experiment is %+v", e)
	}
	// Student's t for one degree of freedom is 12.706.
	a, b, point := e.Rows[2].Metrics[0], e.Rows[3].Metrics[0], e.Points[1]
	if math.Abs(point.Means[0]-(a+b)/2) > 1e-12 || math.Abs(point.Margins[0]-12.706*math.Abs(a-b)/2) > 1e-3 {
		t.Errorf("%v and %v are summed up as %+v", a, b, point)
	}
	for vary, want := range map[string]string{"scale=1:10001:1": "at most 10000", "scail=1": `"scale"`, "scale=1:2:0": "step"} {
		if got := p.refused("experiment", dict{"run": run, "vary": []string{vary}}); !strings.Contains(got.Message, want) {
			t.Errorf("%s is refused with %q", vary, got.Message)
		}
	}
	if kept := ask[seenExperiment](p, "experiment.read", dict{"from": 3}); len(kept.Rows) != 1 || len(kept.Points) != 1 {
		t.Errorf("after the refusals, the last row reads as %+v", kept)
	}
}

func TestAnEndlessExperimentHoldsUpNoRunAndCanBeStopped(t *testing.T) {
	p := connect(t, Config{})
	run := p.openSource(dice)
	endless := dict{"run": run, "vary": []string{"scale=1,2"}, "steps": int64(1) << 50}
	first := p.experiment(endless)
	if step := p.seek(run, 1000).Status.Step; step != 1000 {
		t.Errorf("the run is at step %d", step)
	}
	p.do("experiment.stop", nil)
	if e := p.conclude(first); e.Running || e.Done != 0 {
		t.Errorf("the stopped experiment is %+v", e)
	}
	p.experiment(endless) // which closing the session must stop
	if got := p.refused("experiment.read", dict{"experiment": first}); got.Code != "unknown-experiment" {
		t.Errorf("an experiment that was replaced gives %+v", got)
	}
}
