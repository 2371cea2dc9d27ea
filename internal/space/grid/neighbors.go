package grid

import (
	"math"

	"github.com/orrery/orrery/plugin"
)

// The shapes of a neighbourhood. Hexagons meet only along edges, so for them
// the first two are the same: all that lies within so many steps.
const (
	moore      = "moore"
	vonNeumann = "von_neumann"
	circle     = "circle"
	axes       = "axes"
)

// Neighbors implements [plugin.Neighborhoods]. Sites come in the row-major
// order of their offsets. On a torus a site's offset is the shortest, or of two
// as short the negative one, so no site comes twice and no radius costs more
// than the grid.
func (g *grid) Neighbors(list []int32, site, radius int, shape string) []int32 {
	x, y := site%g.w, site/g.w
	radius = g.clamp(radius)
	top, bottom := g.rows(radius, shape)
	if !g.wrap {
		top, bottom = max(top, -y), min(bottom, g.h-1-y)
	}
	for dy := top; dy <= bottom; dy++ {
		left, right := g.columns(y&1, dy, radius, shape)
		if !g.wrap {
			left, right = max(left, -x), min(right, g.w-1-x)
		}
		row := fold(y+dy, g.h) * g.w
		for dx := left; dx <= right; dx++ {
			list = append(list, int32(row+fold(x+dx, g.w)))
		}
	}
	return list
}

// Stencil implements [plugin.Lattice]. No two of its offsets lead to one site.
func (g *grid) Stencil(radius int, shape string) [2][]plugin.Offset {
	var stencil [2][]plugin.Offset
	radius = g.clamp(radius)
	top, bottom := g.rows(radius, shape)
	for parity := range stencil {
		for dy := top; dy <= bottom; dy++ {
			left, right := g.columns(parity, dy, radius, shape)
			for dx := left; dx <= right; dx++ {
				stencil[parity] = append(stencil[parity], plugin.Offset{X: dx, Y: dy})
			}
		}
	}
	return stencil
}

// clamp cuts a radius down to one that covers the grid in every shape.
func (g *grid) clamp(radius int) int {
	return max(0, min(radius, g.w+g.h, math.MaxInt32))
}

// rows returns the first and last offsets of a neighbourhood's rows.
func (g *grid) rows(radius int, shape string) (top, bottom int) {
	if g.hex && shape == circle {
		radius = root(4 * square(radius) / 3)
	}
	if g.wrap {
		return -min(radius, g.h/2), min(radius, (g.h-1)/2)
	}
	return -min(radius, g.h-1), min(radius, g.h-1)
}

// columns returns the first and last offsets in row dy of the neighbourhood of
// a site whose own row has the given parity.
func (g *grid) columns(parity, dy, radius int, shape string) (left, right int) {
	// Lengths here are in half sites, which are whole on both sorts of grid.
	span := g.span(max(dy, -dy), radius, shape)
	from, to := -min(span, 2*g.w-1), min(span, 2*g.w-1)
	if g.wrap {
		from, to = max(from, -g.w), min(to, g.w-1)
	}
	shift := 0
	if g.hex {
		shift = (parity+dy)&1 - parity
	}
	return (from - shift + 1) >> 1, (to - shift) >> 1
}

// span returns how many half sites a shape reaches sideways, dy rows away.
func (g *grid) span(dy, radius int, shape string) int {
	switch {
	case g.hex && shape == circle:
		return root(4*square(radius) - 3*square(dy))
	case g.hex:
		return 2*radius - dy
	case shape == vonNeumann:
		return 2 * (radius - dy)
	case shape == circle:
		return 2 * root(square(radius)-square(dy))
	case shape == axes && dy != 0:
		return 0
	}
	return 2 * radius
}

// fold wraps a coordinate that is less than one lap out.
func fold(at, size int) int {
	switch {
	case at < 0:
		return at + size
	case at >= size:
		return at - size
	}
	return at
}

func square(n int) uint64 { return uint64(n) * uint64(n) }

// root returns the square root of n, rounded down.
func root(n uint64) int {
	r := int(math.Sqrt(float64(n)))
	for square(r) > n {
		r--
	}
	return r
}
