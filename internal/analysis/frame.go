package analysis

import (
	"fmt"
	"maps"
	"slices"

	"github.com/orrery/orrery/internal/plan"
	"github.com/orrery/orrery/ir"
)

// A frame holds the names of one inlined call, or of one comprehension.
//
// A name stands for any value that cannot change under it, such as a constant
// or Self. Only where paths that disagree meet does it move to its home: locals
// of its own, which are mutable, and which no other name of the frame shares.
type frame struct {
	name   string
	decl   *ir.Func // nil in a comprehension
	outer  *frame   // whose names this one can read
	caller *frame
	vars   map[string]*value
	// bindings counts the places that give each name a value.
	bindings map[string]int
	homes    map[string]any
	returns  target
	loop     *loop
}

// A target is a place that paths jump to.
type target struct {
	block *plan.Block
	exits []exit
}

// An exit is the end of a path, with room to bring it into line with others.
type exit struct {
	hole   *plan.Block
	vars   map[string]*value
	result *value
}

func (f *lowerer) cloneVars(vars map[string]*value) map[string]*value {
	f.spend(1 + len(vars)/2)
	return maps.Clone(vars)
}

// snapshot returns a frame that later assignments leave alone.
func (f *lowerer) snapshot(fr *frame) *frame {
	if fr == nil {
		return nil
	}
	frozen := *fr
	frozen.vars, frozen.outer = f.cloneVars(fr.vars), f.snapshot(fr.outer)
	return &frozen
}

// arrive records that the current path, if there is one, ends at t.
func (f *lowerer) arrive(t *target, result *value) {
	if !f.dead {
		t.exits = append(t.exits, exit{f.hole(), f.cloneVars(f.frame.vars), result})
	}
}

func (f *lowerer) jump(t *target, result *value) {
	f.arrive(t, result)
	f.emit(&plan.Leave{Block: t.block})
	f.dead = true
}

// enclose runs build in a block that it can jump out of, and goes on from all
// the paths that reach the end.
func (f *lowerer) enclose(t *target, build func()) {
	*t = target{block: &plan.Block{}}
	t.block.Body = f.capture(func() {
		build()
		f.arrive(t, nil)
	})
	f.emit(t.block)
	f.merge(t.exits)
}

// merge goes on from where some paths meet.
func (f *lowerer) merge(exits []exit) {
	if f.dead = len(exits) == 0; f.dead {
		return
	}
	vars := map[string]*value{}
	for _, name := range slices.Sorted(maps.Keys(exits[0].vars)) {
		f.spend(len(exits))
		values := make([]*value, len(exits))
		for i, e := range exits {
			values[i] = e.vars[name]
		}
		switch {
		case slices.Contains(values, nil):
		case !slices.ContainsFunc(values, func(v *value) bool { return v != values[0] }):
			vars[name] = values[0]
		default:
			home := f.home(name, f.common(name, values))
			for i, e := range exits {
				f.into(e.hole, func() { f.moveIn(home, values[i]) })
			}
			vars[name] = home
		}
	}
	f.frame.vars = vars
}

// common returns the type of something that holds any of values, which is
// unusable if there is none.
func (f *lowerer) common(what string, values []*value) *value {
	t := bad
	for _, v := range values {
		if v.sort == sortUnusable {
			return v
		}
		next := f.join(t, v)
		if next == nil {
			return unusable("type-mismatch", "give it the same type on every path, or None",
				"%s is %s on one path and %s on another", what, t, v)
		}
		t = next
	}
	return t
}

func (f *lowerer) moveIn(home, v *value) {
	if home.sort != sortUnusable {
		f.transfer(home, v)
	}
}

// home returns the locals and lists in which a name keeps a value of type t.
func (f *lowerer) home(name string, t *value) *value {
	fr := f.frame
	find := func(key string, create func() any) any {
		if fr.homes[key] == nil {
			fr.homes[key] = create()
			f.mutable[fr.homes[key]] = true
		}
		return fr.homes[key]
	}
	return f.rebuild(t, name, func(w word) plan.Expr {
		return find(fmt.Sprintf("%s %d %p", w.path, w.expr.Type(), w.kind), func() any {
			local := f.localFor(w)
			local.Name = fr.name + "." + w.path
			return local
		}).(*plan.Local)
	}, func(list *value, path string) *value {
		home := find(path+" "+f.signature(list.elem), func() any { return f.newList(list.elem).list })
		return &value{sort: sortList, list: home.(*plan.List), elem: list.elem}
	})
}

