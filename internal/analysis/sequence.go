package analysis

import (
	"slices"

	"github.com/orrery/orrery/internal/plan"
)

// maxUnrolled is the length up to which a loop over a written-out list becomes
// copies of its body.
const maxUnrolled = 8

// A lazy is a list that is fused into the loop that reads it. It is read at most
// once, and before anything is written.
type lazy struct {
	// each emits the loops, and calls yield where an item is at hand.
	each func(yield func(*value))
	// draws says that reading it takes random numbers.
	draws bool
	// source, while each runs over a whole kind, is the entity that it has reached.
	source *value
}

// iterable returns v as something that each can visit.
func (f *lowerer) iterable(v *value) *value {
	switch v = f.need(v); v.sort {
	case sortBad, sortArray, sortTuple, sortRange, sortRow, sortList, sortLazy, sortKind:
		return v
	case sortVector:
		return tuple(v.items...)
	case sortDict:
		return row(v.keys)
	case sortInt:
		return f.mismatch("count with range(n)", "an integer is not a list")
	}
	return f.mismatch("give a list, a kind, a range or a query such as me.neighbors()", "%s is not a list", v)
}

// settle builds a lazy list now if reading it later could change anyone's luck.
func (f *lowerer) settle(v *value) *value {
	if v.sort == sortLazy && v.lazy.draws {
		return f.pin(v)
	}
	return v
}

// neverHolds reports whether a list is known to be empty, so that its items have no type.
func (f *lowerer) neverHolds(v *value) bool {
	return v.isFixed() && len(v.items) == 0 || v.elem != nil && v.elem.isBad()
}

func (f *lowerer) unrolls(v *value) bool {
	if !v.isFixed() {
		return false
	}
	t := f.joinAll(v.items)
	return len(v.items) <= maxUnrolled || t == nil || !f.flat(t) ||
		slices.ContainsFunc(v.items, func(item *value) bool { return item.isNumber() && item.sort != t.sort })
}

// each emits a loop over an iterable, with what yield emits as its body. It may
// call yield any number of times.
func (f *lowerer) each(v *value, yield func(*value)) {
	switch {
	case v.isBad():
		f.when(f.truth(bad), func() { yield(bad) })
	case v.sort == sortLazy:
		v.lazy.each(yield)
	case f.neverHolds(v):
	case v.sort == sortKind:
		f.eachOfKind(v.kind, yield)
	case v.sort == sortList:
		vars := f.localsFor(v.list)
		item := f.fill(v.elem, func(i int, _ word) plan.Expr { return vars[i] })
		body := f.capture(func() { yield(item) })
		f.emit(&plan.Each{Vars: vars, List: v.list, Body: f.skipRemoved(item, body), Pos: f.pos})
	case v.sort == sortRange && isConst(v.items[2].word):
		step, _ := known(v.items[2].word)
		f.count(v.items[0].word, v.items[1].word, step, func(i plan.Expr) { yield(scalar(i)) })
	case f.unrolls(v):
		for _, item := range f.pin(v).items {
			yield(item)
		}
	default:
		v = f.pin(v)
		f.count(zero, f.length(v), 1, func(i plan.Expr) { yield(f.element(v, i)) })
	}
}

func (f *lowerer) localsFor(list *plan.List) []*plan.Local {
	var locals []*plan.Local
	for _, w := range f.parts[list] {
		locals = append(locals, f.localFor(w))
	}
	return locals
}

func (f *lowerer) count(from, to plan.Expr, step int64, body func(i plan.Expr)) {
	i := &plan.Local{T: plan.Int}
	f.emit(&plan.For{Var: i, From: from, To: to, Step: step, Body: f.capture(func() { body(i) }), Pos: f.pos})
}

func (f *lowerer) eachOfKind(kind *plan.Kind, yield func(*value)) {
	ref := f.newRef(kind)
	item := foundEntity(kind, ref)
	body := f.capture(func() { yield(item) })
	if births, deaths := f.turnover(kind, body); !births && !deaths {
		f.emit(&plan.All{Var: ref, Kind: kind, Body: body, Pos: f.pos})
		return
	}
	living := f.toList(&value{sort: sortKind, kind: kind})
	f.emit(&plan.Each{Vars: []*plan.Local{ref}, List: living.list, Body: f.skipRemoved(item, body), Pos: f.pos})
}

// turnover reports whether entities of a kind can come or go while body runs.
func (f *lowerer) turnover(kind *plan.Kind, body []plan.Stmt) (births, deaths bool) {
	if f.fn.Sync || !f.mayWrite {
		return false, false
	}
	plan.Walk(body, func(s plan.Stmt) {
		f.spend(1)
		switch s := s.(type) {
		case *plan.Spawn:
			births = births || s.Kind == kind
		case *plan.Remove:
			deaths = deaths || s.Kind == kind
		case *plan.Wait, *plan.Acquire:
			births, deaths = true, kind.Form != plan.Cells
		}
	})
	return births, deaths
}

