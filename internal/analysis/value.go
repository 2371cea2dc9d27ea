package analysis

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/orrery/orrery/internal/plan"
	"github.com/orrery/orrery/ir"
)

// A sort is the outermost part of a value's type.
type sort uint8

// The sorts, with the members of a value that each uses.
const (
	sortBad      sort = iota // an error has been reported
	sortNone                 // nothing
	sortBool                 // word
	sortInt                  // word
	sortFloat                // word
	sortText                 // word; texts lists what it can be, or is nil for anything
	sortChoice               // word, an index into texts
	sortEntity               // word, kind, found
	sortEdge                 // word, kind, found; items holds the far cell
	sortResource             // word (nil in the world), kind; items holds the column's index
	sortArray                // word (nil in the world), kind, field
	sortVector               // items
	sortTuple                // items
	sortHit                  // items: entity, distance, normal
	sortRange                // items: start, stop, step
	sortRow                  // items: a list whose length is known now
	sortDict                 // keys, items
	sortList                 // list, elem
	sortLazy                 // lazy, elem: a list that has not been built
	sortKind                 // kind
	sortState                // name
	sortBuiltin              // name
	sortFunc                 // name, decl; a lambda has scope too, and its defaults as items
	sortUnusable             // why: harmless unless something reads it
)

// A value is what an expression gives. Its words are computed by the plan, and
// the rest is known now. A type is a value whose words do not matter. Values
// are never changed.
type value struct {
	sort sort
	// found says that a query listed the entity, so that it can be None only by
	// having been removed since.
	found bool
	word  plan.Expr
	items []*value
	// present is false where the value is None, and nil if it never is. Entities
	// and edges do without: their word says so.
	present plan.Expr

	kind  *plan.Kind
	texts []string
	field *field
	keys  []*value
	list  *plan.List
	elem  *value
	lazy  *lazy
	name  string
	decl  *ir.Func
	scope *frame
	why   *problem
}

var (
	bad                 = &value{sort: sortBad}
	none                = &value{sort: sortNone}
	noEntity            = &plan.Const{T: plan.Ref, Bits: plan.None}
	yes, no             = plan.BoolConst(true), plan.BoolConst(false)
	zero, one, minusOne = plan.IntConst(0), plan.IntConst(1), plan.IntConst(-1)
	zeroFloat, oneFloat = plan.FloatConst(0), plan.FloatConst(1)
	infinity            = plan.FloatConst(math.Inf(1))
)

// scalar returns the value of a Bool, an Int, a Float or any Text.
func scalar(x plan.Expr) *value {
	return &value{sort: [...]sort{sortBool, sortInt, sortFloat, sortText}[x.Type()], word: x}
}

func intWord(i int) *plan.Const { return plan.IntConst(int64(i)) }

func intValue(i int) *value { return scalar(intWord(i)) }

func entity(kind *plan.Kind, x plan.Expr) *value {
	return &value{sort: sortEntity, kind: kind, word: x}
}

func foundEntity(kind *plan.Kind, x plan.Expr) *value {
	return &value{sort: sortEntity, kind: kind, word: x, found: true}
}

func vector(parts []plan.Expr) *value {
	v := &value{sort: sortVector}
	for _, part := range parts {
		v.items = append(v.items, scalar(part))
	}
	return v
}

func tuple(items ...*value) *value { return &value{sort: sortTuple, items: items} }

func row(items []*value) *value { return &value{sort: sortRow, items: items} }

func unusable(code, fix, format string, args ...any) *value {
	return &value{sort: sortUnusable, why: &problem{code: code, fix: fix, message: fmt.Sprintf(format, args...)}}
}

func (a *analyzer) literal(v ir.Value) *value {
	switch v.Type() {
	case ir.BoolType:
		return scalar(plan.BoolConst(v.Bool()))
	case ir.IntType:
		return scalar(plan.IntConst(v.Int()))
	case ir.FloatType:
		return scalar(plan.FloatConst(v.Float()))
	case ir.TextType:
		return &value{sort: sortText, word: a.intern(v.Text()), texts: []string{v.Text()}}
	}
	return none
}

func (v *value) isBad() bool { return v.sort == sortBad }

func (v *value) isNumber() bool { return v.sort >= sortBool && v.sort <= sortFloat }

func (v *value) isText() bool { return v.sort == sortText || v.sort == sortChoice }

func (v *value) isRef() bool { return v.sort == sortEntity || v.sort == sortEdge }

// isFixed reports whether v is a tuple, or a list whose length is known now.
func (v *value) isFixed() bool { return v.sort == sortTuple || v.sort == sortRow }

func (v *value) isList() bool { return v.sort == sortRow || v.sort == sortList || v.sort == sortLazy }

// with returns v with another test of presence.
func (v *value) with(present plan.Expr) *value {
	if v.present == present {
		return v
	}
	w := *v
	w.present = present
	return &w
}

// parts returns the words of a vector.
func (v *value) parts() []plan.Expr {
	parts := make([]plan.Expr, len(v.items))
	for i, item := range v.items {
		parts[i] = item.word
	}
	return parts
}

// known returns the bits of a constant, as an integer.
func known(x plan.Expr) (int64, bool) {
	c, ok := x.(*plan.Const)
	if !ok {
		return 0, false
	}
	return int64(c.Bits), true
}

func is(x plan.Expr, c *plan.Const) bool {
	d, ok := x.(*plan.Const)
	return ok && *d == *c
}

func isConst(x plan.Expr) bool {
	_, ok := x.(*plan.Const)
	return ok
}

