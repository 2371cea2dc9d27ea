// Package agents is the built-in models of agents that live on a grid or in
// continuous space, and move, are born and die. Each is a short source file,
// and nothing in the engine knows of it.
package agents

import (
	"embed"

	"github.com/orrery/orrery/plugin"
)

//go:embed *.star
var files embed.FS

// Plugin registers the family.
func Plugin() plugin.Plugin {
	model := func(name, about string) plugin.Model {
		return plugin.Model{Name: name, Family: "agents", About: about, Files: files}
	}
	return plugin.Plugin{Models: []plugin.Model{
		model("boids", "Birds that cohere, keep apart and match their neighbours. Flocks form with no leader."),
		model("schelling", "People move until a few of their neighbours are like them. Mild wishes divide the town."),
		model("wolf-sheep", "Wolves eat sheep, sheep eat grass, and grass grows back. The numbers rise and fall."),
		model("sir", "An illness passes from the infected to the susceptible, until too few are left to catch it."),
		model("wealth", "Equals hand coins to each other at random, and end up far from equal."),
		model("ants", "Ants carry food home and leave a scent, which leads others to the food."),
		model("langtons-ant", "Turn right on white and left on black, and flip the cell. After 10,000 steps, a highway."),
		model("sugarscape", "Foragers climb two hills of sugar. The far-sighted and the frugal survive, and a few grow rich."),
	}}
}
