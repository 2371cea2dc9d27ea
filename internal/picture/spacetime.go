package picture

import (
	"errors"

	"github.com/orrery/orrery/ir"
	"github.com/orrery/orrery/plugin"
)

// spacetimeView draws a row of cells at each step, with time running downward.
// Of a grid with several rows, it follows the middle one.
func spacetimeView() plugin.View {
	return plugin.View{
		Name: "spacetime",
		Check: func(kind plugin.Kind) error {
			if kind.Form() != ir.Cells {
				return errors.New("it draws only cells")
			}
			return nil
		},
		Default: func(kind plugin.Kind) bool {
			_, width := middleRow(kind)
			return kind.Form() == ir.Cells && width == kind.Len()
		},
		Remember: func(scene plugin.Scene) (plugin.Layer, error) {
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
