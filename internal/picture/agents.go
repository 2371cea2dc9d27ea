package picture

import (
	"errors"
	"math"
	"slices"

	"github.com/orrery/orrery/ir"
	"github.com/orrery/orrery/plugin"
)

// mostDiscs is how many entities get a mark each. More are drawn as pixels.
// A pixel shows no heading, so twice as many get a mark if they have one.
const mostDiscs = 30_000

// agentsView draws agents where they stand: in a frame, or on their nodes.
func agentsView() plugin.View {
	return plugin.View{
		Name:    "agents",
		Check:   checkAgents,
		Default: func(kind plugin.Kind) bool { return checkAgents(kind) == nil },
		Draw:    drawAgents,
	}
}

func checkAgents(kind plugin.Kind) error {
	if _, framed := frameOf(kind); kind.Form() != ir.Agents || !framed && !onNetwork(kind) {
		return errors.New("it draws only agents on a grid, on a graph or in continuous space")
	}
	return nil
}

func drawAgents(scene plugin.Scene) (plugin.Drawing, error) {
	frame, _ := frameOf(scene.Kind)
	switch {
	case onNetwork(scene.Kind):
		return drawVisitors(scene), nil
	case frame.Count[2] > 1:
		return drawSolid(scene), nil
	}
	d := newDrawing(scene, planeOf(frame))
	if !scene.Overlay {
		d.Layers = []plugin.Layer{{Rects: []plugin.Rect{{Box: d.Bounds, Color: ground}}}}
	}
	place := flatPlaces(scene.Kind, frame)
	if n := scene.Kind.Len(); n > 2*mostDiscs || n > mostDiscs && len(scene.Heading) == 0 {
		across := min(float64(scene.Resolution), stageSide)
		if onSites(frame) {
			across = min(across, max(d.Bounds.W, d.Bounds.H))
		}
		d.Layers = append(d.Layers, stipple(scene, d.Bounds, across, place))
		return d, nil
	}
	discs := discsOf(scene, usualRadius(scene, frame), place)
	for i, heading := range headingsOf(scene) {
		discs[i].Heading = point{heading[0], heading[1]}
	}
	if scene.Overlay {
		d.Layers = append(d.Layers, rims(discs, max(d.Bounds.W, d.Bounds.H)/stageSide, backdrop))
	}
	d.Layers = append(d.Layers, plugin.Layer{Discs: discs})
	return d, nil
}

// flatPlaces returns where agents stand, to be asked in order. In continuous space
// it reads their coordinates a piece at a time, which is far quicker than one by one.
func flatPlaces(kind plugin.Kind, frame plugin.Frame) func(i int) point {
	fields := kind.Fields()
	if onSites(frame) || len(fields) < 2 || fields[0].Name != "pos.x" || fields[1].Name != "pos.y" || fields[0].Type != ir.FloatType {
		return func(i int) point { p := kind.Point(i); return point{p[0], p[1]} }
	}
	size, first := min(kind.Len(), piece), -1
	xs, ys := make([]float64, size), make([]float64, size)
	return func(i int) point {
		if i-i%piece != first {
			first = i - i%piece
			n := min(piece, kind.Len()-first)
			fields[0].Numbers(xs[:n], first)
			fields[1].Numbers(ys[:n], first)
		}
		return point{xs[i-first], ys[i-first]}
	}
}

func newDrawing(scene plugin.Scene, bounds plugin.Box) plugin.Drawing {
	return plugin.Drawing{Bounds: bounds, Legend: []plugin.Legend{legendOf(scene)}}
}

// aboveGround cuts from a named ramp the dark end, in which an agent would be lost.
func aboveGround(p palette) palette {
	if first := p.colors[0]; p.ramp && max(first[0], first[1], first[2]) <= ground[2] {
		p.colors = p.colors[len(p.colors)/3:]
	}
	return p
}

// legendOf names a kind that is all of one colour, if there are others to tell it from.
func legendOf(scene plugin.Scene) plugin.Legend {
	legend := scene.Scale.Legend()
	if n := scene.Kind.Len(); legend.Keys != nil || legend.Ramp != nil || n == 0 || n > mostDiscs || len(scene.State.Kinds()) == 1 {
		return legend
	}
	if colors := slices.Compact(colorsOf(scene)); len(colors) == 1 {
		return plugin.Legend{Keys: []plugin.Key{{Label: scene.Kind.Name(), Color: colors[0]}}}
	}
	return legend
}

// onSites tells a frame whose sites are points from one whose sites are unit squares.
func onSites(frame plugin.Frame) bool { return frame.Inset == 0 }

// planeOf returns the part of the plane that a flat frame covers.
func planeOf(frame plugin.Frame) plugin.Box {
	return plugin.Box{X: frame.Inset - 0.5, Y: frame.Inset - frame.Pitch/2, W: frame.Size[0] + frame.Stagger, H: frame.Size[1]}
}

