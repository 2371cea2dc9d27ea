package analysis

import (
	"slices"

	"github.com/orrery/orrery/internal/plan"
)

func offerLists() {
	offer("len(items)", "The number of items, or of the living of a kind.", func(f *lowerer, a args) *value {
		return scalar(f.length(f.iterable(a.values[0])))
	})
	offer("sum(items, start=0)", "The sum of numbers or vectors; of none, a zero of the right type.", (*lowerer).sum)
	offer("mean(items)", "The mean of numbers or vectors, of which there must be some.", (*lowerer).mean)
	offer("any(items)", "Whether any item is true.", func(f *lowerer, a args) *value { return f.quantify(a.values[0], plan.Or, no) })
	offer("all(items)", "Whether every item is true.", func(f *lowerer, a args) *value { return f.quantify(a.values[0], plan.And, yes) })
	offer("min(*items, key=None, default=None)", "The least of a list, or of the arguments. The first wins a tie.", func(f *lowerer, a args) *value {
		return f.extreme(a, "min")
	})
	offer("max(*items, key=None, default=None)", "The greatest of a list, or of the arguments. The first wins a tie.", func(f *lowerer, a args) *value {
		return f.extreme(a, "max")
	})
	offer("sorted(items, key=None, reverse=False)", "The items in rising order. Equal ones keep their order.", (*lowerer).sorted)
	offer("range(start, stop=None, step=1)", "The integers from start, or from 0, up to but without stop.", (*lowerer).span)
	offer("enumerate(items, start=0)", "Each item with its index, as (index, item).", (*lowerer).enumerate)
	offer("zip(*lists)", "Tuples of the first items, the second items, and so on, to the end of the shortest list.", (*lowerer).zip)
	offer("reversed(items)", "The items, last first.", (*lowerer).reversed)
	offer("list(items)", "The items as they are now.", func(f *lowerer, a args) *value {
		v := f.iterable(a.values[0])
		if v.isFixed() {
			return row(v.items)
		}
		return f.toList(v)
	})
	offer("dict.get(key, default=None)", "The value for a key, or default if there is none.", func(f *lowerer, a args) *value {
		position := f.position(a.self, a.values[0])
		return f.choose(f.binary(plan.ILt, position, zero), func() *value { return a.or(1, none) },
			func() *value { return f.element(row(a.self.items), position) })
	})
	offer("dict.keys()", "The keys of a dict.", func(_ *lowerer, a args) *value { return row(a.self.keys) })
	offer("dict.values()", "The values of a dict.", func(_ *lowerer, a args) *value { return row(a.self.items) })
	offer("dict.items()", "The (key, value) pairs of a dict.", func(f *lowerer, a args) *value {
		return f.zip(args{rest: []*value{row(a.self.keys), row(a.self.items)}})
	})
}

func (f *lowerer) span(a args) *value {
	start, stop := a.values[0], a.values[1]
	if stop == nil {
		start, stop = intValue(0), start
	}
	v := &value{sort: sortRange}
	for _, bound := range []*value{start, stop, a.or(2, intValue(1))} {
		v.items = append(v.items, scalar(f.integer(bound, "a bound of a range")))
	}
	if is(v.items[2].word, zero) {
		return f.fail("unbounded-loop", "give it a step other than 0", "a range with a step of 0 never ends")
	}
	return v
}

func (f *lowerer) enumerate(a args) *value {
	items, start := f.iterable(a.values[0]), f.pinWord(f.integer(a.or(1, intValue(0)), "start"))
	if items.isFixed() {
		pairs := make([]*value, len(items.items))
		for i, item := range items.items {
			pairs[i] = tuple(scalar(f.binary(plan.IAdd, start, intWord(i))), item)
		}
		return row(pairs)
	}
	list, _ := f.rehearse(func(yield func(*value)) {
		next := f.temp(start)
		f.each(items, func(item *value) {
			index := f.temp(next)
			f.set(next, f.binary(plan.IAdd, next, one))
			yield(tuple(scalar(index), item))
		})
	})
	return list
}

