package analysis

import (
	"slices"

	"github.com/orrery/orrery/internal/plan"
)

func offerGeometry() {
	offer("vec(x, y, z=None)", "A vector of two or three floats.", func(f *lowerer, a args) *value {
		parts := []plan.Expr{f.float(a.values[0], "x"), f.float(a.values[1], "y")}
		if z := a.or(2, nil); z != nil {
			parts = append(parts, f.float(z, "z"))
		}
		return vector(parts)
	})
	offer("distance(a, b)", "The straight distance between two entities or points.", func(f *lowerer, a args) *value {
		return scalar(f.norm(f.offset(a.values[0], a.values[1])))
	})
	offer("offset(a, b)", "The vector from a to b, the short way on a torus.", func(f *lowerer, a args) *value {
		return vector(f.offset(a.values[0], a.values[1]))
	})
	offer("length(v)", "The length of a vector.", func(f *lowerer, a args) *value { return scalar(f.norm(f.vectorParts(a.values[0], 0))) })
	offer("unit(v)", "A vector scaled to length 1; zero stays zero.", func(f *lowerer, a args) *value {
		return vector(f.unit(f.vectorParts(a.values[0], 0)))
	})
	offer("dot(a, b)", "The dot product.", func(f *lowerer, a args) *value {
		x := f.vectorParts(a.values[0], 0)
		return scalar(f.dot(x, f.vectorParts(a.values[1], len(x))))
	})
	offer("cross(a, b)", "The cross product: a vector in 3D, a number in 2D.", func(f *lowerer, a args) *value {
		x := f.pinAll(f.vectorParts(a.values[0], 0))
		product := f.cross(x, f.pinAll(f.vectorParts(a.values[1], len(x))))
		if len(x) == 2 {
			return scalar(product[0])
		}
		return vector(product)
	})
}

// vectorParts returns the words of a vector, or of a tuple of numbers, with n
// axes; an n of 0 allows 2 or 3.
func (f *lowerer) vectorParts(v *value, n int) []plan.Expr {
	v = f.need(v)
	size := len(v.items)
	if (v.sort == sortVector || v.isFixed()) && (size == n && n > 0 || n == 0 && (size == 2 || size == 3)) {
		parts := make([]plan.Expr, size)
		for i, item := range v.items {
			parts[i] = f.float(item, "a coordinate")
		}
		return parts
	}
	if n > 0 {
		f.mismatch("make one with vec()", "a %dD vector is needed here, not %s", n, v)
	} else {
		f.mismatch("make one with vec(); abs() gives the size of a number, and len() of a list", "a vector is needed here, not %s", v)
	}
	return origin(n)
}

func origin(axes int) []plan.Expr { return slices.Repeat([]plan.Expr{zeroFloat}, max(axes, 2)) }

func (f *lowerer) pinAll(parts []plan.Expr) []plan.Expr {
	pinned := make([]plan.Expr, len(parts))
	for i, part := range parts {
		pinned[i] = f.pinWord(part)
	}
	return pinned
}

func (f *lowerer) dot(x, y []plan.Expr) plan.Expr {
	sum := f.binary(plan.FMul, x[0], y[0])
	for i := 1; i < len(x); i++ {
		sum = f.binary(plan.FAdd, sum, f.binary(plan.FMul, x[i], y[i]))
	}
	return sum
}

func (f *lowerer) norm(parts []plan.Expr) plan.Expr {
	parts = f.pinAll(parts)
	return f.unary(plan.FSqrt, f.dot(parts, parts))
}

func (f *lowerer) unit(parts []plan.Expr) []plan.Expr {
	parts = f.pinAll(parts)
	size := f.pinWord(f.norm(parts))
	isZero := f.pinWord(f.binary(plan.FEq, size, zeroFloat))
	for i, part := range parts {
		parts[i] = plan.NewSelect(isZero, zeroFloat, f.binary(plan.FDiv, part, size))
	}
	return parts
}

// ambientSpace returns the space that bare points are in: that of Self, or else
// the only one with axes. It may be nil.
func (f *lowerer) ambientSpace() *plan.Space {
	if self := f.fn.Self; self != nil && axes(self) > 0 {
		return self.Space
	}
	framed := slices.DeleteFunc(slices.Clone(f.program.Spaces), func(s *plan.Space) bool { return s.Traits.Axes == 0 })
	if len(framed) != 1 || f.constant {
		return nil
	}
	return framed[0]
}

