package picture

import (
	"fmt"
	"image"
	"image/draw"
	"math"
	"strconv"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"

	"github.com/orrery/orrery/internal/picture/sunlit"
	"github.com/orrery/orrery/plugin"
)

// Lengths on a page, in pixels.
const (
	stageSide  = 800 // about
	leastWidth = 480
	margin     = 16
	lineHeight = 28
	swatchSide = 12
	rampWidth  = 160
	textSize   = 14
	mostKeys   = 24
)

// A page is the layout of a picture: the stage that the layers are drawn on,
// then a caption and the legends. All frames of a GIF share one.
type page struct {
	size   image.Point
	stage  image.Rectangle
	bounds plugin.Box
	zoom   float64
	face   font.Face
	legend []plugin.Layer // in pixels
	pen    point          // where the next part of the legend goes
	all    []plugin.Drawing
	sets   map[int]*sunlit.Set // by panel
}

// newPage returns a page with room for all of some drawings, and the legends of
// the last.
func newPage(all, last []plugin.Drawing) (*page, error) {
	typeface, err := opentype.Parse(goregular.TTF)
	if err != nil {
		return nil, err
	}
	p := &page{bounds: all[0].Bounds, all: all, sets: map[int]*sunlit.Set{}}
	if p.face, err = opentype.NewFace(typeface, &opentype.FaceOptions{Size: textSize, DPI: 72, Hinting: font.HintingFull}); err != nil {
		return nil, err
	}
	for _, d := range all {
		p.bounds = union(p.bounds, d.Bounds)
	}
	p.zoom = crispZoom(p.bounds, last)
	w, h := max(int(math.Round(p.bounds.W*p.zoom)), 1), max(int(math.Round(p.bounds.H*p.zoom)), 1)
	p.size.X = max(w, leastWidth) + 2*margin
	p.stage = image.Rect(0, 0, w, h).Add(image.Pt((p.size.X-w)/2, margin))

	p.pen = point{0, p.captionY()}
	for _, d := range last {
		for _, legend := range d.Legend {
			p.addLegend(legend)
		}
	}
	p.size.Y = int(p.pen[1]) + lineHeight*3/4
	return p, nil
}

func union(a, b plugin.Box) plugin.Box {
	x, y := min(a.X, b.X), min(a.Y, b.Y)
	return plugin.Box{X: x, Y: y, W: max(a.X+a.W, b.X+b.W) - x, H: max(a.Y+a.H, b.Y+b.H) - y}
}

// crispZoom returns the zoom that fills the stage, rounded so that the pixels
// of the lowest image all come out the same size.
func crispZoom(bounds plugin.Box, drawings []plugin.Drawing) float64 {
	zoom := stageSide / max(bounds.W, bounds.H)
	for _, d := range drawings {
		for _, layer := range d.Layers {
			if img := layer.Image; img != nil && !img.Hex {
				pixel := max(img.W, img.H) / float64(max(img.Columns, img.Rows))
				if crisp := math.Round(zoom*pixel) / pixel; crisp > 0 {
					return crisp
				}
			}
		}
	}
	return zoom
}

func (p *page) captionY() float64 { return float64(p.stage.Max.Y + lineHeight*3/4) }

func (p *page) newLine() { p.pen = point{margin, p.pen[1] + lineHeight} }

func (p *page) addLegend(l plugin.Legend) {
	if len(l.Keys) == 0 && len(l.Ramp) == 0 {
		return
	}
	p.newLine()
	if l.Title != "" {
		p.addText(l.Title, faint, margin)
	}
	if len(l.Ramp) > 0 {
		p.addText(number(l.Min), ink, margin/2)
		p.addSwatch(palette{l.Ramp, true}.take(rampWidth), rampWidth)
		p.addText(number(l.Max), ink, margin)
	}
	for _, key := range l.Keys[:min(len(l.Keys), mostKeys)] {
		if p.pen[0]+swatchSide+textWidth(p.face, key.Label) > float64(p.size.X-2*margin) {
			p.newLine()
		}
		p.addSwatch([]plugin.Color{key.Color}, swatchSide)
		p.addText(key.Label, ink, margin)
	}
	if more := len(l.Keys) - mostKeys; more > 0 {
		p.newLine()
		p.addText(fmt.Sprintf("and %d more", more), faint, 0)
	}
}

func (p *page) addText(text string, c plugin.Color, gap float64) {
	p.legend = append(p.legend, plugin.Layer{Labels: []plugin.Label{{At: p.pen, Text: text, Color: c}}})
	p.pen[0] += textWidth(p.face, text) + gap
}

// addSwatch adds colours side by side, in an outline that shows up dark ones.
func (p *page) addSwatch(colors []plugin.Color, width float64) {
	x, y, each := p.pen[0]+1, p.pen[1]-swatchSide/2, width/float64(len(colors))
	rects := []plugin.Rect{{Box: plugin.Box{X: x - 1, Y: y - 1, W: width + 2, H: swatchSide + 2}, Color: missing}}
	for i, c := range colors {
		rects = append(rects, plugin.Rect{Box: plugin.Box{X: x + float64(i)*each, Y: y, W: each, H: swatchSide}, Color: c})
	}
	p.legend = append(p.legend, plugin.Layer{Rects: rects})
	p.pen[0] += width + 2 + margin/2
}

func number(v float64) string {
	if size := math.Abs(v); size >= 100 && size < 1e9 {
		return strconv.FormatFloat(v, 'f', 0, 64)
	}
	return strconv.FormatFloat(v, 'g', 3, 64)
}

// draw returns the page with some layers on its stage.
func (p *page) draw(layers []plugin.Layer, title, moment string) *image.RGBA {
	img := image.NewRGBA(image.Rectangle{Max: p.size})
	draw.Draw(img, img.Rect, uniform(backdrop), image.Point{}, draw.Src)

	stage := canvas{img: img.SubImage(p.stage).(*image.RGBA), zoom: p.zoom, face: p.face}
	stage.origin = point{float64(p.stage.Min.X) - p.bounds.X*p.zoom, float64(p.stage.Min.Y) - p.bounds.Y*p.zoom}
	for _, layer := range layers {
		stage.layer(layer)
	}

	whole := canvas{img: img, zoom: 1, face: p.face}
	whole.label(plugin.Label{At: point{margin, p.captionY()}, Text: title})
	whole.label(plugin.Label{At: point{float64(p.size.X - margin), p.captionY()}, Text: moment, Align: 1, Color: faint})
	for _, layer := range p.legend {
		whole.layer(layer)
	}
	return img
}
