package picture

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/color"
	"maps"
	"slices"
)

// quantize returns an opaque picture in the 256 colours that a GIF allows. If
// it has more, near colours give way to the commonest among them. Nothing is
// dithered, since dither would crawl from frame to frame.
func quantize(img *image.RGBA) *image.Paletted {
	counts := map[uint32]int{}
	eachBand(img, func(top, bottom int) {
		eachRun(line(img, top), func(c uint32, from, to int) { counts[c] += (to - from) * (bottom - top) })
	})
	colors := slices.Sorted(maps.Keys(counts))
	slices.SortStableFunc(colors, func(a, b uint32) int { return counts[b] - counts[a] })

	out := image.NewPaletted(img.Rect, nil)
	indexes := map[uint32]uint8{}
	for coarseness := uint8(1); len(out.Palette) == 0 || len(out.Palette) > 256; coarseness++ {
		out.Palette = nil
		cubes := map[[3]uint8]uint8{}
		for _, c := range colors {
			r, g, b := uint8(c), uint8(c>>8), uint8(c>>16)
			cube := [3]uint8{r / coarseness, g / coarseness, b / coarseness}
			if _, ok := cubes[cube]; !ok {
				cubes[cube] = uint8(len(out.Palette))
				if out.Palette = append(out.Palette, color.RGBA{r, g, b, 255}); len(out.Palette) > 256 {
					break
				}
			}
			indexes[c] = cubes[cube]
		}
	}
	eachBand(img, func(top, bottom int) {
		first := out.Pix[top*out.Stride:][:out.Stride]
		eachRun(line(img, top), func(c uint32, from, to int) {
			index := indexes[c]
			for i := from; i < to; i++ {
				first[i] = index
			}
		})
		for y := top + 1; y < bottom; y++ {
			copy(out.Pix[y*out.Stride:], first)
		}
	})
	return out
}

func line(img *image.RGBA, y int) []uint8 { return img.Pix[y*img.Stride:][:img.Stride] }

// eachBand visits each stretch of equal lines.
func eachBand(img *image.RGBA, visit func(top, bottom int)) {
	for top, bottom, end := 0, 0, img.Rect.Dy(); top < end; top = bottom {
		bottom++
		for bottom < end && bytes.Equal(line(img, top), line(img, bottom)) {
			bottom++
		}
		visit(top, bottom)
	}
}

// eachRun visits each stretch of equal pixels.
func eachRun(pixels []uint8, visit func(c uint32, from, to int)) {
	at := func(i int) uint32 { return binary.LittleEndian.Uint32(pixels[4*i:]) }
	for from, to, end := 0, 0, len(pixels)/4; from < end; from = to {
		c := at(from)
		for to < end && at(to) == c {
			to++
		}
		visit(c, from, to)
	}
}
