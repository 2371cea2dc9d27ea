// Package puzzles is the built-in models that wait for a player.
package puzzles

import (
	"embed"

	"github.com/orrery/orrery/plugin"
)

//go:embed *.star
var files embed.FS

// Plugin registers the family.
func Plugin() plugin.Plugin {
	return plugin.Plugin{Models: []plugin.Model{{
		Name: "sokoban", Family: "puzzles", Files: files,
		About: "Push every crate onto a mark, with the arrow keys or a list of moves. You cannot pull.",
	}}}
}
