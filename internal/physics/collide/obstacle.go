package collide

import "github.com/orrery/orrery/internal/physics/geom"

// tie is the difference of gaps that is put down to rounding.
const tie = 1e-11

// An obstacle is a shape or a triangle in the way of a mover. Its places are measured from
// where the mover starts.
type obstacle struct {
	shape    Shape
	pose     geom.Pose
	corners  [3]geom.Vec
	triangle bool
}

func shapeObstacle(s Shape, at geom.Pose, start geom.Vec) obstacle {
	return obstacle{shape: s, pose: geom.Pose{Pos: at.Pos.Sub(start), Rot: at.Rot}}
}

func (m *Mesh) obstacle(i int32, start geom.Vec) obstacle {
	c := m.Triangle(int(i))
	return obstacle{corners: [3]geom.Vec{c[0].Sub(start), c[1].Sub(start), c[2].Sub(start)}, triangle: true}
}

// seenFrom returns the obstacle's triangle in the frame of a pose, and its normal as the corners wind.
func (o *obstacle) seenFrom(p geom.Pose) (t triangle, wound geom.Vec) {
	for k, at := range o.corners {
		t.corners[k] = p.ToLocal(at)
	}
	wound = t.setPlane()
	return t, wound
}

// separation returns a direction from the obstacle to a shape, and the gap between them along it.
// That is their distance if either is round; otherwise it may be less, but has the same sign.
func (o *obstacle) separation(s Shape, p geom.Pose) (float64, geom.Vec) {
	switch {
	case o.triangle:
		t, wound := o.seenFrom(p)
		if s.Form == Box {
			gap, normal := t.separation(s.Half)
			return gap, p.Rot.Rotate(normal)
		}
		t.setSides(wound)
		a, _ := t.approach(s.core(geom.Pose{Rot: geom.Upright}))
		return a.distance - s.Half.X, p.Rot.Rotate(a.normal)
	case o.shape.Form == Box && s.Form == Box:
		var pair boxPair
		pair.set(o.shape.Half, s.Half, within(o.pose, p))
		gap, normal := pair.separation()
		return gap, o.pose.Rot.Rotate(normal)
	case o.shape.Form == Box:
		a := approachBox(o.shape.Half, s.core(within(o.pose, p)))
		return a.distance - s.Half.X, o.pose.Rot.Rotate(a.normal)
	case s.Form == Box:
		a := approachBox(s.Half, o.shape.core(within(p, o.pose)))
		return a.distance - o.shape.Half.X, p.Rot.Rotate(a.normal).Neg()
	}
	a := approachCore(o.shape.core(o.pose), s.core(p))
	return a.distance - s.Half.X - o.shape.Half.X, a.normal
}

// nearest returns the point of the obstacle that is nearest to a shape a small gap away.
// Where faces meet, it is the middle of what they share.
func (o *obstacle) nearest(s Shape, p geom.Pose, gap float64, normal geom.Vec) geom.Vec {
	var m Manifold
	margin := float64(2*max(gap, 0)) + edgeBias
	switch {
	case s.Form != Box && o.triangle:
		t, wound := o.seenFrom(p)
		t.setSides(wound)
		core := s.core(geom.Pose{Rot: geom.Upright})
		a, _ := t.approach(core)
		return p.ToWorld(core.at(a.t).AddScaled(-a.distance, a.normal))
	case o.triangle:
		t, wound := o.seenFrom(p)
		t.setSides(wound)
		t.collideBox(s.Half, margin, &m)
		m.place(p)
	default:
		Collide(o.shape, o.pose, s, p, margin, &Cache{}, &m)
	}
	if m.Count == 0 {
		return o.nearestAcrossRim(s, p, normal)
	}
	var sum geom.Vec
	count, least := 0.0, m.Deepest().Separation
	for _, point := range m.Points[:m.Count] {
		if point.Separation <= least+tiny {
			sum, count = sum.Add(point.At), count+1
		}
	}
	return sum.Scale(1/count).AddScaled(-0.5*least, m.Normal)
}

// nearestAcrossRim serves a box whose face does not quite overlap the obstacle's. It steps
// back and forth between the two, each time to the nearest point.
func (o *obstacle) nearestAcrossRim(s Shape, p geom.Pose, normal geom.Vec) geom.Vec {
	at := p.Pos.AddScaled(-s.lever(), normal)
	for range 8 {
		at = p.ToWorld(intoBox(s.Half, p.ToLocal(at)))
		gap, out := o.separation(Shape{Form: Sphere}, geom.Pose{Pos: at, Rot: geom.Upright})
		at = at.AddScaled(-gap, out)
	}
	return at
}

// face returns, of the obstacle's faces that meet at a contact, the normal that points most upward.
func (o *obstacle) face(normal geom.Vec) geom.Vec {
	const facing = 1e-6 // the cosine under which a face is edge-on, and takes no part
	if o.triangle {
		face := o.corners[1].Sub(o.corners[0]).Cross(o.corners[2].Sub(o.corners[0])).Unit()
		if cosine := face.Dot(normal); cosine > facing || cosine < -facing {
			return face.Scale(sign(cosine))
		}
		return normal
	}
	best, found := normal, false
	if o.shape.Form == Box {
		for _, face := range o.pose.Rot.Axes() {
			face = face.Scale(sign(face.Dot(normal)))
			if face.Dot(normal) > facing && (!found || face.Y > best.Y) {
				best, found = face, true
			}
		}
	}
	return best
}
