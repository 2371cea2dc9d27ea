package continuous_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/orrery/orrery/internal/space/continuous"
	"github.com/orrery/orrery/ir"
	"github.com/orrery/orrery/plugin"
)

type space interface {
	plugin.Space
	plugin.Framed
	plugin.Tracer
}

func build(wrap bool, sizes ...float64) (space, error) {
	values := map[string]any{"wrap": ir.Bool(wrap)}
	for axis, size := range sizes {
		values[[]string{"w", "h", "depth"}[axis]] = ir.Float(size)
	}
	made, err := continuous.Plugin().Spaces[0].New(plugin.Options{Values: values})
	s, _ := made.(space)
	return s, err
}

func TestSizesAreRoundedUpToWholeSites(t *testing.T) {
	s, _ := build(true, 2.5, 0.1)
	want := plugin.Frame{Count: [3]int{3, 1, 1}, Size: [3]float64{2.5, 0.1, 1}, Wrap: true, Pitch: 1, Inset: 0.5}
	if s.Frame() != want || s.Sites() != 3 {
		t.Errorf("got %d sites in %+v", s.Sites(), s.Frame())
	}
}

func TestBadSizesAreRefused(t *testing.T) {
	for want, sizes := range map[string][]float64{
		"w must be above 0": {0, 1}, "depth must be above 0": {1, 1, -2}, "h must be a finite": {1, math.Inf(1)}, "h is missing": {1},
	} {
		if _, err := build(false, sizes...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// holder returns the site that holds a point, or -1.
func holder(f plugin.Frame, point [3]float64) (site int) {
	for axis, x := range slices.Backward(point[:]) {
		if f.Wrap {
			x -= f.Size[axis] * math.Floor(x/f.Size[axis])
		} else if x < 0 || x >= f.Size[axis] {
			return -1
		}
		site = site*f.Count[axis] + int(x)
	}
	return site
}

func TestARayIsAlwaysInTheSiteThatHoldsItsPoint(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for trial := range 2000 {
		sizes := make([]float64, 2+trial%2)
		var origin, direction [3]float64
		var reach, square float64
		for axis := range sizes {
			sizes[axis] = float64(1+random.IntN(12)) / 2
			origin[axis], direction[axis] = random.Float64()*10-3, random.NormFloat64()
			reach, square = reach+sizes[axis], square+direction[axis]*direction[axis]
		}
		s, _ := build(trial%4 < 2, sizes...)
		for axis := range sizes {
			direction[axis] /= math.Sqrt(square)
		}
		siteAt := func(d float64) int {
			return holder(s.Frame(), [3]float64{origin[0] + d*direction[0], origin[1] + d*direction[1], origin[2] + d*direction[2]})
		}
		path := s.Trace(nil, origin, direction, reach)
		for _, c := range path {
			if c.Distance > reach || siteAt(c.Distance+1e-9) != c.Site {
				t.Fatalf("%+v from %v along %v: never enters %+v", s.Frame(), origin, direction, c)
			}
		}
		for d := 0.0; d < reach; d += 0.05 {
			next := slices.IndexFunc(append(path, plugin.Crossing{Distance: 99}), func(c plugin.Crossing) bool { return c.Distance > d })
			if want := siteAt(d); want >= 0 && (next == 0 || path[next-1].Site != want) {
				t.Fatalf("%+v from %v along %v: site %d at %v is not in %v", s.Frame(), origin, direction, want, d, path)
			}
		}
	}
}

func TestARayReportsTheFaceThatItEnters(t *testing.T) {
	s, _ := build(false, 1, 1, 2.5)
	up := [3]float64{0, 0, 1}
	want := []plugin.Crossing{{Site: 2, Distance: 97.5, Normal: up}, {Site: 1, Distance: 98, Normal: up}}
	if got := s.Trace(nil, [3]float64{0, 0, 100}, [3]float64{0, 0, -1}, 98); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestEveryRayEnds(t *testing.T) {
	for _, wrap := range []bool{false, true} {
		for _, sizes := range [][]float64{{4, 4}, {1e-9, 4}, {1e300, 1e300}} {
			s, _ := build(wrap, sizes...)
			for _, x := range []float64{0, 1, -1e300, math.Inf(1), math.NaN()} {
				for _, dx := range []float64{0, 1, -1} {
					if got := s.Trace(nil, [3]float64{x}, [3]float64{dx}, math.Inf(1)); len(got) > 40 {
						t.Errorf("in %v from %v along %v: %d crossings", sizes, x, dx, len(got))
					}
				}
			}
		}
	}
}
