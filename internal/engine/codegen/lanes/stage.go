package lanes

import (
	"slices"

	"github.com/orrery/orrery/internal/engine/codegen/lanes/flow"
	"github.com/orrery/orrery/internal/engine/codegen/wasm"
	"github.com/orrery/orrery/internal/plan"
	"github.com/orrery/orrery/plugin"
)

// A layer is a value that neighbours read from a cell, such as whether it is on fire.
// It is worked out once for each cell and staged, rather than once for each neighbour.
type layer struct {
	value *flow.Node // from the cell's own fields
	halo  *flow.Node // the constant that stands for it past the edge of a plane
	size  int        // bytes for each cell
	at    int        // of the first cell in a line
}

// mostLayers is where staging many values stops paying, and bare fields are staged instead.
const mostLayers = 8

// A sight says where a node looks: nowhere, at one offset, or further afield.
type sight struct {
	cells int // 0, 1, or 2 for more
	at    plugin.Offset
}

func sights(roots []*flow.Node) map[*flow.Node]sight {
	all := map[*flow.Node]sight{}
	for _, n := range flow.Reach(roots...) {
		var s sight
		switch n.Kind {
		case flow.Load, flow.Inside:
			s = sight{1, n.At}
		case flow.X, flow.Y:
			s.cells = 2
		}
		for _, a := range n.Args() {
			if other := all[a]; s.cells == 0 {
				s = other
			} else if other.cells > 0 && other != s {
				s = sight{cells: 2}
			}
		}
		all[n] = s
	}
	return all
}

// layered returns the turns with every look at a neighbour replaced by a look at a layer.
func (j *job) layered(bare bool) (turns []flow.Turn, layers []layer) {
	g, seen := j.graph, sights(j.roots())
	moved := func(inside *flow.Node, load func(*flow.Node) *flow.Node) func(*flow.Node) *flow.Node {
		return g.Rewriter(func(n *flow.Node) *flow.Node {
			switch n.Kind {
			case flow.Inside:
				return inside
			case flow.Load:
				return load(n)
			}
			return nil
		})
	}
	home := moved(g.True, func(n *flow.Node) *flow.Node { return g.Load(n.Column, plugin.Offset{}) })
	beyond := moved(g.False, func(n *flow.Node) *flow.Node { return g.Const(n.T, 0) })
	rewrite := g.Rewriter(func(n *flow.Node) *flow.Node {
		s := seen[n]
		if s.cells != 1 || s.at == (plugin.Offset{}) || bare && n.A != nil {
			return nil
		}
		l := layer{value: home(n), halo: beyond(n)}
		if j.Wrap {
			l.halo = l.value
		} else if l.halo.Kind != flow.Const {
			return nil
		}
		if !slices.Contains(layers, l) {
			layers = append(layers, l)
		}
		return l.read(g, slices.Index(layers, l), s.at)
	})
	turns = rewriteTurns(j.turns, rewrite)
	if len(layers) > mostLayers && !bare {
		return j.layered(true)
	}
	// What is staged anyway serves the cell itself too.
	return rewriteTurns(turns, g.Rewriter(func(n *flow.Node) *flow.Node {
		if i := slices.IndexFunc(layers, func(l layer) bool { return l.value == n }); i >= 0 && !n.Uniform {
			return layers[i].read(g, i, plugin.Offset{})
		}
		return nil
	})), layers
}

func (l layer) read(g *flow.Graph, index int, at plugin.Offset) *flow.Node {
	t := flow.Term{Kind: flow.Staged, T: l.value.T, Bits: uint64(index), At: at}
	return g.Leaf(t, min(l.value.Lo, l.halo.Lo), max(l.value.Hi, l.halo.Hi))
}

func rewriteTurns(turns []flow.Turn, rewrite func(*flow.Node) *flow.Node) []flow.Turn {
	var rewritten []flow.Turn
	for _, turn := range turns {
		roots := turn.Roots()
		for i, n := range roots {
			roots[i] = rewrite(n)
		}
		rewritten = append(rewritten, flow.Turn{Values: roots[:len(turn.Values)], Faults: roots[len(turn.Values):]})
	}
	return rewritten
}

// layOutLayers gives each layer its place in a line, and returns the bytes of one.
func (v *vectorKernel) layOutLayers() (lineBytes int) {
	for i := range v.layers {
		l := &v.layers[i]
		l.size = fit(l.value.T, min(l.value.Lo, l.halo.Lo), max(l.value.Hi, l.halo.Hi))
		l.at = lineBytes + v.haloBytes(l)
		lineBytes = l.at + roundUp(v.job.Width*l.size, vectorBytes) + v.haloBytes(l)
	}
	return lineBytes
}

func (v *vectorKernel) haloBytes(l *layer) int { return roundUp(v.reach.X*l.size, vectorBytes) }

func (v *vectorKernel) stageRow(y, line wasm.Local) {
	var values []*flow.Node
	for _, l := range v.layers {
		values = append(values, l.value)
	}
	v.row(y, line, values, func(b *block) {
		var tasks []task
		for _, l := range v.layers {
			tasks = append(tasks, task{l.size, func(part int) {
				b.Get(b.lineBase(l.size))
				b.push(l.value, l.size, part)
				b.Mem(wasm.V128Store, uint32(l.at+part*vectorBytes))
			}})
		}
		b.window = v.strip.lineBytes
		b.run(tasks)
	})
	for _, l := range v.layers {
		end := l.at + v.Width*l.size
		for i := 0; i < v.haloBytes(&l); i += vectorBytes {
			v.stageHalo(l, line, end+i, l.at+i)
			v.stageHalo(l, line, l.at-vectorBytes-i, end-vectorBytes-i)
		}
	}
}

// stageHalo fills one vector of halo: on a torus, from the other end of the row.
func (v *vectorKernel) stageHalo(l layer, line wasm.Local, to, from int) {
	v.Get(line)
	if v.Wrap {
		v.Get(line).Mem(wasm.V128Load, uint32(from))
	} else {
		v.constant(l.halo, l.size)
	}
	v.Mem(wasm.V128Store, uint32(to))
}

func (v *vectorKernel) stageBlank(line wasm.Local) {
	for _, l := range v.layers {
		v.repeat(v.Width*l.size+2*v.haloBytes(&l), vectorBytes, func(i wasm.Local) {
			v.Get(line).Get(i).Op(wasm.I32Add)
			v.constant(l.halo, l.size)
			v.Mem(wasm.V128Store, uint32(l.at-v.haloBytes(&l)))
		})
	}
}

// constant pushes a constant node. A true Bool is all ones.
func (f *frame) constant(n *flow.Node, size int) {
	if n.T == plan.Bool {
		f.splat(-n.Bits, size)
	} else {
		f.splat(n.Bits, size)
	}
}
