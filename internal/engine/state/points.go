package state

import (
	"math"

	"github.com/orrery/orrery/exact"
)

// A Frame is the extent of a space.
type Frame struct {
	Size [3]float64
	// Half is half of Size on a torus, and otherwise infinite.
	Half  [3]float64
	Count [3]uint32
	Wrap  bool
}

// Gap returns the way from one coordinate to another, the short one on a torus.
//
//port:inline
func Gap(from, to, size, half float64) float64 {
	d := to - from
	if math.Abs(d) > half {
		d -= float64(size * math.RoundToEven(d/size))
	}
	return d
}

// Fold brings a coordinate into [0, size) on a torus.
func Fold(x, size float64) float64 {
	if x >= 0 && x < size {
		return x
	}
	if x = exact.Mod(x, size); x == size { // a tiny negative rounds up to size
		return 0
	}
	return x
}

// Confine returns a coordinate inside the frame, or fails.
func (m Mem) Confine(f *Frame, axis uint32, x float64) float64 {
	if x >= 0 && x < f.Size[axis] {
		return x
	}
	if math.IsNaN(x) {
		m.Fail(NotANumber, 0)
	}
	if !f.Wrap || math.Abs(x) > math.MaxFloat64 {
		m.Fail(Outside, math.Float64bits(x))
	}
	return Fold(x, f.Size[axis])
}

// Bins cut continuous space into boxes, about one for each agent, whatever the
// radius of a query. They fix the order of its answer: by bin, row by row from
// the lowest corner that it touches, then by id.
type Bins struct {
	Scale [3]float64 // bins in a unit of length
	Count [3]uint32
	// Level gives about 2^Level bins. It changes only when the population leaves
	// [Least, Most], so it is state: hashed and saved.
	Level, Least, Most uint32
	// While Packed, Points holds every agent, by bin and then id, and Starts says
	// where each bin begins. That is quicker to search than the linked lists, but
	// cannot follow a change.
	Packed bool
	Points Array[Point]
	Starts Array[uint32]
}

// A Point is an agent and where it is.
type Point struct {
	Slot    uint64
	X, Y, Z float64
}

func (m Mem) recount(k *Kind) {
	k.Bins.Packed = false
	if k.Live < k.Bins.Least || k.Live > k.Bins.Most {
		m.Serve(rebin, uint64(Address(m, k)), 0)
	}
}

// Bin returns the bin of a point inside the frame.
func (b *Bins) Bin(x, y, z float64) uint32 {
	return (b.along(2, z)*b.Count[1]+b.along(1, y))*b.Count[0] + b.along(0, x)
}

func (b *Bins) along(axis uint32, x float64) uint32 {
	return min(uint32(int32(x*b.Scale[axis])), b.Count[axis]-1)
}

func (m Mem) coordinate(k *Kind, axis, slot uint32) *float64 {
	return Array[float64](k.Columns.At(m, axis).Front).At(m, slot)
}

// MoveToPoint puts an agent at a point. z is ignored in a plane.
func (m Mem) MoveToPoint(k *Kind, slot uint32, x, y, z float64) {
	f := k.Frame.At(m, 0)
	x, y = m.Confine(f, 0, x), m.Confine(f, 1, y)
	if k.Axes == 3 {
		z = m.Confine(f, 2, z)
		*m.coordinate(k, 2, slot) = z
	} else {
		z = 0
	}
	*m.coordinate(k, 0, slot), *m.coordinate(k, 1, slot) = x, y
	k.Bins.Packed = false
	if k.Linked {
		m.Relink(k, slot, k.Bins.Bin(x, y, z))
	}
}

// Reach returns the greatest square whose root is no more than radius, so that
// a query agrees with distance() to the last bit.
func (m Mem) Reach(radius float64) float64 {
	if !(radius >= 0) {
		m.Fail(BadRadius, math.Float64bits(radius))
	}
	square := math.Float64bits(float64(radius * radius))
	for math.Sqrt(math.Float64frombits(square)) > radius {
		square--
	}
	for math.Sqrt(math.Float64frombits(square+1)) <= radius {
		square++
	}
	return math.Float64frombits(square)
}

// span returns the first bin along an axis that a query touches, and how many.
func (b *Bins) span(f *Frame, axis uint32, x, radius float64) (first, count uint32) {
	bins, scale := float64(int32(b.Count[axis])), b.Scale[axis]
	// The slack outweighs any rounding in the test of distance.
	radius += float64(0x1p-40 * (f.Size[axis] + math.Abs(x) + radius))
	if f.Wrap {
		x = Fold(x, f.Size[axis])
	}
	low, high := math.Floor(float64((x-radius)*scale)), math.Floor(float64((x+radius)*scale))
	switch {
	case f.Wrap && high-low+1 < bins:
		return uint32(int32(low)) + b.Count[axis]*B(low < 0), uint32(int32(high-low)) + 1
	case f.Wrap:
		return 0, b.Count[axis]
	case !(low < bins+1 && high >= 0):
		return 0, 0
	}
	first, last := uint32(0), b.Count[axis]-1
	if low > 0 {
		first = min(uint32(int32(low)), last)
	}
	if high < bins {
		last = uint32(int32(high))
	}
	return first, last - first + 1
}

