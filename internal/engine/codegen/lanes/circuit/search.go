package circuit

// searchWires is the most wires whose truth table fits a word.
const searchWires = 6

// A partial is a truth table in which only the rows of care matter. on lies within care.
type partial struct{ on, care uint64 }

// rowsWith[k] has the rows in which wire k is set.
var rowsWith = [searchWires]uint64{
	0xaaaaaaaaaaaaaaaa, 0xcccccccccccccccc, 0xf0f0f0f0f0f0f0f0, 0xff00ff00ff00ff00, 0xffff0000ffff0000, 0xffffffff00000000,
}

func (p partial) not() partial { return partial{p.care &^ p.on, p.care} }

// halves returns the table with wire k set and with it clear, both in the rows where it is clear.
func (p partial) halves(k int) (high, low partial) {
	set, shift := rowsWith[k], 1<<k
	return partial{p.on & set >> shift, p.care & set >> shift}, partial{p.on &^ set, p.care &^ set}
}

// join returns one table that serves for both, if they never disagree.
func (p partial) join(q partial) (partial, bool) {
	return partial{p.on | q.on, p.care | q.care}, (p.on^q.on)&p.care&q.care == 0
}

// A formula is a gate over formulas, or with Read the wire numbered wire.
type formula struct {
	op    Op
	a, b  *formula
	wire  int
	gates int
}

func combine(op Op, a, b *formula) *formula {
	return &formula{op: op, a: a, b: b, gates: a.gates + b.gates + 1}
}

// A search finds short formulas by splitting on each wire in turn. It keeps what it has found.
type search map[partial]*formula

func (s search) shortest(p partial) *formula {
	switch {
	case s[p] != nil:
		return s[p]
	case p.on == 0:
		return &formula{op: Zero}
	case p.on == p.care:
		return &formula{op: One}
	}
	var best *formula
	for k := range searchWires {
		if p.care&rowsWith[k] == 0 {
			continue
		}
		for _, f := range s.splits(p, k) {
			if best == nil || f.gates < best.gates {
				best = f
			}
		}
	}
	s[p] = best
	return best
}

// splits lists ways to say p in which only the top gates use wire k.
func (s search) splits(p partial, k int) []*formula {
	wire := &formula{op: Read, wire: k}
	high, low := p.halves(k)
	if both, ok := high.join(low); ok {
		return []*formula{s.shortest(both)}
	}
	switch {
	case high.on == high.care && low.on == 0:
		return []*formula{wire}
	case low.on == 0:
		return []*formula{combine(And, wire, s.shortest(high)), combine(AndNot, wire, s.shortest(high.not()))}
	case high.on == 0:
		return []*formula{combine(AndNot, s.shortest(low), wire)}
	case high.on == high.care:
		return []*formula{combine(Or, wire, s.shortest(low))}
	}
	if both, ok := high.not().join(low); ok {
		return []*formula{combine(Xor, wire, s.shortest(both))}
	}
	// Either half, corrected where the other differs from it.
	l, h := s.shortest(low), s.shortest(high)
	return []*formula{
		combine(Xor, l, combine(And, wire, s.shortest(partial{(high.on ^ l.table()) & high.care, high.care}))),
		combine(Xor, h, combine(AndNot, s.shortest(partial{(low.on ^ h.table()) & low.care, low.care}), wire)),
		combine(Or, combine(And, wire, h), combine(AndNot, l, wire)),
	}
}

func (f *formula) table() uint64 {
	switch f.op {
	case Zero:
		return 0
	case One:
		return ^uint64(0)
	case Read:
		return rowsWith[f.wire]
	}
	return f.op.apply(f.a.table(), f.b.table())
}

// apply works a gate of two wires on 64 cases at once.
func (op Op) apply(a, b uint64) uint64 {
	switch op {
	case And:
		return a & b
	case AndNot:
		return a &^ b
	case Or:
		return a | b
	}
	return a ^ b
}

// build adds the gates of a short formula for p over some wires.
func (n *Net) build(s search, p partial, wires []Wire) Wire {
	var add func(*formula) Wire
	add = func(f *formula) Wire {
		switch f.op {
		case Zero:
			return Low
		case One:
			return High
		case Read:
			return wires[f.wire]
		}
		return n.gate(f.op, add(f.a), add(f.b))
	}
	return add(s.shortest(p))
}
