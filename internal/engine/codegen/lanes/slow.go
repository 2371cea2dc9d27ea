package lanes

import (
	"github.com/orrery/orrery/internal/engine/codegen/lanes/flow"
	"github.com/orrery/orrery/internal/engine/codegen/wasm"
	"github.com/orrery/orrery/internal/plan"
)

// byLane reports whether no vector instruction works the node out.
func byLane(n *flow.Node) bool {
	return n.Is(plan.IDiv) || n.Is(plan.IMod) || n.Is(plan.IShl) || n.Is(plan.FloatToInt) ||
		n.Is(plan.IShr) && n.B.Kind != flow.Const ||
		n.Is(plan.IntToFloat) && (n.A.Lo < -smallLimit || n.A.Hi >= smallLimit)
}

// slowly works a node out in two lanes of 8 bytes, one at a time. Lanes that mean
// nothing are worked out too, so nothing here may trap.
func (b *block) slowly(n *flow.Node, part int) {
	var vectors []wasm.Local
	for _, a := range n.Args() {
		b.push(a, 8, part)
		vectors = append(vectors, b.keep(wasm.V128))
	}
	if n.Op == plan.IMod && n.B.Lo > 0 && n.B.Hi < 1<<61 {
		b.wrapOnce(vectors[0], vectors[1])
		defer b.End()
	}
	for lane := range byte(2) {
		var words [2]wasm.Local
		for i, v := range vectors {
			b.Get(v).Lane(wasm.I64x2ExtractLane, lane)
			words[i] = b.keep(wasm.I64)
		}
		if b.scalar(n.Op, words[0], words[1]); lane == 0 {
			b.Op(wasm.I64x2Splat)
		} else {
			b.Lane(wasm.I64x2ReplaceLane, 1)
		}
	}
}

// wrapOnce gives x % d without dividing if x is in [0, 2d), as a counter that cycles is.
// It leaves open the Else for any other x.
func (b *block) wrapOnce(x, d wasm.Local) {
	b.Get(x).Get(d).Get(d).Get(x).Op(wasm.I64x2GtS, wasm.V128AndNot, wasm.I64x2Sub)
	rest := b.keep(wasm.V128)
	b.Get(rest).Get(d).Op(wasm.I64x2Sub).Get(rest).Op(wasm.V128AndNot, wasm.I64x2Bitmask)
	b.I32(3).Op(wasm.I32Eq).If(wasm.V128)
	b.Get(rest).Else()
}

// scalar pushes op of x and y, as an I64.
func (b *block) scalar(op plan.Op, x, y wasm.Local) {
	switch op {
	case plan.FloatToInt:
		b.Get(x).Op(wasm.F64ReinterpretI64, wasm.I64TruncSatF64S)
	case plan.IntToFloat:
		b.Get(x).Op(wasm.F64ConvertI64S, wasm.I64ReinterpretF64)
	case plan.IShl:
		b.Get(x).Get(y).Op(wasm.I64Shl).I64(0).Get(y).I64(64).Op(wasm.I64LtU).Select()
	case plan.IShr:
		b.Get(x).Get(y).I64(63).Get(y).I64(64).Op(wasm.I64LtU).Select().Op(wasm.I64ShrS)
	default:
		b.divide(op, x, y)
	}
}

// divide floors. A divisor of 0 or -1 could trap, so those multiply instead.
func (b *block) divide(op plan.Op, x, y wasm.Local) {
	b.Get(y).I64(1).Op(wasm.I64Add).I64(1).Op(wasm.I64GtU)
	safe := b.keep(wasm.I32)
	b.Get(x).Get(y).I64(1).Get(safe).Select().Op(wasm.I64DivS).Get(x).Get(y).Op(wasm.I64Mul).Get(safe).Select()
	quotient := b.keep(wasm.I64)
	b.Get(x).Get(quotient).Get(y).Op(wasm.I64Mul, wasm.I64Sub)
	rest := b.keep(wasm.I64)
	if op == plan.IDiv {
		b.Get(quotient).I64(-1)
	} else {
		b.Get(rest).Get(y)
	}
	b.I64(0).Get(rest).I64(0).Op(wasm.I64Ne).Get(rest).Get(y).Op(wasm.I64Xor).I64(0).Op(wasm.I64LtS, wasm.I32And)
	b.Select().Op(wasm.I64Add)
}
