package lanes

import (
	"maps"
	"math/bits"

	"github.com/orrery/orrery/internal/engine/codegen/lanes/flow"
	"github.com/orrery/orrery/internal/engine/codegen/wasm"
	"github.com/orrery/orrery/internal/plan"
)

// A slot is one vector of a node: the part-th of the block, in lanes of size bytes.
type slot struct {
	node       *flow.Node
	size, part int
}

// A block is straight code for a run of cells. A Bool is a lane of all ones or all
// zeros. An Int in lanes too narrow for it keeps its low bytes.
type block struct {
	*vectorKernel
	view
	cells            int
	cell, x, y, line wasm.Local // of the first
	aligned          bool       // cell is a multiple of 16
	window           int        // bytes from line that the block may use
	values           map[slot]wasm.Local
	bases            map[buffer]wasm.Local
	loaded           map[place]wasm.Local
}

// A place is an address, as an offset from a local.
type place struct {
	base   wasm.Local
	offset int
}

// A buffer is an address, and the bytes for each cell from there: 0 for bits.
type buffer struct {
	start wasm.Local
	size  int
}

func (v *vectorKernel) newBlock(cells int) *block {
	return &block{
		vectorKernel: v, cells: cells,
		values: maps.Clone(v.hoisted), bases: map[buffer]wasm.Local{}, loaded: map[place]wasm.Local{},
	}
}

var storageBytes = [...]int{plan.Truth: 0, plan.U8: 1, plan.Choice: 1, plan.I32: 4, plan.F32: 4, plan.I64: 8, plan.F64: 8}

func log2(size int) int { return bits.TrailingZeros(uint(size)) }

// base returns a local with the address of the index-th cell of a buffer, good for so many bytes.
func (b *block) base(buf buffer, index wasm.Local, bytes int) wasm.Local {
	base, ok := b.bases[buf]
	if !ok {
		b.Get(index)
		if buf.size == 0 {
			b.with(wasm.I32ShrU, 3)
		} else if buf.size > 1 {
			b.with(wasm.I32Shl, log2(buf.size))
		}
		b.Get(buf.start).Op(wasm.I32Add)
		base = b.keep(wasm.I32)
		b.touch(base, bytes)
		b.bases[buf] = base
	}
	return base
}

func (b *block) columnBase(start wasm.Local, c *plan.Column) wasm.Local {
	size := storageBytes[c.Storage]
	return b.base(buffer{start, size}, b.cell, max(((b.rowsAtOnce-1)*b.Width+b.cells)*size, b.cells/8+2))
}

func (b *block) lineBase(size int) wasm.Local {
	return b.base(buffer{b.line, size}, b.x, b.window-(b.Width-b.cells)*size)
}

// A task does something with each vector of a value.
type task struct {
	size int
	do   func(part int)
}

// run does tasks from the first cells to the last, so that few values are live at once.
func (b *block) run(tasks []task) {
	for cells := 2; cells <= b.cells; cells += 2 {
		for _, t := range tasks {
			if cells*t.size%vectorBytes == 0 {
				t.do(cells*t.size/vectorBytes - 1)
			}
		}
	}
}

func (b *block) turn(t flow.Turn) {
	var tasks []task
	for i, n := range t.Values {
		tasks = append(tasks, b.store(b.writes[i%len(b.writes)], i/len(b.writes), n))
	}
	for _, n := range t.Faults {
		tasks = append(tasks, task{b.size(n), func(part int) {
			b.Get(b.faults)
			b.push(n, b.size(n), part)
			b.Op(wasm.V128Or).Set(b.faults)
		}})
	}
	b.run(tasks)
}

// store writes a column, so many rows below the first of the block.
func (b *block) store(c *plan.Column, row int, n *flow.Node) task {
	size, at := max(storageBytes[c.Storage], 1), row*b.Width*storageBytes[c.Storage]
	if c.Storage == plan.F32 {
		size = 8
		if n.Kind == flow.Single {
			n = n.A
		}
	}
	return task{size, func(part int) {
		base := b.columnBase(b.backs[c], c)
		b.Get(base)
		b.push(n, size, part)
		switch c.Storage {
		case plan.Truth:
			b.Op(wasm.I8x16Bitmask)
			b.storeBits(base, uint32(2*part))
		case plan.F32:
			b.Op(wasm.F32x4DemoteF64x2Zero).MemLane(wasm.V128Store64Lane, uint32(at+8*part), 0)
		default:
			b.Mem(wasm.V128Store, uint32(at+vectorBytes*part))
		}
	}}
}

