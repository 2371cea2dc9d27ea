package main

import (
	"fmt"
	"math"
	"slices"

	"github.com/orrery/orrery/internal/record"
	"github.com/orrery/orrery/ir"
	"github.com/orrery/orrery/plugin"
)

// A fault is one value whose last bit is wrong, as a fused multiply would leave it.
type fault struct {
	pin, kind, field string
	step             int64
	id               int
}

var planted = fault{pin: "boids", kind: "birds", field: "vel.x", step: 5, id: 7}

func (f fault) place() string {
	return fmt.Sprintf("at step %d, %s[%d].%s", f.step, f.kind, f.id, f.field)
}

// A saboteur plants the fault. It goes round the checker, so no intent shows it.
type saboteur struct {
	record.Observer // the rest is for intents and seeks, and the pin has none
	run             *record.Run
}

func (saboteur) Next(after int64) int64 { return after + 1 }

func (s saboteur) Observe(view record.View) {
	if view.Steps() != planted.step {
		return
	}
	kinds := view.Kinds()
	fields := kinds[slices.IndexFunc(kinds, func(k plugin.Kind) bool { return k.Name() == planted.kind })].Fields()
	value := fields[slices.IndexFunc(fields, func(f plugin.Field) bool { return f.Name == planted.field })].Value(planted.id)
	flipped := ir.Float(math.Float64frombits(math.Float64bits(value.Float()) ^ 1))
	if err := s.run.Sim().SetField(planted.kind, []int64{int64(planted.id)}, planted.field, flipped); err != nil {
		panic(err)
	}
}
