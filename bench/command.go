package main

import (
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/orrery/orrery"
)

// commandRows measure the built command, as a user runs it: with all cores.
func commandRows(w *workshop) []row {
	life := job{
		model: "life.star", params: map[string]any{"size": 16384}, steps: 100,
		metric: "population", healthy: perCell(16384, 0.093, 0.097),
	}
	return []row{
		{"memory", "Peak memory of Life, 16384², 100 steps, all cores", "", under(256, "MiB"), func() (figures, error) { return w.peakMemory(life) }},
		{"start", "Start to the end of step 1, slowest built-in, all cores", "", under(100, "ms"), w.slowestStart},
	}
}

// runCommand gives a job to `orrery run`, and checks its steps and its metric, if it names one.
func (w *workshop) runCommand(j job) (finished, error) {
	command, err := w.command()
	if err != nil {
		return finished{}, err
	}
	if strings.HasSuffix(j.model, ".star") {
		j.model = "bench/models/" + j.model
	}
	args := []string{"run", j.model, "--json", "--steps", strconv.FormatInt(j.steps, 10)}
	for name, value := range j.params {
		args = append(args, "--set", fmt.Sprint(name, "=", value))
	}
	done, err := execute(command, args...)
	if err != nil {
		return done, err
	}
	var summary struct {
		Steps   int64
		Stopped string
		Metrics map[string]any
	}
	if err := json.Unmarshal(done.output, &summary); err != nil {
		return done, fmt.Errorf("reading the summary of %s: %w", j.model, err)
	}
	// A puzzle has no first step until a player moves.
	waits := j.steps == 1 && summary.Stopped == "no events"
	if summary.Steps != j.steps && j.steps != toTheEnd && !waits {
		return done, fmt.Errorf("%s stopped at step %d of %d", j.model, summary.Steps, j.steps)
	}
	if j.metric == "" {
		return done, nil
	}
	outcome, ok := summary.Metrics[j.metric].(float64)
	if !ok {
		return done, fmt.Errorf("%s gave no number for %s", j.model, j.metric)
	}
	return done, j.healthy.check(outcome)
}

func (w *workshop) peakMemory(j job) (figures, error) {
	if err := resetPeak(); err != nil {
		return figures{}, err
	}
	done, err := w.runCommand(j)
	if err != nil {
		return figures{}, err
	}
	return figures{ours: peakMiB(done.state)}, nil
}

func (w *workshop) slowestStart() (worst figures, err error) {
	const rounds = 5
	for _, model := range orrery.Registry().Models() {
		best := math.Inf(1)
		for range rounds {
			done, err := w.runCommand(job{model: model.Name, steps: 1})
			if err != nil {
				return figures{}, err
			}
			best = min(best, milliseconds(done.took))
		}
		if best > worst.ours {
			worst = figures{ours: best, note: model.Name}
		}
	}
	return worst, nil
}
