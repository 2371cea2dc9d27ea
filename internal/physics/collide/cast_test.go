package collide

import (
	"math"
	"testing"

	"github.com/orrery/orrery/internal/physics/geom"
)

func TestRaysEnterShapesWhereSamplingSays(t *testing.T) {
	d := roll(12)
	for i := range 3000 {
		s, p, origin := d.anyShape(), d.pose(0.5), d.vec(2)
		motion := d.vec(1).Sub(origin).Scale(d.between(0.5, 2))
		hit, ok := Ray(s, p, origin, motion)
		least := lowest(func(t float64) float64 { return depthOf(s, p, origin.AddScaled(t, motion)) })
		if want := least < 0 && depthOf(s, p, origin) > 0; ok != want {
			t.Fatalf("case %d: hit %v, want %v", i, ok, want)
		}
		if ok && (math.Abs(depthOf(s, p, hit.At.AddScaled(0.1, hit.Normal))-0.1) > 1e-9 || hit.Normal.Dot(motion) > 0) {
			t.Fatalf("case %d: %+v", i, hit)
		}
	}
}

func TestCastsStopASkinShort(t *testing.T) {
	d := roll(13)
	for i := range 1600 {
		mover, from, skin := d.anyShape(), d.pose(0), 0.01*float64(d.IntN(2))
		from.Pos = d.vec(1).Unit().Scale(4.5)
		motion := d.vec(1.2).Sub(from.Pos).Scale(2)
		target, at, c := d.anyShape(), d.pose(0.3), randomTriangle(d, 0)
		hit, ok := Cast(mover, from, motion, target, at, skin)
		gap := func(s Shape, p geom.Pose) float64 { return bruteGap(target, at, s, p) }
		if i%8 == 0 {
			hit, ok = meshOf(c).Cast(mover, from, motion, skin)
			gap = func(s Shape, p geom.Pose) float64 { return bruteTriangleGap(c, s, p) }
		}
		after := func(t float64) geom.Pose { return geom.Pose{Pos: from.Pos.AddScaled(t, motion), Rot: from.Rot} }
		if least := lowest(func(t float64) float64 { return gap(mover, after(t)) }); ok != (least < 0) {
			t.Fatalf("case %d: hit %v, though the least gap is %v", i, ok, least)
		}
		if !ok {
			continue
		}
		end := after(hit.Fraction)
		if got := gap(mover, end); math.Abs(got-skin) > 1e-6 || hit.Normal.Dot(motion) >= 0 {
			t.Errorf("case %d: stopped at a gap of %v: %+v", i, got, hit)
		}
		if on, off := gap(Shape{Form: Sphere}, geom.Pose{Pos: hit.At, Rot: geom.Upright}), depthOf(mover, end, hit.At); math.Abs(on) > 0.011 || off > 3*skin+0.003 {
			t.Errorf("case %d: the point is %v from the target and %v from the mover", i, on, off)
		}
	}
}

func TestShapesSlideFlushOverSeams(t *testing.T) {
	d := roll(14)
	for i := range 200 {
		frame := d.pose(1e6 * float64(i%2))
		place := func(x, y, z float64) geom.Pose { return geom.Pose{Pos: frame.ToWorld(v(x, y, z)), Rot: frame.Rot} }
		ground, skin := posed(terrain(9, 1, flat), frame), 0.005*float64(i/2%2)
		for _, s := range allThree {
			from := place(d.between(-3, -1), 0.5+skin*float64(d.IntN(3))/2, d.between(-0.5, 0.5))
			ahead, down := frame.Rot.Rotate(v(4, 0, 0)), frame.Rot.Rotate(v(0, -1, 0))
			if hit, ok := Cast(s, from, ahead, cube, place(0, -0.5, 0), skin); ok {
				t.Fatalf("case %d: %v caught on a slab: %+v", i, s, hit)
			}
			if hit, ok := ground.Cast(s, from, ahead, skin); ok {
				t.Fatalf("case %d: %v caught on a triangle: %+v", i, s, hit)
			}
			if hit, ok := ground.Cast(s, from, ahead.Add(down), skin); !ok || hit.Fraction > 1e-8 || hit.Normal.Dot(down) > -1+1e-6 {
				t.Fatalf("case %d: %v went into the floor: %+v", i, s, hit)
			}
		}
	}
}

