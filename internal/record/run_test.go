package record_test

import (
	"errors"
	"io"
	"reflect"
	"strings"
	"testing"

	"github.com/orrery/orrery/internal/engine"
	"github.com/orrery/orrery/internal/record"
	"github.com/orrery/orrery/ir"
)

func TestSeekEqualsTheStraightRunWhenKeyframesAreDropped(t *testing.T) {
	for _, source := range []string{meadow, clinic} {
		origin := interpreted(t, source)
		hashes := straight(t, origin, 300)
		origin.Setting.Reference = false
		run := begin(t, origin)
		const budget = 40 << 10
		run.KeepKeyframes(budget, 2)
		succeed(t, run.Advance(t.Context(), to(300)))
		if steps, size := run.Keyframes(); len(steps) < 3 || len(steps) > 100 || size > budget || steps[len(steps)-1] != 300 {
			t.Fatalf("keyframes at %v take %d bytes", steps, size)
		}
		for luck, turn := seeded(1), 0; turn < 60; turn++ {
			step := luck.Int64N(301)
			if turn < 5 {
				step = 0
			}
			if succeed(t, run.Seek(t.Context(), step)); run.Sim().Hash() != hashes[step] {
				t.Fatalf("%s: seek %d, to step %d, gave another hash", origin.Model.IR.Title, turn, step)
			}
		}
	}
}

func TestSeekingToTheStartUndoesAMoveOfTheClock(t *testing.T) {
	run := begin(t, interpreted(t, strings.Replace(clinic, "emit(doors)", "emit(doors, at = 2.0)", 1)))
	start := run.Sim().Hash()
	succeed(t, run.Advance(t.Context(), untilTime(1)))
	run.KeepKeyframes(record.DefaultBudget, 1)
	if succeed(t, run.Seek(t.Context(), 0)); run.Sim().Hash() != start {
		t.Errorf("it is at %v", run.Moment())
	}
}

func TestEachSortOfIntentChangesTheRunAndIsFollowedAgain(t *testing.T) {
	origin := interpreted(t, meadow)
	plain := straight(t, origin, 12)
	for name, intent := range map[string]record.Intent{
		"action":   feed(1),
		"param":    {Param: "births", Value: ir.Float(0.6)},
		"variable": {Field: "world.fed", Value: ir.Int(3)},
		"field":    {Field: "age", Of: "hares", IDs: []int64{0, 1}, Value: ir.Int(-20)},
		"rules":    {Rules: compile(t, strings.Replace(meadow, "me.age > 4", "me.age > 2", 1)).IR},
	} {
		run := begin(t, origin)
		run.KeepKeyframes(record.DefaultBudget, 2)
		succeed(t, run.Advance(t.Context(), to(4)))
		succeed(t, run.Submit(t.Context(), intent))
		succeed(t, run.Advance(t.Context(), to(12)))
		changed := run.Sim().Hash()
		if changed == plain[12] {
			t.Errorf("%s changed nothing", name)
		}
		for _, visit := range []struct {
			step int64
			hash uint64
		}{{4, plain[4]}, {12, changed}, {1, plain[1]}, {12, changed}} {
			if succeed(t, run.Seek(t.Context(), visit.step)); run.Sim().Hash() != visit.hash {
				t.Errorf("%s: step %d is not as it was", name, visit.step)
			}
		}
	}
}

