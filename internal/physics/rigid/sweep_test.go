package rigid

import (
	"math"
	"os"
	"slices"
	"testing"

	"github.com/orrery/orrery/internal/format/mesh"
	"github.com/orrery/orrery/internal/physics/collide"
	"github.com/orrery/orrery/internal/physics/geom"
	"github.com/orrery/orrery/internal/testfiles"
	"github.com/orrery/orrery/plugin"
)

func TestAFrictionlessBoxGlidesOverAHundredTriangles(t *testing.T) {
	b := cube(-27, 0.5, 0.25)
	b.Friction, b.Vel = 0, vec(5, 0, 0)
	w := on(terrain(61, func(_, _ float64) float64 { return 0 }), b).world(t)
	for range 650 {
		b = run(t, w, 1).Get(0)
		if drift := math.Hypot(b.Pose.Pos.Y-0.5, b.Pose.Pos.Z-0.25); drift > 0.001 {
			t.Fatalf("it is %v off its line at %v", drift, b.Pose.Pos)
		}
	}
	near(t, "the speed", b.Vel.X, 5, 0.005)
	near(t, "the way gone", b.Pose.Pos.X+27, 5*650*dt, 0.05)
}

// stayOutside fails if, in some steps, a body's centre crosses a static's surface.
func stayOutside(t *testing.T, s scene, steps int) *World {
	t.Helper()
	w, scenery := s.world(t), s.empty().world(t)
	places := make([]geom.Vec, len(s.bodies))
	for i, b := range s.bodies {
		places[i] = b.Pose.Pos
	}
	for step := range steps {
		for _, id := range run(t, w, 1).Moved() {
			now := w.Get(id).Pose.Pos
			if _, hit, crossed := scenery.Ray(places[id], now.Sub(places[id]), nil); crossed {
				t.Fatalf("at step %d body %d passed through %v: %+v", step, id, hit.At, w.Get(id))
			}
			places[id] = now
		}
	}
	return w
}

func TestASmallSpinningBodyAt200MetresASecondNeverTunnels(t *testing.T) {
	d, land, wall := dice{5}, hills(), slab(vec(50, 0.01, 50), at(0, 0, 0))
	for i := range 200 {
		b := solid(collide.Box, vec(0.05, 0.05, 0.05), geom.Pose{Pos: d.vec(2).Add(vec(0, 6, 0)), Rot: d.turn()})
		if i%4 == 0 {
			b = d.body(0.05, b.Pose.Pos)
		}
		b.Vel, b.Spin = d.vec(0.9).Add(vec(0, -1, 0)).Unit().Scale(200), d.vec(50)
		stayOutside(t, on(land, b), 40)
		stayOutside(t, on(wall, b), 40)
	}
}

func bullet(d *dice, from geom.Vec, speed float64) Body {
	b := d.body(0.03, from.Add(d.vec(0.3)))
	b.Pose.Pos.X += d.between(-2, 2)
	b.Vel, b.Spin = vec(speed, 0, 0), d.vec(50)
	return b
}

func TestABulletPassesNoThinPlateThatIsLooseAsleepOrDriven(t *testing.T) {
	d := dice{7}
	for i := range 600 {
		plate := solid(collide.Box, vec(0.01, 40, 40), at(0, 0, 0))
		switch i % 4 {
		case 1:
			plate.Asleep = true
		case 2:
			plate.Mode, plate.Vel = Driven, vec(d.between(-10, 10), 0, 0)
		case 3:
			plate.Vel = vec(d.between(-100, 10), 0, 0)
		}
		w := scene{bodies: []Body{plate, bullet(&d, vec(-6, 0, 0), d.between(60, 200))}}.sleepy().world(t)
		touched := false
		for step := range 16 {
			touched = len(run(t, w, 1).Began()) > 0 || touched
			if plate = w.Get(0); plate.Mode == Driven {
				plate.Pose.Pos = plate.Pose.Pos.AddScaled(dt, plate.Vel)
				w.SetPose(0, plate.Pose, plate.Vel)
			}
			if b := w.Get(1); b.Pose.Pos.X > plate.Pose.Pos.X {
				t.Fatalf("shot %d, step %d: %+v is beyond %+v", i, step, b, plate)
			}
		}
		if !touched {
			t.Fatalf("shot %d never touched its plate", i)
		}
	}
}

