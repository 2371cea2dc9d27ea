package analysis

import (
	"slices"

	"github.com/orrery/orrery/internal/plan"
	"github.com/orrery/orrery/internal/suggest"
)

// join returns the narrowest type that holds both values, or nil if none does.
// Truth values widen to integers and those to floats, and None makes the other
// optional. A bad value gives way, so that a loop's types still settle when its
// first trial fails for want of them.
func (f *lowerer) join(x, y *value) *value {
	f.spend(1)
	switch {
	case x == nil || y == nil || x.sort == sortUnusable || y.sort == sortUnusable:
		return nil
	case y.isBad():
		return built(x)
	case x.isBad():
		return built(y)
	case x.sort == sortNone:
		return optional(built(y))
	case y.sort == sortNone:
		return optional(built(x))
	}
	t := f.joinPresent(x.with(nil), y.with(nil))
	if t != nil && (x.present != nil || y.present != nil) {
		return optional(t)
	}
	return t
}

func (f *lowerer) joinAll(values []*value) *value {
	t := bad
	for _, v := range values {
		t = f.join(t, v)
	}
	return t
}

// built returns the type that v has once it is kept somewhere.
func built(v *value) *value {
	if v.sort == sortLazy {
		return &value{sort: sortList, elem: v.elem, present: v.present}
	}
	return v
}

func optional(t *value) *value {
	switch {
	case t.sort == sortNone || t.isBad():
		return t
	case t.isRef():
		w := *t
		w.found = false
		return &w
	}
	return t.with(yes)
}

func (f *lowerer) joinPresent(x, y *value) *value {
	switch {
	case x.isNumber() && y.isNumber():
		if x.sort > y.sort {
			return x
		}
		return y
	case x.isText() && y.isText():
		return f.joinTexts(x, y)
	case x.sort == sortRange && y.isList():
		return f.joinPresent(&value{sort: sortList, elem: scalar(zero)}, y)
	case x.isList() && y.sort == sortRange:
		return f.joinPresent(y, x)
	case x.isList() && y.isList() && (x.sort != sortRow || y.sort != sortRow || len(x.items) != len(y.items)):
		elem := f.join(f.elemOf(x), f.elemOf(y))
		if elem == nil || !f.flat(elem) {
			return nil
		}
		return &value{sort: sortList, elem: elem}
	case x.sort != y.sort || x.kind != y.kind || x.field != y.field || x.name != y.name || x.scope != y.scope ||
		x.decl != y.decl || len(x.items) != len(y.items):
		return nil
	case !slices.EqualFunc(x.keys, y.keys, func(p, q *value) bool { return f.spell(p) == f.spell(q) }):
		return nil
	}
	t := *x
	t.found, t.items = x.found && y.found, make([]*value, len(x.items))
	for i := range x.items {
		if t.items[i] = f.join(x.items[i], y.items[i]); t.items[i] == nil {
			return nil
		}
	}
	return &t
}

func (f *lowerer) elemOf(list *value) *value {
	if list.sort == sortRow {
		return f.joinAll(list.items)
	}
	return list.elem
}

func (f *lowerer) joinTexts(x, y *value) *value {
	f.spend(len(x.texts) * len(y.texts) / 32)
	covers := func(p, q *value) bool {
		return p.sort == sortChoice && q.sort == sortText && q.texts != nil &&
			!slices.ContainsFunc(q.texts, func(s string) bool { return !slices.Contains(p.texts, s) })
	}
	switch {
	case x.sort == y.sort && slices.Equal(x.texts, y.texts), covers(x, y):
		return x
	case covers(y, x):
		return y
	}
	t := scalar(f.intern(""))
	if x.texts != nil && y.texts != nil {
		t.texts = slices.Clone(x.texts)
		for _, s := range y.texts {
			if !slices.Contains(x.texts, s) {
				t.texts = append(t.texts, s)
			}
		}
	}
	return t
}

func (f *lowerer) sameType(x, y *value) bool { return f.signature(x) == f.signature(y) }

// convert returns v as a value of type t, which join has made wide enough.
func (f *lowerer) convert(v, t *value) *value {
	f.spend(1)
	switch {
	case t.isBad() || t.sort == sortNone:
		return t
	case v.isBad() || v.sort == sortNone:
		return f.blank(t)
	}
	w := *t
	switch t.sort {
	case sortInt, sortFloat:
		w.word = f.widen(v.word, t.word.Type())
	case sortText:
		w.word = f.text(v)
	case sortChoice:
		w.word = f.choice(v, t.texts)
	case sortList:
		w.list = f.listOf(v.with(nil), t.elem).list
	default:
		w.word, w.items = v.word, make([]*value, len(t.items))
		for i := range t.items {
			w.items[i] = f.convert(v.items[i], t.items[i])
		}
	}
	if w.present = v.present; t.present != nil && v.present == nil {
		w.present = yes
	}
	return &w
}

