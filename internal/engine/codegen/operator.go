package codegen

import (
	"math/bits"

	"github.com/orrery/orrery/internal/engine/codegen/wasm"
	"github.com/orrery/orrery/internal/engine/state"
	"github.com/orrery/orrery/internal/plan"
)

// instructions holds the operators that are one instruction.
var instructions = map[plan.Op]wasm.Op{
	plan.Not: wasm.I32Eqz, plan.And: wasm.I32And, plan.Or: wasm.I32Or, plan.Eq: wasm.I64Eq, plan.Ne: wasm.I64Ne,
	plan.ILt: wasm.I64LtS, plan.ILe: wasm.I64LeS, plan.FEq: wasm.F64Eq, plan.FNe: wasm.F64Ne,
	plan.IAdd: wasm.I64Add, plan.ISub: wasm.I64Sub, plan.IMul: wasm.I64Mul,
	plan.IAnd: wasm.I64And, plan.IOr: wasm.I64Or, plan.IXor: wasm.I64Xor, plan.BoolToInt: wasm.I64ExtendI32U,
	plan.FAdd: wasm.F64Add, plan.FSub: wasm.F64Sub, plan.FMul: wasm.F64Mul,
	plan.FNeg: wasm.F64Neg, plan.FAbs: wasm.F64Abs, plan.FSqrt: wasm.F64Sqrt,
	plan.FFloor: wasm.F64Floor, plan.FCeil: wasm.F64Ceil, plan.FRound: wasm.F64Nearest, plan.IntToFloat: wasm.F64ConvertI64S,
}

// routines holds those that package exact defines.
var routines = map[plan.Op]string{
	plan.FMod: "exact.Mod", plan.FPow: "exact.Pow", plan.FAtan2: "exact.Atan2",
	plan.FExp: "exact.Exp", plan.FLog: "exact.Log", plan.FSin: "exact.Sin", plan.FCos: "exact.Cos", plan.FTan: "exact.Tan",
}

// direct reports whether an operator is quick and cannot fault.
func direct(op plan.Op) bool {
	_, ok := instructions[op]
	return ok && op != plan.FSqrt || op == plan.FLt || op == plan.FLe
}

func (c *function) unary(e *plan.Unary) {
	f, x := c.f, c.hold(e.X)
	switch e.Op {
	case plan.INeg:
		f.I64(0).Get(x).Op(wasm.I64Sub)
	case plan.IAbs:
		f.I64(0).Get(x).Op(wasm.I64Sub).Get(x).Get(x).I64(0).Op(wasm.I64LtS).Select()
	case plan.TextToInt:
		f.Get(x)
	case plan.FloatToInt:
		f.Get(x).F64(-0x1p63).Op(wasm.F64Ge).F64(0x1p63).Get(x).Op(wasm.F64Gt, wasm.I32And, wasm.I32Eqz)
		c.failIf(e, state.NotAnInteger, x)
		f.Get(x).Op(wasm.I64TruncSatF64S)
	default:
		f.Get(x)
		c.apply(e.Op)
	}
}

func (c *function) apply(op plan.Op) {
	if instruction, ok := instructions[op]; ok {
		c.f.Op(instruction)
	} else {
		c.call(routines[op])
	}
}

func (c *function) binary(e *plan.Binary) {
	f, x, y := c.f, c.hold(e.X), c.hold(e.Y)
	if !harmless(e) {
		c.checkOperand(e, y)
	}
	// wazero tests "greater" on floats with one flag, and "less" with two.
	switch narrow := typeOf(e.X.Type()) == wasm.I32; {
	case e.Op == plan.Eq && narrow:
		f.Get(x).Get(y).Op(wasm.I32Eq)
	case e.Op == plan.Ne && narrow:
		f.Get(x).Get(y).Op(wasm.I32Ne)
	case e.Op == plan.FLt:
		f.Get(y).Get(x).Op(wasm.F64Gt)
	case e.Op == plan.FLe:
		f.Get(y).Get(x).Op(wasm.F64Ge)
	case e.Op == plan.FDiv:
		f.Get(x).Get(y).Op(wasm.F64Div)
	case e.Op == plan.FMin:
		f.Get(y).Get(x).Get(x).Get(y).Op(wasm.F64Gt).Select()
	case e.Op == plan.FMax:
		f.Get(y).Get(x).Get(y).Get(x).Op(wasm.F64Gt).Select()
	case e.Op == plan.IMin:
		f.Get(x).Get(y).Get(x).Get(y).Op(wasm.I64LtS).Select()
	case e.Op == plan.IMax:
		f.Get(x).Get(y).Get(x).Get(y).Op(wasm.I64GtS).Select()
	case e.Op == plan.IShl:
		f.Get(x).Get(y).Op(wasm.I64Shl).I64(0).Get(y).I64(64).Op(wasm.I64LtS).Select()
	case e.Op == plan.IShr:
		f.Get(x).Get(y).I64(63).Get(y).I64(64).Op(wasm.I64LtS).Select().Op(wasm.I64ShrS)
	case e.Op == plan.IDiv || e.Op == plan.IMod:
		c.divide(e, x, y)
	default:
		f.Get(x).Get(y)
		c.apply(e.Op)
	}
}

