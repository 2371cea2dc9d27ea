package continuous

import (
	"math"

	"github.com/orrery/orrery/plugin"
)

// Trace implements [plugin.Tracer]. A ray from outside a bounded space starts
// with the site where it enters. On a torus it would never leave, so there it
// reaches no further than the sum of the sizes; or, round one that is thinner
// than a site, no further than a few crossings for each site along the axes.
func (b *box) Trace(list []plugin.Crossing, origin, direction [3]float64, reach float64) []plugin.Crossing {
	at, ok := b.enter(origin, direction)
	if !ok {
		return list
	}
	var walks [3]walk
	longest, most := 0.0, int64(0)
	for axis := range b.axes {
		walks[axis] = b.walk(axis, origin[axis]+float64(at.Distance*direction[axis]), direction[axis])
		longest += b.frame.Size[axis]
		most += 8 * int64(b.frame.Count[axis])
	}
	skipped := at.Distance
	for reach = min(reach, skipped+longest); at.Distance <= reach && most > 0; most-- {
		at.Site = (walks[2].index*b.frame.Count[1]+walks[1].index)*b.frame.Count[0] + walks[0].index
		list = append(list, at)
		first, distance := 0, math.Inf(1)
		for axis := range b.axes {
			if exit := walks[axis].exit(); exit < distance {
				first, distance = axis, exit
			}
		}
		if math.IsInf(distance, 1) || !walks[first].advance(b.frame.Wrap) {
			break
		}
		at = plugin.Crossing{Distance: max(at.Distance, skipped+distance), Normal: facing(first, direction)}
	}
	return list
}

// enter returns where a ray is first inside the space, if it ever is.
func (b *box) enter(origin, direction [3]float64) (at plugin.Crossing, ok bool) {
	leaves := math.Inf(1)
	for axis, from := range origin[:b.axes] {
		size, speed := b.frame.Size[axis], direction[axis]
		inside := from >= 0 && from < size
		switch {
		case math.IsNaN(from+speed) || math.IsInf(from+speed, 0):
			return at, false
		case b.frame.Wrap, speed == 0 && inside:
			continue
		case !inside && (speed == 0 || (speed < 0) == (from < 0)):
			return at, false
		}
		low, high := (0-from)/speed, (size-from)/speed
		if near := min(low, high); !inside && near >= at.Distance {
			at = plugin.Crossing{Distance: max(near, 0), Normal: facing(axis, direction)}
		}
		leaves = min(leaves, max(low, high))
	}
	return at, at.Distance <= leaves && !math.IsInf(at.Distance, 0)
}

// facing returns the normal of the face across an axis that a ray meets.
func facing(axis int, direction [3]float64) (normal [3]float64) {
	normal[axis] = -math.Copysign(1, direction[axis])
	return normal
}

// A walk is a ray's progress along one axis.
type walk struct {
	from, speed, size float64 // from moves by size at each lap of a torus
	index, count      int
}

func (b *box) walk(axis int, from, speed float64) walk {
	size, count := b.frame.Size[axis], b.frame.Count[axis]
	if b.frame.Wrap {
		if from = math.Mod(from, size); from < 0 {
			from += size
		}
	}
	return walk{from, speed, size, int(max(0, min(from, float64(count-1)))), count}
}

// exit returns how far along the ray it leaves its present slab of sites.
func (w *walk) exit() float64 {
	switch {
	case w.speed == 0:
		return math.Inf(1)
	case w.speed < 0:
		return (float64(w.index) - w.from) / w.speed
	case w.index == w.count-1:
		return (w.size - w.from) / w.speed
	}
	return (float64(w.index+1) - w.from) / w.speed
}

// advance moves to the next slab, and reports whether there is one.
func (w *walk) advance(wrap bool) bool {
	w.index += int(math.Copysign(1, w.speed))
	switch w.index {
	case -1:
		w.index, w.from = w.count-1, w.from+w.size
	case w.count:
		w.index, w.from = 0, w.from-w.size
	default:
		return true
	}
	return wrap
}
