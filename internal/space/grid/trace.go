package grid

import (
	"math"

	"github.com/orrery/orrery/plugin"
)

// A side of a site lies half a unit from its centre, across its normal.
type side struct {
	normal [2]float64
	dx     [2]int // to the site beyond, from an even and from an odd row
	dy     int
}

var (
	squareSides = []side{
		{[2]float64{1, 0}, [2]int{1, 1}, 0},
		{[2]float64{-1, 0}, [2]int{-1, -1}, 0},
		{[2]float64{0, 1}, [2]int{0, 0}, 1},
		{[2]float64{0, -1}, [2]int{0, 0}, -1},
	}
	hexSides = []side{
		squareSides[0],
		squareSides[1],
		{[2]float64{0.5, hexPitch}, [2]int{0, 1}, 1},
		{[2]float64{-0.5, hexPitch}, [2]int{-1, 0}, 1},
		{[2]float64{0.5, -hexPitch}, [2]int{0, 1}, -1},
		{[2]float64{-0.5, -hexPitch}, [2]int{-1, 0}, -1},
	}
)

// Trace implements [plugin.Tracer]. A ray from outside a bounded grid starts
// with the site where it enters. On a torus it would never leave, so there it
// reaches no further than the width plus the height.
func (g *grid) Trace(list []plugin.Crossing, origin, direction [3]float64, reach float64) []plugin.Crossing {
	r := ray{origin: [2]float64(origin[:]), direction: [2]float64(direction[:]), frame: g.Frame(), sides: squareSides}
	if g.hex {
		r.sides = hexSides
	}
	skipped, length, ok := r.clip(reach)
	if !ok {
		return list
	}
	x, y := r.start()
	var normal [3]float64
	for distance := 0.0; distance <= length; {
		if g.wrap || x >= 0 && x < g.w && y >= 0 && y < g.h {
			site := (y%g.h+g.h)%g.h*g.w + (x%g.w+g.w)%g.w
			list = append(list, plugin.Crossing{Site: site, Distance: skipped + distance, Normal: normal})
		}
		through, at := r.exit(x, y)
		x, y, distance = x+through.dx[y&1], y+through.dy, max(distance, at)
		normal = [3]float64{0 - through.normal[0], 0 - through.normal[1]}
	}
	return list
}

// A ray walks the endless plane of which the grid is a part.
type ray struct {
	origin, direction [2]float64
	frame             plugin.Frame
	sides             []side
}

// clip moves the origin up to the grid. It returns how far that was, and how
// much of the ray matters from there.
func (r *ray) clip(reach float64) (skipped, length float64, ok bool) {
	size := r.frame.Size
	for axis, at := range r.origin {
		step := r.direction[axis]
		switch {
		case r.frame.Wrap:
			r.origin[axis] = math.Mod(at, size[axis])
		case step != 0:
			near, far := (-2-at)/step, (size[axis]+1-at)/step
			skipped, reach = max(skipped, min(near, far)), min(reach, max(near, far))
		}
	}
	for axis := range r.origin {
		r.origin[axis] += float64(skipped * r.direction[axis])
		// Written so that a NaN fails it.
		if !(math.Abs(r.origin[axis]) < size[axis]+3) {
			return 0, 0, false
		}
	}
	longest := size[0] + size[1]
	if !r.frame.Wrap {
		longest += 6 // the margins
	}
	return skipped, min(reach-skipped, longest), true
}

// start returns the site that holds the origin: the one with the nearest centre.
func (r *ray) start() (x, y int) {
	nearest := math.Inf(1)
	above := int(math.Floor(r.origin[1] / r.frame.Pitch))
	for row := above; row <= above+1; row++ {
		column := int(math.Floor(r.from(0, row)[0] + 0.5))
		if away := r.from(column, row); dot(away, away) <= nearest {
			x, y, nearest = column, row, dot(away, away)
		}
	}
	return x, y
}

// exit returns the side through which the ray leaves a site, and how far along.
func (r *ray) exit(x, y int) (through side, distance float64) {
	away := r.from(x, y)
	distance = math.Inf(1)
	for _, s := range r.sides {
		if speed := dot(r.direction, s.normal); speed > 0 {
			if at := (0.5 - dot(away, s.normal)) / speed; at < distance {
				through, distance = s, at
			}
		}
	}
	return through, distance
}

// from returns the origin as seen from the centre of a site.
func (r *ray) from(x, y int) [2]float64 {
	return [2]float64{
		r.origin[0] - (float64(x) + float64(r.frame.Stagger*float64(y&1))),
		r.origin[1] - float64(float64(y)*r.frame.Pitch),
	}
}

func dot(a, b [2]float64) float64 { return float64(a[0]*b[0]) + float64(a[1]*b[1]) }
