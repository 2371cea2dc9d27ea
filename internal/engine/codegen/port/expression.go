package port

import (
	"go/ast"
	"go/token"
	"go/types"
	"math"
	"math/bits"

	"github.com/orrery/orrery/internal/engine/codegen/wasm"
)

var operators = map[token.Token]variants{
	token.ADD: {wasm.I32Add, wasm.I32Add, wasm.I64Add, wasm.I64Add, wasm.F32Add, wasm.F64Add},
	token.SUB: {wasm.I32Sub, wasm.I32Sub, wasm.I64Sub, wasm.I64Sub, wasm.F32Sub, wasm.F64Sub},
	token.MUL: {wasm.I32Mul, wasm.I32Mul, wasm.I64Mul, wasm.I64Mul, wasm.F32Mul, wasm.F64Mul},
	token.QUO: {wasm.I32DivS, wasm.I32DivU, wasm.I64DivS, wasm.I64DivU, wasm.F32Div, wasm.F64Div},
	token.REM: {wasm.I32RemS, wasm.I32RemU, wasm.I64RemS, wasm.I64RemU},
	token.AND: {wasm.I32And, wasm.I32And, wasm.I64And, wasm.I64And},
	token.OR:  {wasm.I32Or, wasm.I32Or, wasm.I64Or, wasm.I64Or},
	token.XOR: {wasm.I32Xor, wasm.I32Xor, wasm.I64Xor, wasm.I64Xor},
	token.SHL: {wasm.I32Shl, wasm.I32Shl, wasm.I64Shl, wasm.I64Shl},
	token.SHR: {wasm.I32ShrS, wasm.I32ShrU, wasm.I64ShrS, wasm.I64ShrU},
	token.EQL: {wasm.I32Eq, wasm.I32Eq, wasm.I64Eq, wasm.I64Eq, wasm.F32Eq, wasm.F64Eq},
	token.NEQ: {wasm.I32Ne, wasm.I32Ne, wasm.I64Ne, wasm.I64Ne, wasm.F32Ne, wasm.F64Ne},
	token.LSS: {wasm.I32LtS, wasm.I32LtU, wasm.I64LtS, wasm.I64LtU, wasm.F32Lt, wasm.F64Lt},
	token.LEQ: {wasm.I32LeS, wasm.I32LeU, wasm.I64LeS, wasm.I64LeU, wasm.F32Le, wasm.F64Le},
	token.GTR: {wasm.I32GtS, wasm.I32GtU, wasm.I64GtS, wasm.I64GtU, wasm.F32Gt, wasm.F64Gt},
	token.GEQ: {wasm.I32GeS, wasm.I32GeU, wasm.I64GeS, wasm.I64GeU, wasm.F32Ge, wasm.F64Ge},
}

// value pushes the value of an expression: several for a call that has several, none for a Mem.
func (x *frame) value(e ast.Expr) {
	if v, known := x.constant(e); known {
		x.kind(e).push(x.f, v)
		return
	}
	defer x.pool.release(x.pool.mark())
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		if !erased(x.info.TypeOf(e)) {
			x.addOffset(x.pointer(e))
		}
	case *ast.SelectorExpr, *ast.IndexExpr, *ast.StarExpr:
		x.f.Mem(x.storedKind(e, x.info.TypeOf(e)).load, x.place(e))
	case *ast.CallExpr:
		x.call(e)
	case *ast.UnaryExpr:
		x.unary(e)
	case *ast.BinaryExpr:
		x.binary(e)
	default:
		x.refuse(e, types.ExprString(e))
	}
}

func (x *frame) unary(e *ast.UnaryExpr) {
	switch k := x.kind(e); {
	case e.Op == token.AND:
		x.addOffset(x.place(e.X))
	case e.Op == token.NOT:
		x.condition(e.X, false)
	case e.Op == token.ADD:
		x.value(e.X)
	case e.Op == token.XOR:
		x.value(e.X)
		x.applyConstant(k, token.XOR, k.wrap(math.MaxUint64))
	case e.Op == token.SUB && k.float():
		x.value(e.X)
		x.f.Op(k.pick(variants{4: wasm.F32Neg, 5: wasm.F64Neg}))
	case e.Op == token.SUB:
		k.push(x.f, 0)
		x.value(e.X)
		x.apply(k, token.SUB)
	default:
		x.refuse(e, types.ExprString(e))
	}
}

func (x *frame) binary(e *ast.BinaryExpr) {
	left, right := e.X, e.Y
	switch e.Op {
	case token.LAND, token.LOR:
		x.logical(e)
		return
	case token.ADD, token.MUL:
		if _, known := x.constant(left); known {
			left, right = right, left
		}
	default:
	}
	x.value(left)
	x.operate(x.kind(left), e.Op, right)
}

