package rigid

import (
	"math"
	"testing"

	"github.com/orrery/orrery/internal/physics/collide"
	"github.com/orrery/orrery/internal/physics/geom"
)

func TestAFreeBodyFollowsAParabola(t *testing.T) {
	b := cube(0, 100, 0)
	b.Vel = vec(3, 0, 0)
	b = run(t, on(ground(), b).world(t), 128).Get(0)
	near(t, "the speed of fall", -b.Vel.Y, 2*g, 1e-9)
	near(t, "the way across", b.Pose.Pos.X, 6, 1e-9)
	near(t, "the drop", 100-b.Pose.Pos.Y, g*2*2/2, g*dt/substeps+1e-9)
}

func TestAForceActsForOneStep(t *testing.T) {
	w := scene{bodies: []Body{cube(0, 0, 0)}}.world(t)
	w.Force(0, vec(64, 0, 0), vec(0, 64, 0))
	b := run(t, w, 3).Get(0)
	near(t, "the speed", b.Vel.X, 1, 1e-12)
	near(t, "the spin", b.Spin.Y, 6, 1e-12)
}

func TestAnImpulseOfTheEffectiveMassGivesItsPointUnitSpeed(t *testing.T) {
	d := dice{3}
	for range 20 {
		w := scene{bodies: []Body{d.body(0.5, d.vec(1))}}.world(t)
		point, direction := d.vec(1), d.vec(1).Unit()
		w.Impulse(0, direction.Scale(w.EffectiveMass(0, point, direction)), point)
		near(t, "the point's speed", w.VelocityAt(0, point).Dot(direction), 1, 1e-12)
	}
}

// onRamp returns how far and how fast a body has gone down a slope after two seconds.
func onRamp(t *testing.T, b Body, angle float64) (distance, speed float64) {
	tilt := geom.Pose{Rot: about(vec(0, 0, 1), angle)}
	b.Pose = geom.Pose{Pos: tilt.ToWorld(vec(0, 1.5, 0)), Rot: tilt.Rot}
	b = run(t, on(slab(vec(100, 1, 100), tilt), b).world(t), 128).Get(0)
	return -tilt.ToLocal(b.Pose.Pos).X, b.Vel.Len()
}

func TestABoxSlidesOnlyPastTheFrictionAngle(t *testing.T) {
	limit := math.Atan(0.5)
	distance, speed := onRamp(t, cube(0, 0, 0), limit-math.Pi/180)
	near(t, "the slide at a degree under", distance, 0, 0.003)
	near(t, "the speed at a degree under", speed, 0, 1e-4)
	for _, degrees := range []float64{1, 10} {
		angle := limit + degrees*math.Pi/180
		_, speed = onRamp(t, cube(0, 0, 0), angle)
		want := 2 * g * (math.Sin(angle) - 0.5*math.Cos(angle))
		near(t, "the speed", speed, want, 0.02) // friction takes a few substeps to build up
	}
}

func TestABallRollsDownARampAtFiveSeventhsOfASlide(t *testing.T) {
	_, speed := onRamp(t, ball(0, 0, 0), math.Pi/6)
	want := 2 * g * 5 / 7 * 0.5
	near(t, "the speed", speed, want, 0.02*want)
}

func TestASkiddingBallRollsAndThenComesToRest(t *testing.T) {
	b := ball(0, 0.5, 0)
	b.Vel = vec(1, 0, 0)
	w := run(t, on(ground(), b).sleepy().world(t), 8)
	b = w.Get(0)
	near(t, "the speed once it rolls", b.Vel.X, 5.0/7, 0.015)
	near(t, "the speed of the point that touches", b.Vel.X+0.5*b.Spin.Z, 0, 0.002)
	if b = run(t, w, 12*64).Get(0); !b.Asleep {
		t.Errorf("it still rolls at %v", b.Vel)
	}
}

func TestABounceRisesByTheSquareOfTheRestitution(t *testing.T) {
	for _, b := range []Body{ball(0, 5.5, 0), cube(0, 5.5, 0)} {
		b.Restitution = 0.8
		w, top := run(t, on(ground(), b).world(t), 70), 0.0
		for range 64 {
			top = max(top, run(t, w, 1).Get(0).Pose.Pos.Y-0.5)
		}
		near(t, "the height", top, 5*0.8*0.8, 0.1)
		near(t, "the spin", w.Get(0).Spin.Len(), 0, 0.01)
	}
}

func TestABoxTipsOverItsEdgeOnlyWithTheEnergyToRiseOverIt(t *testing.T) {
	// About an edge the moment is 4/3 of the half diagonal squared.
	diagonal := math.Hypot(0.25, 1)
	needed := math.Sqrt(2 * g * (diagonal - 1) / (4.0 / 3 * diagonal * diagonal))
	for _, share := range []float64{0.95, 1.05} {
		b := solid(collide.Box, vec(0.25, 1, 0.5), at(0, 1, 0))
		b.Friction, b.Spin = 4, vec(0, 0, -share*needed)
		b.Vel = b.Spin.Cross(vec(-0.25, 1, 0))
		height := run(t, on(ground(), b).world(t), 256).Get(0).Pose.Pos.Y
		if fell := height < 0.5; fell != (share > 1) {
			t.Errorf("with %v of the spin needed, its centre ends at a height of %.3f", share, height)
		}
	}
}

