package scheduling_test

import (
	"math"
	"os"
	"strings"
	"testing"

	"github.com/orrery/orrery"
	"github.com/orrery/orrery/internal/engine"
	"github.com/orrery/orrery/internal/load"
	"github.com/orrery/orrery/internal/modeltest"
	"github.com/orrery/orrery/ir"
	"github.com/orrery/orrery/models/scheduling"
)

type params = modeltest.Params

const toTheEnd = math.MaxInt64

func TestEveryModelIsComplete(t *testing.T) { modeltest.Complete(t, scheduling.Plugin()) }

func TestTheSchedulersDifferOnlyInTitleAndKey(t *testing.T) {
	body := func(name, key string) string {
		source, err := os.ReadFile(name + ".star")
		if err != nil {
			t.Fatal(err)
		}
		_, rest, _ := strings.Cut(string(source), "\nmodel(")
		_, rest, _ = strings.Cut(rest, "\n")
		return strings.Replace(rest, "return job."+key, "", 1)
	}
	if want := body("round-robin", "ticket"); body("edf", "deadline") != want || body("priority", "priority") != want {
		t.Error("an edit to one scheduler is missing from another")
	}
}

// meanOf averages a metric over the whole runs of several seeds.
func meanOf(t *testing.T, name, metric string, settings params) (mean float64) {
	t.Helper()
	const seeds = 4
	model := modeltest.Load(t, name)
	for seed := range uint64(seeds) {
		mean += modeltest.Start(t, model, seed, settings).Advance(toTheEnd).Number(metric) / seeds
	}
	return mean
}

func TestOneServerAtNineTenthsKeepsCustomersForTen(t *testing.T) {
	got := meanOf(t, "queue", "mean_time", params{"arrival_rate": 0.9, "servers": 1, "customers": 1_000_000})
	modeltest.Near(t, "the time inside", got, 10, 0.02)
}

func TestTwoServersMakeCustomersWaitAsErlangSaid(t *testing.T) {
	got := meanOf(t, "queue", "mean_wait", params{"arrival_rate": 1.6, "servers": 2, "customers": 400_000})
	modeltest.Near(t, "the wait", got, 1.7778, 0.02)
}

func TestTheLineIsAsLongAsLittlesLawSays(t *testing.T) {
	got := meanOf(t, "queue", "mean_queued", params{"averages": true, "warmup": 1000.0, "customers": 200_000})
	modeltest.Near(t, "the line", got, 1.6*1.7778, 0.03)
}

func TestTheBankServesEveryoneInFlatMemory(t *testing.T) {
	loader := load.Loader{Registry: orrery.Registry()}
	model, err := loader.Open(t.Context(), "testdata/bank.star")
	if err == nil {
		model, err = model.With(t.Context(), map[string]ir.Value{"customers": ir.Int(1_000_000)})
	}
	if err != nil {
		t.Fatal(err)
	}
	run, err := model.Start(t.Context(), load.Setting{Seed: 1})
	if err != nil {
		t.Fatal(err)
	}
	defer run.Close()
	usedAt := func(time float64) int64 {
		if err := run.Run(t.Context(), engine.Limit{Steps: -1, Until: time}); err != nil {
			t.Fatal(err)
		}
		return run.Arena().Used()
	}
	// The longest queue so far grows with the logarithm of time, and needs a little.
	if early, late := usedAt(12_500), usedAt(math.Inf(1)); late > early+64<<10 {
		t.Errorf("%d bytes after a hundredth of the customers, and %d after all", early, late)
	}
	modeltest.Near(t, "those served", run.Metric(0).Float(), 1_000_000, 0)
	modeltest.Near(t, "the time inside", run.Metric(1).Float(), 1/(1-0.8), 0.02)
	modeltest.Near(t, "the utilization", run.Metric(2).Float(), 0.8, 0.005)
}

// With pre-emption the chores never delay a repair, so the shop is the queue
// with a finite source, whose repairer is idle as Erlang's loss formula says.
func TestTheMachineShopMatchesTheFiniteSourceQueue(t *testing.T) {
	const machines, uptime, repair, part, chore, time = 8, 240.0, 20.0, 12.0, 45.0, 4e6
	sum, term := 1.0, 1.0
	for down := range machines {
		term *= float64(machines-down) * repair / uptime
		sum += term
	}
	idle := 1 / sum
	run := modeltest.Start(t, modeltest.Load(t, "machine-shop"), 1, nil)
	if err := run.RunUntil(t.Context(), time); err != nil {
		t.Fatal(err)
	}
	repairs := time * (1 - idle) / repair
	modeltest.Near(t, "the repairs", run.Number("repairs"), repairs, 0.02)
	modeltest.Near(t, "the parts", run.Number("parts"), repairs*uptime/part, 0.02)
	modeltest.Near(t, "the chores", run.Number("chores"), time*idle/chore, 0.02)
	modeltest.Near(t, "the interruptions", run.Number("interruptions"), time*idle*machines/uptime, 0.02)
}
