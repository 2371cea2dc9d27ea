package figure

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
)

const (
	mostPanels = 6  // unless more are asked for by name
	fewCurves  = 6  // more read better as a heat map
	mostCurves = 24 // in one panel
)

// A choice is the options with nothing left open.
type choice struct {
	kind        string
	x, y, z, by []*column
	// together puts every y in one panel.
	together bool
	notes    []string
}

// choose fills in what the options leave out, from the shape of the table.
func choose(f *frame, o Options) (*choice, error) {
	l := f.layout
	c := &choice{kind: o.Kind, x: f.all(o.X), y: f.all(o.Y), z: f.all(o.Z), by: f.all(o.By)}
	if len(c.z) > 0 && cmp.Or(c.kind, Heat) != Heat {
		return nil, errors.New("--z colours a heat map: use --y for any other figure")
	}
	measures := slices.DeleteFunc(f.all(l.measures), func(m *column) bool { return !m.numeric() })
	// A measure that never changes is not worth a panel, unless none does.
	if moving := slices.DeleteFunc(slices.Clone(measures), func(m *column) bool { return len(m.levels) < 2 }); len(moving) > 0 {
		measures = moving
	}
	if len(measures) == 0 && l.swept && f.column("steps") != nil {
		measures = f.all([]string{"steps"})
	}
	factors := c.unused(factorsOf(f, l, c))
	if c.kind == "" {
		c.kind = c.guessKind(f, l, factors)
	}
	switch c.kind {
	case Histogram:
		if c.x, c.y = slices.Concat(c.x, c.y), nil; len(c.x) == 0 {
			c.x = c.firstFew(measures)
		}
		c.groupBy(slices.DeleteFunc(slices.Clone(factors), func(p *column) bool { return !l.swept || p.name == l.clock }))
	case Heat:
		if len(c.z) == 0 && l.swept && len(c.y) > 0 && slices.Contains(measures, c.y[0]) {
			c.y, c.z = nil, c.y
		}
		if !l.swept {
			factors = f.columns
		}
		c.x = firstOr(c.x, c.unused(factors))
		if c.y = firstOr(c.y, c.unused(factors)); len(c.z) == 0 {
			c.z = c.firstFew(measures)
		}
		if len(c.x) != 1 || len(c.y) != 1 || len(c.by) > 0 {
			return nil, errors.New("a heat map takes one column each for --x and --y, --z for its colour, and no --by")
		}
	default:
		if err := c.chooseCurves(l, factors, measures); err != nil {
			return nil, err
		}
	}
	if left := c.unused(factors); l.swept && c.kind != Scatter && len(left) > 0 {
		c.notes = append(c.notes, "the figure pools every value of "+strings.Join(namesOf(left), ", "))
	}
	return c, c.check()
}

// factorsOf returns what the measures may depend on: time, then the params that
// vary, those with the most values first. In any other table it is the first column.
func factorsOf(f *frame, l layout, c *choice) []*column {
	factors := slices.DeleteFunc(f.all(l.params), func(p *column) bool { return len(p.levels) < 2 })
	slices.SortStableFunc(factors, func(a, b *column) int { return len(b.levels) - len(a.levels) })
	switch clock := f.column(l.clock); {
	case slices.ContainsFunc(c.x, func(x *column) bool { return l.clock != "" && isClock(x.name) }):
	case l.clock != "" && len(clock.levels) < 2 && f.column("step") != nil:
		return slices.Insert(factors, 0, f.column("step")) // a model of actions, whose clock stands still
	case l.clock != "":
		return slices.Insert(factors, 0, clock)
	case !l.swept && len(f.columns) > 1 && len(c.x) == 0:
		return f.columns[:1]
	}
	return factors
}

func isClock(name string) bool { return name == "time" || name == "step" || name == "steps" }

