// Package scheduling is the built-in models of work that waits its turn. They
// have no ticks: each is made of events, processes and resources.
package scheduling

import (
	"embed"

	"github.com/orrery/orrery/plugin"
)

//go:embed *.star jobs.csv
var files embed.FS

// Plugin registers the family.
func Plugin() plugin.Plugin {
	model := func(name, about string) plugin.Model {
		return plugin.Model{Name: name, Family: "scheduling", About: about, Files: files}
	}
	return plugin.Plugin{Models: []plugin.Model{
		model("round-robin", "Jobs share one processor by taking turns."),
		model("edf", "One processor always runs the job that is due soonest."),
		model("priority", "One processor always runs the job with the lowest priority number."),
		model("queue", "Customers come at random and wait in one line for the next free server: M/M/c."),
		model("machine-shop", "Machines make parts and break down. A repairer drops the chores to mend them."),
	}}
}
