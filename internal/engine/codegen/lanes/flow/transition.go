package flow

import (
	"slices"

	"github.com/orrery/orrery/internal/plan"
)

const (
	// oneLookup is the entries that one instruction looks a byte up in.
	oneLookup = 16
	// mostBranches bounds the search of a choice, which may share its parts.
	mostBranches = 64
)

// A transition is a chain of choices that a state of few values and some tests decide,
// as in "a wire with one or two heads beside it becomes a head".
type transition struct {
	state   *Node
	tests   []*Node
	choices int
	visited int
}

// lowerTransition returns one lookup by state and tests in place of a chain of choices, or n.
func (g *Graph) lowerTransition(n *Node) *Node {
	t := transition{state: stateOf(n.A)}
	if t.state == nil || !t.gather(n) || t.choices < 2 {
		return n
	}
	states := int(t.state.Hi-t.state.Lo) + 1
	if len(t.tests) > 3 || states<<len(t.tests) > oneLookup {
		return n
	}
	index, values := t.state, make([]uint64, states<<len(t.tests))
	for i, test := range t.tests {
		index = g.Apply(plan.IAdd, index, g.Select(test, g.Int(int64(states<<i)), g.Int(0)))
	}
	for i := range values {
		values[i] = t.value(n, i%states, i/states)
	}
	return g.Table(n.T, index, t.state.Lo, values)
}

// stateOf returns the field that a condition, or the first of its conjuncts, asks about.
func stateOf(cond *Node) *Node {
	for cond.Pivot == nil && cond.Is(plan.And) {
		cond = cond.A
	}
	if p := cond.Pivot; p != nil && p.A == nil && !p.Uniform {
		return p
	}
	return nil
}

func (t *transition) decided(n *Node) bool {
	return n.Kind == Const || n == t.state || n.Pivot == t.state
}

// gather finds the tests, and reports whether nothing else has a say.
func (t *transition) gather(n *Node) bool {
	switch t.visited++; {
	case t.visited > mostBranches:
		return false
	case t.decided(n):
		return true
	case n.Kind == Select && n.T == plan.Int:
		t.choices++
		return t.gather(n.A) && t.gather(n.B) && t.gather(n.C)
	case n.Is(plan.And) && (t.decided(n.A) || t.decided(n.B)):
		return t.gather(n.A) && t.gather(n.B)
	case n.T == plan.Bool && !slices.Contains(t.tests, n):
		t.tests = append(t.tests, n)
	}
	return n.T == plan.Bool
}

// value works a node out for the state-th state. Bit i of passed is the outcome of test i.
func (t *transition) value(n *Node, state, passed int) uint64 {
	switch {
	case n == nil:
		return 0
	case n.Kind == Const:
		return n.Bits
	case n == t.state:
		return uint64(n.Lo + int64(state))
	case n.Pivot == t.state:
		return n.Values[state]
	case slices.Contains(t.tests, n):
		return uint64(passed >> slices.Index(t.tests, n) & 1)
	}
	return n.Eval(t.value(n.A, state, passed), t.value(n.B, state, passed), t.value(n.C, state, passed))
}
