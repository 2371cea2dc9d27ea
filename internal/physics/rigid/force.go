package rigid

import (
	"cmp"

	"github.com/orrery/orrery/internal/physics/geom"
)

// Force adds a force through a dynamic body's centre, and a torque, for the next step.
func (w *World) Force(id ID, force, torque geom.Vec) {
	b := w.find(id)
	if b == nil || b.Mode != Dynamic || force == (geom.Vec{}) && torque == (geom.Vec{}) {
		return
	}
	w.wake(b)
	b.force, b.torque = b.force.Add(force), b.torque.Add(torque)
	b.fault = cmp.Or(b.fault, b.flawInMotion())
}

// Impulse strikes a dynamic body at a point of the world. Its velocity changes at once.
func (w *World) Impulse(id ID, impulse, at geom.Vec) {
	b := w.find(id)
	if b == nil || b.Mode != Dynamic || impulse == (geom.Vec{}) {
		return
	}
	w.wake(b)
	b.Vel = b.Vel.AddScaled(b.invMass, impulse)
	b.Spin = b.Spin.Add(b.spinFrom(at.Sub(b.Pose.Pos).Cross(impulse)))
	b.fault = cmp.Or(b.fault, b.flawInMotion())
}

// EffectiveMass returns the impulse along a unit direction that gives a point of a body
// one more unit of speed that way, turning included. It is 0 unless the body is dynamic.
func (w *World) EffectiveMass(id ID, at, direction geom.Vec) float64 {
	b := w.find(id)
	if b == nil || b.invMass == 0 {
		return 0
	}
	arm := at.Sub(b.Pose.Pos).Cross(direction)
	return 1 / (b.invMass + arm.Dot(b.spinFrom(arm)))
}

// VelocityAt returns the velocity of the point of a body that is at a point of the world.
func (w *World) VelocityAt(id ID, at geom.Vec) geom.Vec {
	b := w.Get(id)
	return b.Vel.Add(b.Spin.Cross(at.Sub(b.Pose.Pos)))
}

// spinFrom returns the spin that an angular impulse adds.
func (b *body) spinFrom(impulse geom.Vec) geom.Vec {
	q := b.Pose.Rot
	return q.Rotate(q.Inverse().Rotate(impulse).Mul(b.invInertia))
}
