package figure

import (
	"strings"
	"sync"
	"unicode"

	"codeberg.org/go-fonts/liberation/liberationsansregular"
	"golang.org/x/image/font/opentype"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
)

// typeface has the widths of Arial and Helvetica, with Greek and Cyrillic.
var typeface = sync.OnceValue(func() *opentype.Font {
	parsed, err := opentype.Parse(liberationsansregular.TTF)
	if err != nil {
		panic(err)
	}
	return parsed
})

func faceOf(size float64) font.Face {
	return font.Face{Font: font.Font{Typeface: "Liberation", Variant: "Sans", Size: vg.Length(size)}, Face: typeface()}
}

// A caption is one line of text. An upright one reads from the bottom.
type caption struct {
	text    string
	size    float64
	upright bool
}

// printable replaces what XML or a PDF font could not hold.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		} else if r >= 0xfffd {
			return '?'
		}
		return r
	}, text)
}

func textWidth(text string, size float64) float64 {
	face := faceOf(size)
	return float64(face.Width(printable(text)))
}

// fitted shrinks text a little to fit its room, and then cuts it short.
func fitted(text string, size, room float64) caption {
	text = shorten(text, 400)
	size = max(min(size, size*room/textWidth(text, size)), 0.75*size)
	for n := len([]rune(text)); n > 2 && textWidth(text, size) > room+1; n-- {
		text = shorten(text, n-1)
	}
	return caption{text, size, false}
}

// label puts the middle of a caption's height, and a share of its length, at a point.
func label(s surface, c caption, at point, share float64) {
	if c.text = printable(c.text); c.text == "" {
		return
	}
	along, across := share*textWidth(c.text, c.size), 0.35*c.size
	if c.upright {
		s.text(c, point{at.x + across, at.y - along})
	} else {
		s.text(c, point{at.x - along, at.y - across})
	}
}