// framed reports whether the entities of a kind have coordinates, and says if not.
func (f *lowerer) framed(kind *plan.Kind) bool {
	switch {
	case kind.Open != nil:
		f.unsupported("use its field pos", "a %s space has no sites", kind.Open.Type.Name)
	case kind.Space == nil:
		f.unsupported("declare them on a grid or in a continuous space", "%s are in no space, so they have no position", kind.Name)
	case axes(kind) == 0:
		f.unsupported("use a grid or a continuous space, or keep coordinates in fields", "%s are in a %s space, which has no positions", kind.Name, kind.Space.Type.Name)
	}
	return axes(kind) > 0
}

// point returns where an entity is, or the words of a vector, in a space with axes.
func (f *lowerer) point(v *value, space *plan.Space) []plan.Expr {
	if v.sort != sortEntity {
		return f.vectorParts(v, space.Traits.Axes)
	}
	if v.kind.Space != space {
		f.apart(v.kind, space)
		return origin(space.Traits.Axes)
	}
	if !floats(v.kind) {
		v = f.cellOf(v)
	}
	v = f.pin(v)
	parts := make([]plan.Expr, space.Traits.Axes)
	for axis := range parts {
		if floats(v.kind) {
			parts[axis] = &plan.Load{Column: v.kind.Place[axis], Entity: v.word, Pos: f.pos}
		} else {
			parts[axis] = f.askAxis(plan.Centre, v.kind, axis, v.word)
		}
	}
	return parts
}

func (f *lowerer) apart(kind *plan.Kind, space *plan.Space) *value {
	return f.unsupported("make the space once, give it a name, and declare both kinds in it",
		"%s are not in the space %s", kind.Name, space.Decl.Name)
}

// cellOf returns the cell that an entity of a space is, or is on.
func (f *lowerer) cellOf(v *value) *value {
	cells := v.kind.Space.Cells
	switch {
	case v.kind == cells:
		return v
	case floats(v.kind):
		return entity(cells, f.ask(plan.Under, cells, f.point(v, cells.Space)...))
	}
	return entity(cells, &plan.Load{Column: v.kind.Place[0], Entity: v.word, Pos: f.pos})
}

// placeOf returns an entity's cell, pos, x, y or z.
func (f *lowerer) placeOf(v *value, name string) *value {
	axis := slices.Index(axisNames, name)
	switch {
	case name == "cell" && v.kind.Space != nil:
		return f.cellOf(v)
	case !f.framed(v.kind):
		return bad
	case name == "pos":
		return vector(f.point(v, v.kind.Space))
	case axis >= axes(v.kind):
		return f.unsupported("give the space a depth", "%s are in a flat space, which has no z", v.kind.Name)
	case floats(v.kind):
		return f.unsupported("write .pos."+name+", or .cell."+name+" for the unit square", "in continuous space an agent has a pos, and no %s", name)
	}
	cell := f.cellOf(v)
	return scalar(f.askAxis(plan.Coordinate, cell.kind, axis, cell.word))
}

func (f *lowerer) offset(a, b *value) []plan.Expr {
	space := f.ambientSpace()
	if space != nil && len(a.items) != space.Traits.Axes {
		space = nil
	}
	for _, v := range []*value{b, a} {
		if v.sort == sortEntity && isOpen(v) {
			return f.difference(f.openPoint(a, v.kind.Open), f.openPoint(b, v.kind.Open))
		} else if v.sort == sortEntity {
			if !f.framed(v.kind) {
				return origin(2)
			}
			space = v.kind.Space
		}
	}
	if space != nil {
		return f.gaps(space, f.point(a, space), f.point(b, space))
	}
	from := f.vectorParts(a, 0)
	return f.difference(from, f.vectorParts(b, len(from)))
}

func (f *lowerer) gaps(space *plan.Space, from, to []plan.Expr) []plan.Expr {
	gaps := make([]plan.Expr, len(from))
	for axis := range gaps {
		gaps[axis] = f.askAxis(plan.Gap, space.Cells, axis, from[axis], to[axis])
	}
	return gaps
}
