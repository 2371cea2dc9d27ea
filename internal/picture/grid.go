package picture

import (
	"errors"
	"math"
	"unsafe"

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
	img.Pixels = make([]byte, 4*img.Columns*img.Rows)
	pixels := unsafe.Slice((*plugin.Color)(img.Pixels), img.Columns*img.Rows)
	m := newMixer(scene.Scale, img.Columns, block)
	values := make([]float64, min(w, piece))
	for y := range h {
		row := pixels[y/block*img.Columns:][:img.Columns]
		for x := 0; x < w; x += piece {
			part := values[:min(piece, w-x)]
			if scene.Color(part, first+y*w+x); block == 1 {
				scene.Scale.Paint(row[x:x+len(part)], part)
			} else {
				m.add(x, part)
			}
		}
		if block > 1 && ((y+1)%block == 0 || y == h-1) {
			m.flush(row)
		}
	}
	return img
}

// piece is how many entities are read at once.
const piece = 4096

// A mixer averages cells into one row of pixels.
type mixer struct {
	scale plugin.Scale
	ramp  bool // the values are averaged, rather than their colours
	block int
	// These are by pixel. A sum of colours is weighted by opacity.
	cells  []int
	values []float64
	sums   [][4]int
	colors []plugin.Color // of a piece
}

func newMixer(scale plugin.Scale, columns, block int) *mixer {
	return &mixer{
		scale, scale.Legend().Ramp != nil, block,
		make([]int, columns), make([]float64, columns), make([][4]int, columns), make([]plugin.Color, min(columns*block, piece)),
	}
}

// add takes the values of some cells of a row, from column x on.
func (m *mixer) add(x int, values []float64) {
	column, room := x/m.block, m.block-x%m.block
	if m.ramp {
		for _, v := range values {
			if finite(v) {
				m.cells[column]++
				m.values[column] += v
			}
			if room--; room == 0 {
				column, room = column+1, m.block
			}
		}
		return
	}
	colors := m.colors[:len(values)]
	m.scale.Paint(colors, values)
	for ; len(colors) > 0; column, room = column+1, m.block {
		var r, g, b, a int
		n := min(room, len(colors))
		for i := range n {
			c := &colors[i]
			opacity := int(c[3])
			r, g, b, a = r+int(c[0])*opacity, g+int(c[1])*opacity, b+int(c[2])*opacity, a+opacity
		}
		sum := &m.sums[column]
		sum[0], sum[1], sum[2], sum[3] = sum[0]+r, sum[1]+g, sum[2]+b, sum[3]+a
		m.cells[column], colors = m.cells[column]+n, colors[n:]
	}
}

// flush paints the row and starts another.
func (m *mixer) flush(row []plugin.Color) {
	if m.ramp {
		for i, cells := range m.cells {
			m.values[i] /= float64(cells) // NaN, with no finite value
		}
		m.scale.Paint(row, m.values)
		clear(m.values)
	} else {
		for i := range row {
			sum, pixel := &m.sums[i], &row[i]
			share := 1 / float64(max(sum[3], 1))
			// The half keeps rounding from taking an exact quotient down by one.
			mean := func(total int) uint8 { return uint8((float64(total) + 0.5) * share) }
			pixel[0], pixel[1], pixel[2], pixel[3] = mean(sum[0]), mean(sum[1]), mean(sum[2]), uint8(sum[3]/m.cells[i])
		}
		clear(m.sums)
	}
	clear(m.cells)
}

func divideUp[T int | int64](a, b T) T { return a/b + min(a%b, 1) }

func finite(v float64) bool { return math.Abs(v) <= math.MaxFloat64 }
