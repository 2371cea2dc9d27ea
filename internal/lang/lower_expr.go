package lang

import (
	"fmt"
	"math"
	"math/big"
	"slices"

	"go.starlark.net/resolve"
	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"github.com/orrery/orrery/ir"
)

// expr lowers x. A node's position is that of its own token: an operator, the
// name after a dot, an opening bracket, the name that is called.
func (l *lowering) expr(x syntax.Expr) *ir.Expr {
	switch x := x.(type) {
	case *syntax.ParenExpr:
		return l.expr(x.X)
	case *syntax.Ident:
		return l.name(x)
	case *syntax.Literal:
		return l.written(x)
	}
	l.enter(x)
	defer l.leave()
	switch x := x.(type) {
	case *syntax.DotExpr:
		return l.node(ir.OpAttr, x.Name.Name, x.Name.NamePos, x.X)
	case *syntax.IndexExpr:
		return l.node(ir.OpIndex, "", x.Lbrack, x.X, x.Y)
	case *syntax.CallExpr:
		return l.call(x)
	case *syntax.UnaryExpr:
		return l.unary(x)
	case *syntax.BinaryExpr:
		return l.node(ir.OpBinary, x.Op.String(), x.OpPos, x.X, x.Y)
	case *syntax.CondExpr:
		return l.node(ir.OpCond, "", x.If, x.Cond, x.True, x.False)
	case *syntax.ListExpr:
		return l.node(ir.OpList, "", x.Lbrack, x.List...)
	case *syntax.TupleExpr:
		return l.node(ir.OpTuple, "", syntax.Start(x), x.List...)
	case *syntax.DictExpr:
		return l.node(ir.OpDict, "", x.Lbrace, keysAndValues(x)...)
	case *syntax.Comprehension:
		return l.comprehension(x)
	case *syntax.LambdaExpr:
		return l.lambda(x.Lambda, x.Params, x.Body)
	}
	return l.unsupported(x, "a slice", "write [xs[i] for i in range(start, stop)]")
}

func (l *lowering) node(op ir.Op, name string, pos syntax.Position, args ...syntax.Expr) *ir.Expr {
	e := &ir.Expr{Op: op, Name: name, Pos: l.pos(pos)}
	for _, arg := range args {
		e.Args = append(e.Args, l.expr(arg))
	}
	return e
}

func keysAndValues(table *syntax.DictExpr) (parts []syntax.Expr) {
	for _, item := range table.List {
		if entry, ok := item.(*syntax.DictEntry); ok {
			parts = append(parts, entry.Key, entry.Value)
		}
	}
	return parts
}

// value writes out a value of the top level.
func (l *lowering) value(v starlark.Value, pos ir.Pos) *ir.Expr {
	e, f := l.constant(v, pos, l.depth+1, inFunction)
	if f != nil {
		return l.fail(pos, f)
	}
	return e
}

func (l *lowering) written(x *syntax.Literal) *ir.Expr {
	var v starlark.Value
	switch value := x.Value.(type) {
	case int64:
		v = starlark.MakeInt64(value)
	case *big.Int:
		v = starlark.MakeBigInt(value)
	case float64:
		v = starlark.Float(value)
	case string:
		v = starlark.String(value)
	}
	if x.Token == syntax.BYTES {
		return l.unsupported(x, "bytes", "leave out the b before the quote")
	}
	return l.value(v, l.pos(x.TokenPos))
}

func (l *lowering) name(id *syntax.Ident) *ir.Expr {
	bound, pos := binding(id), l.pos(id.NamePos)
	v, isOuter := l.captured[bound.First]
	op := ir.OpLocal
	switch bound.Scope {
	case resolve.Global:
		v, isOuter = l.globalsOf(l.module)[id.Name], true
	case resolve.Predeclared:
		if spelling := foreignNames[id.Name]; spelling == "True" || spelling == "False" || spelling == "None" {
			return l.fail(pos, l.unknown(id.Name))
		}
		op, v = ir.OpBuiltin, l.builtins[id.Name]
		isOuter = v != nil
	}
	switch {
	case !isOuter:
		l.enter(id)
		l.leave()
		return &ir.Expr{Op: op, Name: id.Name, Pos: pos}
	case v == nil:
		return l.fail(pos, faultf("unknown-name", "%s was never given a value", id.Name).fix("set it on every path through the top level"))
	}
	l.warnOfLoopVariable(id)
	return l.value(v, pos)
}

// globalsOf caches what Starlark builds anew at each request.
func (c *compiler) globalsOf(module *starlark.Module) starlark.StringDict {
	if c.modules[module] == nil {
		c.modules[module] = module.Globals()
	}
	return c.modules[module]
}

// warnOfLoopVariable catches a trap of Python's: functions made in a loop all
// see the last value of its variable.
func (l *lowering) warnOfLoopVariable(id *syntax.Ident) {
	i := slices.Index(l.body.loops, binding(id).First)
	if i < 0 {
		return
	}
	l.body.loops = slices.Delete(l.body.loops, i, i+1)
	f := faultf("loop-variable", "every function made in this loop sees the last value of %s", id.Name).at(l.pos(id.NamePos)).
		fix(fmt.Sprintf("add the parameter %s = %[1]s, which keeps the value of its own pass", id.Name))
	l.warn(f)
}

