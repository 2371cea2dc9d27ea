package exact

import "math"

// Pow returns x^y. For a whole y up to ±1100 it is exact whenever a float can hold the result.
// Pow(x, 0.5) is the square root, and Pow(0, y) is +Inf for every negative y.
func Pow(x, y float64) float64 {
	switch {
	case y == 2:
		return float64(x * x)
	case y == 0.5:
		return math.Sqrt(x + 0) // adding 0 turns -0 into 0
	case y == 0 || x == 1:
		return 1
	case math.IsNaN(x) || math.IsNaN(y):
		return math.NaN()
	case x >= 0:
		return powPositive(x, y)
	case y != math.Trunc(y) && x >= -maxFinite:
		return math.NaN()
	case math.Abs(y) < 0x1p53 && y == math.Trunc(y) && int64(y)&1 == 1:
		return -powPositive(-x, y)
	}
	return powPositive(-x, y)
}

func powPositive(x, y float64) float64 {
	if x == 1 {
		return 1
	}
	if x != 0 && x <= maxFinite && math.Abs(y) < 0x1p64 {
		if math.Abs(y) <= 1100 && y == math.Trunc(y) {
			return powWhole(x, int64(y))
		}
		// The exponential magnifies an error in y·log x up to 750 times, hence the pairs.
		l, lTail := logPair(x)
		p, tail := multiplyPairs(l, lTail, y, 0)
		if math.Abs(p) < expLimit {
			return expPair(p, tail)
		}
	}
	if (x > 1) == (y > 0) {
		return math.Inf(1)
	}
	return 0
}

// powWhole is x^n by repeated squaring. The exponent is kept apart, so nothing overflows on the way.
func powWhole(x float64, n int64) float64 {
	m, k := nearOne(x)
	left := n
	if n < 0 {
		left = -n
	}
	p, pTail, mTail := 1.0, 0.0, 0.0
	for left > 0 {
		if left&1 == 1 {
			p, pTail = multiplyPairs(p, pTail, m, mTail)
		}
		left >>= 1
		if left > 0 {
			m, mTail = multiplyPairs(m, mTail, m, mTail)
		}
	}
	if n < 0 {
		p, pTail = dividePair(1, p, pTail)
	}
	m, e := nearOne(p + pTail)
	return scale(m, k*n+e)
}

// logPair is log x to about 65 bits, by the series of Log.
func logPair(x float64) (float64, float64) {
	const twoThirds = 0x1.5555555555555p-1
	m, e := nearOne(x)
	f, k := m-1, float64(e)
	d, dTail := sumPair(2, f)
	s, sTail := dividePair(f, d, dTail)
	z, zTail := multiplyPairs(s, sTail, s, sTail)
	cube, cubeTail := multiplyPairs(z, zTail, s, sTail)
	c, cTail := sumPair(twoThirds, float64(z*logSeries(z)))
	rest, restTail := multiplyPairs(cube, cubeTail, c, cTail+(2.0/3-twoThirds))
	l, lTail := sumPair(s+s, rest)
	sum, tail := sumPair(float64(k*ln2Head), l)
	sum, tail = sumPair(sum, tail+(lTail+(sTail+sTail+restTail))+float64(k*ln2Tail))
	return sum, tail
}
