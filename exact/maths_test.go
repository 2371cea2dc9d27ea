package exact

import (
	"flag"
	"math"
	"math/big"
	"math/rand/v2"
	"testing"
)

var samples = flag.Int("samples", 1000, "arguments to try for each function against math/big")

func newRand() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) }

// argument draws from every size of float, and more often from the everyday and the awkward ones.
func argument(r *rand.Rand) float64 {
	x := float64(r.Float64()) + 1
	switch r.IntN(6) {
	case 0:
		x = math.Ldexp(x, r.IntN(2098)-1074)
	case 1:
		x = math.Ldexp(x, r.IntN(50)-25)
	case 2:
		x = 1 + math.Ldexp(x-1.5, -r.IntN(50))
	case 3:
		x = float64(1+r.Int64N(1<<r.IntN(30))) * (math.Pi / 2)
	default:
		x = math.Ldexp(x, r.IntN(6)-3)
	}
	return math.Copysign(x, float64(r.IntN(2))-0.5)
}

func TestMathsIsWithinItsStatedErrorOfTheTrueValue(t *testing.T) {
	type trial func(x, y float64) (got float64, want *big.Float)
	for _, c := range []struct {
		name  string
		limit float64
		try   trial
	}{
		{"Sin", 1.5, func(x, _ float64) (float64, *big.Float) { return Sin(x), trueSin(x) }},
		{"Cos", 1.5, func(x, _ float64) (float64, *big.Float) { return Cos(x), trueCos(x) }},
		{"Tan", 3, func(x, _ float64) (float64, *big.Float) { return Tan(x), quo(trueSin(x), trueCos(x)) }},
		{"Log", 2, func(x, _ float64) (float64, *big.Float) { return Log(math.Abs(x)), trueLog(math.Abs(x)) }},
		{"Exp", 1.5, func(x, _ float64) (float64, *big.Float) {
			x = math.Mod(x, 760)
			return Exp(x), trueExp(wide(x))
		}},
		{"Pow", 2, func(x, y float64) (float64, *big.Float) {
			x = math.Abs(x)
			if x != 1 {
				y = math.Mod(y, 760) / math.Log(x) // results of every size
			}
			return Pow(x, y), trueExp(mul(trueLog(x), wide(y)))
		}},
		{"Pow to a whole power", 1, func(x, y float64) (float64, *big.Float) {
			x, y = math.Abs(x), math.Trunc(math.Mod(y, 1101))
			return Pow(x, y), trueExp(mul(trueLog(x), wide(y)))
		}},
		{"Atan2", 2, func(x, y float64) (float64, *big.Float) { return Atan2(y, x), trueAtan2(y, x) }},
		{"Hypot", 1.5, func(x, y float64) (float64, *big.Float) { return Hypot(x, y), trueHypot(wide(x), wide(y)) }},
	} {
		r, worst := newRand(), 0.0
		for range *samples {
			x, y := argument(r), argument(r)
			off := ulps(c.try(x, y))
			if off > c.limit {
				t.Errorf("%s is %.3g ulp off for the arguments drawn as %x, %x", c.name, off, x, y)
				break
			}
			worst = max(worst, off)
		}
		t.Logf("%s: at worst %.2f ulp", c.name, worst)
	}
}

func TestAnglesOfEverySizeAreReduced(t *testing.T) {
	angles := []float64{0x1p20, 0x1p20 - 0x1p-33, math.MaxFloat64, 6381956970095103 * 0x1p797} // the last is the hardest of all
	for e := range 1023 {
		angles = append(angles, math.Ldexp(math.E, e))
	}
	for _, x := range angles {
		if off := ulps(Cos(x), trueCos(x)); off > 1.5 {
			t.Errorf("Cos(%x) is %.3g ulp off", x, off)
		}
	}
}

var (
	negativeZero = math.Copysign(0, -1)
	edges        = []float64{
		0, 1, -1, 2, -2, 3, -3, 0.25, -0.25, 0x1p-1074, -0x1p-1074, 0x1p53 - 1, 0x1p53, 1e300, -1e300,
		math.MaxFloat64, -math.MaxFloat64, math.Inf(1), math.Inf(-1), math.NaN(),
	}
)

func same(a, b float64) bool {
	return math.Float64bits(a) == math.Float64bits(b) || math.IsNaN(a) && math.IsNaN(b)
}

func ofFirst(f func(float64) float64) func(x, y float64) float64 {
	return func(x, _ float64) float64 { return f(x) }
}

