package figure

import (
	"cmp"
	"math"
	"slices"
	"sort"
)

// mostCells is the most cells along a side of a heat map.
const mostCells = 200

// A heat is the mean of z in each cell between edges, row by row, or NaN.
type heat struct {
	xEdges, yEdges []float64
	cells          []float64
	z              axis
}

func (f *Figure) addHeatMaps(c *choice, rows []int) {
	x, y := c.x[0], c.y[0]
	most := mostCells
	if points := len(split(len(rows), []*column{x, y})); 8*points < len(x.levels)*len(y.levels) {
		most = max(int(math.Sqrt(float64(points)/3)), 2) // sampled points, about three to a cell
	}
	for _, z := range c.z {
		p := &panel{x: newAxis(x, f.options.LogX), y: newAxis(y, f.options.LogY)}
		f.panels = append(f.panels, p)
		h := &heat{xEdges: cellEdges(&p.x, x, most), yEdges: cellEdges(&p.y, y, most), z: axis{title: z.name, tight: true}}
		width := max(len(h.xEdges)-1, 0)
		h.cells = make([]float64, width*max(len(h.yEdges)-1, 0))
		counts := make([]float64, len(h.cells))
		for _, row := range rows {
			if !p.x.shows(x.values[row]) || !p.y.shows(y.values[row]) || !h.z.shows(z.values[row]) {
				f.skipped[row] = true
				continue
			}
			cell := binOf(h.yEdges, y.values[row])*width + binOf(h.xEdges, x.values[row])
			h.cells[cell] += z.values[row]
			counts[cell]++
		}
		for i, count := range counts {
			h.cells[i] /= count
			h.z.include(h.cells[i])
		}
		if h.z.used && h.z.settle() == nil {
			p.heat, p.x.tight, p.y.tight = h, true, true
			p.x.include(h.xEdges...)
			p.y.include(h.yEdges...)
		}
	}
}

// cellEdges gives each value a cell that reaches halfway to its neighbours, or
// if there are too many, cuts their range evenly.
func cellEdges(a *axis, c *column, most int) []float64 {
	levels := slices.DeleteFunc(slices.Clone(c.levels), func(v float64) bool { return !a.shows(v) })
	n := len(levels)
	switch {
	case n == 0:
		return nil
	case n > most && a.categories == nil:
		return evenEdges(a, levels[0], levels[n-1], most)
	case n == 1:
		return []float64{a.value(a.scaled(levels[0]) - 0.5), a.value(a.scaled(levels[0]) + 0.5)}
	}
	if n <= 8 {
		a.stops = levels
	}
	between := func(i, j int, share float64) float64 {
		return a.value(a.scaled(levels[i]) + share*(a.scaled(levels[j])-a.scaled(levels[i])))
	}
	edges := []float64{between(0, 1, -0.5)}
	for i := 1; i < n; i++ {
		edges = append(edges, between(i-1, i, 0.5))
	}
	return append(edges, between(n-1, n-2, -0.5))
}

func evenEdges(a *axis, low, high float64, bins int) []float64 {
	edges := make([]float64, bins+1)
	for i := range edges {
		edges[i] = a.value(a.scaled(low) + (a.scaled(high)-a.scaled(low))*float64(i)/float64(bins))
	}
	return edges
}

// binOf puts a value on an edge in the bin above, but for the last.
func binOf(edges []float64, value float64) int {
	return sort.Search(len(edges)-2, func(i int) bool { return edges[i+1] > value })
}

func (f *Figure) addHistograms(c *choice, groups []group) {
	for _, x := range c.x {
		p := &panel{x: axis{title: x.name, log: f.options.LogX}, y: axis{title: "count", log: f.options.LogY, counts: true}}
		samples := make([][]float64, len(groups))
		for i, g := range groups {
			for _, row := range g.rows {
				if p.x.shows(x.values[row]) {
					samples[i] = append(samples[i], x.values[row])
				} else {
					f.skipped[row] = true
				}
			}
		}
		all := slices.Concat(samples...)
		if len(all) == 0 {
			continue
		}
		edges := histogramEdges(&p.x, all, f.options.Bins)
		p.y.include(0, 0.7) // a log axis takes the second, so that a count of 1 shows
		for i, sample := range samples {
			counts := make([]float64, len(edges)-1)
			for _, value := range sample {
				counts[binOf(edges, value)]++
			}
			outline := curve{entry: look(i, len(groups))}
			outline.label, outline.style = groups[i].label, filled
			for j, count := range counts {
				outline.points = append(outline.points, estimate{x: edges[j], y: count}, estimate{x: edges[j+1], y: count})
			}
			p.add(outline)
		}
		f.panels = append(f.panels, p)
	}
}

// histogramEdges follows the Rice rule, with a round width. Bins of whole
// numbers each hold as many of them, or the heights would alternate.
func histogramEdges(a *axis, sample []float64, bins int) []float64 {
	low, high := slices.Min(sample), slices.Max(sample)
	wanted := min(max(2*math.Cbrt(float64(len(sample))), 6), 80)
	width := roundStep((high - low) / wanted / 1.6) // the nearest round one, rather than the next
	switch {
	case low == high:
		return []float64{a.value(a.scaled(low) - 0.5), a.value(a.scaled(low) + 0.5)}
	case bins > 0 || a.log || !(width > 1e-12*max(-low, high)) || math.IsInf(width, 0):
		return evenEdges(a, low, high, cmp.Or(bins, int(wanted)))
	}
	shift := 0.0
	if a.counts = !slices.ContainsFunc(sample, func(v float64) bool { return v != math.Trunc(v) }); a.counts {
		width, shift = max(width, 1), 0.5
	}
	var edges []float64
	for k := math.Floor(low / width); len(edges) < 2 || edges[len(edges)-1] < high; k++ {
		edges = append(edges, multiple(k, width)-shift)
	}
	return edges
}
