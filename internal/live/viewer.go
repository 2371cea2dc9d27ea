package live

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/orrery/orrery/internal/load"
	"github.com/orrery/orrery/plugin"
)

// A raster of numbers is shown as it is, with a rule to start from.
const heightsViewer = `model(%[1]q, about = "The values of a raster. Raise the erosion to wear them down.")

raster = input("raster", default = %[1]q)
erosion = param("erosion", 0.0, min = 0.0, max = 1.0, about = "How far each cell moves toward the mean of its neighbours in a step.")

land = cells("land", grid(raster), value = column(raster, "value", 0.0))

def wear(me):
    around = [other.value for other in me.neighbors()]
    if len(around) > 0:
        me.value += erosion * (mean(around) - me.value)

rule(land, wear)
metric("mean", lambda: mean([cell.value for cell in land]))
show(land, color = "value")
`

// A map is flooded from near its middle.
const mapViewer = `model(%[1]q, about = "A map, and a flood that spreads over one sort of terrain.")

chart = input("map", default = %[1]q)
start_x = param("start_x", %[3]d, min = 0, max = %[5]d, about = "The column that the flood starts in.", fixed = True)
start_y = param("start_y", %[4]d, min = 0, max = %[6]d, about = "The row that the flood starts in.", fixed = True)

tiles = cells("tiles", grid(chart), terrain = column(chart, "value", choice(%[2]s)), flooded = False)

def begin(me):
    me.flooded = me.x == start_x and me.y == start_y

def spread(me):
    if any([other.flooded and other.terrain == me.terrain for other in me.neighbors()]):
        me.flooded = True

setup(tiles, begin)
rule(tiles, spread)
metric("flooded", lambda: len([tile for tile in tiles if tile.flooded]))
show(tiles, color = "terrain")
show(tiles, color = lambda me: "#4aa3ffb0" if me.flooded else "#00000000")
`

const graphViewer = `model(%[1]q, about = "A graph, and a wave that spreads along its edges, one hop a step.")

network = input("graph", default = %[1]q)
start = param("start", 0, min = 0, max = %[2]d, about = "The number of the node that the wave starts from.", fixed = True)

nodes = cells("nodes", graph(network), wave = choice("ahead", "front", "behind"))

def begin(me):
    if me.id == start:
        me.wave = "front"

def spread(me):
    if me.wave == "front":
        me.wave = "behind"
    elif me.wave == "ahead" and any([other.wave == "front" for other in me.neighbors()]):
        me.wave = "front"

setup(nodes, begin)
rule(nodes, spread)
metric("reached", lambda: len([node for node in nodes if node.wave != "ahead"]))
stop_when(lambda: not any([node.wave == "front" for node in nodes]))
show(nodes, color = "wave", view = "graph", palette = ["#4a4f5a", "#f2c14e", "#3585d0"])
`

// viewerOf returns a model whose first input can be a file of data: a small one
// that shows it, or for a table, a built-in that runs on it.
func viewerOf(ctx context.Context, loader load.Loader, file *load.File) (*load.Model, error) {
	if _, ok := file.Data.(interface{ AsTable() (*plugin.Table, error) }); ok {
		if model := builtInFor(ctx, loader, file); model != nil {
			return model, nil
		}
	}
	source := viewerSource(file)
	if source == "" {
		return nil, refuse("needs-model", "%s is data (%s) that no model here can show: give it to one as an input", file.Path, file.Format)
	}
	return loader.Source(ctx, "viewer.star", []byte(source))
}

func builtInFor(ctx context.Context, loader load.Loader, file *load.File) *load.Model {
	for _, named := range loader.Registry.Models() {
		model, err := loader.Open(ctx, named.Name)
		if err != nil || len(model.IR.Inputs) != 1 {
			continue
		}
		name := model.IR.Inputs[0].Name
		if defaults, err := model.Inputs(nil); err != nil || defaults[name].Format != file.Format {
			continue
		}
		if trial, err := model.Start(ctx, load.Setting{Inputs: map[string]*load.File{name: file}, Threads: 1}); err == nil {
			trial.Close()
			return model
		}
	}
	return nil
}

func viewerSource(file *load.File) string {
	switch data := file.Data.(type) {
	case interface{ AsRaster() *plugin.Raster }:
		raster := data.AsRaster()
		if len(raster.Symbols) == 0 {
			return fmt.Sprintf(heightsViewer, file.Path)
		}
		var symbols []string
		for _, symbol := range raster.Symbols {
			symbols = append(symbols, strconv.Quote(symbol))
		}
		x, y := middleOf(raster)
		return fmt.Sprintf(mapViewer, file.Path, strings.Join(symbols, ", "), x, y, raster.Width-1, raster.Height-1)
	case interface{ AsGraph() (*plugin.Graph, error) }:
		if graph, err := data.AsGraph(); err == nil {
			return fmt.Sprintf(graphViewer, file.Path, max(graph.Nodes-1, 0))
		}
	}
	return ""
}

// middleOf returns the cell nearest the middle that has the first symbol, which is open ground.
func middleOf(raster *plugin.Raster) (x, y int) {
	least := -1
	for run := range raster.Runs {
		near := min(max(raster.Width/2, run.X), run.X+run.Length-1)
		across, down := near-raster.Width/2, run.Y-raster.Height/2
		if apart := across*across + down*down; run.Value == 0 && (least < 0 || apart < least) {
			x, y, least = near, run.Y, apart
		}
	}
	return x, y
}