// String names the type of v for a message.
func (v *value) String() string {
	if v.present != nil {
		return v.with(nil).String() + " or None"
	}
	switch v.sort {
	case sortEntity:
		return "one of " + v.kind.Name
	case sortVector:
		if len(v.items) == len(partNames) {
			return "a rotation"
		}
		return fmt.Sprintf("a %dD vector", len(v.items))
	case sortTuple:
		return fmt.Sprintf("a tuple of %d", len(v.items))
	case sortKind:
		return "the kind " + v.kind.Name
	case sortState:
		return "the state " + v.name
	case sortBuiltin, sortFunc:
		return "the function " + v.name
	}
	return [...]string{
		sortBad: "a mistake", sortNone: "None", sortBool: "a truth value", sortInt: "an integer", sortFloat: "a float",
		sortText: "text", sortChoice: "a choice", sortEdge: "an edge", sortResource: "a resource", sortArray: "an array",
		sortHit: "a ray's hit", sortRange: "a range", sortRow: "a list", sortDict: "a dict", sortList: "a list",
		sortLazy: "a list", sortUnusable: "nothing",
	}[v.sort]
}

// signature spells the type of v, differently for each type.
func (a *analyzer) signature(v *value) string {
	a.spend(1 + len(v.texts))
	var inner []string
	for i, item := range v.items {
		if v.sort == sortDict {
			inner = append(inner, a.spell(v.keys[i]))
		}
		inner = append(inner, a.signature(item))
	}
	if v.elem != nil {
		inner = append(inner, a.signature(v.elem))
	}
	name := [...]string{
		sortBad: "?", sortNone: "None", sortBool: "bool", sortInt: "int", sortFloat: "float", sortText: "text",
		sortChoice: "choice", sortResource: "resource ", sortArray: "array ", sortHit: "hit", sortRange: "range", sortRow: "row",
		sortDict: "dict", sortList: "list", sortLazy: "list", sortKind: "kind ", sortState: "state ", sortBuiltin: "builtin ",
		sortFunc: "def ", sortUnusable: "!",
	}[v.sort] + v.name
	switch {
	case v.sort == sortVector:
		name, inner = "vec"+strconv.Itoa(len(inner)), nil
	case v.kind != nil:
		name, inner = name+v.kind.Name, nil
	}
	if v.field != nil {
		name += "." + v.field.columns[0].Name
	}
	for _, text := range v.texts {
		inner = append(inner, strconv.Quote(text))
	}
	if inner != nil || v.sort == sortTuple {
		name += "(" + strings.Join(inner, ", ") + ")"
	}
	if v.present != nil {
		name += "?"
	}
	a.spend(len(name) / 64)
	return name
}

// spell writes out a constant, such as the key of a dict.
func (a *analyzer) spell(v *value) string {
	bits, ok := known(v.word)
	switch {
	case ok && v.sort == sortText:
		return strconv.Quote(a.program.Texts[bits])
	case ok && v.sort == sortFloat:
		return ir.Float(math.Float64frombits(uint64(bits))).String()
	case ok:
		return strconv.FormatInt(bits, 10)
	case v.sort != sortTuple:
		return a.signature(v)
	}
	var items []string
	for _, item := range v.items {
		items = append(items, a.spell(item))
	}
	return "(" + strings.Join(items, ", ") + ")"
}

// A word is one expression of a value.
type word struct {
	expr plan.Expr
	kind *plan.Kind // of a Ref
	path string     // within the value: ".x", "[0]"
}

// rebuild returns v with each word replaced. If lists is not nil, it replaces
// each list, built or lazy, too.
func (a *analyzer) rebuild(v *value, path string, words func(word) plan.Expr, lists func(*value, string) *value) *value {
	a.spend(1 + len(path)/32)
	w := *v
	if (v.sort == sortList || v.sort == sortLazy) && lists != nil {
		w = *lists(v, path)
	}
	if v.word != nil {
		w.word = words(word{v.word, v.kind, path})
	}
	if len(v.items) > 0 {
		w.items = make([]*value, len(v.items))
	}
	for i, item := range v.items {
		step := "[" + strconv.Itoa(i) + "]"
		if v.sort == sortVector {
			step = "." + partNames[i]
		}
		w.items[i] = a.rebuild(item, path+step, words, lists)
	}
	if v.present != nil {
		w.present = words(word{v.present, nil, path + "?"})
	}
	return &w
}

// flatten lists the words of v, and the lists in it.
func (a *analyzer) flatten(v *value) (words []word, lists []*value) {
	a.rebuild(v, "", func(w word) plan.Expr {
		words = append(words, w)
		return w.expr
	}, func(list *value, _ string) *value {
		lists = append(lists, list)
		return list
	})
	return words, lists
}

func (a *analyzer) words(v *value) []word {
	words, _ := a.flatten(v)
	return words
}

func (a *analyzer) exprs(v *value) []plan.Expr {
	var exprs []plan.Expr
	for _, w := range a.words(v) {
		exprs = append(exprs, w.expr)
	}
	return exprs
}

// flat reports whether v is words alone, so that a list or an event can hold it.
func (a *analyzer) flat(v *value) bool {
	_, lists := a.flatten(v)
	return len(lists) == 0
}

// fill returns a value of type t whose i-th word is given by next.
func (a *analyzer) fill(t *value, next func(i int, w word) plan.Expr) *value {
	i := -1
	return a.rebuild(t, "", func(w word) plan.Expr {
		i++
		return next(i, w)
	}, nil)
}
