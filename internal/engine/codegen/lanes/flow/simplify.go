package flow

import "github.com/orrery/orrery/internal/plan"

// Apply returns op of a and b, or of a alone if b is nil. No node applies Ne or ILe.
func (g *Graph) Apply(op plan.Op, a, b *Node) *Node {
	if b != nil && a.Kind == Const && b.Kind != Const && commutes(op) {
		a, b = b, a
	}
	simplify := g.arithmetic
	if op.Result() == plan.Bool {
		simplify = g.logic
	}
	if n := simplify(op, a, b); n != nil {
		return n
	}
	// Sinking an operator into a choice between tables leaves a choice between tables.
	if a.choiceOfTables() && (b == nil || b.Kind == Const || op == plan.IShr) {
		return g.Select(a.A, g.Apply(op, a.B, b), g.Apply(op, a.C, b))
	}
	return g.intern(Term{Kind: Apply, T: op.Result(), Op: op, A: a, B: b})
}

// choiceOfTables leaves out a choice that is one table as a whole, or else sinking could double a graph.
func (n *Node) choiceOfTables() bool {
	return n.Kind == Select && n.B.tabular() && n.C.tabular() && (n.Pivot == nil || n.B.Kind == Const && n.C.Kind == Const)
}

func (n *Node) tabular() bool { return n.Kind == Const || n.Pivot != nil && n.Cost > 3 }

func commutes(op plan.Op) bool {
	switch op {
	case plan.And, plan.Or, plan.Eq, plan.IAdd, plan.IMul, plan.IAnd, plan.IOr, plan.IXor, plan.FAdd, plan.FMul:
		return true
	}
	return false
}

// Not returns the opposite of a Bool.
func (g *Graph) Not(a *Node) *Node { return g.Apply(plan.Not, a, nil) }

func (g *Graph) and(a, b *Node) *Node { return g.Apply(plan.And, a, b) }
func (g *Graph) or(a, b *Node) *Node  { return g.Apply(plan.Or, a, b) }
func (g *Graph) less(a, b *Node) *Node {
	return g.Apply(plan.ILt, a, b)
}

// outside returns whether an Int is not in [lo, hi].
func (g *Graph) outside(n *Node, lo, hi int64) *Node {
	if n.Kind == Select && (n.Lo < lo || n.Hi > hi) && (n.B.Lo >= lo && n.B.Hi <= hi || n.C.Lo >= lo && n.C.Hi <= hi) {
		return g.Select(n.A, g.outside(n.B, lo, hi), g.outside(n.C, lo, hi))
	}
	return g.or(g.less(n, g.Int(lo)), g.less(g.Int(hi), n))
}

func (g *Graph) logic(op plan.Op, a, b *Node) *Node {
	switch op {
	case plan.Not:
		if a.Is(plan.Not) {
			return a.A
		}
	case plan.And:
		switch {
		case b == g.True || implies(a, b, 4):
			return a
		case implies(b, a, 4):
			return b
		case b == g.False || excludes(a, b) || excludes(b, a):
			return g.False
		}
	case plan.Or:
		switch {
		case b == g.False || a == b:
			return a
		case b == g.True || a.Is(plan.Not) && a.A == b || b.Is(plan.Not) && b.A == a:
			return g.True
		}
	case plan.Ne:
		return g.Not(g.Apply(plan.Eq, a, b))
	case plan.ILe:
		return g.Not(g.less(b, a))
	case plan.Eq, plan.ILt:
		return g.compare(op, a, b)
	}
	return nil
}

// implies reports whether b is among the first few conjuncts of a.
func implies(a, b *Node, depth int) bool {
	return a == b || depth > 0 && a.Is(plan.And) && (implies(a.B, b, depth-1) || implies(a.A, b, depth-1))
}

func excludes(a, b *Node) bool { return b.Is(plan.Not) && implies(a, b.A, 4) }

