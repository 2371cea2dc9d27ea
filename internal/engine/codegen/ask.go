package codegen

import (
	"unsafe"

	"github.com/orrery/orrery/internal/engine"
	"github.com/orrery/orrery/internal/engine/codegen/wasm"
	"github.com/orrery/orrery/internal/engine/state"
	"github.com/orrery/orrery/internal/plan"
	"github.com/orrery/orrery/plugin"
)

func (c *function) ask(e *plan.Ask) {
	root := c.sim.Mem().Root()
	switch e.What {
	case plan.Now:
		c.fixed(wasm.F64Load, address(c.module, &root.Now))
	case plan.Tick:
		c.fixed(wasm.I64Load, address(c.module, &root.Tick))
	case plan.Count:
		c.fixed(wasm.I64Load32U, address(c.module, &c.sim.Kind(e.Kind).Live))
	case plan.ArrayLen:
		c.f.I64(int64(c.sim.Column(e.Column).Length))
	case plan.ID:
		c.id(e.Kind, c.entity(e, e.Kind, e.Args[0]))
	case plan.Alive:
		c.alive(e.Kind, c.hold(e.Args[0]))
	case plan.Pack:
		c.pack(e.Kind, c.hold(e.Args[0]))
	case plan.Unpack:
		c.unpack(e.Kind, c.hold(e.Args[0]))
	case plan.ByID:
		c.byID(e)
	case plan.Coordinate, plan.Centre, plan.Extent, plan.Wraps, plan.Gap, plan.At, plan.Under:
		c.geometry(e, c.sim.Space(e.Kind.Space).(plugin.Framed).Frame())
	case plan.Resumed:
		c.get(c.record).Mem(wasm.I64Load32U, recordPoint)
	case plan.Granted, plan.Left:
		c.get(c.record)
		c.getWord(recordAnswer, e.Type())
	default:
		if !c.gauge(e) {
			c.callGo(e, e.Args, c.holdAll(e.Args))
			c.result(e.Type())
		}
	}
}

// callGo has Go carry out a node.
func (c *function) callGo(node any, exprs []plan.Expr, values []wasm.Local) {
	c.putWords(c.thread, engine.WordsOffset, exprs, values)
	c.mark(node)
	c.f.I32(int32(len(exprs))).Call(c.perform)
}

// result leaves the result of callGo.
func (c *function) result(t plan.Type) {
	c.f.Get(c.thread)
	c.getWord(engine.WordsOffset, t)
}

func (c *function) byID(e *plan.Ask) {
	id, k := c.hold(e.Args[0]), c.sim.Kind(e.Kind)
	if c.sim.Mortal(e.Kind) {
		c.mark(e)
		c.f.U32(c.kindAddress(e.Kind)).Get(id)
		c.call("state.Mem.Find")
		return
	}
	c.f.Get(id)
	c.fixed(wasm.I64Load, address(c.module, &k.NextID)).Op(wasm.I64GeU)
	c.failIf(e, state.NoSuchID, id)
	c.f.Get(id).Op(wasm.I32WrapI64)
}

// gauge reads a count of a resource of the world, and reports whether it could.
func (c *function) gauge(e *plan.Ask) bool {
	offset, ok := map[plan.Question]uintptr{
		plan.Queued:   unsafe.Offsetof(state.Resource{}.Queued),
		plan.Busy:     unsafe.Offsetof(state.Resource{}.Busy),
		plan.Capacity: unsafe.Offsetof(state.Resource{}.Capacity),
	}[e.What]
	if !ok || e.Kind != nil && e.Kind.Form != plan.World {
		return false
	}
	c.resource(e, plan.Claim{Index: e.Args[len(e.Args)-1]})
	c.f.Mem(wasm.I64Load, uint32(offset))
	return true
}

