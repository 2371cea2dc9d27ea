package orrery

import (
	"github.com/orrery/orrery/internal/format/mesh"
	"github.com/orrery/orrery/internal/format/movingai"
	"github.com/orrery/orrery/internal/format/network"
	"github.com/orrery/orrery/internal/format/pattern"
	"github.com/orrery/orrery/internal/format/raster"
	"github.com/orrery/orrery/internal/format/sheet"
	"github.com/orrery/orrery/internal/physics"
	"github.com/orrery/orrery/internal/physics/scene"
	"github.com/orrery/orrery/internal/picture"
	"github.com/orrery/orrery/internal/space/continuous"
	"github.com/orrery/orrery/internal/space/graph"
	"github.com/orrery/orrery/internal/space/grid"
	"github.com/orrery/orrery/internal/world/action"
	"github.com/orrery/orrery/internal/world/mind"
	"github.com/orrery/orrery/models/agents"
	"github.com/orrery/orrery/models/bodies"
	"github.com/orrery/orrery/models/cellular"
	"github.com/orrery/orrery/models/drones"
	"github.com/orrery/orrery/models/graphs"
	"github.com/orrery/orrery/models/particles"
	"github.com/orrery/orrery/models/puzzles"
	"github.com/orrery/orrery/models/routing"
	"github.com/orrery/orrery/models/scheduling"
	"github.com/orrery/orrery/models/traffic"
	"github.com/orrery/orrery/models/worlds"
	"github.com/orrery/orrery/plugin"
)

// Registry returns the built-in plugins, followed by more.
func Registry(more ...plugin.Plugin) *plugin.Registry {
	builtIn := []plugin.Plugin{
		grid.Plugin(),
		graph.Plugin(),
		continuous.Plugin(),
		physics.Plugin(),
		action.Plugin(),
		mind.Plugin(),
		pattern.Plugin(),
		raster.Plugin(),
		movingai.Plugin(),
		network.Plugin(),
		mesh.Plugin(),
		scene.Plugin(),
		sheet.Plugin(), // after the formats that could pass for a table
		picture.Plugin(),
		cellular.Plugin(),
		agents.Plugin(),
		particles.Plugin(),
		drones.Plugin(),
		bodies.Plugin(),
		graphs.Plugin(),
		routing.Plugin(),
		scheduling.Plugin(),
		traffic.Plugin(),
		puzzles.Plugin(),
		worlds.Plugin(),
	}
	return plugin.NewRegistry(append(builtIn, more...)...)
}
