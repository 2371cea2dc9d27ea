package nodes

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"go.starlark.net/syntax"
)

var (
	testable   = []Type{truth, integer, float, entity, list}
	quantities = []Type{truth, integer, float, vector}
	places     = []Type{entity, vector, list}
)

// An annotator works out the labels, types and problems of nodes.
type annotator struct {
	*scope
	*printer
	names map[string]Type
}

func (s *scope) annotator(trees *forest) *annotator {
	a := &annotator{s, &printer{trees, map[*Node]code{}}, maps.Clone(s.globals)}
	a.names["me"] = entity
	return a
}

func (s *scope) annotate(f *Function, trees *forest) *printer {
	a := s.annotator(trees)
	for i, param := range f.params {
		name := paramName(param)
		if a.names[name] = ""; name == "me" || i == 0 && f.Kind != "" {
			a.names[name] = entity
		}
	}
	for _, id := range slices.Sorted(maps.Keys(trees.byID)) {
		a.label(trees.byID[id])
	}
	for _, root := range trees.roots {
		a.visit(root)
	}
	return a.printer
}

func (a *annotator) typeOf(text string) Type {
	x, err := dialect.ParseExpr("", strings.TrimSpace(text), 0)
	if err != nil {
		return ""
	}
	return a.infer(x, a.names, 0)
}

func (a *annotator) bind(target string, t Type) {
	if x, err := dialect.ParseExpr("", strings.TrimSpace(target), 0); err == nil {
		bind(a.names, x, t)
	}
}

// visit types nodes in the order that they run.
func (a *annotator) visit(n *Node) {
	for ; n != nil; n = a.byID[n.flow("next")] {
		for i := range n.Ports {
			port := &n.Ports[i]
			if from := a.byID[port.From]; from != nil {
				a.visit(from)
				port.Type = from.Type
			} else {
				port.Type = a.typeOf(port.Text)
			}
			a.bind(port.Bind, port.Type.item())
		}
		if text := a.print(n).text; len(n.Flows) == 0 {
			n.Type = a.typeOf(text)
		}
		if n.Op == "assign" {
			a.assign(n.Name, &n.Ports[0], &n.Ports[1])
		}
		for _, block := range []string{"then", "else", "do"} {
			a.visit(a.byID[n.flow(block)])
		}
	}
}

func (a *annotator) assign(operator string, target, value *Port) {
	if value.Accepts = nil; target.From == "" && !strings.Contains(target.Text, ".") {
		if target.Type = value.Type; operator != "=" {
			target.Type = arithmetic(strings.TrimSuffix(operator, "="), a.typeOf(target.Text), value.Type)
		}
		a.bind(target.Text, target.Type)
		return
	}
	// A field takes its own type, and any narrower number.
	switch i := slices.Index(numbers, target.Type); {
	case i >= 0:
		value.Accepts = numbers[:i+1]
	case target.Type == vector && operator != "=":
		value.Accepts = quantities
	case target.Type == vector || target.Type == entity || target.Type == words:
		value.Accepts = []Type{target.Type}
	}
}

// label names the ports of n, and says what they accept and which more it could have.
func (a *annotator) label(n *Node) {
	n.Spares = nil
	set := func(i int, name string, accepts ...Type) { n.Ports[i].Name, n.Ports[i].Accepts = name, accepts }
	spare := func(at int, port Port) { n.Spares = append(n.Spares, Spare{at, port}) }
	switch n.Op {
	case "if", "while":
		set(0, "test", testable...)
	case "for":
		set(0, "in", list)
	case "field":
		set(0, "of", entity, vector)
	case "index":
		set(0, "of", list, vector, words)
		set(1, "index")
	case "unary":
		if set(0, "", quantities...); n.Name == "not" {
			set(0, "", testable...)
		}
	case "choose":
		set(0, "if", testable...)
		set(1, "then")
		set(2, "else")
	case "lambda":
		set(0, "give")
	case "binary":
		for i := range n.Ports {
			set(i, "", operandTypes(n.Name, i)...)
			n.Ports[i].Optional = i >= 2
		}
		if chains(n.Name) {
			spare(len(n.Ports), Port{Optional: true})
		}
	case "list", "tuple":
		for i := range n.Ports {
			n.Ports[i].Optional = true
		}
		spare(len(n.Ports), Port{Optional: true})
	case "each":
		last := len(n.Ports) - 1
		for i, port := range n.Ports[:last] {
			if n.Ports[i].Optional = i > 0 && port.Name != "in"; n.Ports[i].Optional {
				set(i, "if", testable...)
			} else {
				set(i, "in", list)
			}
		}
		set(last, "give")
		spare(last, Port{Name: "if", Optional: true})
		spare(last, Port{Name: "in", Bind: "inner"})
	case "call":
		a.calls[n.Name].label(n, 0)
	case "method":
		set(0, "self")
		a.calls["."+n.Name].label(n, 1)
	}
}

func operandTypes(operator string, i int) []Type {
	switch operator {
	case "==", "!=", "%": // the last also formats text at the top level
		return nil
	case "and", "or":
		return testable
	case "in", "not in":
		return [][]Type{nil, {list, words}}[min(i, 1)]
	case "+", "*":
		return append([]Type{list, words}, quantities...)
	case "-", "/":
		return quantities
	case "<", "<=", ">", ">=":
		return append([]Type{list}, numbers...)
	case "//":
		return numbers
	}
	return numbers[:2]
}

// paramName returns the name of a parameter, after its stars if it has any.
func paramName(param syntax.Expr) string {
	if spread, ok := param.(*syntax.UnaryExpr); ok {
		return spread.Op.String() + nameOf(spread.X)
	}
	name, _ := keyword(param)
	return cmp.Or(name, nameOf(param))
}
