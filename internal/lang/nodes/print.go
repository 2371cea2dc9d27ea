package nodes

import (
	"cmp"
	"fmt"
	"strings"

	"go.starlark.net/syntax"
)

// How tightly an expression binds.
const (
	bindsTuple = iota
	bindsLambda
	bindsChoice
	bindsOr
	bindsAnd
	bindsNot
	bindsComparison
	bindsBitOr
	bindsBitXor
	bindsBitAnd
	bindsShift
	bindsSum
	bindsProduct
	bindsSign
	bindsAtom
)

var binaryBinds = map[string]int{
	"or": bindsOr, "and": bindsAnd, "|": bindsBitOr, "^": bindsBitXor, "&": bindsBitAnd, "<<": bindsShift, ">>": bindsShift,
	"+": bindsSum, "-": bindsSum, "*": bindsProduct, "/": bindsProduct, "//": bindsProduct, "%": bindsProduct,
}

func bindsOf(operator string) int { return cmp.Or(binaryBinds[operator], bindsComparison) }

func unaryBinds(operator string) int {
	if operator == "not" {
		return bindsNot
	}
	return bindsSign
}

type code struct {
	text  string
	binds int
}

func (c code) atLeast(binds int) string {
	if c.binds < binds {
		return "(" + c.text + ")"
	}
	return c.text
}

// hole stands for what is missing, so that the rest of a node still has a type.
var hole = code{"_", bindsAtom}

// A printer spells nodes, and gives a Problem to those that it cannot.
type printer struct {
	*forest
	printed map[*Node]code
}

func (n *Node) complain(format string, args ...any) {
	n.Problem = cmp.Or(n.Problem, fmt.Sprintf(format, args...))
}

// typed reads what a person typed into a node.
func typed(n *Node, label, text string) code {
	text = strings.TrimSpace(text)
	x, err := dialect.ParseExpr("", text, 0)
	if notes := comments(text); err != nil || len(notes) > 0 && strings.HasSuffix(text, notes[len(notes)-1]) {
		if text == "" {
			n.complain("%s is missing", label)
		} else {
			n.complain("%s cannot be read: type a name, a number or an expression", label)
		}
		return hole
	}
	switch x := x.(type) {
	case *syntax.TupleExpr:
		if len(x.List) > 0 {
			return code{text, bindsTuple}
		}
	case *syntax.LambdaExpr:
		return code{text, bindsLambda}
	case *syntax.CondExpr:
		return code{text, bindsChoice}
	case *syntax.BinaryExpr:
		return code{text, bindsOf(x.Op.String())}
	case *syntax.UnaryExpr:
		return code{text, unaryBinds(x.Op.String())}
	}
	return code{text, bindsAtom}
}

func (p *printer) input(n *Node, port Port, binds int) string {
	if port.From != "" {
		return p.print(p.byID[port.From]).atLeast(binds)
	}
	return typed(n, cmp.Or(port.Name, "an input"), port.Text).atLeast(binds)
}

func (p *printer) inputs(n *Node, ports []Port, binds int) (parts []string) {
	for _, port := range ports {
		switch {
		case port.Optional && port.empty():
		case port.Keyword:
			parts = append(parts, port.Name+" = "+p.input(n, port, binds))
		default:
			parts = append(parts, p.input(n, port, binds))
		}
	}
	return parts
}

func (p *printer) loop(n *Node, port Port) string {
	variable := typed(n, "the variable", port.Bind).text
	if _, err := dialect.ParseExpr("", "[0 for "+variable+" in _]", 0); err != nil {
		n.complain("the variable must be a name")
		variable = hole.text
	}
	return variable + " in " + p.input(n, port, bindsOr)
}

// print spells an expression or a simple statement. Of a statement with a
// block, it spells what lies between the keyword and the colon.
func (p *printer) print(n *Node) code {
	c, done := p.printed[n]
	if !done {
		c = p.spell(n)
		p.printed[n] = c
	}
	return c
}

func (p *printer) spell(n *Node) code {
	in := func(i, binds int) string { return p.input(n, n.Ports[i], binds) }
	items := func(from int) string { return strings.Join(p.inputs(n, n.Ports[from:], bindsLambda), ", ") }
	text, binds := "", bindsAtom
	switch n.Op {
	case "start", "if", "while":
		text = items(0)
	case "assign":
		text = in(0, bindsTuple) + " " + n.Name + " " + in(1, bindsTuple)
	case "for":
		text = p.loop(n, n.Ports[0])
	case "return":
		text = strings.TrimSpace("return " + items(0))
	case "word":
		text = n.Name
	case "value":
		if from := n.Ports[0].From; from != "" {
			return p.print(p.byID[from])
		}
		return typed(n, "value", n.Ports[0].Text)
	case "call":
		text = n.Name + "(" + items(0) + ")"
	case "method":
		text = in(0, bindsAtom) + "." + n.Name + "(" + items(1) + ")"
	case "field":
		if x, _ := dialect.ParseExpr("", n.Name, 0); nameOf(x) != n.Name || n.Name == "" {
			n.complain("name the field")
			return hole
		}
		text = in(0, bindsAtom) + "." + n.Name
	case "index":
		text = in(0, bindsAtom) + "[" + in(1, bindsLambda) + "]"
	case "unary":
		binds = unaryBinds(n.Name)
		text = strings.Replace(n.Name, "not", "not ", 1) + in(0, binds)
	case "binary":
		binds = bindsOf(n.Name)
		left := binds
		if binds == bindsComparison { // these do not chain
			if left++; len(n.Ports) > 2 {
				n.complain("a comparison takes two values")
			}
		}
		text = strings.Join(append([]string{in(0, left)}, p.inputs(n, n.Ports[1:], binds+1)...), " "+n.Name+" ")
	case "choose":
		test := in(0, bindsOr)
		text, binds = in(1, bindsOr)+" if "+test+" else "+in(2, bindsChoice), bindsChoice
	case "list":
		text = "[" + items(0) + "]"
	case "tuple":
		if text = items(0); len(p.inputs(n, n.Ports, bindsLambda)) == 1 {
			text += ","
		}
		text = "(" + text + ")"
	case "each":
		last := len(n.Ports) - 1
		for i, port := range n.Ports[:last] {
			if i == 0 || port.Name == "in" {
				text += " for " + p.loop(n, port)
			} else if !port.empty() {
				text += " if " + in(i, bindsOr)
			}
		}
		text = "[" + in(last, bindsLambda) + text + "]"
	case "lambda":
		head := strings.TrimSpace("lambda "+n.Name) + ": "
		if typed(n, "the list of parameters", head+"0") == hole {
			return hole
		}
		text, binds = head+in(0, bindsLambda), bindsLambda
	}
	return code{text, binds}
}