func flooredMod(x, y float64) float64 {
	r := math.Mod(x, y)
	if r != 0 && (r < 0) != (y < 0) {
		r += y
	}
	return r + 0
}

// Each function, its counterpart from package math, and the hash that pins its bits.
var functions = []struct {
	name       string
	ours, peer func(x, y float64) float64
	pinned     uint64
}{
	{"Sin", ofFirst(Sin), ofFirst(math.Sin), 0x92965273c5a01c6e},
	{"Cos", ofFirst(Cos), ofFirst(math.Cos), 0xc95870d4be7a1c77},
	{"Tan", ofFirst(Tan), ofFirst(math.Tan), 0x2c08682e84b7c2dc},
	{"Exp", ofFirst(Exp), ofFirst(math.Exp), 0xdb470fce41c0f4f9},
	// On amd64 math.Log is wrong for subnormals, and math.Log2 is not.
	{"Log", ofFirst(Log), func(x, _ float64) float64 { return math.Log2(x) * math.Ln2 }, 0x2c6a835742d1c4ce},
	{"Pow", Pow, func(x, y float64) float64 {
		if x > 0 && math.Abs(y) == 0.25 {
			return math.Pow(math.Sqrt(x), 2*y)
		}
		return math.Pow(x, y)
	}, 0xd04161948f5bafa2},
	// math.Atan2 loses the sign of y when y/x underflows.
	{"Atan2", Atan2, func(y, x float64) float64 { return math.Copysign(math.Atan2(y, x), y) }, 0x90b56b1a293abd5d},
	{"Hypot", Hypot, math.Hypot, 0xc53f0da0fde389d1},
	{"Mod", Mod, flooredMod, 0x875e2f7c0a41dca8},
}

func TestEdgeCasesAgreeWithPackageMath(t *testing.T) {
	for _, f := range functions {
		for _, x := range edges {
			for _, y := range edges {
				got, want := f.ours(x, y), f.peer(x, y)
				if near := math.Abs(got/want-1) < 1e-12; !near && !same(got+0, want+0) {
					t.Errorf("%s(%g, %g) = %g, want %g", f.name, x, y, got, want)
				}
			}
		}
	}
}

func TestNegativeZeroIsZero(t *testing.T) {
	for _, f := range functions {
		for _, v := range append([]float64{0.5}, edges...) {
			if !same(f.ours(negativeZero, v), f.ours(0, v)) || !same(f.ours(v, negativeZero), f.ours(v, 0)) {
				t.Errorf("%s tells -0 from 0 beside %g", f.name, v)
			}
		}
	}
}

func TestModIsExactAndTakesTheDivisorsSign(t *testing.T) {
	r := newRand()
	for range 20000 {
		x, y := argument(r), argument(r)
		if got, want := Mod(x, y), flooredMod(x, y); !same(got, want) {
			t.Fatalf("Mod(%x, %x) = %x, want %x", x, y, got, want)
		}
	}
}

func TestPowIsExactWhereAFloatCanHoldTheResult(t *testing.T) {
	for _, x := range []float64{2, -2, 3, -3, 5, 6, 7, 10, 1.5, 0.5, 0.75, 1023, 94906265} {
		for _, sign := range []float64{1, -1} {
			power := wide(1)
			for n := 0.0; n <= 1100; n++ {
				want := power
				if sign < 0 {
					want = quo(wide(1), power)
				}
				if nearest, accuracy := want.Float64(); accuracy == big.Exact && Pow(x, sign*n) != nearest {
					t.Errorf("Pow(%g, %g) = %g, want %g", x, sign*n, Pow(x, sign*n), nearest)
				}
				power = mul(power, wide(x))
			}
		}
	}
	for _, x := range edges {
		if !same(Pow(x, 0.5), math.Sqrt(x)) {
			t.Errorf("Pow(%g, 0.5) = %g, want the square root", x, Pow(x, 0.5))
		}
	}
}

func TestTheBitsOfTheMathsNeverChange(t *testing.T) {
	for _, f := range functions {
		r, h := newRand(), NewHasher()
		for range 20000 {
			if v := f.ours(argument(r), argument(r)); !math.IsNaN(v) {
				h.Float64(v)
			}
		}
		if h.Sum() != f.pinned {
			t.Errorf("%s hashes to %#016x, want %#016x", f.name, h.Sum(), f.pinned)
		}
	}
}

func BenchmarkMaths(b *testing.B) {
	for _, f := range functions {
		b.Run(f.name, func(b *testing.B) {
			for i := 0; b.Loop(); i++ {
				f.ours(float64(i&1023+1)/100, 1.7)
			}
		})
	}
}
