package analysis

import (
	"maps"
	"slices"

	"github.com/orrery/orrery/internal/plan"
	"github.com/orrery/orrery/ir"
)

// maxTrials bounds the search for the types of a loop's variables.
const maxTrials = 24

// A loop is where break and continue go.
type loop struct{ end, next target }

// A trial is what it takes to undo the lowering of some statements.
type trial struct {
	statements, problems, returns, writes, draws int
	vars                                         map[string]*value
}

func (f *lowerer) try() trial {
	return trial{len(f.out), len(f.problems), len(f.frame.returns.exits), f.writes, f.draws, f.cloneVars(f.frame.vars)}
}

func (f *lowerer) undo(t trial) {
	f.out, f.problems, f.frame.returns.exits = f.out[:t.statements], f.problems[:t.problems], f.frame.returns.exits[:t.returns]
	f.writes, f.draws, f.frame.vars, f.dead = t.writes, t.draws, f.cloneVars(t.vars), false
}

func (f *lowerer) forLoop(s *ir.Stmt) {
	over := f.iterable(f.eval(s.Value))
	if f.dead {
		return
	}
	assigned := f.assigned([]*ir.Stmt{s})
	if f.contains(s.Value, func(e *ir.Expr) bool { return e.Op == ir.OpLocal && f.changes(e.Name, assigned) }) {
		over = f.own(over)
	}
	if over = f.settle(over); over.sort != sortLazy {
		over = f.pin(over)
	}
	l, fr, outer := &loop{}, f.frame, f.frame.loop
	fr.loop = l
	defer func() { fr.loop = outer }()

	pass := func(item *value) {
		f.assign(s.Target, item)
		f.enclose(&l.next, func() { f.block(s.Body) })
	}
	if f.unrolls(over) {
		f.enclose(&l.end, func() {
			for _, item := range over.items {
				if !f.dead {
					pass(item)
				}
			}
		})
		return
	}
	run := func(again func(func())) {
		f.each(over, func(item *value) { again(func() { pass(item) }) })
	}
	t := f.try()
	f.repeat(l, assigned, run)
	if over.sort == sortLazy && f.writes > t.writes {
		// The body could change what the rest of the list would have held.
		f.undo(t)
		over = f.pin(over)
		f.repeat(l, assigned, run)
	}
}

// changes reports whether assigning some names can change what one gives. A
// lambda can read any of them.
func (f *lowerer) changes(name string, assigned map[string]int) bool {
	v := f.frame.vars[name]
	return v != nil && (assigned[name] > 0 || v.scope != nil)
}

func (f *lowerer) whileLoop(s *ir.Stmt) {
	l, fr, outer := &loop{}, f.frame, f.frame.loop
	fr.loop = l
	defer func() { fr.loop = outer }()

	problems := len(f.problems)
	var body []plan.Stmt
	f.repeat(l, f.assigned(s.Body), func(again func(func())) {
		body = f.capture(func() {
			again(func() {
				f.when(f.not(f.condition(s.Value)), func() { f.jump(&l.end, nil) })
				f.enclose(&l.next, func() { f.block(s.Body) })
			})
		})
		f.emit(&plan.Loop{Body: body, Pos: f.pos})
		f.dead = true
	})
	switch {
	case !f.event:
		f.fail("unbounded-loop", "write `for _ in range(limit):` and break when done, or start the function with emit and wait in each pass",
			"while is only for a process, and nothing says that this loop ends")
	case len(f.problems) == problems && passes(body, takesTime):
		f.fail("unbounded-loop", "call wait() on every path through the loop, or write `for _ in range(limit):`",
			"this loop can go round without waiting, and so for ever at one instant")
	}
}

// takesTime reports whether a while loop may count on s to let the clock move.
func takesTime(s plan.Stmt) bool {
	switch s := s.(type) {
	case *plan.Acquire:
		return !is(s.Timeout, infinity) && !is(s.Timeout, zeroFloat)
	case *plan.Wait:
		return !is(s.Duration, zeroFloat)
	}
	return false
}

// repeat lowers a loop, which run builds, calling again for each copy of the
// body. Names that one pass hands to the next live in their homes, whose types
// it widens and tries anew until every pass fits.
func (f *lowerer) repeat(l *loop, assigned map[string]int, run func(again func(pass func()))) {
	types := map[string]*value{}
	carried := slices.DeleteFunc(slices.Sorted(maps.Keys(assigned)), func(name string) bool { return f.frame.vars[name] == nil })
	for _, name := range carried {
		types[name] = f.frame.vars[name]
	}
	start := f.try()
	for trials := 1; ; trials++ {
		for _, name := range carried {
			home := f.home(name, types[name])
			f.moveIn(home, f.frame.vars[name])
			f.frame.vars[name] = home
		}
		head, settled := f.cloneVars(f.frame.vars), true
		f.enclose(&l.end, func() {
			run(func(pass func()) {
				pass()
				for _, name := range carried {
					settled = (f.dead || f.carry(name, head[name], types)) && settled
				}
				f.frame.vars, f.dead = f.cloneVars(head), false
			})
		})
		if settled {
			return
		}
		if trials == maxTrials {
			f.mismatch("give each variable its final type before the loop", "the types of this loop's variables never settle")
			return
		}
		f.undo(start)
	}
}

// carry hands a name to the next pass, or widens its type and reports false.
func (f *lowerer) carry(name string, home *value, types map[string]*value) bool {
	v := f.frame.vars[name]
	if v == home || home.sort == sortUnusable {
		return true
	}
	types[name] = f.common(name, []*value{types[name], v})
	if !f.sameType(types[name], home) || f.firm(types[name]) != f.firm(home) {
		return false
	}
	f.moveIn(home, v)
	return true
}

// firm counts the entities in v that a query found.
func (f *lowerer) firm(v *value) (n int) {
	if f.spend(1); v.found {
		n++
	}
	if v.elem != nil {
		n += f.firm(v.elem)
	}
	for _, item := range v.items {
		n += f.firm(item)
	}
	return n
}

// passes reports whether some path runs off the end of body without meeting a
// statement that stops it. It calls stops only on those that a path reaches.
func passes(body []plan.Stmt, stops func(plan.Stmt) bool) bool {
	left := map[*plan.Block]bool{}
	var through func([]plan.Stmt) bool
	through = func(body []plan.Stmt) bool {
		for _, s := range body {
			on := !stops(s)
			switch s := s.(type) {
			case *plan.If:
				then, otherwise := through(s.Then), through(s.Else)
				on = then || otherwise
			case *plan.Block:
				on = through(s.Body) || left[s]
			case *plan.Leave:
				left[s.Block], on = true, false
			case *plan.Loop:
				through(s.Body)
				on = false
			case *plan.For:
				from, fromKnown := known(s.From)
				to, toKnown := known(s.To)
				on = through(s.Body) || !fromKnown || !toKnown || s.Passes(from, to) == 0
			case *plan.Each, *plan.All:
				through(plan.Bodies(s)[0])
			}
			if !on {
				return false
			}
		}
		return true
	}
	return through(body)
}
