// Package traffic is the built-in models of cars on roads.
package traffic

import (
	"embed"

	"github.com/orrery/orrery/plugin"
)

//go:embed *.star
var files embed.FS

// Plugin registers the family.
func Plugin() plugin.Plugin {
	model := func(name, about string) plugin.Model {
		return plugin.Model{Name: name, Family: "traffic", About: about, Files: files}
	}
	return plugin.Plugin{Models: []plugin.Model{
		model("nagel-schreckenberg", "Cars on a ring road dawdle at random. Jams form from nothing and drift backward."),
		model("intersection", "Two roads cross at a set of lights. Queues build on red and drain on green."),
	}}
}
