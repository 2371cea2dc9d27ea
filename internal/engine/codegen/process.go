package codegen

import (
	"unsafe"

	"github.com/orrery/orrery/internal/engine/codegen/wasm"
	"github.com/orrery/orrery/internal/engine/state"
	"github.com/orrery/orrery/internal/plan"
)

func (c *function) emit(s *plan.Emit, args []wasm.Local) {
	n, luck := len(s.Args), c.child(s)
	for i, arg := range s.Args {
		if arg.Type() == plan.Float {
			c.checkNumber(s, args[i])
		}
	}
	c.mark(s)
	c.f.I32(int32(s.Event.Index)).U32(uint32(c.sim.Owner(s.Event))).Get(args[n]).Get(args[n+1]).Get(luck)
	c.inline("state.Mem.Emit")
	c.putWords(c.keep(wasm.I32), state.RecordSize, s.Args, args)
}

func (c *function) wait(s *plan.Wait, args []wasm.Local) {
	c.mark(s)
	c.get(c.record).Get(args[0])
	c.inline("state.Mem.Wait")
	c.suspend(s.Point, s.Save, args[1:])
}

func (c *function) suspend(point int, save []plan.Expr, values []wasm.Local) {
	c.get(c.record)
	record := c.keep(wasm.I32)
	c.putWords(record, state.RecordSize, save, values)
	c.giveStreams(record, recordLuck, recordKin)
	c.f.Get(record).I32(int32(point)).Mem(wasm.I32Store, recordPoint)
	c.leave(c.done)
}

// resource leaves the address of a resource.
func (c *function) resource(node any, claim plan.Claim) {
	kind, slot := c.sim.Program().Kinds[0], c.zero
	if claim.Kind != nil && claim.Kind.Form != plan.World {
		kind, slot = claim.Kind, c.living(node, claim.Kind, claim.Entity)
	}
	if index, ok := claim.Index.(*plan.Const); ok {
		c.read(kind.Columns[index.Bits], false, slot)
		return
	}
	c.expr(claim.Index)
	c.f.Op(wasm.I32WrapI64).U32(uint32(unsafe.Sizeof(state.Column{}))).Op(wasm.I32Mul)
	c.f.Mem(wasm.I32Load, address(c.module, &c.sim.Column(kind.Columns[0]).Front))
	c.scaled(slot, 4).Op(wasm.I32Add).Mem(wasm.I32Load, 0)
}

func (c *function) acquire(s *plan.Acquire, args []wasm.Local) {
	terms := args[len(args)-len(s.Save)-3:]
	c.resource(s, s.Claim)
	resource := c.keep(wasm.I32)
	c.mark(s)
	c.get(c.record).Get(resource).Get(terms[0]).Get(terms[1]).Get(terms[2])
	c.call("state.Mem.Acquire")
	result := c.keep(wasm.I32)
	c.f.Get(result).I32(state.Suspended).Op(wasm.I32Eq).If()
	c.suspend(s.Point, s.Save, terms[3:])
	c.f.End().Get(result)
	c.assign(s.Got)
}

// release leaves to Go the resources of entities, which may be gone.
func (c *function) release(s *plan.Release) bool {
	if s.Entity != nil {
		return false
	}
	c.mark(s)
	c.get(c.record)
	c.resource(s, s.Claim)
	c.call("state.Mem.Release")
	return true
}
