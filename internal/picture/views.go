// Package picture draws runs. Its views turn state into draw lists, as any
// plugin's would, and a [Camera] turns those into a PNG of the end of a run or
// a GIF of all of it. Drawing never changes a run, and its memory is bounded
// however big the grid or long the run.
package picture

import "github.com/orrery/orrery/plugin"

// Plugin registers the built-in views. The more particular come last, since
// the last that offers to draw a kind is its default.
func Plugin() plugin.Plugin {
	return plugin.Plugin{Views: []plugin.View{gridView(), agentsView(), solidView(), spacetimeView(), graphView(), timelineView()}}
}
