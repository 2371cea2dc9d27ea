package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/orrery/orrery"
	"github.com/orrery/orrery/internal/engine"
	"github.com/orrery/orrery/internal/load"
	"github.com/orrery/orrery/internal/record"
)

// A recorded is a built-in model that is run with a history.
type recorded struct {
	model  string
	params map[string]string
	steps  int64
}

func replayRows() []row {
	const unlogged = "no log"
	size256 := map[string]string{"size": "256"}
	return []row{
		{"log-life", "Life 256², 10,000 steps, with a log", unlogged, within(1.1), recorded{"life", size256, 10_000}.raceLogging},
		{"log-boids", "600 boids, 100 steps, with a log", unlogged, within(1.1), recorded{"boids", nil, 100}.raceLogging},
		{"log-queue", "Bank queue, 1,000,000 events, with a log", unlogged, within(1.1), recorded{"queue", map[string]string{"customers": "1000000"}, 1_000_000}.raceLogging},
		{"seek", "Slowest of 100 seeks in 100,000 steps of Life 256²", "", under(50, "ms"), recorded{"life", size256, 100_000}.slowestSeek},
	}
}

func (r recorded) start() (*record.Run, error) {
	ctx := context.Background()
	model, err := load.Loader{Registry: orrery.Registry(), Params: r.params}.Open(ctx, r.model)
	if err != nil {
		return nil, err
	}
	inputs, err := model.Inputs(nil)
	if err != nil {
		return nil, err
	}
	run, err := record.Start(ctx, record.Origin{Model: model, Setting: load.Setting{Seed: 1, Inputs: inputs, Threads: 1}})
	if err != nil {
		return nil, err
	}
	return run, run.Sim().PrepareRules()
}

func advance(run *record.Run, step int64) error {
	err := run.Advance(context.Background(), engine.Limit{Steps: step, Until: math.Inf(1)})
	if err == nil && run.Sim().Steps() != step {
		return fmt.Errorf("the run stopped at step %d of %d", run.Sim().Steps(), step)
	}
	return err
}

// raceLogging times the steps, and for ours the whole log too, but not the disk.
func (r recorded) raceLogging() (figures, error) {
	hashes := map[uint64]bool{}
	timed := func(work func(*record.Run) error) side {
		return func() (time.Duration, error) {
			run, err := r.start()
			if err != nil {
				return 0, err
			}
			defer run.Close()
			began := time.Now()
			err = work(run)
			took := time.Since(began)
			if hashes[run.Sim().Hash()] = true; len(hashes) > 1 {
				return 0, errors.New("the runs end with different hashes")
			}
			return took, err
		}
	}
	logged := func(run *record.Run) error {
		log, err := record.NewLogWriter(io.Discard, run, 0)
		if err != nil {
			return err
		}
		err = advance(run, r.steps)
		return errors.Join(err, log.Finish(err))
	}
	return race(timed(logged), timed(func(run *record.Run) error { return advance(run, r.steps) }))
}

// slowestSeek visits one step of each hundredth of a run, in a random order, and
// checks each against the hash that the run had there. A step's time is the best
// of three visits.
func (r recorded) slowestSeek() (figures, error) {
	run, err := r.start()
	if err != nil {
		return figures{}, err
	}
	defer run.Close()
	run.KeepKeyframes(record.DefaultBudget, 0)
	const stops = 100
	luck := rand.New(rand.NewPCG(1, 2))
	var steps [stops]int64
	var hashes [stops]uint64
	var best [stops]float64
	for i := range steps {
		steps[i], best[i] = int64(i)*r.steps/stops+luck.Int64N(r.steps/stops), math.Inf(1)
		if err := advance(run, steps[i]); err != nil {
			return figures{}, err
		}
		hashes[i] = run.Sim().Hash()
	}
	if err := advance(run, r.steps); err != nil {
		return figures{}, err
	}
	for _, visit := range luck.Perm(3 * stops) {
		i, began := visit%stops, time.Now()
		if err := run.Seek(context.Background(), steps[i]); err != nil {
			return figures{}, err
		}
		if best[i] = min(best[i], milliseconds(time.Since(began))); run.Sim().Hash() != hashes[i] {
			return figures{}, fmt.Errorf("a seek to step %d gave another state", steps[i])
		}
	}
	kept, size := run.Keyframes()
	return figures{ours: slices.Max(best[:]), note: fmt.Sprintf("%d keyframes, %.1f MiB", len(kept), float64(size)/(1<<20))}, nil
}
