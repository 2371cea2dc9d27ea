package collide

import (
	"math"
	"testing"

	"github.com/orrery/orrery/internal/physics/geom"
)

func randomTriangle(d dice, spread float64) [3]geom.Vec {
	at := d.vec(spread)
	return [3]geom.Vec{at.Add(d.vec(1.5)), at.Add(d.vec(1.5)), at.Add(d.vec(1.5))}
}

// settle lowers a shape onto a mesh until it is about a depth into it.
func settle(m *Mesh, s Shape, p geom.Pose, way geom.Vec, depth float64) (geom.Pose, bool) {
	hit, ok := m.Cast(s, p, way, 0)
	p.Pos = p.Pos.AddScaled(hit.Fraction, way).AddScaled(-depth, hit.Normal)
	return p, ok
}

func TestContactsWithATriangleMatchBruteForce(t *testing.T) {
	d := roll(6)
	for i := range 2400 {
		c, s, p := randomTriangle(d, 0), d.shape(Form(i%3)), d.pose(0)
		p.Pos = d.vec(1).Unit().Scale(5)
		m := meshOf(c)
		p, ok := settle(m, s, p, p.Pos.Scale(-2), d.between(0.001, 0.03))
		gap := bruteTriangleGap(c, s, p)
		if !ok || gap > -1e-4 {
			continue
		}
		found := m.Collide(s, p, margin, &Scratch{}, nil)
		if len(found) != 1 {
			t.Errorf("case %d: %d manifolds at a gap of %v", i, len(found), gap)
			continue
		}
		along, deepest := gapAlong(triangleHull(c), hullOf(s, p), found[0].Normal), found[0].Deepest()
		if math.Abs(deepest.Separation-gap) > 0.006 || along < gap-0.2 || depthOf(s, p, deepest.At) > 0.003 {
			t.Errorf("case %d: gap %v, along the normal %v; %+v", i, gap, along, found[0])
		}
	}
}

func TestAFlatMeshGivesOneManifoldAlongItsNormal(t *testing.T) {
	d := roll(7)
	for i := range 60 {
		frame := d.pose(1e6 * float64(i%2))
		ground, up := posed(terrain(13, d.between(0.4, 1.5), flat), frame), frame.Rot.Rotate(unit[1])
		for k := range 100 {
			s, p, depth := d.anyShape(), d.pose(0.8), d.between(-0.015, 0.08)
			if k%4 == 0 {
				p.Pos = geom.Vec{}
			}
			p.Pos.Y -= gapAlong(hull{points: []geom.Vec{{}}}, hullOf(s, p), unit[1]) + depth
			found := ground.Collide(s, geom.Pose{Pos: frame.ToWorld(p.Pos), Rot: frame.Rot.Mul(p.Rot)}, margin, &Scratch{}, nil)
			if len(found) != 1 || found[0].Normal.Sub(up).Len() > 1e-6 || math.Abs(found[0].Deepest().Separation+depth) > 0.003 {
				t.Fatalf("case %d.%d: %v at %v, depth %v, up %v: %+v", i, k, s, p, depth, up, found)
			}
		}
	}
}

func TestABoxOnManyTrianglesRestsOnItsCorners(t *testing.T) {
	d, ground := roll(8), terrain(21, 0.2, flat)
	for range 200 {
		p := geom.Pose{Pos: v(d.between(-1, 1), 0.499, d.between(-1, 1)), Rot: about(unit[1], d.between(0, 7))}
		m := ground.Collide(cube, p, margin, &Scratch{}, nil)[0]
		for _, point := range m.Points {
			if at := p.ToLocal(point.At).Abs(); m.Count != 4 || min(at.X, at.Z) < 0.45 {
				t.Fatalf("at %v: %+v", p, m)
			}
		}
	}
}

func TestValleysAndRidgesBearWhatLiesOnThem(t *testing.T) {
	valley := terrain(9, 0.7, func(x, _ float64) float64 { return math.Abs(x) / 2 })
	ridge := terrain(9, 0.7, func(x, _ float64) float64 { return -math.Abs(x) / 2 })
	for _, s := range allThree {
		for z := -0.7; z < 0.7; z += 0.05 {
			p, _ := settle(valley, s, upright(0, 3, z), v(0, -5, 0), 0.003)
			found := valley.Collide(s, p, margin, &Scratch{}, nil)
			if len(found) != 2 || found[0].Normal.Add(found[1].Normal).Sub(v(0, 4/math.Sqrt(5), 0)).Len() > 1e-9 {
				t.Fatalf("%v in the valley at %v: %+v", s, z, found)
			}
			p, _ = settle(ridge, s, upright(0, 3, z), v(0, -5, 0), 0.003)
			found = ridge.Collide(s, p, margin, &Scratch{}, nil)
			if len(found) != 1 || found[0].Normal.Y < 1-1e-6 || s.Form == Box && found[0].Count != 2 {
				t.Fatalf("%v on the ridge at %v: %+v", s, z, found)
			}
		}
	}
}

