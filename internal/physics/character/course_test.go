package character

import (
	"math"
	"testing"

	"github.com/orrery/orrery/internal/physics/collide"
	"github.com/orrery/orrery/internal/physics/geom"
	"github.com/orrery/orrery/internal/physics/rigid"
)

const dt = 1.0 / 64

func v(x, y, z float64) geom.Vec { return geom.Vec{X: x, Y: y, Z: z} }

func at(p geom.Vec) geom.Pose { return geom.Pose{Pos: p, Rot: geom.Upright} }

func box(x, y, z float64) collide.Shape { return collide.Shape{Half: v(x, y, z)} }

var (
	grip   = rigid.Material{Friction: 0.5}
	builds = []collide.Shape{
		box(0.25, 0.5, 0.25),
		{Form: collide.Capsule, Half: v(0.25, 0.5, 0.25)},
		{Form: collide.Capsule, Half: v(0.45, 0.9, 0.45)},
	}
	floor = block(v(-50, -1, -50), v(50, 0, 50))
)

func block(low, high geom.Vec) rigid.Static {
	b := geom.Bounds{Min: low, Max: high}
	return rigid.Static{Shape: collide.Shape{Half: b.Half()}, Pose: at(b.Centre()), Material: grip}
}

// A profile is ground that is the same at every z: its corners as x and y, in order of x.
type profile [][2]float64

func (p profile) height(x float64) float64 {
	for i := 1; i < len(p); i++ {
		if a, b := p[i-1], p[i]; x < b[0] {
			return a[1] + (b[1]-a[1])*(x-a[0])/(b[0]-a[0])
		}
	}
	return p[len(p)-1][1]
}

func (p profile) boxes() (statics []rigid.Static) {
	for i := 1; i < len(p); i++ {
		a, b := v(p[i-1][0], p[i-1][1], 0), v(p[i][0], p[i][1], 0)
		if d := b.Sub(a); d.X > 0 {
			half := math.Atan2(d.Y, d.X) / 2
			rot := geom.Quat{Z: math.Sin(half), W: math.Cos(half)}
			pose := geom.Pose{Pos: a.AddScaled(0.5, d).Add(rot.Rotate(v(0, -0.5, 0))), Rot: rot}
			statics = append(statics, rigid.Static{Shape: box(d.Len()/2, 0.5, 6), Pose: pose, Material: grip})
		}
	}
	return statics
}

func (p profile) mesh() []rigid.Static {
	const lanes = 17
	var vertices []geom.Vec
	var triangles [][3]int32
	for i, corner := range p {
		for lane := range lanes {
			n := int32(len(vertices))
			vertices = append(vertices, v(corner[0], corner[1], 0.75*float64(lane-lanes/2)))
			if i > 0 && lane > 0 {
				triangles = append(triangles, [3]int32{n, n - 1, n - lanes}, [3]int32{n - 1, n - lanes, n - lanes - 1})
			}
		}
	}
	return []rigid.Static{{Mesh: collide.NewMesh(vertices, triangles), Material: grip}}
}

func (p profile) terrain() []rigid.Static {
	const rows, cols, cell = 41, 129, 0.125
	heights := make([]float64, rows*cols)
	for i := range heights {
		heights[i] = p.height(float64(i%cols-cols/2) * cell)
	}
	return []rigid.Static{{Mesh: collide.NewHeightfield(rows, cols, cell, heights), Material: grip}}
}

func (p profile) grounds() [][]rigid.Static {
	return [][]rigid.Static{p.boxes(), p.mesh(), p.terrain()}
}

// A course is a world with a character, body 0, whose feet start at a place.
type course struct {
	*rigid.World
	Walker
	t    *testing.T
	next rigid.ID
}

func newCourse(t *testing.T, build collide.Shape, feet geom.Vec, statics ...rigid.Static) *course {
	c := &course{World: rigid.New(rigid.Config{Gravity: v(0, -9.81, 0), Sleep: true, Statics: statics}), t: t}
	t.Cleanup(c.Close)
	c.put(build, feet, rigid.Driven)
	return c
}

func (c *course) put(s collide.Shape, feet geom.Vec, mode rigid.Mode) rigid.ID {
	c.t.Helper()
	if err := c.Add(c.next, rigid.Body{Shape: s, Pose: at(feet.Add(v(0, s.Half.Y, 0))), Density: 1, Material: grip, Mode: mode}); err != nil {
		c.t.Fatal(err)
	}
	c.next++
	return c.next - 1
}

func (c *course) under(id rigid.ID) geom.Vec {
	b := c.Get(id)
	return b.Pose.Pos.Sub(v(0, b.Shape.Half.Y, 0))
}

func (c *course) feet() geom.Vec { return c.under(0) }

// step walks one step at a velocity, and returns how the character moved.
func (c *course) step(vel geom.Vec) geom.Vec {
	c.t.Helper()
	before := c.feet()
	if err := Move(c.World, 0, &c.Walker, vel.Scale(dt)); err != nil {
		c.t.Fatal(err)
	}
	if err := c.Step(); err != nil {
		c.t.Fatal(err)
	}
	return c.feet().Sub(before)
}

func (c *course) walk(vel geom.Vec, seconds float64) {
	c.t.Helper()
	for range int(seconds / dt) {
		c.step(vel)
	}
}