func TestTwoBulletsMeetHalfwayAndBounce(t *testing.T) {
	for _, aim := range []geom.Vec{vec(-1, 0, 0), vec(0, 0, 1)} {
		var s scene
		for _, way := range []geom.Vec{vec(1, 0, 0), aim} {
			b := solid(collide.Sphere, vec(0.05, 0.05, 0.05), geom.Pose{Pos: way.Scale(-5.3), Rot: geom.Upright})
			b.Vel, b.Material = way.Scale(200), Material{Restitution: 1}
			s.bodies = append(s.bodies, b)
		}
		w := run(t, s.world(t), 2)
		near(t, "the first's way from the middle", w.Get(0).Pose.Pos.Len(), 0.06, 0.02)
		run(t, w, 2)
		near(t, "the error in the first's velocity", w.Get(0).Vel.Sub(s.bodies[1].Vel).Len(), 0, 0.01)
		near(t, "the error in the second's velocity", w.Get(1).Vel.Sub(s.bodies[0].Vel).Len(), 0, 0.01)
	}
}

func TestAVolleyIntoAPileIsTheSameOnThreadsAndAfterRestoresAndComesToRest(t *testing.T) {
	s, d := tumble(4, 4), dice{8}
	s.Statics = append(s.Statics, slab(vec(9, 0.5, 9), at(0, 20.5, 0)))
	for i := range 300 {
		b := d.body(0.03, vec(float64(i%20)*0.3-3, 19.5, float64(i/20)*0.3-2))
		b.Vel, b.Density = d.vec(60).Add(vec(0, -100, 0)), 100
		s.bodies = append(s.bodies, b)
	}
	straight := s.world(t)
	s.Threads = 2
	other := s.world(t)
	for step := range 48 {
		if hash(run(t, straight, 1)) != hash(run(t, other, 1)) {
			t.Fatalf("they part at step %d", step)
		}
		if err := other.Restore(other.AppendState(nil)); err != nil {
			t.Fatal(err)
		}
	}
	for _, id := range run(t, straight, 500).Moved() {
		if b := straight.Get(id); b.Vel.Len() > 15 || b.Pose.Pos.Y < 0 {
			t.Errorf("body %d is still in flight: %+v", id, b)
		}
	}
}

func navTest(t *testing.T) *collide.Mesh {
	content, err := os.ReadFile(testfiles.Public(t, "meshes/nav_test.obj"))
	if err != nil {
		t.Fatal(err)
	}
	readers := mesh.Plugin().Readers
	data, err := readers[slices.IndexFunc(readers, func(r plugin.Reader) bool { return r.Name == "obj" })].Read(content)
	read, ok := data.(*mesh.Mesh)
	if !ok {
		t.Fatal(err)
	}
	var vertices []geom.Vec
	for _, v := range read.Vertices {
		vertices = append(vertices, vec(v[0], v[1], v[2]))
	}
	return collide.NewMesh(vertices, read.Triangles)
}

func TestAThousandBodiesDroppedOnARealMeshPassThroughNoTriangle(t *testing.T) {
	land, d := navTest(t), dice{6}
	s, bounds := on(Static{Mesh: land, Material: Material{Friction: 0.5}}).sleepy(), land.Bounds()
	for len(s.bodies) < 1000 {
		pos := vec(d.between(bounds.Min.X, bounds.Max.X), bounds.Max.Y+d.between(2, 20), d.between(bounds.Min.Z, bounds.Max.Z))
		if _, above := land.Ray(pos, vec(0, -100, 0)); above {
			s.bodies = append(s.bodies, d.body(d.between(0.05, 0.4), pos))
		}
	}
	// Many are still rolling by then, or have gone over an edge.
	if w := stayOutside(t, s, 448); len(w.Moved()) > 900 {
		t.Errorf("%d are moving still, so the mesh may have caught none", len(w.Moved()))
	}
}
