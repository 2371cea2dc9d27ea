package analysis

import (
	"fmt"
	"maps"
	"slices"

	"github.com/orrery/orrery/ir"
)

// detached is the scope of a lambda that an event carries, and that so outlives
// its frame. Its texts name the variables that it took along, whose values are
// the last of its items.
var detached = &frame{}

// detach returns a lambda that holds the present values of the variables that it reads.
func (f *lowerer) detach(fn *value) *value {
	if fn.scope == nil || fn.scope == detached {
		return fn
	}
	if f.lambdaNames[fn.decl] == "" {
		// Counting within the function keeps an edit elsewhere from renaming the event.
		f.lambdaCounts[f.function]++
		f.lambdaNames[fn.decl] = fmt.Sprintf("%s.lambda%d", f.function, f.lambdaCounts[f.function])
	}
	w := &value{sort: sortFunc, name: f.lambdaNames[fn.decl], decl: fn.decl, scope: detached, items: slices.Clone(fn.items)}
	free := map[string]bool{}
	f.findFree(fn.decl.Body[0].Value, paramNames(fn.decl.Params), free)
	caller := f.frame
	f.frame = fn.scope
	for _, name := range slices.Sorted(maps.Keys(free)) {
		w.texts, w.items = append(w.texts, name), append(w.items, f.readLocal(name))
	}
	f.frame = caller
	return w
}

// outerOf returns the frame whose names the body of a function can read.
func outerOf(fn *value) *frame {
	if fn.scope != detached {
		return fn.scope
	}
	outer := &frame{vars: map[string]*value{}}
	for i, v := range fn.items[len(fn.items)-len(fn.texts):] {
		outer.vars[fn.texts[i]] = v
	}
	return outer
}

func paramNames(params []ir.Named) (names []string) {
	for _, p := range params {
		names = append(names, p.Name)
	}
	return names
}

// findFree adds the variables that e reads, other than those bound around it or in it.
func (a *analyzer) findFree(e *ir.Expr, bound []string, free map[string]bool) {
	if a.spend(1 + len(bound)/8); e == nil {
		return
	}
	if e.Op == ir.OpLocal && !slices.Contains(bound, e.Name) {
		free[e.Name] = true
	}
	for _, named := range e.Named {
		a.findFree(named.Value, bound, free)
	}
	if e.Op == ir.OpLambda {
		bound = slices.Concat(bound, paramNames(e.Named))
	}
	for _, clause := range e.Clauses {
		a.findFree(clause.Value, bound, free)
		bound = slices.Concat(bound, slices.Sorted(maps.Keys(a.assigned([]*ir.Stmt{{Target: clause.Target}}))))
	}
	for _, arg := range e.Args {
		a.findFree(arg, bound, free)
	}
}