func TestRoughGroundIsFeltAtItsTrueDepth(t *testing.T) {
	d := roll(9)
	for _, rough := range []float64{0.01, 0.1, 0.5} {
		ground := terrain(17, 0.6, func(_, _ float64) float64 { return d.between(-rough, rough) })
		for i := range 3000 {
			s, p, depth := d.anyShape(), d.pose(2), 0.01
			p.Pos.Y = 3
			p, _ = settle(ground, s, p, v(0, -5, 0), depth)
			found := ground.Collide(s, p, margin, &Scratch{}, nil)
			if len(found) == 0 {
				t.Errorf("roughness %v, case %d: %v has no contact", rough, i, s)
			} else if got := found[0].Deepest().Separation; got > -depth/3 || got < -depth-0.025 {
				t.Errorf("roughness %v, case %d: %v is %v deep", rough, i, s, got)
			}
		}
	}
}

func TestTheTreeFindsWhatAllTrianglesDo(t *testing.T) {
	d := roll(10)
	triangles := [][3]geom.Vec{{v(1e9, 0, 0), v(1e9, 1, 0), v(1e9, 0, 1)}, {v(0, 0, 0), v(1, 1, 1), v(2, 2, 2)}}
	for range 200 {
		triangles = append(triangles, randomTriangle(d, 6))
	}
	for range 20 {
		triangles = append(triangles, triangles[5])
	}
	var singles []*Mesh
	for _, c := range triangles {
		singles = append(singles, meshOf(c))
	}
	whole := meshOf(triangles...)
	for i := range 600 {
		s, p, motion := d.anyShape(), d.pose(7), d.vec(8)
		if i%3 == 0 {
			motion = motion.Mul(unit[d.IntN(3)])
		}
		ray, cast, touching := 2.0, 2.0, false
		for k, single := range singles {
			if hit, ok := single.Ray(p.Pos, motion); ok {
				ray = min(ray, hit.Fraction)
			}
			o, way := whole.obstacle(int32(k), p.Pos), slide{s, p.Rot, motion}
			if at, ok := way.meet(&o, 0.01, 1); ok && k != 1 {
				cast = min(cast, at.t)
			}
			touching = touching || len(single.Collide(s, p, margin, &Scratch{}, nil)) > 0
		}
		if hit, ok := whole.Ray(p.Pos, motion); ok != (ray < 2) || ok && hit.Fraction != ray {
			t.Errorf("case %d: ray %v, want %v", i, hit, ray)
		}
		if hit, ok := whole.Cast(s, p, motion, 0.01); ok != (cast < 2) || ok && math.Abs(hit.Fraction-cast) > 1e-6 {
			t.Errorf("case %d: cast %v, want %v", i, hit, cast)
		}
		if found := whole.Collide(s, p, margin, &Scratch{}, nil); touching != (len(found) > 0) || len(found) > MaxPatches {
			t.Errorf("case %d: %d manifolds", i, len(found))
		}
	}
}

func TestNoRaySlipsBetweenTriangles(t *testing.T) {
	d, ground := roll(11), terrain(17, 0.3, hills)
	for i := range 5000 {
		c := ground.Triangle(d.IntN(ground.Triangles()))
		target := c[0].AddScaled(float64(i%2)*d.Float64(), c[1+d.IntN(2)].Sub(c[0]))
		if max(math.Abs(target.X), math.Abs(target.Z)) > 2.3 {
			continue
		}
		origin := target.Add(v(0, 3, 0)).Add(d.vec(float64(i / 2 % 2)))
		if hit, ok := ground.Ray(origin, target.Sub(origin).Scale(2)); !ok || hit.At.Sub(target).Len() > 1e-9 || hit.Normal.Y <= 0 {
			t.Fatalf("case %d: %+v, want %v", i, hit, target)
		}
	}
}
