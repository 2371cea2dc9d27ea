package codegen

import (
	"github.com/orrery/orrery/internal/engine"
	"github.com/orrery/orrery/internal/engine/codegen/wasm"
	"github.com/orrery/orrery/internal/engine/state"
	"github.com/orrery/orrery/internal/plan"
)

func (c *function) kindAddress(k *plan.Kind) uint32 { return address(c.module, c.sim.Kind(k)) }

// entity returns the slot of an expression that must be a living entity.
func (c *function) entity(node any, k *plan.Kind, e plan.Expr) wasm.Local {
	if plan.IsMe(e) {
		return c.hold(e)
	}
	return c.living(node, k, e)
}

// living is entity, with no allowance for the one whose turn it is.
func (c *function) living(node any, k *plan.Kind, e plan.Expr) wasm.Local {
	slot := c.hold(e)
	c.present(node, e, slot)
	if c.sim.Mortal(k) && c.values.learn(fact{living, c.values.number(e), c.values.epoch}) {
		c.dead(k, slot)
		c.failIf(node, state.Removed)
	}
	return slot
}

// present fails if the value of an expression is None.
func (c *function) present(node any, e plan.Expr, slot wasm.Local) {
	switch e := e.(type) {
	case plan.Self:
		return
	case *plan.Load:
		if e.Column.Storage == plan.Site {
			return
		}
	}
	if c.values.learn(fact{someone, c.values.number(e), 0}) {
		c.f.Get(slot).I32(0).Op(wasm.I32LtS)
		c.failIf(node, state.NoEntity)
	}
}

func (c *function) generation(k *plan.Kind, slot wasm.Local) *wasm.Func {
	return c.element(address(c.module, &c.sim.Kind(k).Generations), slot, 4).Mem(wasm.I32Load, 0)
}

// dead leaves whether the agent or edge in a slot has been removed.
func (c *function) dead(k *plan.Kind, slot wasm.Local) {
	c.generation(k, slot).I32(1).Op(wasm.I32And, wasm.I32Eqz)
}

// id leaves the id of the entity in a slot.
func (c *function) id(k *plan.Kind, slot wasm.Local) {
	if c.sim.Mortal(k) {
		c.element(address(c.module, &c.sim.Kind(k).IDs), slot, 8).Mem(wasm.I64Load, 0)
	} else {
		c.f.Get(slot).Op(wasm.I64ExtendI32U)
	}
}

// pack leaves the handle of a slot. Where none is ever removed, every
// generation is the first, as a cell's is.
func (c *function) pack(k *plan.Kind, slot wasm.Local) {
	if c.sim.Mortal(k) {
		c.f.U32(c.kindAddress(k)).Get(slot)
		c.inline("state.Mem.Pack")
		return
	}
	c.f.I64(0).Get(slot).Op(wasm.I64ExtendI32U).I64(engine.CellGeneration).Op(wasm.I64Or)
	c.f.Get(slot).I32(0).Op(wasm.I32LtS).Select()
}

func (c *function) unpack(k *plan.Kind, handle wasm.Local) {
	if c.sim.Mortal(k) {
		c.f.U32(c.kindAddress(k)).Get(handle)
		c.inline("state.Mem.Unpack")
		return
	}
	c.f.I32(-1).Get(handle).Op(wasm.I32WrapI64).Get(handle).Op(wasm.I64Eqz).Select()
}

// alive leaves a slot, or None if its entity has been removed.
func (c *function) alive(k *plan.Kind, slot wasm.Local) {
	if !c.sim.Mortal(k) {
		c.f.Get(slot)
		return
	}
	c.f.Get(slot).I32(0).Op(wasm.I32LtS).If(wasm.I32)
	c.f.I32(-1).Else().I32(-1).Get(slot)
	c.dead(k, slot)
	c.f.Select().End()
}
