package circuit

import (
	"cmp"
	"math/bits"
	"slices"
)

// Synthesize returns a wire that gives table[i], a 0 or a 1, when input k is bit k of i.
func (n *Net) Synthesize(inputs []Input, table []byte) Wire {
	reads := make([]Wire, len(inputs))
	for k, in := range inputs {
		reads[k] = n.add(Gate{Op: Read, Input: in})
	}
	s := search{}
	best := n.diagram(s, reads, table, map[string]Wire{})
	relevant, alike := symmetry(len(inputs), table)
	counts := []uint{alike}
	if bits.OnesCount(relevant&^alike) == 1 {
		counts = append(counts, relevant) // a count that takes the cell in may decode in fewer gates
	}
	for _, counted := range counts {
		digits := n.count(pick(reads, counted))
		others := relevant &^ alike
		if len(digits)+bits.OnesCount(others) > searchWires {
			continue
		}
		w := n.build(s, countTable(table, counted, others, len(digits)), append(digits, pick(reads, others)...))
		if n.stride(w) < n.stride(best) {
			best = w
		}
	}
	return best
}

// stride is how many gates one more row costs, once the rows above it are done.
func (n *Net) stride(w Wire) int {
	if len(n.Needs(w)) > 200 {
		return len(n.Needs(w))
	}
	second := n.Lowered(w, 1)
	third := n.Lowered(w, 2)
	return len(n.Needs(w, second, third)) - len(n.Needs(w, second))
}

func pick(wires []Wire, set uint) []Wire {
	var picked []Wire
	for k, w := range wires {
		if set>>k&1 != 0 {
			picked = append(picked, w)
		}
	}
	return picked
}

// symmetry returns the inputs that matter, and the most of them of which only the count does.
func symmetry(inputs int, table []byte) (relevant, alike uint) {
	// unchanged reports whether flipping some bits, in the rows where just one is set, changes nothing.
	unchanged := func(flip int) bool {
		for i, v := range table {
			if i&flip == flip&-flip && table[i^flip] != v {
				return false
			}
		}
		return true
	}
	for j := range inputs {
		if unchanged(1 << j) {
			continue
		}
		relevant |= 1 << j
		class := uint(1) << j
		for k := j + 1; k < inputs && alike>>j&1 == 0; k++ {
			if unchanged(1<<j | 1<<k) {
				class |= 1 << k
			}
		}
		if bits.OnesCount(class) > bits.OnesCount(alike) {
			alike = class
		}
	}
	return relevant, alike
}

// count returns the binary digits of how many reads are set, lowest first.
// It adds along each row first, so that the rows above and below can use the same sums.
func (n *Net) count(reads []Wire) []Wire {
	input := func(w Wire) Input { return n.Gates[w].Input }
	slices.SortFunc(reads, func(v, w Wire) int {
		a, b := input(v), input(w)
		return cmp.Or(a.Field-b.Field, a.Y-b.Y, b.X*b.X-a.X*a.X, a.X-b.X)
	})
	var column, carries, digits []Wire
	for rest := reads; len(rest) > 0; {
		run := 1
		for run < min(3, len(rest)) && input(rest[run]).Y == input(rest[0]).Y {
			run++
		}
		low := rest[0]
		if run > 1 {
			var carry Wire
			low, carry = n.sum(rest[:run])
			carries = append(carries, carry)
		}
		column, rest = append(column, low), rest[run:]
	}
	for range bits.Len(uint(len(reads))) {
		for len(column) > 1 {
			run := min(3, len(column))
			low, carry := n.sum(column[:run])
			column, carries = append(column[run:], low), append(carries, carry)
		}
		digits, column, carries = append(digits, column[0]), carries, nil
	}
	return digits
}

// countTable restates a table over the digits of a count and then the other inputs.
func countTable(table []byte, counted, others uint, digits int) partial {
	var p partial
	for i, v := range table {
		row, place := bits.OnesCount(uint(i)&counted), digits
		for rest := others; rest != 0; rest, place = rest&(rest-1), place+1 {
			row |= i >> bits.TrailingZeros(rest) & 1 << place
		}
		p.on, p.care = p.on|uint64(v)<<row, p.care|1<<row
	}
	return p
}

// diagram builds a decision diagram, with a searched formula at each leaf.
func (n *Net) diagram(s search, reads []Wire, table []byte, built map[string]Wire) Wire {
	w, ok := built[string(table)]
	if ok {
		return w
	}
	if last, half := len(reads)-1, len(table)/2; len(reads) > 3 {
		w = n.mux(reads[last], n.diagram(s, reads[:last], table[half:], built), n.diagram(s, reads[:last], table[:half], built))
	} else {
		w = n.build(s, countTable(table, 0, uint(len(table)-1), 0), reads)
	}
	built[string(table)] = w
	return w
}
