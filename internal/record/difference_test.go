package record_test

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/orrery/orrery/internal/engine"
	"github.com/orrery/orrery/internal/load"
	"github.com/orrery/orrery/internal/record"
	"github.com/orrery/orrery/ir"
)

func runTo(t *testing.T, run *record.Run, step int64) {
	t.Helper()
	succeed(t, run.Advance(t.Context(), engine.Limit{Steps: step, Until: math.Inf(1)}))
}

func stateOf(t *testing.T, run *record.Run) *engine.Snapshot {
	t.Helper()
	return must[*engine.Snapshot](t)(run.Sim().Snapshot())
}

func originOf(t *testing.T, name string, params map[string]string) record.Origin {
	t.Helper()
	model := must[*load.Model](t)(load.Loader{Registry: plugins.Registry, Params: params}.Open(t.Context(), name))
	return record.Origin{Model: model, Setting: load.Setting{Seed: 1, Threads: 1}}
}

func columnOf(snap *engine.Snapshot, kind, field string) (*engine.KindState, *engine.ColumnState) {
	k := &snap.Kinds[slices.IndexFunc(snap.Kinds, func(k engine.KindState) bool { return k.Name == kind })]
	return k, &k.Columns[slices.IndexFunc(k.Columns, func(c engine.ColumnState) bool { return c.Name == field })]
}

// flipping returns the intent that flips the lowest bit of a field, in the middle
// one of the living entities.
func flipping(t *testing.T, run *record.Run, kind, field string) record.Intent {
	k, column := columnOf(stateOf(t, run), kind, field)
	middle := int(k.Count / 2)
	value := column.Value(middle)
	flipped := ir.Bool(!value.Bool())
	switch value.Type() {
	case ir.FloatType:
		flipped = ir.Float(math.Float64frombits(math.Float64bits(value.Float()) ^ 1))
	case ir.IntType:
		flipped = ir.Int(value.Int() ^ 1)
	}
	return record.Intent{Of: kind, IDs: []int64{k.ID(middle)}, Field: field, Value: flipped}
}

var flips = []struct {
	model, kind, field string
	params             map[string]string
}{
	{"life", "board", "alive", map[string]string{"size": "24"}},
	{"boids", "birds", "vel.y", map[string]string{"count": "9"}},
	{"machine-shop", "machines", "parts", nil},
}

func TestOneBitFlippedAThousandStepsInIsFoundAtItsStepEntityAndField(t *testing.T) {
	for _, c := range flips {
		t.Run(c.model, func(t *testing.T) {
			var runs [2]*record.Run
			var logs [2]*record.Log
			var traces [2]bytes.Buffer
			var flip record.Intent
			for i := range runs {
				run := begin(t, originOf(t, c.model, c.params))
				tracer := record.Trace(run, &traces[i])
				logs[i] = readLog(t, logOf(t, run, 0, func() error {
					if runTo(t, run, 1000); i == 1 {
						flip = flipping(t, run, c.kind, c.field)
						succeed(t, run.Submit(t.Context(), flip))
					}
					runTo(t, run, 1100)
					return nil
				}))
				succeed(t, tracer.Finish(nil))
				logs[i].Origin.Setting.Reference, runs[i] = false, run
			}
			check := func(by string, d *record.Difference, err error) {
				if succeed(t, err); d == nil || d.Step != 1000 || d.Kind != c.kind || d.ID != flip.IDs[0] || d.Field != c.field || d.B != flip.Value {
					t.Errorf("the %s give %v, but the flip was %+v", by, d, flip)
				}
			}
			hash := runs[1].Sim().Hash()
			d, err := record.Part(t.Context(), runs[0], runs[1], record.Never)
			if check("runs", d, err); runs[1].Sim().Hash() != hash {
				t.Error("a run has moved")
			}
			d, _, err = record.DiffLogs(t.Context(), logs[0], logs[1])
			check("logs", d, err)
			check("traces", diffTraces(t, traces[0].Bytes(), traces[1].Bytes()), nil)
		})
	}
}

// faulty flips a bit behind the record's back, as a bad machine would, just before
// the observers after it see the step.
type faulty struct {
	record.Observer
	flip func()
}

func (faulty) Next(after int64) int64 { return (after/1000 + 1) * 1000 }

func (f faulty) Observe(v record.View) {
	if v.Steps() == 1000 {
		f.flip()
	}
}

