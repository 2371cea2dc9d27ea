package lanes

import (
	"cmp"
	"slices"

	"github.com/orrery/orrery/internal/engine/codegen/lanes/circuit"
	"github.com/orrery/orrery/internal/engine/codegen/lanes/flow"
	"github.com/orrery/orrery/internal/plan"
	"github.com/orrery/orrery/plugin"
)

const (
	mostInputs = 13
	// mostTableWork bounds the nodes evaluated for one truth table.
	mostTableWork = 1 << 20
	// widestShift is how far along a row a circuit may look: its halo is one byte.
	widestShift = 7
)

// onlyTruth reports whether all that the rule reads and writes of its cells is truth values.
func (j *job) onlyTruth() bool {
	for _, n := range flow.Reach(j.roots()...) {
		switch n.Kind {
		case flow.World, flow.Clock, flow.X, flow.Y:
			return false
		case flow.Load, flow.Inside:
			if n.T != plan.Bool || max(n.At.X, -n.At.X) > widestShift {
				return false
			}
		}
	}
	return !slices.ContainsFunc(j.writes, func(c *plan.Column) bool { return c.Storage != plan.Truth })
}

// loadsOf lists the loads that a node needs, by field, row and column.
func loadsOf(n *flow.Node) []*flow.Node {
	loads := slices.DeleteFunc(flow.Reach(n), func(n *flow.Node) bool { return n.Kind != flow.Load })
	slices.SortFunc(loads, func(a, b *flow.Node) int {
		return cmp.Or(a.Column.Index-b.Column.Index, a.At.Y-b.At.Y, a.At.X-b.At.X)
	})
	return loads
}

// truthTable gives a Bool of nothing but some loads, for each case: load k is bit k of the case.
func truthTable(root *flow.Node, loads []*flow.Node) []byte {
	type step struct {
		node    *flow.Node
		a, b, c int
	}
	words, place := make([]uint64, len(loads)+1), map[*flow.Node]int{nil: len(loads)}
	for k, n := range loads {
		place[n] = k
	}
	var steps []step
	nodes := flow.Reach(root)
	for _, n := range nodes {
		if n.Kind == flow.Const {
			place[n], words = len(words), append(words, n.Bits)
		}
	}
	first := len(words)
	for _, n := range nodes {
		if n.A != nil {
			place[n], words = len(words), append(words, 0)
			steps = append(steps, step{n, place[n.A], place[n.B], place[n.C]})
		}
	}
	table, result := make([]byte, 1<<len(loads)), place[root]
	for row := range table {
		for k := range loads {
			words[k] = uint64(row >> k & 1)
		}
		for i, s := range steps {
			words[first+i] = s.node.Eval(words[s.a], words[s.b], words[s.c])
		}
		table[row] = byte(words[result])
	}
	return table
}

// assume rewrites a node for a cell that lacks some neighbours. If dead, they are there but false.
func (j *job) assume(n *flow.Node, missing func(plugin.Offset) bool, dead bool) *flow.Node {
	g := j.graph
	return g.Rewriter(func(n *flow.Node) *flow.Node {
		switch {
		case n.Kind == flow.Inside && (dead || !missing(n.At)):
			return g.True
		case (n.Kind == flow.Inside || n.Kind == flow.Load) && missing(n.At):
			return g.False
		}
		return nil
	})(n)
}

// A margin is how many cells lie before and after one along an axis.
type margin struct{ before, after int }

func (m margin) lacks(d int) bool { return d < -m.before || d > m.after }

// margins lists the margins of the cells along an axis, as far as they can see.
func margins(length, reach int) []margin {
	var list []margin
	for i := 0; i < length; i++ {
		list = append(list, margin{min(i, reach), min(length-1-i, reach)})
		if i == reach {
			i = max(i, length-1-reach)
		}
	}
	return list
}

// edgesAreDead proves that to a Bool, a neighbour past any edge is as one that is false.
func (j *job) edgesAreDead(n *flow.Node) bool {
	reach, size, work := reachOf(n), len(flow.Reach(n)), 0
	for _, across := range margins(j.Width, reach.X) {
		for _, down := range margins(j.Height, reach.Y) {
			missing := func(at plugin.Offset) bool { return across.lacks(at.X) || down.lacks(at.Y) }
			same := j.graph.Apply(plan.Eq, j.assume(n, missing, false), j.assume(n, missing, true))
			loads := loadsOf(same)
			work += size + len(flow.Reach(same))<<len(loads)
			if work > mostTableWork || slices.Contains(truthTable(same, loads), 0) {
				return false
			}
		}
	}
	return true
}

// reachOf returns how far some nodes look along each axis.
func reachOf(roots ...*flow.Node) plugin.Offset {
	var reach plugin.Offset
	for _, n := range flow.Reach(roots...) {
		reach = plugin.Offset{X: max(reach.X, n.At.X, -n.At.X), Y: max(reach.Y, n.At.Y, -n.At.Y)}
	}
	return reach
}

// tabulate returns the truth table of a Bool, which holds at the edges too, or nil.
func (j *job) tabulate(n *flow.Node) ([]circuit.Input, []byte) {
	if k := len(loadsOf(n)); k > mostInputs || len(flow.Reach(n))<<k > mostTableWork {
		return nil, nil
	}
	n = j.graph.Bake(n, j.Param)
	if !j.Wrap && !j.edgesAreDead(n) {
		return nil, nil
	}
	n = j.assume(n, func(plugin.Offset) bool { return false }, true)
	loads := loadsOf(n)
	inputs := make([]circuit.Input, len(loads))
	for k, load := range loads {
		inputs[k] = circuit.Input{Field: load.Column.Index, X: load.At.X, Y: load.At.Y}
	}
	return inputs, truthTable(n, loads)
}
