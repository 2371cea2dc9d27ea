package picture

import (
	"slices"

	"github.com/orrery/orrery/plugin"
)

// levels is the number of colours in a ramp.
const levels = 256

// A scale is a [plugin.Scale]. It never changes: a wider range makes another.
type scale struct {
	// colors is by value, or in a ramp by level from legend.Min to legend.Max.
	colors []plugin.Color
	legend plugin.Legend
}

func keyScale(title string, labels []string, p palette) *scale {
	s := &scale{colors: p.take(len(labels)), legend: plugin.Legend{Title: title}}
	for i, label := range labels {
		s.legend.Keys = append(s.legend.Keys, plugin.Key{Label: label, Color: s.colors[i]})
	}
	return s
}

func rampScale(title string, least, most float64, p palette) *scale {
	p.ramp = true
	return &scale{p.take(levels), plugin.Legend{Title: title, Ramp: p.colors, Min: least, Max: most}}
}

// Legend implements [plugin.Scale].
func (s *scale) Legend() plugin.Legend { return s.legend }

// Paint implements [plugin.Scale].
func (s *scale) Paint(to []plugin.Color, values []float64) {
	to, colors := to[:len(values)], s.colors
	if s.legend.Ramp == nil {
		count := float64(len(colors))
		for i, v := range values {
			if v >= 0 && v < count {
				to[i] = colors[int(v)]
			} else {
				to[i] = missing
			}
		}
		return
	}
	// Halved, so that the widest range does not overflow.
	least, span := s.legend.Min/2, s.legend.Max/2-s.legend.Min/2
	for i, v := range values {
		switch share := (v/2 - least) / span; {
		case share >= 0 && share <= 1:
			to[i] = colors[int(share*(levels-1)+0.5)]
		case !finite(v):
			to[i] = missing
		case share > 1 && span > 0:
			to[i] = colors[levels-1]
		default:
			to[i] = colors[0]
		}
	}
}

// value returns the value that the i-th colour stands for.
func (s *scale) value(i int) float64 {
	if s.legend.Ramp == nil {
		return float64(i)
	}
	share := float64(i) / (levels - 1)
	return s.legend.Min*(1-share) + s.legend.Max*share
}

// repaint returns a layer that was painted on one scale as it would be on a
// later, wider one. This is what keeps a colour's meaning steady over a run
// whose range is not known until it ends. Colours of a view's own are kept.
func repaint(layer plugin.Layer, from, to *scale) plugin.Layer {
	if from == to {
		return layer
	}
	change := recolor(from, to)
	if layer.Image != nil {
		img := *layer.Image
		img.Pixels, layer.Image = slices.Clone(img.Pixels), &img
		for pixel := range slices.Chunk(img.Pixels, 4) {
			change((*plugin.Color)(pixel))
		}
	}
	layer.Rects = changed(layer.Rects, func(r *plugin.Rect) { change(&r.Color) })
	layer.Segments = changed(layer.Segments, func(s *plugin.Segment) { change(&s.Color) })
	layer.Discs = changed(layer.Discs, func(d *plugin.Disc) { change(&d.Color) })
	return layer
}

// recolor returns what takes a colour of one scale to that of the same value on another.
func recolor(from, to *scale) func(*plugin.Color) {
	if from == to {
		return func(*plugin.Color) {}
	}
	changes := make(map[plugin.Color]plugin.Color, len(from.colors))
	painted := make([]plugin.Color, 1)
	for i, c := range from.colors {
		to.Paint(painted, []float64{from.value(i)})
		changes[c] = painted[0]
	}
	return func(c *plugin.Color) {
		if changed, ok := changes[*c]; ok {
			*c = changed
		}
	}
}

func changed[T any](marks []T, change func(*T)) []T {
	marks = slices.Clone(marks)
	for i := range marks {
		change(&marks[i])
	}
	return marks
}
