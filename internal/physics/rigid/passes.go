package rigid

import (
	"math"

	"github.com/orrery/orrery/internal/physics/geom"
)

// The passes over constraints. Each keeps the two spins in registers through a patch's points,
// and follows the linear motion as one number along the normal. Masking an index spares its bounds check.

// apply gives b an impulse and a the opposite, and sets their spins. It never writes to what
// cannot move, which constraints of one colour may share.
func (k *block) apply(i int, a, b *motion, impulse, spinA, spinB geom.Vec) {
	i &= width - 1
	if m := k.invMassA[i]; m != 0 {
		a.vel, a.spin = a.vel.AddScaled(-m, impulse), spinA
	}
	if m := k.invMassB[i]; m != 0 {
		b.vel, b.spin = b.vel.AddScaled(m, impulse), spinB
	}
}

// warmStart fills the blocks, and applies the impulses that the last step ended with.
func (w *World) warmStart(from, to, _ int) {
	s := &w.solver
	for n := from; n < to; n++ {
		k := &s.blocks[n]
		k.fill(s, s.rows[n])
		for i := range k.size {
			i &= width - 1
			a, b := &s.motions[k.a[i]], &s.motions[k.b[i]]
			twist := k.twist[i]
			spinA, spinB := a.spin.AddScaled(-twist, k.twistA.at(i)), b.spin.AddScaled(twist, k.twistB.at(i))
			var sum float64
			for j := range k.count[i] {
				p := &k.points[j&3]
				impulse := p.impulse[i]
				spinA, spinB = spinA.AddScaled(-impulse, p.spinA.at(i)), spinB.AddScaled(impulse, p.spinB.at(i))
				sum += impulse
			}
			linear := k.normal.at(i).Scale(sum)
			for j := range k.slides {
				x, impulse := &k.slides[j], k.slideImpulse[j][i]
				spinA, spinB = spinA.AddScaled(-impulse, x.spinA.at(i)), spinB.AddScaled(impulse, x.spinB.at(i))
				linear = linear.AddScaled(impulse, k.tangents[j].at(i))
			}
			k.apply(i, a, b, linear, spinA, spinB)
		}
	}
}

// push is the pass with the springs.
func (w *World) push(from, to, _ int) {
	s := &w.solver
	for n := from; n < to; n++ {
		k := &s.blocks[n]
		for i := range k.size {
			i &= width - 1
			a, b := &s.motions[k.a[i]], &s.motions[k.b[i]]
			spinA, spinB := a.spin, b.spin
			parting, linear := k.normal.dot(i, b.vel.Sub(a.vel)), k.invMassA[i]+k.invMassB[i]
			var sum float64
			for j := range k.count[i] {
				p := &k.points[j&3]
				spring := &s.springs[k.spring[i]&3]
				if p.separation[i] > leastGap {
					spring = &s.springs[gapSpring]
				}
				bias := float64(spring.rate * p.separation[i])
				if bias < -maxPushOut {
					bias = -maxPushOut
				}
				speed := p.armB.dot(i, spinB) - p.armA.dot(i, spinA) + (parting + bias)
				old := p.impulse[i]
				impulse := positive(float64(spring.scale * (old - float64(p.mass[i]*speed))))
				p.impulse[i] = impulse
				more := impulse - old
				spinA, spinB = spinA.AddScaled(-more, p.spinA.at(i)), spinB.AddScaled(more, p.spinB.at(i))
				parting, sum = parting+float64(linear*more), sum+more
			}
			k.apply(i, a, b, k.normal.at(i).Scale(sum), spinA, spinB)
		}
	}
}

// positive is max(x, 0), without the cost of its care for the sign of zero.
func positive(x float64) float64 {
	if x < 0 {
		return 0
	}
	return x
}

// relax is the rigid pass, after the bodies have moved. It leaves the separations for the next push.
func (w *World) relax(from, to, _ int) {
	s := &w.solver
	rate := s.springs[gapSpring].rate
	for n := from; n < to; n++ {
		k := &s.blocks[n]
		for i := range k.size {
			i &= width - 1
			a, b := &s.motions[k.a[i]], &s.motions[k.b[i]]
			shift := k.normal.dot(i, b.shift.Sub(a.shift))
			for j := range k.count[i] {
				p := &k.points[j&3]
				p.separation[i] = p.start[i] + shift + (p.armB.dot(i, b.turn) - p.armA.dot(i, a.turn))
			}
			spinA, spinB := a.spin, b.spin
			parting, linear := k.normal.dot(i, b.vel.Sub(a.vel)), k.invMassA[i]+k.invMassB[i]
			var sum, load, leverage float64
			for j := range k.count[i] {
				p := &k.points[j&3]
				speed := p.armB.dot(i, spinB) - p.armA.dot(i, spinA) + (parting + float64(rate*positive(p.separation[i])))
				old := p.impulse[i]
				impulse := positive(old - float64(p.mass[i]*speed))
				p.impulse[i] = impulse
				p.total[i] += impulse
				more := impulse - old
				spinA, spinB = spinA.AddScaled(-more, p.spinA.at(i)), spinB.AddScaled(more, p.spinB.at(i))
				parting, sum = parting+float64(linear*more), sum+more
				load, leverage = load+impulse, leverage+float64(impulse*p.lever[i])
			}
			if load == 0 && sum == 0 && k.slideImpulse[0][i] == 0 && k.slideImpulse[1][i] == 0 && k.twist[i] == 0 {
				continue
			}
			if k.roll[i] > 0 {
				spinA, spinB = s.resistRolling(k.a[i], k.b[i], spinA, spinB, k.roll[i]*load)
			}
			k.rub(i, a, b, spinA, spinB, sum, load, leverage)
		}
		if s.last {
			k.store(s.rows[n])
		}
	}
}

