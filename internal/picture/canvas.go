package picture

import (
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"math"

	"golang.org/x/image/font"
	"golang.org/x/image/math/fixed"
	"golang.org/x/image/vector"

	"github.com/orrery/orrery/plugin"
)

// A canvas turns the marks of a draw list into pixels.
type canvas struct {
	img    *image.RGBA // opaque
	origin point       // the pixel of the drawing's (0, 0)
	zoom   float64     // pixels in a unit
	face   font.Face
	filler vector.Rasterizer
}

type point = [2]float64

func checkDrawing(d plugin.Drawing) error {
	if b := d.Bounds; !finite(b.X+b.W) || !finite(b.Y+b.H) || b.W <= 0 || b.H <= 0 {
		return fmt.Errorf("the view gave bounds with no finite area: %+v", b)
	}
	for _, layer := range d.Layers {
		if err := checkLayer(layer); err != nil {
			return err
		}
	}
	return checkSolid(d.Solid)
}

func checkLayer(l plugin.Layer) error {
	if img := l.Image; img != nil && (img.Columns < 1 || img.Rows < 1 || len(img.Pixels) != 4*img.Columns*img.Rows) {
		return fmt.Errorf("the view gave %d bytes for an image of %d by %d, which needs four for each pixel", len(img.Pixels), img.Columns, img.Rows)
	}
	return nil
}

func (c *canvas) place(p point) point {
	return point{c.origin[0] + p[0]*c.zoom, c.origin[1] + p[1]*c.zoom}
}

func (c *canvas) layer(l plugin.Layer) {
	if l.Image != nil {
		c.image(l.Image)
	}
	for _, r := range l.Rects {
		from, to := c.place(point{r.X, r.Y}), c.place(point{r.X + r.W, r.Y + r.H})
		c.fill(r.Color, from, point{to[0], from[1]}, to, point{from[0], to[1]})
	}
	for _, s := range l.Segments {
		c.segment(s)
	}
	for _, d := range l.Discs {
		c.disc(d)
	}
	for _, label := range l.Labels {
		c.label(label)
	}
}

// image gives each pixel the colour that lies under its centre.
func (c *canvas) image(img *plugin.Image) {
	corner, area := c.place(point{img.X, img.Y}), c.img.Rect
	columns, rows := float64(img.Columns), float64(img.Rows)
	if img.Hex {
		columns, rows = columns+0.5, rows+1.0/3
	}
	across, down := columns/(img.W*c.zoom), rows/(img.H*c.zoom)
	// A row of opaque squares gives the same pixels on each line that it covers.
	var above []uint8
	aboveRow := -1.0
	for y := area.Min.Y; y < area.Max.Y; y++ {
		line, centre := c.img.Pix[c.img.PixOffset(area.Min.X, y):][:4*area.Dx()], (float64(y)+0.5-corner[1])*down
		if above != nil && math.Floor(centre) == aboveRow {
			copy(line, above)
			continue
		}
		covered := 0
		for i := range area.Dx() {
			column, row := (float64(area.Min.X+i)+0.5-corner[0])*across, centre
			if img.Hex {
				column, row = hexagonAt(column, row)
			}
			if column >= 0 && column < float64(img.Columns) && row >= 0 && row < float64(img.Rows) {
				over := plugin.Color(img.Pixels[4*(int(row)*img.Columns+int(column)):])
				blend((*plugin.Color)(line[4*i:]), over)
				covered += int(over[3]) / 255
			}
		}
		if above = nil; !img.Hex && covered == area.Dx() {
			above, aboveRow = line, math.Floor(centre)
		}
	}
}

// hexagonAt takes a point in columns and rows from the top left corner. The top
// third of each row is shared, along a zigzag, with the row above.
func hexagonAt(x, y float64) (column, row float64) {
	row = math.Floor(y)
	shift := float64(int(row)&1) / 2
	column = math.Floor(x - shift)
	if 3*(y-row) < 2*math.Abs(x-shift-column-0.5) {
		return math.Floor(x - (0.5 - shift)), row - 1
	}
	return column, row
}

func blend(under *plugin.Color, over plugin.Color) {
	if over[3] == 255 {
		*under = over
		return
	}
	for part, opacity := 0, int(over[3]); part < 3; part++ {
		under[part] = uint8((int(over[part])*opacity + int(under[part])*(255-opacity)) / 255)
	}
}

func (c *canvas) segment(s plugin.Segment) {
	from, to := c.place(s.From), c.place(s.To)
	half := max(s.Width*c.zoom, 1) / 2 / math.Hypot(to[0]-from[0], to[1]-from[1])
	x, y := (from[1]-to[1])*half, (to[0]-from[0])*half
	c.fill(s.Color, point{from[0] + x, from[1] + y}, point{to[0] + x, to[1] + y}, point{to[0] - x, to[1] - y}, point{from[0] - x, from[1] - y})
}

func (c *canvas) disc(d plugin.Disc) {
	at, radius := c.place(d.At), max(d.Radius*c.zoom, 0.6)
	towards := func(angle, reach float64) point {
		sin, cos := math.Sincos(angle)
		return point{at[0] + reach*cos, at[1] + reach*sin}
	}
	if d.Heading != (point{}) {
		ahead := math.Atan2(d.Heading[1], d.Heading[0])
		c.fill(d.Color, towards(ahead, radius), towards(ahead+2.5, radius), towards(ahead, -radius/2), towards(ahead-2.5, radius))
		return
	}
	if finite(radius) {
		corners := make([]point, 12+int(min(radius, 100)))
		for i := range corners {
			corners[i] = towards(2*math.Pi*float64(i)/float64(len(corners)), radius)
		}
		c.fill(d.Color, corners...)
	}
}

// reach is how far from the canvas, in pixels, a mark may lie and be drawn.
const reach = 1 << 20

func inReach(p point) bool { return math.Abs(p[0]) < reach && math.Abs(p[1]) < reach }

// fill draws a polygon with smooth edges.
func (c *canvas) fill(paint plugin.Color, corners ...point) {
	var area image.Rectangle
	for _, p := range corners {
		if !inReach(p) {
			return
		}
		x, y := int(math.Floor(p[0])), int(math.Floor(p[1]))
		area = area.Union(image.Rect(x, y, x+1, y+1))
	}
	if area = area.Intersect(c.img.Rect); area.Empty() {
		return
	}
	c.filler.Reset(area.Dx(), area.Dy())
	trace := c.filler.MoveTo
	for _, p := range corners {
		trace(float32(p[0]-float64(area.Min.X)), float32(p[1]-float64(area.Min.Y)))
		trace = c.filler.LineTo
	}
	c.filler.ClosePath()
	c.filler.DrawOp = draw.Over
	c.filler.Draw(c.img, area, uniform(paint), image.Point{})
}

func (c *canvas) label(l plugin.Label) {
	at := c.place(l.At)
	if l.Color == (plugin.Color{}) {
		l.Color = ink
	}
	if at[0] -= l.Align * textWidth(c.face, l.Text); inReach(at) {
		middle := c.face.Metrics().CapHeight / 2
		dot := fixed.P(int(math.Round(at[0])), int(math.Round(at[1]))+middle.Round())
		(&font.Drawer{Dst: c.img, Src: uniform(l.Color), Face: c.face, Dot: dot}).DrawString(l.Text)
	}
}

func textWidth(face font.Face, text string) float64 {
	return float64(font.MeasureString(face, text).Ceil())
}

func uniform(c plugin.Color) *image.Uniform {
	return image.NewUniform(color.NRGBA{c[0], c[1], c[2], c[3]})
}
