package picture

import (
	"image"
	"image/png"
	"io"
	"math"

	"golang.org/x/image/draw"
)

// WriteThumbnail writes a PNG of the present step with no caption or legend, so
// many pixels along its longer side.
func (c *Camera) WriteThumbnail(w io.Writer, side int) error {
	now, err := c.shoot()
	if err != nil {
		return err
	}
	page, err := newPage(now.drawings, now.drawings)
	if err != nil {
		return err
	}
	zoom := float64(side) / float64(max(page.stage.Dx(), page.stage.Dy()))
	scaled := func(length int) int { return max(int(math.Round(float64(length)*zoom)), 1) }
	small := image.NewRGBA(image.Rect(0, 0, scaled(page.stage.Dx()), scaled(page.stage.Dy())))
	draw.BiLinear.Scale(small, small.Rect, c.develop(page, now, now), page.stage, draw.Src, nil)
	return png.Encode(w, quantize(small))
}
