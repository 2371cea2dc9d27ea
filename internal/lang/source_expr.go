package lang

import (
	"math"
	"slices"
	"strings"

	"go.starlark.net/syntax"

	"github.com/orrery/orrery/ir"
)

// A level says how tightly an expression binds.
type level int

const (
	loosest level = iota // lambda, and a if b else c
	levelOr
	levelAnd
	levelNot
	levelCompare
	levelBitOr
	levelBitXor
	levelBitAnd
	levelShift
	levelSum
	levelProduct
	levelSign
	levelNumber // 1.x would scan as a float
	tightest
)

var arithmeticLevels = map[string]level{
	"or": levelOr, "and": levelAnd, "|": levelBitOr, "^": levelBitXor, "&": levelBitAnd, "<<": levelShift, ">>": levelShift,
	"+": levelSum, "-": levelSum, "*": levelProduct, "/": levelProduct, "//": levelProduct, "%": levelProduct,
}

func levelOf(e *ir.Expr) level {
	switch e.Op {
	case ir.OpLambda, ir.OpCond:
		return loosest
	case ir.OpBinary:
		if l, ok := arithmeticLevels[e.Name]; ok {
			return l
		}
		return levelCompare
	case ir.OpUnary:
		if e.Name == "not" {
			return levelNot
		}
		return levelSign
	case ir.OpLiteral:
		if e.Value.Float() < 0 {
			return levelSign
		} else if t := e.Value.Type(); t == ir.IntType || t == ir.FloatType {
			return levelNumber
		}
	}
	return tightest
}

// expr writes e, in brackets if it binds more loosely than its place needs.
func (p *printer) expr(e *ir.Expr, needs level) string {
	if levelOf(e) < needs {
		return "(" + p.unbracketed(e) + ")"
	}
	return p.unbracketed(e)
}

func (p *printer) loose(e *ir.Expr) string        { return p.expr(e, loosest) }
func (p *printer) exprs(list []*ir.Expr) []string { return each(list, p.loose) }

func (p *printer) unbracketed(e *ir.Expr) string {
	switch e.Op {
	case ir.OpLiteral:
		return p.literal(*e.Value)
	case ir.OpLocal:
		return p.local(e.Name)
	case ir.OpAttr:
		if !isIdentifier(e.Name) {
			return p.refer(symbol{ir.OpBuiltin, "getattr"}) + "(" + p.loose(e.Args[0]) + ", " + quote(e.Name) + ")"
		}
		return p.expr(e.Args[0], tightest) + "." + e.Name
	case ir.OpIndex:
		return p.expr(e.Args[0], tightest) + "[" + p.bare(e.Args[1]) + "]"
	case ir.OpCall:
		return p.call(e)
	case ir.OpUnary:
		if e.Name == "not" {
			return "not " + p.expr(e.Args[0], levelNot)
		}
		return e.Name + p.expr(e.Args[0], levelSign)
	case ir.OpBinary:
		left, right := levelOf(e), levelOf(e)+1
		if left == levelCompare { // comparisons do not associate
			left++
		}
		return p.expr(e.Args[0], left) + " " + e.Name + " " + p.expr(e.Args[1], right)
	case ir.OpCond:
		return p.expr(e.Args[1], levelOr) + " if " + p.expr(e.Args[0], levelOr) + " else " + p.loose(e.Args[2])
	case ir.OpList, ir.OpTuple, ir.OpDict:
		return p.container(e)
	case ir.OpEach:
		return p.comprehension(e)
	case ir.OpLambda:
		return p.lambda(e.Named, p.loose, e.Args[0])
	}
	return p.refer(symbol{e.Op, e.Name})
}

func quote(text string) string { return syntax.Quote(text, false) }

func (p *printer) literal(v ir.Value) string {
	word, negative := strings.CutPrefix(v.String(), "-")
	switch size := math.Abs(v.Float()); {
	case v.Type() == ir.TextType:
		return quote(v.Text())
	case size == math.Pi:
		word = p.refer(symbol{ir.OpBuiltin, "pi"})
	case isIdentifier(word): // None, True, False and inf are names, which others can hide
		word = p.refer(symbol{ir.OpBuiltin, word})
	}
	if negative {
		return "-" + word
	}
	return word
}

func (p *printer) container(e *ir.Expr) string {
	items := p.exprs(e.Args)
	switch {
	case e.Op == ir.OpList:
		return enclose("[", items, "]")
	case e.Op == ir.OpDict:
		return enclose("{", each(slices.Collect(slices.Chunk(items, 2)), func(entry []string) string { return entry[0] + ": " + entry[1] }), "}")
	case len(items) == 1:
		return "(" + items[0] + ",)"
	}
	return enclose("(", items, ")")
}

// enclose writes items in brackets, filling several lines if they need them.
func enclose(open string, items []string, closing string) string {
	if oneLine := strings.Join(items, ", "); len(oneLine) <= lineWidth || len(items) == 1 {
		return open + oneLine + closing
	}
	var b strings.Builder
	width := lineWidth
	for _, item := range items {
		gap := " "
		if width += len(item) + len(", "); width > lineWidth-len("        ") {
			gap, width = "\n", len(item)
		}
		b.WriteString(gap + item + ",")
	}
	return open + indent(b.String()) + "\n" + closing
}

func (p *printer) call(e *ir.Expr) string {
	callee := e.Args[0]
	pairs := make([]pair, len(e.Named))
	for i, arg := range e.Named {
		pairs[i] = pair{arg.Name, p.loose(arg.Value)}
		if renamed, ok := p.renamed[arg.Name]; ok && callee.Op != ir.OpBuiltin && callee.Op != ir.OpAttr {
			pairs[i].name = renamed // it names a parameter of one of the model's functions
		}
	}
	return p.expr(callee, tightest) + "(" + strings.Join(append(p.exprs(e.Args[1:]), p.keywords(pairs)...), ", ") + ")"
}

// A pair is a keyword argument with its value written out.
type pair struct{ name, value string }

// keywords writes keyword arguments in order, from the first that is no
// identifier as **{...}. The call keeps the names in own for itself.
func (p *printer) keywords(pairs []pair, own ...string) (args []string) {
	var table []string
	for _, arg := range pairs {
		if slices.Contains(own, arg.name) {
			p.refuse("a field or option is called %q, which its declaration uses for something else", arg.name)
		}
		if len(table) == 0 && isIdentifier(arg.name) {
			args = append(args, given(arg.name, arg.value))
		} else {
			table = append(table, quote(arg.name)+": "+arg.value)
		}
	}
	if len(table) > 0 {
		args = append(args, "**"+enclose("{", table, "}"))
	}
	return args
}

func (p *printer) comprehension(e *ir.Expr) string {
	first := p.expr(e.Clauses[0].Value, levelOr) // this alone is outside the comprehension's scope
	locals := names{}
	for _, clause := range e.Clauses {
		collectTargets(clause.Target, locals)
	}
	defer p.enterScope(locals)()
	parts := []string{p.loose(e.Args[0]), "for", p.bare(e.Clauses[0].Target), "in", first}
	for _, clause := range e.Clauses[1:] {
		if clause.Target == nil {
			parts = append(parts, "if")
		} else {
			parts = append(parts, "for", p.bare(clause.Target), "in")
		}
		parts = append(parts, p.expr(clause.Value, levelOr))
	}
	return "[" + strings.Join(parts, " ") + "]"
}
