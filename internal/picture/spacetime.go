package picture

import (
	"errors"

	"github.com/orrery/orrery/ir"
	"github.com/orrery/orrery/plugin"
)

// spacetimeView draws a row of cells or agents at each step, with time running downward.
// Of a grid with several rows, it follows the middle one.
func spacetimeView() plugin.View {
	return plugin.View{
		Name: "spacetime",
		Check: func(kind plugin.Kind) error {
			if _, framed := frameOf(kind); kind.Form() != ir.Cells && !framed {
				return errors.New("it draws only cells, or agents on a grid or in continuous space")
			}
			return nil
		},
		Default: func(kind plugin.Kind) bool {
			frame, framed := frameOf(kind)
			return framed && frame.Count[1]*frame.Count[2] == 1 && !onNetwork(kind) || !framed && kind.Form() == ir.Cells
		},
		Remember: func(scene plugin.Scene) (plugin.Layer, error) {
			if scene.Kind.Form() == ir.Agents {
				return plugin.Layer{Image: agentsInRow(scene)}, nil
			}
			first, width := middleRow(scene.Kind)
			return plugin.Layer{Image: sample(scene, first, width, 1)}, nil
		},
		Moments: 1024,
		Draw:    drawSpacetime,
	}
}

// middleRow takes a space with no frame for one long row.
func middleRow(kind plugin.Kind) (first, width int) {
	frame, ok := frameOf(kind)
	if !ok {
		return 0, max(kind.Len(), 1)
	}
	width = frame.Count[0]
	return kind.Len() / width / 2 * width, width
}

func drawSpacetime(scene plugin.Scene) (plugin.Drawing, error) {
	img := &plugin.Image{Rows: len(scene.History)}
	for _, moment := range scene.History {
		img.Columns = moment.Layer.Image.Columns
		img.Pixels = append(img.Pixels, moment.Layer.Image.Pixels...)
	}
	img.W, img.H = float64(img.Columns), float64(img.Rows)
	return plugin.Drawing{Bounds: img.Box, Layers: []plugin.Layer{{Image: img}}, Legend: []plugin.Legend{scene.Scale.Legend()}}, nil
}
