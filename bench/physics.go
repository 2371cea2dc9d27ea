package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/orrery/orrery"
	"github.com/orrery/orrery/internal/engine"
)

const physicsSteps = 640

func physicsRows(w *workshop) []row {
	const exact, simd = "Rapier deterministic", "Rapier SIMD"
	const pyramid, heap = "A pyramid of 465 cubes, 640 steps", "1,000 cubes tumbling, 640 steps"
	one := func() yard { return pyramids(1) }
	return []row{
		{"physics-pyramid", pyramid, exact, faster(1.5), w.raceRapier(one, "deterministic")},
		{"physics-pyramid-simd", pyramid, simd, faster(1), w.raceRapier(one, "simd")},
		{"physics-tumble", heap, exact, faster(1.5), w.raceRapier(tumble, "deterministic")},
		{"physics-tumble-simd", heap, simd, faster(1), w.raceRapier(tumble, "simd")},
		{"physics-threads", heap + ", two threads", "one thread", faster(1.5), w.raceTumblingThreads},
		{"physics-save", "Save 1,000 fallen cubes in memory", exact, faster(1), w.raceSnapshots("save")},
		{"physics-restore", "Restore 1,000 fallen cubes in memory", exact, faster(1), w.raceSnapshots("restore")},
		{"physics-sleep", "A step of 10,000 sleeping bodies", "", under(200, "µs"), w.sleepingStep},
		{"physics-tenfold", "Ten pyramids, 128 steps", "one", within(13), w.raceTenPyramids},
	}
}

// rapier is the side of peers/rapier.mjs. It installs that build in the user's cache folder.
func rapier(build, task string, j job) (side, error) {
	if err := errors.Join(needDebian("node", "nodejs"), needDebian("npm", "npm")); err != nil {
		return nil, err
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return nil, fmt.Errorf("%w: %w", errSkipped, err)
	}
	folder, name := filepath.Join(cache, "orrery", "rapier"), "@dimforge/rapier3d-"+build+"-compat"
	installed := filepath.Join(folder, "node_modules", name)
	if _, err := os.Stat(installed); err != nil {
		fmt.Fprintln(os.Stderr, "installing", name, "in", folder)
		if _, err := execute("npm", "install", "--prefix", folder, "--ignore-scripts", "--no-audit", "--no-fund", name); err != nil {
			return nil, fmt.Errorf("%w: %w", errSkipped, err)
		}
	}
	return func() (time.Duration, error) {
		done, err := execute("node", "bench/peers/rapier.mjs", installed, task, j.model, strconv.FormatInt(j.steps, 10))
		if err != nil {
			return 0, err
		}
		return readReport(string(done.output), []band{onTheGround, j.healthy})
	}, nil
}

func noneLost(sim *orrery.Sim) error { return onTheGround.check(sim.Metric("lowest").Float()) }

func (w *workshop) raceRapier(scene func() yard, build string) func() (figures, error) {
	return func() (figures, error) {
		j, err := w.lay(scene(), physicsSteps)
		if err != nil {
			return figures{}, err
		}
		theirs, err := rapier(build, "step", j)
		if err != nil {
			return figures{}, err
		}
		return race(j.side(noneLost), theirs)
	}
}

func (w *workshop) raceTumblingThreads() (figures, error) {
	j, err := w.lay(tumble(), physicsSteps)
	if err != nil {
		return figures{}, err
	}
	return j.raceThreads()
}

func (w *workshop) raceTenPyramids() (figures, error) {
	ten, err := w.lay(pyramids(10), 128)
	if err != nil {
		return figures{}, err
	}
	one, err := w.lay(pyramids(1), 128)
	if err != nil {
		return figures{}, err
	}
	return race(ten.side(noneLost), one.side(noneLost))
}

// raceSnapshots times the task "save" or "restore", once the cubes lie in a heap. Each
// side takes its best of 20. A step after a restore must give the hash that it gave before.
func (w *workshop) raceSnapshots(task string) func() (figures, error) {
	return func() (figures, error) {
		j, err := w.lay(tumble(), physicsSteps/2)
		if err != nil {
			return figures{}, err
		}
		theirs, err := rapier("deterministic", task, j)
		if err != nil {
			return figures{}, err
		}
		run, err := recorded{model: j.model}.start()
		if err != nil {
			return figures{}, err
		}
		defer run.Close()
		if err := advance(run, j.steps); err != nil {
			return figures{}, err
		}
		return race(func() (time.Duration, error) { return bestSnapshot(run.Sim().Sim, task) }, theirs)
	}
}

func bestSnapshot(sim *engine.Sim, task string) (time.Duration, error) {
	var times []time.Duration
	hashes := map[uint64]bool{}
	for range 20 {
		began := time.Now()
		snap, err := sim.Snapshot()
		took := time.Since(began)
		if err == nil {
			err = sim.Run(context.Background(), engine.Limit{Steps: sim.Steps() + 1, Until: math.Inf(1)})
		}
		if err != nil {
			return 0, err
		}
		if hashes[sim.Hash()] = true; len(hashes) > 1 {
			return 0, errors.New("the run went another way after a restore")
		}
		began = time.Now()
		if err := sim.Restore(snap); err != nil {
			return 0, err
		}
		if task == "restore" {
			took = time.Since(began)
		}
		times = append(times, took)
	}
	return slices.Min(times), nil
}

func (w *workshop) sleepingStep() (figures, error) {
	const settling, timed = 128, 1000
	y := sleepers()
	j, err := w.lay(y, settling)
	if err != nil {
		return figures{}, err
	}
	sim, err := j.start()
	if err != nil {
		return figures{}, err
	}
	defer sim.Close()
	var times []float64
	for _, steps := range []int64{settling, timed, timed, timed} {
		began := time.Now()
		if err := sim.Run(context.Background(), steps); err != nil {
			return figures{}, err
		}
		times = append(times, 1000*milliseconds(time.Since(began))/float64(steps))
		if asleep := sim.Metric("asleep").Float(); asleep != float64(len(y.cubes)) {
			return figures{}, fmt.Errorf("%v of %d bodies are asleep", asleep, len(y.cubes))
		}
	}
	if sim.Steps() != settling+3*timed {
		return figures{}, fmt.Errorf("the run stopped at step %d", sim.Steps())
	}
	return figures{ours: slices.Min(times[1:])}, noneLost(sim)
}
