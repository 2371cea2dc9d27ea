// Package figure draws a table as series, means with confidence bands, a
// scatter, a heat map or histograms, in PNG, SVG or PDF.
//
// What the options leave out is chosen from the table. The same table and
// options give the same bytes. A row that cannot be drawn is counted, never
// taken for zero.
package figure

import (
	"cmp"
	"fmt"
	"image/color"
	"slices"

	"github.com/orrery/orrery/plugin"
)

// The kinds of figure.
const (
	Series    = "series"
	Means     = "means"
	Scatter   = "scatter"
	Heat      = "heat"
	Histogram = "histogram"
)

// Options say what to draw. Each may be left at zero.
type Options struct {
	Kind string
	// X, Y and By name columns, and Z those that colour a heat map.
	X, Y, Z, By           []string
	Title, XLabel, YLabel string
	LogX, LogY            bool
	Bins                  int
	// Width and Height are in points.
	Width, Height float64
	// Reference holds values to compare with, under the same names of columns.
	Reference      *plugin.Table
	ReferenceLabel string
	// Observed draws the reference as points rather than as a line.
	Observed bool
}

// A Figure is ready to be written.
type Figure struct {
	Kind string
	// X, Y, Z and By name the columns that were chosen.
	X, Y, Z, By []string
	// Of the table's Rows, Failed are of runs that failed, and Skipped lack a value,
	// or have one that a log axis cannot show.
	Rows, Skipped, Failed int
	// Notes say what the figure leaves out.
	Notes []string

	options Options
	panels  []*panel
	legend  []entry
	skipped map[int]bool
}

// A panel is one pair of axes.
type panel struct {
	x, y   axis
	curves []curve
	heat   *heat
}

type style uint8

const (
	joined style = 1 << iota
	marked
	dashed
	barred // an error bar at each point, rather than a band
	filled // down to the axis
	hollow
)

type entry struct {
	label string
	ink   color.NRGBA
	shape int
	style style
}

type curve struct {
	entry
	points []estimate
}

// An estimate is a mean at x, and half the width of its 95% confidence interval.
type estimate struct{ x, y, margin float64 }

// New makes the figure of a table.
func New(t *plugin.Table, o Options) (*Figure, error) {
	data, err := newFrame(t, o)
	if err != nil {
		return nil, err
	}
	if err := o.Check(t); err != nil {
		return nil, err
	}
	c, err := choose(data, o)
	if err != nil {
		return nil, err
	}
	f := &Figure{
		Kind: c.kind, X: namesOf(c.x), Y: namesOf(c.y), Z: namesOf(c.z), By: namesOf(c.by),
		Rows: len(t.Columns[0].Values), Failed: data.failed, Notes: slices.Concat(data.notes, c.notes), options: o, skipped: map[int]bool{},
	}
	groups := split(data.rows, c.by)
	switch {
	case len(groups) > mostCurves:
		err = fmt.Errorf("--by would draw %d curves, and %d is the most: try --kind heat", len(groups), mostCurves)
	case o.Reference != nil && (c.kind == Heat || c.kind == Histogram):
		err = fmt.Errorf("reference values need curves to lie over, and this figure's kind is %s: add --kind means", c.kind)
	case c.kind == Heat:
		f.addHeatMaps(c, groups[0].rows)
	case c.kind == Histogram:
		f.addHistograms(c, groups)
	default:
		err = f.addCurves(c, groups)
	}
	if err != nil {
		return nil, err
	}
	return f, f.settle(data, groups)
}

// settle counts what was left out, and fixes the axes and the legend.
func (f *Figure) settle(data *frame, groups []group) error {
	drawn, skipped := make([]bool, data.rows), map[int]bool{}
	for _, g := range groups {
		for _, row := range g.rows {
			drawn[row] = !f.skipped[row]
		}
	}
	for row, source := range data.sources {
		if !drawn[row] {
			skipped[source] = true
		}
	}
	f.Skipped = len(skipped)
	why := "a missing value"
	if f.options.LogX || f.options.LogY {
		why += ", or one that a log axis cannot show"
	}
	if f.panels = slices.DeleteFunc(f.panels, func(p *panel) bool { return !p.x.used }); len(f.panels) == 0 {
		return fmt.Errorf("there is nothing to draw: every row has %s", why)
	}
	if f.Failed > 0 {
		f.Notes = append(f.Notes, fmt.Sprintf("skipped %d of %d rows for a run that failed", f.Failed, f.Rows))
	}
	if f.Skipped > 0 {
		f.Notes = append(f.Notes, fmt.Sprintf("skipped %d of %d rows for %s", f.Skipped, f.Rows, why))
	}
	for _, p := range f.panels {
		p.x.title, p.y.title = cmp.Or(f.options.XLabel, p.x.title), cmp.Or(f.options.YLabel, p.y.title)
		if err := cmp.Or(p.x.settle(), p.y.settle()); err != nil {
			return err
		}
		for _, c := range p.curves {
			if c.label != "" && !slices.ContainsFunc(f.legend, func(e entry) bool { return e.label == c.label }) {
				if c.style&(dashed|hollow) != 0 {
					c.ink = black // one entry stands for the references of every colour
				}
				f.legend = append(f.legend, c.entry)
			}
		}
	}
	return nil
}