func (f *lowerer) isHome(name string, list *value) bool {
	return f.frame.homes[name+" "+f.signature(list.elem)] == any(list.list)
}

// bind gives a name a value.
func (f *lowerer) bind(name string, v *value) {
	words, lists := f.flatten(v)
	computed := slices.ContainsFunc(words, func(w word) bool { return !atomic(w.expr) || f.mutable[w.expr] })
	if computed && len(lists) == 0 && f.frame.bindings[name] > 1 && v.sort != sortRange {
		home := f.home(name, v)
		f.setAll(f.words(home), words)
		f.frame.vars[name] = home
		return
	}
	f.alias(name, f.own(v))
}

// alias lets a name stand for a value that is pinned.
func (f *lowerer) alias(name string, v *value) {
	for _, w := range f.words(v) {
		if local, ok := w.expr.(*plan.Local); ok && local.Name == "" {
			local.Name = f.frame.name + "." + name + w.path
		}
	}
	f.frame.vars[name] = v
}

func (f *lowerer) readLocal(name string) *value {
	for fr := f.frame; fr != nil; fr = fr.outer {
		if v := fr.vars[name]; v != nil {
			return v
		}
		if fr.bindings[name] > 0 {
			return f.fail("unbound-local", fmt.Sprintf("give %s a value before the if or the loop that sets it", name),
				"%s is read on a path that never set it", name)
		}
	}
	return f.unknownName(name)
}

func (f *lowerer) unknownName(name string) *value {
	if f.guarded[name] > 0 {
		return f.fail("guard-reads-local", fmt.Sprintf("work %s out in the guard too, or test it with an if in the body", name),
			"the guard reads %s, which only the body sets, and the guard runs first", name)
	}
	if f.params.byName[name] != nil || f.kinds.byName[name] != nil {
		return f.fail("unknown-name", fmt.Sprintf("keep what its declaration gives, at the top level: %s = …", name),
			"%s is declared, but no variable has that name", name)
	}
	if fix := insteadOf[name]; fix != "" {
		return f.fail("unknown-name", fix, "%s cannot be used here", name)
	}
	var names []string
	for fr := f.frame; fr != nil; fr = fr.outer {
		names = slices.Concat(names, slices.Sorted(maps.Keys(fr.vars)), slices.Sorted(maps.Keys(fr.bindings)))
	}
	slices.Sort(names)
	return f.unknown("name", name, slices.Concat(slices.Compact(names), f.kinds.names, f.params.names, f.states.names,
		f.resources.names, f.funcs.names, builtins.names))
}

// bindingsOf counts the places in a function that give each name a value.
func (a *analyzer) bindingsOf(decl *ir.Func) map[string]int {
	if a.bindings[decl] == nil {
		a.bindings[decl] = a.assigned(decl.Body)
		for _, p := range decl.Params {
			a.bindings[decl][p.Name]++
		}
	}
	return a.bindings[decl]
}

func (a *analyzer) assigned(body []*ir.Stmt) map[string]int {
	counts := map[string]int{}
	var count func(target *ir.Expr)
	count = func(target *ir.Expr) {
		switch a.spend(1); {
		case target == nil:
		case target.Op == ir.OpLocal:
			counts[target.Name]++
		case target.Op == ir.OpTuple || target.Op == ir.OpList:
			for _, item := range target.Args {
				count(item)
			}
		}
	}
	walkSource(body, func(s *ir.Stmt) { count(s.Target) })
	return counts
}

func walkSource(body []*ir.Stmt, visit func(*ir.Stmt)) {
	for _, s := range body {
		visit(s)
		walkSource(s.Body, visit)
		walkSource(s.Else, visit)
	}
}

// contains reports whether any node of e passes a test.
func (a *analyzer) contains(e *ir.Expr, test func(*ir.Expr) bool) bool {
	if a.spend(1); e == nil {
		return false
	}
	inner := func(e *ir.Expr) bool { return a.contains(e, test) }
	return test(e) || slices.ContainsFunc(e.Args, inner) ||
		slices.ContainsFunc(e.Named, func(n ir.Named) bool { return inner(n.Value) }) ||
		slices.ContainsFunc(e.Clauses, func(c ir.Clause) bool { return inner(c.Value) })
}
