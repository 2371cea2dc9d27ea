package lanes

import (
	"math/bits"

	"github.com/orrery/orrery/internal/engine/codegen/lanes/flow"
	"github.com/orrery/orrery/internal/engine/codegen/wasm"
	"github.com/orrery/orrery/internal/plan"
)

var plainOps = map[plan.Op]wasm.Op{
	plan.Not: wasm.V128Not, plan.And: wasm.V128And, plan.Or: wasm.V128Or,
	plan.IAnd: wasm.V128And, plan.IOr: wasm.V128Or, plan.IXor: wasm.V128Xor,
	plan.FEq: wasm.F64x2Eq, plan.FNe: wasm.F64x2Ne, plan.FLt: wasm.F64x2Lt, plan.FLe: wasm.F64x2Le,
	plan.FAdd: wasm.F64x2Add, plan.FSub: wasm.F64x2Sub, plan.FMul: wasm.F64x2Mul, plan.FDiv: wasm.F64x2Div,
	plan.FMin: wasm.F64x2Pmin, plan.FMax: wasm.F64x2Pmax, plan.FNeg: wasm.F64x2Neg, plan.FAbs: wasm.F64x2Abs,
	plan.FSqrt: wasm.F64x2Sqrt, plan.FFloor: wasm.F64x2Floor, plan.FCeil: wasm.F64x2Ceil, plan.FRound: wasm.F64x2Nearest,
}

var integerOps = map[plan.Op]bySize{
	plan.IAdd:      {wasm.I8x16Add, wasm.I16x8Add, wasm.I32x4Add, wasm.I64x2Add},
	plan.ISub:      {wasm.I8x16Sub, wasm.I16x8Sub, wasm.I32x4Sub, wasm.I64x2Sub},
	plan.IMul:      {1: wasm.I16x8Mul, wasm.I32x4Mul, wasm.I64x2Mul},
	plan.INeg:      {wasm.I8x16Neg, wasm.I16x8Neg, wasm.I32x4Neg, wasm.I64x2Neg},
	plan.BoolToInt: {wasm.I8x16Neg, wasm.I16x8Neg, wasm.I32x4Neg, wasm.I64x2Neg},
	plan.Eq:        {wasm.I8x16Eq, wasm.I16x8Eq, wasm.I32x4Eq, wasm.I64x2Eq},
	plan.ILt:       {wasm.I8x16LtS, wasm.I16x8LtS, wasm.I32x4LtS, wasm.I64x2LtS},
	plan.IMin:      {wasm.I8x16MinS, wasm.I16x8MinS, wasm.I32x4MinS},
	plan.IMax:      {wasm.I8x16MaxS, wasm.I16x8MaxS, wasm.I32x4MaxS},
	plan.IShl:      {1: wasm.I16x8Shl, wasm.I32x4Shl, wasm.I64x2Shl},
	plan.IShr:      {1: wasm.I16x8ShrS, wasm.I32x4ShrS, wasm.I64x2ShrS},
}

// unsignedOps stand in where an operand fills its lane, top bit and all.
var unsignedOps = map[plan.Op]bySize{
	plan.ILt:  {wasm.I8x16LtU, wasm.I16x8LtU, wasm.I32x4LtU},
	plan.IMin: {wasm.I8x16MinU, wasm.I16x8MinU, wasm.I32x4MinU},
	plan.IMax: {wasm.I8x16MaxU, wasm.I16x8MaxU, wasm.I32x4MaxU},
	plan.IShr: {1: wasm.I16x8ShrU, wasm.I32x4ShrU, wasm.I64x2ShrU},
}