func TestFrictionAtItsCornersSlowsASpinningBox(t *testing.T) {
	b := cube(0, 0.5, 0)
	b.Spin = vec(0, 10, 0)
	w := on(ground(), b).world(t)
	near(t, "the spin after a quarter second", run(t, w, 16).Get(0).Spin.Y, 10-0.5*g*math.Sqrt(0.5)*6/4, 0.1)
	near(t, "the spin after a second", run(t, w, 48).Get(0).Spin.Len(), 0, 1e-4)
}

// momenta returns a body's momentum, its angular momentum about the origin and its kinetic energy.
func momenta(b Body) (linear, angular geom.Vec, energy float64) {
	mass, inertia := b.Shape.Mass(b.Density)
	own := b.Pose.Rot.Rotate(b.Pose.Rot.Inverse().Rotate(b.Spin).Mul(inertia))
	linear = b.Vel.Scale(mass)
	return linear, own.Add(b.Pose.Pos.Cross(linear)), (linear.Dot(b.Vel) + own.Dot(b.Spin)) / 2
}

func TestAFreeSpinKeepsItsAngularMomentumAndEnergyThroughFlips(t *testing.T) {
	b := solid(collide.Box, vec(0.1, 0.4, 1), at(0, 0, 0))
	b.Spin = vec(0.01, 10, 0)
	_, before, energy := momenta(b)
	w, flipped := scene{bodies: []Body{b}}.world(t), false
	for range 640 {
		flipped = flipped || run(t, w, 1).Get(0).Pose.Rot.Rotate(vec(0, 1, 0)).Y < -0.99
		run(t, w, 1)
	}
	_, after, left := momenta(w.Get(0))
	near(t, "the change of angular momentum", after.Sub(before).Len()/before.Len(), 0, 1e-6)
	near(t, "the share of energy left", left/energy, 1, 1e-6)
	if !flipped {
		t.Error("a spin about the middle axis never flipped")
	}
}

func TestACollisionKeepsMomentumAndGainsNoEnergy(t *testing.T) {
	d := dice{4}
	for range 50 {
		a, b := d.body(0.3, vec(-1.5, 0, 0)), d.body(0.3, d.vec(0.2).Add(vec(1, 0, 0)))
		a.Vel, a.Density, a.Restitution = vec(3, 0, 0), d.between(0.2, 5), d.between(0, 0.8)
		linear, angular, energy := momenta(a)
		w := run(t, scene{bodies: []Body{a, b}}.world(t), 64)
		linearA, angularA, energyA := momenta(w.Get(0))
		linearB, angularB, energyB := momenta(w.Get(1))
		near(t, "the change of momentum", linearA.Add(linearB).Sub(linear).Len(), 0, 1e-12)
		near(t, "the change of angular momentum", angularA.Add(angularB).Sub(angular).Len(), 0, 0.02*linear.Len())
		if energyB == 0 || energyA+energyB > energy {
			t.Errorf("an energy of %v became %v and %v", energy, energyA, energyB)
		}
	}
}

func TestPilesStandAndSinkAsTheirSpringsSay(t *testing.T) {
	heavy := stack(2)
	heavy.bodies[1].Density = 100
	for _, c := range []struct {
		name string
		scene
		steps               int
		sink, within, drift float64
	}{
		{"pyramid of base 30", pyramid(30), 640, 0.06, 0.015, 0.02},
		{"stack of 20", stack(20), 60 * 64, 0.11, 0.0275, 0.02},
		{"stack of 40", stack(40), 60 * 64, 0.43, 0.1, 0.1},
		{"100 to 1", heavy, 640, 0.02, 0.02, 0.02},
	} {
		t.Run(c.name, func(t *testing.T) {
			top := len(c.bodies) - 1
			moved := run(t, c.world(t), c.steps).Get(ID(top)).Pose.Pos.Sub(c.bodies[top].Pose.Pos)
			t.Logf("the top moved %.4f", moved)
			near(t, "the sink", -moved.Y, c.sink, c.within)
			near(t, "the drift", math.Hypot(moved.X, moved.Z), 0, c.drift)
		})
	}
}

func TestAPlankCarriesMoreBodiesThanThereAreColours(t *testing.T) {
	s := on(ground(), solid(collide.Box, vec(8, 0.5, 8), at(0, 0.5, 0)))
	for i := range 2 * colours {
		s.bodies = append(s.bodies, cube(float64(i%8*2-7), 1.5, float64(i/8*2-7)))
	}
	w := run(t, s.world(t), 64)
	for i, b := range s.bodies {
		near(t, "a body's motion", w.Get(ID(i)).Pose.Pos.Sub(b.Pose.Pos).Len(), 0, 0.005)
	}
}

func TestASceneAMillionUnitsAwayEndsTheSame(t *testing.T) {
	const far = 1e6
	here, there := pyramid(4).sleepy(), pyramid(4).sleepy()
	thrown := ball(0.2, 1.4, -3)
	thrown.Vel = vec(0, 0, 7)
	here.bodies, there.bodies = append(here.bodies, thrown), append(there.bodies, thrown)
	shift := vec(far, far, -far)
	there.Statics[0].Pose.Pos = there.Statics[0].Pose.Pos.Add(shift)
	for i := range there.bodies {
		there.bodies[i].Pose.Pos = there.bodies[i].Pose.Pos.Add(shift)
	}
	a, b := run(t, here.world(t), 256), run(t, there.world(t), 256)
	for id := range ID(len(here.bodies)) {
		near(t, "the difference of place", b.Get(id).Pose.Pos.Sub(shift).Sub(a.Get(id).Pose.Pos).Len(), 0, 0.001)
	}
}
