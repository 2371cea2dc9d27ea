package analysis

import (
	"slices"

	"github.com/orrery/orrery/internal/plan"
	"github.com/orrery/orrery/internal/suggest"
	"github.com/orrery/orrery/ir"
)

// locate finds where an assignment goes, or reports why it cannot and gives nil.
func (f *lowerer) locate(target *ir.Expr) *location {
	switch target.Op {
	case ir.OpAttr:
		owner := f.need(f.eval(target.Args[0]))
		if fd := f.fieldsOf(owner).byName[target.Name]; fd != nil && !fd.isResource() {
			if len(fd.columns) == 0 {
				return nil
			}
			return &location{columns: fd.columns, entity: owner.word}
		}
		v := f.attribute(owner, target.Name)
		if at := partOfField(target, owner, v); at != nil {
			return at
		}
		f.refuseAttribute(owner, v, target.Name)
	case ir.OpIndex:
		list, index := f.indexOperands(target)
		if list = f.need(list); list.sort == sortArray {
			return &location{list.field.columns, list.word, f.integer(index, "an index")}
		}
		if list.sort == sortVector {
			if at := partOfField(target, list, f.index(list, index)); at != nil {
				return at
			}
		}
		if !list.isBad() {
			f.fail("read-only", "make a new list, or keep the items in a field declared with array(n, 0)", "the items of %s cannot be assigned", list)
		}
	default:
		f.fail("read-only", "update each name in a statement of its own", "a tuple cannot be updated")
	}
	return nil
}

// partOfField returns where one axis of a vector field was read from.
func partOfField(target *ir.Expr, whole, part *value) *location {
	load, ok := part.word.(*plan.Load)
	if base := target.Args[0].Op; !ok || whole.sort != sortVector || load.Column.Decl == nil || base != ir.OpAttr && base != ir.OpIndex {
		return nil
	}
	return &location{[]*plan.Column{load.Column}, load.Entity, load.Index}
}

func (f *lowerer) refuseAttribute(owner, v *value, name string) {
	fix := "declare a field of your own to hold it"
	switch {
	case v.isBad():
		return
	case owner.sort == sortVector:
		fix = "make a new vector with vec(); an agent changes its place with move_to()"
	case v.sort == sortResource || owner.sort == sortResource:
		fix = "use acquire() and release()"
	case owner.sort == sortEntity && owner.kind.Form == plan.Agents && name != "id" && name != "label":
		fix = "move it with move_to(place)"
	}
	f.fail("read-only", fix, "%s cannot be assigned", name)
}

func (f *lowerer) store(at *location, v *value) {
	first := at.columns[0]
	if !f.mayChange("write "+first.Name) || !f.mayChangeEntity(at.entity, "write "+first.Name+" of") || !f.mayStore(first) || v.isBad() {
		return
	}
	if first.Length != nil && at.index == nil {
		f.storeArray(at, v)
		return
	}
	values := f.storables(at.columns, v)
	if len(values) > 1 {
		f.pinLocation(at)
		for i := 1; i < len(values); i++ {
			overwritten := func(e plan.Expr) bool {
				load, ok := e.(*plan.Load)
				return ok && slices.Contains(at.columns[:i], load.Column)
			}
			if f.mentions(values[i], overwritten) {
				values[i] = f.pinWord(values[i])
			}
		}
	}
	for i, x := range values {
		f.emit(&plan.Store{Column: at.columns[i], Entity: at.entity, Index: at.index, Value: x, Pos: f.pos})
	}
}

func (f *lowerer) storeArray(at *location, v *value) {
	f.pinLocation(at)
	if v = f.indexable(f.iterable(v)); v.isBad() {
		return
	}
	n := f.length(f.load(at))
	f.failIf(f.binary(plan.Ne, f.length(v), n), "index-out-of-range", "the list is not as long as the array", "give one item for each of the array's")
	if !f.neverHolds(v) {
		f.count(zero, n, 1, func(i plan.Expr) { f.store(&location{at.columns, at.entity, i}, f.element(v, i)) })
	}
}

// storables converts v for the columns of a field. It gives nil if it cannot.
func (f *lowerer) storables(columns []*plan.Column, v *value) []plan.Expr {
	if len(columns) == 1 {
		return []plan.Expr{f.storable(columns[0], v)}
	}
	if v.sort != sortVector || len(v.items) != len(columns) {
		fix := "make one with vec()"
		if len(columns) == len(partNames) {
			fix = "make one with rotation(axis, angle) or quat(x, y, z, w)"
		}
		f.mismatch(fix, "%s holds %s, not %s", columns[0].Decl.Name, vector(origin(len(columns))), v)
		return nil
	}
	return f.need(v).parts()
}

func (f *lowerer) storable(column *plan.Column, v *value) plan.Expr {
	holds, fix := "a float", "give it a number"
	switch t := column.Type(); {
	case v.isBad():
		return zero
	case column.Storage == plan.Choice:
		if v.isText() {
			return f.choice(f.need(v), column.Choices)
		}
		holds, fix = "a choice", suggest.Fix("", column.Choices)
	case t == plan.Ref && v.sort == sortNone:
		return noEntity
	case t == plan.Ref:
		if v.sort == sortEntity && v.kind == column.Target {
			return f.alive(v.kind, v.word)
		}
		holds, fix = "one of "+column.Target.Name, "store one of those or None, or declare the field for the other kind"
	case v.isNumber() && v.word.Type() <= t:
		return f.widen(f.need(v).word, t)
	case t == plan.Bool:
		holds, fix = "a truth value", "store a test such as x != 0, or declare the field with a number for its default"
	case t == plan.Int:
		holds, fix = "an integer", "declare the field with a float default such as 0.0, or round with int(), round() or //"
	}
	f.mismatch(fix, "%s holds %s, and cannot store %s", column.Name, holds, v)
	return zero
}

// mayChange reports whether this function may change the state, and says if not.
func (f *lowerer) mayChange(action string) bool {
	if f.constant {
		f.notConstant()
	} else if !f.mayWrite {
		f.fail("read-only", "do it in a rule, and keep the result in a field", "%s only reads, and cannot %s", f.role, action)
	}
	return f.mayWrite
}

const takeTurnsFix = `give the rule order = "random" or order = "fixed", so that entities take turns`

func (f *lowerer) mayChangeEntity(x plan.Expr, action string) bool {
	if !f.fn.Sync || x == (plan.Self{}) {
		return true
	}
	whom := "another"
	if x == nil {
		whom = "the whole model"
	}
	f.fail("sync-write", takeTurnsFix, "a sync rule changes only its own entity, and cannot %s %s", action, whom)
	return false
}
