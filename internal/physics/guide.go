package physics

import (
	"errors"

	"github.com/orrery/orrery/exact"
	"github.com/orrery/orrery/internal/physics/character"
	"github.com/orrery/orrery/internal/physics/geom"
	"github.com/orrery/orrery/internal/physics/rigid"
	"github.com/orrery/orrery/plugin"
)

// A walk is the state of a character.
type walk struct {
	Walker character.Walker
	Stride geom.Vec // wanted in the next step
}

// Drive makes a living body a character, and has it walk on the level through the
// next step. It does nothing to one that is carried.
func (s *System) Drive(e plugin.Entity, velocity geom.Vec) error {
	b, err := s.reach(e)
	if err != nil || b.mode == rigid.Carried {
		return err
	}
	if b.walk == nil {
		b.walk = &walk{}
		s.world.SetMode(b.id, rigid.Driven)
		s.show(b)
	}
	b.walk.Stride = geom.Vec{X: velocity.X, Z: velocity.Z}.Scale(s.host.Dt())
	return nil
}

// Hoist has a character move at a velocity through this step, without falling. It is for
// the Step of a system that comes earlier.
func (s *System) Hoist(e plugin.Entity, velocity geom.Vec) error {
	err := s.Drive(e, geom.Vec{})
	if b := s.find(e); err == nil && b.walk != nil {
		b.hoist = new(velocity.Scale(s.host.Dt()))
	}
	return err
}

// Grounded reports whether an entity is a character that stands on something.
func (s *System) Grounded(e plugin.Entity) bool {
	b := s.find(e)
	return b != nil && b.walk != nil && b.walk.Walker.Grounded
}

// Load returns what an entity carries, if anything.
func (s *System) Load(e plugin.Entity) (plugin.Entity, bool) {
	if b := s.find(e); b != nil && b.load != nil && s.alive(b.load) {
		return b.load.entity, true
	}
	return plugin.Entity{}, false
}

// alive allows for a removal that the system has not caught up with.
func (s *System) alive(b *body) bool { return s.kinds[b.entity.Kind].Slot(b.entity.ID) >= 0 }

// Carry has one living body lift another, and reports whether it could.
func (s *System) Carry(carrier, load plugin.Entity) (bool, error) {
	b, err := s.reach(carrier)
	if err != nil {
		return false, err
	}
	lifted, err := s.reach(load)
	if err != nil {
		return false, err
	}
	if b.load != nil && !s.alive(b.load) {
		b.load.leaveCarrier()
	}
	if b == lifted || b.load != nil || b.mode == rigid.Carried || lifted.load != nil || lifted.mode != rigid.Dynamic {
		return false, nil
	}
	b.load, lifted.carrier = lifted, b
	character.Carry(s.world, b.id, lifted.id)
	s.show(lifted)
	return true, nil
}

// PutDown has a living body set its load down, and reports whether it had one and the place was free.
func (s *System) PutDown(carrier plugin.Entity, at geom.Vec) (bool, error) {
	load, ok := s.Load(carrier)
	if !ok {
		return false, nil
	}
	b, err := s.reach(load)
	if err != nil || b.carrier == nil || !character.PutDown(s.world, b.id, at) {
		return false, err
	}
	b.leaveCarrier()
	s.show(b)
	return true, nil
}

func (b *body) leaveCarrier() {
	if b.carrier != nil {
		b.carrier.load, b.carrier = nil, nil
	}
}

// drop lets the load of a removed body fall from where it is.
func (s *System) drop(load *body) error {
	if load.leaveCarrier(); load.slot < 0 {
		return nil
	}
	// Through its field, so that whatever else the model wrote to it is kept.
	if c := &s.kinds[load.entity.Kind].now; rigid.Mode(c.mode[load.slot]) == rigid.Carried {
		c.mode[load.slot] = uint8(rigid.Dynamic)
	}
	return s.pull(load)
}

// guide moves a driven body, before the world steps.
func (s *System) guide(b *body) error {
	if motion := b.hoist; motion != nil && b.walk != nil {
		b.hoist = nil
		character.Hoist(s.world, b.id, &b.walk.Walker, *motion)
		return nil
	}
	if b.walk != nil {
		err := character.Move(s.world, b.id, &b.walk.Walker, b.walk.Stride)
		if b.walk.Stride = (geom.Vec{}); err == nil {
			return nil
		} else if _, ok := errors.AsType[*rigid.Fault](err); ok {
			return s.blame(err)
		}
		return &plugin.Fault{Entity: new(b.entity), Code: "bad-body", Message: err.Error()}
	}
	now, dt := s.world.Get(b.id), s.host.Dt()
	if now.Mode != rigid.Driven {
		return nil
	}
	now.Pose.Pos = now.Pose.Pos.AddScaled(dt, now.Vel)
	if now.Spin != (geom.Vec{}) {
		now.Pose.Rot = turn(now.Spin.Scale(dt)).Mul(now.Pose.Rot).Unit().Canonical()
	}
	s.world.SetPose(b.id, now.Pose, now.Vel)
	return nil
}

// turn returns the rotation about a vector by its length.
func turn(v geom.Vec) geom.Quat {
	half := float64(0.5 * v.Len())
	axis := v.Unit().Scale(exact.Sin(half))
	return geom.Quat{X: axis.X, Y: axis.Y, Z: axis.Z, W: exact.Cos(half)}
}

// follow takes a load along, once its carrier has moved.
func (s *System) follow(b *body) {
	if b.carrier != nil {
		character.Follow(s.world, b.carrier.id, b.id)
	}
}