// skipRemoved makes the body of a loop pass over entities that it has removed.
func (f *lowerer) skipRemoved(item *value, body []plan.Stmt) []plan.Stmt {
	if item.sort == sortTuple && item.present == nil {
		for _, part := range item.items {
			body = f.skipRemoved(part, body)
		}
	}
	if item.found {
		if _, deaths := f.turnover(item.kind, body); deaths {
			return []plan.Stmt{&plan.If{Cond: f.truth(item), Then: body}}
		}
	}
	return body
}

// A visit is a place in a loop where an item is at hand.
type visit struct {
	hole   *plan.Block
	item   *value
	source *value // the entity that it came from, in a loop over a whole kind
}

// survey emits a loop over v whose body is left open until the type of its
// items, as changed by through, is known. That type is bad if there are none.
func (f *lowerer) survey(v *value, through func(*value) *value) (visits []visit, elem *value) {
	var items []*value
	f.each(v, func(item *value) {
		var source *value
		if v.sort == sortLazy {
			source = v.lazy.source
		}
		if through != nil {
			item = through(item)
		}
		if !f.dead {
			visits, items = append(visits, visit{f.hole(), item, source}), append(items, item)
		}
	})
	return visits, f.itemType(items)
}

func (f *lowerer) itemType(items []*value) *value {
	t := bad
	for _, item := range items {
		next := f.join(t, item)
		if next == nil {
			return f.mismatch("give the items one type, or visit them with a for loop", "this list holds both %s and %s", t, item)
		}
		t = next
	}
	return t
}

// toList returns any iterable as a list of the plan.
func (f *lowerer) toList(v *value) *value {
	if v.sort == sortList {
		return v
	}
	return f.collect(v, nil)
}

// listOf is like toList, for items of a given type.
func (f *lowerer) listOf(v, elem *value) *value {
	if v.sort == sortList && f.sameType(v.elem, elem) {
		return v
	}
	return f.collect(v, elem)
}

// collect builds a new list. A nil elem stands for the type of v's own items.
func (f *lowerer) collect(v, elem *value) *value {
	start := f.hole()
	visits, found := f.survey(v, nil)
	if elem == nil {
		elem = found
	}
	return f.gather(start, visits, elem)
}

// gather makes a list of the items of a survey, which began at start.
func (f *lowerer) gather(start *plan.Block, visits []visit, elem *value) *value {
	if !f.flat(elem) {
		elem = f.mismatch("make one flat list with two for clauses, or hold tuples", "a list cannot hold lists whose length varies")
	}
	list := f.newList(elem)
	f.into(start, func() { f.emit(&plan.Clear{List: list.list}) })
	for _, at := range visits {
		f.into(at.hole, func() { f.push(list, at.item) })
	}
	return list
}

func (f *lowerer) push(list, item *value) {
	parts := f.exprs(f.convert(item, list.elem))
	if len(parts) == 0 {
		parts = []plan.Expr{no}
	}
	f.emit(&plan.Push{List: list.list, Parts: parts, Pos: f.pos})
}

func (f *lowerer) extend(list, more *value) { f.each(more, func(item *value) { f.push(list, item) }) }

func (f *lowerer) concat(x, y *value) *value {
	elem := f.join(f.elemOf(x), f.elemOf(y))
	if elem == nil {
		return f.mismatch("give the items one type", "these lists hold items of different types")
	}
	list := f.collect(x, elem)
	f.extend(list, y)
	return list
}

// repeated lowers [x] * n.
func (f *lowerer) repeated(v *value, times plan.Expr) *value {
	v = f.pin(v)
	if n, ok := known(times); ok && n <= maxUnrolled {
		f.spend(len(v.items) * maxUnrolled)
		return &value{sort: v.sort, items: slices.Repeat(v.items, int(max(n, 0)))}
	}
	return f.toList(deferred(bad, false, func(yield func(*value)) {
		f.count(zero, times, 1, func(plan.Expr) { f.each(v, yield) })
	}))
}

func deferred(elem *value, draws bool, each func(yield func(*value))) *value {
	return &value{sort: sortLazy, elem: elem, lazy: &lazy{each: each, draws: draws}}
}

// rehearse returns the lazy list that each yields, having run it once without
// emitting it, to learn the type of its items and its effects.
func (f *lowerer) rehearse(each func(yield func(*value))) (list *value, writes bool) {
	var items []*value
	problems, wrote, drew := len(f.problems), f.writes, f.draws
	f.capture(func() { each(func(item *value) { items = append(items, item) }) })
	list, writes = deferred(f.itemType(items), f.draws > drew, each), f.writes > wrote
	f.writes, f.draws = wrote, drew
	if len(f.problems) > problems || slices.ContainsFunc(items, (*value).isBad) && problems > 0 {
		return bad, false
	}
	return list, writes
}
