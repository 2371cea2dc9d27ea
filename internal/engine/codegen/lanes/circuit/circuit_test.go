package circuit

import (
	"math/bits"
	"math/rand/v2"
	"testing"
)

func moore() []Input {
	var inputs []Input
	for i := range 9 {
		inputs = append(inputs, Input{X: i%3 - 1, Y: i/3 - 1})
	}
	return inputs
}

// lifeLike tabulates the rule in which bit n of birth or survival is the fate with n neighbours.
func lifeLike(birth, survival int) []byte {
	table := make([]byte, 512)
	for i := range table {
		table[i] = byte([]int{birth, survival}[i>>4&1] >> bits.OnesCount(uint(i&^16)) & 1)
	}
	return table
}

func check(t *testing.T, table []byte) (*Net, Wire) {
	t.Helper()
	n := NewNet()
	w := n.Synthesize(moore(), table)
	needs, values := n.Needs(w), make([]uint64, len(n.Gates))
	for row, want := range table {
		for _, v := range needs {
			switch g := n.Gates[v]; g.Op {
			case Zero, One:
				values[v] = uint64(v)
			case Read:
				values[v] = uint64(row >> (3*g.Input.Y + g.Input.X + 4) & 1)
			default:
				values[v] = g.Op.apply(values[g.A], values[g.B])
			}
		}
		if values[w] != uint64(want) {
			t.Fatalf("case %09b gives %d, want %d", row, values[w], want)
		}
	}
	return n, w
}

func TestCircuitsGiveTheirTables(t *testing.T) {
	luck := rand.New(rand.NewPCG(1, 2))
	for range 100 {
		check(t, lifeLike(luck.IntN(512), luck.IntN(512)))
		table, used := make([]byte, 512), luck.IntN(512)
		for i := range table {
			table[i] = byte(luck.IntN(2))
			table[i] = table[i&used]
		}
		check(t, table)
	}
}

func TestLifeLikeRulesTakeFewGatesForEachRow(t *testing.T) {
	for name, rule := range map[string][2]int{
		"Life": {0b1000, 0b1100}, "HighLife": {0b1001000, 0b1100}, "Day & Night": {0b111001000, 0b111011000},
	} {
		n, w := check(t, lifeLike(rule[0], rule[1]))
		if gates := n.stride(w); gates > 33 {
			t.Errorf("%s takes %d gates and reads", name, gates)
		} else {
			t.Log(name, gates)
		}
	}
}