// compute works a node out in the lanes that suit it.
func (b *block) compute(n *flow.Node, size, part int) {
	push := func(nodes ...*flow.Node) {
		for _, a := range nodes {
			b.push(a, size, part)
		}
	}
	switch {
	case n.A == nil:
		b.leaf(n, size, part)
	case n.Kind == flow.Table:
		b.table(n, part)
	case n.Kind == flow.Single:
		push(n.A)
		b.Op(wasm.F32x4DemoteF64x2Zero, wasm.F64x2PromoteLowF32x4)
	case n.Kind == flow.Select:
		b.choose(n, push)
	case byLane(n):
		b.slowly(n, part)
	case n.Op == plan.IntToFloat:
		push(n.A)
		b.smallToFloat()
	case n.Op == plan.IAdd && b.lower(n.B).Is(plan.BoolToInt): // a true mask is -1
		push(n.A, b.lower(n.B).A)
		b.Op(integerOps[plan.ISub].of(size))
	case n.Op == plan.And && b.lower(n.B).Is(plan.Not):
		push(n.A, b.lower(n.B).A)
		b.Op(wasm.V128AndNot)
	case n.Op == plan.IMul && n.B.Kind == flow.Const && bits.OnesCount64(n.B.Bits) == 1 && n.B.Bits < 1<<16:
		push(n.A)
		b.I32(int32(bits.TrailingZeros64(n.B.Bits))).Op(integerOps[plan.IShl].of(size))
	case n.Op == plan.IShr:
		push(n.A)
		b.shiftRight(n, size)
	case size == 8 && (n.Op == plan.IMin || n.Op == plan.IMax):
		push(n.A, n.B, n.A, n.B)
		b.Op(map[plan.Op]wasm.Op{plan.IMin: wasm.I64x2LtS, plan.IMax: wasm.I64x2GtS}[n.Op], wasm.V128Bitselect)
	default:
		push(n.Args()...)
		b.Op(instruction(n, size))
	}
}

func instruction(n *flow.Node, size int) wasm.Op {
	if op, ok := plainOps[n.Op]; ok {
		return op
	}
	if ops, ok := unsignedOps[n.Op]; ok && !fitsSigned(0, max(n.A.Hi, n.B.Hi), size) {
		return ops.of(size)
	}
	return integerOps[n.Op].of(size)
}

func (b *block) choose(n *flow.Node, push func(...*flow.Node)) {
	zero := func(n *flow.Node) bool { return n.Kind == flow.Const && n.Bits == 0 }
	switch {
	case zero(n.C):
		push(n.B, n.A)
		b.Op(wasm.V128And)
	case zero(n.B):
		push(n.C, n.A)
		b.Op(wasm.V128AndNot)
	default:
		push(n.B, n.C, n.A)
		b.Op(wasm.V128Bitselect)
	}
}

func (b *block) shiftRight(n *flow.Node, size int) {
	ops := integerOps[plan.IShr]
	if n.A.Lo >= 0 { // then a shift by the whole lane gave 0, and was folded
		ops = unsignedOps[plan.IShr]
	}
	b.I32(int32(min(n.B.Bits, uint64(8*size-1)))).Op(ops.of(size))
}

// table looks bytes up 16 at a time. A swizzle gives 0 for an index past those.
func (b *block) table(n *flow.Node, part int) {
	values := n.Entries.Values
	for at := 0; at < len(values); at += vectorBytes {
		if kept, ok := b.tables[n]; ok {
			b.Get(kept)
		} else {
			b.entries(n, at)
		}
		b.push(n.A, 1, part)
		if first := uint64(n.Entries.First) + uint64(at); byte(first) != 0 {
			b.splat(first, 1)
			b.Op(wasm.I8x16Sub)
		}
		if b.Op(wasm.I8x16Swizzle); at > 0 {
			b.Op(wasm.V128Or)
		}
	}
}

// entries pushes 16 entries of a table.
func (f *frame) entries(n *flow.Node, at int) {
	values := n.Entries.Values
	f.lanes(1, func(i int) uint64 {
		value := values[min(at+i, len(values)-1)]
		if n.T == plan.Bool {
			return -value
		}
		return value
	})
}

// An integer below 2^51 in magnitude, added to the bits of 1.5·2^52, adds itself to that float.
const (
	floatBias  = 0x4338000000000000
	smallLimit = 1 << 51
)

func (b *block) smallToFloat() {
	b.splat(floatBias, 8)
	b.Op(wasm.I64x2Add)
	b.splat(floatBias, 8)
	b.Op(wasm.F64x2Sub)
}
