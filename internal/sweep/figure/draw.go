package figure

import (
	"cmp"
	"errors"
	"math"
	"slices"
)

// Lengths are in points, from the bottom left.
const (
	titleSize, labelSize, tickSize = 10.5, 9.0, 8.0
	margin, tickLength             = 6.0, 3.0
	swatchWidth, legendLeading     = 18.0, 12.0
	barWidth, barGap               = 9.0, 8.0
	leastSide                      = 30.0
)

type point struct{ x, y float64 }

type box struct{ left, bottom, right, top float64 }

func (b box) corners() []point {
	return []point{{b.left, b.bottom}, {b.right, b.bottom}, {b.right, b.top}, {b.left, b.top}}
}

func (f *Figure) grid() (columns, rows int) {
	if columns = min(len(f.panels), 2); len(f.panels) > 4 || len(f.panels) == 3 {
		columns = 3
	}
	return columns, (len(f.panels) + columns - 1) / columns
}

// size is by default a column of a journal, or for several panels, its page.
func (f *Figure) size() (width, height float64) {
	columns, rows := f.grid()
	width = cmp.Or(f.options.Width, [...]float64{324, 504, 540}[columns-1])
	return width, cmp.Or(f.options.Height, math.Round(float64(rows)*[...]float64{0.68, 0.36, 0.28}[columns-1]*width+f.headHeight(width)+margin))
}

// legendRows wraps the legend, which lies above the panels and so covers nothing.
func (f *Figure) legendRows(width float64) (rows [][]entry) {
	used := math.Inf(1)
	for _, e := range f.legend {
		if used += e.width(); used > width-2*margin {
			rows, used = append(rows, nil), e.width()
		}
		rows[len(rows)-1] = append(rows[len(rows)-1], e)
	}
	return rows
}

func (e entry) width() float64 {
	return swatchWidth + 4 + textWidth(shorten(e.label, 60), tickSize) + 10
}

func (f *Figure) headHeight(width float64) float64 {
	height := legendLeading * float64(len(f.legendRows(width)))
	if f.options.Title != "" {
		height += titleSize + 5
	}
	return height
}

func (f *Figure) draw(s surface, width, height float64) error {
	s.fill(white, box{0, 0, width, height}.corners())
	top := height - margin
	if f.options.Title != "" {
		label(s, fitted(f.options.Title, titleSize, width-2*margin), point{width / 2, top - titleSize/2}, 0.5)
		top -= titleSize + 5
	}
	for _, row := range f.legendRows(width) {
		x := width/2 + 5
		for _, e := range row {
			x -= e.width() / 2
		}
		for _, e := range row {
			drawEntry(s, e, point{x, top - tickSize/2})
			x += e.width()
		}
		top -= legendLeading
	}
	columns, rows := f.grid()
	w, h := (width-margin)/float64(columns), top/float64(rows)
	// Panels share their insets, so that their frames line up.
	left, right := 0.0, 0.0
	for _, p := range f.panels {
		left = max(left, sideWidth(&p.y, h-40))
		if right = max(right, 8); p.heat != nil {
			right = max(right, barGap+barWidth+sideWidth(&p.heat.z, h-40))
		}
	}
	for i, p := range f.panels {
		x, y := margin+w*float64(i%columns), top-h*float64(i/columns)
		frame := box{x + left, y - h + margin + labelSize + tickSize + tickLength + 7, x + w - margin - right, y - 3}
		if frame.right-frame.left < leastSide || frame.top-frame.bottom < leastSide {
			return errors.New("the figure is too small for its panels and labels: give a larger --size, or fewer columns")
		}
		p.draw(s, frame, left, right)
	}
	return nil
}

func sideTicks(a *axis, length float64) []tick {
	if a.categories != nil || a.stops != nil {
		return a.ticks(int(length / (tickSize + 2)))
	}
	return a.ticks(min(int(length/16), 8))
}

func widest(ticks []tick) (width float64) {
	for _, t := range ticks {
		width = max(width, textWidth(t.label, tickSize))
	}
	return width
}

