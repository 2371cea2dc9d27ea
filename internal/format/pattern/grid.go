package pattern

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// A grid is what the suffix of a rule says, as in B3/S23:T100,80. The zero
// value is what a rule without one gets.
type grid struct {
	size  [2]int // 0 along an axis without bounds
	plane bool   // else a torus
}

var (
	gridSuffix  = regexp.MustCompile(`^([TP])(\d+)(?:,(\d+))?$`)
	otherShapes = map[string]string{"K": "a Klein bottle", "C": "a cross-surface", "S": "a sphere"}
)

func gridOf(rule string) (grid, error) {
	_, suffix, _ := strings.Cut(strings.ToUpper(strings.Join(strings.Fields(rule), "")), ":")
	if suffix == "" {
		return grid{}, nil
	}
	const known = "write :Tw,h for a torus or :Pw,h for a plane"
	parts := gridSuffix.FindStringSubmatch(suffix)
	switch shape := otherShapes[suffix[:1]]; {
	case shape != "":
		return grid{}, fmt.Errorf("its grid is %s, which is not supported: %s", shape, known)
	case suffix[0] == 'T' && strings.ContainsAny(suffix, "+-"):
		return grid{}, fmt.Errorf("its grid is a shifted torus, which is not supported: %s", known)
	case parts == nil:
		return grid{}, fmt.Errorf("%.40q is not a grid: %s", suffix, known)
	case parts[3] == "":
		parts[3] = parts[2]
	}
	g := grid{plane: parts[1] == "P"}
	for axis, digits := range parts[2:] {
		var err error
		if g.size[axis], err = strconv.Atoi(digits); err != nil || g.size[axis] > farthest {
			return grid{}, fmt.Errorf("its grid is over the limit of %d cells a side", farthest)
		}
	}
	if g.size == [2]int{} {
		return grid{}, nil
	}
	return g, nil
}

// frame returns the smallest box which, put in the middle of the grid, puts the
// live cells where Golly does. It leaves equal gaps on both sides, so it does
// not matter which way the middle is rounded.
func (g grid) frame(live [2]span, src source) [2]span {
	origin, box := g.origin(src), live
	for axis, size := range g.size {
		if size == 0 {
			continue
		}
		low := -size/2 - origin[axis]
		whole := span{low, low + size}
		// A negative gap makes a box that the grid cannot hold, and so a refusal.
		// A torus has no edge to fall off, and any place on it will do.
		if gap := min(live[axis].low-whole.low, whole.high-live[axis].high); gap >= 0 || g.plane {
			box[axis] = span{whole.low + gap, whole.high - gap}
		}
	}
	return box
}

// origin is where the file's (0, 0) lies, from the middle of the grid: where
// the file says, else so as to centre its header's box, else at the top left.
func (g grid) origin(src source) [2]int {
	if src.origin != nil {
		return *src.origin
	}
	for axis, claimed := range src.claimed {
		if claimed == 0 || g.size[axis] > 0 && claimed > g.size[axis] {
			return [2]int{-g.size[0] / 2, -g.size[1] / 2}
		}
	}
	return [2]int{-src.claimed[0] / 2, -src.claimed[1] / 2}
}

// sized returns the grid with a size chosen for each axis that has none: room
// around the pattern, in whole vectors of 128 cells.
func (g grid) sized(extent [2]int) grid {
	const margin, lanes = 200, 128
	for axis, size := range g.size {
		if size == 0 {
			least := extent[axis] + 2*max(margin, extent[axis]/4)
			g.size[axis] = (least + lanes - 1) / lanes * lanes
		}
	}
	return g
}
