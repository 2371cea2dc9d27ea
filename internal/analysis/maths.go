package analysis

import (
	"math"

	"github.com/orrery/orrery/internal/plan"
)

func offerMaths() {
	function := func(name, doc string, op plan.Op) {
		offer(name+"(x)", doc, func(f *lowerer, a args) *value {
			return scalar(f.unary(op, f.float(a.values[0], "the argument of "+name)))
		})
	}
	rounding := func(name, doc string, ops ...plan.Op) {
		offer(name+"(x)", doc, func(f *lowerer, a args) *value {
			return scalar(f.rounded(f.number(a.values[0], "the argument of "+name), ops...))
		})
	}
	offer("abs(x)", "The size of a number, without its sign.", func(f *lowerer, a args) *value {
		x := f.number(a.values[0], "the argument of abs")
		if x.Type() == plan.Float {
			return scalar(f.unary(plan.FAbs, x))
		}
		return scalar(f.unary(plan.IAbs, f.widen(x, plan.Int)))
	})
	function("sqrt", "The square root.", plan.FSqrt)
	offer("pow(x, y)", "x to the power y: an integer if x is one and y is a constant integer from 0.", (*lowerer).pow)
	function("exp", "e to the power x.", plan.FExp)
	offer("log(x, base=None)", "The logarithm, natural unless a base is given.", func(f *lowerer, a args) *value {
		log := f.unary(plan.FLog, f.float(a.values[0], "the argument of log"))
		if base := a.or(1, nil); base != nil {
			log = f.binary(plan.FDiv, log, f.unary(plan.FLog, f.float(base, "the base")))
		}
		return scalar(log)
	})
	function("sin", "The sine of an angle in radians.", plan.FSin)
	function("cos", "The cosine of an angle in radians.", plan.FCos)
	function("tan", "The tangent of an angle in radians.", plan.FTan)
	offer("atan2(y, x)", "The angle of the point (x, y), in radians from -pi to pi.", func(f *lowerer, a args) *value {
		return scalar(f.binary(plan.FAtan2, f.float(a.values[0], "y"), f.float(a.values[1], "x")))
	})
	rounding("floor", "The greatest integer that is no more than x.", plan.FFloor)
	rounding("ceil", "The least integer that is no less than x.", plan.FCeil)
	offer("round(x, digits=None)", "The nearest integer, or number of so many decimals; a half goes to the even one.", (*lowerer).round)
	rounding("int", "The integer part of x.")
	offer("float(x)", "A number as a float.", func(f *lowerer, a args) *value { return scalar(f.float(a.values[0], "the argument of float")) })
	offer("bool(x)", "Whether x counts as true.", func(f *lowerer, a args) *value { return scalar(f.truth(a.values[0])) })
	offer("clamp(x, low, high)", "x, or the bound that it passes.", func(f *lowerer, a args) *value {
		number := func(i int) *value { return scalar(f.number(a.values[i], "an argument of clamp")) }
		return f.better("min", f.better("max", number(0), number(1)), number(2))
	})
}

// rounded returns a number as an Int, truncating what ops leave of a float.
func (f *lowerer) rounded(x plan.Expr, ops ...plan.Op) plan.Expr {
	if x.Type() != plan.Float {
		return f.widen(x, plan.Int)
	}
	for _, op := range ops {
		x = f.unary(op, x)
	}
	return f.unary(plan.FloatToInt, x)
}

// maxDigits is the highest power of ten that a float holds exactly.
const maxDigits = 22

func (f *lowerer) round(a args) *value {
	x := f.number(a.values[0], "the argument of round")
	if a.or(1, nil) == nil {
		return scalar(f.rounded(x, plan.FRound))
	}
	digits, ok := known(f.integer(a.values[1], "the number of digits"))
	if !ok || digits < -maxDigits || digits > maxDigits {
		return f.mismatch("for digits that vary, write round(x * pow(10, n)) / pow(10, n)", "the digits of round must be a constant from -22 to 22")
	}
	if x.Type() != plan.Float && digits >= 0 {
		return scalar(f.widen(x, plan.Int))
	}
	up, down, scale := plan.FMul, plan.FDiv, plan.FloatConst(math.Pow10(int(max(digits, -digits))))
	if digits < 0 {
		up, down = down, up
	}
	whole := f.pinWord(f.widen(x, plan.Float))
	scaled := f.pinWord(f.binary(up, whole, scale))
	// From 2^52 on there is no fraction to drop, and scaling may have overflowed.
	hasFraction := f.binary(plan.FLt, f.unary(plan.FAbs, scaled), plan.FloatConst(1<<52))
	result := plan.NewSelect(hasFraction, f.binary(down, f.unary(plan.FRound, scaled), scale), whole)
	if x.Type() != plan.Float {
		result = f.rounded(result)
	}
	return scalar(result)
}

func (f *lowerer) pow(a args) *value {
	base, exponent := f.number(a.values[0], "the base"), f.number(a.values[1], "the exponent")
	n, ok := known(exponent)
	if !ok || n < 0 || base.Type() == plan.Float || exponent.Type() == plan.Float {
		return scalar(f.binary(plan.FPow, f.widen(base, plan.Float), f.widen(exponent, plan.Float)))
	}
	result := plan.Expr(one)
	for square := f.widen(base, plan.Int); n > 0; n >>= 1 {
		if square = f.pinWord(square); n&1 == 1 {
			result = f.binary(plan.IMul, result, square)
		}
		square = f.binary(plan.IMul, square, square)
	}
	return scalar(result)
}
