package picture

import (
	"errors"
	"math"

	"github.com/orrery/orrery/ir"
	"github.com/orrery/orrery/plugin"
)

// gridView draws cells as squares or hexagons.
func gridView() plugin.View {
	return plugin.View{
		Name:    "grid",
		Check:   checkGrid,
		Default: func(kind plugin.Kind) bool { return checkGrid(kind) == nil },
		Draw:    drawGrid,
	}
}

func checkGrid(kind plugin.Kind) error {
	if frame, ok := frameOf(kind); !ok || kind.Form() != ir.Cells || frame.Count[2] > 1 {
		return errors.New("it draws only cells in a flat space")
	}
	return nil
}

func frameOf(kind plugin.Kind) (plugin.Frame, bool) {
	if space, ok := kind.Space().(plugin.Framed); ok {
		return space.Frame(), true
	}
	return plugin.Frame{}, false
}

func drawGrid(scene plugin.Scene) (plugin.Drawing, error) {
	frame, _ := frameOf(scene.Kind)
	w, h := frame.Count[0], frame.Count[1]
	img := sample(scene, 0, w, h)
	img.Box = plugin.Box{X: frame.Inset - 0.5, Y: frame.Inset - frame.Pitch/2, W: float64(w), H: float64(h) * frame.Pitch}
	if frame.Stagger != 0 && img.Columns == w && img.Rows == h {
		// The shifted rows stick out at the side, and the corners above and below.
		img.Hex = true
		img.W += frame.Stagger
		img.Y -= frame.Pitch / 6
		img.H += frame.Pitch / 3
	}
	return plugin.Drawing{Bounds: img.Box, Layers: []plugin.Layer{{Image: img}}, Legend: []plugin.Legend{scene.Scale.Legend()}}, nil
}

// sample returns an image of w by h cells, from the one numbered first. If they
// are more than the scene's resolution, each pixel is the mean of a block.
func sample(scene plugin.Scene, first, w, h int) *plugin.Image {
	block := divideUp(max(w, h), scene.Resolution)
	img := &plugin.Image{Columns: divideUp(w, block), Rows: divideUp(h, block)}
	img.Pixels = make([]byte, 0, 4*img.Columns*img.Rows)
	m := newMixer(scene.Scale, img.Columns, block)
	values := make([]float64, min(w, piece))
	for y := range h {
		for x := 0; x < w; x += piece {
			part := values[:min(piece, w-x)]
			scene.Color(part, first+y*w+x)
			m.add(x, part)
		}
		if (y+1)%block == 0 || y == h-1 {
			img.Pixels = m.flush(img.Pixels)
		}
	}
	return img
}

// piece is how many entities are read at once.
const piece = 4096

// A mixer averages cells into one row of pixels.
type mixer struct {
	scale  plugin.Scale
	ramp   bool // the values are averaged, rather than their colours
	block  int
	pixels []mixture
	colors []plugin.Color
}

type mixture struct {
	cells int
	value float64
	color [4]int
}

func newMixer(scale plugin.Scale, columns, block int) *mixer {
	return &mixer{scale, scale.Legend().Ramp != nil, block, make([]mixture, columns), make([]plugin.Color, piece)}
}

// add takes the values of some cells of a row, from column x on.
func (m *mixer) add(x int, values []float64) {
	if !m.ramp {
		m.scale.Paint(m.colors[:len(values)], values)
	}
	column, room := x/m.block, m.block-x%m.block
	for from := 0; from < len(values); from, column, room = from+room, column+1, m.block {
		to, pixel := min(from+room, len(values)), &m.pixels[column]
		if m.ramp {
			pixel.addValues(values[from:to])
		} else {
			pixel.addColors(m.colors[from:to])
		}
	}
}

func (p *mixture) addValues(values []float64) {
	for _, v := range values {
		if finite(v) {
			p.cells++
			p.value += v
		}
	}
}

func (p *mixture) addColors(colors []plugin.Color) {
	var r, g, b, a int
	for i := range colors {
		c := &colors[i]
		opacity := int(c[3])
		r, g, b, a = r+int(c[0])*opacity, g+int(c[1])*opacity, b+int(c[2])*opacity, a+opacity
	}
	p.cells += len(colors)
	p.color = [4]int{p.color[0] + r, p.color[1] + g, p.color[2] + b, p.color[3] + a}
}

// flush appends the row and starts another.
func (m *mixer) flush(pixels []byte) []byte {
	mean, color := make([]float64, 1), m.colors[:1]
	for _, p := range m.pixels {
		if m.ramp {
			mean[0] = p.value / float64(p.cells) // NaN, with no finite value
			m.scale.Paint(color, mean)
		} else {
			weight := max(p.color[3], 1)
			color[0] = plugin.Color{uint8(p.color[0] / weight), uint8(p.color[1] / weight), uint8(p.color[2] / weight), uint8(p.color[3] / p.cells)}
		}
		pixels = append(pixels, color[0][:]...)
	}
	clear(m.pixels)
	return pixels
}

func divideUp[T int | int64](a, b T) T { return a/b + min(a%b, 1) }

func finite(v float64) bool { return math.Abs(v) <= math.MaxFloat64 }
