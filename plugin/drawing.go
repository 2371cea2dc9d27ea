package plugin

import (
	"encoding/hex"
	"fmt"
)

// A Drawing is a draw list: plain data that a picture file and a browser show
// alike. Lengths are in the view's own unit, with y growing downward. A view of
// a framed space uses the frame's, so that the drawings of its kinds line up.
type Drawing struct {
	Bounds Box      `json:"bounds"` // the part of the plane to show
	Layers []Layer  `json:"layers"` // the lowest first
	Legend []Legend `json:"legend,omitempty"`
	// Solid, if not nil, fills the bounds, under the layers.
	Solid *Solid `json:"solid,omitempty"`
}

// A Box is an upright rectangle, from its top left corner.
type Box struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
	W float64 `json:"w"`
	H float64 `json:"h"`
}

// A Layer is some marks. They are drawn in the order of its members.
type Layer struct {
	Image    *Image    `json:"image,omitempty"`
	Rects    []Rect    `json:"rects,omitempty"`
	Segments []Segment `json:"segments,omitempty"`
	Discs    []Disc    `json:"discs,omitempty"`
	Labels   []Label   `json:"labels,omitempty"`
}

// An Image is a raster of colours, stretched over its box without blurring.
type Image struct {
	Box
	Columns int `json:"columns"`
	Rows    int `json:"rows"`
	// Hex draws each pixel as a hexagon with a corner at the top, and odd rows
	// half a pixel to the right.
	Hex bool `json:"hex,omitempty"`
	// Pixels holds a [Color] in every four bytes, row by row.
	Pixels []byte `json:"pixels"`
}

// A Rect is a filled box.
type Rect struct {
	Box
	Color Color `json:"color"`
}

// A Segment is a straight line, never drawn thinner than a pixel.
type Segment struct {
	From  [2]float64 `json:"from"`
	To    [2]float64 `json:"to"`
	Width float64    `json:"width,omitempty"`
	Color Color      `json:"color"`
}

// A Disc is a filled circle, never drawn smaller than a pixel. With a heading
// it is an arrowhead of that size.
type Disc struct {
	At      [2]float64 `json:"at"`
	Radius  float64    `json:"radius"`
	Heading [2]float64 `json:"heading,omitzero"` // a vector of any length
	Color   Color      `json:"color"`
}

// A Label is a line of plain text in the host's own type.
type Label struct {
	At   [2]float64 `json:"at"`
	Text string     `json:"text"`
	// Align is how far along the text At lies: 0 at its start, 1 at its end.
	Align float64 `json:"align,omitempty"`
	Color Color   `json:"color,omitzero"` // the host's own if zero
}

// A Legend says what colours mean: by keys, or by a ramp from Min to Max.
type Legend struct {
	Title string  `json:"title,omitempty"`
	Keys  []Key   `json:"keys,omitempty"`
	Ramp  []Color `json:"ramp,omitempty"` // evenly spaced
	Min   float64 `json:"min"`
	Max   float64 `json:"max"`
}

// A Key is one colour of a legend.
type Key struct {
	Label string `json:"label"`
	Color Color  `json:"color"`
}

// A Color is red, green, blue and opacity, in sRGB and not premultiplied. In
// JSON it is "#rrggbbaa".
type Color [4]uint8

// MarshalText implements [encoding.TextMarshaler].
func (c Color) MarshalText() ([]byte, error) { return hex.AppendEncode([]byte("#"), c[:]), nil }

// UnmarshalText reads #rgb, #rgba, #rrggbb or #rrggbbaa.
func (c *Color) UnmarshalText(text []byte) error {
	digits := text[min(1, len(text)):]
	if len(digits) == 3 || len(digits) == 4 {
		var doubled []byte
		for _, digit := range digits {
			doubled = append(doubled, digit, digit)
		}
		digits = doubled
	}
	parts, err := hex.AppendDecode(nil, digits)
	if err != nil || len(parts) != 3 && len(parts) != 4 || text[0] != '#' {
		return fmt.Errorf("%q is not a colour: write it as \"#b91c1c\"", text)
	}
	*c = Color(append(parts, 255))
	return nil
}
