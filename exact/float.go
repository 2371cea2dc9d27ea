package exact

import "math"

const (
	fractionBits = 52
	fractionMask = 1<<fractionBits - 1
	exponentBias = 1023
	minNormal    = 0x1p-1022
	maxFinite    = 0x1.fffffffffffffp1023
)

// twoTo is 2^k, for k from -1022 to 1023.
func twoTo(k int64) float64 {
	return math.Float64frombits(uint64(k+exponentBias) << fractionBits)
}

// scale is x·2^k for x near 1 and any k. Of its two steps only the second can round.
func scale(x float64, k int64) float64 {
	if k > 2000 {
		k = 2000
	} else if k < -2000 {
		k = -2000
	}
	half := k >> 1
	return float64(float64(x*twoTo(half)) * twoTo(k-half))
}

// nearOne writes a positive, finite x as m·2^k, with m between √½ and √2.
func nearOne(x float64) (float64, int64) {
	const rootHalfBits = 0x3fe6a09e667f3bcd
	lift := int64(0)
	if x < minNormal {
		x = float64(x * 0x1p54)
		lift = 54
	}
	b := int64(math.Float64bits(x))
	k := (b - rootHalfBits) >> fractionBits
	return math.Float64frombits(uint64(b - k<<fractionBits)), k - lift
}

// A pair is a float and a tail far smaller than it, whose sum holds about 106 bits.

// sumPair is a+b as a pair, exactly, if a is 0 or at least as large as b.
func sumPair(a, b float64) (float64, float64) {
	s := a + b
	return s, b - (s - a)
}

// productPair is a·b as a pair, exactly (Dekker, 1971).
func productPair(a, b float64) (float64, float64) {
	a1, a2 := halves(a)
	b1, b2 := halves(b)
	p := float64(a * b)
	return p, float64(a1*b1) - p + float64(a1*b2) + float64(a2*b1) + float64(a2*b2)
}

// halves cuts x into two floats of 26 bits, whose products need no rounding.
func halves(x float64) (float64, float64) {
	c := float64(x * (1<<27 + 1))
	high := c - (c - x)
	return high, x - high
}

// multiplyPairs is the product of two pairs.
func multiplyPairs(a, aTail, b, bTail float64) (float64, float64) {
	p, tail := productPair(a, b)
	p, tail = sumPair(p, tail+(float64(a*bTail)+float64(aTail*b)))
	return p, tail
}

// dividePair is a float over a pair.
func dividePair(a, b, bTail float64) (float64, float64) {
	q := a / b
	p, tail := productPair(q, b)
	return q, (a - p - tail - float64(q*bTail)) / b
}
