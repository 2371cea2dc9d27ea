// Package continuous is a rectangle or a box, bounded or wrapped into a torus,
// in which agents stand at any point. Its sites are its unit squares or cubes,
// row by row and then layer by layer; where a size is not whole, the last along
// that axis are cut short. A space with too many of them to number is a single
// site: it holds agents, but no cells.
package continuous

import (
	"fmt"
	"math"

	"github.com/orrery/orrery/ir"
	"github.com/orrery/orrery/plugin"
)

// Plugin registers the space "continuous".
func Plugin() plugin.Plugin {
	return plugin.Plugin{Spaces: []plugin.SpaceType{{
		Name:    "continuous",
		Options: []string{"w", "h", "depth", "wrap"},
		Traits:  traits,
		New:     newBox,
	}}}
}

func traits(declared ir.Space) plugin.Traits {
	t := plugin.Traits{Axes: 2, Continuous: true, Rays: true}
	for _, option := range declared.Options {
		if option.Name == "depth" && !isNone(option.Value) {
			t.Axes = 3
		}
	}
	return t
}

func isNone(e *ir.Expr) bool {
	return e == nil || e.Op == ir.OpLiteral && (e.Value == nil || *e.Value == ir.Value{})
}

type box struct {
	frame plugin.Frame
	axes  int
}

func newBox(o plugin.Options) (plugin.Space, error) {
	names := []string{"w", "h"}
	if o.Has("depth") {
		names = append(names, "depth")
	}
	wrap, err := o.Bool("wrap")
	if err != nil {
		return nil, err
	}
	f := plugin.Frame{Count: [3]int{1, 1, 1}, Size: [3]float64{1, 1, 1}, Wrap: wrap, Pitch: 1, Inset: 0.5}
	sites := 1.0
	for axis, name := range names {
		if f.Size[axis], err = o.Float(name); err != nil {
			return nil, err
		}
		if f.Size[axis] <= 0 {
			return nil, fmt.Errorf("%s must be above 0, not %v", name, f.Size[axis])
		}
		sites *= math.Ceil(f.Size[axis])
	}
	if sites <= math.MaxInt32 {
		for axis, size := range f.Size {
			f.Count[axis] = int(math.Ceil(size))
		}
	}
	return &box{f, len(names)}, nil
}

// Sites implements [plugin.Space].
func (b *box) Sites() int { return b.frame.Count[0] * b.frame.Count[1] * b.frame.Count[2] }

// Frame implements [plugin.Framed].
func (b *box) Frame() plugin.Frame { return b.frame }
