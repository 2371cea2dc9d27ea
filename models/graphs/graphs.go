// Package graphs is the built-in models that search a graph or spread over one.
// The searches keep no queue of their own: the events are their priority queue.
package graphs

import (
	"embed"

	"github.com/orrery/orrery/plugin"
)

//go:embed *.star *.map
var files embed.FS

// Plugin registers the family.
func Plugin() plugin.Plugin {
	model := func(name, about string) plugin.Model {
		return plugin.Model{Name: name, Family: "graphs", About: about, Files: files}
	}
	return plugin.Plugin{Models: []plugin.Model{
		model("bfs", "Finds the way through a maze with the fewest steps, mud or no mud."),
		model("dijkstra", "Finds the cheapest way through a maze, spreading evenly from the entrance."),
		model("astar", "Finds the cheapest way through a maze, trying first the rooms that look closest to the exit."),
		model("grid-path", "A* on a Moving AI map, with eight moves and no cutting of corners."),
		model("network-sir", "An epidemic spreads along friendships. The shape of the network decides how fast and how far."),
	}}
}
