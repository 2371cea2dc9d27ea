package lanes

import (
	"slices"

	"github.com/orrery/orrery/internal/engine/codegen/lanes/flow"
	"github.com/orrery/orrery/internal/engine/codegen/wasm"
	"github.com/orrery/orrery/internal/plan"
	"github.com/orrery/orrery/plugin"
)

// Staging a layer that is hardly more than a field only copies it, and waits for memory
// while doing so. A direct kernel reads such neighbours where they lie. Each end of a row
// then gets a block of its own, and fields count as 0 past the edge of a plane.

const (
	// endCells is the cells in the block at each end of a row, and so the furthest look sideways.
	endCells = narrowestRow
	// mostSources bounds the rows read at once: each takes a register and a bounds check.
	mostSources = 6
	// mostRetests is how many comparisons for each cell cost less than staging their result.
	mostRetests = 9
)

// A source is the row of a column that lies dy below the one being worked out.
type source struct {
	column *plan.Column
	dy     int
}

// goDirect does away with the layers, if that pays.
func (v *vectorKernel) goDirect() {
	g := v.job.graph
	if v.job.Width < 4*endCells || v.reach.X > endCells || v.weight(v.roots()) > unrolledVectors {
		return
	}
	var sources []source
	suits, retests := true, 0
	turns := rewriteTurns(v.turns, g.Rewriter(func(n *flow.Node) *flow.Node {
		if n.Kind != flow.Staged {
			return nil
		}
		l := v.layers[n.Bits]
		c := fieldOf(l.value)
		if c == nil || !v.job.Wrap && withField(g, l.value, g.Const(c.Type(), 0)).Bits != l.halo.Bits {
			suits = false
			return n
		}
		if s := (source{c, n.At.Y}); !slices.Contains(sources, s) {
			sources = append(sources, s)
		}
		if l.value.Kind != flow.Load {
			retests++
		}
		return withField(g, l.value, g.Load(c, n.At))
	}))
	if suits && len(sources) > 0 && len(sources) <= mostSources && retests <= mostRetests {
		v.turns, v.layers, v.sources = turns, nil, sources
		v.pairRows()
	}
}

// pairRows makes the turn do the row below its own too, if that pays: the two share
// a third of their loads. Fields wider than a byte wait on memory, and lose by it.
// The values of the lower row follow those of the upper.
func (v *vectorKernel) pairRows() {
	g, sources := v.job.graph, slices.Clone(v.sources)
	suits := len(v.turns) == 1 && v.job.Height%2 == 0 && v.reach.Y > 0 && 2*v.weight(v.roots()) <= unrolledVectors &&
		!slices.ContainsFunc(v.job.writes, func(c *plan.Column) bool { return c.Storage == plan.Truth })
	lower := rewriteTurns(v.turns, g.Rewriter(func(n *flow.Node) *flow.Node {
		if n.Kind != flow.Load {
			suits = suits && (n.A != nil || n.Uniform || n.Kind == flow.X)
			return nil
		}
		suits = suits && storageBytes[n.Column.Storage] == 1 && slices.Contains(v.sources, source{n.Column, n.At.Y})
		if s := (source{n.Column, n.At.Y + 1}); !slices.Contains(sources, s) {
			sources = append(sources, s)
		}
		return g.Load(n.Column, plugin.Offset{X: n.At.X, Y: n.At.Y + 1})
	}))[0]
	if upper := v.turns[0]; suits && len(sources) <= mostSources {
		v.turns[0] = flow.Turn{Values: slices.Concat(upper.Values, lower.Values), Faults: slices.Concat(upper.Faults, lower.Faults)}
		v.sources, v.rowsAtOnce = sources, 2
	}
}

// fieldOf returns the column of a value that is a field in whole lanes, or a test of a
// byte for one value. For any other it returns nil.
func fieldOf(n *flow.Node) *plan.Column {
	if n.Is(plan.BoolToInt) {
		n = n.A
	}
	switch {
	case n.Kind == flow.Load && n.Column.Storage != plan.Truth && n.Column.Storage != plan.F32:
		return n.Column
	case n.Is(plan.Eq) && n.A.Kind == flow.Load && storageBytes[n.A.Column.Storage] == 1 && n.B.Kind == flow.Const:
		return n.A.Column
	}
	return nil
}