func TestTwoMachinesLogsGiveTheHashAndTheirTracesTheField(t *testing.T) {
	for _, c := range flips {
		t.Run(c.model, func(t *testing.T) {
			var logs [2]*record.Log
			var traces [2]bytes.Buffer
			var flip record.Intent
			for i := range logs {
				run := begin(t, originOf(t, c.model, c.params))
				if i == 0 {
					run.Watch(faulty{flip: func() {
						flip = flipping(t, run, c.kind, c.field)
						succeed(t, run.Sim().SetField(flip.Of, flip.IDs, flip.Field, flip.Value))
					}})
				}
				logs[i] = readLog(t, logOf(t, run, 10, func() error {
					runTo(t, run, 990)
					tracer := record.Trace(run, &traces[i])
					runTo(t, run, 1020)
					return tracer.Finish(nil)
				}))
				logs[i].Origin.Setting.Reference = false
			}
			d, dispute, err := record.DiffLogs(t.Context(), logs[0], logs[1])
			if succeed(t, err); d == nil || d.Step != 1000 || d.Field != "hash" || *dispute != (record.Dispute{Agreed: 990, Here: [2]bool{false, true}}) {
				t.Errorf("the logs give %v, %+v", d, dispute)
			}
			d = diffTraces(t, traces[0].Bytes(), traces[1].Bytes())
			if d == nil || d.Step != 1000 || d.Kind != c.kind || d.ID != flip.IDs[0] || d.Field != c.field || d.A != flip.Value {
				t.Errorf("the traces give %v, but the flip was %+v", d, flip)
			}
			var again bytes.Buffer
			if mismatch := must[*record.Mismatch](t)(logs[0].Trace(t.Context(), &again, 990, record.Never)); mismatch == nil || !bytes.Equal(again.Bytes(), traces[1].Bytes()) {
				t.Errorf("the bad log, traced here, must give a mismatch and the sound trace, and gave %v", mismatch)
			}
			_, err = openTrace(t, traces[1].Bytes()).AgainstLog(t.Context(), "bad.log", logs[0])
			if _, ok := errors.AsType[*record.Mismatch](err); !ok {
				t.Errorf("the sound trace against the bad log gives %v", err)
			}
		})
	}
}

func TestPartAndTracesAgreeWithALookAtEveryStep(t *testing.T) {
	for source, param := range map[string]string{meadow: "births", clinic: "gap"} {
		origin, steps := interpreted(t, source), map[string]int64{"births": 30, "gap": 250}[param]
		for seed := range 6 {
			random := seeded(seed)
			at, change := 1+random.Int64N(steps/2), record.Intent{Param: param, Value: ir.Float(0.3 + random.Float64()/10)}
			if seed%3 == 0 {
				change = feed(1)
			}
			runs := [2]*record.Run{begin(t, origin), begin(t, origin)}
			runs[0].KeepKeyframes(record.DefaultBudget, 7)
			var traces [2]bytes.Buffer
			tracers := [2]*record.Tracer{record.Trace(runs[0], &traces[0]), record.Trace(runs[1], &traces[1])}
			var want *record.Difference
			for step := range steps + 1 {
				runTo(t, runs[0], step)
				if runTo(t, runs[1], step); want == nil {
					want = record.FirstDifference(stateOf(t, runs[0]), stateOf(t, runs[1]))
				}
				if step == at {
					if succeed(t, runs[1].Submit(t.Context(), change)); runs[1].Moment().Step == step {
						if want = record.FirstDifference(stateOf(t, runs[0]), stateOf(t, runs[1])); want != nil {
							want.AfterIntents = true
						}
					}
				}
			}
			succeed(t, errors.Join(tracers[0].Finish(nil), tracers[1].Finish(nil)))
			parted := must[*record.Difference](t)(record.Part(t.Context(), runs[0], runs[1], steps))
			if traced := diffTraces(t, traces[0].Bytes(), traces[1].Bytes()); want == nil || fmt.Sprint(parted) != want.String() || fmt.Sprint(traced) != want.String() {
				t.Errorf("%s, seed %d:\nwant   %v\nPart   %v\ntraces %v", param, seed, want, parted, traced)
			}
			if d := must[*record.Difference](t)(record.Part(t.Context(), runs[0], runs[1], want.Step-1)); d != nil {
				t.Errorf("%s, seed %d: before they part there is %v", param, seed, d)
			}
		}
	}
}

