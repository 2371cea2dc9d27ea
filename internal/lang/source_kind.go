package lang

import (
	"cmp"
	"slices"
	"strings"

	"github.com/orrery/orrery/ir"
)

// contents writes what a model consists of: spaces, kinds, states and resources.
func (p *printer) contents() (lines []string) {
	for _, s := range p.model.Spaces {
		if !p.inline[symbol{opSpace, s.Name}] {
			lines = append(lines, p.define(symbol{opSpace, s.Name}, p.space(s)))
		}
	}
	for _, k := range p.model.Kinds {
		lines = append(lines, p.define(symbol{ir.OpKind, k.Name}, p.kind(k)))
	}
	for _, s := range p.model.States {
		lines = append(lines, p.define(symbol{ir.OpState, s.Name}, p.invoke("state", p.fields(s.Fields)...)))
	}
	for _, r := range p.model.Resources {
		lines = append(lines, p.define(symbol{ir.OpResource, r.Name}, p.invoke("resource", quote(r.Name), given("capacity", p.constant(r.Capacity)))))
	}
	return lines
}

func (p *printer) kind(k ir.Kind) string {
	args, own := []string{quote(k.Name), p.spaceOf(k), given("count", p.constant(k.Count))}, []string{"name", "space"}
	if k.Source != "" {
		args = append(args, given("source", p.refer(symbol{ir.OpInput, k.Source})))
	}
	if k.Form == ir.Agents {
		own = append(own, "count", "source")
	} else if k.Count != nil || k.Source != "" {
		p.refuse("the cells %q cannot have a count or a source", k.Name)
	}
	call := string(k.Form)
	if p.isBodies(k) {
		call = "bodies"
	}
	return p.invoke(call, append(args, p.fields(k.Fields, own...)...)...)
}

// spaceOf writes a space in its kind's declaration if it has its name from that.
func (p *printer) spaceOf(k ir.Kind) string {
	if k.Space == "" {
		return ""
	}
	s := symbol{opSpace, k.Space}
	i := slices.IndexFunc(p.model.Spaces, func(s ir.Space) bool { return s.Name == k.Space })
	if i >= 0 && k.Space == spaceName(k.Name) && p.placeInline(s) {
		return p.space(p.model.Spaces[i])
	}
	return p.refer(s)
}

// shorthands lists for each space with a call of its own the options that the
// call can write, in order. Those in brackets go by name.
var shorthands = map[string][]string{
	"grid":       {"w h [wrap]", "source [wrap]"},
	"hex_grid":   {"w h [wrap]", "source [wrap]"},
	"continuous": {"w h [depth] [wrap]"},
	"graph":      {"source [directed]"},
}

func (p *printer) space(s ir.Space) string {
	for _, form := range shorthands[s.Type] {
		if args, ok := p.shorthand(s, form); ok {
			return p.invoke(s.Type, args...)
		}
	}
	args := []string{quote(s.Type)}
	if len(s.EdgeFields) > 0 {
		args = append(args, given("edge_fields", enclose("{", each(s.EdgeFields, func(f ir.Field) string {
			return quote(f.Name) + ": " + p.field(f)
		}), "}")))
	}
	options := make([]pair, len(s.Options))
	for i, option := range s.Options {
		options[i] = pair{option.Name, p.constant(option.Value)}
	}
	if s.Type == "physics" && len(s.EdgeFields) == 0 && inPhysicsOrder(s.Options) {
		return p.invoke(s.Type, p.keywords(options)...)
	}
	return p.invoke("space", append(args, p.keywords(options, "type", "edge_fields")...)...)
}

// shorthand returns the arguments of s in a form, if it fits.
func (p *printer) shorthand(s ir.Space, form string) (args []string, ok bool) {
	options := s.Options
	for slot := range strings.FieldsSeq(form) {
		name := strings.Trim(slot, "[]")
		switch present := len(options) > 0 && options[0].Name == name && fitsShorthand(s.Type, options[0]); {
		case present && name == slot:
			args, options = append(args, p.constant(options[0].Value)), options[1:]
		case present:
			args, options = append(args, given(name, p.constant(options[0].Value))), options[1:]
		case name == slot:
			return nil, false
		}
	}
	inTheWay := func(f ir.Field) bool { return s.Type != "graph" || f.Name == "source" || f.Name == "directed" }
	if len(options) > 0 || slices.ContainsFunc(s.EdgeFields, inTheWay) {
		return nil, false
	}
	return append(args, p.fields(s.EdgeFields)...), true
}

