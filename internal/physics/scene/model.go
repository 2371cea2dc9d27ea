package scene

import (
	"cmp"

	"github.com/orrery/orrery/internal/physics"
	"github.com/orrery/orrery/ir"
	"github.com/orrery/orrery/plugin"
)

// defaultSteps is ten seconds, in which most worlds come to rest.
const defaultSteps = 640

// Model implements [plugin.Runnable].
func (s *Scene) Model(title string, _ map[string]string) (*ir.Model, error) {
	b := ir.NewBuilder(cmp.Or(s.Name, title))
	b.About, b.Steps = "The bodies of a world file, left to the physics.", ir.Of(defaultSteps)
	options := []ir.Named{ir.Key("world", b.Input("world"))}
	if len(s.Zones) > 0 {
		var zones []any
		for _, zone := range s.Zones {
			zones = append(zones, zone.Label)
		}
		options = append(options, ir.Key("zones", ir.List(zones...)))
	}
	if len(s.Actors) > 0 {
		var actors []any
		for _, actor := range s.Actors {
			actors = append(actors, actor)
		}
		options = append(options, ir.Key("actors", ir.List(actors...)))
	}
	if len(s.Minds) > 0 {
		options = append(options, ir.Key("minds", true))
	}
	space := b.Space(physics.Name, options...)
	space.Name = "scene"
	bodies, body := b.Agents("bodies", space, nil), ir.Local("body")
	metric := func(name string, value *ir.Expr) { b.Metric(name, b.Func(name).Does(ir.Return(value))) }
	over := func(combine string, each *ir.Expr) *ir.Expr { return ir.Call(combine, ir.Each(each, body, bodies)) }
	metric("asleep", over("sum", body.Attr("asleep")))
	if len(s.Bodies) > 0 {
		metric("top_speed", over("max", ir.Call("length", body.Attr("vel"))))
		metric("lowest", over("min", body.Attr("pos").Attr("y")))
		metric("highest", over("max", body.Attr("pos").Attr("y")))
	}
	if s.Goal != nil {
		there := func() *ir.Expr { return ir.Binary(ir.Of(bodies).Index(s.Goal.Actor).Attr("zone"), "==", s.Goal.Zone) }
		metric("at_goal", there())
		b.Goal(b.Func("reached").Does(ir.Return(there())))
	}
	b.Show(bodies, nil).View = "3d"
	return b.Model()
}

// Facts implements [plugin.Data].
func (s *Scene) Facts() []plugin.Fact {
	colliders, triangles := 0, 0
	for _, static := range s.Statics {
		if static.Mesh == nil {
			colliders++
		} else {
			triangles += static.Mesh.Triangles()
		}
	}
	facts := []plugin.Fact{
		{Name: "name", Value: s.Name}, {Name: "seed", Value: s.Seed}, {Name: "bodies", Value: len(s.Bodies)},
		{Name: "colliders", Value: colliders}, {Name: "triangles", Value: triangles}, {Name: "zones", Value: len(s.Zones)},
		{Name: "actors", Value: len(s.Actors)}, {Name: "minds", Value: len(s.Minds)},
	}
	if low, high := s.Extent.Min, s.Extent.Max; len(s.Statics) > 0 {
		facts = append(facts, plugin.Fact{Name: "min", Value: []float64{low.X, low.Y, low.Z}}, plugin.Fact{Name: "max", Value: []float64{high.X, high.Y, high.Z}})
	}
	return facts
}
