package rigid

import (
	"slices"
	"testing"

	"github.com/orrery/orrery/internal/physics/collide"
	"github.com/orrery/orrery/internal/physics/geom"
)

func TestAnIslandSleepsAsOneAndApartFromOthers(t *testing.T) {
	s := stack(3).sleepy()
	s.bodies = append(s.bodies, cube(5, 20, 0))
	w := s.world(t)
	if got := run(t, w, calmSteps-1).Moved(); len(got) != 4 {
		t.Fatalf("%v moved before any could sleep", got)
	}
	for range 20 {
		if got := run(t, w, 1).Moved(); len(got) != 4 && len(got) != 1 {
			t.Fatalf("%v moved", got)
		}
	}
	if got := w.Moved(); !slices.Equal(got, []ID{3}) || !w.Get(0).Asleep {
		t.Fatalf("%v moved, want the falling one alone", got)
	}
	w.Wake(2)
	if w.Get(0).Asleep {
		t.Error("the bottom slept on when the top woke")
	}
}

func TestASleeperFallsAtTheNextStepWhenItsSupportGoes(t *testing.T) {
	for name, take := range map[string]func(*World){
		"removed": func(w *World) { w.Remove(0) },
		"carried": func(w *World) { w.SetMode(0, Carried) },
		"moved":   func(w *World) { w.SetPose(0, at(5, 0.5, 0), geom.Vec{}) },
	} {
		for _, mode := range []Mode{Dynamic, Driven} {
			for _, addedAsleep := range []bool{false, true} {
				s := stack(3).sleepy()
				s.bodies[0].Mode = mode
				for i := range s.bodies {
					s.bodies[i].Asleep = addedAsleep
				}
				w := s.world(t)
				if !addedAsleep {
					run(t, w, 64)
				}
				if !w.Get(2).Asleep {
					t.Fatal("the stack is awake")
				}
				take(w)
				if b := run(t, w, 1).Get(2); b.Asleep || b.Vel.Y >= 0 {
					t.Errorf("%s, mode %d, added asleep %v: the top has velocity %v", name, mode, addedAsleep, b.Vel)
				}
				near(t, "the height where it lands", run(t, w, 128).Get(1).Pose.Pos.Y, 0.5, 0.005)
			}
		}
	}
}

func TestADrivenBodyWakesAndPushesWhatItMeets(t *testing.T) {
	pusher := cube(-2, 0.6, 0)
	pusher.Mode = Driven
	w := run(t, on(ground(), pusher, cube(0, 0.5, 0)).sleepy().world(t), 64)
	for step := range 128 {
		w.SetPose(0, at(-2+float64(step)*dt, 0.6, 0), vec(1, 0, 0))
		run(t, w, 1)
	}
	near(t, "the crate's place", w.Get(1).Pose.Pos.X, 1, 0.02)
	near(t, "the crate's speed", w.Get(1).Vel.X, 1, 0.02)
	near(t, "the pusher's place", w.Get(0).Pose.Pos.X, -dt, 0)
}

func TestASlowDrivenPlatformCarriesItsLoadAwake(t *testing.T) {
	platform := solid(collide.Box, vec(2, 0.5, 2), at(0, 1, 0))
	platform.Mode = Driven
	w, vel := on(ground(), platform, cube(0, 2, 0)).sleepy().world(t), vec(0.02, -0.02, 0)
	for step := range 320 {
		w.SetPose(0, geom.Pose{Pos: platform.Pose.Pos.AddScaled(float64(step)*dt, vel), Rot: geom.Upright}, vel)
		run(t, w, 1)
	}
	near(t, "the load's distance from its place", w.Get(1).Pose.Pos.Sub(vec(0.1, 1.9, 0)).Len(), 0, 0.002)
}

func TestACarriedBodyMeetsNothingUntilItIsPutDown(t *testing.T) {
	w := on(ground(), cube(0, 0.5, 0), cube(0.3, 0.7, 0)).world(t)
	w.SetMode(1, Carried)
	run(t, w, 32)
	near(t, "the other's place", w.Get(0).Pose.Pos.X, 0, 1e-4)
	if thing, _, _ := w.Ray(vec(0.3, 5, 0), vec(0, -9, 0), nil); thing.Body != 0 {
		t.Errorf("a ray met %v", thing)
	}
	w.SetPose(1, at(0, 2, 0), geom.Vec{})
	w.SetMode(1, Dynamic)
	near(t, "the height where it lands", run(t, w, 64).Get(1).Pose.Pos.Y, 1.5, 0.005)
}

func TestATouchBeginsOnceWithItsSpeedAndThenBearsTheWeight(t *testing.T) {
	w := on(ground(), cube(3, 1.5, 0)).world(t)
	var began []Touch
	for range 128 {
		began = append(began, run(t, w, 1).Began()...)
	}
	resting := slices.Collect(w.Touches)
	if len(began) != 1 || len(resting) != 1 || began[0].A != (Thing{Body: -1}) || began[0].B != (Thing{Body: 0}) {
		t.Fatalf("began %+v, and left %+v", began, resting)
	}
	near(t, "the speed", began[0].Speed, 4.43, g*dt)
	near(t, "the first impulse", began[0].Impulse, began[0].Speed+g*dt, 0.1)
	near(t, "the normal's rise", began[0].Normal.Y, 1, 1e-9)
	near(t, "the distance from under the centre", resting[0].At.Sub(vec(3, 0, 0)).Len(), 0, 0.03)
	near(t, "the impulse at rest", resting[0].Impulse, g*dt, 1e-4)
}
