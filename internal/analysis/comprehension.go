package analysis

import "github.com/orrery/orrery/ir"

func (f *lowerer) comprehension(e *ir.Expr) *value {
	c := &clauses{lowerer: f, expr: e, scope: f.snapshot(f.frame), within: f.place}
	list, writes := f.rehearse(c.loops)
	if c.lazy, c.eager = list.lazy, writes; writes {
		return f.pin(list)
	}
	return list
}

// clauses lowers a comprehension each time that it is rehearsed or read.
type clauses struct {
	*lowerer
	expr   *ir.Expr
	scope  *frame
	within place
	lazy   *lazy
	eager  bool // it writes, so the lists that it reads must be built first
}

func (c *clauses) loops(yield func(*value)) {
	reader, readerPlace := c.frame, c.place
	inner := &frame{name: c.scope.name, outer: c.scope, caller: c.scope, vars: map[string]*value{}, homes: map[string]any{}}
	c.frame, c.place = inner, c.within
	c.from(0, func(item *value) {
		here := c.place
		c.frame, c.place = reader, readerPlace
		yield(item)
		c.frame, c.place = inner, here
	})
	c.frame, c.place = reader, readerPlace
}

func (c *clauses) from(i int, yield func(*value)) {
	defer c.nest(ir.Pos{})()
	if i == len(c.expr.Clauses) {
		item := c.eval(c.expr.Args[0])
		if item.sort == sortLazy {
			item = c.pin(item)
		}
		yield(item)
		return
	}
	clause := c.expr.Clauses[i]
	if clause.Target == nil {
		c.when(c.condition(clause.Value), func() { c.from(i+1, yield) })
		return
	}
	over := c.settle(c.iterable(c.eval(clause.Value)))
	if c.eager {
		over = c.pin(over)
	}
	c.each(over, func(item *value) {
		if i == 0 && c.lazy != nil && over.sort == sortKind {
			c.lazy.source = item
		} else if i == 0 && c.lazy != nil && over.sort == sortLazy {
			c.lazy.source = over.lazy.source
		}
		outer := c.cloneVars(c.frame.vars)
		c.assign(clause.Target, item)
		c.from(i+1, yield)
		c.frame.vars = outer
	})
}
