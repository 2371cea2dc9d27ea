package rigid

import (
	"github.com/orrery/orrery/internal/physics/collide"
	"github.com/orrery/orrery/internal/physics/geom"
)

// maxTurn is the most radians that a body turns in a substep: 200 a second at 64 steps.
const maxTurn = 0.78125

// A motion is the part of a body that constraints read and write.
type motion struct {
	vel, spin   geom.Vec
	shift, turn geom.Vec // since the step began
}

// A mover is the rest of an awake body, during a step.
type mover struct {
	velGain, spinGain geom.Vec // in a substep
	freeVel, freeSpin geom.Vec // what it would have now, had no contact acted in this substep
	rot               geom.Quat
	euler             geom.Vec // h/2 times the factors of Euler's equations; zero if it spins alike about all axes
	invMass           float64
	invInertia        geom.Mat // about the world's axes, as the step began
}

// loadBodies also begins the first substep.
func (w *World) loadBodies(from, to, _ int) {
	s := &w.solver
	for _, i := range s.slots[from:to] {
		b, m := w.awake[i-1], &s.movers[i]
		s.motions[i] = motion{vel: b.Vel, spin: b.Spin}
		*m = mover{freeVel: b.Vel, freeSpin: b.Spin, rot: b.Pose.Rot, invMass: b.invMass}
		if b.Mode != Dynamic {
			continue
		}
		if inv := b.invInertia; inv.X == inv.Y && inv.Y == inv.Z {
			m.invInertia[0].X, m.invInertia[1].Y, m.invInertia[2].Z = inv.X, inv.X, inv.X
		} else {
			axes := m.rot.Axes()
			m.invInertia[0] = axes.Apply(axes.Undo(geom.Vec{X: 1}).Mul(inv))
			m.invInertia[1] = axes.Apply(axes.Undo(geom.Vec{Y: 1}).Mul(inv))
			m.invInertia[2] = axes.Apply(axes.Undo(geom.Vec{Z: 1}).Mul(inv))
			x, y, z := 1/inv.X, 1/inv.Y, 1/inv.Z
			m.euler = geom.Vec{X: y - z, Y: z - x, Z: x - y}.Mul(inv).Scale(s.h / 2)
		}
		m.velGain = w.config.Gravity.AddScaled(b.invMass, b.force).Scale(s.h)
		m.spinGain = times(&m.invInertia, b.torque).Scale(s.h)
		m.accelerate(&s.motions[i])
	}
}

// times is m·v for a symmetric m, in a form small enough to be inlined.
func times(m *geom.Mat, v geom.Vec) geom.Vec {
	return geom.Vec{
		X: float64(m[0].X*v.X) + float64(m[0].Y*v.Y) + float64(m[0].Z*v.Z),
		Y: float64(m[0].Y*v.X) + float64(m[1].Y*v.Y) + float64(m[1].Z*v.Z),
		Z: float64(m[0].Z*v.X) + float64(m[1].Z*v.Y) + float64(m[2].Z*v.Z),
	}
}

func (w *World) integrateVelocities(from, to, _ int) {
	s := &w.solver
	for _, i := range s.slots[from:to] {
		s.movers[i].accelerate(&s.motions[i])
	}
}

// accelerate begins a substep, and warm-starts it too. What contacts did to the body in the last
// one is the sum of their impulses, so doing it again takes no pass over them.
func (m *mover) accelerate(now *motion) {
	vel, spin := now.vel.Sub(m.freeVel), now.spin.Sub(m.freeSpin)
	m.freeVel, m.freeSpin = now.vel.Add(m.velGain), now.spin.Add(m.spinGain)
	now.vel, now.spin = m.freeVel.Add(vel), m.freeSpin.Add(spin)
}

func (w *World) integratePositions(from, to, _ int) {
	s := &w.solver
	h, maxSpin := s.h, maxTurn/s.h
	for _, i := range s.slots[from:to] {
		m, body := &s.motions[i], &s.movers[i]
		before := m.spin
		if m.spin.Dot(m.spin) > maxSpin*maxSpin {
			m.spin = m.spin.Scale(maxSpin / m.spin.Len())
		}
		m.shift, m.turn = m.shift.AddScaled(h, m.vel), m.turn.AddScaled(h, m.spin)
		if body.euler == (geom.Vec{}) {
			body.rot = turnOf(m.spin, h).Mul(body.rot)
		} else {
			m.spin = body.tumble(m.spin, h)
		}
		body.freeSpin = m.spin.Sub(before.Sub(body.freeSpin))
	}
}

// turnOf is the rotation that a spin makes in a short time. Its length is a little over 1.
func turnOf(spin geom.Vec, h float64) geom.Quat {
	v := spin.Scale(h / 2)
	return geom.Quat{X: v.X, Y: v.Y, Z: v.Z, W: 1}
}

// tumble turns a body through a substep and returns its new spin. It solves Euler's equations
// by the implicit midpoint rule, which keeps both energy and angular momentum.
func (m *mover) tumble(spin geom.Vec, h float64) geom.Vec {
	start := m.rot.Inverse().Rotate(spin)
	mid := start
	for range 5 {
		mid = start.Add(m.euler.Mul(geom.Vec{X: mid.Y * mid.Z, Y: mid.Z * mid.X, Z: mid.X * mid.Y}))
	}
	m.rot = m.rot.Mul(turnOf(mid, h)).Unit()
	return m.rot.Rotate(mid.Add(mid.Sub(start)))
}

func (w *World) storeBodies(from, to, thread int) {
	s := &w.solver
	for _, i := range s.slots[from:to] {
		b, m := w.awake[i-1], &s.motions[i]
		b.force, b.torque, b.digest = geom.Vec{}, geom.Vec{}, 0
		if b.Mode != Dynamic {
			continue
		}
		start := b.Pose
		b.Pose.Pos, b.Pose.Rot = start.Pos.Add(m.shift), s.movers[i].rot.Unit().Canonical()
		b.Vel, b.Spin = m.vel, m.spin
		if flaw := b.flawInMotion(); flaw != "" {
			b.fault = flaw
			continue
		}
		shift, arc := m.shift.Len(), float64(b.reach*m.turn.Len())
		if w.config.Sleep {
			// Being pushed out of an overlap moves a body without leaving it any speed.
			speed := max(b.Vel.Len()+float64(b.reach*b.Spin.Len()), (shift+arc)/(2*w.config.Dt))
			if b.calm = min(b.calm+1, calmSteps); speed >= calmSpeed {
				b.calm = 0
			}
		}
		if b.Shape.Form == collide.Sphere {
			arc = 0
		}
		if shift+arc > b.thinnest/2 {
			f := flight{body: b, from: start, to: b.Pose, arc: arc}
			if f.clear = w.sweep(b, start); shift+arc > b.thinnest {
				w.benches[thread].flights = append(w.benches[thread].flights, f)
			}
		}
		b.bound()
	}
}

// bound renews the bounds of a body that a step has moved.
func (b *body) bound() {
	b.bounds = b.Shape.Bounds(b.Pose).Grow(margin / 2)
	if !b.fat.Holds(b.bounds) {
		b.strayed = true
	}
}
