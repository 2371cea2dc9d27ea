// Package worlds is the built-in models in which a player walks, climbs and carries.
// Each is a world file, and a model that scores and colours it.
package worlds

import (
	"embed"

	"github.com/orrery/orrery/plugin"
)

//go:embed *.star *.json
var files embed.FS

// Plugin registers the family.
func Plugin() plugin.Plugin {
	model := func(name, about string) plugin.Model {
		return plugin.Model{Name: name, Family: "worlds", About: about, Files: files}
	}
	return plugin.Plugin{Models: []plugin.Model{
		model("crate-puzzle", "Get up into the loft. It is too high to climb from the floor."),
		model("summit", "Find a way to the top of the mountain. The straight one is too steep."),
		model("watcher", "Take the gem to your den, and leave the watcher believing that it is still in the shrine."),
	}}
}
