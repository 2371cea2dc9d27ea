package picture

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"golang.org/x/image/colornames"

	"github.com/orrery/orrery/internal/suggest"
	"github.com/orrery/orrery/plugin"
)

// The colours of a picture itself.
var (
	backdrop = rgb(0x0b0f17)
	ground   = rgb(0x141a26) // a cell with nothing in it
	ink      = rgb(0xd5dae3)
	faint    = rgb(0x8690a2)
	missing  = rgb(0x4a505c) // a value with no place on its scale
)

// A palette is colours that stand apart, or the evenly spaced stops of a ramp.
type palette struct {
	colors []plugin.Color
	ramp   bool
}

// Lightness rises steadily along dusk, ember, ocean, moss and mono, so they
// read in grey and without red or green. Balance has a middle, and the end of
// wheel leads back to its start.
var palettes = map[string]palette{
	"calm":    {rgbs(0xe9d8a6, 0x4f9bd9, 0xe07a5f, 0x69b58a, 0xa88bd4, 0xe8a33d, 0x5cc8c8, 0xd983a6, 0x97a3b6, 0xa9bf5a), false},
	"dusk":    {rgbs(0x141a26, 0x2a3a72, 0x2f6c94, 0x42a09a, 0x9bcf94, 0xf7f2c0), true},
	"ember":   {rgbs(0x141220, 0x4b1d52, 0x9a2f4f, 0xdb5f35, 0xf5ab4a, 0xfdf2c8), true},
	"ocean":   {rgbs(0x0e1626, 0x173f6b, 0x2a76ad, 0x74b6da, 0xe6f5fa), true},
	"moss":    {rgbs(0x151c16, 0x24492f, 0x487c3f, 0x8fb261, 0xe9efc0), true},
	"mono":    {rgbs(0x111111, 0x7c7c7c, 0xf5f5f5), true},
	"balance": {rgbs(0x27508f, 0x7fa8cf, 0xf1eee8, 0xdd9475, 0x9c2f2f), true},
	"wheel":   {rgbs(0x232a52, 0x2f5f94, 0x4fa0b0, 0xb5d8c0, 0xf3e3b5, 0xe5a06b, 0xb85560, 0x69305f, 0x332753), true},
}

func rgb(hex uint32) plugin.Color {
	return plugin.Color{uint8(hex >> 16), uint8(hex >> 8), uint8(hex), 255}
}

func rgbs(hexes ...uint32) []plugin.Color {
	colors := make([]plugin.Color, len(hexes))
	for i, hex := range hexes {
		colors[i] = rgb(hex)
	}
	return colors
}

// parseColor reads a colour as CSS spells it: in hex, or by name.
func parseColor(text string) (c plugin.Color, err error) {
	if strings.HasPrefix(text, "#") {
		err = c.UnmarshalText([]byte(text))
		return c, err
	}
	name := strings.ToLower(text)
	if named, ok := colornames.Map[name]; ok || name == "transparent" {
		return plugin.Color{named.R, named.G, named.B, named.A}, nil
	}
	if near := suggest.Nearest(name, colornames.Names); near != "" {
		return c, fmt.Errorf("%q is not a colour: did you mean %q?", text, near)
	}
	return c, fmt.Errorf(`%q is not a colour: write it as "#b91c1c", or by a name such as "teal"`, text)
}

// parsePalette reads the name of a palette, or a list of colours. It gives the
// zero palette for none.
func parsePalette(texts []string) (palette, error) {
	var p palette
	for _, text := range texts {
		if named, ok := palettes[text]; ok && len(texts) == 1 {
			return named, nil
		}
		c, err := parseColor(text)
		if err != nil && len(texts) == 1 && !strings.HasPrefix(text, "#") {
			err = fmt.Errorf("there is no palette %q: %s", text, suggest.Fix(text, slices.Sorted(maps.Keys(palettes))))
		}
		if err != nil {
			return p, err
		}
		p.colors = append(p.colors, c)
	}
	if len(p.colors) == 1 {
		p.colors = []plugin.Color{ground, p.colors[0]}
	}
	return p, nil
}

// take returns n colours: the first n if they stand apart and are enough, and
// otherwise n from end to end.
func (p palette) take(n int) []plugin.Color {
	if !p.ramp && n <= len(p.colors) {
		return p.colors[:n]
	}
	colors := make([]plugin.Color, n)
	gaps, steps := len(p.colors)-1, max(n-1, 1)
	for i := range colors {
		stop, past := i*gaps/steps, i*gaps%steps
		from, to := p.colors[stop], p.colors[min(stop+1, gaps)]
		for part := range from {
			colors[i][part] = uint8((int(from[part])*(steps-past) + int(to[part])*past + steps/2) / steps)
		}
	}
	return colors
}