func TestAtAnEdgeTheFaceIsTheUpperOne(t *testing.T) {
	step := terrain(5, 1, func(x, _ float64) float64 { return 0.5 + min(0, 4*x) })
	onBox, _ := Cast(ball, upright(-0.9, 2, 0), v(0, -2, 0), cube, upright(0, 0, 0), 0.005)
	onMesh, _ := step.Cast(ball, upright(-0.4, 2, 0.3), v(0, -2, 0), 0.005)
	for _, hit := range []Hit{onBox, onMesh} {
		if hit.Face.Y != 1 || hit.Normal.Y > 0.7 || math.Abs(hit.At.Y-0.5) > 1e-9 {
			t.Errorf("%+v", hit)
		}
	}
}

func TestASpinningBoxAt200MetresASecondPassesNothing(t *testing.T) {
	d, small, wall := roll(15), Shape{Box, v(0.05, 0.05, 0.05)}, Shape{Box, v(20, 0.01, 20)}
	ground := terrain(41, 0.5, hills)
	for i := range 3000 {
		from := d.pose(2)
		from.Pos.Y = d.between(1.1, 1.3)
		to := geom.Pose{Pos: from.Pos.AddScaled(200.0/64, v(d.between(-1, 1), -1, 0).Unit()), Rot: about(d.vec(1), d.between(0, 3)).Mul(from.Rot)}
		f := newFlight(small, from, to)
		reached := func(t float64) geom.Pose { return geom.Pose{Pos: from.Pos.AddScaled(t, f.motion), Rot: f.pose(t).Rot} }
		fraction, hit := Impact(small, from, to, wall, upright(0, 0, 0))
		if gap := bruteGap(wall, upright(0, 0, 0), small, reached(fraction)); !hit || gap < -1e-9 || gap > 0.005 {
			t.Fatalf("case %d: hit %v at a gap of %v", i, hit, gap)
		}
		// Even if nothing slows it, the next step does not take it through.
		again, _ := Impact(small, reached(fraction), to, wall, upright(0, 0, 0))
		if y := reached(fraction + again*(1-fraction)).Pos.Y; y < 0.03 {
			t.Fatalf("case %d: went on to %v", i, y)
		}
		fraction, hit = ground.Impact(small, from, to)
		if _, through := ground.Ray(from.Pos, f.motion.Scale(fraction)); through {
			t.Fatalf("case %d: passed the hills", i)
		}
		if hit && len(ground.Collide(small, reached(fraction), margin, &Scratch{}, nil)) == 0 {
			t.Errorf("case %d: stopped in the air", i)
		}
	}
}

func TestATurningRodStrikesWhatItsCentreNeverNears(t *testing.T) {
	rod, post := Shape{Box, v(2, 0.05, 0.05)}, upright(1.5, 1, 0)
	fraction, hit := Impact(rod, upright(0, 0, 0), geom.Pose{Rot: about(unit[2], 1.2)}, Shape{Sphere, v(0.1, 0.1, 0.1)}, post)
	if !hit || math.Abs(fraction-0.42) > 0.02 {
		t.Errorf("hit %v at %v", hit, fraction)
	}
}

func TestSlidingIsNoImpact(t *testing.T) {
	d, ground := roll(16), terrain(17, 0.5, flat)
	for i := range 600 {
		s, from := allThree[i%3], upright(-2, 0.5-d.between(0, 0.005), d.between(-0.4, 0.4))
		to := geom.Pose{Pos: from.Pos.Add(v(4, -0.002, 0)), Rot: about(unit[1], d.between(0, 1))}
		_, onMesh := ground.Impact(s, from, to)
		_, onSlab := Impact(s, from, to, cube, upright(-2, -0.5, 0))
		_, onNext := Impact(s, from, to, cube, upright(0, -0.5, 0))
		if onMesh || onSlab || onNext {
			t.Fatalf("case %d: %v stopped: %v %v %v", i, s, onMesh, onSlab, onNext)
		}
	}
}
