package analysis

import "github.com/orrery/orrery/internal/plan"

// partNames names the parts of a vector. A rotation is a vector of four.
var partNames = []string{"x", "y", "z", "w"}

func offerRotations() {
	offer("quat(x, y, z, w)", "A rotation, from the parts of its quaternion.", func(f *lowerer, a args) *value {
		parts := make([]plan.Expr, 4)
		for i, v := range a.values {
			parts[i] = f.float(v, partNames[i])
		}
		return vector(parts)
	})
	offer("rotation(axis, angle)", "The rotation by some radians about an axis.", func(f *lowerer, a args) *value {
		axis := f.unit(f.vectorParts(a.values[0], 3))
		half := f.pinWord(f.binary(plan.FMul, f.float(a.values[1], "an angle"), plan.FloatConst(0.5)))
		return vector(append(f.times(f.pinWord(f.unary(plan.FSin, half)), axis), f.unary(plan.FCos, half)))
	})
	offer("rotate(rot, v)", "A vector, or another rotation, turned by a rotation.", (*lowerer).rotate)
	offer("inverse(rot)", "The rotation that undoes another.", func(f *lowerer, a args) *value {
		q := f.quaternion(a.values[0])
		return vector(append(f.times(plan.FloatConst(-1), q[:3]), q[3]))
	})
}

func (f *lowerer) quaternion(v *value) []plan.Expr {
	if v = f.need(v); v.sort != sortVector || len(v.items) != 4 {
		f.mismatch("make one with rotation(axis, angle) or quat(x, y, z, w)", "a rotation is needed here, not %s", v)
		return origin(4)
	}
	return f.pinAll(v.parts())
}

func (f *lowerer) rotate(a args) *value {
	q := f.quaternion(a.values[0])
	axis, w := q[:3], q[3]
	if len(a.values[1].items) == 4 {
		r := f.quaternion(a.values[1])
		parts := f.added(f.added(f.times(w, r[:3]), f.times(r[3], axis)), f.cross(axis, r[:3]))
		return vector(append(parts, f.binary(plan.FSub, f.binary(plan.FMul, w, r[3]), f.dot(axis, r[:3]))))
	}
	v := f.pinAll(f.vectorParts(a.values[1], 3))
	t := f.pinAll(f.times(plan.FloatConst(2), f.cross(axis, v)))
	return vector(f.added(f.added(v, f.times(w, t)), f.cross(axis, t)))
}

func (f *lowerer) times(by plan.Expr, x []plan.Expr) []plan.Expr {
	parts := make([]plan.Expr, len(x))
	for i := range x {
		parts[i] = f.binary(plan.FMul, by, x[i])
	}
	return parts
}

func (f *lowerer) added(x, y []plan.Expr) []plan.Expr {
	parts := make([]plan.Expr, len(x))
	for i := range x {
		parts[i] = f.binary(plan.FAdd, x[i], y[i])
	}
	return parts
}

// cross returns the cross product of pinned vectors: one word for flat ones.
func (f *lowerer) cross(x, y []plan.Expr) []plan.Expr {
	minor := func(i, j int) plan.Expr {
		return f.binary(plan.FSub, f.binary(plan.FMul, x[i], y[j]), f.binary(plan.FMul, x[j], y[i]))
	}
	if len(x) == 2 {
		return []plan.Expr{minor(0, 1)}
	}
	return []plan.Expr{minor(1, 2), minor(2, 0), minor(0, 1)}
}
