package figure

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/orrery/orrery/internal/suggest"
	"github.com/orrery/orrery/internal/sweep"
	"github.com/orrery/orrery/ir"
)

// mostMarks is the most points on a line that each get a mark.
const mostMarks = 45

// A group is the rows that agree in some columns.
type group struct {
	label string
	rows  []int
}

// split returns the groups in the order of their values. A row that lacks one is in none.
func split(rows int, by []*column) []group {
	order := make([]int, 0, rows)
	for row := range rows {
		if !slices.ContainsFunc(by, func(c *column) bool { return math.IsNaN(c.values[row]) }) {
			order = append(order, row)
		}
	}
	compare := func(a, b int) int {
		for _, c := range by {
			if sign := cmp.Compare(c.values[a], c.values[b]); sign != 0 {
				return sign
			}
		}
		return 0
	}
	slices.SortStableFunc(order, compare)
	var groups []group
	for i, row := range order {
		if i == 0 || compare(order[i-1], row) != 0 {
			var parts []string
			for _, c := range by {
				parts = append(parts, c.name+" = "+c.label(c.values[row]))
			}
			groups = append(groups, group{label: strings.Join(parts, ", ")})
		}
		last := &groups[len(groups)-1]
		last.rows = append(last.rows, row)
	}
	return groups
}

func (f *Figure) addCurves(c *choice, groups []group) error {
	sets := slices.Collect(slices.Chunk(c.y, 1))
	if c.together {
		sets = [][]*column{c.y}
	}
	overlay, err := newOverlay(f.options, c)
	if err != nil {
		return err
	}
	for _, ys := range sets {
		for _, x := range c.x {
			p := &panel{x: newAxis(x, f.options.LogX), y: axis{title: strings.Join(namesOf(ys), ", "), log: f.options.LogY}}
			for i, y := range ys {
				for j, g := range groups {
					e := look(i+j, len(ys)*len(groups))
					if e.label = g.label; c.together {
						e.label = y.name
					}
					p.add(f.newCurve(p, e, x, y, g.rows))
				}
			}
			p.dodge()
			if overlay != nil && p.x.used {
				overlay.addTo(p, x, ys)
			}
			f.panels = append(f.panels, p)
		}
	}
	return nil
}

func (f *Figure) newCurve(p *panel, e entry, x, y *column, rows []int) curve {
	c := curve{entry: e}
	for _, row := range rows {
		if p.x.shows(x.values[row]) && p.y.shows(y.values[row]) {
			c.points = append(c.points, estimate{x: x.values[row], y: y.values[row]})
		} else {
			f.skipped[row] = true
		}
	}
	if f.Kind == Means {
		c.points = means(c.points)
	}
	few := len(c.points) <= mostMarks && !f.options.Observed && !isClock(x.name)
	// A reference of two points is a level or a threshold, and one of more a curve.
	compared := f.options.Reference != nil && len(f.options.Reference.Columns[0].Values) > 2
	switch {
	case f.Kind == Scatter:
		c.style = marked
	case p.x.categories != nil || len(c.points) == 1 || compared && few:
		c.style = marked | barred // the reference is then the only line
	case few:
		c.style = joined | marked
	default:
		c.style = joined
	}
	return c
}

// means returns one estimate for each x, with Student's interval.
func means(points []estimate) []estimate {
	slices.SortStableFunc(points, func(a, b estimate) int { return cmp.Compare(a.x, b.x) })
	var result []estimate
	var mean sweep.Mean
	for i, p := range points {
		if mean.Add(ir.Float(p.y)); i+1 < len(points) && points[i+1].x == p.x {
			continue
		}
		if mean.N > 1 {
			p.y, p.margin = mean.Value(), mean.Margin()
		}
		result, mean = append(result, p), sweep.Mean{}
	}
	return result
}

func (p *panel) add(c curve) {
	for _, e := range c.points {
		p.x.include(e.x)
		p.y.include(e.y, e.y-e.margin, e.y+e.margin)
	}
	if len(c.points) > 0 {
		p.curves = append(p.curves, c)
	}
}

// dodge sets curves side by side within each category.
func (p *panel) dodge() {
	if p.x.categories == nil {
		return
	}
	for i, c := range p.curves {
		for j := range c.points {
			c.points[j].x += 0.5 * ((float64(i)+0.5)/float64(len(p.curves)) - 0.5)
		}
	}
}

// An overlay is the table of reference values.
type overlay struct {
	*frame
	entry
	groups []group
	// only stands for the figure's one y, if the table has one column to spare.
	only *column
}

func newOverlay(o Options, c *choice) (*overlay, error) {
	if o.Reference == nil {
		return nil, nil
	}
	data, err := newFrame(o.Reference, o)
	if err != nil {
		return nil, fmt.Errorf("the reference: %w", err)
	}
	r := &overlay{frame: data, entry: entry{label: cmp.Or(o.ReferenceLabel, "reference"), ink: black, style: joined | dashed}}
	if o.Observed {
		r.style = marked | hollow
	}
	for _, x := range c.x {
		if data.column(x.name) == nil {
			return nil, fmt.Errorf("the reference has no column %q: %s", x.name, suggest.Fix(x.name, data.names))
		}
	}
	absent := func(c *column) bool { return c == nil || len(c.levels) == 0 }
	r.groups = split(data.rows, slices.DeleteFunc(data.all(namesOf(c.by)), absent))
	if slices.ContainsFunc(data.all(namesOf(c.y)), func(y *column) bool { return y != nil && y.numeric() }) {
		return r, nil
	}
	keys := namesOf(slices.Concat(c.x, c.by))
	spare := slices.DeleteFunc(slices.Clone(data.columns), func(y *column) bool { return !y.numeric() || slices.Contains(keys, y.name) })
	if len(spare) != 1 || len(c.y) != 1 {
		return nil, fmt.Errorf("the reference has no numbers to compare: name one of its columns %s", strings.Join(namesOf(c.y), " or "))
	}
	r.only = spare[0]
	return r, nil
}

func (r *overlay) addTo(p *panel, along *column, ys []*column) {
	x := r.column(along.name)
	for i, wanted := range ys {
		y := cmp.Or(r.only, r.column(wanted.name))
		if y == nil || !y.numeric() {
			continue
		}
		for _, g := range r.groups {
			c := curve{entry: r.entry}
			if len(ys) > 1 {
				c.ink = look(i, len(ys)).ink // or nothing would say which curve it belongs to
			}
			for _, row := range g.rows {
				if at := place(x, row, p.x.categories); p.x.shows(at) && p.y.shows(y.values[row]) {
					c.points = append(c.points, estimate{x: at, y: y.values[row]})
				}
			}
			slices.SortStableFunc(c.points, func(a, b estimate) int { return cmp.Compare(a.x, b.x) })
			if len(c.points) == 1 || p.x.categories != nil {
				c.style = marked | hollow
			}
			p.add(c)
		}
	}
}

// place returns where a cell falls on an axis that another table made, or NaN.
func place(c *column, row int, categories []string) float64 {
	value := c.values[row]
	if math.IsNaN(value) || categories == nil && c.labels == nil {
		return value
	}
	if i := slices.Index(categories, c.label(value)); i >= 0 {
		return float64(i)
	}
	return math.NaN()
}
