package scheduling_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/orrery/orrery"
	"github.com/orrery/orrery/internal/modeltest"
)

var schedulers = []string{"round-robin", "edf", "priority"}

// schedule starts a model on rows of arrival, work, deadline and priority.
func schedule(t *testing.T, model *orrery.Model, rows string, quantum float64) *orrery.Sim {
	t.Helper()
	path := filepath.Join(t.TempDir(), "jobs.csv")
	if err := os.WriteFile(path, []byte("arrival,work,deadline,priority\n"+rows), 0o666); err != nil {
		t.Fatal(err)
	}
	sim, err := model.Start(t.Context(), orrery.Options{Inputs: map[string]string{"jobs": path}, Params: params{"quantum": quantum}, Backend: orrery.Reference})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(sim.Close)
	return sim
}

func runUntil(t *testing.T, sim *orrery.Sim, time float64) *orrery.Sim {
	t.Helper()
	if err := sim.RunUntil(t.Context(), time); err != nil {
		t.Fatal(err)
	}
	return sim
}

func fieldOf(sim *orrery.Sim, name string) []float64 {
	jobs := sim.Kind("jobs")
	values := make([]float64, jobs.Len())
	for _, field := range jobs.Fields() {
		if field.Name == name {
			field.Numbers(values, 0)
		}
	}
	return values
}

// Each chart has a letter for each unit of time: the initial of the job in jobs.csv that runs.
func TestTheSchedulersMatchFinishTimesWorkedOutOnPaper(t *testing.T) {
	for _, c := range []struct {
		model           string
		quantum, missed float64
		finish          []float64
	}{
		{"round-robin", 3, 5, []float64{21, 19, 8, 14, 22, 20, 31, 30}}, // bbbcccmmbbbvvvsssccabs...rrrppr
		{"edf", 1, 0, []float64{22, 9, 12, 7, 16, 10, 31, 28}},          // bcccvvvccammssssbbbbbb...rpprrr
		{"priority", 1, 3, []float64{22, 16, 4, 12, 10, 11, 29, 31}},    // bcmmvvssssavccccbbbbbb...rrrrpp
	} {
		run := modeltest.Start(t, modeltest.Load(t, c.model), 1, params{"quantum": c.quantum}).Advance(toTheEnd)
		if got := run.Field("jobs", "finish"); !slices.Equal(got, c.finish) || run.Number("missed") != c.missed {
			t.Errorf("%s: the jobs finish at %v and %v miss, want %v and %v", c.model, got, run.Number("missed"), c.finish, c.missed)
		}
	}
}

func TestNoSchedulerIdlesWithWorkWaitingOrRunsTwoJobs(t *testing.T) {
	const waiting, running = 1, 2
	for seed, name := range schedulers {
		random, rows, at, end := rand.New(rand.NewPCG(uint64(seed), 1)), "", 0.0, 0.0
		for range 60 {
			at += float64(random.IntN(20)) / 4
			work := float64(1+random.IntN(16)) / 4
			rows, end = rows+fmt.Sprintf("%v,%v,%v,%d\n", at, work, at+float64(random.IntN(30)), random.IntN(4)), max(end, at)+work
		}
		sim := schedule(t, modeltest.Load(t, name), rows, 0.75)
		for time := 0.0; time < end; time += 0.25 {
			var count [4]int
			for _, state := range fieldOf(runUntil(t, sim, time), "state") {
				count[int(state)]++
			}
			if count[running] > 1 || count[running] == 0 && count[waiting] > 0 {
				t.Fatalf("%s at time %v: %d run and %d wait", name, time, count[running], count[waiting])
			}
		}
		if runUntil(t, sim, math.Inf(1)).Time() != end || sim.Metric("done").Int() != 60 {
			t.Errorf("%s did %v jobs by time %v, want 60 by %v", name, sim.Metric("done"), sim.Time(), end)
		}
	}
}

func TestRoundingEarnsAJobNoFurtherTurn(t *testing.T) {
	sim := runUntil(t, schedule(t, modeltest.Load(t, "round-robin"), "0,0.8,9,0\n0,5,9,0\n", 0.1), math.Inf(1))
	modeltest.Near(t, "the first finish", fieldOf(sim, "finish")[0], 1.5, 1e-9)
}

// A task releases a job in each period, due at its end.
type task struct{ work, period int }

// cycle is a multiple of every period.
const cycle = 120

// misses runs a cycle of tasks. The shortest period has the first priority.
func misses(t *testing.T, model *orrery.Model, tasks []task) int64 {
	t.Helper()
	rows := ""
	for _, task := range tasks {
		for at := 0; at < cycle; at += task.period {
			rows += fmt.Sprintf("%d,%d,%d,%d\n", at, task.work, at+task.period, task.period)
		}
	}
	return runUntil(t, schedule(t, model, rows, 1), math.Inf(1)).Metric("missed").Int()
}

// tasksAt draws four tasks, whose work in a cycle is exactly so much.
func tasksAt(random *rand.Rand, work int) []task {
	for {
		tasks, total := make([]task, 4), 0
		for i := range tasks {
			period := []int{6, 8, 10, 12, 15, 20, 24, 30, 40}[random.IntN(9)]
			tasks[i] = task{1 + random.IntN(period/2), period}
			total += tasks[i].work * cycle / period
		}
		if total == work {
			return tasks
		}
	}
}

func TestEDFMissesNothingUpToFullLoadAndRateMonotonicUnderItsBound(t *testing.T) {
	edf, fixed, random := modeltest.Load(t, "edf"), modeltest.Load(t, "priority"), rand.New(rand.NewPCG(1, 1))
	var missedWhenFull int64
	for range 12 {
		bound, full, over := tasksAt(random, int(cycle*4*(math.Pow(2, 0.25)-1))), tasksAt(random, cycle), tasksAt(random, cycle+1)
		if n := misses(t, fixed, bound); n > 0 {
			t.Errorf("rate-monotonic missed %d of %v", n, bound)
		}
		if n, m := misses(t, edf, full), misses(t, edf, over); n > 0 || m == 0 {
			t.Errorf("EDF missed %d of %v at full load, and %d of %v above it", n, full, m, over)
		}
		missedWhenFull += misses(t, fixed, full)
	}
	if missedWhenFull == 0 {
		t.Error("rate-monotonic missed nothing at full load, so these tasks are too easy")
	}
}