func fitsShorthand(typ string, option ir.Named) bool {
	switch e := option.Value; option.Name {
	case "source":
		return e.Op == ir.OpInput || typ == "graph" && (e.Op == ir.OpList || e.Op == ir.OpTuple || isGenerator(e))
	case "wrap", "directed":
		return isScalar(e) && (e.Op != ir.OpLiteral || e.Value.Type() == ir.BoolType)
	default:
		return isScalar(e)
	}
}

// fields writes the fields of a call that has keywords of its own.
func (p *printer) fields(fields []ir.Field, own ...string) []string {
	pairs := make([]pair, len(fields))
	for i, f := range fields {
		pairs[i] = pair{f.Name, p.field(f)}
	}
	return p.keywords(pairs, own...)
}

func (p *printer) field(f ir.Field) string {
	text := p.constant(f.Default)
	switch f.Type {
	case ir.Inferred:
		text = cmp.Or(text, "0")
	case ir.Choice:
		names := each(f.Choices, quote)
		if len(names) > lineWidth/10 { // a call takes at most 255 arguments
			names = []string{enclose("[", names, "]")}
		}
		text = p.invoke("choice", append(names, given("default", text))...)
	case ir.Ref:
		text = p.invoke("ref", quote(f.Kind))
	case ir.ResourceField:
		text = p.invoke("resource", quote(cmp.Or(f.Name, "resource")), given("capacity", text))
	default:
		text = p.invoke(string(f.Type), text)
	}
	if f.Length != nil {
		text = p.invoke("array", p.constant(f.Length), text)
	}
	if f.Input != "" {
		text = p.invoke("column", p.refer(symbol{ir.OpInput, f.Input}), quote(f.Column), text)
	}
	return text
}

// constant writes an expression that the top level will evaluate, if there is one.
func (p *printer) constant(e *ir.Expr) string {
	if e == nil {
		return ""
	}
	if !p.isConstant(e) {
		p.refuse("%.200s must be a constant: numbers, params, arithmetic and maths", p.expr(e, loosest))
	}
	return p.expr(e, loosest)
}

// isConstant reports whether the top level can evaluate e, in time and memory
// no greater than its size. That makes it safe to compile what we write.
func (p *printer) isConstant(e *ir.Expr) bool {
	operands := e.Args
	switch e.Op {
	case ir.OpList, ir.OpTuple, ir.OpDict:
		return !slices.ContainsFunc(e.Args, func(arg *ir.Expr) bool { return !p.isConstant(arg) })
	case ir.OpEach, ir.OpLambda, ir.OpLocal:
		return false
	case ir.OpCall:
		callee := e.Args[0]
		if callee.Op == ir.OpBuiltin && slices.Contains(shapeCalls, callee.Name) && len(e.Named) == 0 {
			return !slices.ContainsFunc(e.Args[1:], func(arg *ir.Expr) bool { return !p.isConstant(arg) })
		}
		_, isFormula := formulas[callee.Name]
		known := isFormula || slices.Contains(calculations, callee.Name) || callee.Name == "range" || isGenerator(e)
		if callee.Op != ir.OpBuiltin || !known || len(e.Named) > 0 {
			return false
		}
		operands = e.Args[1:]
	}
	return !slices.ContainsFunc(operands, func(arg *ir.Expr) bool {
		return !isScalar(arg) || !p.isConstant(arg) || arg.Op == ir.OpParam && p.isFixedText(arg.Name)
	})
}

func (p *printer) isFixedText(name string) bool {
	return slices.ContainsFunc(p.model.Params, func(param ir.Param) bool {
		return param.Name == name && param.Fixed && param.Default.Type() == ir.TextType
	})
}

// isScalar reports whether a constant is a number or a vector.
func isScalar(e *ir.Expr) bool {
	switch e.Op {
	case ir.OpLiteral:
		return e.Value.Type() != ir.TextType && e.Value.Type() != ir.NoneType
	case ir.OpCall:
		return !isGenerator(e) && e.Args[0].Name != "range"
	}
	return slices.Contains([]ir.Op{ir.OpParam, ir.OpUnary, ir.OpBinary, ir.OpAttr, ir.OpCond}, e.Op)
}

func isGenerator(e *ir.Expr) bool {
	return e.Op == ir.OpCall && slices.Contains(append([]string{"lattice", "maze", "erdos_renyi", "watts_strogatz", "barabasi_albert"}, shapeCalls...), e.Args[0].Name)
}
