// Package particles is the built-in models of particles that move under forces.
// Each is a short source file, and nothing in the engine knows of it.
package particles

import (
	"embed"

	"github.com/orrery/orrery/plugin"
)

//go:embed *.star
var files embed.FS

// Plugin registers the family.
func Plugin() plugin.Plugin {
	model := func(name, about string) plugin.Model {
		return plugin.Model{Name: name, Family: "particles", About: about, Files: files}
	}
	return plugin.Plugin{Models: []plugin.Model{
		model("fountain", "Drops leap from a nozzle, fall, splash and dry up."),
		model("springs", "A chain of beads and springs swings from a nail, and whips about as it comes to rest."),
		model("n-body", "A disc of bodies circles a star, and each pulls on every other."),
	}}
}
