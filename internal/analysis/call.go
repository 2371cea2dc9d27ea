package analysis

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/orrery/orrery/internal/plan"
	"github.com/orrery/orrery/internal/suggest"
	"github.com/orrery/orrery/ir"
)

// A keyword is an argument passed by name.
type keyword struct {
	name  string
	value *value
}

// sourceName returns what the source calls a function.
func sourceName(decl *ir.Func) string { return cmp.Or(decl.Origin, decl.Name) }

func (a *analyzer) funcNamed(name string) *value {
	if decl := find(a, &a.funcs, "function", name); decl != nil {
		return &value{sort: sortFunc, name: name, decl: decl}
	}
	return bad
}

func (f *lowerer) lambda(e *ir.Expr) *value {
	if f.lambdas[e] == nil {
		body := []*ir.Stmt{{Do: ir.DoReturn, Value: e.Args[0], Pos: e.Pos}}
		f.lambdas[e] = &ir.Func{Name: "lambda", Params: e.Named, Body: body, Pos: e.Pos}
	}
	fn := &value{sort: sortFunc, name: "lambda", decl: f.lambdas[e], scope: f.frame}
	for _, p := range e.Named {
		if p.Value != nil {
			fn.items = append(fn.items, f.own(f.eval(p.Value)))
		}
	}
	return fn
}

func (f *lowerer) evalCall(e *ir.Expr) *value {
	exprs := slices.Clone(e.Args)
	for _, named := range e.Named {
		exprs = append(exprs, named.Value)
	}
	callee := e.Args[0]
	if f.calling = callee; callee.Op == ir.OpAttr {
		exprs[0] = callee.Args[0]
	}
	values := f.operands(exprs)
	var keywords []keyword
	for i, named := range e.Named {
		keywords = append(keywords, keyword{named.Name, values[len(e.Args)+i]})
	}
	if callee.Op == ir.OpAttr {
		return f.callMethod(values[0], callee.Name, values[1:len(e.Args)], keywords)
	}
	return f.call(values[0], values[1:len(e.Args)], keywords)
}

func (f *lowerer) call(fn *value, args []*value, keywords []keyword) *value {
	switch fn = f.need(fn); {
	case fn.isBad():
		return bad
	case fn.sort == sortBuiltin:
		return f.callBuiltin(builtins.byName[fn.name], nil, args, keywords)
	case fn.sort != sortFunc:
		return f.mismatch("leave out the brackets, or rename the variable that hides the function", "%s cannot be called", fn)
	case f.constant:
		return f.notConstant()
	}
	if values := f.arguments(fn, args, keywords); values != nil {
		return f.inline(fn, values)
	}
	return bad
}

// arguments returns a value for each parameter of a function, or nil if it cannot.
func (f *lowerer) arguments(fn *value, args []*value, keywords []keyword) []*value {
	names := paramNames(fn.decl.Params)
	usage := sourceName(fn.decl) + "(" + strings.Join(names, ", ") + ")"
	values := f.match(usage, names, args, keywords)
	if values == nil {
		return nil
	}
	defaults := fn.items // a lambda's, evaluated where it was made
	for i, p := range fn.decl.Params {
		switch {
		case values[i] != nil:
		case p.Value == nil:
			f.missing(usage, p.Name)
			return nil
		case fn.scope != nil:
			values[i] = defaults[0]
		default:
			caller := f.frame
			f.frame = &frame{caller: caller}
			values[i] = f.eval(p.Value)
			f.frame = caller
		}
		if p.Value != nil && fn.scope != nil {
			defaults = defaults[1:]
		}
	}
	return values
}

const agreeFix = "make the call and the function agree"

// match lines arguments up with the names of parameters, leaving nil for those
// not given. It returns nil if they do not fit.
func (f *lowerer) match(usage string, names []string, args []*value, keywords []keyword) []*value {
	f.spend(len(names) * (1 + len(keywords)/16))
	if len(args) > len(names) {
		f.fail("wrong-arguments", agreeFix, "%s takes %s, but is given %d", usage, plural(len(names), "argument"), len(args))
		return nil
	}
	values := make([]*value, len(names))
	copy(values, args)
	for _, k := range keywords {
		switch i := slices.Index(names, k.name); {
		case i < 0:
			f.fail("wrong-arguments", suggest.Fix(k.name, names), "%s has no argument %q", usage, k.name)
			return nil
		case values[i] != nil:
			f.fail("wrong-arguments", "leave one out", "%s is given %s twice", usage, k.name)
			return nil
		default:
			values[i] = k.value
		}
	}
	return values
}

func (f *lowerer) missing(usage, name string) *value {
	return f.fail("wrong-arguments", agreeFix, "%s is not given %s", usage, name)
}

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// inline runs the body of a function, and returns its result.
func (f *lowerer) inline(fn *value, args []*value) *value {
	decl, caller, function := fn.decl, f.frame, f.function
	for fr := caller; fr != nil; fr = fr.caller {
		if f.spend(1); fr.decl == decl {
			return f.fail("recursion", "use a for loop, or emit the function as an event", "%s calls itself, and functions cannot", sourceName(decl))
		}
	}
	// A lambda that is returned can outlive the statement, and so its caller's values.
	escapes := f.makesLambda(decl)
	for i, arg := range args {
		args[i] = f.keep(arg, escapes)
	}
	fr := &frame{
		name: sourceName(decl), decl: decl, outer: outerOf(fn), caller: caller,
		vars: map[string]*value{}, bindings: f.bindingsOf(decl), homes: map[string]any{}, returns: target{block: &plan.Block{}},
	}
	if f.frame = fr; fn.scope == nil {
		f.function = decl.Name
	}
	for i, p := range decl.Params {
		f.alias(p.Name, args[i])
	}
	body := f.capture(func() {
		f.block(decl.Body)
		f.jump(&fr.returns, none)
	})
	result := f.gatherReturns(fr, body)
	f.frame, f.function = caller, function
	return result
}

func (f *lowerer) makesLambda(decl *ir.Func) bool {
	makes, ok := f.closures[decl]
	if !ok {
		walkSource(decl.Body, func(s *ir.Stmt) {
			makes = makes || f.contains(s.Value, func(e *ir.Expr) bool { return e.Op == ir.OpLambda })
		})
		f.closures[decl] = makes
	}
	return makes
}

func (f *lowerer) gatherReturns(fr *frame, body []plan.Stmt) *value {
	exits := fr.returns.exits
	if n := len(body); len(exits) == 1 && n >= 2 && body[n-2] == plan.Stmt(exits[0].hole) {
		f.spend(n / 8)
		f.out = append(f.out, body[:n-2]...)
		return exits[0].result
	}
	fr.returns.block.Body = body
	f.emit(fr.returns.block)
	if len(exits) == 0 {
		f.dead = true
		return bad
	}
	results := make([]*value, len(exits))
	for i, e := range exits {
		results[i] = e.result
	}
	result := f.fresh(f.common("the result of "+fr.name, results))
	for _, e := range exits {
		f.into(e.hole, func() { f.moveIn(result, e.result) })
	}
	return result
}