func (g *Graph) compare(op plan.Op, a, b *Node) *Node {
	switch {
	case a.T == plan.Bool && b == g.True:
		return a
	case a.T == plan.Bool && b == g.False:
		return g.Not(a)
	case a.Is(plan.BoolToInt) && b.Kind == Const:
		return g.Select(a.A, g.Apply(op, g.Int(1), b), g.Apply(op, g.Int(0), b))
	case !a.modest() || !b.modest():
		return nil
	}
	// A constant moved across often lets the comparison use narrower lanes.
	if base, k := a.split(); k != 0 && base.modest() && b.Kind == Const {
		return g.Apply(op, base, g.Int(b.Lo-k))
	}
	if base, k := b.split(); k != 0 && base.modest() && a.Kind == Const {
		return g.Apply(op, g.Int(a.Lo-k), base)
	}
	return nil
}

// split takes an added constant off an Int.
func (n *Node) split() (*Node, int64) {
	if n.Is(plan.IAdd) && n.B.Kind == Const {
		return n.A, n.B.Lo
	}
	return n, 0
}

func (g *Graph) arithmetic(op plan.Op, a, b *Node) *Node {
	switch {
	case op == plan.TextToInt, op == plan.IAbs && a.Lo >= 0:
		return a
	case op == plan.IMin && a.Hi <= b.Lo, op == plan.IMax && a.Lo >= b.Hi:
		return a
	case op == plan.IMin && b.Hi <= a.Lo, op == plan.IMax && b.Lo >= a.Hi:
		return b
	case b == nil || b.Kind != Const || a.Kind == Const:
		return nil
	}
	k := b.Lo
	switch op {
	case plan.FAdd, plan.FSub, plan.IOr, plan.IXor, plan.IShr:
		if b.zero() {
			return a
		}
	case plan.IAdd:
		if base, j := a.split(); j != 0 {
			return g.Apply(op, base, g.Int(j+k))
		} else if k == 0 {
			return a
		}
	case plan.ISub:
		return g.Apply(plan.IAdd, a, g.Int(-k))
	case plan.IMul, plan.IDiv:
		if k == 1 {
			return a
		}
	case plan.IMod:
		if a.Lo >= 0 && a.Hi < k {
			return a
		}
	case plan.IShl:
		return g.Apply(plan.IMul, a, g.Int(1<<uint64(k)))
	}
	return nil
}

// Select returns a if cond holds, else b.
func (g *Graph) Select(cond, a, b *Node) *Node {
	switch {
	case cond == g.True || a == b:
		return a
	case cond == g.False:
		return b
	case cond.Is(plan.Not):
		return g.Select(cond.A, b, a)
	case a.Kind == Select && a.A == cond:
		return g.Select(cond, a.B, b)
	case b.Kind == Select && b.A == cond:
		return g.Select(cond, a, b.C)
	case a.Kind == Select && a.C == b:
		return g.Select(g.and(cond, a.A), a.B, b)
	}
	for range 2 {
		if n := g.masked(cond, a, b); n != nil {
			return n
		}
		cond, a, b = g.Not(cond), b, a
	}
	return g.intern(Term{Kind: Select, T: a.T, A: cond, B: a, C: b})
}

// masked turns a choice into logic or into a sum. A conditional count thus becomes
// a sum of terms that each look at one neighbour.
func (g *Graph) masked(cond, a, b *Node) *Node {
	switch {
	case a == g.True:
		return g.or(cond, b)
	case b == g.False:
		return g.and(cond, a)
	case a.Is(plan.Or) && a.A == b:
		return g.or(b, g.and(cond, a.B))
	case a.T == plan.Int && b.zero() && a == g.Int(1):
		return g.Apply(plan.BoolToInt, cond, nil)
	case a.Is(plan.BoolToInt) && b.zero():
		return g.Apply(plan.BoolToInt, g.and(cond, a.A), nil)
	case (a.Is(plan.IAdd) || a.Is(plan.FAdd)) && a.A == b:
		return g.Apply(a.Op, b, g.Select(cond, a.B, g.Const(a.T, 0)))
	}
	return nil
}
