package grid_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/orrery/orrery/internal/space/grid"
	"github.com/orrery/orrery/ir"
	"github.com/orrery/orrery/plugin"
)

type space interface {
	plugin.Space
	plugin.Lattice
	plugin.Tracer
}

func build(name string, values map[string]any) (plugin.Space, error) {
	spaceType, _ := plugin.NewRegistry(grid.Plugin()).Space(name)
	return spaceType.New(plugin.Options{Values: values, Memory: 2 << 30})
}

func sized(w, h int, wrap bool) map[string]any {
	return map[string]any{"w": ir.Int(int64(w)), "h": ir.Int(int64(h)), "wrap": ir.Bool(wrap)}
}

func mustBuild(t *testing.T, name string, w, h int, wrap bool) space {
	t.Helper()
	s, err := build(name, sized(w, h, wrap))
	if err != nil {
		t.Fatal(err)
	}
	return s.(space)
}

// eachGrid visits small grids of every sort.
func eachGrid(t *testing.T, visit func(s space, shapes []string)) {
	for _, spaceType := range grid.Plugin().Spaces {
		for _, w := range []int{1, 2, 3, 4, 7} {
			for _, h := range []int{1, 2, 3, 4, 8} {
				for _, wrap := range []bool{false, true} {
					if spaceType.Name == "grid" || !wrap || h%2 == 0 {
						visit(mustBuild(t, spaceType.Name, w, h, wrap), spaceType.Traits(ir.Space{}).Shapes)
					}
				}
			}
		}
	}
}

// inShape is the textbook test of an offset from a site in row y.
func inShape(f plugin.Frame, y, dx, dy, radius int, shape string) bool {
	abs := func(n int) int { return max(n, -n) }
	switch {
	case shape == "circle":
		across := float64(dx) + f.Stagger*float64((y+dy)&1-y&1)
		return math.Hypot(across, float64(dy)*f.Pitch) < float64(radius)+1e-9
	case f.Stagger != 0:
		dq := dx - ((y+dy)>>1 - y>>1) // in cube coordinates
		return max(abs(dq), abs(dy), abs(dq+dy)) <= radius
	case shape == "von_neumann":
		return abs(dx)+abs(dy) <= radius
	case shape == "axes" && dx != 0 && dy != 0:
		return false
	}
	return max(abs(dx), abs(dy)) <= radius
}

func follow(f plugin.Frame, site int, offsets []plugin.Offset) (sites []int32) {
	w, h := f.Count[0], f.Count[1]
	for _, o := range offsets {
		x, y := site%w+o.X, site/w+o.Y
		if f.Wrap || x >= 0 && x < w && y >= 0 && y < h {
			sites = append(sites, int32((y%h+h)%h*w+(x%w+w)%w))
		}
	}
	return sites
}

func bruteForce(f plugin.Frame, site, radius int, shape string) []int32 {
	var offsets []plugin.Offset
	for dy := -2 * radius; dy <= 2*radius; dy++ {
		for dx := -2 * radius; dx <= 2*radius; dx++ {
			if inShape(f, site/f.Count[0], dx, dy, radius, shape) {
				offsets = append(offsets, plugin.Offset{X: dx, Y: dy})
			}
		}
	}
	return follow(f, site, offsets)
}

func TestNeighborsAndStencilsEqualBruteForce(t *testing.T) {
	eachGrid(t, func(s space, shapes []string) {
		f := s.Frame()
		for _, shape := range shapes {
			for _, radius := range []int{0, 1, 2, 3, 7, 13} {
				stencil := s.Stencil(radius, shape)
				for site := range s.Sites() {
					got := s.Neighbors(nil, site, radius, shape)
					if want := follow(f, site, stencil[site/f.Count[0]&1]); !slices.Equal(got, want) {
						t.Fatalf("%+v, %s %d of %d: got %v, but the stencil gives %v", f, shape, radius, site, got, want)
					}
					want := bruteForce(f, site, radius, shape)
					// Once a shape meets itself round the torus, only the set is compared.
					if set := slices.Compact(slices.Sorted(slices.Values(want))); f.Wrap && 2*radius >= min(f.Count[0], f.Count[1]) {
						got, want = slices.Sorted(slices.Values(got)), set
					}
					if !slices.Equal(got, want) {
						t.Fatalf("%+v, %s %d of %d: got %v, want %v", f, shape, radius, site, got, want)
					}
				}
			}
		}
	})
}

