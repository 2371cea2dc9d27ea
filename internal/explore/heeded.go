package explore

import (
	"math"
	"slices"

	"github.com/orrery/orrery/internal/plan"
)

// heeded is the part of a state that can decide which moves are admitted, where they
// lead, whether they fault, and whether a goal holds. It errs towards more.
type heeded struct {
	// time is the clock and the tick, and count the steps and actions so far, which key an action's draws.
	time, count bool
	// eventLuck says that some event draws.
	eventLuck bool
	// values holds each *plan.Column and *plan.Local that matters.
	values map[any]bool
	// feeds holds what is assigned to those that have not been found to matter.
	feeds map[any][]plan.Expr
	// Nodes are shared, so each is visited once in each way.
	needed, evaluated map[plan.Expr]bool
}

// heed reads every function that can run after set-up, but for metrics and shows.
func heed(p *plan.Program) *heeded {
	h := &heeded{values: map[any]bool{}, feeds: map[any][]plan.Expr{}, needed: map[plan.Expr]bool{}, evaluated: map[plan.Expr]bool{}}
	for _, k := range p.Kinds {
		for _, c := range k.Place {
			h.matters(c)
		}
	}
	// Events add nothing to time: it counts wherever one is pending or can be emitted.
	for _, event := range p.Events {
		h.eventLuck = h.read(event.Func).draws || h.eventLuck
	}
	for _, system := range p.Systems { // Go code, which may read the tick and any field of its kinds
		h.time, h.count = true, h.eventLuck
		for _, k := range system.Kinds {
			for _, c := range k.Columns {
				h.matters(c)
			}
		}
	}
	for _, rule := range p.Rules {
		does := h.read(rule.Func)
		h.time = h.time || does.clock || does.draws || does.emits || rule.Shuffle && !rule.Func.Sync
	}
	for _, action := range p.Actions {
		does := h.read(action.Func)
		h.count = h.count || does.draws || does.emits && h.eventLuck
		h.time = action.Requires != nil && h.read(action.Requires).clock || h.time || does.clock || does.emits
	}
	for _, probe := range slices.Concat(p.Goals, p.Invariants, p.Stops) {
		h.time = h.read(probe.Func).clock || h.time
	}
	return h
}

type doings struct{ clock, draws, emits bool }

func (h *heeded) read(fn *plan.Func) (does doings) {
	for _, result := range fn.Results {
		h.matters(result)
	}
	plan.WalkExprs(fn.Body, func(e plan.Expr) {
		if ask, ok := e.(*plan.Ask); ok {
			does.clock = does.clock || slices.Contains([]plan.Question{plan.Now, plan.Tick, plan.MeanWait, plan.Utilization}, ask.What)
		}
	})
	plan.Walk(fn.Body, func(stmt plan.Stmt) {
		switch stmt := stmt.(type) {
		case *plan.Assign:
			h.feed(stmt.To, stmt.Value)
			return
		case *plan.Store:
			if alwaysFits(stmt) {
				h.need(stmt.Entity, stmt.Index)
				h.feed(stmt.Column, stmt.Value)
				return
			}
		case *plan.Draw:
			does.draws = true
		case *plan.Spawn:
			does.draws = does.draws || len(stmt.At) == 0 && stmt.Kind.Space != nil
		case *plan.Emit:
			does.emits = true
		}
		h.need(plan.Exprs(stmt)...)
	})
	return does
}

// alwaysFits reports whether a store cannot fault on its value, as a narrow counter does in the end.
func alwaysFits(store *plan.Store) bool {
	if store.Column.Storage == plan.F64 {
		return neverNaN(store.Value)
	}
	return store.Column.Storage == plan.I64 || store.Column.Storage == plan.Truth || store.Column.Storage == plan.Choice
}

func neverNaN(e plan.Expr) bool {
	finite := func(e plan.Expr) bool {
		if c, ok := e.(*plan.Const); ok {
			return math.Abs(math.Float64frombits(c.Bits)) <= math.MaxFloat64
		}
		converted, ok := e.(*plan.Unary)
		return ok && converted.Op == plan.IntToFloat
	}
	if sum, ok := e.(*plan.Binary); ok {
		return (sum.Op == plan.FAdd || sum.Op == plan.FSub) && finite(sum.Y) && neverNaN(sum.X)
	}
	_, stored := e.(*plan.Load)
	return stored || finite(e)
}

func (h *heeded) matters(value any) {
	if !h.values[value] {
		h.values[value] = true
		h.need(h.feeds[value]...)
	}
}

func (h *heeded) feed(value any, e plan.Expr) {
	if h.values[value] {
		h.need(e)
		return
	}
	h.feeds[value] = append(h.feeds[value], e)
	h.evaluate(e)
}

// need marks all that the values of some expressions follow from.
func (h *heeded) need(exprs ...plan.Expr) {
	for _, e := range exprs {
		if e == nil || h.needed[e] {
			continue
		}
		h.needed[e] = true
		switch e := e.(type) {
		case *plan.Local:
			h.matters(e)
		case *plan.Load:
			h.matters(e.Column)
		}
		h.need(plan.Operands(e)...)
	}
}

// evaluate marks all that decides whether an expression faults.
func (h *heeded) evaluate(e plan.Expr) {
	if h.evaluated[e] {
		return
	}
	h.evaluated[e] = true
	safe := false
	switch e := e.(type) {
	case *plan.Unary:
		safe = e.Op.Trouble() == plan.Fine
	case *plan.Binary:
		safe = e.Op.Trouble() == plan.Fine
	case *plan.Select:
		h.need(e.Cond)
		safe = true
	}
	for _, operand := range plan.Operands(e) {
		if safe {
			h.evaluate(operand)
		} else {
			h.need(operand)
		}
	}
}