// sideWidth is the room that an upright axis needs beside its frame.
func sideWidth(a *axis, length float64) float64 {
	return labelSize + 6 + widest(sideTicks(a, length)) + tickLength + 2
}

// bottomTicks returns as many ticks as have room for their labels.
func bottomTicks(a *axis, length float64) []tick {
	most := min(int(length/26), 9)
	if a.categories != nil || a.stops != nil {
		most = int(length / 12)
	}
	for ; ; most-- {
		ticks, end, apart := a.ticks(most), math.Inf(-1), true
		for _, t := range ticks {
			if at, half := a.share(t.at)*length, textWidth(t.label, tickSize)/2+3; t.label != "" {
				apart, end = apart && at-half >= end, at+half
			}
		}
		if apart || most <= 2 {
			return ticks
		}
	}
}

func (p *panel) at(b box, x, y float64) point {
	return point{b.left + p.x.share(x)*(b.right-b.left), b.bottom + p.y.share(y)*(b.top-b.bottom)}
}

func (p *panel) draw(s surface, b box, left, right float64) {
	rule, faint := pen{ink: black, width: 0.6}, pen{ink: gridInk, width: 0.5}
	for _, t := range bottomTicks(&p.x, b.right-b.left) {
		x := p.at(b, t.at, 1).x
		s.stroke(rule, []point{{x, b.bottom}, {x, b.bottom - t.length()}})
		label(s, caption{t.label, tickSize, false}, point{x, b.bottom - tickLength - 2 - tickSize/2}, 0.5)
	}
	label(s, fitted(p.x.title, labelSize, b.right-b.left), point{(b.left + b.right) / 2, b.bottom - tickLength - tickSize - 6 - labelSize/2}, 0.5)
	drawSide(s, &p.y, b, b.left, -1, left)
	if p.heat != nil {
		p.drawHeat(s, b, right)
	} else {
		for _, t := range sideTicks(&p.y, b.top-b.bottom) {
			if y := p.at(b, 1, t.at).y; t.label != "" {
				s.stroke(faint, []point{{b.left, y}, {b.right, y}})
			}
		}
	}
	for _, c := range p.curves {
		p.drawArea(s, b, c)
	}
	for _, c := range p.curves {
		p.drawLine(s, b, c)
	}
	for _, c := range p.curves {
		p.drawMarks(s, b, c)
	}
	s.stroke(rule, []point{{b.left, b.top}, {b.left, b.bottom}, {b.right, b.bottom}})
}

func (t tick) length() float64 {
	if t.label == "" {
		return tickLength / 2
	}
	return tickLength
}

// drawSide draws an upright axis at x. Outward is −1 for the left and 1 for the right.
func drawSide(s surface, a *axis, b box, x, outward, room float64) {
	for _, t := range sideTicks(a, b.top-b.bottom) {
		y := b.bottom + a.share(t.at)*(b.top-b.bottom)
		s.stroke(pen{ink: black, width: 0.6}, []point{{x, y}, {x + outward*t.length(), y}})
		label(s, caption{t.label, tickSize, false}, point{x + outward*(tickLength+2), y}, (1-outward)/2)
	}
	title := fitted(a.title, labelSize, b.top-b.bottom)
	title.upright = true
	label(s, title, point{x + outward*(room-labelSize/2), (b.bottom + b.top) / 2}, 0.5)
}

func (p *panel) drawHeat(s surface, b box, room float64) {
	// Each cell reaches under the next, or a viewer would show white seams.
	const overlap, shades = 0.5, 96
	h, width := p.heat, len(p.heat.xEdges)-1
	for i, value := range h.cells {
		low, high := p.at(b, h.xEdges[i%width], h.yEdges[i/width]), p.at(b, h.xEdges[i%width+1], h.yEdges[i/width+1])
		ink := white
		if !math.IsNaN(value) {
			ink = ramp(h.z.share(value))
		}
		s.fill(ink, box{low.x, low.y, min(high.x+overlap, b.right), min(high.y+overlap, b.top)}.corners())
	}
	left, step := b.right+barGap, (b.top-b.bottom)/shades
	for i := range shades {
		y := b.bottom + step*float64(i)
		s.fill(ramp((float64(i)+0.5)/shades), box{left, y, left + barWidth, min(y+step+overlap, b.top)}.corners())
	}
	drawSide(s, &h.z, b, left+barWidth, 1, room-barGap-barWidth)
}

