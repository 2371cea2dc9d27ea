package engine_test

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/orrery/orrery"
	"github.com/orrery/orrery/internal/engine"
	"github.com/orrery/orrery/internal/lang"
	"github.com/orrery/orrery/internal/load"
	"github.com/orrery/orrery/internal/modeltest"
	"github.com/orrery/orrery/internal/record"
	"github.com/orrery/orrery/ir"
)

// Guests come at 0, 1 and 2 for 4, 2 and 1 units, so they are served at 0, 4 and 6.
// The line is 1 long from 1, 2 from 2, 1 from 4 and empty from 6. The desk is free from 7.
const threeGuests = `
model("Desk", warmup = param("warmup", 0.0))
desk = resource("desk", 1)
def guest(stay):
    acquire(desk)
    wait(stay)
    release(desk)
def begin():
    emit(guest, 4.0)
    emit(guest, 2.0, at = 1)
    emit(guest, 1.0, at = 2)
    emit(guest, 1.0, at = 100)
setup(begin)
metric("line", lambda: desk.queued, over = "time")
metric("idle", lambda: desk.busy == 0, over = "time")
metric("share", lambda: 1 / desk.queued, over = "time")
metric("wait", lambda: desk.mean_wait)
metric("use", lambda: desk.utilization)
`

const oneTeller = `
model("Teller", warmup = 50.5)
teller = resource("teller", 1)
def visit():
    acquire(teller)
    wait(exponential(1))
    release(teller)
def arrivals():
    while True:
        wait(exponential(1 / 0.6))
        emit(visit)
setup(lambda: emit(arrivals))
metric("inside", lambda: teller.queued + teller.busy, over = "time")
metric("line", lambda: teller.queued, over = "time")
metric("busy", lambda: teller.busy, over = "time")
metric("clock", lambda: now(), over = "time")
metric("wait", lambda: teller.mean_wait)
metric("use", lambda: teller.utilization)
`