func (c *function) geometry(e *plan.Ask, frame plugin.Frame) {
	f := c.f
	switch e.What {
	case plan.Extent:
		f.F64(frame.Size[e.Axis])
	case plan.Wraps:
		f.U32(state.B(frame.Wrap))
	case plan.Coordinate:
		f.Get(c.coordinate(frame, c.entity(e, e.Kind, e.Args[0]), e.Axis)).Op(wasm.I64ExtendI32U)
	case plan.Centre:
		c.centre(frame, c.entity(e, e.Kind, e.Args[0]), e.Axis)
	case plan.Gap:
		ends := c.holdAll(e.Args)
		if !frame.Wrap {
			f.Get(ends[1]).Get(ends[0]).Op(wasm.F64Sub)
			return
		}
		f.Get(ends[0]).Get(ends[1]).F64(frame.Size[e.Axis]).F64(frame.Size[e.Axis] / 2)
		c.call("state.Gap")
	case plan.At:
		c.at(frame, c.holdAll(e.Args))
	default:
		c.under(e, frame)
	}
}

func (c *function) coordinate(frame plugin.Frame, site wasm.Local, axis int) wasm.Local {
	row, column := c.split(site, frame.Count[0])
	if axis == 0 {
		return column
	}
	if axis == 1 && frame.Count[2] == 1 {
		return row
	}
	layer, row := c.split(row, frame.Count[1])
	return [3]wasm.Local{column, row, layer}[axis]
}

// centre follows [plugin.Frame.Centre], leaving out what adds nothing.
func (c *function) centre(frame plugin.Frame, site wasm.Local, axis int) {
	f := c.f
	f.Get(c.coordinate(frame, site, axis)).Op(wasm.F64ConvertI32S)
	if axis == 0 && frame.Stagger != 0 {
		f.Get(c.coordinate(frame, site, 1)).I32(1).Op(wasm.I32And, wasm.F64ConvertI32S).F64(frame.Stagger).Op(wasm.F64Mul, wasm.F64Add)
	}
	if axis == 1 && frame.Pitch != 1 {
		f.F64(frame.Pitch).Op(wasm.F64Mul)
	}
	if frame.Inset != 0 {
		f.F64(frame.Inset).Op(wasm.F64Add)
	}
}

func (c *function) at(frame plugin.Frame, coordinates []wasm.Local) {
	f, stride := c.f, 1
	done := f.Block(wasm.I32)
	site := f.Local(wasm.I32)
	f.I32(0).Set(site)
	for axis, i := range coordinates {
		count := int64(frame.Count[axis])
		f.Get(i).I64(count).Op(wasm.I64GeU).If()
		if frame.Wrap {
			f.Get(i).I64(count).Op(wasm.I64RemS).I64(count).Op(wasm.I64Add).I64(count).Op(wasm.I64RemU).Set(i)
		} else {
			f.I32(-1).Br(done)
		}
		f.End().Get(i).Op(wasm.I32WrapI64).I32(int32(stride)).Op(wasm.I32Mul).Get(site).Op(wasm.I32Add).Set(site)
		stride *= frame.Count[axis]
	}
	f.Get(site).End()
}

func (c *function) under(e *plan.Ask, frame plugin.Frame) {
	stride, point := 1, c.holdAll(e.Args)
	c.f.I32(0)
	for axis, x := range point {
		c.confine(e, e.Kind, frame, axis, x)
		c.f.Op(wasm.I32TruncSatF64S).I32(int32(stride)).Op(wasm.I32Mul, wasm.I32Add)
		stride *= frame.Count[axis]
	}
}

// confine leaves a coordinate inside the frame, or fails.
func (c *function) confine(node any, k *plan.Kind, frame plugin.Frame, axis int, x wasm.Local) {
	f := c.f
	f.Get(x).F64(0).Op(wasm.F64Ge).F64(frame.Size[axis]).Get(x).Op(wasm.F64Gt, wasm.I32And).If(wasm.F64)
	f.Get(x).Else()
	c.mark(node)
	f.U32(uint32(c.sim.Kind(k).Frame)).I32(int32(axis)).Get(x).Call(c.link.Func("state.Mem.Confine")).End()
}
