// Package sample is portable Go that the tests run both natively and as WebAssembly.
package sample

import (
	"math"
	"math/bits"
)

type Level uint8

func (l Level) Next(by uint8) Level { return l + Level(by) }

func Loops(n uint8, stop uint32) (sum uint32, passes int64) {
outer:
	for i := range uint32(n % 20) {
		var fresh uint32
		for j := i; j < 12 && j != stop; j++ {
			fresh += j
			switch {
			case (i+j)%7 == 0:
				continue
			case i*j == 40:
				continue outer
			case i*j > 120:
				break outer
			case j == 5:
				break
			default:
				passes++
			}
			sum = sum*31 + fresh
		}
		i += 3
		sum ^= i
	}
	for range 3 {
		passes *= 2
	}
	for {
		if n /= 2; n == 0 {
			return
		}
		passes--
	}
}

func Switches(a uint8, b int64) (r int32) {
	switch a %= 12; a {
	case 0, 3:
		r = 1
		fallthrough
	default:
		r += 10
	case 1:
	case 2, 4, 9:
		return -1
	}
	switch b % 4 {
	case int64(a), -1:
		r += 100
	case 2:
		r += int32(Level(a).Next(250))
	}
	return r
}

func ShortCircuits(a, b int32, x, y float64) (bool, bool, uint32) {
	r := uint32(0)
	if b != 0 && a/b > 1 || !(x < y) && a < 0 {
		r = divide(uint32(a), 3)
	} else if !(b == 0 || a%b == 0) {
		r = divide(uint32(b), 8)
	}
	if b != 0 {
		r += uint32(a / b)
	}
	for x >= y && r%8 != 0 {
		r++
	}
	return b == 0 || a/b < 3, !(x <= y) && a != b || !(x == y), r
}

func divide(a, by uint32) uint32 { return a/by + a%by }

func Selects(a, b int64, x float64) (int64, int64, float64) {
	if a > b {
		a, b = b, a
	}
	if x < 0 && a != b {
		x = -x
	} else {
		a++
	}
	return a, larger(b, 5), x
}

func larger(a, b int64) int64 {
	if a > b {
		return a
	}
	return b
}

//port:inline
func search(limit, wanted uint32) (at uint32, found bool) {
	var tries uint32
	for ; limit > 0; limit-- {
		tries++
		if limit*limit%11 == wanted {
			return tries, true
		}
		at += 2
	}
	return
}

func weigh(at uint32, found bool) uint32 { return at*2 + B(found) }

func Inlining(a uint8, b uint32) (total uint32) {
	for i := range uint32(3) {
		total = total*7 + weigh(search(uint32(a%9)+i, b%11)) + weigh(search(4, 5))
	}
	search(2, b)
	at, found := search(b%5, 9)
	at, again := search(at, 1)
	_, found = search(at+B(found), 4)
	return total + weigh(at, found != again)
}

func scaled(x int32, by uint8, flip bool) int32 {
	if !flip {
		return x << (by + 200)
	}
	return x * (int32(int8(by)) - 1)
}

func Folding(x int32) (int32, int32, bool) {
	low, high := int32(-3), int32(4)
	return scaled(x, 60, false), scaled(x, 200, true), low < high && uint32(low) > uint32(high)
}

func Recursion(n uint8) uint64 {
	if n%10 < 2 {
		return uint64(n)
	}
	return Recursion(n-1) + Recursion(n-2)
}

func Maths(x, y float64, sign int32) (a, b, c, d, e, f, g float64, nan, inf, negative bool) {
	return math.Sqrt(math.Abs(x)), math.Floor(x), math.Ceil(x), math.Trunc(x), math.RoundToEven(x),
		math.Copysign(math.Inf(int(sign)), y), min(x, y, math.Inf(int(sign))),
		math.IsNaN(max(x, y)), math.IsInf(x, int(sign)) != math.IsInf(y, 0), math.Signbit(y)
}

func Constants() (a, b, c, d, e, f, g, h, i float64, j, k float32, nan uint64, low int64, high uint64) {
	return math.E, math.Pi, math.Sqrt2, math.Ln2, math.Ln10, math.Log2E, math.Log10E, math.MaxFloat64,
		math.SmallestNonzeroFloat64, math.MaxFloat32, math.SmallestNonzeroFloat32,
		math.Float64bits(math.NaN()), math.MinInt64 + math.MaxInt32, math.MaxUint64 - math.MaxUint16
}

func Wide(a, b uint64) (hi, lo, sum, carry, difference, borrow uint64, hi32, lo32 uint32) {
	hi, lo = bits.Mul64(a, b)
	sum, carry = bits.Add64(a, b, hi&1)
	difference, borrow = bits.Sub64(a, b, lo&1)
	hi32, lo32 = bits.Mul32(uint32(a), uint32(b))
	return
}

func Bits(a uint64, b uint32, k int32) (int64, int64, uint64, uint32, uint64) {
	return int64(bits.LeadingZeros64(a)<<24 | bits.TrailingZeros64(a)<<16 | bits.OnesCount64(a)<<8 | bits.Len64(a)),
		int64(bits.LeadingZeros32(b)<<24 | bits.TrailingZeros32(b)<<16 | bits.OnesCount32(b)<<8 | bits.Len32(b)),
		bits.RotateLeft64(a, int(k)), bits.RotateLeft32(b, -5), 1 << (b & 63)
}
