package engine

import (
	"math"

	"github.com/orrery/orrery/internal/plan"
)

// checkSquares refuses a model that needs the unit squares of a continuous
// space which has too many to number, and so is a single site.
func (s *Sim) checkSquares() {
	for i, declared := range s.program.Spaces {
		made := &s.spaces[i]
		if !declared.Traits.Continuous || made.Sites() > 1 || max(made.frame.Size[0], made.frame.Size[1], made.frame.Size[2]) <= 1 {
			continue
		}
		if declared.Cells.Decl != nil || s.findsSites(declared) {
			s.refuse(declared.Decl.Pos, "bad-space", "make the space smaller, or do without cells, me.cell, me.here, at and pick_empty",
				"this model uses the cells of a space that has too many: the limit is %d", math.MaxInt32)
		}
	}
}

// findsSites reports whether some function asks for a site of a space.
func (s *Sim) findsSites(declared *plan.Space) (found bool) {
	for _, fn := range s.program.Funcs {
		plan.WalkExprs(fn.Body, func(e plan.Expr) {
			ask, ok := e.(*plan.Ask)
			found = found || ok && (ask.What == plan.Under || ask.What == plan.At) && ask.Kind.Space == declared
		})
		plan.Walk(fn.Body, func(stmt plan.Stmt) {
			draw, ok := stmt.(*plan.Draw)
			found = found || ok && draw.From == plan.Vacant && draw.Kind.Space == declared
		})
	}
	return found
}
