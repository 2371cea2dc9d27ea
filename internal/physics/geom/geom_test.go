package geom

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestRotationsAgreeWithRodriguesAndEachOther(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	vec := func() Vec { return Vec{r.NormFloat64(), r.NormFloat64(), r.NormFloat64()} }
	before := Upright
	for range 1000 {
		axis, angle, p := vec().Unit(), 4*math.Pi*r.Float64(), vec()
		part := axis.Scale(math.Sin(angle / 2))
		q := Quat{part.X, part.Y, part.Z, math.Cos(angle / 2)}
		want := p.Scale(math.Cos(angle)).AddScaled(math.Sin(angle), axis.Cross(p)).AddScaled((1-math.Cos(angle))*axis.Dot(p), axis)
		axes, pose := q.Axes(), Pose{vec(), q}
		for i, pair := range [][2]Vec{
			{q.Rotate(p), want},
			{axes.Apply(p), want},
			{q.Canonical().Rotate(p), want},
			{axes.Undo(want), p},
			{pose.ToWorld(p), pose.Pos.Add(want)},
			{pose.ToLocal(pose.Pos.Add(want)), p},
			{before.Mul(q).Unit().Rotate(p), before.Rotate(want)},
		} {
			if pair[0].Sub(pair[1]).Len() > 1e-12 {
				t.Fatalf("form %d: %v, want %v", i, pair[0], pair[1])
			}
		}
		before = q
	}
}

func TestARotationHasOneCanonicalSign(t *testing.T) {
	for _, q := range []Quat{Upright, {X: 1}, {Y: 0.6, Z: -0.8}, {X: -0.6, W: 0.8}} {
		if negated := (Quat{-q.X, -q.Y, -q.Z, -q.W}); q.Canonical() != q || negated.Canonical() != q {
			t.Errorf("%v gives %v and %v", q, q.Canonical(), negated.Canonical())
		}
	}
}

func TestBoundsIncludeTheirFaces(t *testing.T) {
	a, b := Around(Vec{}, Vec{1, 1, 1}), Around(Vec{Z: 2}, Vec{1, 1, 1})
	if !a.Meets(b) || a.Meets(b.Grow(-1e-9)) || !a.Union(b).Holds(a) || a.Holds(a.Grow(1e-9)) || a.Union(b).Half() != (Vec{1, 1, 2}) {
		t.Error(a, b)
	}
}

func TestOnlyNumbersAreFinite(t *testing.T) {
	if !(Vec{-1, math.MaxFloat64, 0}).Finite() || (Vec{Y: math.Inf(-1)}).Finite() || (Vec{Z: math.NaN()}).Finite() {
		t.Error("Finite is wrong")
	}
}