func (f *lowerer) zip(a args) *value {
	if len(a.rest) == 0 {
		return row(nil)
	}
	var n plan.Expr
	lists := make([]*value, len(a.rest))
	for i, v := range a.rest {
		if lists[i] = f.indexable(f.iterable(v)); i == 0 {
			n = f.length(lists[i])
		} else {
			n = f.binary(plan.IMin, n, f.length(lists[i]))
		}
	}
	at := func(i plan.Expr) *value {
		items := make([]*value, len(lists))
		for k, list := range lists {
			items[k] = f.element(list, i)
		}
		return tuple(items...)
	}
	if slices.ContainsFunc(lists, f.neverHolds) {
		return row(nil)
	}
	if count, ok := known(n); ok && slices.ContainsFunc(lists, (*value).isFixed) {
		items := make([]*value, count)
		for i := range items {
			items[i] = at(intWord(i))
		}
		return row(items)
	}
	list, _ := f.rehearse(func(yield func(*value)) { f.count(zero, n, 1, func(i plan.Expr) { yield(at(i)) }) })
	return list
}

func (f *lowerer) reversed(a args) *value {
	v := f.indexable(f.iterable(a.values[0]))
	if v.isFixed() || f.neverHolds(v) {
		items := slices.Clone(v.items)
		slices.Reverse(items)
		return row(items)
	}
	list, _ := f.rehearse(func(yield func(*value)) {
		f.count(f.binary(plan.ISub, f.length(v), one), minusOne, -1, func(i plan.Expr) { yield(f.element(v, i)) })
	})
	return list
}

// keyed returns what pairs an item with its key, which without a function is itself.
func (f *lowerer) keyed(key *value) func(*value) *value {
	return func(item *value) *value {
		if item = f.pin(item); key == nil {
			return tuple(f.need(item), item)
		}
		return tuple(f.pin(f.need(f.usable(f.call(key, []*value{item}, nil)))), item)
	}
}

func (f *lowerer) sorted(a args) *value {
	reverse := f.pinWord(f.truth(a.or(2, scalar(no))))
	pair := f.keyed(a.or(1, nil))
	// Flipping the keys, not the result, keeps equal items in their order.
	flip := func(_ int, w word) plan.Expr {
		switch w.expr.Type() {
		case plan.Float:
			return plan.NewSelect(reverse, f.unary(plan.FNeg, w.expr), w.expr)
		case plan.Ref, plan.Text:
			return w.expr
		}
		x := f.widen(w.expr, plan.Int)
		return plan.NewSelect(reverse, f.binary(plan.IXor, x, minusOne), x)
	}
	items := f.settle(f.iterable(a.values[0]))
	start := f.hole()
	visits, elem := f.survey(items, pair)
	if elem.isBad() {
		return row(nil)
	}
	if !orderable(elem.items[0]) {
		f.unordered(elem.items[0], elem.items[0])
		return bad
	}
	asKey := func(v *value) *value {
		var keys []*value
		for _, x := range f.exprs(f.fill(f.convert(v, elem.items[0]), flip)) {
			keys = append(keys, scalar(x))
		}
		return tuple(keys...)
	}
	for i, at := range visits {
		visits[i].item = tuple(asKey(at.item.items[0]), at.item.items[1])
	}
	return f.byKeys(f.gather(start, visits, tuple(asKey(elem.items[0]), elem.items[1])), nil)
}

func orderable(v *value) bool {
	return v.present == nil && (v.isNumber() || v.isFixed() && !slices.ContainsFunc(v.items, func(item *value) bool { return !orderable(item) }))
}

// byKeys sorts a list of (key, item), and returns the items: all, or the first few.
func (f *lowerer) byKeys(pairs *value, few plan.Expr) *value {
	if f.neverHolds(pairs) {
		return row(nil)
	}
	f.emit(&plan.Sort{List: pairs.list, Keys: len(f.words(pairs.elem.items[0])), Pos: f.pos})
	n := f.length(pairs)
	if few != nil {
		n = f.binary(plan.IMin, n, few)
	}
	return f.toList(deferred(bad, false, func(yield func(*value)) {
		f.count(zero, n, 1, func(i plan.Expr) { yield(f.element(pairs, i).items[1]) })
	}))
}
