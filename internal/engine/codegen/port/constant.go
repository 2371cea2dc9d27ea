package port

import (
	"go/ast"
	"go/constant"
	"go/token"
	"math"
)

// constant returns the value of e, as kind.push takes it, if that is known now. Beyond Go's
// constants it knows variables that are set once to one, and integer arithmetic over those.
func (x *frame) constant(e ast.Expr) (v uint64, known bool) {
	if value := x.info.Types[e].Value; value != nil {
		return constantBits(x.kind(e), value), true
	}
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		b := x.variables[x.info.Uses[e]]
		return b.value, b.known
	case *ast.UnaryExpr:
		if e.Op == token.NOT {
			v, known = x.constant(e.X)
			return v ^ 1, known
		}
	case *ast.CallExpr:
		if x.isConversion(e) {
			if v, known = x.constant(e.Args[0]); known && !x.kind(e.Args[0]).float() && !x.kind(e).float() {
				return x.kind(e).wrap(v), true
			}
		}
	case *ast.BinaryExpr:
		if a, ok := x.constant(e.X); ok && !x.kind(e.X).float() {
			if b, ok := x.constant(e.Y); ok {
				return fold(x.kind(e.X), e.Op, a, b)
			}
		}
	}
	return 0, false
}

func constantBits(k kind, value constant.Value) uint64 {
	switch {
	case value.Kind() == constant.Bool:
		return truth(constant.BoolVal(value))
	case k.float():
		v, _ := constant.Float64Val(constant.ToFloat(value)) // go/types has rounded a float32 already
		return math.Float64bits(v)
	case constant.Sign(value) < 0:
		v, _ := constant.Int64Val(constant.ToInt(value))
		return uint64(v)
	}
	v, _ := constant.Uint64Val(constant.ToInt(value))
	return v
}

// fold applies an operator to two integers or truth values of kind k.
func fold(k kind, op token.Token, a, b uint64) (v uint64, known bool) {
	switch op {
	case token.ADD:
		v = a + b
	case token.SUB:
		v = a - b
	case token.MUL:
		v = a * b
	case token.AND, token.LAND:
		v = a & b
	case token.OR, token.LOR:
		v = a | b
	case token.XOR:
		v = a ^ b
	case token.SHL:
		v = a << b
	case token.EQL, token.NEQ, token.LSS, token.LEQ, token.GTR, token.GEQ:
		if k.signed {
			a, b = a^1<<63, b^1<<63 // maps signed order onto unsigned order
		}
		return truth(constant.Compare(constant.MakeUint64(a), op, constant.MakeUint64(b))), true
	default:
		return 0, false
	}
	return k.wrap(v), true
}

func truth(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}
