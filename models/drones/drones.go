// Package drones is the built-in models of drones that steer through three
// dimensions. Each is a short source file, and nothing in the engine knows of
// it.
package drones

import (
	"embed"

	"github.com/orrery/orrery/plugin"
)

//go:embed *.star
var files embed.FS

// Plugin registers the family.
func Plugin() plugin.Plugin {
	model := func(name, about string) plugin.Model {
		return plugin.Model{Name: name, Family: "drones", About: about, Files: files}
	}
	return plugin.Plugin{Models: []plugin.Model{
		model("drone-swarm", "Drones fly a circuit in formation, feel for balloons with rays, part round them and close up again."),
	}}
}
