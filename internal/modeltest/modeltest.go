// Package modeltest is what the tests of every family of models share. It goes
// through the public API, as a modeller would, and ends the test at any error.
package modeltest

import (
	"errors"
	"math"
	"os"
	"testing"

	"github.com/orrery/orrery"
	"github.com/orrery/orrery/ir"
)

// Params holds the values of params by name.
type Params = map[string]any

// Load opens a built-in model or a file, which must draw no warning.
func Load(t testing.TB, name string) *orrery.Model {
	t.Helper()
	model, err := orrery.Load(name)
	return clean(t, model, err)
}

// Compile makes a model from source, which must draw no warning.
func Compile(t testing.TB, source string) *orrery.Model {
	t.Helper()
	model, err := orrery.Compile("test.star", []byte(source))
	return clean(t, model, err)
}

func clean(t testing.TB, model *orrery.Model, err error) *orrery.Model {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	if warnings := model.Warnings(); len(warnings) > 0 {
		t.Fatal(warnings)
	}
	return model
}

// A Run is a simulation that belongs to a test, and is closed at its end.
type Run struct {
	*orrery.Sim
	t testing.TB
}

// Start starts a model on the default back end.
func Start(t testing.TB, model *orrery.Model, seed uint64, params Params) *Run {
	t.Helper()
	return start(t, model, orrery.Options{Seed: seed, Params: params})
}

func start(t testing.TB, model *orrery.Model, options orrery.Options) *Run {
	t.Helper()
	sim, err := model.Start(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	run := &Run{sim, t}
	t.Cleanup(run.Close)
	return run
}

// Close frees the run early, for a test that starts many.
func (r *Run) Close() {
	if r.Sim != nil {
		r.Sim.Close()
		r.Sim = nil
	}
}

// Advance takes so many steps, or fewer if the run stops by itself.
func (r *Run) Advance(steps int64) *Run {
	r.t.Helper()
	if err := r.Run(r.t.Context(), steps); err != nil {
		r.t.Fatalf("%v\n%s", err, r.bundle())
	}
	return r
}

// bundle keeps a failed run where it outlives the test, and says how to see it again.
func (r *Run) bundle() string {
	file, err := os.CreateTemp("", "orrery-test-*.bundle")
	if err == nil {
		err = errors.Join(r.WriteBundle(r.t.Context(), file), file.Close())
	}
	if err != nil {
		return "no bundle was written: " + err.Error()
	}
	return "to see it again: orrery replay " + file.Name()
}

// Number returns a metric, which must not be missing.
func (r *Run) Number(metric string) float64 {
	r.t.Helper()
	value := r.Metric(metric)
	if value.Type() == ir.NoneType {
		r.t.Fatalf("the metric %q is missing at step %d", metric, r.Steps())
	}
	return value.Float()
}

// Field returns a field of each entity in id order, a choice as its index.
func (r *Run) Field(kind, name string) []float64 {
	r.t.Helper()
	if entities := r.Kind(kind); entities != nil {
		for _, field := range entities.Fields() {
			if field.Name == name {
				values := make([]float64, entities.Len())
				field.Numbers(values, 0)
				return values
			}
		}
	}
	r.t.Fatalf("the model has no field %s.%s", kind, name)
	return nil
}

// Near fails the test unless got is within a share of want: 0.02 for 2%.
func Near(t testing.TB, what string, got, want, share float64) {
	t.Helper()
	if !(math.Abs(got-want) <= share*math.Abs(want)) {
		t.Errorf("%s is %.6g, want %.6g within %g%%", what, got, want, 100*share)
	}
}
