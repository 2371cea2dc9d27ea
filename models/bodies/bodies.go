// Package bodies is the built-in models of rigid bodies. Each is a short source
// file, and nothing in the engine knows of it.
package bodies

import (
	"embed"

	"github.com/orrery/orrery/plugin"
)

//go:embed *.star
var files embed.FS

// Plugin registers the family.
func Plugin() plugin.Plugin {
	model := func(name, about string) plugin.Model {
		return plugin.Model{Name: name, Family: "bodies", About: about, Files: files}
	}
	return plugin.Plugin{Models: []plugin.Model{
		model("pyramid", "A pyramid of crates stands and falls asleep, until a heavy ball is thrown at it."),
		model("dominoes", "One push runs along a spiral of dominoes, unless they stand too far apart."),
		model("avalanche", "Boulders tumble down a gully and spread over the plain below."),
		model("drone-delivery", "Drones fly parcels over a wall, and keep out of each other's way or collide."),
	}}
}
