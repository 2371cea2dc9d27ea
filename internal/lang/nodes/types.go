package nodes

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"go.starlark.net/syntax"
)

// A Type is a guess from syntax alone, good for colouring a wire and refusing a
// plainly wrong one. The analyser has the last word. "" is any type, and a list
// whose items are known is "list of" their type.
type Type string

const (
	truth   Type = "truth"
	integer Type = "integer"
	float   Type = "float"
	vector  Type = "vector"
	entity  Type = "entity"
	words   Type = "text"
	list    Type = "list"
)

func listOf(item Type) Type { return Type(strings.TrimSuffix("list of "+string(item), " of ")) }

func (t Type) item() Type {
	if item, ok := strings.CutPrefix(string(t), "list of "); ok {
		return Type(item)
	}
	return ""
}

func (t Type) isList() bool { return strings.HasPrefix(string(t), string(list)) }

var numbers = []Type{truth, integer, float}

// either is the type of a value that may be an a or a b.
func either(a, b Type) Type {
	switch i, j := slices.Index(numbers, a), slices.Index(numbers, b); {
	case a == b:
		return a
	case i >= 0 && j >= 0:
		return numbers[max(i, j)]
	case a.isList() && b.isList():
		return list
	}
	return ""
}

func arithmetic(operator string, a, b Type) Type {
	switch {
	case bindsOf(operator) == bindsComparison:
		return truth
	case operator == "and" || operator == "or":
		return either(a, b)
	case a == vector || b == vector:
		return vector
	case !slices.Contains(numbers, either(a, b)):
		return either(a, b)
	case operator == "/":
		return float
	}
	return either(either(a, b), integer)
}

// gives holds what calls return, where that does not depend on their arguments.
var gives = byName(map[Type]string{
	truth:           "any all chance bool acquire",
	integer:         "len randint poisson tick int floor ceil u8 i32",
	float:           "random uniform normal exponential distance length dot sqrt exp log sin cos atan2 float now f32",
	vector:          "vec offset unit random_direction",
	entity:          "nearest at pick_empty ref",
	words:           "choice",
	list:            "enumerate zip edges keys values items array",
	listOf(integer): "range",
	listOf(entity):  "neighbors here within cells agents",
})

func byName(groups map[Type]string) map[string]Type {
	types := map[string]Type{}
	for _, t := range slices.Sorted(maps.Keys(groups)) {
		for name := range strings.FieldsSeq(groups[t]) {
			types[name] = t
		}
	}
	return types
}

// A scope knows the names of a source file.
type scope struct {
	globals map[string]Type
	fields  map[string]Type
	calls   map[string]*signature // methods begin with a dot
	kinds   []string
	defined []string // functions, and those loaded
	// offers lists the file's own names for the palette, in the order written.
	offers []offer
}

type offer struct{ group, text, about string }

func survey(file *syntax.File) *scope {
	s := &scope{
		globals: byName(map[Type]string{truth: "True False", float: "pi inf"}),
		fields:  byName(map[Type]string{integer: "id", vector: "pos", entity: "cell to"}),
		calls:   maps.Clone(builtins().byName),
	}
	for _, stmt := range file.Stmts {
		switch stmt := stmt.(type) {
		case *syntax.DefStmt:
			s.calls[stmt.Name.Name] = signatureOf(stmt)
			s.defined = append(s.defined, stmt.Name.Name)
		case *syntax.LoadStmt:
			for _, name := range stmt.To {
				s.calls[name.Name] = &signature{name: name.Name, doc: "From the library " + stmt.ModuleName() + ".", rest: &Port{Optional: true}, own: true, effect: true}
				s.defined = append(s.defined, name.Name)
			}
		case *syntax.AssignStmt:
			if name := nameOf(stmt.LHS); name != "" {
				s.declare(name, stmt.RHS)
			}
		}
	}
	return s
}

