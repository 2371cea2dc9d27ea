package exact

import (
	"math"
	"math/big"
)

// The true values, from textbook series in math/big. They share no constant with the package.

const precision = 192

func wide(x float64) *big.Float { return new(big.Float).SetPrec(precision).SetFloat64(x) }

func add(a, b *big.Float) *big.Float { return new(big.Float).Add(a, b) }
func sub(a, b *big.Float) *big.Float { return new(big.Float).Sub(a, b) }
func mul(a, b *big.Float) *big.Float { return new(big.Float).Mul(a, b) }
func quo(a, b *big.Float) *big.Float { return new(big.Float).Quo(a, b) }

// series sums first·ratio^n/(2n+1), which is atan or atanh, to the precision of first.
func series(first, ratio *big.Float) *big.Float {
	sum, power := first, first
	for n := 3.0; power.Sign() != 0 && power.MantExp(nil) > sum.MantExp(nil)-int(first.Prec()); n += 2 {
		power = mul(power, ratio)
		sum = add(sum, quo(power, wide(n)))
	}
	return sum
}

func smallAtan(x *big.Float) *big.Float { return series(x, mul(x, mul(x, wide(-1)))) }

var (
	// Machin's formula, long enough to reduce the largest float.
	truePi = sub(
		mul(wide(16), smallAtan(quo(wide(1).SetPrec(1400), wide(5)))),
		mul(wide(4), smallAtan(quo(wide(1).SetPrec(1400), wide(239)))))
	trueLn2 = logNearOne(wide(2))
)

func logNearOne(x *big.Float) *big.Float {
	s := quo(sub(x, wide(1)), add(x, wide(1)))
	return mul(wide(2), series(s, mul(s, s)))
}

func trueLog(x float64) *big.Float {
	m, e := math.Frexp(x)
	return add(logNearOne(wide(m)), mul(wide(float64(e)), trueLn2))
}

// taylor sums the terms x^n/n!, each times signs[n%4].
func taylor(x *big.Float, signs [4]float64) *big.Float {
	sum, term := wide(0), wide(1)
	for n := range 64 {
		sum = add(sum, mul(term, wide(signs[n%4])))
		term = quo(mul(term, x), wide(float64(n+1)))
	}
	return sum
}

func trueExp(x *big.Float) *big.Float {
	k, _ := quo(x, trueLn2).Int64()
	y := taylor(sub(x, mul(wide(float64(k)), trueLn2)), [4]float64{1, 1, 1, 1})
	return y.SetMantExp(y, int(k))
}

func withinATurn(x float64) *big.Float {
	turn := mul(truePi, wide(2))
	turns, _ := quo(wide(x), turn).Int(nil)
	return sub(wide(x), mul(turn, new(big.Float).SetInt(turns))).SetPrec(precision)
}

func trueSin(x float64) *big.Float { return taylor(withinATurn(x), [4]float64{0, 1, 0, -1}) }
func trueCos(x float64) *big.Float { return taylor(withinATurn(x), [4]float64{1, 0, -1, 0}) }

func trueHypot(x, y *big.Float) *big.Float { return new(big.Float).Sqrt(add(mul(x, x), mul(y, y))) }

func trueAtan2(y, x float64) *big.Float {
	// Adding the radius to x halves the angle.
	run := wide(math.Abs(x))
	for range 4 {
		run = add(run, trueHypot(run, wide(y)))
	}
	angle := mul(wide(16), smallAtan(quo(wide(y), run)))
	if x < 0 {
		return sub(mul(truePi, wide(math.Copysign(1, y))), angle)
	}
	return angle
}

// ulps is the distance from got to want, in units of want's last place.
func ulps(got float64, want *big.Float) float64 {
	if nearest, _ := want.Float64(); math.IsInf(nearest, 0) && got == nearest {
		return 0
	}
	if math.IsNaN(got) {
		return math.Inf(1)
	}
	gap := sub(wide(got), want)
	n, _ := gap.SetMantExp(gap, -max(want.MantExp(nil)-53, -1074)).Float64()
	return math.Abs(n)
}