func (c *function) checkOperand(e *plan.Binary, y wasm.Local) {
	what := divisor
	if e.Op.Trouble() == plan.NegativeShift {
		what = count
	}
	if !c.values.learn(fact{what, c.values.number(e.Y), 0}) {
		return
	}
	switch c.f.Get(y); {
	case what == count:
		c.f.I64(0).Op(wasm.I64LtS)
	case e.Y.Type() == plan.Float:
		c.f.F64(0).Op(wasm.F64Eq)
	default:
		c.f.Op(wasm.I64Eqz)
	}
	c.failIf(e, state.Trouble(e.Op.Trouble()))
}

// divide leaves a floored quotient or remainder. y is not 0.
func (c *function) divide(e *plan.Binary, x, y wasm.Local) {
	f := c.f
	if by, ok := e.Y.(*plan.Const); ok && int64(by.Bits) > 0 && by.Bits&(by.Bits-1) == 0 {
		if e.Op == plan.IMod {
			f.Get(x).U64(by.Bits - 1).Op(wasm.I64And)
		} else {
			f.Get(x).I64(int64(bits.TrailingZeros64(by.Bits))).Op(wasm.I64ShrS)
		}
		return
	}
	rest := f.Local(wasm.I64)
	roundedUp := func() {
		f.Get(rest).I64(0).Op(wasm.I64Ne).Get(rest).Get(y).Op(wasm.I64Xor).I64(0).Op(wasm.I64LtS, wasm.I32And)
	}
	if e.Op == plan.IMod {
		f.Get(x).Get(y).Op(wasm.I64RemS).Tee(rest).Get(y).Op(wasm.I64Add).Get(rest)
		roundedUp()
		f.Select()
		return
	}
	// The least integer over -1 traps in WebAssembly, and must wrap.
	quotient := f.Local(wasm.I64)
	f.Get(y).I64(-1).Op(wasm.I64Eq).If(wasm.I64)
	f.I64(0).Get(x).Op(wasm.I64Sub).Else()
	f.Get(x).Get(x).Get(y).Op(wasm.I64DivS).Tee(quotient).Get(y).Op(wasm.I64Mul, wasm.I64Sub).Set(rest).Get(quotient)
	roundedUp()
	f.Op(wasm.I64ExtendI32U, wasm.I64Sub).End()
}

// quotient leaves a site, which is below 2^31, over a constant.
func (c *function) quotient(site wasm.Local, by int) *wasm.Func {
	shift := bits.Len(uint(by - 1))
	if by&(by-1) == 0 {
		return c.f.Get(site).I32(int32(shift)).Op(wasm.I32ShrU)
	}
	factor := (uint64(1)<<(31+shift) + uint64(by) - 1) / uint64(by)
	return c.f.Get(site).Op(wasm.I64ExtendI32U).U64(factor).Op(wasm.I64Mul).I64(int64(31+shift)).Op(wasm.I64ShrU, wasm.I32WrapI64)
}

// split returns the quotient and the remainder of a site over a constant.
func (c *function) split(site wasm.Local, by int) (quotient, rest wasm.Local) {
	c.quotient(site, by)
	quotient = c.keep(wasm.I32)
	c.f.Get(site)
	c.scaled(quotient, uint32(by)).Op(wasm.I32Sub)
	return quotient, c.keep(wasm.I32)
}