// withField returns a value of one field, with another node in the place of that field.
func withField(g *flow.Graph, value, field *flow.Node) *flow.Node {
	return g.Rewriter(func(n *flow.Node) *flow.Node {
		if n.Kind == flow.Load {
			return field
		}
		return nil
	})(value)
}

// blankBytes is the scratch memory that stands for a row past the edge of a plane.
func (v *vectorKernel) blankBytes() (bytes int) {
	for _, s := range v.sources {
		if !v.job.Wrap && s.dy != 0 {
			bytes = max(bytes, roundUp(v.job.Width*storageBytes[s.column.Storage], vectorBytes))
		}
	}
	return bytes
}

// locate returns the address of a source for row y.
func (v *vectorKernel) locate(s source, y wasm.Local) wasm.Local {
	if v.Get(y); s.dy != 0 && v.Wrap {
		v.with(wasm.I32Add, s.dy%v.Height+v.Height)
		v.with(wasm.I32RemU, v.Height)
	} else if s.dy != 0 {
		v.I32(int32(s.dy)).Op(wasm.I32Add)
	}
	row := v.keep(wasm.I32)
	v.Get(row).U32(uint32(v.Width * storageBytes[s.column.Storage])).Op(wasm.I32Mul).Get(v.fronts[s.column]).Op(wasm.I32Add)
	address := v.keep(wasm.I32)
	if !v.Wrap && s.dy != 0 {
		v.Get(row).U32(uint32(v.Height)).Op(wasm.I32GeU).If()
		v.repeat(v.blankBytes(), vectorBytes, func(i wasm.Local) {
			v.Get(scratchParam).Get(i).Op(wasm.I32Add)
			v.splat(0, 8)
			v.Mem(wasm.V128Store, 0)
		})
		v.Get(scratchParam).Set(address).End()
	}
	return address
}

// A view is how a block of a direct kernel sees its sources.
type view struct {
	rows map[source]wasm.Local
	// origin is the x that addresses count from. The block starts lead cells after
	// it, and may read extent cells from it.
	origin       wasm.Local
	lead, extent int
}

// directRow does a row from left to right: one end, the middle, and the other end.
func (v *vectorKernel) directRow(y wasm.Local, t flow.Turn) {
	rows := map[source]wasm.Local{}
	for _, s := range v.sources {
		rows[s] = v.locate(s, y)
	}
	work := func(cells int, origin wasm.Local, lead, extent int) {
		v.Get(origin).U32(uint32(lead)).Op(wasm.I32Add)
		b := v.blockAt(cells, v.keep(wasm.I32), y)
		b.view = view{rows, origin, lead, extent}
		b.turn(t)
	}
	v.I32(0)
	start, middle := v.keep(wasm.I32), v.Width-2*endCells
	cells := v.span(t.Roots(), middle)
	work(endCells, start, 0, v.Width)
	v.cover(middle, cells, func(x wasm.Local) { work(cells, x, endCells, cells+2*endCells) })
	work(endCells, start, v.Width-endCells, v.Width)
}

// loadDirect loads a vector of a source. Only a block at an end of a row, whose extent
// is the whole row, reaches outside.
func (b *block) loadDirect(row wasm.Local, n *flow.Node, part int) {
	size := storageBytes[n.Column.Storage]
	at, end := (b.lead+n.At.X)*size+part*vectorBytes, b.extent*size
	base := b.base(buffer{row, size}, b.origin, end)
	load := func(at int) {
		if b.Wrap || at >= 0 && at < end {
			b.loadOnce(base, (at+end)%end)
		} else {
			b.splat(0, 8)
		}
	}
	seam := end
	if at < 0 {
		seam = 0
	}
	if at >= seam || at+vectorBytes <= seam {
		load(at)
		return
	}
	var picks [vectorBytes]byte
	for i := range picks {
		picks[i] = byte(at + i - (seam - vectorBytes))
	}
	load(seam - vectorBytes)
	load(seam)
	b.Shuffle(picks)
}
