package main

import (
	"context"
	"embed"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/orrery/orrery"
)

//go:embed models/*.star
var models embed.FS

// A job is our side of a row.
type job struct {
	model   string // a file of models/, or the name of a built-in
	params  map[string]any
	steps   int64
	threads int // 0 means 1
	metric  string
	healthy band // for the metric, at the end
}

func (j job) open() (*orrery.Model, error) {
	if !strings.HasSuffix(j.model, ".star") {
		return orrery.Load(j.model)
	}
	source, err := models.ReadFile("models/" + j.model)
	if err != nil {
		return nil, err
	}
	return orrery.Compile(j.model, source)
}

// start compiles the model afresh and sets it up. Every run of a job is the same run.
func (j job) start() (*orrery.Sim, error) {
	model, err := j.open()
	if err != nil {
		return nil, err
	}
	return model.Start(context.Background(), orrery.Options{Seed: 1, Params: j.params, Threads: max(j.threads, 1)})
}

// side times everything from the source text to the final metric. Then verify sees the final state.
func (j job) side(verify func(*orrery.Sim) error) side {
	return func() (time.Duration, error) {
		began := time.Now()
		sim, err := j.start()
		if err != nil {
			return 0, err
		}
		defer sim.Close()
		if err := sim.Run(context.Background(), j.steps); err != nil {
			return 0, err
		}
		outcome := sim.Metric(j.metric).Float()
		took := time.Since(began)
		if sim.Steps() != j.steps && j.steps != toTheEnd {
			return 0, fmt.Errorf("the run stopped at step %d of %d", sim.Steps(), j.steps)
		}
		if err := j.healthy.check(outcome); err != nil {
			return 0, fmt.Errorf("%s: %w", j.metric, err)
		}
		return took, verify(sim)
	}
}

// A field names one scalar of a kind.
type field struct{ kind, name string }

func (f field) read(sim *orrery.Sim) ([]float64, error) {
	if kind := sim.Kind(f.kind); kind != nil {
		for _, candidate := range kind.Fields() {
			if candidate.Name == f.name {
				values := make([]float64, kind.Len())
				candidate.Numbers(values, 0)
				return values, nil
			}
		}
	}
	return nil, fmt.Errorf("the model has no field %s.%s", f.kind, f.name)
}

type cell interface{ uint8 | float64 }

// initial returns a field as the job's set-up leaves it.
func initial[T cell](j job, f field) ([]T, error) {
	sim, err := j.start()
	if err != nil {
		return nil, err
	}
	defer sim.Close()
	values, err := f.read(sim)
	cells := make([]T, len(values))
	for i, value := range values {
		cells[i] = T(value)
	}
	return cells, err
}

// equals verifies every cell of a field. It allows for rounding, as Go may fuse the plain version's products.
func equals[T cell](f field, want []T) func(*orrery.Sim) error {
	return func(sim *orrery.Sim) error {
		got, err := f.read(sim)
		if err != nil {
			return err
		}
		if len(got) != len(want) {
			return fmt.Errorf("%s has %d cells, and plain Go has %d", f.kind, len(got), len(want))
		}
		for i := range got {
			if !(math.Abs(got[i]-float64(want[i])) < 1e-12) {
				return fmt.Errorf("%s of cell %d is %v, and plain Go gives %v from the same start", f.name, i, got[i], want[i])
			}
		}
		return nil
	}
}

// raceChecked races a job whose field must end as evolve, which is not timed, says from the same start.
func raceChecked[T cell](j job, f field, evolve func(start []T) []T, theirs side) (figures, error) {
	start, err := initial[T](j, f)
	if err != nil {
		return figures{}, err
	}
	return race(j.side(equals(f, evolve(start))), theirs)
}
