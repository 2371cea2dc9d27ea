package cli

import (
	"context"
	"fmt"
	"slices"

	"github.com/orrery/orrery/internal/engine"
	"github.com/orrery/orrery/internal/load"
	"github.com/orrery/orrery/plugin"
)

// seam warns when a pattern reaches the edge of a grid that we chose for it,
// since from then on the run differs from one on an endless plane.
//
// Nothing in a pattern moves faster than a cell a step. So if the nearest live
// cell is n cells from the edge, the next look can wait n steps and miss nothing.
type seam struct {
	call          *call
	sim           *engine.Sim
	width, height int
	// sides and ends say whether we chose the width, and the height.
	sides, ends bool
	depth       int // how far in from the edge to look
	due         int64
	reachedAt   int64 // negative until then
	cells       []float64
}

// seamWatch returns an observer if the model is a pattern on a grid of our choice.
func (c *call) seamWatch(run *load.Run) []observer {
	model := run.Model
	if model.File == nil {
		return nil
	}
	pattern, ok := model.File.Data.(interface{ Margin() bool })
	if !ok || !pattern.Margin() || model.Given("width") && model.Given("height") {
		return nil
	}
	space, ok := run.Kinds()[0].Space().(plugin.Framed)
	if !ok {
		return nil
	}
	count := space.Frame().Count
	return []observer{&seam{
		call: c, sim: run.Sim, width: count[0], height: count[1], sides: !model.Given("width"), ends: !model.Given("height"),
		depth: deepestLook, reachedAt: -1, cells: make([]float64, count[0]),
	}}
}

const deepestLook = 64

func (s *seam) next() engine.Limit { return atStep(s.due) }

func (s *seam) observe(context.Context) error {
	gap := s.clearance(s.sim.Kinds()[0].Fields()[0])
	if gap == 0 {
		s.reachedAt, s.due = s.sim.Steps(), -1
		return nil
	}
	// Looking no deeper than twice the wait keeps the cost of a step level.
	s.due, s.depth = s.sim.Steps()+int64(gap), min(2*gap, deepestLook)
	return nil
}

// clearance returns how many empty cells lie between the edge and the nearest
// live one, up to depth.
func (s *seam) clearance(state plugin.Field) int {
	gap := s.depth
	if s.ends {
		for y := 0; y < min(gap, s.height); y++ {
			if s.firstLive(state, 0, y, s.width) >= 0 || s.firstLive(state, 0, s.height-1-y, s.width) >= 0 {
				gap = y
			}
		}
	}
	for y := 0; s.sides && y < s.height && gap > 0; y++ {
		span := min(gap, s.width)
		if x := s.firstLive(state, 0, y, span); x >= 0 {
			gap = x
		}
		if s.firstLive(state, s.width-span, y, span) >= 0 {
			slices.Reverse(s.cells[:span])
			gap = min(gap, slices.IndexFunc(s.cells[:span], isLive))
		}
	}
	return gap
}

// firstLive reads a stretch of a row into s.cells, and finds its first live one.
func (s *seam) firstLive(state plugin.Field, x, y, length int) int {
	state.Numbers(s.cells[:length], y*s.width+x)
	return slices.IndexFunc(s.cells[:length], isLive)
}

func isLive(state float64) bool { return state != 0 }

func (s *seam) finish(context.Context, bool) error {
	if s.reachedAt >= 0 {
		s.call.warn(fmt.Sprintf("the pattern reached the seam of the %d×%d grid at step %d, and may differ from then on "+
			"from one on an endless plane: give it room with --set width=N --set height=N", s.width, s.height, s.reachedAt))
	}
	return nil
}
