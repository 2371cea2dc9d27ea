package picture

import (
	"errors"
	"math"
	"slices"

	"github.com/orrery/orrery/internal/picture/sunlit"
	"github.com/orrery/orrery/plugin"
)

// bodiesBounds is the room that a solid takes on a page.
var bodiesBounds = plugin.Box{W: stageSide, H: 520}

func bodied(kind plugin.Kind) bool {
	_, ok := kind.Space().(plugin.Bodied)
	return ok
}

func drawBodies(scene plugin.Scene, space plugin.Bodied) plugin.Drawing {
	d := newDrawing(scene, bodiesBounds)
	d.Solid = &plugin.Solid{Scenery: space.Scenery(), Bodies: space.Shapes(scene.Kind.Name())}
	for i, color := range colorsOf(scene) {
		d.Solid.Bodies[i].Color = color
	}
	if scene.Contacts && !scene.Overlay {
		d.Solid.Contacts = space.Contacts()
	}
	return d
}

func checkSolid(s *plugin.Solid) error {
	unknown := func(shape plugin.Shape) bool { return shape.Form > plugin.CapsuleForm }
	switch {
	case s == nil:
	case s.Scenery == nil:
		return errors.New("the view gave a solid with no scenery: give it an empty one")
	case slices.ContainsFunc(s.Scenery.Meshes, func(mesh []float32) bool { return len(mesh)%9 != 0 }):
		return errors.New("the view gave a mesh without nine numbers for each triangle")
	case slices.ContainsFunc(s.Scenery.Shapes, unknown), slices.ContainsFunc(s.Bodies, func(b plugin.Body) bool { return unknown(b.Shape) }):
		return errors.New("the view gave a shape of an unknown form")
	}
	return nil
}

// solidsIn returns the solids of a panel, in the drawings of one shot or of several.
func (c *Camera) solidsIn(panel int, drawings []plugin.Drawing) (solids []*plugin.Solid) {
	for i, d := range drawings {
		if d.Solid != nil && panelOf(c.subjects, i%len(c.subjects)) == panel {
			solids = append(solids, d.Solid)
		}
	}
	return solids
}

// flatten draws the solids of a panel, if it has any. One camera serves the whole page.
func (c *Camera) flatten(p *page, panel int, s, last shot) []plugin.Layer {
	if len(c.solidsIn(panel, s.drawings)) == 0 {
		return nil
	}
	bounds := s.drawings[panel].Bounds
	if p.sets[panel] == nil {
		pixels := func(length float64) int { return max(int(math.Round(length*p.zoom)), 1) }
		p.sets[panel] = sunlit.New(c.solidsIn(panel, p.all), pixels(bounds.W), pixels(bounds.H))
	}
	var bodies []plugin.Body
	for i, d := range s.drawings {
		if d.Solid != nil && panelOf(c.subjects, i) == panel {
			change := recolor(s.scales[i], last.scales[i])
			bodies = append(bodies, changed(d.Solid.Bodies, func(b *plugin.Body) { change(&b.Color) })...)
		}
	}
	layer := p.sets[panel].Draw(bodies, backdrop)
	return moved(plugin.Drawing{Layers: []plugin.Layer{layer}}, bounds.W/layer.Image.W, point{bounds.X, bounds.Y}).Layers
}
