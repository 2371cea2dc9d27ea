package exact

import "math"

// Normal draws from the normal distribution with mean 0 and standard deviation 1.
func (s Stream) Normal() (float64, Stream) {
	// For a uniform point with v² ≤ -4u² log u, v/u is normal. Two ellipses hug that region,
	// and only one point in a hundred falls between them and needs the logarithm (Leva, 1992).
	var b uint64
	for {
		b, s = s.Bits()
		u := float64((float64(int64(b>>32)) + 0.5) * 0x1p-32)
		v := float64((float64(int64(b&(1<<32-1))) - (0x1p31 - 0.5)) * (1.7156 * 0x1p-32))
		x, y := u-0.449871, math.Abs(v)+0.386595
		q := float64(x*x) + float64(y*(float64(0.196*y)-float64(0.25472*x)))
		if q < 0.27597 || q <= 0.27846 && float64(v*v) <= float64(float64(u*u)*float64(-4*Log(u))) {
			return v / u, s
		}
	}
}

// Exponential draws from the exponential distribution with mean 1.
func (s Stream) Exponential() (float64, Stream) {
	u, next := s.Float()
	return math.Abs(Log(1 - u)), next
}

// Poisson draws a count with the given mean, in a time that does not grow with it.
// A mean that is not positive gives 0, and one above 2^62 is taken as 2^62.
func (s Stream) Poisson(mean float64) (int64, Stream) {
	var k int64
	switch {
	case mean > 0x1p62:
		k, s = poissonLarge(s, 0x1p62)
	case mean >= 10:
		k, s = poissonLarge(s, mean)
	case mean > 0:
		k, s = poissonSmall(s, mean)
	}
	return k, s
}

// poissonSmall walks up the distribution until a uniform draw is used up.
func poissonSmall(s Stream, mean float64) (int64, Stream) {
	u, next := s.Float()
	k := int64(0)
	// Rounding can leave a sliver of u that no term covers; the bound on p ends that walk.
	for p := Exp(-mean); u >= p && p > 0x1p-60; {
		u -= p
		k++
		p = float64(p * (mean / float64(k)))
	}
	return k, next
}

// poissonLarge is transformed rejection with a squeeze (Hörmann, 1993), with the paper's constants.
func poissonLarge(s Stream, mean float64) (int64, Stream) {
	b := 0.931 + float64(2.53*math.Sqrt(mean))
	a := float64(0.02483*b) - 0.059
	squeeze := 0.9277 - 3.6224/(b-2)
	var u, v float64
	for {
		u, s = s.Float()
		v, s = s.Float()
		u -= 0.5
		edge := 0.5 - math.Abs(u)
		k := math.Floor(float64(((a+a)/edge+b)*u) + mean + 0.43)
		if edge >= 0.07 && v <= squeeze {
			return int64(k), s
		}
		if k < 0 || k >= 0x1p63 || edge < 0.013 && v > edge {
			continue
		}
		height := float64(v*(1.1239+1.1328/(b-3.4))) / (a/float64(edge*edge) + b)
		if Log(height) <= logPoisson(k, mean) {
			return int64(k), s
		}
	}
}

// logPoisson is log(mean^k e^-mean / k!), arranged so that no large terms cancel (Loader, 2000).
func logPoisson(k, mean float64) float64 {
	if k < 16 {
		p := 1.0
		for i := 1.0; i <= k; i++ {
			p = float64(p * (mean / i))
		}
		return Log(p) - mean
	}
	var deviance float64
	if v := (k - mean) / (k + mean); math.Abs(v) < 0.17 {
		z := float64(v * v)
		series := float64(z * (2.0/3 + float64(z*logSeries(z))))
		deviance = float64(v * (k - mean + float64(k*series)))
	} else {
		deviance = float64(k*Log(k/mean)) + (mean - k)
	}
	k2 := float64(k * k)
	stirling := (1.0/12 - (1.0/360-(1.0/1260)/k2)/k2) / k
	return -deviance - stirling - float64(0.5*Log(float64(2*pi*k)))
}
