package plan

import (
	"math"

	"github.com/orrery/orrery/ir"
)

// BoolConst returns a constant Bool.
func BoolConst(b bool) *Const {
	if b {
		return &Const{Bool, 1}
	}
	return &Const{Bool, 0}
}

// IntConst returns a constant Int.
func IntConst(i int64) *Const { return &Const{Int, uint64(i)} }

// FloatConst returns a constant Float.
func FloatConst(f float64) *Const { return &Const{Float, math.Float64bits(f)} }

// NewUnary returns op applied to x, as a constant if it can.
func NewUnary(op Op, x Expr, pos ir.Pos) Expr {
	if c, ok := x.(*Const); ok {
		if bits, trouble := op.Apply(c.Bits, 0); trouble == Fine {
			return &Const{op.Result(), bits}
		}
	}
	return &Unary{op, x, pos}
}

// NewBinary returns op applied to x and y, as a constant if it can.
func NewBinary(op Op, x, y Expr, pos ir.Pos) Expr {
	a, aKnown := x.(*Const)
	b, bKnown := y.(*Const)
	if aKnown && bKnown {
		if bits, trouble := op.Apply(a.Bits, b.Bits); trouble == Fine {
			return &Const{op.Result(), bits}
		}
	}
	return &Binary{op, x, y, pos}
}

// NewSelect returns a choice between two values, or one of them if cond is known.
func NewSelect(cond, then, otherwise Expr) Expr {
	c, known := cond.(*Const)
	switch {
	case !known:
		return &Select{cond, then, otherwise}
	case c.Bits != 0:
		return then
	}
	return otherwise
}

// Eval gives the value of an expression made of constants, params, operators,
// selects and lookups. It reports false for any other, and for one that faults.
func Eval(e Expr, params []uint64) (uint64, bool) {
	switch e := e.(type) {
	case *Const:
		return e.Bits, true
	case *Param:
		if e.Index < len(params) {
			return params[e.Index], true
		}
	case *Unary:
		if x, ok := Eval(e.X, params); ok {
			bits, trouble := e.Op.Apply(x, 0)
			return bits, trouble == Fine
		}
	case *Binary:
		if x, ok := Eval(e.X, params); ok {
			y, ok := Eval(e.Y, params)
			bits, trouble := e.Op.Apply(x, y)
			return bits, ok && trouble == Fine
		}
	case *Select:
		if cond, ok := Eval(e.Cond, params); ok && cond != 0 {
			return Eval(e.Then, params)
		} else if ok {
			return Eval(e.Else, params)
		}
	case *Lookup:
		if index, ok := Eval(e.Index, params); ok {
			if i, ok := Position(int64(index), len(e.Values)); ok {
				return e.Values[i], true
			}
		}
	}
	return 0, false
}

// Position resolves an index as Python does: a negative one counts from the end.
func Position(index int64, length int) (int, bool) {
	if index < 0 {
		index += int64(length)
	}
	return int(index), index >= 0 && index < int64(length)
}

// Passes returns how many times the loop runs between two bounds.
func (s *For) Passes(from, to int64) uint64 {
	step := uint64(s.Step)
	if s.Step < 0 {
		from, to, step = to, from, -step
	}
	if from >= to {
		return 0
	}
	return (uint64(to-from)-1)/step + 1
}
