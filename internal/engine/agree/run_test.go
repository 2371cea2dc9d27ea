package agree

import (
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"strconv"
	"testing"

	"github.com/orrery/orrery"
	"github.com/orrery/orrery/internal/engine"
	"github.com/orrery/orrery/internal/load"
	"github.com/orrery/orrery/ir"
	"github.com/orrery/orrery/plugin"
)

var (
	reference   = load.Setting{Seed: 1, Threads: 1, Reference: true}
	compiled    = load.Setting{Seed: 1, Threads: 1}
	compiledTwo = load.Setting{Seed: 1, Threads: 2}
	everyWay    = []load.Setting{reference, {Seed: 1, Threads: 2, Reference: true}, compiled, compiledTwo}
)

func nameOf(s load.Setting) string {
	if s.Reference {
		return fmt.Sprintf("reference, %d threads", s.Threads)
	}
	return fmt.Sprintf("compiled, %d threads", s.Threads)
}

// randomModels is how many models the main test writes. The others scale with it.
func randomModels(t *testing.T) int {
	t.Helper()
	text := os.Getenv("ORRERY_RANDOM_MODELS")
	if text == "" {
		return 180
	}
	n, err := strconv.Atoi(text)
	if err != nil || n < 1 {
		t.Fatalf("ORRERY_RANDOM_MODELS must be a positive number, not %q", text)
	}
	return n
}

// forSeeds runs a subtest for each seed, and prints the source of any that fails.
// It reports whether -run let all of them run.
func forSeeds(t *testing.T, count int, write func(seed int) string, check func(t *testing.T, source string)) bool {
	t.Helper()
	ran := 0
	for seed := range count {
		t.Run(strconv.Itoa(seed), func(t *testing.T) {
			ran++
			source, returned := write(seed), false
			defer func() {
				if t.Failed() || !returned && !t.Skipped() {
					t.Logf("seed %d:\n%s", seed, source)
				}
			}()
			check(t, source)
			returned = true
		})
	}
	return ran == count
}

func open(t *testing.T, source string, more ...plugin.Plugin) *load.Model {
	t.Helper()
	model, err := load.Loader{Registry: orrery.Registry(more...)}.Source(t.Context(), "test.star", []byte(source))
	if err != nil {
		t.Fatal(err)
	}
	return model
}

// openRandom skips a model with a fault so plain that the analyser refuses it.
func openRandom(t *testing.T, source string) *load.Model {
	t.Helper()
	model, err := load.Loader{Registry: orrery.Registry()}.Source(t.Context(), "test.star", []byte(source))
	diagnostics, _ := errors.AsType[ir.Diagnostics](err)
	for _, d := range diagnostics {
		if d.Code == "index-out-of-range" {
			t.Skip(d.Message)
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	return model
}

func start(t *testing.T, model *load.Model, setting load.Setting) *load.Run {
	t.Helper()
	run, err := model.Start(t.Context(), setting)
	if err != nil {
		t.Fatalf("%s: %v", nameOf(setting), err)
	}
	t.Cleanup(run.Close)
	return run
}

func upTo(steps int64) engine.Limit { return engine.Limit{Steps: steps, Until: math.Inf(1)} }

// A history is the hash and metrics after set-up and each step, and the fault
// that ended it, if any.
type history struct {
	steps []string
	err   error
}

func (h history) lines() []string { return append(slices.Clone(h.steps), fmt.Sprint("error: ", h.err)) }

func follow(t *testing.T, model *load.Model, setting load.Setting, steps int64) history {
	t.Helper()
	run, err := model.Start(t.Context(), setting)
	if err != nil {
		return history{err: err}
	}
	defer run.Close()
	var h history
	for step := range steps + 1 {
		if h.err = run.Run(t.Context(), upTo(step)); h.err != nil {
			break
		}
		line := fmt.Sprintf("hash %016x", run.Hash())
		for i, metric := range model.Program.Metrics {
			line += fmt.Sprintf(", %s %v", metric.Name, run.Metric(i))
		}
		h.steps = append(h.steps, line)
	}
	return h
}

// agree fails the test unless all settings give one history, and returns it.
func agree(t *testing.T, model *load.Model, steps int64, settings ...load.Setting) history {
	t.Helper()
	first := follow(t, model, settings[0], steps)
	want := first.lines()
	for _, setting := range settings[1:] {
		for step, got := range follow(t, model, setting, steps).lines() {
			if got != want[step] {
				t.Fatalf("step %d differs\n%s: %s\n%s: %s", step, nameOf(settings[0]), want[step], nameOf(setting), got)
			}
		}
	}
	return first
}
