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
