package analysis

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/orrery/orrery/internal/plan"
)

// A process turns a function that suspends into one that can be entered at any
// of its points. Only forward jumps are needed: each list of statements opens
// with a jump to the one that holds the point, and loops and ifs let it in.
type process struct {
	*lowerer
	event *plan.Event
	// owner is set anew at each entry, from its handle in slot 0.
	owner, handle *plan.Local
	// resume holds the point until it is reached, and then 0.
	resume *plan.Local
	live   map[plan.Stmt]variables
	names  map[string]int
}

func isSuspension(s plan.Stmt) bool {
	switch s.(type) {
	case *plan.Wait, *plan.Acquire:
		return true
	}
	return false
}

func suspends(body []plan.Stmt) bool {
	return slices.ContainsFunc(body, func(s plan.Stmt) bool { return isSuspension(s) || slices.ContainsFunc(plan.Bodies(s), suspends) })
}

func (f *lowerer) lowerProcess(event *plan.Event, owner *plan.Local) {
	p := &process{lowerer: f, event: event, owner: owner, resume: &plan.Local{T: plan.Int, Name: "resume"}, names: map[string]int{}}
	fn := f.fn
	fn.Body = p.countLoops(fn.Body)
	number(fn)
	p.live = f.liveness(fn.Body)
	f.out, f.dead = nil, false
	if f.set(p.resume, f.ask(plan.Resumed, nil)); owner != nil {
		p.handle = f.temp(&plan.Word{T: plan.Handle})
		f.emit(fn.Body[0]) // which unpacks the owner
		fn.Body = fn.Body[1:]
	}
	body := p.enterable(fn.Body)
	fn.Body = unblock(append(f.out, body...))
	number(fn)
}

// countLoops gives each loop that holds a suspension a counter that can be saved.
func (p *process) countLoops(body []plan.Stmt) []plan.Stmt {
	return p.capture(func() {
		p.dead = false
		for _, s := range body {
			if !slices.ContainsFunc(plan.Bodies(s), suspends) {
				p.emit(s)
				continue
			}
			for _, inner := range bodies(s) {
				*inner = p.countLoops(*inner)
			}
			switch s := s.(type) {
			case *plan.For:
				p.countFor(s)
			case *plan.Each:
				p.countEach(s)
			default:
				p.emit(s)
			}
		}
	})
}

func (p *process) countFor(s *plan.For) {
	p.pos = s.Pos
	p.set(s.Var, s.From)
	end := p.own(scalar(s.To)).word
	if local, ok := end.(*plan.Local); ok && local.Name == "" {
		local.Name = cmp.Or(s.Var.Name, "loop") + ":end"
	}
	done := p.binary(plan.ILe, end, s.Var)
	if s.Step < 0 {
		done = p.binary(plan.ILe, s.Var, end)
	}
	p.until(done, append(s.Body, &plan.Assign{To: s.Var, Value: p.binary(plan.IAdd, s.Var, plan.IntConst(s.Step))}))
}

// countEach loops over handles, so that a pass need not pack the whole list.
func (p *process) countEach(s *plan.Each) {
	p.pos = s.Pos
	list, i := p.packed(s.List), p.temp(zero)
	i.Name = cmp.Or(s.Vars[0].Name, "loop") + ":index"
	p.until(p.binary(plan.ILe, &plan.Len{List: list}, i), append(p.capture(func() {
		for part, w := range p.parts[s.List] {
			p.set(s.Vars[part], p.unpacked(w, &plan.Item{List: list, Index: i, Part: part, Pos: s.Pos}))
		}
		p.set(i, p.binary(plan.IAdd, i, one))
	}), s.Body...))
}

func (p *process) until(done plan.Expr, body []plan.Stmt) {
	end := &plan.Block{}
	test := &plan.If{Cond: done, Then: []plan.Stmt{&plan.Leave{Block: end}}}
	end.Body = []plan.Stmt{&plan.Loop{Body: append([]plan.Stmt{test}, body...), Pos: p.pos}}
	p.emit(end)
}

