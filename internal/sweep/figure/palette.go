package figure

import (
	"image/color"
	"math"
)

var (
	black, white = rgb(0x1a1a1a), rgb(0xffffff)
	gridInk      = rgb(0xe8e8e8)
	// Okabe and Ito's colours, which stay apart under colour blindness. Their yellow
	// is too faint on white, and their black is the reference's.
	distinct = [...]uint32{0x0072b2, 0xd55e00, 0x009e73, 0xcc79a7, 0xe69f00, 0x56b4e9}
	// Even stops of viridis, whose lightness rises steadily.
	viridis = [...]uint32{0x440154, 0x472d7b, 0x3b528b, 0x2c728e, 0x21918c, 0x28ae80, 0x5ec962, 0xaddc30, 0xfde725}
)

func rgb(hex uint32) color.NRGBA {
	return color.NRGBA{uint8(hex >> 16), uint8(hex >> 8), uint8(hex), 0xff}
}

func faded(ink color.NRGBA, opacity float64) color.NRGBA {
	ink.A = uint8(255 * opacity)
	return ink
}

// ramp returns the colour of a share from 0 to 1.
func ramp(share float64) color.NRGBA {
	at := share * float64(len(viridis)-1)
	i := min(int(at), len(viridis)-2)
	a, b := rgb(viridis[i]), rgb(viridis[i+1])
	mix := func(a, b uint8) uint8 { return uint8(math.Round(float64(a) + (at-float64(i))*(float64(b)-float64(a)))) }
	return color.NRGBA{mix(a.R, b.R), mix(a.G, b.G), mix(a.B, b.B), 0xff}
}

// look tells curve i of n from the rest, by shape too, for print in grey.
func look(i, n int) entry {
	if n <= len(distinct) {
		return entry{ink: rgb(distinct[i]), shape: i}
	}
	return entry{ink: ramp(0.9 * float64(i) / float64(n-1)), shape: i}
}

// outlineOf returns a mark as a regular polygon.
func outlineOf(shape int, centre point, radius float64) []point {
	shapes := [...]struct{ corners, turn, scale float64 }{
		{16, 0, 1}, {4, 0.125, 1.25}, {3, 0.25, 1.4}, {4, 0, 1.3}, {3, 0.75, 1.4}, {5, 0.25, 1.15},
	}
	s := shapes[shape%len(shapes)]
	var corners []point
	for k := 0.0; k < s.corners; k++ {
		sin, cos := math.Sincos(2 * math.Pi * (s.turn + k/s.corners))
		corners = append(corners, point{centre.x + radius*s.scale*cos, centre.y + radius*s.scale*sin})
	}
	return corners
}
