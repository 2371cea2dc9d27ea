package rigid

import (
	"slices"
	"testing"

	"github.com/orrery/orrery/internal/physics/collide"
)

func TestQueriesAndPairsAgreeWithTryingEveryBody(t *testing.T) {
	d, w := dice{9}, jumble(60).world(t)
	onlyBodies := func(thing Thing) bool { return thing.Body < 0 }
	hits := 0
	for step := range 300 {
		run(t, w, 1)
		meddle(w, step)
		probe, motion := d.body(0.2, d.vec(3).Add(vec(2, 1, 2))), d.vec(5)
		ray, cast, rayAt, castAt := ID(-1), ID(-1), 2.0, 2.0
		var want, got []ID
		for id := range w.nextID {
			b := w.Get(id)
			if !w.Has(id) || b.Mode == Carried {
				continue
			}
			if hit, ok := collide.Ray(b.Shape, b.Pose, probe.Pose.Pos, motion); ok && hit.Fraction < rayAt {
				ray, rayAt = id, hit.Fraction
			}
			if hit, ok := collide.Cast(probe.Shape, probe.Pose, motion, b.Shape, b.Pose, 0.01); ok && hit.Fraction < castAt {
				cast, castAt = id, hit.Fraction
			}
			var m collide.Manifold
			if collide.Collide(b.Shape, b.Pose, probe.Shape, probe.Pose, 0, &collide.Cache{}, &m); m.Count > 0 {
				want, hits = append(want, id), hits+1
			}
		}
		gotRay, _, _ := w.Ray(probe.Pose.Pos, motion, onlyBodies)
		gotCast, _, _ := w.Cast(probe.Shape, probe.Pose, motion, 0.01, onlyBodies)
		w.Overlaps(probe.Shape, probe.Pose, 0, onlyBodies, func(thing Thing, _ *collide.Manifold) { got = append(got, thing.Body) })
		if gotRay.Body != ray || gotCast.Body != cast || !slices.Equal(got, want) {
			t.Fatalf("step %d: ray, cast and overlaps gave %v, %v, %v; want %v, %v, %v", step, gotRay.Body, gotCast.Body, got, ray, cast, want)
		}
		checkPairs(t, w)
	}
	if hits < 30 {
		t.Errorf("only %d overlaps were tried", hits)
	}
}

func checkPairs(t *testing.T, w *World) {
	t.Helper()
	if err := w.findPairs(); err != nil {
		t.Fatal(err)
	}
	for i, a := range w.bodies {
		for _, b := range w.bodies[:i] {
			want := a.leaf != 0 && b.leaf != 0 && a.fat.Meets(b.fat) && (a.Mode == Dynamic || b.Mode == Dynamic)
			if _, got := a.edgeTo(b); got != want {
				t.Fatalf("whether %d and %d have a contact is %v", a.id, b.id, got)
			}
		}
	}
}

func TestATieGoesToAStaticAndThenToTheLowerID(t *testing.T) {
	w := on(ground(), slices.Repeat([]Body{cube(0, -0.5, 0)}, 20)...).world(t)
	for want := ID(-1); want < 20; want++ {
		got, _, _ := w.Ray(vec(0, 4, 0), vec(0, -8, 0), func(thing Thing) bool { return thing.Body < want })
		if got.Body != want {
			t.Errorf("the ray met %v, want %v", got.Body, want)
		}
	}
}
