package codegen

import (
	"slices"

	"github.com/orrery/orrery/internal/plan"
)

// fuse finds the later loops among some statements that can share the passes of
// the first, which is an Each. It returns the statements between them, which
// must run first, the loops, and how many statements that covers.
//
// Joining cannot show: the loops only work out locals and cannot fault, and
// none needs another's result. Their passes then share loads and arithmetic.
func (c *function) fuse(body []plan.Stmt) (before []plan.Stmt, loops []*plan.Each, covered int) {
	first := body[0].(*plan.Each)
	loops, covered = []*plan.Each{first}, 1
	if !c.lists[first.List.Index].queried || c.removes || !quiet(first, nil) {
		return nil, loops, covered
	}
	joined := []plan.Stmt{first}
	for i, stmt := range body[1:] {
		next, each := stmt.(*plan.Each)
		if each && next.List != first.List || !quiet(stmt, nil) || !apart(joined, stmt) {
			break
		}
		if !each {
			continue
		}
		before = append(before, body[covered:i+1]...)
		loops, joined, covered = append(loops, next), append(joined, next), i+2
	}
	return before, loops, covered
}

// quiet reports whether a statement only sets locals, and cannot fault or leave.
// sure holds the locals that are known to be entities.
func quiet(stmt plan.Stmt, sure []*plan.Local) bool {
	switch s := stmt.(type) {
	case *plan.Each:
		if sure != nil {
			return false
		}
		sure = s.Vars
	case *plan.Assign, *plan.If:
	default:
		return false
	}
	ok := true
	for _, e := range plan.Exprs(stmt) {
		plan.WalkExpr(e, func(e plan.Expr) { ok = ok && faultless(e, sure) })
	}
	if sure == nil {
		sure = []*plan.Local{}
	}
	for _, inner := range slices.Concat(plan.Bodies(stmt)...) {
		ok = ok && quiet(inner, sure)
	}
	return ok
}

// faultless reports whether one node cannot fault, whatever its operands give.
func faultless(e plan.Expr, sure []*plan.Local) bool {
	entity := func(e plan.Expr) bool {
		switch e := e.(type) {
		case nil, plan.Self:
			return true
		case *plan.Local:
			return slices.Contains(sure, e)
		case *plan.Load:
			return e.Column.Storage == plan.Site
		}
		return false
	}
	switch e := e.(type) {
	case *plan.Unary:
		return e.Op.Trouble() == plan.Fine
	case *plan.Binary:
		return harmless(e)
	case *plan.Load:
		return e.Index == nil && entity(e.Entity)
	case *plan.Ask:
		switch e.What {
		case plan.ID, plan.Coordinate, plan.Centre:
			return entity(e.Args[0])
		}
		return len(e.Args) == 0 || e.What == plan.Gap
	case *plan.Lookup, *plan.Item:
		return false
	}
	return true
}

// apart reports whether a statement and some others can run in any order.
func apart(others []plan.Stmt, stmt plan.Stmt) bool {
	meets := func(setters, users []plan.Stmt) (met bool) {
		set := map[*plan.Local]bool{}
		plan.Walk(setters, func(s plan.Stmt) {
			for _, local := range plan.Sets(s) {
				set[local] = true
			}
		})
		plan.Walk(users, func(s plan.Stmt) {
			met = met || slices.ContainsFunc(plan.Sets(s), func(local *plan.Local) bool { return set[local] })
		})
		plan.WalkExprs(users, func(e plan.Expr) {
			local, ok := e.(*plan.Local)
			met = met || ok && set[local]
		})
		return met
	}
	return !meets(others, []plan.Stmt{stmt}) && !meets([]plan.Stmt{stmt}, others)
}
