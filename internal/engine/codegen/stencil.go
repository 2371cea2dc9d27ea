package codegen

import (
	"slices"
	"unsafe"

	"github.com/orrery/orrery/internal/engine"
	"github.com/orrery/orrery/internal/engine/codegen/wasm"
	"github.com/orrery/orrery/internal/engine/state"
	"github.com/orrery/orrery/internal/plan"
	"github.com/orrery/orrery/plugin"
)

// mostRadius bounds the stencils that get a table. Past it a call to Go is
// nothing beside the work.
const mostRadius = 32

type stencilKey struct {
	space  *plan.Space
	radius int
	shape  string
	centre bool
}

// A stencil is a neighbourhood of a lattice, laid out in the run's memory.
type stencil struct {
	rows state.Array[state.Stencil] // even, then odd
	// reach is how far it goes along each axis.
	reach     [2]int
	staggered bool
}

func (r *runner) stencil(key stencilKey, lattice plugin.Lattice) *stencil {
	if s, ok := r.stencils[key]; ok {
		return s
	}
	const what = "a neighbourhood"
	arena, mem, frame := r.sim.Arena(), r.sim.Mem(), lattice.Frame()
	s := &stencil{rows: state.Make[state.Stencil](arena, what, 2)}
	offsets := lattice.Stencil(key.radius, key.shape)
	for parity := range offsets {
		kept := distinct(offsets[parity], frame, key.centre)
		row, count := s.rows.At(mem, uint32(parity)), int64(len(kept))
		*row = state.Stencil{Count: uint32(count), Offsets: state.Make[[2]int32](arena, what, count), Steps: state.Make[uint64](arena, what, count)}
		for i, o := range kept {
			*row.Offsets.At(mem, uint32(i)) = [2]int32{int32(o.X), int32(o.Y)}
			*row.Steps.At(mem, uint32(i)) = uint64(o.Y*frame.Count[0] + o.X)
			s.reach = [2]int{max(s.reach[0], o.X, -o.X), max(s.reach[1], o.Y, -o.Y)}
		}
	}
	s.staggered = !slices.Equal(offsets[0], offsets[1])
	r.stencils[key] = s
	return s
}

// distinct keeps the first offset to each site, and none that is longer than the grid.
func distinct(offsets []plugin.Offset, frame plugin.Frame, centre bool) (kept []plugin.Offset) {
	w, h := frame.Count[0], frame.Count[1]
	seen := map[plugin.Offset]bool{{}: !centre}
	for _, o := range offsets {
		site := o
		if frame.Wrap {
			o = plugin.Offset{X: o.X % w, Y: o.Y % h}
			site = plugin.Offset{X: (o.X + w) % w, Y: (o.Y + h) % h}
		}
		if !seen[site] && max(o.X, -o.X) < w && max(o.Y, -o.Y) < h {
			seen[site], kept = true, append(kept, o)
		}
	}
	return kept
}

// stencilOf returns the stencil of a query, if it is on a lattice and its radius is known.
func (c *function) stencilOf(q *plan.Fill) (*stencil, plugin.Frame) {
	lattice, ok := c.sim.Space(q.Kind.Space).(plugin.Lattice)
	if !ok || q.Query != plan.Around || q.Kind.Space.Traits.Edges {
		return nil, plugin.Frame{}
	}
	cells := q.Kind.Form == plan.Cells
	withoutCentre := cells && q.Except != nil
	if cells && !c.lists[q.List.Index].borrows || withoutCentre && c.values.number(q.Except) != c.values.number(q.Args[0]) {
		return nil, plugin.Frame{}
	}
	radius, ok := c.known(q.Args[1])
	if !ok || radius > mostRadius {
		return nil, plugin.Frame{}
	}
	return c.stencil(stencilKey{q.Kind.Space, int(radius), engine.Shape(q), !withoutCentre}, lattice), lattice.Frame()
}

// around lists the neighbours of a site by a stencil, and reports whether it
// could. Away from the edges that takes no work: they are the stencil's steps.
func (c *function) around(q *plan.Fill, site wasm.Local, except func()) bool {
	s, frame := c.stencilOf(q)
	if s == nil {
		return false
	}
	c.present(q, q.Args[0], site)
	cells, l := q.Kind.Form == plan.Cells, c.lists[q.List.Index]
	if cells {
		steps, count, origin := c.ring(q, s, frame, site, l.header)
		c.f.Get(steps).Get(count).Get(origin)
		c.set(l.origin)
		c.set(l.len)
		c.set(l.data)
		c.values.touch(q.List)
		return true
	}
	steps, count, origin := c.ring(q, s, frame, site, c.sim.ListOffset(c.sim.SpareList(0)))
	c.mark(q)
	c.listAddress(l.header).U32(c.kindAddress(q.Kind)).Get(steps).Get(count).Get(origin)
	except()
	c.call("state.Mem.Gather")
	c.takeList(q.List)
	return true
}

// ring returns the sites around one, as steps from an origin. Near an edge it
// lists them in the buffer whose header is given.
func (c *function) ring(q *plan.Fill, s *stencil, frame plugin.Frame, site wasm.Local, header uint32) (steps, count, origin wasm.Local) {
	const countOffset, stepsOffset = uint32(unsafe.Offsetof(state.Stencil{}.Count)), uint32(unsafe.Offsetof(state.Stencil{}.Steps))
	f := c.f
	steps, count, origin = f.Local(wasm.I32), f.Local(wasm.I32), f.Local(wasm.I32)
	y, x := c.split(site, frame.Count[0])
	row := func() *wasm.Func {
		if f.U32(uint32(s.rows)); s.staggered {
			f.Get(y).I32(1).Op(wasm.I32And).U32(uint32(unsafe.Sizeof(state.Stencil{}))).Op(wasm.I32Mul, wasm.I32Add)
		}
		return f
	}
	c.inland(s, frame, x, y).If()
	if even := s.rows.At(c.sim.Mem(), 0); s.staggered {
		row().Mem(wasm.I32Load, stepsOffset).Set(steps)
		row().Mem(wasm.I32Load, countOffset).Set(count)
	} else {
		f.U32(uint32(even.Steps)).Set(steps).U32(even.Count).Set(count)
	}
	f.Get(site).Set(origin).Else()
	c.mark(q)
	c.listAddress(header).U32(uint32(c.sim.Kind(q.Kind).Frame))
	row().Get(x).Get(y).Call(c.link.Func("state.Mem.Border"))
	f.Get(c.thread).Mem(wasm.I32Load, header+listData).Set(steps).Get(c.thread).Mem(wasm.I32Load, header+listLen).Set(count)
	f.I32(0).Set(origin).End()
	return steps, count, origin
}

// inland leaves whether a stencil around a site meets no edge.
func (c *function) inland(s *stencil, frame plugin.Frame, x, y wasm.Local) *wasm.Func {
	for axis, at := range []wasm.Local{x, y} {
		c.f.Get(at).I32(int32(s.reach[axis])).Op(wasm.I32Sub).I32(int32(max(frame.Count[axis]-2*s.reach[axis], 0))).Op(wasm.I32LtU)
	}
	return c.f.Op(wasm.I32And)
}
