package orrery

import (
	"github.com/orrery/orrery/internal/format/pattern"
	"github.com/orrery/orrery/internal/format/raster"
	"github.com/orrery/orrery/internal/picture"
	"github.com/orrery/orrery/internal/space/continuous"
	"github.com/orrery/orrery/internal/space/graph"
	"github.com/orrery/orrery/internal/space/grid"
	"github.com/orrery/orrery/models/cellular"
	"github.com/orrery/orrery/plugin"
)

// Registry returns the built-in plugins, followed by more.
func Registry(more ...plugin.Plugin) *plugin.Registry {
	builtIn := []plugin.Plugin{
		grid.Plugin(),
		graph.Plugin(),
		continuous.Plugin(),
		pattern.Plugin(),
		raster.Plugin(),
		picture.Plugin(),
		cellular.Plugin(),
	}
	return plugin.NewRegistry(append(builtIn, more...)...)
}
