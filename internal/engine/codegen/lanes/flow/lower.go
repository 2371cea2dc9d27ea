package flow

import (
	"math/bits"

	"github.com/orrery/orrery/internal/plan"
)

// Bytewise reports whether every value of the node fits a byte.
func (n *Node) Bytewise() bool {
	return n.T <= plan.Int && (n.Lo >= 0 && n.Hi <= 255 || n.Lo >= -128 && n.Hi <= 127)
}

// Transcendental reports whether only the library can work the node out.
func (n *Node) Transcendental() bool {
	return n.Is(plan.FMod) || n.Is(plan.FPow) || n.Is(plan.FAtan2) || n.Kind == Apply && n.Op >= plan.FExp && n.Op <= plan.FTan
}

// Lower returns a node of the same value that vectors work out faster, or n.
// A table that it leaves alone holds at most 256 bytes.
func (g *Graph) Lower(n *Node) *Node {
	switch {
	case n.Kind == Table && (n.A == n.Pivot || n.Pivot == nil):
		return g.lowerTable(n)
	case n.Pivot != nil && (n.Kind == Table || n.Transcendental() || n.Bytewise() && n.Cost > 3*((len(n.Values)+15)/16)):
		return g.Table(n.T, n.Pivot, n.Pivot.Lo, n.Values)
	case n.Is(plan.Eq) && n.A.unsignedByte() && n.B.barelyWide():
		return g.lowerEquality(n.A, n.B)
	case n.Is(plan.Eq) && n.B.unsignedByte() && n.A.barelyWide():
		return g.lowerEquality(n.B, n.A)
	case n.Kind == Select && n.T == plan.Int && n.Pivot == nil && n.Bytewise():
		return g.lowerTransition(n)
	case n.Is(plan.Or) && n.B.Is(plan.Eq):
		return g.lowerAlternatives(n)
	case n.Is(plan.IAbs):
		return g.Apply(plan.IMax, n.A, g.Apply(plan.INeg, n.A, nil))
	case (n.Is(plan.IDiv) || n.Is(plan.IMod)) && n.B.Kind == Const && n.B.Lo > 0:
		return g.lowerDivision(n, n.A, n.B.Lo)
	}
	return n
}

func (g *Graph) lowerTable(n *Node) *Node {
	first, values := n.Entries.First, n.Entries.Values
	if n.Bytewise() && len(values) <= 256 {
		return n
	}
	half := len(values) / 2
	middle := first + int64(half)
	// Built as it stands, since a simplified choice could lower to this table again.
	return &Node{Lo: n.Lo, Hi: n.Hi, Uniform: n.Uniform, Term: Term{
		Kind: Select, T: n.T, A: g.less(n.A, g.Int(middle)),
		B: g.Table(n.T, n.A, first, values[:half]), C: g.Table(n.T, n.A, middle, values[half:]),
	}}
}

func (g *Graph) lowerDivision(n, x *Node, d int64) *Node {
	divisor := g.Int(d)
	switch power := d&(d-1) == 0; {
	case power && n.Op == plan.IMod:
		return g.Apply(plan.IAnd, x, g.Int(d-1))
	case power:
		return g.Apply(plan.IShr, x, g.Int(int64(bits.TrailingZeros64(uint64(d)))))
	case !x.modest() || x.length() > 28 || d > 1<<28:
		return n
	case x.Lo < 0:
		turns := (d - 1 - x.Lo) / d
		raised := g.Apply(plan.IAdd, x, g.Int(turns*d))
		switch {
		case raised.Lo < 0:
			return n
		case n.Op == plan.IMod:
			return g.Apply(plan.IMod, raised, divisor)
		}
		return g.Apply(plan.ISub, g.Apply(plan.IDiv, raised, divisor), g.Int(turns))
	case n.Op == plan.IMod && x.Hi < 2*d:
		return g.Apply(plan.ISub, x, g.Select(g.less(x, divisor), g.Int(0), divisor))
	case n.Op == plan.IMod:
		return g.Apply(plan.ISub, x, g.Apply(plan.IMul, g.Apply(plan.IDiv, x, divisor), divisor))
	}
	return g.quotient(x, d)
}

// quotient divides by multiplying with 2^k/d, for the least k whose rounding error
// stays too small to show. Rounded down, it needs x+1.
func (g *Graph) quotient(x *Node, d int64) *Node {
	for k := int64(1); ; k++ {
		m, short := 1<<k/d, 1<<k%d
		switch {
		case (d-short)*x.Hi < 1<<k:
			return g.Apply(plan.IShr, g.Apply(plan.IMul, x, g.Int(m+1)), g.Int(k))
		case short*(x.Hi+1) <= 1<<k:
			return g.Apply(plan.IShr, g.Apply(plan.IMul, g.Apply(plan.IAdd, x, g.Int(1)), g.Int(m)), g.Int(k))
		}
	}
}

// lowerEquality compares a byte with a wider value as bytes. The test that the
// wider one fits is then shared by all the neighbours that it is compared with.
func (g *Graph) lowerEquality(narrow, wide *Node) *Node {
	same := g.Apply(plan.Eq, narrow, g.Apply(plan.IAnd, wide, g.Int(255)))
	return g.and(same, g.Not(g.outside(wide, 0, 255)))
}

// lowerAlternatives makes that shared test once for a whole chain of equalities.
func (g *Graph) lowerAlternatives(n *Node) *Node {
	if b := g.Lower(n.B); b.Is(plan.And) {
		if a := g.Lower(n.A); a.Is(plan.And) && a.B == b.B {
			return g.and(g.or(a.A, b.A), b.B)
		}
	}
	return n
}

func (n *Node) unsignedByte() bool { return n.Kind != Const && n.Lo >= 0 && n.Hi <= 255 }

// barelyWide reports whether a node is a small sum that outgrows a byte, as a u8 plus one does.
func (n *Node) barelyWide() bool { return n.A != nil && !n.Bytewise() && n.modest() && n.length() < 16 }