func (c *choice) guessKind(f *frame, l layout, free []*column) string {
	axes := slices.Concat(c.x, free)
	switch {
	case len(c.z) > 0:
		return Heat
	case len(axes) == 0:
		return Histogram
	case len(c.x) > 1:
		return Scatter
	case l.swept && l.clock == "" && !isGrid(f, axes):
		return Scatter
	case l.swept && len(c.by) == 0 && len(axes) == 2 && len(axes[1].levels) > fewCurves:
		return Heat
	case l.swept || len(axes[0].levels) < f.rows:
		return Means
	}
	return Series
}

// isGrid tells a grid, even one with holes, from points that were sampled.
func isGrid(f *frame, axes []*column) bool {
	points := len(split(f.rows, axes))
	return len(axes) == 1 || 2*float64(points) > combinations(axes) || len(axes[0].levels) < points/2
}

func combinations(columns []*column) float64 {
	product := 1.0
	for _, c := range columns {
		product *= float64(len(c.levels))
	}
	return product
}

func (c *choice) chooseCurves(l layout, factors, measures []*column) error {
	named := len(c.y) > 0
	if c.kind == Scatter && len(c.x) == 0 && l.swept && l.clock == "" {
		c.x = c.firstFew(factors)
	}
	if c.x = firstOr(c.x, factors); len(c.x) == 0 {
		return errors.New("no column varies to lay along the bottom: name one with --x, or ask for --kind histogram")
	}
	if !named && len(c.x) > 1 {
		c.y = firstOr(nil, c.unused(measures))
	} else if !named {
		c.y = c.firstFew(measures)
	}
	if l.swept && c.kind != Scatter {
		c.groupBy(c.unused(factors))
	}
	c.together = len(c.by) == 0 && len(c.y) > 1 && (named || alike(c.y))
	return nil
}

// groupBy gives a curve to each value of as many factors as stay legible.
func (c *choice) groupBy(factors []*column) {
	if len(c.by) > 0 {
		return
	}
	for _, factor := range factors {
		if combinations(c.by)*float64(len(factor.levels)) <= 2*fewCurves {
			c.by = append(c.by, factor)
		}
	}
}

// alike reports whether each column would fill a fair part of a shared axis.
func alike(columns []*column) bool {
	low, high, least := math.Inf(1), math.Inf(-1), math.Inf(1)
	for _, c := range columns {
		first, last := c.levels[0], c.levels[len(c.levels)-1]
		low, high, least = min(low, first), max(high, last), min(least, last-first)
	}
	return 8*least >= high-low
}

func (c *choice) unused(columns []*column) []*column {
	used := slices.Concat(c.x, c.y, c.z, c.by)
	return slices.DeleteFunc(slices.Clone(columns), func(other *column) bool { return slices.Contains(used, other) })
}

func (c *choice) firstFew(columns []*column) []*column {
	if columns = c.unused(columns); len(columns) > mostPanels {
		c.notes = append(c.notes, "the figure has no room for "+strings.Join(namesOf(columns[mostPanels:]), ", "))
		return columns[:mostPanels]
	}
	return columns
}

func firstOr(given, candidates []*column) []*column {
	if len(given) > 0 || len(candidates) == 0 {
		return given
	}
	return []*column{candidates[0]}
}

func namesOf(columns []*column) (names []string) {
	for _, c := range columns {
		names = append(names, c.name)
	}
	return names
}

// amounts returns the columns that are measured, rather than grouped by.
func (c *choice) amounts() []*column {
	switch c.kind {
	case Histogram:
		return c.x
	case Heat:
		return c.z
	}
	return c.y
}

func (c *choice) check() error {
	if len(c.amounts()) == 0 {
		return errors.New("the table has no column of numbers to draw")
	}
	for _, used := range slices.Concat(c.x, c.y, c.z, c.by) {
		if len(used.levels) == 0 {
			return fmt.Errorf("the column %q is empty", used.name)
		}
	}
	for _, amount := range c.amounts() {
		if !amount.numeric() {
			return fmt.Errorf("the column %q holds text, such as %.40q: choose one of numbers, or use it for --by", amount.name, amount.labels[0])
		}
	}
	return nil
}