// storeBits pops an address and the bits of 16 cells. It writes no byte that holds
// none of them, since that may be another thread's.
func (b *block) storeBits(base wasm.Local, offset uint32) {
	if b.aligned {
		b.Mem(wasm.I32Store16, offset)
		return
	}
	b.Get(b.cell).I32(7).Op(wasm.I32And)
	skew := b.keep(wasm.I32)
	b.Get(skew).Op(wasm.I32Shl).Get(base).Mem(wasm.I32Load8U, offset)
	b.I32(1).Get(skew).Op(wasm.I32Shl).I32(1).Op(wasm.I32Sub, wasm.I32And, wasm.I32Or)
	word := b.Local(wasm.I32)
	b.Tee(word).Mem(wasm.I32Store16, offset)
	// The rest of the third byte is cells still to come, or past the last and so 0.
	b.Get(base).Get(skew).I32(0).Op(wasm.I32Ne).Tee(skew).Op(wasm.I32Add)
	b.Get(word).Get(skew).I32(3).Op(wasm.I32Shl).I32(8).Op(wasm.I32Add, wasm.I32ShrU).Mem(wasm.I32Store8, offset+1)
}

func (b *block) load(c *plan.Column, part int) {
	b.Get(b.columnBase(b.fronts[c], c))
	switch c.Storage {
	case plan.Truth:
		if b.aligned {
			b.Mem(wasm.I32Load16U, uint32(2*part))
		} else {
			b.Mem(wasm.I32Load, uint32(2*part)).Get(b.cell).I32(7).Op(wasm.I32And, wasm.I32ShrU)
		}
		bit := func(i int) uint64 { return 1 << (i % 8) }
		b.Op(wasm.I32x4Splat)
		b.lanes(1, func(i int) uint64 { return uint64(i / 8) })
		b.Op(wasm.I8x16Swizzle)
		b.lanes(1, bit)
		b.Op(wasm.V128And)
		b.lanes(1, bit)
		b.Op(wasm.I8x16Eq)
	case plan.F32:
		b.Mem(wasm.V128Load64Zero, uint32(8*part)).Op(wasm.F64x2PromoteLowF32x4)
	default:
		b.Mem(wasm.V128Load, uint32(vectorBytes*part))
	}
}

// loadOnce loads each vector once: in wide lanes, what lies right of one part lies left of the next.
func (b *block) loadOnce(base wasm.Local, offset int) {
	at := place{base, offset}
	if l, ok := b.loaded[at]; ok {
		b.Get(l)
		return
	}
	b.loaded[at] = b.Local(wasm.V128)
	b.Get(base).Mem(wasm.V128Load, uint32(offset)).Tee(b.loaded[at])
}

var splatLoads = bySize{wasm.V128Load8Splat, wasm.V128Load16Splat, wasm.V128Load32Splat, wasm.V128Load64Splat}

func (b *block) loadWorld(c *plan.Column) {
	b.Get(b.fronts[c])
	switch c.Storage {
	case plan.Truth:
		b.Mem(wasm.I32Load8U, 0).I32(1).Op(wasm.I32And, wasm.I8x16Splat, wasm.I8x16Neg)
	case plan.F32:
		b.Mem(wasm.V128Load32Splat, 0).Op(wasm.F64x2PromoteLowF32x4)
	default:
		b.Mem(splatLoads.of(storageBytes[c.Storage]), 0)
	}
}

var splats = bySize{wasm.I8x16Splat, wasm.I16x8Splat, wasm.I32x4Splat, wasm.I64x2Splat}

func (b *block) leaf(n *flow.Node, size, part int) {
	switch n.Kind {
	case flow.Param:
		b.U32(b.ParamAddress(int(n.Bits))).Mem(wasm.V128Load64Splat, 0)
	case flow.Clock:
		b.U32(b.Clock).Mem(wasm.V128Load64Splat, uint32(n.Bits))
	case flow.World:
		b.loadWorld(n.Column)
	case flow.Load:
		if row, ok := b.rows[source{n.Column, n.At.Y}]; ok {
			b.loadDirect(row, n, part)
		} else {
			b.load(n.Column, part)
		}
	case flow.Staged:
		at := (n.At.Y+b.reach.Y)*b.strip.lineBytes + b.layers[n.Bits].at + n.At.X*size
		b.loadOnce(b.lineBase(size), at+part*vectorBytes)
	case flow.X:
		b.Get(b.x).Op(splats.of(size))
		b.lanes(size, func(i int) uint64 { return uint64(part*vectorBytes/size + i) })
		b.Op(integerOps[plan.IAdd].of(size))
	case flow.Y:
		b.Get(b.y).Op(splats.of(size))
	}
}
