package record_test

import (
	"math"
	"testing"

	"github.com/orrery/orrery"
	"github.com/orrery/orrery/internal/engine"
	"github.com/orrery/orrery/internal/engine/agree/randommodel"
	"github.com/orrery/orrery/internal/load"
	"github.com/orrery/orrery/internal/record"
)

func to(step int64) engine.Limit { return engine.Limit{Steps: step, Until: math.Inf(1)} }

func must[T any](t *testing.T) func(T, error) T {
	return func(value T, err error) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func compile(t *testing.T, source string) *load.Model {
	t.Helper()
	return must[*load.Model](t)(load.Loader{Registry: orrery.Registry()}.Source(t.Context(), "test.star", []byte(source)))
}

// straight returns the hash after each step of a run that is never disturbed,
// up to its end or its first fault.
func straight(t *testing.T, origin record.Origin, steps int64) (hashes []uint64) {
	t.Helper()
	sim, err := origin.Start(t.Context())
	if err != nil {
		return nil
	}
	defer sim.Close()
	for step := int64(0); step <= steps && sim.Run(t.Context(), to(step)) == nil && sim.Steps() == step; step++ {
		hashes = append(hashes, sim.Hash())
	}
	return hashes
}

func TestSeekingAndResumingRandomModelsEqualsTheStraightRun(t *testing.T) {
	travelled := 0
	for seed := range 48 {
		source := randommodel.Source(seed)
		origin := record.Origin{Model: compile(t, source), Setting: load.Setting{Seed: 1, Reference: true}}
		steps := int64(60)
		if len(origin.Model.Program.Rules) > 0 {
			steps = 6
		}
		hashes := straight(t, origin, steps)
		if len(hashes) < 3 {
			continue
		}
		travelled++
		origin.Setting.Reference = seed%6 != 0
		run := must[*record.Run](t)(record.Start(t.Context(), origin))
		run.KeepKeyframes(record.DefaultBudget, 2)
		luck := seeded(seed)
		for turn := range 8 {
			step := luck.Int64N(int64(len(hashes)))
			if err := run.Seek(t.Context(), step); err != nil || run.Sim().Hash() != hashes[step] {
				t.Fatalf("seed %d: seek to step %d gave another hash (%v)\n%s", seed, step, err, source)
			}
			if turn%3 == 0 {
				fork := must[*record.Run](t)(run.Fork())
				run.Close()
				run = fork
			}
		}
		run.Close()
	}
	if travelled < 30 {
		t.Errorf("only %d models ran far enough to travel in", travelled)
	}
}
