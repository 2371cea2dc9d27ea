package analysis

import (
	"slices"
	"strings"

	"github.com/orrery/orrery/internal/plan"
)

const (
	maxEvents  = 1000
	maxCarried = 200 // levels of nesting in an argument
)

// An event is a function and the types of the arguments that it is emitted with.
type event struct {
	*plan.Event
	fn     *value
	types  []*value
	from   place // of the first emit
	queued bool
	// instant lists the emits that it can reach, and that can run, with no time passing.
	instant []instantEmit
}

func offerTime() {
	offer("now()", "The time.", func(f *lowerer, _ args) *value { return scalar(f.ask(plan.Now, nil)) })
	offer("tick()", "The number of the tick.", func(f *lowerer, _ args) *value { return scalar(f.ask(plan.Tick, nil)) })
	offer("emit(fn, *args, at=None, after=None, priority=0)", "Calls fn(*args) at a time, after a delay, or as soon as may be.", (*lowerer).emitEvent)
	offer("stop()", "Ends the run after this step.", func(f *lowerer, _ args) *value {
		if f.mayChange("stop the run") {
			f.emit(&plan.Stop{})
		}
		return none
	})
	offer("fail(message)", "Stops the run with an error.", func(f *lowerer, a args) *value {
		message := f.need(a.values[0])
		if message.sort != sortText || len(message.texts) != 1 {
			return f.mismatch(`write fail("what is wrong")`, "fail needs text that is known before the run, not %s", message)
		}
		f.failIf(yes, "failed", message.texts[0], "")
		return none
	})
	offer("wait(duration)", "Lets time pass in a process, and gives the time left: 0 unless pre-empted.", func(f *lowerer, a args) *value {
		if !f.inProcess("wait") {
			return bad
		}
		f.suspend(&plan.Wait{Duration: f.float(a.values[0], "a duration"), Pos: f.pos}, "wait")
		return scalar(f.temp(f.ask(plan.Left, nil)))
	})
	offer("acquire(r, priority=0, timeout=None, preempt=False)", "Queues for a resource in a process, and gives False if it gave up.", (*lowerer).acquire)
	offer("release(r)", "Gives a resource back.", func(f *lowerer, a args) *value {
		if f.inProcess("release") {
			f.emit(&plan.Release{Claim: f.claim(a.values[0]), Pos: f.pos})
		}
		return none
	})
}

func (f *lowerer) inProcess(call string) bool {
	if !f.event {
		f.fail("not-a-process", "put it in a function of its own, and start that with emit(fn, …)",
			"%s works only in a function that emit started, not in %s", call, f.fn.Name)
	}
	return f.event
}

func (f *lowerer) suspend(s plan.Stmt, call string) {
	path := []string{call}
	for fr := f.frame; fr != nil; fr = fr.caller {
		if f.spend(1); fr.decl != nil {
			path = append(path, fr.name)
		}
	}
	slices.Reverse(path)
	f.sites[s] = strings.Join(path, "/")
	f.emit(s)
}

func (f *lowerer) claim(v *value) plan.Claim {
	if v = f.need(v); v.sort != sortResource {
		f.mismatch(`declare one with resource("name", capacity)`, "a resource is needed here, not %s", v)
		return plan.Claim{Index: zero}
	}
	if v.word == nil {
		return plan.Claim{Index: v.items[0].word}
	}
	return plan.Claim{Kind: v.kind, Entity: v.word, Index: v.items[0].word}
}

// orDefault returns an argument that may turn out to be None only in the run.
func (f *lowerer) orDefault(v *value, otherwise plan.Expr, what string) plan.Expr {
	if v.sort == sortNone {
		return otherwise
	}
	x := f.float(v.with(nil), what)
	if v.present != nil {
		return plan.NewSelect(v.present, x, otherwise)
	}
	return x
}

func (f *lowerer) acquire(a args) *value {
	if !f.inProcess("acquire") {
		return bad
	}
	s := &plan.Acquire{
		Claim: f.claim(a.values[0]), Got: &plan.Local{T: plan.Bool}, Pos: f.pos,
		Priority: f.integer(a.or(1, intValue(0)), "a priority"),
		Timeout:  f.orDefault(a.or(2, none), infinity, "a timeout"),
		Preempt:  f.truth(a.or(3, none)),
	}
	f.suspend(s, "acquire")
	return scalar(s.Got)
}

func (f *lowerer) emitEvent(a args) *value {
	fn, at, after := f.need(a.values[0]), a.or(1, none), a.or(2, none)
	switch {
	case !f.mayChange("emit events"):
		return bad
	case fn.sort != sortFunc:
		return f.mismatch("pass the function itself, and then its arguments: emit(fn, a, b)", "emit needs a function of the model, not %s", fn)
	case at.sort != sortNone && after.sort != sortNone:
		return f.fail("wrong-arguments", "leave one out", "emit takes at or after, not both")
	}
	values := f.arguments(fn, a.rest, nil)
	if values == nil {
		return bad
	}
	if fn.scope != nil {
		values = append(values, fn) // what a lambda took along travels after its arguments
	}
	s := &plan.Emit{Time: f.orDefault(at, f.ask(plan.Now, nil), "a time"), Priority: f.integer(a.or(3, intValue(0)), "a priority"), Pos: f.pos}
	if delay := f.orDefault(after, zeroFloat, "a delay"); !is(delay, zeroFloat) {
		s.Time = f.binary(plan.FAdd, s.Time, delay)
	}
	for i, v := range values {
		if values[i] = f.portable(v, 0); values[i].isBad() {
			return bad
		}
		for _, w := range f.words(values[i]) {
			if w.expr.Type() == plan.Ref {
				w.expr = f.ask(plan.Pack, w.kind, f.alive(w.kind, w.expr))
			}
			s.Args = append(s.Args, w.expr)
		}
	}
	if fn.scope != nil {
		fn = values[len(values)-1]
	}
	s.Event = f.eventFor(fn, values).Event
	f.emit(s)
	return none
}

