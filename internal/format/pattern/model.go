package pattern

import (
	"fmt"
	"strings"

	"github.com/orrery/orrery/ir"
)

// Model implements [plugin.Runnable]. A rule that the user gives replaces the
// file's, but keeps the file's grid unless it has a suffix of its own.
func (p *pattern) Model(title string, params map[string]string) (*ir.Model, error) {
	written := p.rule
	if typed, ok := params["rule"]; ok {
		written = strings.Trim(typed, " \t\"'")
	}
	r, g, err := p.ruleAndGrid(written)
	if err != nil {
		return nil, fmt.Errorf("cannot run the rule %.60q: %w (--set rule=… gives another)", written, err)
	}
	g = g.sized([2]int{p.Width, p.Height})

	b := ir.NewBuilder(title)
	b.About = fmt.Sprintf("A pattern under the rule %s.", written)
	// On a torus under three cells wide, a cell is its neighbour's neighbour
	// twice over, and neighbors() lists each only once.
	narrow := min(g.size[0], g.size[1]) < 3
	least := ir.Int(3)
	if narrow {
		least = ir.Int(1)
	}
	width, height := b.Param("width", g.size[0]), b.Param("height", g.size[1])
	width.Min, width.About = &least, "Columns of the grid."
	height.Min, height.About = &least, "Rows of the grid."
	wrap := b.Param("wrap", !g.plane)
	wrap.About = "Whether the grid is a torus."
	fixed := b.Param("rule", written)
	fixed.Fixed, fixed.About = true, "Such as B3/S23, 345/2/4, B2-a/S12 or WireWorld."

	state := ir.Field{Name: "state", Type: ir.U8, Default: ir.Of(0), Input: b.Input("pattern").Name, Column: "value"}
	cell := ir.Local("cell")
	occupied := ir.Binary(cell.Attr("state"), "!=", 0)
	if r.states == 2 {
		state.Type, state.Default, occupied = ir.Inferred, ir.Of(false), cell.Attr("state")
	}
	cells := b.Cells("cells", b.Grid(width, height, wrap), state)
	b.Rule(cells, b.Func("step", "me").Does(stepWriter{r, b, cells, narrow}.body()...))
	b.Metric("population", b.Func("population").Does(ir.Return(ir.Call("sum", ir.Each(occupied, cell, cells)))))
	b.Show(cells, "state", r.palette()...)
	return b.Model()
}

func (p *pattern) ruleAndGrid(written string) (*rule, grid, error) {
	r, err := parseRule(written)
	if err != nil {
		return nil, grid{}, err
	}
	if p.highest >= r.states {
		return nil, grid{}, fmt.Errorf("its states are 0 to %d, and the pattern has a cell in state %d", r.states-1, p.highest)
	}
	if !strings.Contains(written, ":") {
		written = p.rule
	}
	g, err := gridOf(written)
	return r, g, err
}

// palette gives a colour for each state.
func (r *rule) palette() []string {
	const dark, bright = "#10141c", "#f2f4f8"
	if r.wireWorld {
		return []string{dark, "#58b4ff", bright, "#c8782a"}
	}
	colors := []string{dark, bright}
	// The dying fade like embers.
	hot, cold := [3]int{0xff, 0xb0, 0x3a}, [3]int{0x5a, 0x1e, 0x46}
	last := max(r.states-3, 1)
	for age := range r.states - 2 {
		mix := func(i int) int { return hot[i] + (cold[i]-hot[i])*age/last }
		colors = append(colors, fmt.Sprintf("#%02x%02x%02x", mix(0), mix(1), mix(2)))
	}
	return colors
}
