package flow

import (
	"math"
	"math/bits"

	"github.com/orrery/orrery/internal/plan"
)

// bounds gives the range of a term from those of its operands.
func (t *Term) bounds() (lo, hi int64) {
	switch {
	case t.T == plan.Bool && t.Kind == Apply:
		return t.truthBounds()
	case t.T > plan.Int:
		return math.MinInt64, math.MaxInt64
	case t.Kind == Select:
		return min(t.B.Lo, t.C.Lo), max(t.B.Hi, t.C.Hi)
	case t.Kind == Table:
		return extremes(t.Entries.Values)
	}
	a, b := t.A, t.B
	switch {
	case t.Op == plan.BoolToInt:
		return 0, 1
	case t.Op == plan.IMin:
		return min(a.Lo, b.Lo), min(a.Hi, b.Hi)
	case t.Op == plan.IMax:
		return max(a.Lo, b.Lo), max(a.Hi, b.Hi)
	case t.Op == plan.IMod && b.Lo >= 0:
		return 0, max(b.Hi-1, 0)
	case t.Op == plan.IAnd && a.Lo >= 0 && b.Lo >= 0:
		return 0, min(a.Hi, b.Hi)
	case t.Op == plan.IAnd && b.Lo >= 0:
		return 0, b.Hi
	case t.Op == plan.IShr && b.Lo >= 0:
		return min(a.Lo>>b.Lo, a.Lo>>b.Hi), max(a.Hi>>b.Lo, a.Hi>>b.Hi)
	case t.Op == plan.FloatToInt || !a.modest() || b != nil && !b.modest():
		return math.MinInt64, math.MaxInt64
	}
	return arithmeticBounds(t.Op, a, b)
}

// modest reports whether sums with the node cannot wrap.
func (n *Node) modest() bool { return n.Lo > -1<<61 && n.Hi < 1<<61 }

// length is the bits in the largest magnitude of a modest node.
func (n *Node) length() int { return bits.Len64(uint64(max(-n.Lo, n.Hi))) }

func arithmeticBounds(op plan.Op, a, b *Node) (lo, hi int64) {
	switch op {
	case plan.IAdd:
		return a.Lo + b.Lo, a.Hi + b.Hi
	case plan.ISub:
		return a.Lo - b.Hi, a.Hi - b.Lo
	case plan.INeg:
		return -a.Hi, -a.Lo
	case plan.IAbs:
		return 0, max(-a.Lo, a.Hi)
	case plan.IMul:
		if a.length()+b.length() < 63 {
			p, q, r, s := a.Lo*b.Lo, a.Lo*b.Hi, a.Hi*b.Lo, a.Hi*b.Hi
			return min(p, q, r, s), max(p, q, r, s)
		}
	case plan.IDiv:
		if a.Lo >= 0 && b.Lo >= 0 {
			return 0, a.Hi / max(b.Lo, 1)
		}
		return -max(-a.Lo, a.Hi), max(-a.Lo, a.Hi)
	case plan.IShl:
		if a.Lo >= 0 && b.Lo >= 0 && int64(a.length())+b.Hi < 63 {
			return a.Lo << b.Lo, a.Hi << b.Hi
		}
	case plan.IAnd, plan.IOr, plan.IXor:
		top := int64(1) << max(a.length(), b.length())
		if a.Lo >= 0 && b.Lo >= 0 {
			return 0, top - 1
		}
		return -top, top - 1
	}
	return math.MinInt64, math.MaxInt64
}

func (t *Term) truthBounds() (lo, hi int64) {
	var always, never bool
	switch a, b := t.A, t.B; t.Op {
	case plan.Eq:
		always, never = a == b, a.Hi < b.Lo || b.Hi < a.Lo
	case plan.ILt:
		always, never = a.Hi < b.Lo, a == b || a.Lo >= b.Hi
	}
	switch {
	case always:
		return 1, 1
	case never:
		return 0, 0
	}
	return 0, 1
}

func extremes(values []uint64) (lo, hi int64) {
	lo, hi = math.MaxInt64, math.MinInt64
	for _, v := range values {
		lo, hi = min(lo, int64(v)), max(hi, int64(v))
	}
	return lo, hi
}

// pivotValues is the most values that a pivot can take.
const pivotValues = 64

// tabulate finds the node's pivot if it has one, and with it the exact bounds.
func (n *Node) tabulate() {
	var pivot *Node
	cost := n.ownCost()
	for _, a := range n.Args() {
		p := a.Pivot
		switch {
		case a.Kind == Const:
			continue
		case p == nil && a.T == plan.Int && uint64(a.Hi-a.Lo) < pivotValues:
			p = a
		}
		if p == nil || pivot != nil && p != pivot {
			return
		}
		pivot, cost = p, min(cost+a.Cost, math.MaxInt16)
	}
	n.Pivot, n.Cost, n.Values = pivot, cost, make([]uint64, pivot.Hi-pivot.Lo+1)
	at := func(a *Node, i int) uint64 {
		switch {
		case a == nil:
			return 0
		case a == pivot:
			return uint64(pivot.Lo) + uint64(i)
		case a.Kind == Const:
			return a.Bits
		}
		return a.Values[i]
	}
	for i := range n.Values {
		n.Values[i] = n.Eval(at(n.A, i), at(n.B, i), at(n.C, i))
	}
	if n.T <= plan.Int {
		n.Lo, n.Hi = extremes(n.Values)
	}
}

func (n *Node) ownCost() int {
	switch {
	case n.Kind == Select, n.Kind == Table, n.Is(plan.IMul):
		return 4
	case n.T == plan.Float, n.Kind == Apply && n.Op.Trouble() != plan.Fine:
		return 32
	}
	return 1
}