func TestPartNarrowsALongStrideOfEventsToOne(t *testing.T) {
	const source = `model("Late")
when = param("when", 0)
world = state(n = 0, bell = 0)
ballast = cells("ballast", grid(512, 512), x0 = 0.0)
def count():
    world.n += 1
    world.bell += int(world.n == when)
    emit(count, after = 1.0)
setup(lambda: emit(count))
`
	origin := interpreted(t, source)
	origin.Setting.Reference = false
	plain := begin(t, origin)
	origin.Model = must[*load.Model](t)(origin.Model.With(t.Context(), map[string]ir.Value{"when": ir.Int(1234567)}))
	// A hash of the ballast at each event would take minutes.
	d := must[*record.Difference](t)(record.Part(t.Context(), plain, begin(t, origin), record.Never))
	if got, want := fmt.Sprint(d), "at step 1234567, world[0].world.bell is 0 against 1"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestAFaultInOneRunIsADifferenceAndInBothIsNot(t *testing.T) {
	origin := interpreted(t, clinic)
	runs := [3]*record.Run{begin(t, origin), begin(t, origin), begin(t, origin)}
	for i, run := range runs {
		if runTo(t, run, 30); i > 0 && run.Submit(t.Context(), feed(0)) == nil {
			t.Fatal("dividing by zero is no fault")
		}
	}
	if d := must[*record.Difference](t)(record.Part(t.Context(), runs[0], runs[1], 100)); d == nil || d.Step != 31 || d.Field != "fault" || d.A != (ir.Value{}) {
		t.Errorf("one fault gives %v", d)
	}
	if d := must[*record.Difference](t)(record.Part(t.Context(), runs[1], runs[2], 100)); d != nil {
		t.Errorf("the same fault twice gives %v", d)
	}
}

func TestEachPartOfAStateIsNamed(t *testing.T) {
	waiting := begin(t, interpreted(t, clinic))
	runTo(t, waiting, 60)
	roads := begin(t, originOf(t, "dijkstra", map[string]string{"size": "5"}))
	heat := begin(t, originOf(t, "gray-scott", map[string]string{"size": "16"}))
	alter := func(kind, field string, at int) func(*engine.Snapshot) {
		return func(s *engine.Snapshot) {
			_, column := columnOf(s, kind, field)
			column.Data[at] ^= 1
		}
	}
	patients, _ := columnOf(stateOf(t, waiting), "patients", "seen")
	agenda := stateOf(t, waiting).Agenda
	last := len(agenda.Tasks) - 1
	edges := stateOf(t, roads).Kinds[len(stateOf(t, roads).Kinds)-1].Name
	for _, c := range []struct {
		run    *record.Run
		change func(*engine.Snapshot)
		place  string
	}{
		{waiting, func(s *engine.Snapshot) { s.Now++ }, "run.time"},
		{waiting, func(s *engine.Snapshot) { s.Steps++ }, "run.step"},
		{waiting, alter("world", "world.marks", 16), "world[0].world.marks[2]"},
		{waiting, alter("patients", "stage", 1), fmt.Sprintf("patients[%d].stage", patients.ID(1))},
		{waiting, func(s *engine.Snapshot) { s.Kinds[1].Count-- }, fmt.Sprintf("patients[%d].exists", patients.ID(int(patients.Count)-1))},
		{waiting, func(s *engine.Snapshot) { s.Kinds[1].NextID++ }, "counters[1].next_id (patients)"},
		{waiting, func(s *engine.Snapshot) { s.Kinds[1].Name = "guests" }, "patients.exists"},
		{waiting, func(s *engine.Snapshot) { s.Agenda.Tasks[1].Due++ }, "agenda[1].due (" + agenda.Tasks[1].Event + ")"},
		{waiting, func(s *engine.Snapshot) { s.Agenda.Tasks[last].Luck++ }, fmt.Sprintf("agenda[%d].luck (%s)", last, agenda.Tasks[last].Event)},
		{waiting, func(s *engine.Snapshot) { s.Agenda.Resources[0].Waited++ }, "resources[0].waited (world[0].doctors)"},
		{waiting, func(s *engine.Snapshot) { s.Agenda.Resources[0].Requests[1].Priority++ }, "requests[1].priority (world[0].doctors)"},
		{roads, alter(edges, "weight", 8*3), edges + "[3].weight"},
		{heat, alter("dish", "u", 0), "dish[0].u"},
	} {
		changed := stateOf(t, c.run)
		if d := record.FirstDifference(stateOf(t, c.run), changed); d != nil {
			t.Fatalf("a state differs from itself %v", d)
		}
		c.change(changed)
		d := record.FirstDifference(stateOf(t, c.run), changed)
		if d == nil || d.Place() != c.place {
			t.Errorf("got %v, want %s", d, c.place)
		} else if a, b := d.Bits(); d.Kind == "dish" && (a == b || a[:len(a)-1] != b[:len(b)-1]) {
			t.Errorf("the lowest bit was flipped, and the bits are %s and %s", a, b)
		}
	}
}

func TestMinusZeroIsNoDifference(t *testing.T) {
	run := begin(t, originOf(t, "queue", nil))
	changed := stateOf(t, run)
	_, column := columnOf(changed, "world", "world.time_inside")
	column.Data[7] = 0x80
	if d := record.FirstDifference(stateOf(t, run), changed); d != nil {
		t.Error(d)
	}
}
