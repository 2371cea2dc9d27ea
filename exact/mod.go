package exact

import "math"

// Mod returns the remainder of x/y with the sign of y, as Python's % does. The remainder is exact.
// Where the signs differ y is then added to it, and that sum can round up to y: Mod(-1e-20, 1) is 1.
func Mod(x, y float64) float64 {
	r, size := math.Abs(x), math.Abs(y)
	if r > maxFinite || size == 0 || math.IsNaN(x) || math.IsNaN(y) {
		return math.NaN()
	}
	if r >= size {
		r -= size // exact if it leaves less than size, as it does when a position wraps
		if r >= size {
			r = remainder(math.Abs(x), size)
		}
	}
	if r == 0 {
		return 0
	}
	if (x < 0) != (y < 0) {
		r = size - r
	}
	return math.Copysign(r, y)
}

// remainder is what is left of a/b for a ≥ b > 0, by long division of their digits.
func remainder(a, b float64) float64 {
	const spareBits = 64 - 53
	r, aExponent := digits(a)
	divisor, bExponent := digits(b)
	left := aExponent - bExponent
	for left > spareBits {
		r = (r << spareBits) % divisor
		left -= spareBits
	}
	r = (r << uint64(left)) % divisor
	return scale(float64(int64(r)), bExponent)
}

// digits writes a positive, finite x as m·2^e, with m a whole number below 2^53.
func digits(x float64) (uint64, int64) {
	b := math.Float64bits(x)
	if x < minNormal {
		return b, 1 - exponentBias - fractionBits
	}
	return b&fractionMask | 1<<fractionBits, int64(b>>fractionBits) - exponentBias - fractionBits
}
