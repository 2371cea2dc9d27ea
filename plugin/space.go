package plugin

import (
	"github.com/orrery/orrery/exact"
	"github.com/orrery/orrery/ir"
)

// A SpaceType is a sort of space that models can name in space(type, ...).
type SpaceType struct {
	Name string
	// Options names the options that it takes.
	Options []string
	// Traits says, before the run, what a space so declared can answer.
	Traits func(ir.Space) Traits
	// New makes one. Its result must follow from its argument alone.
	New func(Options) (Space, error)
}

// Traits is what a space can answer. A model that asks for more is refused
// before it runs.
type Traits struct {
	// Shapes names the shapes of neighbourhood, the default first. Spaces with
	// shapes implement [Neighborhoods]. With none, a space offers neighbours
	// only if it is Continuous or has Edges.
	Shapes []string
	// Axes is 2 or 3 if sites have a place in a [Frame], and 0 if not. It offers
	// x and y, kind.at, distance, offset, within and nearest. Spaces with axes
	// implement [Framed].
	Axes int
	// Continuous says that agents stand at points of the frame, not on sites.
	Continuous bool
	// Rays says that the space implements [Tracer].
	Rays bool
	// Edges says that the space implements [Network].
	Edges bool
	// Open, which goes with no other trait, says that the space has three axes, and
	// no sites or bounds. An agent's place is the vector field pos, which a system adds.
	Open bool
}

// A Space is a fixed set of sites, numbered from 0. Its methods are called
// from several threads at once.
type Space interface {
	Sites() int
}

// Neighborhoods is a space that lists the neighbours of a site.
type Neighborhoods interface {
	// Neighbors appends the sites within radius of site, each once, with site
	// itself among them. Their order is part of a run's result.
	Neighbors(list []int32, site int, radius int, shape string) []int32
}

// A Frame places the sites of a space: row by row, then layer by layer.
type Frame struct {
	Count [3]int     // sites along each axis; 1 along an axis that is not used
	Size  [3]float64 // extent of each axis
	Wrap  bool
	// The site in column x, row y and layer z has its centre at
	// (x + Stagger·(y mod 2), y·Pitch, z) + Inset.
	Stagger, Pitch, Inset float64
}

// Centre returns the centre of a site.
func (f Frame) Centre(site int) [3]float64 {
	x, y, z := site%f.Count[0], site/f.Count[0]%f.Count[1], site/f.Count[0]/f.Count[1]
	return [3]float64{
		float64(x) + float64(f.Stagger*float64(y&1)) + f.Inset,
		float64(float64(y)*f.Pitch) + f.Inset,
		float64(z) + f.Inset,
	}
}

// Framed is a space whose sites have a place.
type Framed interface {
	Frame() Frame
}

// An Offset leads from a site of a lattice to another.
type Offset struct{ X, Y int }

// A Lattice is a flat, framed space in which neighbours lie at the same
// offsets from every site of a row. Saying so is optional: it is what lets
// rules run in vector lanes and as bit circuits.
type Lattice interface {
	Framed
	Neighborhoods
	// Stencil returns the offsets of a neighbourhood in an even and in an odd
	// row, with (0, 0) among them. Taken in order, wrapped on a torus and left
	// out past an edge, they give exactly what Neighbors does.
	Stencil(radius int, shape string) [2][]Offset
}

// A Crossing is a ray entering a site.
type Crossing struct {
	Site     int
	Distance float64
	Normal   [3]float64
}

// A Tracer is a space that can follow a ray through its sites.
type Tracer interface {
	// Trace appends the sites that a ray meets within reach, nearest first,
	// starting with the one that holds its origin. direction has length 1.
	Trace(list []Crossing, origin, direction [3]float64, reach float64) []Crossing
}

// A Network is a space whose sites are joined by edges. The engine owns them
// from the start of the run, so that rules can change them.
type Network interface {
	Graph() *Graph
}

// Options is what a space is made from.
type Options struct {
	// Values holds the options that the model gave. Each is an [ir.Value], the
	// [Data] of an input, a [Call], or a []any of those.
	Values map[string]any
	// Luck is for a space that is drawn from the run's seed.
	Luck exact.Stream
	// Memory is the most that the run's state may take, in bytes. A space must
	// refuse to be bigger, with a [TooBig], before it allocates.
	Memory int64
}

// A Call is an option such as maze(w, h, walls).
type Call struct {
	Name string
	Args []any
	// Named holds its keyword arguments.
	Named map[string]any
}
