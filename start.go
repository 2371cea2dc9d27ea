package orrery

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"

	"github.com/orrery/orrery/internal/load"
	"github.com/orrery/orrery/internal/record"
	"github.com/orrery/orrery/ir"
)

// A Backend carries out a model's rules. The choice never changes a result.
type Backend uint8

// The back ends.
const (
	// Compiled turns rules into machine code. On a CPU for which there is no
	// compiler it is the same as Reference.
	Compiled Backend = iota
	// Reference interprets them. It defines the language, and is slow.
	Reference
)

// Options is what makes a run of a model. The zero value is ready to use.
type Options struct {
	// Seed is below 2^53. The command line's default is 1.
	Seed uint64
	// Params holds bools, numbers, strings or [ir.Value]s by name. A fixed param
	// runs the model's top level again, so a model from IR refuses to change one.
	Params map[string]any
	// Inputs holds paths by name.
	Inputs map[string]string
	// Threads is how many cores to use, or 0 for all.
	Threads int
	Backend Backend
	// MaxMemory bounds the state, in bytes, and MaxWork the loop passes in one
	// call of a rule. With 0 they are 2 GiB and a billion.
	MaxMemory, MaxWork int64
	// KeyframeMemory is the bytes to spend on copies of the state, which make
	// [Sim.Seek] quick. With 0 a seek backward runs again from the start.
	KeyframeMemory int64
}

// Start makes a run and carries out its set-up. Close the result when done.
func (m *Model) Start(ctx context.Context, options Options) (*Sim, error) {
	params, err := literals("param", options.Params)
	if err != nil {
		return nil, err
	}
	model, err := m.loaded.With(ctx, params)
	if err != nil {
		return nil, err
	}
	inputs, err := model.Inputs(options.Inputs)
	if err != nil {
		return nil, err
	}
	return options.start(ctx, record.Origin{Model: model, Setting: load.Setting{Seed: options.Seed, Inputs: inputs}})
}

func (o Options) start(ctx context.Context, origin record.Origin) (*Sim, error) {
	s := &origin.Setting
	s.Threads, s.Reference = o.Threads, o.Backend == Reference
	s.MaxMemory, s.MaxWork = cmp.Or(o.MaxMemory, s.MaxMemory), cmp.Or(o.MaxWork, s.MaxWork)
	run, err := record.Start(ctx, origin)
	if err != nil {
		return nil, err
	}
	if o.KeyframeMemory > 0 {
		run.KeepKeyframes(o.KeyframeMemory, 0)
	}
	return &Sim{run}, nil
}

func literals(what string, given map[string]any) (map[string]ir.Value, error) {
	values := map[string]ir.Value{}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		value, ok := literal(given[name])
		if !ok {
			return nil, fmt.Errorf("%s %s: %v (%[3]T) is not a bool, a 64-bit number or a string", what, name, given[name])
		}
		values[name] = value
	}
	return values, nil
}

func literal(value any) (ir.Value, bool) {
	if ready, ok := value.(ir.Value); ok {
		return ready, true
	}
	switch v := reflect.ValueOf(value); {
	case v.Kind() == reflect.Bool:
		return ir.Bool(v.Bool()), true
	case v.Kind() == reflect.String:
		return ir.Text(v.String()), true
	case v.CanInt():
		return ir.Int(v.Int()), true
	case v.CanUint() && v.Uint() <= math.MaxInt64:
		return ir.Int(int64(v.Uint())), true
	case v.CanFloat():
		return ir.Float(v.Float()), true
	}
	return ir.Value{}, false
}
