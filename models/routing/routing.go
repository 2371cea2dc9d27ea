// Package routing is the built-in models of a network of routers: how they
// learn their routes, and what becomes of the packets that take them.
package routing

import (
	"embed"

	"github.com/orrery/orrery/plugin"
)

//go:embed *.star
var files embed.FS

// Plugin registers the family.
func Plugin() plugin.Plugin {
	model := func(name, about string) plugin.Model {
		return plugin.Model{Name: name, Family: "routing", About: about, Files: files}
	}
	return plugin.Plugin{Models: []plugin.Model{
		model("distance-vector", "Routers learn the cheapest routes from their neighbours alone. Then a link fails, and they learn again."),
		model("packet-routing", "Packets take the shortest way across a network. Queues grow at its hubs, and a full one drops them."),
	}}
}
