package picture

import (
	"slices"

	"github.com/orrery/orrery/plugin"
)

// panelOf returns the index of the first subject whose drawing lines up with
// that of the i-th: one of the same space, seen in the same way.
func panelOf(subjects []*subject, i int) int {
	s := subjects[i]
	return slices.IndexFunc(subjects, func(other *subject) bool {
		return other == s || s.show.Kind.Space == other.show.Kind.Space && s.view.Name != "timeline" && other.view.Name != "timeline" &&
			(s.view.Remember == nil) == (other.view.Remember == nil)
	})
}

// stackPanels moves each panel after the first below those before it, at the same width.
func stackPanels(subjects []*subject, drawings []plugin.Drawing) {
	first := drawings[0].Bounds
	bottom := first.Y + first.H
	for panel := 1; panel < len(subjects); panel++ {
		if panelOf(subjects, panel) != panel {
			continue
		}
		from := drawings[panel].Bounds
		zoom := first.W / from.W
		for i := range drawings {
			if panelOf(subjects, i) == panel {
				drawings[i] = moved(drawings[i], zoom, point{first.X - from.X*zoom, bottom - from.Y*zoom})
			}
		}
		bottom += from.H * zoom
	}
}

// moved returns a drawing enlarged about the origin, and then shifted.
func moved(d plugin.Drawing, zoom float64, shift point) plugin.Drawing {
	at := func(p point) point { return point{p[0]*zoom + shift[0], p[1]*zoom + shift[1]} }
	box := func(b plugin.Box) plugin.Box {
		return plugin.Box{X: b.X*zoom + shift[0], Y: b.Y*zoom + shift[1], W: b.W * zoom, H: b.H * zoom}
	}
	d.Bounds = box(d.Bounds)
	d.Layers = changed(d.Layers, func(l *plugin.Layer) {
		if l.Image != nil {
			img := *l.Image
			img.Box, l.Image = box(img.Box), &img
		}
		l.Rects = changed(l.Rects, func(r *plugin.Rect) { r.Box = box(r.Box) })
		l.Segments = changed(l.Segments, func(s *plugin.Segment) { s.From, s.To, s.Width = at(s.From), at(s.To), s.Width*zoom })
		l.Discs = changed(l.Discs, func(d *plugin.Disc) { d.At, d.Radius = at(d.At), d.Radius*zoom })
		l.Labels = changed(l.Labels, func(label *plugin.Label) { label.At = at(label.At) })
	})
	return d
}
