package picture

import (
	"iter"
	"math"

	"github.com/orrery/orrery/ir"
	"github.com/orrery/orrery/plugin"
)

// Places says where a drawing puts the entities of its kind, in its own units.
type Places struct {
	// At returns the middle of the i-th entity.
	At func(i int) [2]float64
	// Radius is about how far an entity reaches from there.
	Radius float64

	count  int
	bounds plugin.Box
	// columns and rows are set if the entities tile the bounds, row by row, from first.
	first, columns, rows int
}

// Places returns where the entities of a kind are now, on the scale of d. It reports
// false for a view in which they have no one place.
func (d Drawing) Places(kind plugin.Kind) (Places, bool) {
	frame, framed := frameOf(kind)
	p, cells := Places{count: kind.Len(), bounds: d.Bounds, Radius: math.Sqrt2 / 2}, kind.Form() == ir.Cells
	var at func(i int) point
	switch {
	case d.View == "timeline" || d.View == "spacetime" && !cells:
		return p, false
	case d.View == "spacetime":
		p.first, p.columns = middleRow(kind)
		p.rows = 1
		at = func(i int) point {
			return point{(float64(i%p.columns) + 0.5) * d.own.W / float64(p.columns), d.own.H - 0.5}
		}
	case onNetwork(kind) && d.View != "grid":
		c := chartOf(kind)
		at, p.Radius = func(i int) point { return c.place(kind.Site(i)) }, c.radius
		if !cells {
			p.Radius /= 2
		}
	case bodied(kind):
		// The camera is the host's, so these are as seen from above.
		bodies := kind.Space().(plugin.Bodied).Shapes(kind.Name())
		at = func(i int) point { return point{bodies[i].Pos[0], bodies[i].Pos[2]} }
	case !framed:
		return p, false
	case frame.Count[2] > 1 || d.View == "3d":
		at = func(i int) point {
			q := kind.Point(i)
			return room(frame.Size).project([3]float64{q[0] + 0.5 - frame.Inset, q[1] + 0.5 - frame.Inset, q[2] + 0.5 - frame.Inset})
		}
	default:
		at = func(i int) point { q := kind.Point(i); return point{q[0], q[1]} }
		if !cells {
			p.Radius = usualRadius(plugin.Scene{Kind: kind}, frame)
		} else if d.View == "grid" {
			p.columns, p.rows = frame.Count[0], frame.Count[1]
		}
	}
	zoom := d.Bounds.W / d.own.W
	p.Radius *= zoom
	p.At = func(i int) point {
		q := at(i)
		return point{d.Bounds.X + (q[0]-d.own.X)*zoom, d.Bounds.Y + (q[1]-d.own.Y)*zoom}
	}
	return p, true
}

// Near lists the entities that may be in a box, and some that are not.
func (p Places) Near(box plugin.Box) iter.Seq[int] {
	columns, left, right, top, bottom := p.count, 0, p.count, 0, 1
	if p.columns > 0 {
		cover := func(from, length, whole float64, n int) (int, int) {
			index := func(x float64) int { return min(max(int(min(max(x, 0), float64(n))), 0), n) }
			return index(from/whole*float64(n) - 1), index((from+length)/whole*float64(n) + 2)
		}
		columns = p.columns
		left, right = cover(box.X-p.bounds.X, box.W, p.bounds.W, p.columns)
		top, bottom = cover(box.Y-p.bounds.Y, box.H, p.bounds.H, p.rows)
	}
	return func(yield func(int) bool) {
		for y := top; y < bottom; y++ {
			for x := left; x < right; x++ {
				if i := p.first + y*columns + x; i >= p.count || !yield(i) {
					return
				}
			}
		}
	}
}

// Nearest returns the entity nearest a point, if it reaches within radius of it.
// Of several as near, it is the one drawn last.
func (p Places) Nearest(to [2]float64, radius float64) (nearest int, found bool) {
	least := max(radius, 0) + p.Radius
	for i := range p.Near(plugin.Box{X: to[0] - least, Y: to[1] - least, W: 2 * least, H: 2 * least}) {
		at := p.At(i)
		if p.rows == 1 && to[1] >= p.bounds.Y && to[1] <= p.bounds.Y+p.bounds.H {
			at[1] = to[1] // a cell of a row over time is a whole column
		}
		if apart := math.Hypot(at[0]-to[0], at[1]-to[1]); apart <= least {
			nearest, found, least = i, true, apart
		}
	}
	return nearest, found
}
