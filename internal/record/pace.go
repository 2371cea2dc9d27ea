package record

import (
	"math/bits"

	"github.com/orrery/orrery/internal/engine"
	"github.com/orrery/orrery/internal/plan"
)

// Guesses at costs, in nanoseconds: high for a hash and low for a step. They stand
// in for a clock, so that two machines hash the same steps.
const (
	markCost      = 2000 // to stop the engine, start a hash and write a line
	taskCost      = 500  // to hash a waiting event or a resource
	valueCost     = 4    // to hash a value of an agent
	bytesHashed   = 4    // of cells, in a nanosecond
	eventCost     = 20
	tickCost      = 200
	turnCost      = 4
	queryTurns    = 10
	bytesStepped  = 4 // of cells, in a nanosecond
	stepsPerHash  = 50
	cheapHashCost = 10_000
	// smallWorldCost is the dearest hash that a model with actions takes at every step.
	smallWorldCost = 250_000
	// playedEvents is how long a model of events with actions is taken to be played by hand.
	playedEvents = 1 << 12
)

// A pace says which steps a log hashes: the multiples of a stride.
type pace struct {
	stride int64
	fixed  bool
	// hash and step are the costs at the step measured.
	hash, step, measured int64
}

func newPace(sim *engine.Sim, stride int64) pace {
	p := pace{stride: stride, fixed: stride > 0}
	p.adapt(sim)
	return p
}

func (p *pace) next(after int64) int64 { return (after/p.stride + 1) * p.stride }

// adapt picks a power of two for the state as it is now.
func (p *pace) adapt(sim *engine.Sim) {
	if p.fixed {
		return
	}
	steps := sim.Steps()
	if p.hash == 0 || steps/2 >= p.measured || steps < p.measured {
		p.hash, p.step = costs(sim)
		p.measured = steps
	}
	// However long the run, its log gains about a thousand hashes each time it doubles.
	stride := max(2*stepsPerHash*p.hash/p.step, steps>>10)
	switch played := len(sim.Program().Actions) > 0 && (sim.Ticking() || steps < playedEvents || len(sim.Program().Events) == 0); {
	case hasActors(sim), played && p.hash <= smallWorldCost:
		stride = 1
	case p.hash <= cheapHashCost:
		stride = min(stride, steps/4) // a short run gets more than its two ends
	}
	p.stride = 1 << (bits.Len64(uint64(max(stride, 1))) - 1)
}

func costs(sim *engine.Sim) (hash, step int64) {
	hash, step = markCost, eventCost
	if !sim.Whole() {
		return hash, step
	}
	program := sim.Program()
	turns := make([]int64, len(program.Kinds))
	for i, k := range program.Kinds {
		live, values, size := int64(sim.Kind(k).Live), int64(1), int64(0)
		for _, c := range k.Columns {
			column := engine.ColumnState{Storage: c.Storage, Length: int(sim.Column(c).Length)}
			values, size = values+int64(column.Length), size+column.Bytes(live)
		}
		if k.Form == plan.Cells {
			hash, turns[i] = hash+size/bytesHashed, size/bytesStepped
		} else {
			hash, turns[i] = hash+live*values*valueCost, live*turnCost
		}
	}
	if len(program.Events) > 0 {
		hash += taskCost * int64(sim.AgendaSize())
	}
	if sim.Ticking() {
		step = tickCost
	}
	for _, rule := range program.Rules {
		if every, constant := rule.Every.(*plan.Const); constant && rule.Func.Self != nil {
			step += turns[rule.Func.Self.Index] * turnWeight(rule.Func) / max(int64(every.Bits), 1)
		}
	}
	return hash, step
}

// turnWeight is how many plain turns one of a rule's is worth. A query is dear to
// an agent, and next to free in the lanes of a grid.
func turnWeight(fn *plan.Func) (weight int64) {
	weight = 1
	plan.Walk(fn.Body, func(stmt plan.Stmt) {
		if _, query := stmt.(*plan.Fill); query && fn.Self.Form != plan.Cells {
			weight = queryTurns
		}
	})
	return weight
}