// unary folds the sign into a number, so that -1 is one literal whether it is
// written here or comes from the top level.
func (l *lowering) unary(x *syntax.UnaryExpr) *ir.Expr {
	if number, ok := x.X.(*syntax.Literal); ok && x.Op == syntax.MINUS {
		if n, ok := number.Value.(*big.Int); ok {
			return l.value(starlark.MakeBigInt(new(big.Int).Neg(n)), l.pos(x.OpPos))
		}
	}
	e := l.node(ir.OpUnary, x.Op.String(), x.OpPos, x.X)
	if v := e.Args[0].Value; v != nil && x.Op == syntax.MINUS {
		switch {
		case v.Type() == ir.FloatType:
			return literal(ir.Float(-v.Float()), e.Pos)
		case v.Type() == ir.IntType && v.Int() != math.MinInt64:
			return literal(ir.Int(-v.Int()), e.Pos)
		}
	}
	return e
}

func (l *lowering) call(x *syntax.CallExpr) *ir.Expr {
	callee := l.expr(x.Fn)
	if callee.Op == ir.OpAttr && (callee.Name == "append" || callee.Name == "extend") {
		return l.fail(callee.Pos, faultf("python", "a list cannot change inside a rule, so there is no .%s", callee.Name).
			fix("build it in one go: [f(x) for x in xs if test(x)]"))
	}
	e := &ir.Expr{Op: ir.OpCall, Args: []*ir.Expr{callee}, Pos: callee.Pos}
	for _, arg := range x.Args {
		if name, value := keyword(arg); name != nil {
			e.Named = append(e.Named, ir.Named{Name: name.Name, Value: l.expr(value)})
		} else if star, ok := arg.(*syntax.UnaryExpr); ok && (star.Op == syntax.STAR || star.Op == syntax.STARSTAR) {
			l.spread(e, star)
		} else {
			e.Args = append(e.Args, l.expr(arg))
		}
	}
	if field := fieldByName(e, "getattr", 2); field != nil {
		return field
	}
	return e
}

// spread adds *list or **table to a call, if its parts are known.
func (l *lowering) spread(call *ir.Expr, star *syntax.UnaryExpr) {
	e := l.expr(star.X)
	switch {
	case star.Op == syntax.STAR && (e.Op == ir.OpList || e.Op == ir.OpTuple):
		call.Args = append(call.Args, e.Args...)
	case star.Op == syntax.STARSTAR && e.Op == ir.OpDict:
		for pair := range slices.Chunk(e.Args, 2) {
			if !isText(pair[0]) {
				l.unsupported(star, "** on a table whose keys are not text", "write each argument out")
				return
			}
			call.Named = append(call.Named, ir.Named{Name: pair[0].Value.Text(), Value: pair[1]})
		}
	default:
		l.unsupported(star, star.Op.String()+" on a value that is not a constant", "write each argument out")
	}
}

func isText(e *ir.Expr) bool {
	return e.Op == ir.OpLiteral && e.Value != nil && e.Value.Type() == ir.TextType
}

// fieldByName returns x.name if e is builtin(x, "name", ...) with n arguments.
func fieldByName(e *ir.Expr, builtin string, n int) *ir.Expr {
	if e.Op != ir.OpCall || e.Args[0].Op != ir.OpBuiltin || e.Args[0].Name != builtin ||
		len(e.Args) != n+1 || len(e.Named) > 0 || !isText(e.Args[2]) || e.Args[2].Value.Text() == "" {
		return nil
	}
	return &ir.Expr{Op: ir.OpAttr, Name: e.Args[2].Value.Text(), Args: []*ir.Expr{e.Args[1]}, Pos: e.Args[2].Pos}
}

func (l *lowering) comprehension(x *syntax.Comprehension) *ir.Expr {
	if x.Curly {
		return l.unsupported(x, "a table comprehension", "build the table at the top level")
	}
	e := l.node(ir.OpEach, "", x.Lbrack, x.Body)
	for _, clause := range x.Clauses {
		switch clause := clause.(type) {
		case *syntax.ForClause:
			e.Clauses = append(e.Clauses, ir.Clause{Target: l.target(clause.Vars), Value: l.expr(clause.X)})
		case *syntax.IfClause:
			e.Clauses = append(e.Clauses, ir.Clause{Value: l.expr(clause.Cond)})
		}
	}
	return e
}

func (l *lowering) lambda(pos syntax.Position, params []syntax.Expr, result syntax.Expr) *ir.Expr {
	e := l.node(ir.OpLambda, "", pos, result)
	for _, param := range params {
		named := ir.Named{Name: l.paramName(param)}
		if name, initial := keyword(param); name != nil {
			named.Value = l.expr(initial)
		}
		e.Named = append(e.Named, named)
	}
	return e
}
