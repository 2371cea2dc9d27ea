package exact

import (
	"fmt"
	"math"
	"testing"
)

func normalBelow(x float64) float64 { return math.Erfc(-x/math.Sqrt2) / 2 }

// A draw put through its own cumulative distribution is uniform.
func TestContinuousDrawsFollowTheirDistributions(t *testing.T) {
	for name, draw := range map[string]func(Stream) float64{
		"Float":       func(s Stream) float64 { return first(s.Float()) },
		"Normal":      func(s Stream) float64 { return normalBelow(first(s.Normal())) },
		"Exponential": func(s Stream) float64 { return -math.Expm1(-first(s.Exponential())) },
		"Poisson with a huge mean": func(s Stream) float64 {
			return normalBelow(float64(first(s.Poisson(1e16))-1e16) / 1e8)
		},
	} {
		tick := At(Key(1, name), 0)
		checkUniform(t, name, 16*draws, 2000, func(i int64) int { return int(draw(tick.For(i)) * 2000) })
	}
}

func TestNormalsShortcutsNeverChangeWhichPointIsAccepted(t *testing.T) {
	for i := range int64(16 * draws) {
		s := Open(1, 0, i)
		b, next := s.Bits()
		u, v := (float64(b>>32)+0.5)/(1<<32), ((float64(uint32(b))+0.5)/(1<<32)-0.5)*1.7156
		if inside := v*v <= -4*u*u*math.Log(u); inside != (after(s.Normal()) == next) {
			t.Fatalf("the point (%v, %v) is misjudged", u, v)
		}
	}
}

func poissonChance(k, mean float64) float64 {
	logFactorial, _ := math.Lgamma(k + 1)
	return math.Exp(k*math.Log(mean) - mean - logFactorial)
}

func TestPoissonFollowsItsDistribution(t *testing.T) {
	for _, mean := range []float64{0.05, 1, 9.99, 10, 17.5, 100, 12345.6} {
		// The end bins take the tails.
		spread := 3.5 * math.Sqrt(mean)
		low, high := int64(max(0, mean-spread)), int64(mean+spread+2)
		bin := func(k int64) int64 { return min(max(k, low), high) - low }
		counts, chances := make([]float64, high-low+1), make([]float64, high-low+1)
		for k := range 2*high + 50 {
			chances[bin(k)] += poissonChance(float64(k), mean)
		}
		for i := range int64(4 * draws) {
			counts[bin(first(Open(7, 0, i).Poisson(mean)))]++
		}
		checkCounts(t, fmt.Sprint("mean ", mean), counts, func(bin int) float64 { return chances[bin] })
	}
}

func TestLogPoissonAgreesWithTheGammaFunction(t *testing.T) {
	for _, mean := range []float64{10, 30, 100} {
		for k := 0.0; k < 3*mean; k++ {
			if got, want := logPoisson(k, mean), math.Log(poissonChance(k, mean)); math.Abs(got-want) > 1e-11 {
				t.Errorf("logPoisson(%g, %g) = %v, want %v", k, mean, got, want)
			}
		}
	}
}

func TestPoissonEndsForAnyMean(t *testing.T) {
	for _, mean := range edges {
		got := float64(first(Stream(1).Poisson(mean)))
		if !(mean > 0) && got != 0 || mean > 1e15 && math.Abs(got/min(mean, 0x1p62)-1) > 1e-6 {
			t.Errorf("Poisson(%g) = %g", mean, got)
		}
	}
}
