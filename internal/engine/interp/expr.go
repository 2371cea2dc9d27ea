package interp

import (
	"fmt"

	"github.com/orrery/orrery/internal/engine"
	"github.com/orrery/orrery/internal/engine/state"
	"github.com/orrery/orrery/internal/plan"
)

func (m *machine) eval(expr plan.Expr) uint64 {
	switch e := expr.(type) {
	case *plan.Const:
		return e.Bits
	case *plan.Param:
		return m.params[e.Index]
	case *plan.Local:
		return m.locals[e.Index]
	case plan.Self:
		return uint64(m.Self)
	case *plan.Unary:
		return m.apply(e, e.Op, m.eval(e.X), 0)
	case *plan.Binary:
		return m.apply(e, e.Op, m.eval(e.X), m.eval(e.Y))
	case *plan.Select:
		if m.eval(e.Cond) != 0 {
			return m.eval(e.Then)
		}
		return m.eval(e.Else)
	case *plan.Load:
		slot, index := m.element(e, e.Column, e.Entity, e.Index)
		return m.Load(e.Column, engine.Own(m.fn, e.Column, e.Entity), slot, index)
	case *plan.Lookup:
		return e.Values[m.index(e, e.Index, len(e.Values))]
	case *plan.Len:
		return uint64(m.List(e.List.Index).Len)
	case *plan.Item:
		i := int(m.index(e, e.Index, int(m.List(e.List.Index).Len)))
		return m.Items(e.List)[i*len(e.List.Parts)+e.Part]
	case *plan.Word:
		return *state.Words(m.Running).At(m.mem, uint32(e.Slot))
	case *plan.Ask:
		return m.Answer(e, m.operands(e, e.Args))
	}
	panic(fmt.Sprintf("interp: unknown expression %T", expr))
}

func (m *machine) apply(node any, op plan.Op, x, y uint64) uint64 {
	result, trouble := op.Apply(x, y)
	if trouble != plan.Fine {
		m.Node = node
		m.Fail(state.Trouble(trouble), x)
	}
	return result
}

// operands evaluates expressions for a node. They are good until the next.
func (m *machine) operands(node any, exprs []plan.Expr) []uint64 {
	base := len(m.stack)
	for _, e := range exprs {
		value := m.eval(e)
		m.stack = append(m.stack, value)
	}
	values := m.stack[base:]
	m.stack, m.Node = m.stack[:base], node
	return values
}

// element finds one value of a column.
func (m *machine) element(node any, c *plan.Column, entity, index plan.Expr) (slot, i uint32) {
	if entity != nil {
		value := m.eval(entity)
		m.Node = node
		slot = m.Entity(c.Kind, entity, value)
	}
	if index != nil {
		i = m.index(node, index, int(m.Sim.Column(c).Length))
	}
	return slot, i
}

func (m *machine) index(node any, index plan.Expr, length int) uint32 {
	value := m.eval(index)
	m.Node = node
	return m.Position(value, length)
}
