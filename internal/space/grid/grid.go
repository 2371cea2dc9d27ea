// Package grid is the square and the hexagonal grid, bounded or wrapped into a
// torus. Sites are numbered row by row from the top left, and their centres
// are a unit from the nearest others. The odd rows of a hexagonal grid lie half
// a site to the right.
//
// It uses nothing but package plugin, as any other space would.
package grid

import (
	"errors"
	"fmt"
	"math"

	"github.com/orrery/orrery/ir"
	"github.com/orrery/orrery/plugin"
)

// hexPitch is the distance between rows of hexagons: √3/2.
const hexPitch = 0.8660254037844386

// Plugin registers the spaces "grid" and "hex_grid".
func Plugin() plugin.Plugin {
	return plugin.Plugin{Spaces: []plugin.SpaceType{
		spaceType("grid", false, moore, vonNeumann, circle, axes),
		spaceType("hex_grid", true, moore, vonNeumann, circle),
	}}
}

func spaceType(name string, hex bool, shapes ...string) plugin.SpaceType {
	return plugin.SpaceType{
		Name:    name,
		Options: []string{"w", "h", "wrap", "source"},
		Traits:  func(ir.Space) plugin.Traits { return plugin.Traits{Shapes: shapes, Axes: 2, Rays: true} },
		New:     func(o plugin.Options) (plugin.Space, error) { return newGrid(o, hex) },
	}
}

type grid struct {
	w, h      int
	wrap, hex bool
}

func newGrid(o plugin.Options, hex bool) (plugin.Space, error) {
	w, h, err := dimensions(o)
	if err != nil {
		return nil, err
	}
	wrap, err := o.Bool("wrap")
	if err != nil {
		return nil, err
	}
	if hex && wrap && h%2 != 0 {
		return nil, fmt.Errorf("a hex grid that wraps needs an even height for its rows to meet: make h %d, not %d", h+1, h)
	}
	// The least that a site can cost is a bit.
	sites := int64(w) * int64(h)
	if bytes := (sites + 7) / 8; bytes > o.Memory {
		return nil, &plugin.TooBig{What: fmt.Sprintf("a grid of %d by %d", w, h), Bytes: bytes, Limit: o.Memory}
	}
	if sites > math.MaxInt32 {
		return nil, &tooManySites{w, h}
	}
	return &grid{w, h, wrap, hex}, nil
}

// tooManySites is a [plugin.TooBig] that no more memory would cure, so it has
// its own words.
type tooManySites struct{ w, h int }

func (e *tooManySites) Error() string {
	return fmt.Sprintf("a grid of %d by %d is over the limit of %d sites: make it smaller", e.w, e.h, math.MaxInt32)
}

func (e *tooManySites) Unwrap() error {
	return &plugin.TooBig{
		What:  fmt.Sprintf("a grid of %d by %d", e.w, e.h),
		Bytes: (int64(e.w)*int64(e.h) + 7) / 8,
		Limit: math.MaxInt32 / 8,
	}
}

func dimensions(o plugin.Options) (w, h int, err error) {
	if !o.Has("source") {
		if w, err = o.Int("w", 1); err != nil {
			return 0, 0, err
		}
		h, err = o.Int("h", 1)
		return w, h, err
	}
	if o.Has("w") || o.Has("h") {
		return 0, 0, errors.New("a grid takes its size from w and h or from an input: give only one of them")
	}
	source, ok := o.Values["source"].(interface{ AsRaster() *plugin.Raster })
	if !ok {
		return 0, 0, errors.New("the source of a grid must be an input that holds a pattern, a map or a raster")
	}
	raster := source.AsRaster()
	if raster.Width < 1 || raster.Height < 1 {
		return 0, 0, fmt.Errorf("the input is %d by %d, and a grid needs at least one site", raster.Width, raster.Height)
	}
	return raster.Width, raster.Height, nil
}

// Sites implements [plugin.Space].
func (g *grid) Sites() int { return g.w * g.h }

// Frame implements [plugin.Framed].
func (g *grid) Frame() plugin.Frame {
	f := plugin.Frame{Count: [3]int{g.w, g.h, 1}, Wrap: g.wrap, Pitch: 1}
	if g.hex {
		f.Stagger, f.Pitch = 0.5, hexPitch
	}
	f.Size = [3]float64{float64(g.w), float64(float64(g.h) * f.Pitch), 1}
	return f
}
