// Package movingai reads the Moving AI pathfinding benchmarks: a map as a raster
// of its characters, and a list of scenarios as a table.
package movingai

import (
	"strings"

	"github.com/orrery/orrery/internal/format/text"
	"github.com/orrery/orrery/plugin"
)

// Plugin returns the readers.
func Plugin() plugin.Plugin {
	return plugin.Plugin{Readers: []plugin.Reader{
		{Name: "movingai-map", Extensions: []string{".map"}, Detect: isMap, Read: readMap},
		{Name: "movingai-scen", Extensions: []string{".scen"}, Detect: isScenarios, Read: readScenarios},
	}}
}

// opening returns the first words of a file, in lower case, with a space after each.
func opening(content []byte) string {
	head := text.Head(content)
	return strings.Join(strings.Fields(strings.ToLower(head[:min(len(head), 1024)])), " ") + " "
}
