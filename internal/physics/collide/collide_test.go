package collide

import (
	"math"
	"testing"

	"github.com/orrery/orrery/internal/physics/geom"
)

const margin = 0.02

func TestMassAndBoundsMatchNumericIntegration(t *testing.T) {
	d := roll(1)
	for form := range Capsule + 1 {
		const n, density = 80, 3
		s, mass, inertia := d.shape(form), 0.0, geom.Vec{}
		cell := density * 8 * s.Half.X * s.Half.Y * s.Half.Z / (n * n * n)
		for i := range n * n * n {
			p := v(float64(i%n)+0.5, float64(i/n%n)+0.5, float64(i/n/n)+0.5).Scale(2.0 / n).Sub(v(1, 1, 1)).Mul(s.Half)
			if depthOf(s, upright(0, 0, 0), p) < 0 {
				mass += cell
				inertia = inertia.AddScaled(cell, v(p.Y*p.Y+p.Z*p.Z, p.X*p.X+p.Z*p.Z, p.X*p.X+p.Y*p.Y))
			}
		}
		if m, i := s.Mass(density); math.Abs(m/mass-1) > 0.005 || i.Sub(inertia).Len() > 0.01*i.Len() {
			t.Errorf("%v: mass %v, inertia %v; summed %v, %v", s, m, i, mass, inertia)
		}
		p, origin := d.pose(1), hull{points: []geom.Vec{{}}}
		for i, axis := range unit {
			b := s.Bounds(p)
			if math.Abs(b.Min.Axis(i)-gapAlong(origin, hullOf(s, p), axis)) > 1e-12 || b.Centre().Sub(p.Pos).Len() > 1e-12 {
				t.Errorf("%v at %v: bounds %v", s, p, b)
			}
		}
	}
}

// nearPair returns two shapes about a given gap apart.
func nearPair(d dice, a, b Shape, gap float64) (pa, pb geom.Pose) {
	pa, pb = d.pose(1), d.pose(1)
	way, low, high := d.vec(1).Unit(), 0.0, 4.0
	for range 16 {
		middle := (low + high) / 2
		if pb.Pos = pa.Pos.AddScaled(middle, way); bruteGap(a, pa, b, pb) < gap {
			low = middle
		} else {
			high = middle
		}
	}
	return pa, pb
}

func TestContactsMatchBruteForce(t *testing.T) {
	d := roll(2)
	for i := range 4500 {
		a, b := d.shape(Form(i%3)), d.shape(Form(i/3%3))
		pa, pb := nearPair(d, a, b, d.between(-0.05, 0.03))
		cache := Cache{uint8(d.IntN(5)), uint8(d.IntN(4)), uint8(d.IntN(4))}
		var m Manifold
		Collide(a, pa, b, pb, margin, &cache, &m)
		gap := bruteGap(a, pa, b, pb)
		if m.Count == 0 || gap > margin {
			if m.Count > 0 || gap < -1e-6 || gap < margin && (a.Form != Box || b.Form != Box) {
				t.Fatalf("case %d: %d points at a gap of %v", i, m.Count, gap)
			}
			continue
		}
		slack := 1e-6
		if a.Form == Box && b.Form == Box {
			slack = 0.15 // a face may stand in for edges whose normal is within 5° of its own
		}
		if along := gapAlong(hullOf(a, pa), hullOf(b, pb), m.Normal); along < gap-slack || math.Abs(m.Normal.Len()-1) > 1e-9 {
			t.Fatalf("case %d: the gap is %v, and along the normal %v", i, gap, along)
		}
		if deepest := m.Deepest().Separation; gap < 0 && math.Abs(deepest-gap) > 0.006 {
			t.Errorf("case %d: deepest %v, want %v", i, deepest, gap)
		}
		for k, p := range m.Points[:m.Count] {
			onA, onB := depthOf(a, pa, p.At.AddScaled(-p.Separation/2, m.Normal)), depthOf(b, pb, p.At.AddScaled(p.Separation/2, m.Normal))
			if gap < 0 && max(onA, onB) > 0.003 {
				t.Errorf("case %d: point %d is %v and %v off the surfaces", i, k, onA, onB)
			}
			for _, q := range m.Points[:k] {
				if q.ID == p.ID {
					t.Fatalf("case %d: two points are named %x", i, p.ID)
				}
			}
		}
	}
}