func (p *panel) trace(b box, c curve, margins float64) (line []point) {
	for _, e := range c.points {
		line = append(line, p.at(b, e.x, e.y+margins*e.margin))
	}
	return thinned(line)
}

func (p *panel) drawArea(s surface, b box, c curve) {
	if c.style&filled != 0 {
		line := p.trace(b, c, 0)
		line = slices.Concat([]point{{line[0].x, b.bottom}}, line, []point{{line[len(line)-1].x, b.bottom}})
		s.fill(faded(c.ink, 0.3), line)
		s.stroke(pen{ink: c.ink, width: 0.9}, line)
	} else if c.style&joined != 0 && slices.ContainsFunc(c.points, func(e estimate) bool { return e.margin > 0 }) {
		lower := p.trace(b, c, -1)
		slices.Reverse(lower)
		s.fill(faded(c.ink, 0.22), append(p.trace(b, c, 1), lower...))
	}
}

func (e entry) pen() pen {
	if e.style&dashed != 0 {
		return pen{e.ink, 0.8, true}
	}
	return pen{e.ink, 1.2, false}
}

func (p *panel) drawLine(s surface, b box, c curve) {
	if c.style&joined != 0 {
		s.stroke(c.pen(), p.trace(b, c, 0))
	}
}

func (p *panel) drawMarks(s surface, b box, c curve) {
	if c.style&marked == 0 {
		return
	}
	radius, drawn := 2.0, map[[2]int]bool{}
	if len(c.points) > 150 {
		radius, c.ink = 1.2, faded(c.ink, 0.6)
	}
	for _, e := range c.points {
		if c.style&barred != 0 && e.margin > 0 {
			s.stroke(pen{ink: c.ink, width: 0.9}, []point{p.at(b, e.x, e.y-e.margin), p.at(b, e.x, e.y+e.margin)})
		}
		// One mark to half a point keeps the file small, however long the table.
		centre := p.at(b, e.x, e.y)
		if spot := [2]int{int(2 * centre.x), int(2 * centre.y)}; !drawn[spot] {
			drawn[spot] = true
			drawMark(s, c.entry, centre, radius)
		}
	}
}

func drawMark(s surface, e entry, centre point, radius float64) {
	if corners := outlineOf(e.shape, centre, radius); e.style&hollow != 0 {
		s.stroke(pen{ink: e.ink, width: 0.6}, append(corners, corners[0]))
	} else {
		s.fill(e.ink, corners)
	}
}

func drawEntry(s surface, e entry, at point) {
	if e.style&filled != 0 {
		corners := box{at.x + 6, at.y - 3, at.x + swatchWidth, at.y + 3}.corners()
		s.fill(faded(e.ink, 0.3), corners)
		s.stroke(pen{ink: e.ink, width: 0.9}, append(corners, corners[0]))
	}
	centre := point{at.x + swatchWidth - 3, at.y}
	if e.style&joined != 0 {
		s.stroke(e.pen(), []point{at, {at.x + swatchWidth, at.y}})
		centre.x = at.x + swatchWidth/2
	}
	if e.style&marked != 0 {
		drawMark(s, e, centre, 2)
	}
	label(s, caption{shorten(e.label, 60), tickSize, false}, point{at.x + swatchWidth + 4, at.y}, 0)
}

// thinned keeps, of each stretch of a line that is narrower than print can
// show, its ends and its extremes.
func thinned(line []point) (kept []point) {
	const grain = 0.15
	for start, end := 0, 0; start < len(line); start = end {
		low, high := start, start
		for ; end < len(line) && math.Abs(line[end].x-line[start].x) < grain; end++ {
			if line[end].y < line[low].y {
				low = end
			} else if line[end].y > line[high].y {
				high = end
			}
		}
		for _, i := range slices.Compact([]int{start, min(low, high), max(low, high), end - 1}) {
			kept = append(kept, line[i])
		}
	}
	return kept
}