// rub adds friction within Coulomb's limits, and applies it with a normal impulse that the spins have had already.
func (k *block) rub(i int, a, b *motion, spinA, spinB geom.Vec, normal, load, leverage float64) {
	i &= width - 1
	old, limit := k.twist[i], float64(k.friction[i]*leverage)
	twist := old - float64(k.twistMass[i]*k.normal.dot(i, spinB.Sub(spinA)))
	if twist > limit {
		twist = limit
	} else if twist < -limit {
		twist = -limit
	}
	k.twist[i] = twist
	spinA, spinB = spinA.AddScaled(old-twist, k.twistA.at(i)), spinB.AddScaled(twist-old, k.twistB.at(i))

	sx, sy, vel := &k.slides[0], &k.slides[1], b.vel.Sub(a.vel)
	vx := k.tangents[0].dot(i, vel) + (sx.armB.dot(i, spinB) - sx.armA.dot(i, spinA))
	vy := k.tangents[1].dot(i, vel) + (sy.armB.dot(i, spinB) - sy.armA.dot(i, spinA))
	x := k.slideImpulse[0][i] - (float64(k.slideMass[0][i]*vx) + float64(k.slideMass[1][i]*vy))
	y := k.slideImpulse[1][i] - (float64(k.slideMass[1][i]*vx) + float64(k.slideMass[2][i]*vy))
	limit = k.friction[i] * load
	if square := float64(x*x) + float64(y*y); square > limit*limit {
		scale := limit / math.Sqrt(square)
		x, y = float64(scale*x), float64(scale*y)
	}
	dx, dy := x-k.slideImpulse[0][i], y-k.slideImpulse[1][i]
	k.slideImpulse[0][i], k.slideImpulse[1][i] = x, y
	spinA = spinA.AddScaled(-dx, sx.spinA.at(i)).AddScaled(-dy, sy.spinA.at(i))
	spinB = spinB.AddScaled(dx, sx.spinB.at(i)).AddScaled(dy, sy.spinB.at(i))
	impulse := k.normal.at(i).Scale(normal).AddScaled(dx, k.tangents[0].at(i)).AddScaled(dy, k.tangents[1].at(i))
	k.apply(i, a, b, impulse, spinA, spinB)
}

// resistRolling opposes the bodies' relative spin with an angular impulse up to a limit, so that a ball comes to rest.
func (s *solver) resistRolling(a, b int32, spinA, spinB geom.Vec, limit float64) (afterA, afterB geom.Vec) {
	spin := spinB.Sub(spinA)
	speed := spin.Len()
	if speed < 1/vast {
		return spinA, spinB
	}
	about := spin.Scale(1 / speed)
	gainA, gainB := times(&s.movers[a].invInertia, about), times(&s.movers[b].invInertia, about)
	impulse := min(limit, speed/about.Dot(gainA.Add(gainB)))
	return s.movers[a].drag(spinA, gainA.Scale(impulse)), s.movers[b].drag(spinB, gainB.Scale(-impulse))
}

// drag changes a spin in a way that no warm start repeats.
func (m *mover) drag(spin, change geom.Vec) geom.Vec {
	if m.invMass != 0 {
		m.freeSpin = m.freeSpin.Add(change)
	}
	return spin.Add(change)
}

// bounce sends points that were struck back at a share of the speed that they came with.
func (w *World) bounce(from, to, _ int) {
	s := &w.solver
	for n := from; n < to; n++ {
		k := &s.blocks[n]
		for i, seat := range s.rows[n] {
			if restitution := max(seat.contact.a.Restitution, seat.contact.b.Restitution); restitution > 0 {
				k.bounce(i, &s.motions[seat.a], &s.motions[seat.b], restitution)
			}
		}
		k.store(s.rows[n])
	}
}

func (k *block) bounce(i int, a, b *motion, restitution float64) {
	points := k.points[:k.count[i]]
	var total, approach float64
	for j := range points {
		total, approach = total+points[j].total[i], max(approach, points[j].approach[i])
	}
	if total == 0 || approach <= bounceSpeed {
		return
	}
	// The points of a face need several rounds to agree, or a box that lands flat leaves spinning.
	for range 4*len(points) - 3 {
		for j := range points {
			p := &points[j]
			if p.approach[i] <= bounceSpeed || p.total[i] == 0 && p.separation[i] > slop {
				continue
			}
			speed := k.normal.dot(i, b.vel.Sub(a.vel)) + p.armB.dot(i, b.spin) - p.armA.dot(i, a.spin)
			more := max(float64(p.mass[i]*(float64(restitution*p.approach[i])-speed)), -p.total[i])
			p.total[i] += more
			k.apply(i, a, b, k.normal.at(i).Scale(more), a.spin.AddScaled(-more, p.spinA.at(i)), b.spin.AddScaled(more, p.spinB.at(i)))
		}
	}
}