func TestAJitteringStackKeepsItsFourPoints(t *testing.T) {
	d := roll(3)
	for _, twist := range []float64{0, 0.3, math.Pi / 4} {
		var cache Cache
		var first, m Manifold
		for i := range 500 {
			top := geom.Pose{Pos: v(0, 0.999, 0).Add(d.vec(2e-5)), Rot: about(d.vec(1), 2e-5).Mul(about(unit[1], twist))}
			if Collide(cube, upright(0, 0, 0), cube, top, margin, &cache, &m); i == 0 {
				first = m
			}
			for k, p := range m.Points {
				if m.Count != 4 || p.ID != first.Points[k].ID || v(p.At.X, 0, p.At.Z).Len() < 0.5 {
					t.Fatalf("twist %v, step %d: %+v, at first %+v", twist, i, m, first)
				}
			}
		}
	}
}

func TestALyingCapsuleRestsOnTwoPoints(t *testing.T) {
	lying := geom.Pose{Pos: v(0.1, 0.749, 0), Rot: about(unit[2], math.Pi/2+0.002)}
	var onBox, onCapsule Manifold
	Collide(cube, upright(0, 0, 0), pill, lying, margin, &Cache{}, &onBox)
	Collide(pill, geom.Pose{Pos: v(0, 0.25, 0), Rot: about(unit[2], math.Pi/2)}, pill, lying, margin, &Cache{}, &onCapsule)
	onMesh := terrain(21, 0.15, func(_, _ float64) float64 { return 0.5 }).Collide(pill, lying, margin, &Scratch{}, nil)
	for i, m := range append(onMesh, onBox, onCapsule) {
		if len(onMesh) != 1 || m.Count != 2 || m.Points[0].At.Sub(m.Points[1].At).Len() < 0.39 {
			t.Errorf("%d: %+v", i, m)
		}
	}
}

func TestShapesOnOneSpotArePartedSomehow(t *testing.T) {
	for _, a := range allThree {
		for _, b := range allThree {
			var m Manifold
			Collide(a, upright(1, 2, 3), b, upright(1, 2, 3), margin, &Cache{}, &m)
			if m.Count == 0 || math.Abs(m.Normal.Len()-1) > 1e-9 || !(m.Deepest().Separation <= -0.5) {
				t.Errorf("%v in %v: %+v", a, b, m)
			}
		}
	}
}

func TestContactsAreTheSameAMillionUnitsOut(t *testing.T) {
	d, far := roll(4), v(1e6, -1e6, 1e6)
	for i := range 500 {
		a, b := d.anyShape(), d.anyShape()
		pa, pb := nearPair(d, a, b, -0.01)
		var here, there Manifold
		Collide(a, pa, b, pb, margin, &Cache{}, &here)
		pa.Pos, pb.Pos = pa.Pos.Add(far), pb.Pos.Add(far)
		Collide(a, pa, b, pb, margin, &Cache{}, &there)
		if here.Count != there.Count || here.Normal.Sub(there.Normal).Len() > 1e-7 || math.Abs(here.Deepest().Separation-there.Deepest().Separation) > 1e-8 {
			t.Fatalf("case %d: %+v, and far out %+v", i, here, there)
		}
	}
}

func TestQueriesAllocateNothing(t *testing.T) {
	ground, from, to := terrain(9, 0.5, hills), upright(0, 2, 0), upright(0.1, 0.2, 0)
	var (
		m       Manifold
		scratch Scratch
		out     []Manifold
	)
	if n := testing.AllocsPerRun(3, func() {
		for _, s := range allThree {
			Collide(cube, upright(0, -0.7, 0), s, to, margin, &Cache{}, &m)
			out = ground.Collide(s, to, margin, &scratch, out[:0])
			ground.Cast(s, from, v(0, -3, 0), 0.01)
			ground.Impact(s, from, to)
			ground.Ray(from.Pos, v(0, -3, 0))
			Cast(s, from, v(0, -3, 0), cube, to, 0.01)
			Ray(s, to, from.Pos, v(0, -3, 0))
		}
	}); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func BenchmarkTumblingCubes(b *testing.B) {
	d := roll(5)
	var poses [256][2]geom.Pose
	var caches [len(poses)]Cache
	for i := range poses {
		poses[i][0], poses[i][1] = nearPair(d, cube, cube, -0.003)
	}
	var m Manifold
	for i := 0; b.Loop(); i = (i + 1) % len(poses) {
		Collide(cube, poses[i][0], cube, poses[i][1], margin, &caches[i], &m)
	}
}

func BenchmarkCubeOnTerrain(b *testing.B) {
	ground, scratch, out := terrain(65, 1, flat), Scratch{}, []Manifold{}
	for b.Loop() {
		out = ground.Collide(cube, upright(0.2, 0.5, 0.3), margin, &scratch, out[:0])
	}
}

func BenchmarkMillionTriangles(b *testing.B) {
	for b.Loop() {
		terrain(708, 1, flat)
	}
}
