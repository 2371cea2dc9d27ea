package picture

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/orrery/orrery/ir"
	"github.com/orrery/orrery/plugin"
)

// A timeline's unit is about a pixel.
const (
	mostRows    = 200
	mostHeight  = 480
	stackHeight = 320
	tallestRow  = 36
	axisHeight  = 48
	letterWidth = 8 // about
)

// timelineView draws a row for each entity, coloured over simulated time. With
// too many for that, it stacks them by colour, and the height is their number.
func timelineView() plugin.View {
	return plugin.View{
		Name:     "timeline",
		Default:  func(kind plugin.Kind) bool { return kind.Form() == ir.Agents && kind.Space() == nil },
		Remember: func(scene plugin.Scene) (plugin.Layer, error) { return rollCall(scene), nil },
		Moments:  4096,
		Draw:     drawTimeline,
	}
}

// rollCall returns a rect for each entity, in order of value: Y is its id and H is 1. Of
// a crowd it keeps a fair sample, in which H is how many each stands for.
func rollCall(scene plugin.Scene) (l plugin.Layer) {
	kind := scene.Kind
	n := kind.Len()
	all := valuesOf(scene.Color, n)
	order := make([]int, min(n, piece))
	for i := range order {
		// Uneven steps, so that a pattern in the ids cannot bias the sample.
		_, jitter := math.Modf(float64(i) * math.Phi)
		order[i] = int((float64(i) + jitter) * float64(n) / float64(len(order)))
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(all[a], all[b]) })
	order = evenly(order, mostRows)
	color := make([]plugin.Color, 1)
	for _, i := range order {
		id := float64(kind.ID(i))
		scene.Scale.Paint(color, all[i:i+1])
		l.Rects = append(l.Rects, plugin.Rect{Box: plugin.Box{Y: id, H: float64(n) / float64(len(order))}, Color: color[0]})
		if label := kind.Label(i); label != "" && n <= mostRows {
			l.Labels = append(l.Labels, plugin.Label{At: point{0, id}, Text: label})
		}
	}
	return l
}

// A plot is a timeline as it is drawn.
type plot struct {
	history     []plugin.Moment
	start, span float64
	left, width int
	height      float64
	under, over plugin.Layer
}

func drawTimeline(scene plugin.Scene) (plugin.Drawing, error) {
	p := plot{history: scene.History, start: scene.History[0].Time}
	if p.span = scene.History[len(scene.History)-1].Time - p.start; p.span <= 0 {
		p.span = 1
	}
	names, few := rosterOf(scene.History)
	longest := 7
	for _, name := range names {
		longest = max(longest, utf8.RuneCountInString(name))
	}
	p.left = letterWidth*min(longest, 24) + 12
	p.width = stageSide - p.left - 24
	if few {
		p.addRows(names)
	} else {
		p.addStack()
	}
	p.addTimeAxis()
	p.over.Labels = append(p.over.Labels, plugin.Label{At: point{float64(p.left), -16}, Text: scene.Kind.Name(), Color: faint})
	d := newDrawing(scene, plugin.Box{Y: -lineHeight, W: stageSide, H: p.height + lineHeight + axisHeight})
	d.Layers = []plugin.Layer{p.under, p.over}
	return d, nil
}

// rosterOf names each entity that a history holds, by id, if they are few enough for a row each.
func rosterOf(history []plugin.Moment) (names map[float64]string, few bool) {
	names = map[float64]string{}
	for _, moment := range history {
		for _, r := range moment.Layer.Rects {
			if names[r.Y] == "" {
				names[r.Y] = strconv.FormatFloat(r.Y, 'f', 0, 64)
			}
			if r.H > 1 || len(names) > mostRows {
				return nil, false
			}
		}
		for _, label := range moment.Layer.Labels {
			names[label.At[1]] = label.Text
		}
	}
	return names, true
}

// columns returns the entities as they stood at the middle of each unit of the plot's width.
func (p *plot) columns() [][]plugin.Rect {
	columns, now := make([][]plugin.Rect, p.width), 0
	for x := range columns {
		for now+1 < len(p.history) && p.history[now+1].Time <= p.start+p.span*(float64(x)+0.5)/float64(p.width) {
			now++
		}
		columns[x] = p.history[now].Layer.Rects
	}
	return columns
}

func (p *plot) addRows(names map[float64]string) {
	ids := slices.Sorted(maps.Keys(names))
	pitch := min(mostHeight/max(len(ids), 1), tallestRow)
	p.height = float64(pitch * max(len(ids), 1))
	bars := make([][]plugin.Rect, len(ids))
	for x, entities := range p.columns() {
		for _, entity := range entities {
			row, _ := slices.BinarySearch(ids, entity.Y)
			box := plugin.Box{X: float64(p.left + x), Y: float64(row*pitch + pitch/6), W: 1, H: float64(pitch - pitch/6 - (pitch+3)/6)}
			if last := len(bars[row]) - 1; last >= 0 && bars[row][last].Color == entity.Color && bars[row][last].X+bars[row][last].W == box.X {
				bars[row][last].W++
			} else {
				bars[row] = append(bars[row], plugin.Rect{Box: box, Color: entity.Color})
			}
		}
	}
	p.over.Rects = slices.Concat(bars...)
	for row := 0; row < len(ids); row += int(roundGap(max(float64(textSize+2)/float64(pitch), 1))) {
		p.addRowName(float64(pitch)*(float64(row)+0.5), names[ids[row]])
	}
}

func (p *plot) addRowName(y float64, text string) {
	p.over.Labels = append(p.over.Labels, plugin.Label{At: point{float64(p.left - 10), y}, Text: text, Align: 1})
}

func (p *plot) addStack() {
	p.height = stackHeight
	columns, most := p.columns(), 1.0
	for _, entities := range columns {
		if len(entities) > 0 {
			most = max(most, math.Round(entities[0].H*float64(len(entities))))
		}
	}
	top := func(count float64) float64 { return math.Round(p.height * (1 - count/most)) }
	for x, entities := range columns {
		from := 0
		for i, entity := range entities {
			if i+1 == len(entities) || entities[i+1].Color != entity.Color {
				y := top(float64(i+1) * entity.H)
				box := plugin.Box{X: float64(p.left + x), Y: y, W: 1, H: top(float64(from)*entity.H) - y}
				p.over.Rects, from = append(p.over.Rects, plugin.Rect{Box: box, Color: entity.Color}), i+1
			}
		}
	}
	for count := 0.0; count <= most; count += roundGap(max(most/6, 1)) {
		p.addRowName(top(count), strconv.FormatFloat(count, 'f', 0, 64))
	}
}

func (p *plot) addTimeAxis() {
	left, width, gap := float64(p.left), float64(p.width), roundGap(p.span/10)
	p.under.Rects = []plugin.Rect{{Box: plugin.Box{X: left, W: width, H: p.height}, Color: ground}}
	for tick := range 11 {
		time := (math.Ceil(p.start/gap) + float64(tick)) * gap
		x := left + math.Round((time-p.start)/p.span*width)
		if !(x <= left+width) {
			break
		}
		p.under.Segments = append(p.under.Segments, plugin.Segment{From: point{x + 0.5, 0}, To: point{x + 0.5, p.height + 5}, Color: ruling})
		p.over.Labels = append(p.over.Labels, plugin.Label{At: point{x, p.height + 16}, Text: strconv.FormatFloat(time, 'g', 9, 64), Align: 0.5})
	}
	p.over.Labels = append(p.over.Labels, plugin.Label{At: point{left + width/2, p.height + 36}, Text: "time", Align: 0.5, Color: faint})
}