// blank returns the value of type t that stands for None.
func (f *lowerer) blank(t *value) *value {
	return f.rebuild(t, "", func(w word) plan.Expr {
		if w.expr.Type() == plan.Ref {
			return noEntity
		}
		return &plan.Const{T: w.expr.Type()}
	}, func(list *value, _ string) *value {
		empty := f.newList(list.elem)
		f.emit(&plan.Clear{List: empty.list})
		return empty
	})
}

func (f *lowerer) widen(x plan.Expr, to plan.Type) plan.Expr {
	if s, ok := x.(*plan.Select); ok && x.Type() != to && isConst(s.Then) && isConst(s.Else) {
		return plan.NewSelect(s.Cond, f.widen(s.Then, to), f.widen(s.Else, to))
	}
	if x.Type() == plan.Bool && to != plan.Bool {
		x = f.unary(plan.BoolToInt, x)
	}
	if x.Type() == plan.Int && to == plan.Float {
		x = f.unary(plan.IntToFloat, x)
	}
	return x
}

// text returns a choice or text as a Text.
func (f *lowerer) text(v *value) plan.Expr {
	if v.sort == sortText {
		return v.word
	}
	values := make([]uint64, len(v.texts))
	for i, s := range v.texts {
		values[i] = f.intern(s).Bits
	}
	return f.lookup(plan.Text, values, v.word)
}

// choice returns a choice or text as an index into choices.
func (f *lowerer) choice(v *value, choices []string) plan.Expr {
	switch {
	case v.sort == sortChoice && slices.Equal(v.texts, choices):
		return v.word
	case v.sort == sortText && !f.among(v.texts, choices):
		return zero
	case v.sort == sortText && v.texts != nil:
		return f.choiceIndex(v.word, choices)
	}
	// Text from a param, a label or another choice is checked when it is known.
	x, index := f.pinWord(f.text(v)), plan.Expr(intWord(len(choices)))
	identity := make([]uint64, len(choices))
	for i, s := range slices.Backward(choices) {
		index, identity[i] = plan.NewSelect(f.binary(plan.Eq, x, f.intern(s)), intWord(i), index), uint64(i)
	}
	if f.constant {
		return f.lookup(plan.Int, identity, index) // with no statement to fail in, an index past the table does it
	}
	index = f.pinWord(index)
	f.failIf(f.binary(plan.Eq, index, intWord(len(choices))), "unknown-choice", "this text is not one of the field's choices", suggest.Fix("", choices))
	return index
}

// among reports whether each of texts is one of the choices, and says if not.
func (f *lowerer) among(texts, choices []string) bool {
	f.spend(len(texts) * len(choices) / 32)
	for _, s := range texts {
		if !slices.Contains(choices, s) {
			f.unknown("choice", s, choices)
			return false
		}
	}
	return true
}

// choiceIndex converts a Text that is known to be among the choices.
func (f *lowerer) choiceIndex(x plan.Expr, choices []string) plan.Expr {
	f.spend(1 + len(choices)/32)
	index := func(text uint64) uint64 { return uint64(max(slices.Index(choices, f.program.Texts[text]), 0)) }
	switch x := x.(type) {
	case *plan.Const:
		return plan.IntConst(int64(index(x.Bits)))
	case *plan.Select:
		return plan.NewSelect(x.Cond, f.choiceIndex(x.Then, choices), f.choiceIndex(x.Else, choices))
	case *plan.Lookup:
		values := make([]uint64, len(x.Values))
		for i, text := range x.Values {
			values[i] = index(text)
		}
		return f.lookup(plan.Int, values, x.Index)
	}
	var values []uint64
	for i, s := range choices {
		text := int(f.intern(s).Bits)
		values = append(values, make([]uint64, max(text+1-len(values), 0))...)
		values[text] = uint64(i)
	}
	return f.lookup(plan.Int, values, f.unary(plan.TextToInt, x))
}

// need returns v for a use that None would not do for.
func (f *lowerer) need(v *value) *value {
	if v.present != nil {
		f.failIf(f.not(v.present), "none", "this is None, where "+v.with(nil).String()+" is needed", "test it with != None first")
	}
	return v.with(nil)
}

// number returns v as a Bool, an Int or a Float.
func (f *lowerer) number(v *value, what string) plan.Expr {
	if v.isNumber() {
		return f.need(v).word
	}
	if !v.isBad() {
		f.mismatch("give it a number", "%s must be a number, not %s", what, v)
	}
	return one
}

func (f *lowerer) float(v *value, what string) plan.Expr {
	return f.widen(f.number(v, what), plan.Float)
}

func (f *lowerer) integer(v *value, what string) plan.Expr {
	if v.sort == sortFloat {
		f.mismatch("say how to round it, with int(), round(), floor() or ceil(), or divide with //", "%s must be an integer, not a float", what)
		return one
	}
	return f.widen(f.number(v, what), plan.Int)
}

// knownText returns the text of a literal.
func (f *lowerer) knownText(v *value) (string, bool) {
	if i, ok := known(v.word); ok && v.sort == sortText && v.present == nil {
		return f.program.Texts[i], true
	}
	return "", false
}