func (p *process) pack(w word, x plan.Expr) plan.Expr {
	if x.Type() != plan.Ref {
		return x
	}
	if p.removes[w.kind] {
		x = p.alive(w.kind, x)
	}
	return p.ask(plan.Pack, w.kind, x)
}

func (p *process) unpacked(w word, x plan.Expr) plan.Expr {
	if w.expr.Type() == plan.Ref {
		return p.ask(plan.Unpack, w.kind, x)
	}
	return x
}

// packed returns a list that holds handles where this one holds Refs.
func (p *process) packed(list *plan.List) *plan.List {
	if !slices.Contains(list.Parts, plan.Ref) {
		return list
	}
	parts := slices.Clone(p.parts[list])
	for i, w := range parts {
		if w.expr.Type() == plan.Ref {
			parts[i].expr = &plan.Const{T: plan.Handle}
		}
	}
	handles := p.listFor(parts)
	p.copyList(handles, list, func(part int, x plan.Expr) plan.Expr { return p.pack(parts[part], x) })
	return handles
}

func (p *process) copyList(to, from *plan.List, change func(part int, x plan.Expr) plan.Expr) {
	vars, push := p.localsFor(from), &plan.Push{List: to, Pos: p.pos}
	for part, local := range vars {
		push.Parts = append(push.Parts, change(part, local))
	}
	p.emit(&plan.Clear{List: to})
	p.emit(&plan.Each{Vars: vars, List: from, Body: []plan.Stmt{push}, Pos: p.pos})
}

// enterable returns body so that it starts at the point in resume, if that is
// not 0. Points are numbered in order, so each statement holds a run of them.
func (p *process) enterable(body []plan.Stmt) []plan.Stmt {
	var entries []*plan.If
	dispatch := &plan.If{Cond: p.binary(plan.Ne, p.resume, zero)}
	out := []plan.Stmt{dispatch}
	for _, s := range body {
		if !suspends([]plan.Stmt{s}) {
			out = append(out, s)
			continue
		}
		skipped, entry := &plan.Block{Body: out}, &plan.If{}
		if out = []plan.Stmt{skipped}; isSuspension(s) {
			var suspension []plan.Stmt
			suspension, entry.Then = p.point(s)
			skipped.Body = append(skipped.Body, suspension...)
		} else {
			out = append(out, p.admit(s))
		}
		entry.Cond = p.binary(plan.ILt, p.resume, intWord(len(p.event.Points)))
		entry.Then, entries = append(entry.Then, &plan.Leave{Block: skipped}), append(entries, entry)
	}
	if len(entries) == 0 {
		return body
	}
	for _, entry := range entries[:len(entries)-1] {
		dispatch.Then = append(dispatch.Then, entry)
	}
	dispatch.Then = append(dispatch.Then, entries[len(entries)-1].Then...)
	return out
}

// admit lets a resumption into the part of s that holds its point.
func (p *process) admit(s plan.Stmt) plan.Stmt {
	parts := bodies(s)
	*parts[0] = p.enterable(*parts[0])
	if branch, ok := s.(*plan.If); ok {
		inThen := p.binary(plan.ILt, p.resume, intWord(len(p.event.Points)))
		branch.Cond, branch.Else = plan.NewSelect(p.binary(plan.Ne, p.resume, zero), inThen, branch.Cond), p.enterable(branch.Else)
	}
	return s
}

