package collide

import (
	"math"

	"github.com/orrery/orrery/internal/physics/geom"
)

// MaxPatches is the most manifolds between a mesh and one shape.
const MaxPatches = 4

// Scratch is room for [Mesh.Collide] to work in. Each thread needs its own.
type Scratch struct {
	found  []Manifold // one a triangle
	points []Point
}

// Collide appends to out the contacts of the mesh with a shape, deepest first. Their normals point
// at the shape. Triangles whose normals agree within 5° share a manifold.
func (m *Mesh) Collide(s Shape, p geom.Pose, margin float64, scratch *Scratch, out []Manifold) []Manifold {
	if s.Form == Sphere {
		p.Rot = geom.Upright
	}
	near, axes := s.Bounds(p).Grow(margin), p.Rot.Axes()
	scratch.found = scratch.found[:0]
	m.tree.search(func(b *geom.Bounds) bool { return near.Meets(*b) }, func(i int32) {
		if !near.Meets(m.triangleBounds(i)) {
			return
		}
		var found Manifold
		if m.collideTriangle(i, s, p.Pos, &axes, margin, &found); found.Count > 0 {
			scratch.found = append(scratch.found, found)
		}
	})
	for n := 0; n < MaxPatches && len(scratch.found) > 0; n++ {
		patch := scratch.takePatch()
		patch.place(p)
		out = append(out, patch)
	}
	return out
}

// collideTriangle fills found in the frame of the shape.
func (m *Mesh) collideTriangle(i int32, s Shape, origin geom.Vec, axes *geom.Mat, margin float64, found *Manifold) {
	t := triangle{mesh: m, index: i, axes: *axes}
	for k, v := range m.triangles[i] {
		t.corners[k] = axes.Undo(m.vertices[v].Sub(origin))
	}
	wound := t.setPlane()
	if s.Form == Box && t.faceAxis(s.Half).gap > margin {
		return
	}
	t.setSides(wound)
	if s.Form == Box {
		t.collideBox(s.Half, margin, found)
	} else {
		t.collideRound(s.core(geom.Pose{Rot: geom.Upright}), s.Half.X, margin, found)
	}
	// Features take 14 bits. Triangles that share the other 18 are too far apart to be confused.
	for k := range found.Count {
		found.Points[k].ID |= uint32(i) << 14
	}
}

// takePatch removes the deepest of the found contacts and all that share its normal, and merges them.
func (s *Scratch) takePatch() Manifold {
	var patch Manifold
	deepest := math.Inf(1)
	for i := range s.found {
		if depth := s.found[i].Deepest().Separation; depth < deepest-tiny {
			deepest, patch.Normal = depth, s.found[i].Normal
		}
	}
	s.points = s.points[:0]
	rest := s.found[:0]
	for i := range s.found {
		if found := &s.found[i]; found.Normal.Dot(patch.Normal) <= level && patch.Normal != (geom.Vec{}) {
			rest = append(rest, *found)
		} else {
			s.points = append(s.points, found.Points[:found.Count]...)
		}
	}
	s.found = rest
	patch.spread(s.points)
	return patch
}
