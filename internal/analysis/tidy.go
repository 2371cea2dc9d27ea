package analysis

import (
	"slices"

	"github.com/orrery/orrery/internal/plan"
)

// tidy makes a function as plain as a person would have written it. The back
// ends optimise little, and the vectoriser reads only what is plain.
func (f *lowerer) tidy() {
	fn := f.fn
	f.dropAlive()
	fn.Body = unblock(untail(unblock(fn.Body), nil))
	for range 4 {
		t := &trimmer{lowerer: f, reads: map[*plan.Local]int{}, sets: map[*plan.Local]int{}}
		t.tally()
		if fn.Body = t.trim(fn.Body); !t.changed {
			break
		}
	}
}

// unblock opens up the blocks that nothing leaves, and drops what follows a jump.
func unblock(body []plan.Stmt) []plan.Stmt {
	left := map[*plan.Block]bool{}
	plan.Walk(body, func(s plan.Stmt) {
		if leave, ok := s.(*plan.Leave); ok {
			left[leave.Block] = true
		}
	})
	var add func(out, body []plan.Stmt) []plan.Stmt
	add = func(out, body []plan.Stmt) []plan.Stmt {
		for _, s := range body {
			if jumpOf(out) != nil {
				break
			}
			if block, ok := s.(*plan.Block); ok && !left[block] {
				out = add(out, block.Body)
				continue
			}
			for _, inner := range bodies(s) {
				*inner = add(nil, *inner)
			}
			out = append(out, s)
		}
		return out
	}
	return add(nil, body)
}

// jumpOf returns the block that body ends by leaving, or nil.
func jumpOf(body []plan.Stmt) *plan.Block {
	if len(body) > 0 {
		if leave, ok := body[len(body)-1].(*plan.Leave); ok {
			return leave.Block
		}
	}
	return nil
}

// untail removes jumps to the ends that body runs into anyway. An early return
// or continue becomes an else.
func untail(body []plan.Stmt, ends []*plan.Block) []plan.Stmt {
	const deepest = 32 // keeps a long run of early returns from becoming as deep a nest
	if slices.Contains(ends, jumpOf(body)) {
		body = body[:len(body)-1]
	}
	for i := 0; i < len(body); i++ {
		if branch, ok := body[i].(*plan.If); ok && len(ends) < deepest && i < len(body)-1 {
			if to := jumpOf(branch.Then); slices.Contains(ends, to) && jumpOf(branch.Else) == nil {
				branch.Else, body, ends = slices.Concat(branch.Else, body[i+1:]), body[:i+1], append(slices.Clip(ends), to)
			} else if to := jumpOf(branch.Else); slices.Contains(ends, to) && jumpOf(branch.Then) == nil {
				branch.Then, body, ends = slices.Concat(branch.Then, body[i+1:]), body[:i+1], append(slices.Clip(ends), to)
			}
		}
		var inner []*plan.Block
		switch body[i].(type) {
		case *plan.If, *plan.Block:
			if i == len(body)-1 {
				inner = ends
			}
		}
		if block, ok := body[i].(*plan.Block); ok {
			inner = append(slices.Clip(inner), block)
		}
		for _, part := range bodies(body[i]) {
			*part = untail(*part, inner)
		}
	}
	return body
}

// dropAlive stops asking after entities that cannot go while the function runs.
func (f *lowerer) dropAlive() {
	plan.Walk(f.fn.Body, func(s plan.Stmt) {
		if remove, ok := s.(*plan.Remove); ok && !f.fn.Sync {
			f.removes[remove.Kind] = true
		}
	})
	plan.Walk(f.fn.Body, func(s plan.Stmt) {
		rewriteStmt(s, func(e plan.Expr) plan.Expr {
			if ask, ok := e.(*plan.Ask); ok && ask.What == plan.Alive && !f.removes[ask.Kind] {
				return ask.Args[0]
			}
			return e
		})
	})
}

// A trimmer removes locals that are never read, or read once and at once.
type trimmer struct {
	*lowerer
	reads, sets map[*plan.Local]int
	changed     bool
}

