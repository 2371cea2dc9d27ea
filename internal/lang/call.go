package lang

import (
	"fmt"
	"slices"
	"strings"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"github.com/orrery/orrery/internal/suggest"
	"github.com/orrery/orrery/ir"
)

// A call is one call of a declarer, with its arguments bound. Its readers give
// a zero value for an argument that is missing or wrong, and keep the first
// fault, so a declarer reads straight through.
type call struct {
	*compiler
	name, signature string
	start           ir.Pos
	args            map[string]starlark.Value // without the optional ones that are None
	places          map[string]ir.Pos
	rest            starlark.Tuple // for *
	known           []string       // the names of its own arguments
	keywords        []string       // for **, in order
	fault           *fault
}

func (c *compiler) declare(d declarer, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	name, list, _ := strings.Cut(strings.TrimSuffix(d.signature, ")"), "(")
	a := &call{
		compiler: c, name: name, signature: d.signature, start: c.here(),
		args: map[string]starlark.Value{}, places: map[string]ir.Pos{},
	}
	var result starlark.Value
	if a.bind(strings.Split(list, ", "), args, kwargs); a.fault == nil {
		result = d.run(a)
	}
	if a.fault != nil {
		return nil, a.fault
	}
	return result, nil
}

func (a *call) bind(params []string, args starlark.Tuple, kwargs []starlark.Tuple) {
	var known, required []string
	for _, param := range params {
		if name, _, optional := strings.Cut(param, "="); name[0] != '*' {
			if known = append(known, name); !optional {
				required = append(required, name)
			}
		}
	}
	if params[0] == "*names" {
		a.rest, args = args, nil
	}
	a.known = slices.Clone(known)
	a.locate(known)
	if len(args) > len(known) {
		a.misuse("", "%s takes at most %d arguments without a name, and got %d", a.name, len(known), len(args))
		return
	}
	for i, arg := range args {
		a.args[known[i]] = arg
	}
	for _, pair := range kwargs {
		key, _ := starlark.AsString(pair[0])
		switch {
		case a.has(key):
			a.misuse(key, "%s got %s twice", a.name, key)
		case slices.Contains(known, key):
		case strings.Contains(a.signature, "**"):
			a.keywords = append(a.keywords, key)
		default:
			a.fail(key, faultf("bad-argument", "%s has no argument %q", a.name, key).fix(suggest.Fix(key, known)))
		}
		a.args[key] = pair[1]
	}
	for _, name := range known {
		if !slices.Contains(required, name) && a.args[name] == starlark.None {
			delete(a.args, name)
		} else if slices.Contains(required, name) && !a.has(name) {
			a.misuse("", "%s needs the argument %s", a.name, name)
		}
	}
	a.warnOfNearMisses(slices.DeleteFunc(known, a.has))
}

// warnOfNearMisses catches cuont = 100, which would quietly declare a field. A
// name that the file uses anywhere else is taken to be meant.
func (a *call) warnOfNearMisses(unused []string) {
	for _, key := range a.keywords {
		near, pos := suggest.Nearest(key, unused), a.place(key)
		alike := near != "" && a.name != "space" && a.name != "physics" && max(len(key)-len(near), len(near)-len(key)) <= 1 && key[0] == near[0]
		if alike && strings.Count(a.model.Files[pos.File].Text, key) == 1 {
			a.warn(faultf("unused-field", "%s has no argument %q, so this declares a field, which nothing uses", a.name, key).
				at(pos).fix(suggest.Fix(key, unused)))
		}
	}
}

// locate finds where the call and each of its arguments are written.
func (a *call) locate(known []string) {
	written := a.calls[a.start]
	if written == nil {
		return
	}
	a.start = a.pos(syntax.Start(written))
	for i, arg := range written.Args {
		if name, _ := keyword(arg); name != nil {
			a.places[name.Name] = a.pos(name.NamePos)
		} else if i < len(known) {
			a.places[known[i]] = a.pos(syntax.Start(arg))
		}
	}
}

// keyword splits name = value. The name is nil for any other expression.
func keyword(arg syntax.Expr) (name *syntax.Ident, value syntax.Expr) {
	if pair, ok := arg.(*syntax.BinaryExpr); ok && pair.Op == syntax.EQ {
		name, _ = pair.X.(*syntax.Ident)
		return name, pair.Y
	}
	return nil, arg
}

func (a *call) has(name string) bool { return a.args[name] != nil }

func (a *call) place(name string) ir.Pos {
	if pos, ok := a.places[name]; ok {
		return pos
	}
	return a.start
}

