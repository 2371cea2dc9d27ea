package plan

import (
	"math"

	"github.com/orrery/orrery/exact"
)

// An Op is an operator on words. [Op.Apply] is its definition.
type Op uint8

// The operators, grouped by the type of their result. The first letter of most
// gives the type of the operands.
const (
	Not Op = iota // of a Bool
	And           // of two Bools, both evaluated
	Or
	Eq // of two words of any one type but Float
	Ne
	ILt
	ILe
	FEq
	FNe
	FLt
	FLe

	IAdd
	ISub
	IMul
	IDiv // floors
	IMod // takes the sign of the divisor
	IAnd
	IOr
	IXor
	IShl
	IShr
	IMin
	IMax
	INeg
	IAbs
	BoolToInt
	TextToInt  // the index itself, for a Lookup
	FloatToInt // truncates

	FAdd
	FSub
	FMul
	FDiv
	FMod // takes the sign of the divisor
	FMin // the first, unless the second is less
	FMax // the first, unless the second is greater
	FPow
	FAtan2
	FNeg
	FAbs
	FSqrt
	FFloor
	FCeil
	FRound // half to even
	FExp
	FLog
	FSin
	FCos
	FTan
	IntToFloat
)

// Result returns the type of the operator's result.
func (op Op) Result() Type {
	switch {
	case op < IAdd:
		return Bool
	case op < FAdd:
		return Int
	}
	return Float
}

// Trouble is why an operator has no result.
type Trouble uint8

// The troubles.
const (
	Fine Trouble = iota
	DivisionByZero
	NegativeShift
	NotAnInteger // a float that is NaN or beyond 64 bits
)

// Trouble returns the trouble that the operator can meet, if any.
func (op Op) Trouble() Trouble {
	switch op {
	case IDiv, IMod, FDiv, FMod:
		return DivisionByZero
	case IShl, IShr:
		return NegativeShift
	case FloatToInt:
		return NotAnInteger
	}
	return Fine
}

// Apply gives the result of an operator. A unary one ignores y.
func (op Op) Apply(x, y uint64) (uint64, Trouble) {
	a, b := math.Float64frombits(x), math.Float64frombits(y)
	switch {
	case (op == IDiv || op == IMod) && y == 0, (op == FDiv || op == FMod) && b == 0,
		(op == IShl || op == IShr) && int64(y) < 0, op == FloatToInt && !(a >= -0x1p63 && a < 0x1p63):
		return 0, op.Trouble()
	case op == FloatToInt:
		return uint64(int64(a)), Fine
	case op == IntToFloat:
		return math.Float64bits(float64(int64(x))), Fine
	case op.Result() == Float:
		return math.Float64bits(op.floats(a, b)), Fine
	case op.Result() == Int:
		return uint64(op.integers(int64(x), int64(y))), Fine
	case op.test(x, y):
		return 1, Fine
	}
	return 0, Fine
}

func (op Op) test(x, y uint64) bool {
	a, b := math.Float64frombits(x), math.Float64frombits(y)
	switch op {
	case Not:
		return x == 0
	case And:
		return x&y != 0
	case Or:
		return x|y != 0
	case Eq:
		return x == y
	case Ne:
		return x != y
	case ILt:
		return int64(x) < int64(y)
	case ILe:
		return int64(x) <= int64(y)
	case FEq:
		return a == b
	case FNe:
		return a != b
	case FLt:
		return a < b
	}
	return a <= b
}

func (op Op) integers(a, b int64) int64 {
	switch op {
	case IAdd:
		return a + b
	case ISub:
		return a - b
	case IMul:
		return a * b
	case IDiv:
		if a%b != 0 && (a < 0) != (b < 0) {
			return a/b - 1
		}
		return a / b
	case IMod:
		if a%b != 0 && (a < 0) != (b < 0) {
			return a%b + b
		}
		return a % b
	case IAnd:
		return a & b
	case IOr:
		return a | b
	case IXor:
		return a ^ b
	case IShl:
		return a << b
	case IShr:
		return a >> b
	case IMin:
		return min(a, b)
	case IMax:
		return max(a, b)
	case INeg:
		return -a
	case IAbs:
		return max(a, -a)
	}
	return a
}

func (op Op) floats(a, b float64) float64 {
	switch op {
	case FAdd:
		return a + b
	case FSub:
		return a - b
	case FMul:
		return a * b
	case FDiv:
		return a / b
	case FMod:
		return exact.Mod(a, b)
	case FMin:
		if b < a {
			return b
		}
		return a
	case FMax:
		if b > a {
			return b
		}
		return a
	case FPow:
		return exact.Pow(a, b)
	case FAtan2:
		return exact.Atan2(a, b)
	}
	return floatFuncs[op-FNeg](a)
}

var floatFuncs = [...]func(float64) float64{
	func(a float64) float64 { return -a }, math.Abs, math.Sqrt, math.Floor, math.Ceil, math.RoundToEven,
	exact.Exp, exact.Log, exact.Sin, exact.Cos, exact.Tan,
}
