package sweep

import (
	"math/big"
	"math/bits"

	"github.com/orrery/orrery/exact"
	"github.com/orrery/orrery/ir"
)

// A cube gives one coordinate, in [0, 1), of a point of a sample.
type cube func(point int64, dimension int) float64

// sample returns the factor that spreads points over some axes.
func sample(spec Spec, axes []axis) factor {
	f, key := factor{levels: int64(spec.Points)}, exact.Key(spec.Seed, "sweep "+spec.Sample)
	var at cube
	switch spec.Sample {
	case LatinHypercube:
		at = latinHypercube(key, f.levels)
	case Halton:
		at = halton(key, len(axes))
	case Sobol:
		at = saltelli(halton(key, 2*len(axes)), len(axes))
		f.levels *= int64(len(axes) + 2)
	}
	for _, a := range axes {
		f.places = append(f.places, a.place)
	}
	f.fill = func(point int64, params []ir.Value) {
		for dimension, a := range axes {
			params[a.place] = a.pick(at(point, dimension))
		}
	}
	return f
}

// latinHypercube puts one point in each of so many equal slices of every dimension.
func latinHypercube(key uint64, points int64) cube {
	return func(point int64, dimension int) float64 {
		order, _ := exact.Open(key, int64(dimension), -1).Bits()
		within, _ := exact.Open(key, int64(dimension), point).Float()
		return (float64(shuffled(order, point, points)) + within) / float64(points)
	}
}

// shuffled returns where a shuffle of [0, n) puts i, without making the shuffle. A
// Feistel network permutes a power of four, and is applied until it lands below n.
func shuffled(key uint64, i, n int64) int64 {
	const rounds = 8
	half := max(bits.Len64(uint64(n-1))+1, 6) / 2
	mask := uint64(1)<<half - 1
	for x := uint64(i); ; {
		left, right := x>>half, x&mask
		for round := range uint64(rounds) {
			left, right = right, left^exact.Mix(key^exact.Mix(right*rounds+round))&mask
		}
		if x = left<<half | right; x < uint64(n) {
			return int64(x)
		}
	}
}

// halton mirrors a point's number about the radix point, in a prime base for each
// dimension. Each digit is put through a random a*digit + b, which keeps the even
// spread and parts the dimensions of large bases (Matoušek, 1998).
func halton(key uint64, dimensions int) cube {
	var primes []int64
	for n := int64(2); len(primes) < dimensions; n++ {
		if big.NewInt(n).ProbablyPrime(0) {
			primes = append(primes, n)
		}
	}
	return func(point int64, dimension int) float64 {
		base, draws := primes[dimension], exact.At(key, int64(dimension))
		var mirrored, a, b int64
		scale := int64(1)
		for ; scale <= 1<<53/base; scale, point = scale*base, point/base {
			a, draws = draws.Below(base - 1)
			b, draws = draws.Below(base)
			mirrored = mirrored*base + ((a+1)*(point%base)+b)%base
		}
		return float64(mirrored) / float64(scale)
	}
}

// saltelli makes a group of points from each point of a cube of twice the dimensions:
// its first half A, its second half B, and then A with each coordinate in turn from B.
func saltelli(double cube, dimensions int) cube {
	size := int64(dimensions + 2)
	return func(point int64, dimension int) float64 {
		if member := int(point % size); member == 1 || member == dimension+2 {
			dimension += dimensions
		}
		return double(point/size, dimension)
	}
}
