package analysis

import (
	"fmt"
	"slices"
	"strings"

	"github.com/orrery/orrery/internal/plan"
	"github.com/orrery/orrery/ir"
)

// An instantEmit is an emit that takes no time, in an event that has taken none.
type instantEmit struct {
	to  *event
	pos ir.Pos
	// always says that every path makes such an emit of that event.
	always bool
}

func isInstant(s plan.Stmt) (*plan.Emit, bool) {
	emit, ok := s.(*plan.Emit)
	if !ok {
		return nil, false
	}
	// A constant time that is not past is now, the second time round.
	ask, _ := emit.Time.(*plan.Ask)
	return emit, isConst(emit.Time) || ask != nil && ask.What == plan.Now
}

func (f *lowerer) instantEmits(body []plan.Stmt) []instantEmit {
	var emits []instantEmit
	passes(body, func(s plan.Stmt) bool {
		emit, ok := isInstant(s)
		if ok && !slices.ContainsFunc(emits, func(e instantEmit) bool { return e.to.Event == emit.Event }) {
			emits = append(emits, instantEmit{to: f.emitted[emit.Event], pos: emit.Pos})
		}
		_, waits := s.(*plan.Wait)
		return waits && takesTime(s)
	})
	for i := range emits {
		hindered := false
		avoidable := passes(body, func(s plan.Stmt) bool {
			f.spend(1)
			switch s.(type) {
			case *plan.Wait:
				hindered = hindered || takesTime(s)
			case *plan.Acquire, *plan.Remove, *plan.Stop:
				hindered = true
			}
			emit, ok := isInstant(s)
			return ok && emit.Event == emits[i].to.Event
		})
		emits[i].always = !avoidable && !hindered
	}
	return emits
}

// checkCycles reports events that can emit each other for ever at one instant.
func (a *analyzer) checkCycles() {
	reported := map[*event]bool{}
	for _, certain := range []bool{true, false} {
		for _, start := range a.program.Events {
			e := a.emitted[start]
			if reported[e] {
				continue
			}
			cycle := a.pathTo(e, e, certain, map[*event]bool{})
			if cycle == nil {
				continue
			}
			names := []string{sourceName(e.fn.decl)}
			for _, step := range slices.Backward(cycle) {
				reported[step.to], names = true, append(names, sourceName(step.to.fn.decl))
			}
			p := problem{
				place{cycle[len(cycle)-1].pos, e.fn.name}, ir.Error, "zero-delay-cycle",
				"these events emit each other for ever at one instant: " + strings.Join(names, " → "), "let time pass, with after = … or wait()",
			}
			if !certain {
				p.severity, p.message = ir.Warning, strings.Replace(p.message, "emit", "can emit", 1)
				p.fix += ", unless a test is sure to end it"
			}
			a.report(p)
		}
	}
}

// pathTo returns the instant emits that lead from one event to another, last first.
func (a *analyzer) pathTo(from, to *event, certain bool, seen map[*event]bool) []instantEmit {
	for _, step := range from.instant {
		if a.spend(1); certain && !step.always || seen[step.to] {
			continue
		}
		if seen[step.to] = true; step.to == to {
			return []instantEmit{step}
		}
		if path := a.pathTo(step.to, to, certain, seen); path != nil {
			return append(path, step)
		}
	}
	return nil
}

// checkConflicts warns where one rule sets a field, and the next of the same
// priority to touch it sets it again for every entity, unread.
func (a *analyzer) checkConflicts() {
	if slices.ContainsFunc(a.problems, func(p problem) bool { return p.severity == ir.Error }) {
		return // the reads of a statement that was refused are missing
	}
	unread := map[*plan.Column]*plan.Rule{}
	for _, rule := range a.program.Rules {
		read := map[*plan.Column]bool{}
		plan.WalkExprs(rule.Func.Body, func(e plan.Expr) {
			if load, ok := e.(*plan.Load); ok {
				read[load.Column] = true
				delete(unread, load.Column)
			}
		})
		warned := map[*ir.Field]bool{}
		plan.Walk(rule.Func.Body, func(s plan.Stmt) {
			store, ok := s.(*plan.Store)
			if !ok || read[store.Column] || store.Index != nil || unread[store.Column] == rule {
				return
			}
			if earlier := unread[store.Column]; earlier != nil && !warned[store.Column.Decl] && a.overwrites(earlier, rule, store.Column) {
				warned[store.Column.Decl] = true
				a.report(problem{
					place{store.Pos, a.rules[rule].Func}, ir.Warning, "write-conflict",
					fmt.Sprintf("the rules %s and %s both set %s without reading it, so what %[1]s wrote is lost", earlier.Name, rule.Name, store.Column.Decl.Name),
					"make them one rule, add to the field with +=, or give them different priorities if this is meant",
				})
			}
			unread[store.Column] = rule
		})
	}
}

func (a *analyzer) overwrites(earlier, later *plan.Rule, column *plan.Column) bool {
	p, q := a.rules[earlier], a.rules[later]
	every, isKnown := known(earlier.Every)
	inStep := is(later.Every, one) || isKnown && is(later.Every, plan.IntConst(every))
	return column.Decl != nil && p.Priority == q.Priority && p.When == "" && q.When == "" && inStep &&
		!passes(later.Func.Body, func(s plan.Stmt) bool {
			a.spend(1)
			store, ok := s.(*plan.Store)
			return ok && store.Column == column && (store.Entity == nil || store.Entity == plan.Self{})
		})
}

// checkScans warns of a test that costs a whole kind at every event.
func (a *analyzer) checkScans() {
	p := a.program
	if p.Ticking() || len(p.Events) == 0 {
		return
	}
	for _, probe := range slices.Concat(p.Invariants, p.Stops) {
		var scanned *plan.Kind
		plan.Walk(probe.Func.Body, func(s plan.Stmt) {
			if all, ok := s.(*plan.All); ok {
				scanned = all.Kind
			}
		})
		if scanned != nil {
			a.report(problem{
				place{pos: probe.Pos}, ir.Warning, "slow-check",
				fmt.Sprintf("%s goes through all of %s after every event", probe.Func.Name, scanned.Name),
				"keep a running count in state(), and test that",
			})
		}
	}
}