// Near fills a list with the agents, but one, within a radius of a point.
func (m Mem) Near(to *List, k *Kind, x, y, z, radius float64, except uint32) {
	if math.IsNaN(x + y + z) {
		m.Fail(NotANumber, 0)
	}
	f, b, reach := k.Frame.At(m, 0), &k.Bins, m.Reach(radius)
	if !b.Packed && !k.Linked {
		m.Serve(relink, uint64(Address(m, k)), 0)
	}
	if b.Packed && k.Axes == 2 && m.nearInland(to, b, f, x, y, radius, reach, except) {
		return
	}
	left, width := b.span(f, 0, x, radius)
	top, rows := b.span(f, 1, y, radius)
	front, layers := uint32(0), uint32(1)
	if k.Axes == 3 {
		front, layers = b.span(f, 2, z, radius)
	}
	beforeSeam := min(width, b.Count[0]-left)
	to.Len = 0
	for layer := front; layer < front+layers; layer++ {
		plane := (layer - b.Count[2]*B(layer >= b.Count[2])) * b.Count[1]
		for row := top; row < top+rows; row++ {
			start := (plane + row - b.Count[1]*B(row >= b.Count[1])) * b.Count[0]
			m.scan(to, k, start+left, beforeSeam, x, y, z, reach, except)
			if width > beforeSeam {
				m.scan(to, k, start, width-beforeSeam, x, y, z, reach, except)
			}
		}
	}
	if to.Len+width*rows*layers > 4096 {
		m.Serve(Poll, 1<<63, 0)
	}
}

// nearInland is Near for the common case: a plane, and a small circle clear of
// its edges. It reports whether that was so, and all fitted. It calls nothing,
// and tests two agents in each pass with no branch.
func (m Mem) nearInland(to *List, b *Bins, f *Frame, x, y, radius, reach float64, except uint32) bool {
	radius += float64(0x1p-38 * (f.Size[0] + f.Size[1]))
	if !(x > radius && y > radius && f.Size[0] > x+radius && f.Size[1] > y+radius) {
		return false
	}
	left, right := b.along(0, x-radius), b.along(0, x+radius)+1
	top, bottom := b.along(1, y-radius), b.along(1, y+radius)
	if (right-left)*(bottom-top) > 4096 {
		return false
	}
	out, limit := uint32(to.Data), uint32(to.Data)+8*min(to.Room, 4096)
	for row := top; row <= bottom; row++ {
		first, last := *b.Starts.At(m, row*b.Count[0]+left), *b.Starts.At(m, row*b.Count[0]+right)
		if out+8*(last-first+2) > limit {
			return false
		}
		end := Address(m, b.Points.At(m, last))
		for at := Address(m, b.Points.At(m, first)); at < end; at += 64 {
			pair := Array[[2]Point](at).At(m, 0)
			ax, ay, bx, by := pair[0].X-x, pair[0].Y-y, pair[1].X-x, pair[1].Y-y
			one, two := uint32(pair[0].Slot), uint32(pair[1].Slot)
			keepOne := B(reach >= float64(ax*ax)+float64(ay*ay)) & B(one != except)
			keepTwo := B(reach >= float64(bx*bx)+float64(by*by)) & B(two != except) & B(at+32 < end)
			if keepOne == 0 {
				one = two
			}
			found := Array[[2]uint64](out).At(m, 0)
			found[1], found[0] = uint64(two), uint64(one)
			out += 8 * (keepOne + keepTwo)
		}
	}
	to.Len = (out - uint32(to.Data)) / 8
	return true
}

// scan appends the agents of some bins of one row that are within reach.
func (m Mem) scan(to *List, k *Kind, bin, bins uint32, x, y, z, reach float64, except uint32) {
	if !k.Bins.Packed {
		m.scanLinks(to, k, bin, bins, x, y, z, reach, except)
		return
	}
	from, end, n := *k.Bins.Starts.At(m, bin), *k.Bins.Starts.At(m, bin+bins), to.Len
	m.Reserve(to, n+end-from+2)
	f, points, out, solid := k.Frame.At(m, 0), k.Bins.Points, to.Data, k.Axes == 3
	halfX, halfY := f.Half[0], f.Half[1]
	for i := from; i < end; i++ {
		p := points.At(m, i)
		dy, dx, slot := p.Y-y, p.X-x, p.Slot
		if math.Abs(dx) > halfX || math.Abs(dy) > halfY {
			dx, dy = Gap(x, p.X, f.Size[0], halfX), Gap(y, p.Y, f.Size[1], halfY)
		}
		square := float64(dx*dx) + float64(dy*dy)
		if solid {
			dz := Gap(z, p.Z, f.Size[2], f.Half[2])
			square += float64(dz * dz)
		}
		*out.At(m, n) = slot
		n += B(reach >= square) & B(uint32(slot) != except)
	}
	to.Len = n
}

func (m Mem) scanLinks(to *List, k *Kind, bin, bins uint32, x, y, z, reach float64, except uint32) {
	f := k.Frame.At(m, 0)
	for i := range bins {
		for at := *k.Heads.At(m, bin+i); at != 0; at = k.Links.At(m, at).Next {
			dx := Gap(x, *m.coordinate(k, 0, at-1), f.Size[0], f.Half[0])
			dy := Gap(y, *m.coordinate(k, 1, at-1), f.Size[1], f.Half[1])
			square := float64(dx*dx) + float64(dy*dy)
			if k.Axes == 3 {
				dz := Gap(z, *m.coordinate(k, 2, at-1), f.Size[2], f.Half[2])
				square += float64(dz * dz)
			}
			m.Reserve(to, to.Len+1)
			*to.Data.At(m, to.Len) = uint64(at - 1)
			to.Len += B(reach >= square) & B(at-1 != except)
		}
	}
}
