package physics

import "github.com/orrery/orrery/plugin"

// Add makes a dynamic body of a kind. The world has it once the run catches up.
func (s *System) Add(kind int, b Body) plugin.Entity {
	k := s.kinds[kind]
	e, f := plugin.Entity{Kind: kind, ID: k.Spawn()}, b.fields()
	k.locate(&k.now)
	slot := k.Slot(e.ID)
	for i, value := range f.floats {
		k.now.floats[i][slot] = value
	}
	k.now.shape[slot], k.now.mode[slot] = uint8(f.form), uint8(f.mode)
	return e
}

func (b *Body) fields() fields {
	f := fields{form: b.Shape.Form}
	f.setMotion(b.Pose, b.Vel, b.Spin)
	f.setVec(size, b.Shape.Half)
	f.floats[density], f.floats[friction], f.floats[restitution] = b.Density, b.Friction, b.Restitution
	return f
}