func TestABigRadiusListsATorusOnceFromTheTopLeftOffset(t *testing.T) {
	s := mustBuild(t, "grid", 4, 4, true)
	want := []int32{15, 12, 13, 14, 3, 0, 1, 2, 7, 4, 5, 6, 11, 8, 9, 10}
	for _, radius := range []int{2, 9, math.MaxInt} {
		if got := s.Neighbors(nil, 5, radius, "moore"); !slices.Equal(got, want) {
			t.Errorf("radius %d: got %v, want %v", radius, got, want)
		}
	}
}

func TestARayIsAlwaysInTheSiteWithTheNearestCentre(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	eachGrid(t, func(s space, _ []string) {
		f := s.Frame()
		for range 10 {
			origin := [3]float64{random.Float64()*16 - 6, random.Float64()*16 - 6}
			sin, cos := math.Sincos(random.Float64() * 2 * math.Pi)
			reach := 20.0
			if f.Wrap {
				reach = random.Float64() * (f.Size[0] + f.Size[1])
			}
			path := s.Trace(nil, origin, [3]float64{cos, sin}, reach)
			for at := 0.0; at < reach; at += 0.05 {
				want := nearest(f, origin[0]+at*cos, origin[1]+at*sin)
				next := slices.IndexFunc(append(path, plugin.Crossing{Distance: 99}), func(c plugin.Crossing) bool { return c.Distance > at })
				if len(want) > 0 && (next == 0 || path[next-1].Site != int(want[0])) {
					t.Fatalf("%+v from %v along (%v, %v): site %v at %v is not in %v", f, origin, cos, sin, want, at, path)
				}
			}
		}
	})
}

// nearest returns the site that holds a point, or none outside.
func nearest(f plugin.Frame, px, py float64) []int32 {
	best, least := plugin.Offset{}, math.Inf(1)
	for y := int(py/f.Pitch) - 2; y <= int(py/f.Pitch)+2; y++ {
		for x := int(px) - 2; x <= int(px)+2; x++ {
			if d := math.Hypot(float64(x)+f.Stagger*float64(y&1)-px, float64(y)*f.Pitch-py); d < least {
				best, least = plugin.Offset{X: x, Y: y}, d
			}
		}
	}
	return follow(f, 0, []plugin.Offset{best})
}

func TestARayReportsTheSideThatItEnters(t *testing.T) {
	got := mustBuild(t, "grid", 3, 1, false).Trace(nil, [3]float64{-100}, [3]float64{1}, 101)
	want := []plugin.Crossing{{Site: 0, Distance: 99.5, Normal: [3]float64{-1}}, {Site: 1, Distance: 100.5, Normal: [3]float64{-1}}}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestEveryRayEnds(t *testing.T) {
	odd := []float64{0, 1, -1e300, math.Inf(1), math.NaN()}
	for _, wrap := range []bool{false, true} {
		s := mustBuild(t, "grid", 4, 4, wrap)
		for _, x := range odd {
			for _, dx := range odd[:2] {
				if got := s.Trace(nil, [3]float64{x}, [3]float64{dx}, math.Inf(1)); len(got) > 9 {
					t.Errorf("from %v along %v: %d crossings", x, dx, len(got))
				}
			}
		}
	}
}

func TestAGridTakesTheSizeOfItsSource(t *testing.T) {
	s, err := build("grid", map[string]any{"source": &plugin.Raster{Width: 5, Height: 3}})
	if err != nil || s.(space).Frame().Count != [3]int{5, 3, 1} {
		t.Errorf("got %v, %v", s, err)
	}
}

func TestBadOptionsAreRefused(t *testing.T) {
	for want, values := range map[string]map[string]any{
		"w must be from 1":  sized(0, 4, false),
		"even height":       sized(4, 3, true),
		"--max-memory":      sized(1e6, 1e6, false),
		"2147483647 sites":  sized(50000, 50000, false),
		"at least one site": {"source": &plugin.Raster{}},
		"a map or a raster": {"source": &plugin.Table{}},
		"only one of them":  {"source": &plugin.Raster{}, "w": ir.Int(1)},
	} {
		if _, err := build("hex_grid", values); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	for _, side := range []int{50000, 1e6} {
		if _, err := build("grid", sized(side, side, false)); !errors.As(err, new(*plugin.TooBig)) {
			t.Errorf("side %d: got %v, want a TooBig", side, err)
		}
	}
}
