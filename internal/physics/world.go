// Package physics is the plugin of rigid bodies: the space "physics", and the
// system that steps its bodies with the clock.
//
// The fields of the bodies are the truth. The system hands what rules wrote to
// package rigid, and writes back only the bodies that moved.
package physics

import (
	"github.com/orrery/orrery/internal/physics/collide"
	"github.com/orrery/orrery/internal/physics/geom"
	"github.com/orrery/orrery/internal/physics/rigid"
)

// A World is what a run starts with. It has no defaults: every member is meant.
type World struct {
	Gravity geom.Vec
	Sleep   bool
	Statics []Static
	Zones   []Zone
	// Bodies join the first kind of the space, in this order.
	Bodies []Body
}

// A Static is a thing that never moves: a posed shape, or a mesh such as terrain.
type Static struct {
	Label string
	rigid.Static
}

// A Zone is a named box. The field zone shows it only if the model names it in
// the option zones.
type Zone struct {
	Label string
	geom.Bounds
}

// A Body is a dynamic body and what its file calls it.
type Body struct {
	Label     string
	Shape     collide.Shape
	Pose      geom.Pose
	Vel, Spin geom.Vec
	Density   float64
	rigid.Material
}

// WorldData is the data of an input that the option world takes.
type WorldData interface {
	// AsWorld returns a world that its caller does not change.
	AsWorld() (*World, error)
}

// MeshData is the data of an input that mesh(…) takes.
type MeshData interface {
	AsMesh() (vertices [][3]float64, triangles [][3]int32)
}
