package exact

import (
	"math"
	"math/bits"
)

const (
	pi = 3.14159265358979323846264338327950288419716939937511

	// π/2 in three parts. The first two have 33 bits, so their products with a count below 2^20 are exact.
	halfPi1 = 0x1.921fb544p0
	halfPi2 = 0x1.0b4611a6p-34
	halfPi3 = 0x1.3198a2e037073p-69
)

// Sin returns the sine of x radians.
func Sin(x float64) float64 {
	quarters, r, tail := reduce(x)
	return sinQuarters(quarters, r, tail)
}

// Cos returns the cosine of x radians.
func Cos(x float64) float64 {
	quarters, r, tail := reduce(x)
	return sinQuarters(quarters+1, r, tail)
}

// Tan returns the tangent of x radians.
func Tan(x float64) float64 {
	quarters, r, tail := reduce(x)
	return sinQuarters(quarters, r, tail) / sinQuarters(quarters+1, r, tail)
}

// sinQuarters is sin(quarters·π/2 + r + tail) for |r| ≤ π/4, by Taylor's series.
func sinQuarters(quarters int64, r, tail float64) float64 {
	z := float64(r * r)
	z2 := float64(z * z)
	z4 := float64(z2 * z2)
	var y float64
	if quarters&1 == 0 {
		a := -1.0/6 + float64(z*(1.0/120)) + float64(z2*(-1.0/5040+float64(z*(1.0/362880))))
		b := -1.0/39916800 + float64(z*(1.0/6227020800)) + float64(z2*(-1.0/1307674368000+float64(z*(1.0/355687428096000))))
		y = r + (tail + float64(float64(r*z)*(a+float64(z4*b))))
	} else {
		a := 1.0/24 - float64(z*(1.0/720)) + float64(z2*(1.0/40320-float64(z*(1.0/3628800))))
		b := 1.0/479001600 - float64(z*(1.0/87178291200)) + float64(z2*(1.0/20922789888000))
		y = 1 - (float64(z*0.5) - (float64(z2*(a+float64(z4*b))) - float64(r*tail)))
	}
	// The far half of the circle flips the sign.
	return math.Float64frombits(math.Float64bits(y) ^ uint64(quarters&2)<<62)
}

// reduce writes x as a count of quarter turns, right modulo 4, and a pair within ±π/4.
func reduce(x float64) (int64, float64, float64) {
	if math.Abs(x) < 0x1p20 {
		k := math.RoundToEven(float64(x * (2 / pi)))
		r, tail := sumPair(x-float64(k*halfPi1), -float64(k*halfPi2))
		r, tail = sumPair(r, tail-float64(k*halfPi3))
		return int64(k), r, tail
	}
	if math.IsNaN(x - x) {
		return 0, math.NaN(), 0
	}
	quarters, r, tail := reduceHuge(math.Abs(x))
	if x < 0 {
		return -quarters, -r, -tail
	}
	return quarters, r, tail
}

// reduceHuge multiplies x by 2/π in whole numbers (Payne and Hanek, 1983). Only 192 bits of 2/π
// matter: earlier ones add whole turns, and later ones are too small to show.
func reduceHuge(x float64) (int64, float64, float64) {
	const quarterPi = 0xc90fdaa22168c235 // times 2^64
	m, e := digits(x)
	first := uint64(e + 62)
	carry, _ := bits.Mul64(m, twoOverPiBits(first+128))
	high, low := bits.Mul64(m, twoOverPiBits(first+64))
	high += m * twoOverPiBits(first)
	low += carry
	if low < carry {
		high++
	}
	// The top two bits count quarter turns. The others are a signed fraction of one.
	quarters := int64((high + 1<<61) >> 62)
	high, low = high<<2|low>>62, low<<2
	unit := 0x1p-52
	if int64(high) < 0 {
		high, low, unit = ^high, ^low, -unit
	}
	// No float is nearer than 2^-62 to a multiple of π/2, so high is not 0.
	zeros := uint64(bits.LeadingZeros64(high))
	angle, _ := bits.Mul64(high<<zeros|low>>1>>(63-zeros), quarterPi)
	unit = float64(unit * twoTo(-int64(zeros)))
	r, tail := sumPair(float64(int64(angle>>11)), float64(float64(int64(angle&0x7ff))*0x1p-11))
	return quarters, float64(r * unit), float64(tail * unit)
}

// twoOverPiBits is 64 bits of 2/π from position at. The binary point lies before position 64.
func twoOverPiBits(at uint64) uint64 {
	word, shift := at>>6, at&63
	return twoOverPiWord(word)<<shift | twoOverPiWord(word+1)>>1>>(63-shift)
}

func twoOverPiWord(i uint64) uint64 {
	switch i {
	case 1:
		return 0xa2f9836e4e441529
	case 2:
		return 0xfc2757d1f534ddc0
	case 3:
		return 0xdb6295993c439041
	case 4:
		return 0xfe5163abdebbc561
	case 5:
		return 0xb7246e3a424dd2e0
	case 6:
		return 0x06492eea09d1921c
	case 7:
		return 0xfe1deb1cb129a73e
	case 8:
		return 0xe88235f52ebb4484
	case 9:
		return 0xe99c7026b45f7e41
	case 10:
		return 0x3991d639835339f4
	case 11:
		return 0x9c845f8bbdf9283b
	case 12:
		return 0x1ff897ffde05980f
	case 13:
		return 0xef2f118b5a0a6d1f
	case 14:
		return 0x6d367ecf27cb09b7
	case 15:
		return 0x4f463f669e5fea2d
	case 16:
		return 0x7527bac7ebe5f17b
	case 17:
		return 0x3d0739f78a5292ea
	case 18:
		return 0x6bfb5fb11f8d5d08
	case 19:
		return 0x56033046fc7b6bab
	}
	return 0
}