func (s *scope) declare(name string, value syntax.Expr) {
	s.globals[name] = s.infer(value, s.globals, 0)
	call, ok := value.(*syntax.CallExpr)
	if !ok {
		call = &syntax.CallExpr{}
	}
	owner := name
	switch nameOf(call.Fn) {
	case "param":
		s.offers = append(s.offers, offer{"Params", name, "A param of the model."})
		return
	case "cells", "agents":
		s.kinds, owner = append(s.kinds, name), "me"
		s.offers = append(s.offers, offer{"Kinds", name, "All of this kind."})
	case "state":
	default:
		s.offers = append(s.offers, offer{"Constants", name, "A value from the top level."})
		return
	}
	for _, arg := range call.Args {
		field, initial := keyword(arg)
		if field == "" || owner == "me" && slices.Contains([]string{"name", "space", "count", "source"}, field) {
			continue
		}
		t := s.infer(initial, s.globals, 0)
		if other, shared := s.fields[field]; shared {
			t = either(t, other)
		}
		s.fields[field] = t
		s.offers = append(s.offers, offer{"Fields", owner + "." + field, "A field of " + name + "."})
	}
}

func bind(names map[string]Type, target syntax.Expr, t Type) {
	switch target := bare(target).(type) {
	case *syntax.Ident:
		names[target.Name] = t
	case *syntax.TupleExpr:
		for _, part := range target.List {
			bind(names, part, "")
		}
	}
}

// infer returns the type of x. The variables of its comprehensions stay in
// names, for the nodes inside them to find.
func (s *scope) infer(x syntax.Expr, names map[string]Type, depth int) Type {
	if depth > maxDepth {
		return ""
	}
	of := func(x syntax.Expr) Type { return s.infer(x, names, depth+1) }
	switch x := bare(x).(type) {
	case *syntax.Ident:
		return names[x.Name]
	case *syntax.Literal:
		return map[syntax.Token]Type{syntax.INT: integer, syntax.FLOAT: float, syntax.STRING: words}[x.Token]
	case *syntax.DotExpr:
		if of(x.X) == vector {
			return float
		}
		return s.fields[x.Name.Name]
	case *syntax.IndexExpr:
		return of(x.X).item()
	case *syntax.UnaryExpr:
		if x.Op == syntax.NOT {
			return truth
		}
		return arithmetic("-", integer, of(x.X))
	case *syntax.BinaryExpr:
		return arithmetic(x.Op.String(), of(x.X), of(x.Y))
	case *syntax.CondExpr:
		return either(of(x.True), of(x.False))
	case *syntax.ListExpr, *syntax.TupleExpr:
		return list
	case *syntax.Comprehension:
		for _, clause := range x.Clauses {
			if loop, ok := clause.(*syntax.ForClause); ok {
				bind(names, loop.Vars, of(loop.X).item())
			}
		}
		if !x.Curly {
			return listOf(of(x.Body))
		}
	case *syntax.CallExpr:
		return s.result(x, of)
	}
	return ""
}

func (s *scope) result(call *syntax.CallExpr, of func(syntax.Expr) Type) Type {
	name := nameOf(call.Fn)
	if method, ok := call.Fn.(*syntax.DotExpr); ok {
		name = method.Name.Name
	} else if own := s.calls[name]; own != nil && own.own {
		return ""
	}
	var args []Type
	for _, arg := range call.Args {
		if key, _ := keyword(arg); key == "" {
			args = append(args, of(arg))
		}
	}
	if len(args) == 0 {
		return gives[name]
	}
	switch first := args[0]; name {
	case "param":
		return append(args, "")[1]
	case "sum":
		return arithmetic("+", first.item(), integer)
	case "mean":
		return arithmetic("/", first.item(), integer)
	case "sorted", "reversed", "list", "sample":
		return cmp.Or(first, list)
	case "pick":
		return first.item()
	case "min", "max", "clamp", "abs":
		if len(args) == 1 && name != "abs" {
			return first.item()
		}
		for _, t := range args {
			first = either(first, t)
		}
		return first
	}
	return gives[name]
}
