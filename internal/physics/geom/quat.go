package geom

import "math"

// A Quat is a rotation, as a quaternion of length 1.
type Quat struct{ X, Y, Z, W float64 }

// Upright is the rotation that turns nothing.
var Upright = Quat{W: 1}

// Mul returns the rotation r followed by q.
func (q Quat) Mul(r Quat) Quat {
	return Quat{
		float64(q.W*r.X) + float64(q.X*r.W) + float64(q.Y*r.Z) - float64(q.Z*r.Y),
		float64(q.W*r.Y) + float64(q.Y*r.W) + float64(q.Z*r.X) - float64(q.X*r.Z),
		float64(q.W*r.Z) + float64(q.Z*r.W) + float64(q.X*r.Y) - float64(q.Y*r.X),
		float64(q.W*r.W) - float64(q.X*r.X) - float64(q.Y*r.Y) - float64(q.Z*r.Z),
	}
}

// Inverse returns the rotation that undoes q.
func (q Quat) Inverse() Quat { return Quat{-q.X, -q.Y, -q.Z, q.W} }

// Dot returns the cosine of half the angle between two rotations, or its negative.
func (q Quat) Dot(r Quat) float64 {
	return float64(q.X*r.X) + float64(q.Y*r.Y) + float64(q.Z*r.Z) + float64(q.W*r.W)
}

// Unit returns q with length 1.
func (q Quat) Unit() Quat {
	s := 1 / math.Sqrt(q.Dot(q))
	return Quat{float64(s * q.X), float64(s * q.Y), float64(s * q.Z), float64(s * q.W)}
}

// Canonical returns whichever of q and -q, which are one rotation, has a positive
// number as the first of W, X, Y and Z that is not zero.
func (q Quat) Canonical() Quat {
	for _, part := range [...]float64{q.W, q.X, q.Y, q.Z} {
		if part > 0 {
			break
		}
		if part < 0 {
			return Quat{-q.X, -q.Y, -q.Z, -q.W}
		}
	}
	return q
}

// Rotate returns v turned by q.
func (q Quat) Rotate(v Vec) Vec {
	axis := Vec{q.X, q.Y, q.Z}
	t := axis.Cross(v)
	t = t.Add(t)
	return v.AddScaled(q.W, t).Add(axis.Cross(t))
}

// Axes returns the matrix of q.
func (q Quat) Axes() Mat {
	x, y, z := q.X+q.X, q.Y+q.Y, q.Z+q.Z
	xx, yy, zz := float64(q.X*x), float64(q.Y*y), float64(q.Z*z)
	xy, xz, yz := float64(q.X*y), float64(q.X*z), float64(q.Y*z)
	wx, wy, wz := float64(q.W*x), float64(q.W*y), float64(q.W*z)
	return Mat{{1 - yy - zz, xy + wz, xz - wy}, {xy - wz, 1 - xx - zz, yz + wx}, {xz + wy, yz - wx, 1 - xx - yy}}
}

// A Mat is a matrix, column by column. Those of a rotation are where it takes the axes.
type Mat [3]Vec

// Apply returns m·v.
func (m *Mat) Apply(v Vec) Vec { return m[0].Scale(v.X).AddScaled(v.Y, m[1]).AddScaled(v.Z, m[2]) }

// Undo returns the transpose of m times v, which undoes a rotation.
func (m *Mat) Undo(v Vec) Vec { return Vec{m[0].Dot(v), m[1].Dot(v), m[2].Dot(v)} }

// A Pose is a place and a rotation about it.
type Pose struct {
	Pos Vec
	Rot Quat
}

// ToWorld returns where a point of the posed thing lies.
func (p Pose) ToWorld(local Vec) Vec { return p.Pos.Add(p.Rot.Rotate(local)) }

// ToLocal undoes [Pose.ToWorld].
func (p Pose) ToLocal(world Vec) Vec { return p.Rot.Inverse().Rotate(world.Sub(p.Pos)) }
