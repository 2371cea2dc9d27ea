package live

import (
	"encoding/binary"
	"fmt"
	"math"
	"strings"

	"github.com/orrery/orrery/internal/picture"
	"github.com/orrery/orrery/plugin"
)

const (
	mostLabels = 500 // in a layer
	// markBytes is the most that a mark takes: five floats and a colour.
	markBytes = 24
	// fewMarks is how many a list may have and never be thinned, as a backdrop must not be.
	fewMarks = 64
)

type span struct {
	Offset int `json:"offset"`
	Length int `json:"length"`
}

type marks struct {
	Count    int  `json:"count"`
	Geometry span `json:"geometry"`
	Colors   span `json:"colors"`
}

type raster struct {
	plugin.Box
	Columns int   `json:"columns"`
	Rows    int   `json:"rows"`
	Hex     bool  `json:"hex,omitempty"`
	Pixels  span  `json:"pixels"`
	Palette *span `json:"palette,omitempty"`
}

type layer struct {
	Image    *raster        `json:"image,omitempty"`
	Rects    *marks         `json:"rects,omitempty"`
	Segments *marks         `json:"segments,omitempty"`
	Discs    *marks         `json:"discs,omitempty"`
	Labels   []plugin.Label `json:"labels,omitempty"`
}

type drawing struct {
	Kind   string          `json:"kind"`
	View   string          `json:"view"`
	Panel  int             `json:"panel"`
	Bounds plugin.Box      `json:"bounds"`
	Layers []layer         `json:"layers"`
	Legend []plugin.Legend `json:"legend,omitempty"`
	Solid  *solid          `json:"solid,omitempty"`
}

// A packer lays the arrays of draw lists end to end, each at a multiple of 4.
type packer struct{ body []byte }

// pack adds some drawings in about so many bytes. The note says what that cost.
func (p *packer) pack(drawings []picture.Drawing, bytes int) (packed []drawing, note string) {
	count, pixels := 0, 0
	for _, d := range drawings {
		count += weightOf(d.Solid)
		for _, l := range d.Layers {
			if count += len(l.Rects) + len(l.Segments) + len(l.Discs); l.Image != nil {
				pixels += l.Image.Columns * l.Image.Rows
			}
		}
	}
	stride := count*markBytes/(bytes-min(pixels, bytes/2)) + 1
	perPixel := float64(bytes-count*markBytes/stride) / float64(max(pixels, 1))

	var notes []string
	if stride > 1 {
		notes = append(notes, fmt.Sprintf("only one shape in %d is drawn", stride))
	}
	coarse := false
	focus := make([][2][3]float64, len(drawings))
	for i, d := range drawings {
		focus[i] = focusOf(drawings, i)
		out := drawing{d.Kind, d.View, d.Panel, d.Bounds, []layer{}, d.Legend, p.solid(d.Solid, focus[d.Panel], stride)}
		for _, l := range d.Layers {
			var image *raster
			if l.Image != nil {
				image = p.image(l.Image, perPixel)
				coarse = coarse || image.Columns*image.Rows < l.Image.Columns*l.Image.Rows
			}
			out.Layers = append(out.Layers, layer{
				image,
				packMarks(p, l.Rects, stride, 4, func(r *plugin.Rect) ([5]float64, plugin.Color) {
					return [5]float64{r.X, r.Y, r.W, r.H}, r.Color
				}),
				packMarks(p, l.Segments, stride, 5, func(s *plugin.Segment) ([5]float64, plugin.Color) {
					return [5]float64{s.From[0], s.From[1], s.To[0], s.To[1], s.Width}, s.Color
				}),
				packMarks(p, l.Discs, stride, 5, func(d *plugin.Disc) ([5]float64, plugin.Color) {
					return [5]float64{d.At[0], d.At[1], d.Radius, d.Heading[0], d.Heading[1]}, d.Color
				}),
				l.Labels[:min(len(l.Labels), mostLabels)],
			})
		}
		packed = append(packed, out)
	}
	if coarse {
		notes = append(notes, "the picture is coarser than was asked for")
	}
	return packed, strings.Join(notes, ", and ")
}

// reserve adds room for an array, whose content is undefined.
func (p *packer) reserve(length int) (span, []byte) {
	start, padded := len(p.body), (length+3)&^3
	p.body = append(p.body, make([]byte, padded)...)
	return span{start, length}, p.body[start : start+length]
}

func packMarks[T any](p *packer, list []T, stride, floats int, read func(*T) ([5]float64, plugin.Color)) *marks {
	if len(list) == 0 {
		return nil
	}
	if len(list) <= fewMarks {
		stride = 1
	}
	n := (len(list) + stride - 1) / stride
	whole, room := p.reserve(n * (4*floats + 4))
	geometry, colors := room[:4*floats*n], room[4*floats*n:]
	for i := range n {
		numbers, color := read(&list[i*stride])
		for j, v := range numbers[:floats] {
			binary.LittleEndian.PutUint32(geometry[4*(i*floats+j):], math.Float32bits(float32(v)))
		}
		copy(colors[4*i:], color[:])
	}
	return &marks{n, span{whole.Offset, len(geometry)}, span{whole.Offset + len(geometry), len(colors)}}
}

// image adds a raster in about so many bytes for each of its pixels.
func (p *packer) image(img *plugin.Image, perPixel float64) *raster {
	if packed := p.indexed(shrunk(img, perPixel)); packed != nil {
		return packed
	}
	img = shrunk(img, perPixel/4)
	pixels, room := p.reserve(len(img.Pixels))
	copy(room, img.Pixels)
	return &raster{img.Box, img.Columns, img.Rows, img.Hex, pixels, nil}
}

// shrunk returns evenly spaced pixels of an image, about a share of them at most.
func shrunk(img *plugin.Image, share float64) *plugin.Image {
	if share >= 1 {
		return img
	}
	stride := int(math.Ceil(1 / math.Sqrt(share)))
	small := &plugin.Image{Box: img.Box, Columns: max(img.Columns/stride, 1), Rows: max(img.Rows/stride, 1)}
	small.Pixels = make([]byte, 0, 4*small.Columns*small.Rows)
	for y := range small.Rows {
		for x := range small.Columns {
			small.Pixels = append(small.Pixels, img.Pixels[4*stride*(y*img.Columns+x):][:4]...)
		}
	}
	return small
}

// indexed adds an image with a palette, or returns nil if it has over 256 colours.
func (p *packer) indexed(img *plugin.Image) *raster {
	// A table this sparse seldom probes twice, so the branches are predicted even in noise.
	const bits = 12
	var (
		table   [1 << bits]uint64 // a colour, and above it 1 + its index
		palette []byte
	)
	pixels, room := p.reserve(img.Columns * img.Rows)
	for i := range room {
		color := binary.LittleEndian.Uint32(img.Pixels[4*i:])
		slot := color * 0x9e3779b1 >> (32 - bits)
		for table[slot] == 0 || uint32(table[slot]) != color {
			switch {
			case table[slot] != 0:
				slot = (slot + 1) % (1 << bits)
			case len(palette) == 4*256:
				p.body = p.body[:pixels.Offset]
				return nil
			default:
				palette = binary.LittleEndian.AppendUint32(palette, color)
				table[slot] = uint64(len(palette)/4)<<32 | uint64(color)
			}
		}
		room[i] = byte(table[slot]>>32 - 1)
	}
	colors, room := p.reserve(len(palette))
	copy(room, palette)
	return &raster{img.Box, img.Columns, img.Rows, img.Hex, pixels, &colors}
}
