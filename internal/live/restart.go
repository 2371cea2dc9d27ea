package live

import (
	"slices"

	"github.com/orrery/orrery/internal/plan"
)

// restarts reports whether a new value of a param needs a new start: the param
// shapes the run, or would otherwise change nothing.
func (r *run) restarts(param int) bool {
	return r.Sim().Shapes(param) || readOnlyAtStart(r.Sim().Program(), param)
}

// readOnlyAtStart reports whether set-up or a field's first value reads a param,
// and nothing after them does.
func readOnlyAtStart(p *plan.Program, param int) bool {
	var early, late bool
	reader := func(atStart bool) func(plan.Expr) {
		return func(e plan.Expr) {
			if read, ok := e.(*plan.Param); ok && read.Index == param {
				early, late = early || atStart, late || !atStart
			}
		}
	}
	for _, f := range p.Funcs {
		plan.WalkExprs(f.Body, reader(slices.ContainsFunc(p.Setups, func(setup *plan.Rule) bool { return setup.Func == f })))
	}
	for _, kind := range p.Kinds {
		for _, column := range kind.Columns {
			plan.WalkExpr(column.Default, reader(!kind.Born))
		}
	}
	for _, rule := range p.Rules {
		plan.WalkExpr(rule.Every, reader(false))
	}
	plan.WalkExpr(p.Steps, reader(false))
	plan.WalkExpr(p.Until, reader(false))
	return early && !late
}
