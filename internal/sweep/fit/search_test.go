package fit

import (
	"errors"
	"math"
	"testing"
)

func TestTheSearchFindsKnownMinima(t *testing.T) {
	for name, c := range map[string]struct {
		f      func(x []float64) float64
		want   []float64
		budget int
	}{
		"a bowl":   {func(x []float64) float64 { return math.Hypot(x[0]-0.3, x[1]-0.8) }, []float64{0.3, 0.8}, 400},
		"a corner": {func(x []float64) float64 { return x[0] - x[1] }, []float64{0, 1}, 400},
		"Rosenbrock's valley": {func(x []float64) float64 {
			a, b := 4*x[0]-2, 4*x[1]-2
			return (1-a)*(1-a) + 100*(b-a*a)*(b-a*a)
		}, []float64{0.75, 0.75}, 1500},
		"a bowl beside failures": {func(x []float64) float64 {
			if x[0] > 0.25 {
				return math.Inf(1)
			}
			return math.Abs(x[0] - 0.2)
		}, []float64{0.2}, 200},
	} {
		for seed := range uint64(5) {
			var best []float64
			least, spent := math.Inf(1), 0
			err := minimise(len(c.want), seed, func(points [][]float64) (costs []float64, err error) {
				if spent += len(points); spent > c.budget {
					return nil, errSpent
				}
				for _, x := range points {
					if costs = append(costs, c.f(x)); c.f(x) < least {
						best, least = x, c.f(x)
					}
				}
				return costs, nil
			})
			for i := range c.want {
				if err != nil && !errors.Is(err, errSpent) || math.Abs(best[i]-c.want[i]) > 0.005 {
					t.Errorf("%s, seed %d: got %v after %d points (%v)", name, seed, best, spent, err)
				}
			}
		}
	}
}

func TestRunsAreSampledAtEveryObservedTime(t *testing.T) {
	for want, times := range map[float64][]float64{7: {0, 14, 21}, 0.1: {0.3, 0.5, 1}, 1: {0}} {
		if got := commonStep(times); math.Abs(got-want) > 1e-12 {
			t.Errorf("%v: got %v, want %v", times, got, want)
		}
	}
}
