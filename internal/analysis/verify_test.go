package analysis_test

import (
	"maps"
	"slices"
	"testing"

	"github.com/orrery/orrery/internal/plan"
)

// verify holds a program to what package plan promises the back ends.
func verify(t *testing.T, program *plan.Program) {
	t.Helper()
	for i, fn := range program.Funcs {
		v := &verifier{T: t, fn: fn, seen: map[plan.Stmt]bool{}, left: map[*plan.Block]map[*plan.Local]bool{}}
		v.check(fn.Index == i, "a function is out of place")
		for _, event := range program.Events {
			if event.Func == fn {
				v.event = event
			}
		}
		set := map[*plan.Local]bool{}
		for _, local := range fn.Params {
			set[local] = true
		}
		v.body(fn.Body, set)
	}
}

type verifier struct {
	*testing.T
	fn    *plan.Func
	event *plan.Event
	seen  map[plan.Stmt]bool
	open  []*plan.Block
	left  map[*plan.Block]map[*plan.Local]bool
}

func (v *verifier) check(ok bool, claim string) {
	if !ok {
		v.Fatalf("%s, in %s:\n%s", claim, v.fn.Name, v.fn)
	}
}

// meet returns the locals set on both paths; nil is a path that cannot be taken.
func meet(a, b map[*plan.Local]bool) map[*plan.Local]bool {
	if a == nil || b == nil {
		if a == nil {
			return maps.Clone(b)
		}
		return maps.Clone(a)
	}
	both := maps.Clone(a)
	maps.DeleteFunc(both, func(l *plan.Local, _ bool) bool { return !b[l] })
	return both
}

func (v *verifier) body(body []plan.Stmt, set map[*plan.Local]bool) map[*plan.Local]bool {
	for _, s := range body {
		_, stop := s.(*plan.Stop)
		v.check(stop || !v.seen[s], "a statement is shared")
		v.seen[s] = true
		for _, e := range plan.Exprs(s) {
			plan.WalkExpr(e, func(e plan.Expr) { v.expr(e, set) })
		}
		v.types(s)
		before := maps.Clone(set)
		for _, local := range plan.Sets(s) {
			if v.check(v.fn.Locals[local.Index] == local, "a local is not listed"); set != nil {
				set[local] = true
			}
		}
		switch s := s.(type) {
		case *plan.If:
			set = meet(v.body(s.Then, before), v.body(s.Else, set))
		case *plan.Block:
			v.open = append(v.open, s)
			set = v.body(s.Body, set)
			set, v.open = meet(set, v.left[s]), v.open[:len(v.open)-1]
		case *plan.Leave:
			v.check(slices.Contains(v.open, s.Block), "a jump leaves a block that it is not in")
			v.left[s.Block], set = meet(v.left[s.Block], set), nil
		case *plan.Loop:
			v.body(s.Body, set)
			set = nil
		case *plan.Fail:
			set = nil
		case *plan.For, *plan.Each, *plan.All:
			plan.Walk(plan.Bodies(s)[0], func(inner plan.Stmt) {
				_, waits := inner.(*plan.Wait)
				v.check(!waits && !slices.ContainsFunc(plan.Sets(inner), func(l *plan.Local) bool { return slices.Contains(plan.Sets(s), l) }),
					"a counted loop waits, or assigns its variable")
			})
			v.body(plan.Bodies(s)[0], set)
			set = before
		}
	}
	return set
}

func (v *verifier) expr(e plan.Expr, set map[*plan.Local]bool) {
	switch e := e.(type) {
	case *plan.Local:
		// A process jumps in past what it has not saved; running it checks that.
		resumes := v.event != nil && len(v.event.Points) > 1
		v.check(v.fn.Locals[e.Index] == e && (set == nil || set[e] || resumes), "a local is read before it is set: "+e.Name)
	case plan.Self:
		v.check(v.fn.Self != nil, "there is no self")
	case *plan.Unary:
		v.check(e.X.Type() == operand(e.Op, e.X.Type()), "an operand has the wrong type")
	case *plan.Binary:
		v.check(e.X.Type() == e.Y.Type() && e.X.Type() == operand(e.Op, e.X.Type()), "an operand has the wrong type")
	case *plan.Select:
		v.check(e.Cond.Type() == plan.Bool && e.Then.Type() == e.Else.Type(), "a select has the wrong types")
	case *plan.Load:
		v.check((e.Entity == nil) == (e.Column.Kind.Form == plan.World) && (e.Index == nil) == (e.Column.Length == nil), "a load does not fit its column")
	}
}

func operand(op plan.Op, given plan.Type) plan.Type {
	switch {
	case op <= plan.Or || op == plan.BoolToInt:
		return plan.Bool
	case op == plan.TextToInt:
		return plan.Text
	case op <= plan.Ne && given != plan.Float:
		return given
	case op <= plan.ILe, op >= plan.IAdd && op <= plan.IAbs, op == plan.IntToFloat:
		return plan.Int
	}
	return plan.Float
}

func (v *verifier) types(s plan.Stmt) {
	fits := func(words []plan.Expr, slots []plan.Slot) bool {
		return slices.EqualFunc(words, slots, func(e plan.Expr, s plan.Slot) bool {
			return e.Type() == s.Type && s.Type != plan.Ref && (s.Type != plan.Handle || s.Kind != nil)
		})
	}
	ok := true
	switch s := s.(type) {
	case *plan.Assign:
		ok = s.To.T == s.Value.Type()
	case *plan.Store:
		ok = s.Column.Type() == s.Value.Type() && (!v.fn.Sync || s.Entity == plan.Self{} && slices.Contains(v.fn.Writes, s.Column))
	case *plan.If:
		ok = s.Cond.Type() == plan.Bool
	case *plan.Push:
		ok = v.fn.Lists[s.List.Index] == s.List && slices.EqualFunc(s.Parts, s.List.Parts, func(e plan.Expr, t plan.Type) bool { return e.Type() == t })
	case *plan.Emit:
		ok = fits(s.Args, s.Event.Points[0].Slots) && s.Event.Func != nil && s.Time.Type() == plan.Float
	case *plan.Wait:
		ok = fits(s.Save, v.event.Points[s.Point].Slots)
	case *plan.Acquire:
		ok = fits(s.Save, v.event.Points[s.Point].Slots)
	}
	v.check(ok, "the parts of a statement do not fit it")
}
