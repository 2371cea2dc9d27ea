// Package circuit turns truth tables over nearby cells into small circuits of
// bitwise gates. Only the table counts, so a rule's wording cannot slow it down.
package circuit

// Op is what a gate does.
type Op uint8

// The gates.
const (
	Zero Op = iota
	One
	Read // gives Input
	And
	AndNot // A and not B
	Or
	Xor
)

// An Input is one truth field of the cell at an offset.
type Input struct{ Field, X, Y int }

// A Wire is the output of a gate, as an index into Net.Gates.
type Wire int

// The wires that every net starts with.
const (
	Low Wire = iota
	High
)

// A Gate works on wires that come before its own.
type Gate struct {
	Op    Op
	A, B  Wire
	Input Input
}

// A Net holds gates, never the same one twice.
type Net struct {
	Gates []Gate
	wires map[Gate]Wire
}

// NewNet returns a net with only Low and High.
func NewNet() *Net {
	return &Net{Gates: []Gate{{Op: Zero}, {Op: One}}, wires: map[Gate]Wire{{Op: Zero}: Low, {Op: One}: High}}
}

func (n *Net) add(g Gate) Wire {
	if (g.Op == And || g.Op == Or || g.Op == Xor) && g.A > g.B {
		g.A, g.B = g.B, g.A
	}
	w, ok := n.wires[g]
	if !ok {
		w = Wire(len(n.Gates))
		n.Gates, n.wires[g] = append(n.Gates, g), w
	}
	return w
}

func (n *Net) gate(op Op, a, b Wire) Wire { return n.add(Gate{Op: op, A: a, B: b}) }

// mux gives high where choice is set, and low elsewhere.
func (n *Net) mux(choice, high, low Wire) Wire {
	switch {
	case high == low:
		return low
	case high == High && low == Low:
		return choice
	case low == Low:
		return n.gate(And, high, choice)
	case high == Low:
		return n.gate(AndNot, low, choice)
	case high == High:
		return n.gate(Or, low, choice)
	}
	return n.gate(Xor, low, n.gate(And, n.gate(Xor, high, low), choice))
}

// sum adds two or three bits. Three begin as their first two would, so that both can share gates.
func (n *Net) sum(bits []Wire) (low, carry Wire) {
	low, carry = n.gate(Xor, bits[0], bits[1]), n.gate(And, bits[0], bits[1])
	if len(bits) == 2 {
		return low, carry
	}
	return n.gate(Xor, low, bits[2]), n.gate(Or, carry, n.gate(And, low, bits[2]))
}

// Needs lists the wires that some outputs need, themselves included, in order.
func (n *Net) Needs(outputs ...Wire) []Wire {
	needed := make([]bool, len(n.Gates))
	for _, w := range outputs {
		needed[w] = true
	}
	for w := len(n.Gates) - 1; w >= 0; w-- {
		if g := n.Gates[w]; needed[w] && g.Op > Read {
			needed[g.A], needed[g.B] = true, true
		}
	}
	var list []Wire
	for w, is := range needed {
		if is {
			list = append(list, Wire(w))
		}
	}
	return list
}

// Lowered returns the same output for the cell some rows further down.
// Whatever the two have in common, such as the sum of a row, is shared.
func (n *Net) Lowered(output Wire, rows int) Wire {
	moved := make([]Wire, len(n.Gates))
	for _, w := range n.Needs(output) {
		g := n.Gates[w]
		g.A, g.B = moved[g.A], moved[g.B]
		if g.Op == Read {
			g.Input.Y += rows
		}
		moved[w] = n.add(g)
	}
	return moved[output]
}
