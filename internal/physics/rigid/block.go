package rigid

import (
	"math"

	"github.com/orrery/orrery/internal/physics/collide"
	"github.com/orrery/orrery/internal/physics/geom"
)

// width is the constraints in a block. Each of their numbers lies beside its like, as the lanes of a vector.
const width = 4

// rollingDrag is the lever of the torque that slows a rolling body, as a share of its radius times the friction.
const rollingDrag = 0.02

type lanes [width]float64

type wideVec struct{ x, y, z lanes }

func (w *wideVec) at(i int) geom.Vec     { return geom.Vec{X: w.x[i], Y: w.y[i], Z: w.z[i]} }
func (w *wideVec) set(i int, v geom.Vec) { w.x[i], w.y[i], w.z[i] = v.X, v.Y, v.Z }

// dot is w.at(i).Dot(v), for less of the inliner's budget.
func (w *wideVec) dot(i int, v geom.Vec) float64 {
	return float64(w.x[i]*v.X) + float64(w.y[i]*v.Y) + float64(w.z[i]*v.Z)
}

// A block is constraints of one colour, one for each patch.
type block struct {
	size               int
	a, b               [width]int32
	count, spring      [width]uint8
	invMassA, invMassB lanes
	normal             wideVec

	// Friction acts at the patch's centre, along two tangents and about the normal.
	tangents         [2]wideVec
	slides           [2]axis
	slideMass        [3]lanes // a symmetric 2×2 matrix
	slideImpulse     [2]lanes
	twistA, twistB   wideVec // spin from a unit of twist
	twistMass, twist lanes
	friction, roll   lanes

	points [4]widePoint
}

// An axis is the angular part of pushing two bodies apart along a direction, at a point.
type axis struct {
	armA, armB   wideVec // anchor × direction
	spinA, spinB wideVec // from a unit of impulse
}

type widePoint struct {
	axis
	mass, impulse     lanes
	start, separation lanes // as the step began, and now
	lever             lanes // from the centre
	total, approach   lanes
}

// aim sets a lane of an axis, and returns the angular part of its inverse mass.
func (x *axis) aim(i int, a, b *mover, anchorA, anchorB, direction geom.Vec) float64 {
	i &= width - 1
	arm := anchorA.Cross(direction)
	spin := times(&a.invInertia, arm)
	x.armA.set(i, arm)
	x.spinA.set(i, spin)
	sum := arm.Dot(spin)
	arm = anchorB.Cross(direction)
	spin = times(&b.invInertia, arm)
	x.armB.set(i, arm)
	x.spinB.set(i, spin)
	return sum + arm.Dot(spin)
}

func (k *block) fill(s *solver, seats []seat) {
	k.size = len(seats)
	// Reading every patch first lets their cache misses overlap.
	for i, seat := range seats {
		c := seat.contact
		p := &c.patches[seat.patch]
		k.count[i], k.twist[i] = uint8(p.count), p.twist
		for j := range p.points {
			k.points[j].impulse[i] = p.points[j].impulse
		}
	}
	for i, seat := range seats {
		k.prepare(i, s, seat)
	}
}

func (k *block) prepare(i int, s *solver, seat seat) {
	i &= width - 1
	c := seat.contact
	p, a, b := &c.patches[seat.patch], &s.movers[seat.a], &s.movers[seat.b]
	k.a[i], k.b[i], k.spring[i] = seat.a, seat.b, softSpring
	if a.invMass == 0 || b.invMass == 0 {
		k.spring[i] = stiffSpring
	}
	k.invMassA[i], k.invMassB[i] = a.invMass, b.invMass
	k.normal.set(i, p.normal)
	linear, centre := a.invMass+b.invMass, p.centre()
	parting := p.normal.Dot(c.b.Vel.Sub(c.a.Vel))
	for j := range p.count {
		from, to := &p.points[j], &k.points[j]
		to.mass[i] = 1 / (linear + to.aim(i, a, b, from.anchor.Add(c.offset), from.anchor, p.normal))
		to.start[i], to.separation[i], to.total[i] = from.separation, from.separation, 0
		to.lever[i] = from.anchor.Sub(centre).Len()
		to.approach[i] = to.armA.dot(i, c.a.Spin) - to.armB.dot(i, c.b.Spin) - parting
	}
	k.prepareFriction(i, c, p, a, b, centre)
}

func (k *block) prepareFriction(i int, c *contact, p *patch, a, b *mover, centre geom.Vec) {
	i &= width - 1
	n, linear := p.normal, a.invMass+b.invMass
	k.friction[i] = math.Sqrt(c.a.Friction * c.b.Friction)
	k.roll[i] = rollingDrag * k.friction[i] * max(c.a.rollingRadius(), c.b.rollingRadius())

	t := geom.Vec{Y: n.Z, Z: -n.Y}
	if math.Abs(n.X) > 0.6 {
		t = geom.Vec{X: n.Y, Y: -n.X}
	}
	t = t.Scale(1 / t.Len())
	u := n.Cross(t)
	k.tangents[0].set(i, t)
	k.tangents[1].set(i, u)
	k.slideImpulse[0][i], k.slideImpulse[1][i] = p.friction.Dot(t), p.friction.Dot(u)
	x, y := &k.slides[0], &k.slides[1]
	xx := linear + x.aim(i, a, b, centre.Add(c.offset), centre, t)
	yy := linear + y.aim(i, a, b, centre.Add(c.offset), centre, u)
	xy := x.armA.dot(i, y.spinA.at(i)) + x.armB.dot(i, y.spinB.at(i))
	scale := 1 / (float64(xx*yy) - float64(xy*xy))
	k.slideMass[0][i], k.slideMass[1][i], k.slideMass[2][i] = scale*yy, -scale*xy, scale*xx

	twistA, twistB := times(&a.invInertia, n), times(&b.invInertia, n)
	k.twistA.set(i, twistA)
	k.twistB.set(i, twistB)
	k.twistMass[i] = 1 / n.Dot(twistA.Add(twistB))
}

func (b *body) rollingRadius() float64 {
	if b.Mode != Dynamic || b.Shape.Form == collide.Box {
		return 0
	}
	return b.Shape.Half.X
}

// store gives the patches their impulses, for the next step to start from.
func (k *block) store(seats []seat) {
	for i, seat := range seats {
		i &= width - 1
		p := &seat.contact.patches[seat.patch]
		p.friction = k.tangents[0].at(i).Scale(k.slideImpulse[0][i]).AddScaled(k.slideImpulse[1][i], k.tangents[1].at(i))
		p.twist, p.speed, p.total = k.twist[i], 0, 0
		for j := range p.count {
			from := &k.points[j]
			p.points[j].impulse = from.impulse[i]
			p.speed, p.total = max(p.speed, from.approach[i]), p.total+from.total[i]
		}
	}
}
