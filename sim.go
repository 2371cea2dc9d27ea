package orrery

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/orrery/orrery/internal/engine"
	"github.com/orrery/orrery/internal/record"
	"github.com/orrery/orrery/ir"
	"github.com/orrery/orrery/plugin"
)

// A Sim is one run of a model, for one goroutine at a time. Reading it never
// changes what it goes on to do.
type Sim struct{ run *record.Run }

// A Fault is a mistake that shows at run time, or a broken invariant. It names
// the line, the entity and the step.
type Fault = engine.Fault

// Step takes one step: a tick, or in a model with no tick rules, an event.
func (s *Sim) Step(ctx context.Context) error { return s.Run(ctx, 1) }

// Run takes that many more steps, or fewer if the run stops by itself.
func (s *Sim) Run(ctx context.Context, steps int64) error {
	if steps < 0 {
		return fmt.Errorf("cannot take %d steps", steps)
	}
	steps = min(steps, math.MaxInt64-s.Steps())
	return s.run.Advance(ctx, engine.Limit{Steps: s.Steps() + steps, Until: math.Inf(1)})
}

// RunUntil steps until the clock reaches time, or the run stops by itself.
// With +Inf only the latter ends it.
func (s *Sim) RunUntil(ctx context.Context, time float64) error {
	if math.IsNaN(time) {
		return errors.New("cannot run until NaN")
	}
	return s.run.Advance(ctx, engine.Limit{Steps: -1, Until: time})
}

// Steps returns the number of steps taken.
func (s *Sim) Steps() int64 { return s.run.Sim().Steps() }

// Time returns the simulated time.
func (s *Sim) Time() float64 { return s.run.Sim().Time() }

// Stopped says why the run has ended by itself: "stop", "stop_when" or
// "no events". It is "" while the run can go on.
func (s *Sim) Stopped() string { return s.run.Sim().Stopped() }

// Reached reports whether the model has a goal, and it holds.
func (s *Sim) Reached() bool { return s.run.Sim().Reached() }

// Hash returns the hash of the whole state. Commands print it as %016x.
func (s *Sim) Hash() uint64 { return s.run.Sim().Hash() }

// Metric computes a metric. It is None if the model has no such metric, or if
// computing it fails.
func (s *Sim) Metric(name string) ir.Value {
	for i, metric := range s.run.Sim().Program().Metrics {
		if metric.Name == name {
			return s.run.Sim().Metric(i)
		}
	}
	return ir.Value{}
}

// Metrics computes every metric.
func (s *Sim) Metrics() map[string]ir.Value {
	values := map[string]ir.Value{}
	for i, metric := range s.run.Sim().Program().Metrics {
		values[metric.Name] = s.run.Sim().Metric(i)
	}
	return values
}

// Kind returns the living entities of a kind, or nil if there is no such kind.
// The result is good until the run next changes.
func (s *Sim) Kind(name string) plugin.Kind {
	for _, kind := range s.run.Sim().Kinds() {
		if kind.Name() == name {
			return kind
		}
	}
	return nil
}

// Close frees the run's state, which the garbage collector does not manage.
func (s *Sim) Close() { s.run.Close() }
