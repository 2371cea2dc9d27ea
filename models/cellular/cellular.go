// Package cellular is the built-in models that live on a grid of cells. Each
// is a short source file, and nothing in the engine knows of it.
package cellular

import (
	"embed"

	"github.com/orrery/orrery/plugin"
)

//go:embed *.star
var files embed.FS

// Plugin registers the family. It reads no source, so that starting costs
// nothing; a test keeps each summary the same as its model's.
func Plugin() plugin.Plugin {
	model := func(name, about string) plugin.Model {
		return plugin.Model{Name: name, Family: "cellular", About: about, Files: files}
	}
	return plugin.Plugin{Models: []plugin.Model{
		model("life", "Conway's Game of Life, or any rule like it, on a torus."),
		model("elementary", "A ring of cells under one of Wolfram's 256 rules. Try 30, 90 and 110."),
		model("brians-brain", "Cells that fire, rest and fire again. Nearly everything that forms flies away."),
		model("wireworld", "Electrons on wires. Clocks feed a diode, a reversed diode, an OR gate and an XOR gate."),
		model("cyclic", "Each state is eaten by the next, round a circle. Noise turns into spirals."),
		model("forest-fire", "Trees grow, lightning strikes, and fire clears whatever is joined up."),
		model("percolation", "Water seeps down through random rock. Does it reach the bottom?"),
		model("ising", "Spins that like to agree, shaken by heat. The magnet fails at a temperature of 2.269."),
		model("heat", "Hot spots spread over a cold torus. The total is kept, up to rounding."),
		model("gray-scott", "Two chemicals react and spread, and grow into spots, stripes or coral."),
	}}
}
