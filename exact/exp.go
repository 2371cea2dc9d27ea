package exact

import "math"

const (
	ln2 = 0.693147180559945309417232121458176568075500134360255
	// ln2Head is short enough that its product with any exponent is exact.
	ln2Head = 0x1.62e42fefap-1
	ln2Tail = ln2 - ln2Head

	// Beyond ±expLimit, e^x is infinite or 0 as a float.
	expLimit = 750
)

// Exp returns e^x.
func Exp(x float64) float64 {
	if math.Abs(x) < expLimit {
		return expPair(x, 0)
	}
	if x < 0 {
		return 0
	}
	return x + math.Inf(1) // keeps a NaN
}

// expPair is e^(x+tail), as 2^k·e^r with |r| ≤ ln 2 / 2, where Taylor's series needs 14 terms.
func expPair(x, tail float64) float64 {
	k := math.RoundToEven(float64(x * (1 / ln2)))
	head := x - float64(k*ln2Head)
	tail -= float64(k * ln2Tail)
	r := head + tail
	r2 := float64(r * r)
	r4 := float64(r2 * r2)
	// Grouped in fours, so that the CPU works on several terms at once.
	a := 1.0/2 + float64(r*(1.0/6)) + float64(r2*(1.0/24+float64(r*(1.0/120))))
	b := 1.0/720 + float64(r*(1.0/5040)) + float64(r2*(1.0/40320+float64(r*(1.0/362880))))
	c := 1.0/3628800 + float64(r*(1.0/39916800)) + float64(r2*(1.0/479001600+float64(r*(1.0/6227020800))))
	y := 1 + (head + (tail + float64(r2*(a+float64(r4*(b+float64(r4*c)))))))
	if math.Abs(k) < 1000 {
		return float64(y * twoTo(int64(k)))
	}
	return scale(y, int64(k))
}

// Log returns the natural logarithm of x: -Inf at 0, and NaN below.
func Log(x float64) float64 {
	if x > 0 && x <= maxFinite {
		// With s = f/(2+f), log(1+f) = 2s + 2s³/3 + 2s⁵/5 + …, and 2s = f - sf.
		// Leading with f, which is exact, leaves the rounding to the small terms.
		m, e := nearOne(x)
		f, k := m-1, float64(e)
		s := f / (2 + f)
		z := float64(s * s)
		rest := float64(z*(2.0/3)) + float64(float64(z*z)*logSeries(z))
		return float64(k*ln2Head) + f - (float64(s*(f-rest)) - float64(k*ln2Tail))
	}
	if x == 0 {
		return math.Inf(-1)
	}
	if x > 0 {
		return x
	}
	return math.NaN()
}

// logSeries is 2/5 + 2z/7 + 2z²/9 + …, for z up to 0.03.
//
//port:inline
func logSeries(z float64) float64 {
	z2 := float64(z * z)
	z4 := float64(z2 * z2)
	a := 2.0/5 + float64(z*(2.0/7)) + float64(z2*(2.0/9+float64(z*(2.0/11))))
	b := 2.0/13 + float64(z*(2.0/15)) + float64(z2*(2.0/17+float64(z*(2.0/19))))
	c := 2.0/21 + float64(z*(2.0/23)) + float64(z2*(2.0/25))
	return a + float64(z4*(b+float64(z4*c)))
}