// point adds a point to the event, and returns the statements that suspend at it
// and those that take up from it.
func (p *process) point(s plan.Stmt) (suspension, resumption []plan.Stmt) {
	wait, _ := s.(*plan.Wait)
	acquire, _ := s.(*plan.Acquire)
	if wait != nil {
		p.pos = wait.Pos
	} else {
		p.pos = acquire.Pos
	}
	saved := p.saving(s)
	point := len(p.event.Points)
	p.event.Points = append(p.event.Points, plan.Point{Name: unique(p.names, p.sites[s]), Slots: saved.slots, Pos: p.pos})
	resumption = append(saved.restore, &plan.Assign{To: p.resume, Value: zero})
	if wait != nil {
		wait.Point, wait.Save = point, saved.words
		return append(saved.keep, s), resumption
	}
	acquire.Point, acquire.Save = point, saved.words
	return slices.Concat(saved.keep, []plan.Stmt{s}, saved.takeBack), append(resumption, &plan.Assign{To: acquire.Got, Value: p.ask(plan.Granted, nil)})
}

func unique(used map[string]int, name string) string {
	if used[name]++; used[name] > 1 {
		return fmt.Sprintf("%s#%d", name, used[name])
	}
	return name
}

// A saving is how the live variables cross one suspension.
type saving struct {
	slots []plan.Slot
	words []plan.Expr
	// keep comes before the suspension, takeBack after one that did not have to
	// happen, and restore on resuming.
	keep, takeBack, restore []plan.Stmt
}

func (p *process) saving(s plan.Stmt) *saving {
	saved, names := &saving{}, map[string]int{}
	add := func(slot plan.Slot, x plan.Expr) int {
		p.grow(4)
		slot.Name = unique(names, slot.Name)
		saved.slots, saved.words = append(saved.slots, slot), append(saved.words, x)
		return len(saved.slots) - 1
	}
	if p.owner != nil {
		add(p.event.Points[0].Slots[0], p.handle)
	}
	p.spend(len(p.fn.Locals) + len(p.fn.Lists))
	for _, local := range p.fn.Locals {
		if w := (word{expr: local, kind: p.refKinds[local]}); p.live[s][local] && local != p.owner {
			slot := add(slotFor(cmp.Or(local.Name, "value"), w), p.pack(w, local))
			saved.restore = append(saved.restore, &plan.Assign{To: local, Value: p.recall(slot, w)})
		}
	}
	lists := slices.DeleteFunc(slices.Clone(p.fn.Lists), func(list *plan.List) bool { return !p.live[s][list] })
	if len(lists) > 0 {
		// Keeping empties a list, which the suspension's own operands may read.
		saved.keep = p.capture(func() {
			for _, operand := range operandsOf(s) {
				if *operand != nil && !atomic(*operand) {
					*operand = p.temp(*operand)
				}
			}
		})
	}
	for _, list := range lists {
		p.saveList(saved, list, add)
	}
	return saved
}

func (p *process) saveList(saved *saving, list *plan.List, add func(plan.Slot, plan.Expr) int) {
	kept, handles := &plan.Local{T: plan.Int}, list
	saved.keep = append(saved.keep, p.capture(func() {
		handles = p.packed(list)
		p.emit(&plan.Keep{To: kept, List: handles, Pos: p.pos})
	})...)
	slot := plan.Slot{Name: "list", Type: plan.Int}
	for _, w := range p.parts[handles] {
		slot.Items = append(slot.Items, plan.Slot{Name: "item" + w.path, Type: w.expr.Type(), Kind: w.kind})
	}
	index := add(slot, kept)
	saved.takeBack = append(saved.takeBack, &plan.Take{List: handles, From: kept})
	saved.restore = append(saved.restore, p.capture(func() {
		if p.emit(&plan.Take{List: handles, From: &plan.Word{T: plan.Int, Slot: index}}); handles != list {
			p.copyList(list, handles, func(part int, x plan.Expr) plan.Expr { return p.unpacked(p.parts[list][part], x) })
		}
	})...)
}

func operandsOf(suspension plan.Stmt) []*plan.Expr {
	if s, ok := suspension.(*plan.Acquire); ok {
		return []*plan.Expr{&s.Entity, &s.Index, &s.Priority, &s.Timeout, &s.Preempt}
	}
	return []*plan.Expr{&suspension.(*plan.Wait).Duration}
}
