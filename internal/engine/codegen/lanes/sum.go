package lanes

import (
	"slices"

	"github.com/orrery/orrery/internal/engine/codegen/lanes/flow"
	"github.com/orrery/orrery/internal/engine/codegen/wasm"
	"github.com/orrery/orrery/internal/plan"
)

// Sum compiles a loop of r.Func that goes through all cells only to add a small count
// for each to one local. The function takes nothing and returns the I64 to add to that
// local in place of the loop. For any other loop Sum adds nothing to m. It needs no r.Scalar.
func Sum(m *wasm.Module, name string, all *plan.All, r Rule) (*wasm.Func, *plan.Local, bool) {
	if all.Kind.Form != plan.Cells {
		return nil, nil, false
	}
	j := &job{Rule: r, Grid: flow.GridOf(r.Space(all.Kind.Space)), graph: flow.NewGraph()}
	addend, total := j.graph.Addend(r.Func, all, j.Grid, r.Param)
	if addend == nil || addend.Lo < 0 || !addend.Bytewise() {
		return nil, nil, false
	}
	j.turns = []flow.Turn{{Values: []*flow.Node{addend}}}
	v, err := j.planVectors()
	if err != nil || !v.flat {
		return nil, nil, false
	}
	v.open(m.Func(name, nil, []wasm.Type{wasm.I64}))
	if addend.Is(plan.BoolToInt) && addend.A.Kind == flow.Load {
		v.countBits(addend.A.Column)
	} else {
		v.addBytes(addend)
	}
	return v.Func, total, true
}

// countBits relies on the bits past the last cell being 0.
func (v *vectorKernel) countBits(c *plan.Column) {
	total, bytes := v.Local(wasm.I64), roundUp(v.Width*v.Height, 64)/8
	count := func(base wasm.Local, from, to int) {
		v.touch(base, to)
		for at := from; at < to; at += 8 {
			v.Get(base).Mem(wasm.I64Load, uint32(at)).Op(wasm.I64Popcnt).Get(total).Op(wasm.I64Add).Set(total)
		}
	}
	whole := bytes / 64 * 64
	if whole > 0 {
		v.repeat(whole, 64, func(i wasm.Local) {
			v.Get(v.fronts[c]).Get(i).Op(wasm.I32Add)
			count(v.keep(wasm.I32), 0, 64)
		})
	}
	count(v.fronts[c], whole, bytes)
	v.Get(total)
}

func (v *vectorKernel) addBytes(addend *flow.Node) {
	const span = 64
	cells, total := v.Width*v.Height, v.Local(wasm.V128)
	// add takes the first few cells of a block, and drops the lanes past them.
	add := func(cell wasm.Local, few int) {
		b := v.newBlock(few)
		b.cell, b.x, b.aligned = cell, cell, true
		v.splat(0, 8)
		for part := 0; part*vectorBytes < few; part++ {
			b.push(addend, 1, part)
			if left := few - part*vectorBytes; left < vectorBytes {
				var mask [vectorBytes]byte
				copy(mask[:], slices.Repeat([]byte{0xff}, left))
				v.V128(mask).Op(wasm.V128And)
			}
			v.Op(wasm.I16x8ExtaddPairwiseI8x16U, wasm.I16x8Add)
		}
		v.Op(wasm.I32x4ExtaddPairwiseI16x8U)
		sums := v.keep(wasm.V128)
		v.Get(sums).Op(wasm.I64x2ExtendLowI32x4U).Get(sums).Op(wasm.I64x2ExtendHighI32x4U, wasm.I64x2Add)
		v.Get(total).Op(wasm.I64x2Add).Set(total)
	}
	whole := cells / span * span
	if whole > 0 {
		v.repeat(whole, span, func(cell wasm.Local) { add(cell, span) })
	}
	if cells > whole {
		v.U32(uint32(whole))
		add(v.keep(wasm.I32), cells-whole)
	}
	v.Get(total).Lane(wasm.I64x2ExtractLane, 0).Get(total).Lane(wasm.I64x2ExtractLane, 1).Op(wasm.I64Add)
}