// fail blames an argument, or with no name the call. It ignores a nil fault.
func (a *call) fail(name string, f *fault) {
	if a.fault == nil && f != nil {
		a.fault = f.at(a.place(name))
	}
}

func (a *call) misuse(name, format string, args ...any) {
	a.fail(name, faultf("bad-argument", format, args...).fix("the call is "+a.signature))
}

// reject reports that v, given in the argument name, is not what is wanted.
func (a *call) reject(name string, v starlark.Value, want string) {
	if s, ok := v.(*symbolic); ok && s.param != "" {
		a.fail(name, faultf("param-branch", "%s of %s cannot depend on param %q, which a run can still change", name, a.name, s.param).
			fix(fmt.Sprintf("give a plain value, or declare param(%q, ..., fixed = True)", s.param)))
	}
	a.misuse(name, "%s of %s must be %s, and is %s", name, a.name, want, describe(v))
}

// argument returns the argument name as a T.
func argument[T starlark.Value](a *call, name, want string) T {
	v, ok := a.args[name].(T)
	if !ok && a.has(name) {
		a.reject(name, a.args[name], want)
	}
	return v
}

func (a *call) text(name string) string { return string(argument[starlark.String](a, name, "text")) }

// label returns text that names something.
func (a *call) label(name string) string {
	text := a.text(name)
	if text == "" && a.has(name) {
		a.misuse(name, "%s of %s cannot be empty", name, a.name)
	}
	return text
}

func (a *call) oneOf(name string, choices ...string) string {
	text := a.text(name)
	if a.has(name) && !slices.Contains(choices, text) {
		a.fail(name, faultf("bad-argument", "%s has no %s %q", a.name, name, text).fix(suggest.Fix(text, choices)))
	}
	return text
}

// list returns the elements of an argument.
func (a *call) list(name string, v starlark.Value) []starlark.Value {
	items, ok := elements(v)
	if !ok && v != nil {
		a.reject(name, v, "a list of at most a million values")
	}
	if a.nodes += len(items); a.nodes > maxNodes {
		a.fail(name, tooLarge())
	}
	return items
}

func (a *call) texts(name string, v starlark.Value) (texts []string) {
	for _, item := range a.list(name, v) {
		text, ok := item.(starlark.String)
		if !ok {
			a.reject(name, item, "text")
		}
		texts = append(texts, string(text))
	}
	return texts
}

func (a *call) literals(name string, v starlark.Value) (values []ir.Value) {
	for _, item := range a.list(name, v) {
		values = append(values, a.literal(name, item))
	}
	return values
}

func (a *call) literal(name string, v starlark.Value) ir.Value {
	if _, isText := v.(starlark.String); !isText && (isSymbolic(v) || !isNumeric(v)) {
		a.reject(name, v, "a number, a truth value or text")
	}
	value, f := toLiteral(v)
	a.fail(name, f)
	return value
}

// number returns an argument that may depend on params.
func (a *call) number(name string) *ir.Expr {
	if a.has(name) && !isNumeric(a.args[name]) {
		a.reject(name, a.args[name], "a number")
	}
	return a.expr(name)
}

// expr returns any constant argument.
func (a *call) expr(name string) *ir.Expr {
	if !a.has(name) || a.fault != nil {
		return nil
	}
	e, f := a.constant(a.args[name], a.place(name), 1, outside)
	a.fail(name, f)
	return e
}

func (a *call) kind(name string) string {
	if k := argument[*kind](a, name, "what cells(...) or agents(...) returned"); k != nil {
		return k.Name
	}
	return ""
}

func (a *call) input(name string) string {
	if in := argument[*input](a, name, "what input(...) returned"); in != nil {
		return in.name
	}
	return ""
}

// A declaration is a name, which only one thing of its sort may have.
type declaration struct{ what, name string }

func (a *call) claim(what, name string) {
	key := declaration{what, name}
	if first, ok := a.declared[key]; ok {
		f := faultf("duplicate", "%s %q is already declared on line %d", what, name, first.Line).fix("give this one another name, or use the first")
		if name == "" {
			f = faultf("duplicate", "%s is already called on line %d", what, first.Line).fix("keep one call")
		}
		a.fail("name", f)
	}
	a.declared[key] = a.start
}

// elements returns those of a list, tuple or range of no more than maxNodes.
func elements(v starlark.Value) ([]starlark.Value, bool) {
	sequence, ok := v.(starlark.Sequence)
	if !ok || sequence.Len() > maxNodes {
		return nil, false
	}
	return slices.Collect(starlark.Elements(sequence)), true
}
