package rigid

import (
	"math"
	"testing"

	"github.com/orrery/orrery/exact"
	"github.com/orrery/orrery/internal/physics/collide"
	"github.com/orrery/orrery/internal/physics/geom"
)

const (
	g  = 9.81
	dt = 1.0 / 64
)

func vec(x, y, z float64) geom.Vec { return geom.Vec{X: x, Y: y, Z: z} }

func at(x, y, z float64) geom.Pose { return geom.Pose{Pos: vec(x, y, z), Rot: geom.Upright} }

func about(axis geom.Vec, angle float64) geom.Quat {
	v := axis.Unit().Scale(exact.Sin(angle / 2))
	return geom.Quat{X: v.X, Y: v.Y, Z: v.Z, W: exact.Cos(angle / 2)}
}

func solid(form collide.Form, half geom.Vec, pose geom.Pose) Body {
	return Body{Shape: collide.Shape{Form: form, Half: half}, Pose: pose, Density: 1, Material: Material{Friction: 0.5}}
}

func cube(x, y, z float64) Body { return solid(collide.Box, vec(0.5, 0.5, 0.5), at(x, y, z)) }
func ball(x, y, z float64) Body { return solid(collide.Sphere, vec(0.5, 0.5, 0.5), at(x, y, z)) }

func slab(half geom.Vec, pose geom.Pose) Static {
	return Static{Shape: collide.Shape{Half: half}, Pose: pose, Material: Material{Friction: 0.5}}
}

func ground() Static { return slab(vec(100, 1, 100), at(0, -1, 0)) }

func terrain(side int, height func(x, z float64) float64) Static {
	var heights []float64
	for i := range side * side {
		heights = append(heights, height(float64(i%side), float64(i/side)))
	}
	return Static{Mesh: collide.NewHeightfield(side, side, 1, heights), Material: Material{Friction: 0.5}}
}

func hills() Static {
	return terrain(41, func(x, z float64) float64 { return exact.Sin(x/2) * exact.Cos(z/3) })
}

// A scene is a world not yet made. Its bodies' ids are their indexes.
type scene struct {
	Config
	bodies []Body
}

func on(floor Static, bodies ...Body) scene {
	return scene{Config{Gravity: vec(0, -g, 0), Statics: []Static{floor}}, bodies}
}

func (s scene) sleepy() scene {
	s.Sleep = true
	return s
}

func (s scene) empty() scene { return scene{Config: s.Config} }

func (s scene) world(t testing.TB) *World {
	t.Helper()
	w := New(s.Config)
	t.Cleanup(w.Close)
	for i, b := range s.bodies {
		if err := w.Add(ID(i), b); err != nil {
			t.Fatal(err)
		}
	}
	return w
}

func run(t testing.TB, w *World, steps int) *World {
	t.Helper()
	for range steps {
		if err := w.Step(); err != nil {
			t.Fatal(err)
		}
	}
	return w
}

func hash(w *World) uint64 {
	h := exact.NewHasher()
	w.Hash(h)
	return h.Sum()
}

func near(t *testing.T, what string, got, want, within float64) {
	t.Helper()
	if !(math.Abs(got-want) <= within) {
		t.Errorf("%s is %.6g, want %.6g within %.3g", what, got, want, within)
	}
}

type dice struct{ stream exact.Stream }

func (d *dice) between(low, high float64) float64 {
	var x float64
	x, d.stream = d.stream.Float()
	return low + float64(x*(high-low))
}

func (d *dice) vec(size float64) geom.Vec {
	return vec(d.between(-size, size), d.between(-size, size), d.between(-size, size))
}

func (d *dice) turn() geom.Quat {
	v := d.vec(1)
	return geom.Quat{X: v.X, Y: v.Y, Z: v.Z, W: d.between(-1, 1)}.Unit()
}

// body is of any form, with half extents between a size and twice that.
func (d *dice) body(size float64, pos geom.Vec) Body {
	form, half := collide.Form(d.between(0, 3)), d.vec(size/2).Add(vec(1.5, 1.5, 1.5).Scale(size))
	switch form {
	case collide.Sphere:
		half = vec(half.X, half.X, half.X)
	case collide.Capsule:
		half = vec(size, half.Y, size)
	case collide.Box:
	}
	return solid(form, half, geom.Pose{Pos: pos, Rot: d.turn()})
}

func stack(height int) scene {
	s := on(ground())
	for i := range height {
		s.bodies = append(s.bodies, cube(0, 0.5+float64(i), 0))
	}
	return s
}

func pyramid(base int) scene {
	s := on(ground())
	for row := range base {
		for i := range base - row {
			s.bodies = append(s.bodies, cube(float64(i)-float64(base-1-row)/2, 0.5+float64(row), 0))
		}
	}
	return s
}

// copies sets a flat scene out some times, one behind another.
func (s scene) copies(n int) scene {
	all := s.empty()
	for i := range n {
		for _, b := range s.bodies {
			b.Pose.Pos.Z += float64(4 * i)
			all.bodies = append(all.bodies, b)
		}
	}
	return all
}

// tumble drops ten layers of turned cubes into a pen.
func tumble(cols, rows int) scene {
	s, d := on(ground()), dice{1}
	x, z := 0.875*float64(cols)+0.75, 0.875*float64(rows)+0.75
	s.Statics = append(s.Statics,
		slab(vec(0.5, 10, z+0.5), at(x, 10, 0)), slab(vec(0.5, 10, z+0.5), at(-x, 10, 0)),
		slab(vec(x+0.5, 10, 0.5), at(0, 10, z)), slab(vec(x+0.5, 10, 0.5), at(0, 10, -z)))
	for i := range 10 * cols * rows {
		b := cube(1.75*(float64(i/rows%cols)-float64(cols-1)/2), 2+1.75*float64(i/rows/cols), 1.75*(float64(i%rows)-float64(rows-1)/2))
		b.Pose.Rot = d.turn()
		s.bodies = append(s.bodies, b)
	}
	return s
}

// jumble drops bodies of every form on hills.
func jumble(bodies int) scene {
	s, d := on(hills()).sleepy(), dice{2}
	for i := range bodies {
		b := d.body(0.2, vec(float64(i%5), float64(2+i/25), float64(i/5%5)))
		b.Restitution = float64(i%3) / 4
		s.bodies = append(s.bodies, b)
	}
	return s
}

func sleepers(t testing.TB, side int) *World {
	s := on(slab(vec(500, 1, 500), at(0, -1, 0))).sleepy()
	for i := range side * side {
		s.bodies = append(s.bodies, cube(float64(2*(i%side)), 0.5, float64(2*(i/side))))
	}
	return run(t, s.world(t), 40)
}