// usualRadius is for a show with no size. An agent fills most of a site, and
// elsewhere is as big as the crowd allows.
func usualRadius(scene plugin.Scene, frame plugin.Frame) float64 {
	pixel := max(frame.Size[0], frame.Size[1]) / stageSide
	gap := math.Sqrt(frame.Size[0] * frame.Size[1] / float64(max(scene.Kind.Len(), 1)))
	radius := min(max(gap/5, pixel), 5*pixel)
	if onSites(frame) {
		radius = max(0.42, min(gap/20, 4*pixel))
	}
	if len(scene.Heading) > 0 {
		radius *= 1.4 // an arrowhead covers about a third of its circle
	}
	return radius
}

func valuesOf(channel plugin.Channel, n int) []float64 {
	values := make([]float64, n)
	channel(values, 0)
	return values
}

func colorsOf(scene plugin.Scene) []plugin.Color {
	colors := make([]plugin.Color, scene.Kind.Len())
	scene.Scale.Paint(colors, valuesOf(scene.Color, len(colors)))
	return colors
}

// discsOf returns a disc for each entity. A show's size is a diameter.
func discsOf(scene plugin.Scene, radius float64, place func(i int) point) []plugin.Disc {
	discs := make([]plugin.Disc, scene.Kind.Len())
	for i, color := range colorsOf(scene) {
		discs[i] = plugin.Disc{At: place(i), Radius: radius, Color: color}
	}
	if scene.Size != nil {
		for i, size := range valuesOf(scene.Size, len(discs)) {
			if finite(size) {
				discs[i].Radius = max(size, 0) / 2
			}
		}
	}
	return discs
}

// headingsOf returns a finite vector for each entity, or nil if the show gives no heading.
func headingsOf(scene plugin.Scene) [][3]float64 {
	if len(scene.Heading) == 0 {
		return nil
	}
	headings := make([][3]float64, scene.Kind.Len())
	for axis, channel := range scene.Heading[:min(len(scene.Heading), 3)] {
		for i, v := range valuesOf(channel, len(headings)) {
			switch {
			case !finite(v):
			case len(scene.Heading) == 1:
				headings[i][1], headings[i][0] = math.Sincos(v)
			default:
				headings[i][axis] = v
			}
		}
	}
	return headings
}

// rims returns a layer to go under some discs, which sets them off from what lies below.
func rims(discs []plugin.Disc, width float64, color plugin.Color) plugin.Layer {
	return plugin.Layer{Discs: changed(discs, func(d *plugin.Disc) {
		d.Radius, d.Color = d.Radius+width, withOpacity(color, d.Color[3])
	})}
}

func withOpacity(c plugin.Color, opacity uint8) plugin.Color {
	c[3] = opacity
	return c
}

// clearImage returns a transparent image with so many pixels along its longer side.
func clearImage(box plugin.Box, across float64) *plugin.Image {
	zoom := across / max(box.W, box.H)
	img := &plugin.Image{Box: box, Columns: max(int(math.Round(box.W*zoom)), 1), Rows: max(int(math.Round(box.H*zoom)), 1)}
	img.Pixels = make([]byte, 4*img.Columns*img.Rows)
	return img
}

// pixelAt returns the pixel of an image that holds a point, or the nearest.
func pixelAt(img *plugin.Image, p point) *plugin.Color {
	column := min(max(int((p[0]-img.X)/img.W*float64(img.Columns)), 0), img.Columns-1)
	row := min(max(int((p[1]-img.Y)/img.H*float64(img.Rows)), 0), img.Rows-1)
	return (*plugin.Color)(img.Pixels[4*(row*img.Columns+column):])
}

// stipple draws each entity as one pixel, in memory that does not grow with their number.
func stipple(scene plugin.Scene, box plugin.Box, across float64, place func(i int) point) plugin.Layer {
	img := clearImage(box, across)
	values, colors := make([]float64, piece), make([]plugin.Color, piece)
	for first, n := 0, scene.Kind.Len(); first < n; first += piece {
		count := min(piece, n-first)
		scene.Color(values[:count], first)
		scene.Scale.Paint(colors[:count], values[:count])
		for i, color := range colors[:count] {
			*pixelAt(img, place(first+i)) = color
		}
	}
	return plugin.Layer{Image: img}
}

// agentsInRow returns an image of the agents in the middle row of their frame.
func agentsInRow(scene plugin.Scene) *plugin.Image {
	frame, _ := frameOf(scene.Kind)
	width, row := frame.Count[0], frame.Count[1]*frame.Count[2]/2
	block := divideUp(width, scene.Resolution)
	img := &plugin.Image{Columns: divideUp(width, block), Rows: 1}
	img.Pixels = make([]byte, 4*img.Columns)
	for column := 0; column < img.Columns && !scene.Overlay; column++ {
		copy(img.Pixels[4*column:], ground[:])
	}
	for i, color := range colorsOf(scene) {
		if site := scene.Kind.Site(i); site/width == row {
			copy(img.Pixels[4*(site%width/block):], color[:])
		}
	}
	return img
}
