package analysis

import (
	"slices"

	"github.com/orrery/orrery/internal/plan"
	"github.com/orrery/orrery/internal/suggest"
)

func offerChanges() {
	offer("me.move_to(place)", "Moves an agent to a cell, to another agent, or to a point. It wraps on a torus.", (*lowerer).moveTo)
	offer("spawn(kind, at=None, **fields)", "Adds an agent, at a place or at random, and gives it, except in a sync rule.", (*lowerer).spawn)
	offer("link(a, b, weight=1.0, **fields)", "Adds an edge from a to b, and gives it, except in a sync rule.", (*lowerer).link)
	offer("remove(entity)", "Removes an agent or an edge.", func(f *lowerer, a args) *value {
		switch v := a.values[0]; {
		case !v.isRef():
			return f.mismatch("give it one agent or edge; for several, loop over them", "cannot remove %s", v)
		case v.kind.Form == plan.Cells:
			return f.unsupported("mark it in a field, or use agents", "%s are cells, which cannot be removed", v.kind.Name)
		case f.mayChange("remove anything"):
			f.emit(&plan.Remove{Kind: v.kind, Entity: v.word, Pos: f.pos})
		}
		return none
	})
}

// destination converts a place for a Move or a Spawn.
func (f *lowerer) destination(kind *plan.Kind, place *value) []plan.Expr {
	switch space := kind.Space; {
	case space == nil:
		f.unsupported("declare them on a grid, on a graph or in a continuous space", "%s are in no space, so they have no place", kind.Name)
	case space.Traits.Continuous && place.sort == sortEntity && place.kind == space.Cells:
		return f.middle(f.pin(place))
	case space.Traits.Continuous:
		return f.point(place, space)
	case place.sort == sortEntity && place.kind.Space == space:
		return []plan.Expr{f.cellOf(place).word}
	case place.sort == sortEntity:
		f.apart(place.kind, space)
	case place.isFixed() && space.Traits.Axes > 0:
		return f.exprs(f.cellAt(space, f.need(place).items))
	default:
		f.mismatch("give a cell, such as kind.at(x, y), pick(me.cell.neighbors()) or edge.to; on a grid a pair (x, y) does too",
			"%s stand on sites, and %s is not one", kind.Name, place)
	}
	return nil
}

// middle returns the middle of the part of a unit square that is inside its space.
// The centre will not do: a side such as 7.3 cuts it off.
func (f *lowerer) middle(cell *value) []plan.Expr {
	parts := f.point(cell, cell.kind.Space)
	for axis, centre := range parts {
		start := f.widen(f.askAxis(plan.Coordinate, cell.kind, axis, cell.word), plan.Float)
		ends := f.binary(plan.FAdd, start, f.askAxis(plan.Extent, cell.kind, axis))
		parts[axis] = f.binary(plan.FMin, centre, f.binary(plan.FMul, ends, plan.FloatConst(0.5)))
	}
	return parts
}

func (f *lowerer) moveTo(a args) *value {
	me := a.self
	if isOpen(me) {
		return f.openMove(me, a.values[0])
	}
	if me.kind.Form == plan.Cells {
		return f.unsupported("use agents for what moves", "%s are cells, which cannot move", me.kind.Name)
	}
	if to := f.destination(me.kind, a.values[0]); f.mayChange("move anything") && f.mayChangeEntity(me.word, "move") {
		f.emit(&plan.Move{Kind: me.kind, Entity: me.word, To: to, Pos: f.pos})
	}
	return none
}

func (f *lowerer) spawn(a args) *value {
	v := a.values[0]
	switch {
	case v.sort != sortKind:
		return f.mismatch("give what agents() returned", "spawn needs a kind, not %s", v)
	case v.kind.Form == plan.Cells:
		return f.unsupported("use agents for what is born", "%s are cells, whose number is fixed", v.kind.Name)
	}
	birth := &plan.Spawn{Kind: v.kind, Pos: f.pos}
	if at := a.or(1, nil); at != nil && isOpen(v) {
		a.fields = append(a.fields, keyword{"pos", vector(f.openPoint(at, v.kind.Open))})
	} else if at != nil {
		birth.At = f.destination(v.kind, at)
	}
	return f.bear(birth, a.fields, "spawn", func(ref plan.Expr) *value { return entity(v.kind, ref) })
}

func (f *lowerer) link(a args) *value {
	from, to := f.ends(a.values[0], a.values[1])
	if from == nil {
		return bad
	}
	fields := slices.Concat([]keyword{{"weight", a.or(2, scalar(oneFloat))}}, a.fields)
	to = f.pin(to)
	birth := &plan.Spawn{Kind: from.kind.Space.Edges, At: []plan.Expr{from.word, to.word}, Pos: f.pos}
	return f.bear(birth, fields, "link", func(ref plan.Expr) *value { return edge(ref, to) })
}

// bear emits a birth with its fields. Arrays are filled once it has happened.
func (f *lowerer) bear(birth *plan.Spawn, given []keyword, call string, born func(plan.Expr) *value) *value {
	if !f.mayChange(call + " anything") {
		return bad
	}
	fields := f.fields[birth.Kind]
	var arrays []keyword
	var seen table[bool]
	for _, k := range given {
		switch fd := fields.byName[k.name]; {
		case fd == nil:
			f.spend(10 * len(fields.names))
			f.fail("unknown-name", suggest.Fix(k.name, slices.Concat(fields.names, []string{"at"})), "%s has no field %q", birth.Kind.Name, k.name)
		case len(fd.columns) == 0, !define(f.analyzer, &seen, "field", k.name, true), !f.mayStore(fd.columns[0]):
		case fd.isResource():
			f.mismatch("leave it out", "%s is a resource, whose capacity is declared with it", k.name)
		case fd.isArray() && f.fn.Sync:
			f.fail("sync-write", takeTurnsFix, "a sync rule cannot fill the array %s of a newborn", k.name)
		case fd.isArray():
			arrays = append(arrays, keyword{k.name, f.pin(k.value)})
		default:
			birth.Columns, birth.Values = append(birth.Columns, fd.columns...), append(birth.Values, f.storables(fd.columns, k.value)...)
		}
	}
	if f.fn.Sync {
		f.emit(birth)
		return unusable("sync-write", takeTurnsFix, "%s gives nothing in a sync rule, where births wait until the rule ends", call)
	}
	birth.To = f.newRef(birth.Kind)
	f.emit(birth)
	for _, k := range arrays {
		f.store(&location{columns: fields.byName[k.name].columns, entity: birth.To}, k.value)
	}
	return born(birth.To)
}
