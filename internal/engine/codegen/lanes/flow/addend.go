package flow

import (
	"math"
	"slices"

	"github.com/orrery/orrery/internal/plan"
	"github.com/orrery/orrery/plugin"
)

// Addend returns what a loop over cells in f adds to a local for each cell. It
// returns nil if the loop does anything else that f could notice, or may fault.
func (g *Graph) Addend(f *plan.Func, all *plan.All, grid Grid, param func(int) uint64) (*Node, *plan.Local) {
	total := soleResult(f, all)
	if total == nil || total.T != plan.Int || !selfContained(all.Body) {
		return nil, nil
	}
	m := g.newMachine(&plan.Func{Self: all.Kind, Locals: f.Locals}, grid, param)
	for i, w := range m.words {
		m.words[i] = g.Leaf(Term{Kind: Before, T: w.T, Bits: uint64(i)}, math.MinInt64, math.MaxInt64)
	}
	before := m.words[total.Index]
	m.words[all.Var.Index] = m.site(plugin.Offset{})
	if m.run(all.Body); m.err != nil || len(m.faults) > 0 {
		return nil, nil
	}
	addend := m.gain(m.words[total.Index], before)
	if addend == nil || slices.ContainsFunc(Reach(addend), func(n *Node) bool { return n.Kind == Before }) {
		return nil, nil
	}
	return addend, total
}

// gain returns n less before, if n is that plus something.
func (m *machine) gain(n, before *Node) *Node {
	switch {
	case n == before:
		return m.Int(0)
	case !m.step():
	case n.Is(plan.IAdd):
		if rest := m.gain(n.A, before); rest != nil {
			return m.Apply(plan.IAdd, rest, n.B)
		}
	case n.Kind == Select:
		if b, c := m.gain(n.B, before), m.gain(n.C, before); b != nil && c != nil {
			return m.Select(n.A, b, c)
		}
	}
	return nil
}

// soleResult returns the one local that a loop sets and the rest of f reads, or nil.
func soleResult(f *plan.Func, all *plan.All) *plan.Local {
	reads := make([]int, len(f.Locals))
	tally := func(body []plan.Stmt, by int) {
		plan.WalkExprs(body, func(e plan.Expr) {
			if l, ok := e.(*plan.Local); ok {
				reads[l.Index] += by
			}
		})
	}
	tally(f.Body, 1)
	tally(all.Body, -1)
	for _, l := range f.Results {
		reads[l.Index]++
	}
	var results []*plan.Local
	plan.Walk([]plan.Stmt{all}, func(s plan.Stmt) {
		for _, l := range plan.Sets(s) {
			if reads[l.Index] != 0 && !slices.Contains(results, l) {
				results = append(results, l)
			}
		}
	})
	if len(results) != 1 {
		return nil
	}
	return results[0]
}

// selfContained reports whether a body only sets locals, and knows nothing of the turn around it.
func selfContained(body []plan.Stmt) bool {
	ok := true
	var blocks []*plan.Block
	plan.Walk(body, func(s plan.Stmt) {
		switch s := s.(type) {
		case *plan.Assign, *plan.If:
		case *plan.Block:
			blocks = append(blocks, s)
		case *plan.Leave:
			ok = ok && slices.Contains(blocks, s.Block)
		default:
			ok = false
		}
	})
	plan.WalkExprs(body, func(e plan.Expr) {
		switch e.(type) {
		case plan.Self, *plan.Len, *plan.Item:
			ok = false
		}
	})
	return ok
}