func startSource(t *testing.T, source string, params map[string]ir.Value, setting load.Setting) *load.Run {
	t.Helper()
	model, err := load.Loader{Registry: orrery.Registry()}.Source(t.Context(), "means.star", []byte(source))
	must(t, err)
	model, err = model.With(t.Context(), params)
	must(t, err)
	run, err := model.Start(t.Context(), setting)
	must(t, err)
	t.Cleanup(run.Close)
	return run
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func metricsAt(t *testing.T, run *load.Run, time float64) string {
	t.Helper()
	must(t, run.Run(t.Context(), engine.Limit{Steps: -1, Until: time}))
	var values []string
	for i := range run.Program().Metrics {
		values = append(values, run.Metric(i).String())
	}
	return strings.Join(values, " ")
}

func TestMeansOverTimeAndTheWarmUpAreAsWorkedOutByHand(t *testing.T) {
	for _, c := range []struct {
		warmup, until float64
		want          string
	}{
		{0, 0, "0.0 0.0 None 0.0 0.0"},
		{0, 4, "1.25 0.0 0.6666666666666666 1.5 1.0"},
		{0, 10, "0.7 0.3 0.8 2.3333333333333335 0.7"},
		{3, 2.5, "None None None 0.0 0.0"},
		{3, 11, "0.5 0.5 0.8333333333333334 3.5 0.5"},
		{4, 12, "0.25 0.625 1.0 3.5 0.375"}, // the wait that ends at 4 counts
		{5, 13, "0.125 0.75 1.0 4.0 0.25"},
	} {
		for _, reference := range []bool{false, true} {
			params, setting := map[string]ir.Value{"warmup": ir.Float(c.warmup)}, load.Setting{Reference: reference}
			if got := metricsAt(t, startSource(t, threeGuests, params, setting), c.until); got != c.want {
				t.Errorf("from %v to %v the metrics are %s, want %s", c.warmup, c.until, got, c.want)
			}
			gauges := metricsAt(t, startSource(t, strings.ReplaceAll(threeGuests, `, over = "time"`, ""), params, setting), c.until)
			if got, want := fmt.Sprint(strings.Fields(gauges)[3:]), fmt.Sprint(strings.Fields(c.want)[3:]); got != want {
				t.Errorf("from %v to %v with no means the gauges are %s, want %s", c.warmup, c.until, got, want)
			}
		}
	}
}

func TestAMeanOverTicksWeighsEventsAndIntentsBetweenThem(t *testing.T) {
	run := startSource(t, `
model("Steps", dt = 2)
world = state(level = 0)
def rise():
    world.level += 1
rule(rise)
setup(lambda: emit(rise, at = 1))
metric("level", lambda: world.level, over = "time")`, nil, load.Setting{})
	// The level is 0 until 1, 1 until 2, and 2 until 4. It is then set to 8, until 6.
	early := metricsAt(t, run, 4)
	must(t, run.SetField("", []int64{0}, run.World().Fields()[0].Name, ir.Int(8)))
	if late := metricsAt(t, run, 6); early != "1.25" || late != "3.5" {
		t.Errorf("the means are %s and %s, want 1.25 and 3.5", early, late)
	}
}

func TestOneTellerKeepsAsManyInsideAsTheoryAndLittlesLawSay(t *testing.T) {
	const rate = 0.6
	run := startSource(t, oneTeller, nil, load.Setting{Seed: 1})
	metricsAt(t, run, 500_000)
	modeltest.Near(t, "the number inside", run.Metric(0).Float(), rate/(1-rate), 0.03) // its standard error is 0.8%
	modeltest.Near(t, "the line", run.Metric(1).Float(), rate*run.Metric(4).Float(), 0.005)
	modeltest.Near(t, "the number served", run.Metric(2).Float(), run.Metric(5).Float(), 1e-9)
}

func TestAMeanIsTheSameHoweverARunIsSlicedSavedOrRewound(t *testing.T) {
	const end = 200
	whole := startSource(t, oneTeller, nil, load.Setting{Seed: 1})
	want := metricsAt(t, whole, end)
	random := rand.New(rand.NewPCG(1, 2))
	run := startSource(t, oneTeller, nil, load.Setting{Seed: 1, Reference: true})
	for run.Time() < end {
		before, err := run.Snapshot()
		must(t, err)
		metricsAt(t, run, run.Time()+20)
		must(t, run.Restore(before))
		must(t, run.Run(t.Context(), engine.Limit{Steps: run.Steps() + random.Int64N(4), Until: min(run.Time()+random.ExpFloat64(), end)}))
	}
	if got := metricsAt(t, run, end); got != want || run.Hash() != whole.Hash() {
		t.Errorf("in slices the metrics are %s, and in one piece %s", got, want)
	}
	var save bytes.Buffer
	must(t, record.WriteSave(&save, run))
	origin, err := record.ReadSave(t.Context(), &save, load.Loader{Registry: orrery.Registry()})
	must(t, err)
	resumed, err := record.Start(t.Context(), origin)
	must(t, err)
	defer resumed.Close()
	if got, want := metricsAt(t, resumed.Sim(), 2*end), metricsAt(t, whole, 2*end); got != want {
		t.Errorf("from a save the metrics are %s, and in one piece %s", got, want)
	}
}

func TestMeansAndTheWarmUpComeBackFromSource(t *testing.T) {
	source, err := lang.Source(startSource(t, threeGuests, nil, load.Setting{}).Model.IR)
	must(t, err)
	again := startSource(t, string(source), map[string]ir.Value{"warmup": ir.Float(5)}, load.Setting{})
	if got, want := metricsAt(t, again, 13), "0.125 0.75 1.0 4.0 0.25"; got != want {
		t.Errorf("the metrics are %s, want %s, of\n%s", got, want, source)
	}
}

func TestAWarmUpIsNeverNegativeAndStaysAsItBegan(t *testing.T) {
	run := startSource(t, threeGuests, nil, load.Setting{})
	if err := run.SetParam(0, ir.Float(math.Pi)); err == nil {
		t.Error("the warm-up changed within a run")
	}
	model, err := run.Model.With(t.Context(), map[string]ir.Value{"warmup": ir.Float(-1)})
	must(t, err)
	if _, err := model.Start(t.Context(), load.Setting{}); err == nil || !strings.Contains(err.Error(), "a warm-up cannot last -1") {
		t.Errorf("a negative warm-up gives %v", err)
	}
}