// operate applies an operator to the value of kind k on the stack and a right operand.
func (x *frame) operate(k kind, op token.Token, right ast.Expr) {
	if v, known := x.constant(right); known {
		x.applyConstant(k, op, v)
		return
	}
	x.value(right)
	x.combine(k, op, right)
}

// combine is operate with the right operand already on the stack.
func (x *frame) combine(k kind, op token.Token, right ast.Expr) {
	switch {
	case op == token.SHL || op == token.SHR:
		x.shift(k, op, right)
	case op == token.AND_NOT:
		x.applyConstant(k, token.XOR, math.MaxUint64)
		x.apply(k, token.AND)
	case op == token.QUO && k.signed && !k.float():
		x.divideSigned(k)
	default:
		x.apply(k, op)
	}
}

// apply emits an operator's instruction, and wraps a narrow result that may have left its range.
func (x *frame) apply(k kind, op token.Token) {
	x.f.Op(k.pick(operators[op]))
	if op == token.ADD || op == token.SUB || op == token.MUL || op == token.SHL || op == token.QUO && k.signed {
		k.narrow(x.f)
	}
}

// applyConstant applies an operator whose right operand is v, by the cheapest means.
func (x *frame) applyConstant(k kind, op token.Token, v uint64) {
	op, v = reduce(k, op, v)
	switch shifts := op == token.SHL || op == token.SHR; {
	case v == 0 && !k.float() && (shifts || op == token.ADD || op == token.SUB || op == token.OR || op == token.XOR):
	case shifts && v >= k.bits:
		x.f.Op(wasm.Drop)
		k.push(x.f, 0)
	default:
		k.push(x.f, v)
		x.apply(k, op)
	}
}

// reduce rewrites an operator and its constant right operand into a cheaper pair with the same effect.
func reduce(k kind, op token.Token, v uint64) (token.Token, uint64) {
	if k.float() {
		const safeExponent = 100 // the reciprocal is a normal number even as a float32
		fraction, exponent := math.Frexp(math.Float64frombits(v))
		if op == token.QUO && fraction == 0.5 && max(exponent, -exponent) < safeExponent {
			return token.MUL, math.Float64bits(1 / math.Float64frombits(v))
		}
		return op, v
	}
	switch power := bits.OnesCount64(v) == 1; {
	case op == token.AND_NOT:
		return token.AND, ^v
	case op == token.SHR && k.signed:
		return op, min(v, k.bits-1)
	case op == token.QUO && k.signed && int64(v) == -1: // the instruction traps on the lowest integer
		return token.MUL, v
	case op == token.MUL && power:
		return token.SHL, uint64(bits.TrailingZeros64(v))
	case op == token.QUO && power && !k.signed:
		return token.SHR, uint64(bits.TrailingZeros64(v))
	case op == token.REM && power && !k.signed:
		return token.AND, v - 1
	}
	return op, v
}

// divideSigned goes round the one trap that Go does not have: the lowest integer over -1.
func (x *frame) divideSigned(k kind) {
	divisor, dividend := x.pop(k), x.pop(k)
	x.f.Get(divisor)
	x.applyConstant(k, token.NEQ, math.MaxUint64)
	x.f.If(k.wasm)
	x.f.Get(dividend).Get(divisor)
	x.apply(k, token.QUO)
	x.f.Else().Get(dividend)
	x.applyConstant(k, token.MUL, math.MaxUint64)
	x.f.End()
}

// shift takes a value and a count from the stack. WebAssembly reduces the count modulo the width
// and Go does not, so a count that may be too large needs a select.
func (x *frame) shift(k kind, op token.Token, countExpr ast.Expr) {
	countKind, register := x.kind(countExpr), uint32Kind
	countKind.signed = false
	if k.wasm == wasm.I64 {
		register = uint64Kind
	}
	if x.below(countExpr, register.bits) {
		countKind.convert(x.f, register)
		x.apply(k, op)
		return
	}
	count := x.pop(countKind)
	orElse := func(v uint64) {
		k.push(x.f, v)
		x.f.Get(count)
		x.applyConstant(countKind, token.LSS, register.bits)
		x.f.Select()
	}
	x.f.Get(count)
	countKind.convert(x.f, register)
	if op == token.SHR && k.signed {
		orElse(register.bits - 1)
		x.apply(k, op)
		return
	}
	x.apply(k, op)
	orElse(0)
}

// below reports whether a shift count is plainly less than limit.
func (x *frame) below(e ast.Expr, limit uint64) bool {
	masked, ok := ast.Unparen(e).(*ast.BinaryExpr)
	if !ok {
		return false
	}
	v, known := x.constant(masked.Y)
	return known && (masked.Op == token.AND && v < limit || masked.Op == token.REM && v <= limit)
}
