package exact

import "math"

const (
	quarterPiHead = 0x1.921fb54442d18p-1
	quarterPiTail = 0x1.1a62633145c07p-55
)

// Atan2 returns the angle of the point (x, y), from -π to π. The origin has angle 0.
func Atan2(y, x float64) float64 {
	if math.IsNaN(x) || math.IsNaN(y) {
		return math.NaN()
	}
	rise, run := math.Abs(y), math.Abs(x)
	var angle, tail float64
	if rise > run {
		angle, tail = atanRatio(run, rise)
		angle, tail = subtractAngle(2*quarterPiHead, 2*quarterPiTail, angle, tail)
	} else if rise > 0 {
		angle, tail = atanRatio(rise, run)
	}
	if x < 0 {
		angle, tail = subtractAngle(4*quarterPiHead, 4*quarterPiTail, angle, tail)
	}
	if y < 0 {
		return -(angle + tail)
	}
	return angle + tail
}

func subtractAngle(a, aTail, b, bTail float64) (float64, float64) {
	d, tail := sumPair(a, -b)
	return d, tail + (aTail - bTail)
}

// atanRatio is atan(a/b) as a pair, for 0 ≤ a ≤ b. It turns the point back by atan c, for the
// c among 0, ¼, ½ and 1 that leaves a slope below 3/16, where Taylor's series needs 11 terms.
func atanRatio(a, b float64) (float64, float64) {
	if a == b {
		return quarterPiHead, quarterPiTail
	}
	u := a / b
	var angle, tail float64
	if u >= 3.0/16 {
		c := 1.0
		angle, tail = quarterPiHead, quarterPiTail
		if u < 0.375 {
			c, angle, tail = 0.25, 0x1.f5b75f92c80ddp-3, 0x1.8ab6e3cf7afbdp-57
		} else if u < 0.72 {
			c, angle, tail = 0.5, 0x1.dac670561bb4fp-2, 0x1.a2b7f222f65e2p-56
		}
		unit := safeUnit(b)
		a, b = float64(a*unit), float64(b*unit)
		u = (a - float64(c*b)) / (b + float64(c*a))
	}
	z := float64(u * u)
	z2 := float64(z * z)
	z4 := float64(z2 * z2)
	p := -1.0/3 + float64(z*(1.0/5)) + float64(z2*(-1.0/7+float64(z*(1.0/9))))
	q := -1.0/11 + float64(z*(1.0/13)) + float64(z2*(-1.0/15+float64(z*(1.0/17))))
	r := -1.0/19 + float64(z*(1.0/21))
	tail += float64(float64(u*z) * (p + float64(z4*(q+float64(z4*r)))))
	angle, lost := sumPair(angle, u)
	return angle, tail + lost
}

// Hypot returns the distance of (x, y) from the origin, without overflow or underflow on the way.
func Hypot(x, y float64) float64 {
	x, y = math.Abs(x), math.Abs(y)
	if x > maxFinite || y > maxFinite {
		return math.Inf(1)
	}
	unit := safeUnit(x + y)
	x, y = float64(x*unit), float64(y*unit)
	return float64(math.Sqrt(float64(x*x)+float64(y*y)) / unit)
}

// safeUnit is a power of two that brings x to where its square is a normal float.
func safeUnit(x float64) float64 {
	if x > 0x1p400 {
		return 0x1p-600
	}
	if x < 0x1p-400 {
		return 0x1p600
	}
	return 1
}
