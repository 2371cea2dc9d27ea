package analysis

import (
	"slices"

	"github.com/orrery/orrery/internal/plan"
)

func (f *lowerer) unary(op plan.Op, x plan.Expr) plan.Expr { return plan.NewUnary(op, x, f.pos) }

func (f *lowerer) binary(op plan.Op, x, y plan.Expr) plan.Expr {
	f.spend(1)
	switch {
	case (op == plan.IAdd || op == plan.ISub) && is(y, zero), (op == plan.IMul || op == plan.IDiv) && is(y, one), op == plan.FMul && is(y, oneFloat):
		return x
	case op == plan.IAdd && is(x, zero), op == plan.IMul && is(x, one), op == plan.FMul && is(x, oneFloat):
		return y
	}
	return plan.NewBinary(op, x, y, f.pos)
}

func (f *lowerer) not(x plan.Expr) plan.Expr {
	switch x := x.(type) {
	case *plan.Unary:
		if x.Op == plan.Not {
			return x.X
		}
	case *plan.Binary:
		switch x.Op {
		case plan.Eq:
			return f.binary(plan.Ne, x.X, x.Y)
		case plan.Ne:
			return f.binary(plan.Eq, x.X, x.Y)
		}
	}
	return f.unary(plan.Not, x)
}

// and evaluates y only if x holds, where that could be noticed.
func (f *lowerer) and(x, y plan.Expr) plan.Expr {
	switch {
	case is(y, yes):
		return x
	case isConst(x) || !f.safe(y):
		return plan.NewSelect(x, y, no)
	case is(y, no) && f.safe(x):
		return no
	}
	return f.binary(plan.And, x, y)
}

func (f *lowerer) or(x, y plan.Expr) plan.Expr {
	switch {
	case is(y, no):
		return x
	case isConst(x) || !f.safe(y):
		return plan.NewSelect(x, yes, y)
	case is(y, yes) && f.safe(x):
		return yes
	}
	return f.binary(plan.Or, x, y)
}

// safe reports whether x cannot fault.
func (f *lowerer) safe(x plan.Expr) bool {
	f.spend(1)
	switch x := x.(type) {
	case *plan.Unary:
		return x.Op.Trouble() == plan.Fine && f.safe(x.X)
	case *plan.Binary:
		if y, ok := known(x.Y); x.Op.Trouble() != plan.Fine && (!ok || y <= 0) {
			return false
		}
	case *plan.Load:
		return x.Index == nil && (x.Entity == nil || x.Entity == plan.Self{})
	case *plan.Lookup, *plan.Item:
		return false
	case *plan.Ask:
		sure := x.What == plan.Alive || x.What == plan.Unpack || x.What == plan.Gap
		if !sure && slices.ContainsFunc(x.Args, func(e plan.Expr) bool { return e != plan.Self{} }) {
			return false
		}
	}
	return !slices.ContainsFunc(plan.Operands(x), func(e plan.Expr) bool { return !f.safe(e) })
}

func (f *lowerer) lookup(t plan.Type, values []uint64, index plan.Expr) plan.Expr {
	f.spend(len(values) / 8)
	if i, ok := known(index); ok {
		if i, ok := plan.Position(i, len(values)); ok {
			return &plan.Const{T: t, Bits: values[i]}
		}
	}
	return &plan.Lookup{T: t, Values: values, Index: index, Pos: f.pos}
}

func (f *lowerer) ask(what plan.Question, kind *plan.Kind, args ...plan.Expr) *plan.Ask {
	return &plan.Ask{What: what, Kind: kind, Args: args, Pos: f.pos}
}

func (f *lowerer) askAxis(what plan.Question, kind *plan.Kind, axis int, args ...plan.Expr) plan.Expr {
	return &plan.Ask{What: what, Kind: kind, Axis: axis, Args: args, Pos: f.pos}
}

// alive returns a Ref that is None if its entity has been removed. Tidying takes
// the question out of functions that remove none of the kind.
func (f *lowerer) alive(kind *plan.Kind, x plan.Expr) plan.Expr {
	if kind.Form == plan.Cells || isConst(x) {
		return x
	}
	return f.ask(plan.Alive, kind, x)
}
