package main

import (
	"context"
	"fmt"
	"math"
	"strconv"
	"time"

	"github.com/orrery/orrery"
)

// toTheEnd is the steps of a job that runs until it has no events.
const toTheEnd = math.MaxInt64

// timeInside is around the 10 of theory. So near full load, a mean settles slowly.
var timeInside = band{8.5, 11.5}

func eventRows(w *workshop) []row {
	return []row{
		{"bank", "M/M/1 queue at 0.9 of full load, 300,000 customers", "SimPy", faster(30), raceBank},
		{"dijkstra", "Dijkstra, 1000² lattice, the search alone", "SciPy", faster(1), w.raceDijkstra},
	}
}

func bank(customers int) job {
	return job{
		model: "bank.star", params: map[string]any{"customers": customers, "arrival_rate": 0.9}, steps: toTheEnd,
		metric: "mean_time", healthy: timeInside,
	}
}

func raceBank() (figures, error) {
	const customers = 300_000
	everyone := band{customers, customers}
	ours := bank(customers).side(func(sim *orrery.Sim) error { return everyone.check(sim.Metric("served").Float()) })
	return racePython(ours, []band{everyone, timeInside}, "bank.py", strconv.Itoa(customers), "0.9")
}

// raceDijkstra gives SciPy our graph, and both must find the same sum of distances.
func (w *workshop) raceDijkstra() (figures, error) {
	paths := job{model: "lattice-paths.star"}
	search := func(then func(*orrery.Sim) error) (time.Duration, error) {
		sim, err := paths.start()
		if err != nil {
			return 0, err
		}
		defer sim.Close()
		began := time.Now()
		if err := sim.Run(context.Background(), toTheEnd); err != nil {
			return 0, err
		}
		return time.Since(began), then(sim)
	}
	var path string
	var total band
	_, err := search(func(sim *orrery.Sim) (err error) {
		edges := sim.Kind("towns").Edges()
		weight := 0.0
		for _, edge := range edges {
			weight += edge.Weight
		}
		if err := (band{5.49, 5.51}).check(weight / float64(len(edges))); err != nil {
			return fmt.Errorf("the mean weight: %w", err)
		}
		total = about(sim.Metric("total").Float())
		path, err = w.share("edges", edges)
		return err
	})
	if err != nil {
		return figures{}, err
	}
	ours := func() (time.Duration, error) {
		return search(func(sim *orrery.Sim) error { return total.check(sim.Metric("total").Float()) })
	}
	return racePython(ours, []band{total}, "paths.py", path)
}