// portable returns an argument of an event, with no more in its type than every
// emit of the same sort of argument shares.
func (f *lowerer) portable(v *value, depth int) *value {
	f.spend(1)
	switch v = f.detach(v); {
	case v.sort == sortUnusable:
		return f.usable(v)
	case v.sort == sortList || v.sort == sortLazy:
		return f.mismatch("emit once for each item, or keep the items in an array field", "an event cannot carry a list")
	case depth > maxCarried:
		return f.fail("recursion", "define it with def at the top level, where it can emit itself", "an event cannot carry a lambda that holds itself")
	}
	w := *v
	if w.found, w.items = false, slices.Clone(v.items); v.sort == sortText {
		w.texts = nil
	}
	for i, item := range w.items {
		if w.items[i] = f.portable(item, depth+1); w.items[i].isBad() {
			return bad
		}
	}
	return &w
}

func (f *lowerer) eventFor(fn *value, types []*value) *event {
	names := make([]string, len(types))
	var slots []plan.Slot
	for i, t := range types {
		names[i] = f.signature(t)
		slot := sourceName(fn.decl)
		if i < len(fn.decl.Params) {
			slot += "." + fn.decl.Params[i].Name
		}
		for _, w := range f.words(t) {
			slots = append(slots, slotFor(slot+w.path, w))
		}
	}
	name := fn.name + "(" + strings.Join(names, ", ") + ")"
	if f.events[name] == nil {
		e := &event{Event: &plan.Event{Name: name, Points: []plan.Point{{Slots: slots, Pos: fn.decl.Pos}}}, fn: fn, types: types, from: f.place}
		if len(types) > 0 && types[0].isRef() {
			e.Owner = types[0].kind
		}
		f.events[name], f.emitted[e.Event] = e, e
	}
	return f.events[name]
}

func slotFor(name string, w word) plan.Slot {
	if w.expr.Type() == plan.Ref {
		return plan.Slot{Name: name, Type: plan.Handle, Kind: w.kind}
	}
	return plan.Slot{Name: name, Type: w.expr.Type()}
}

// lowerEvents lowers the events that finished functions emit, which leaves out
// those that only a loop's early trials did.
func (a *analyzer) lowerEvents() {
	p := a.program
	for i := 0; i < len(p.Funcs); i++ {
		plan.Walk(p.Funcs[i].Body, func(s plan.Stmt) {
			if emit, ok := s.(*plan.Emit); ok {
				a.queue(a.emitted[emit.Event])
			}
		})
	}
	a.place = place{}
}

// queue adds an event to the program, unless it is there.
func (a *analyzer) queue(e *event) {
	if e.queued {
		return
	}
	p := a.program
	if a.place = e.from; len(p.Events) == maxEvents {
		panic(tooBig{"the model has over 1,000 sorts of event, counting each list of argument types"})
	}
	e.queued, e.Index, p.Events = true, len(p.Events), append(p.Events, e.Event)
	a.lowerEvent(e)
}

func (a *analyzer) lowerEvent(e *event) {
	f := a.newLowerer("event "+sourceName(e.fn.decl), nil)
	f.event, f.mayWrite, f.mayDraw = true, true, true
	var args []*value
	var owner *plan.Local
	slot := -1
	for _, t := range e.types {
		args = append(args, f.fill(t, func(_ int, w word) plan.Expr {
			slot++
			local := f.hold(word{f.recall(slot, w), w.kind, ""})
			if slot == 0 && e.Owner != nil {
				// An event for None is dropped only if its kind can lose entities. A cell's runs.
				owner, f.pinned, local.Owner = local, []*plan.Local{local}, e.Owner.Form == plan.Agents || e.Owner.Form == plan.Edges
			}
			return local
		}))
	}
	fn := e.fn
	if last := len(args) - 1; fn.scope != nil {
		fn, args = args[last], args[:last]
	}
	f.discard(f.inline(fn, args))
	e.Func = f.finish()
	e.instant = f.instantEmits(e.Func.Body)
	if suspends(e.Func.Body) {
		f.lowerProcess(e.Event, owner)
	}
}

// recall reads a word like w from a slot of the running event.
func (f *lowerer) recall(slot int, w word) plan.Expr {
	if w.expr.Type() == plan.Ref {
		return f.ask(plan.Unpack, w.kind, &plan.Word{T: plan.Handle, Slot: slot})
	}
	return &plan.Word{T: w.expr.Type(), Slot: slot}
}