func TestARefusalChangesNothing(t *testing.T) {
	run := begin(t, interpreted(t, meadow))
	succeed(t, run.Submit(t.Context(), record.Intent{Field: "world.fed", Value: ir.Int(1000)}))
	succeed(t, run.Advance(t.Context(), to(6)))
	succeed(t, run.Seek(t.Context(), 2))
	before := must[*engine.Snapshot](t)(run.Sim().Snapshot())
	for reason, intent := range map[string]record.Intent{
		"exactly one":    {Verb: "feed", Param: "births"},
		"no action":      {Verb: "fed"},
		"needs the arg":  {Verb: "feed"},
		"cannot be 7":    feed(7),
		"does not hold":  feed(1),
		"births":         {Param: "births", Value: ir.Float(2)},
		"shapes the run": {Param: "hares", Value: ir.Int(3)},
		"not alive":      {Field: "age", Of: "hares", IDs: []int64{0, 999}, Value: ir.Int(1)},
		"height":         {Field: "height", Of: "grass", IDs: []int64{0}, Value: ir.Int(256)},
		"does not fit":   {Rules: compile(t, strings.Replace(meadow, "age = 0", "age = 0, weight = 0", 1)).IR},
		"keep time":      {Rules: compile(t, strings.Replace(meadow, `"Meadow"`, `"Meadow", dt = 2`, 1)).IR},
	} {
		err := run.Submit(t.Context(), intent)
		if _, refused := errors.AsType[*engine.Refusal](err); !refused || !strings.Contains(err.Error(), reason) {
			t.Errorf("want a refusal with %q, got %v", reason, err)
		}
		entries, _ := run.Entries()
		if _, reached := run.Span(); reached != 6 || len(entries) != 1 || !reflect.DeepEqual(before, must[*engine.Snapshot](t)(run.Sim().Snapshot())) {
			t.Errorf("the refusal %q changed the run or its history", reason)
		}
	}
}

func TestAForkSharesThePastAndNotTheFuture(t *testing.T) {
	origin := interpreted(t, meadow)
	plain, run := straight(t, origin, 10), begin(t, origin)
	run.KeepKeyframes(record.DefaultBudget, 2)
	succeed(t, run.Advance(t.Context(), to(7)))
	succeed(t, run.Submit(t.Context(), feed(1)))
	succeed(t, run.Advance(t.Context(), to(10)))
	fed := run.Sim().Hash()
	succeed(t, run.Seek(t.Context(), 5))
	fork := must[*record.Run](t)(run.Fork())
	defer fork.Close()
	if succeed(t, fork.Seek(t.Context(), 10)); fork.Sim().Hash() != plain[10] {
		t.Error("the fork has its parent's future")
	}
	succeed(t, fork.Seek(t.Context(), 3))
	succeed(t, fork.Submit(t.Context(), record.Intent{Param: "births", Value: ir.Float(0.5)}))
	succeed(t, fork.Advance(t.Context(), to(10)))
	if succeed(t, run.Seek(t.Context(), 10)); run.Sim().Hash() != fed || fork.Sim().Hash() == plain[10] {
		t.Error("the fork's intent reached its parent, or not the fork")
	}
}

func TestASeriesFollowsARewindAndARewrite(t *testing.T) {
	origin, births := interpreted(t, meadow), record.Intent{Param: "births", Value: ir.Float(0.5)}
	run, series := begin(t, origin), record.NewSeries(100)
	run.KeepKeyframes(record.DefaultBudget, 4)
	run.Watch(series)
	succeed(t, run.Advance(t.Context(), to(20)))
	if succeed(t, run.Seek(t.Context(), 6)); len(series.Rows()) != 7 || len(series.Ahead()) != 14 {
		t.Fatalf("%d rows are behind and %d ahead", len(series.Rows()), len(series.Ahead()))
	}
	if succeed(t, run.Submit(t.Context(), births)); len(series.Ahead()) != 0 {
		t.Error("the old future is still there")
	}
	succeed(t, run.Advance(t.Context(), to(12)))

	fresh, want := begin(t, origin), record.NewSeries(100)
	fresh.Watch(want)
	succeed(t, fresh.Advance(t.Context(), to(6)))
	succeed(t, fresh.Submit(t.Context(), births))
	if succeed(t, fresh.Advance(t.Context(), to(12))); !reflect.DeepEqual(series.Rows(), want.Rows()) {
		t.Errorf("want %v, got %v", want.Rows(), series.Rows())
	}
}

func TestObserversLeaveTheHashAlone(t *testing.T) {
	for _, source := range []string{meadow, clinic} {
		alone, watched := begin(t, interpreted(t, source)), begin(t, interpreted(t, source))
		watched.KeepKeyframes(record.DefaultBudget, 1)
		watched.Watch(record.NewSeries(16))
		must[*record.LogWriter](t)(record.NewLogWriter(io.Discard, watched, 1))
		succeed(t, alone.Advance(t.Context(), to(200)))
		if succeed(t, watched.Advance(t.Context(), to(200))); alone.Sim().Hash() != watched.Sim().Hash() {
			t.Error("watching changed the run")
		}
	}
}
