package main

import (
	"fmt"
	"runtime"

	"github.com/orrery/orrery"
)

func threadRows() []row {
	life := job{
		model: "life.star", params: map[string]any{"size": 4096}, steps: 500,
		metric: "population", healthy: perCell(4096, 0.05, 0.06),
	}
	return []row{{"threads", "Life on two threads, 4096², 500 steps", "one thread", faster(1.6), life.raceThreads}}
}

// raceThreads races two threads against one. Every run must end with the same hash.
func (j job) raceThreads() (figures, error) {
	if runtime.NumCPU() < 2 {
		return figures{}, fmt.Errorf("%w: this needs two cores", errSkipped)
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	hashes := map[uint64]bool{}
	sameHash := func(sim *orrery.Sim) error {
		if hashes[sim.Hash()] = true; len(hashes) > 1 {
			return fmt.Errorf("the hash is %016x, which is not that of the run before", sim.Hash())
		}
		return nil
	}
	two := j
	two.threads = 2
	return race(two.side(sameHash), j.side(sameHash))
}