func (t *trimmer) tally() {
	for _, local := range slices.Concat(t.fn.Results, t.fn.Params, t.pinned) {
		t.reads[local] += 2
	}
	plan.WalkExprs(t.fn.Body, func(e plan.Expr) {
		if local, ok := e.(*plan.Local); ok {
			t.reads[local]++
		}
	})
	plan.Walk(t.fn.Body, func(s plan.Stmt) {
		for _, local := range plan.Sets(s) {
			t.sets[local]++
		}
	})
}

func (t *trimmer) trim(body []plan.Stmt) []plan.Stmt {
	var out []plan.Stmt
	for _, s := range body {
		for _, inner := range bodies(s) {
			*inner = t.trim(*inner)
		}
		if s = t.simplify(s); s == nil {
			t.changed = true
			continue
		}
		for len(out) > 0 && t.forward(out[len(out)-1], s) {
			out, t.changed = out[:len(out)-1], true
		}
		out = append(out, s)
	}
	return out
}

// simplify returns a plainer statement, or nil for one that does nothing.
func (t *trimmer) simplify(s plan.Stmt) plan.Stmt {
	switch s := s.(type) {
	case *plan.Assign:
		if t.reads[s.To] == 0 && t.safe(s.Value) {
			return nil
		}
	case *plan.Spawn:
		if t.reads[s.To] == 0 {
			s.To = nil
		}
	case *plan.If:
		if len(s.Then)+len(s.Else) == 0 && t.safe(s.Cond) {
			return nil
		}
		if len(s.Then) == 0 {
			s.Cond, s.Then, s.Else = t.not(s.Cond), s.Else, nil
		}
		if len(s.Then) != 1 || len(s.Else) != 0 {
			break
		}
		// Counting needs no branch.
		if assign, ok := s.Then[0].(*plan.Assign); ok {
			if sum, ok := assign.Value.(*plan.Binary); ok && sum.Op == plan.IAdd && sum.X == plan.Expr(assign.To) && is(sum.Y, one) {
				return &plan.Assign{To: assign.To, Value: t.binary(plan.IAdd, sum.X, t.unary(plan.BoolToInt, s.Cond))}
			}
		}
	}
	return s
}

// forward moves the value of an assignment into the next statement, if that is
// its only reader.
func (t *trimmer) forward(previous, next plan.Stmt) bool {
	const biggest = 48 // nodes; keeps chains of temporaries from growing without bound
	assign, ok := previous.(*plan.Assign)
	if !ok || t.reads[assign.To] != 1 || t.sets[assign.To] != 1 {
		return false
	}
	nodes, read := 0, false
	var search func(e plan.Expr, always bool)
	search = func(e plan.Expr, always bool) {
		if nodes++; nodes > biggest {
			return
		}
		read = read || e == plan.Expr(assign.To) && (always || t.safe(assign.Value))
		_, selects := e.(*plan.Select)
		for i, inner := range plan.Operands(e) {
			search(inner, always && (!selects || i == 0))
		}
	}
	for _, e := range slices.Concat(plan.Exprs(next), []plan.Expr{assign.Value}) {
		search(e, true)
	}
	if !read || nodes > biggest {
		return false
	}
	rewriteStmt(next, func(e plan.Expr) plan.Expr {
		if e == plan.Expr(assign.To) {
			return assign.Value
		}
		return e
	})
	return true
}

// number lists the locals and lists that a function still uses.
func number(fn *plan.Func) {
	fn.Locals, fn.Lists = nil, nil
	seen := map[any]bool{}
	note := func(variable any) {
		if seen[variable] {
			return
		}
		switch seen[variable] = true; v := variable.(type) {
		case *plan.Local:
			v.Index, fn.Locals = len(fn.Locals), append(fn.Locals, v)
		case *plan.List:
			v.Index, fn.Lists = len(fn.Lists), append(fn.Lists, v)
		}
	}
	for _, local := range slices.Concat(fn.Params, fn.Results) {
		note(local)
	}
	plan.Walk(fn.Body, func(s plan.Stmt) {
		readsOf(s, note)
		setsOf(s, note)
	})
}
