package nodes

import (
	"slices"
	"strconv"
	"strings"

	"go.starlark.net/syntax"
)

// A reader turns one function into a graph. It meets statements in the order of
// the text, so what lies between one and the next is comments, colons and else.
type reader struct {
	*text
	graph []*Node
	at    int // all before this offset has been read
}

// read fills in the text and graph of f.
func (d *document) read(f *Function) {
	r := &reader{text: d.text}
	f.Text = d.of(f.syntax)
	start := r.add("start", "("+d.list(f.params)+")", f.syntax)
	switch fn := f.syntax.(type) {
	case *syntax.DefStmt:
		start.Name = fn.Name.Name + start.Name
		body := d.body(fn)
		r.at = body.from
		start.Flows = []Flow{{"next", r.block(body.stmts, true)}}
	case *syntax.LambdaExpr:
		start.Name = f.ID + strings.TrimSuffix(start.Name, "()")
		start.Ports = []Port{r.port("result", fn.Body)}
		start.Notes = spelling(d.of(fn.Body))
	}
	trees, err := plant(r.graph)
	if err != nil {
		f.ReadOnly, f.Graph = err.Error(), []*Node{{ID: start.ID, Op: "start", Name: start.Name, Span: start.Span}}
		return
	}
	f.Graph = r.graph
	p := d.annotate(f, trees)
	for _, n := range f.Graph {
		if n.Notes.Written != "" && n.Op != "code" {
			n.Notes.Printed = p.print(n).text
		}
	}
}

func (t *text) list(items []syntax.Expr) string {
	var parts []string
	for _, x := range items {
		parts = append(parts, t.of(x))
	}
	return strings.Join(parts, ", ")
}

// A body is the part of a def that its graph stands for: whole lines, from the
// end of the line that holds the colon or the docstring.
type body struct {
	from, to     int
	stmts        []syntax.Stmt
	indent, unit string
}

func (t *text) body(def *syntax.DefStmt) body {
	outer, first := t.indent(t.start(def)), t.start(def.Body[0])
	colon := t.offset(def.Rparen)
	colon += strings.IndexByte(t.source[colon:], ':') + 1
	b := body{colon, t.lineEnd(t.end(def)), def.Body, outer + "    ", "    "}
	if t.lineEnd(colon) > first {
		return b
	}
	b.from, b.indent = t.lineEnd(colon), t.indent(first)
	if unit, ok := strings.CutPrefix(b.indent, outer); ok && unit != "" {
		b.unit = unit
	}
	if s, ok := def.Body[0].(*syntax.ExprStmt); ok {
		end := t.lineEnd(t.end(s))
		if _, doc := quoted(s.X); doc && (len(def.Body) == 1 || t.start(def.Body[1]) > end) {
			b.from, b.stmts = end, def.Body[1:]
		}
	}
	return b
}

func (r *reader) add(op, name string, n syntax.Node) *Node {
	node := &Node{ID: "n" + strconv.Itoa(len(r.graph)), Op: op, Name: name, Span: r.span(r.start(n), r.end(n))}
	r.graph = append(r.graph, node)
	return node
}

func spelling(written string) Notes { return Notes{Written: written, Inside: comments(written)} }

// above reads on to an offset, and returns the comments and blank lines on the way.
func (r *reader) above(to int) (lines []string) {
	gap := strings.Split(r.source[min(r.at, to):to], "\n")
	for i, line := range gap {
		if at := strings.IndexByte(line, '#'); at >= 0 {
			lines = append(lines, line[at:])
		} else if strings.TrimSpace(line) == "" && i > 0 && i < len(gap)-1 {
			lines = append(lines, "")
		}
	}
	r.at = to
	return lines
}

// beside reads the rest of a line from an offset, unless a statement follows on it.
func (r *reader) beside(from int) string {
	r.at = from
	rest := r.source[from:r.lineEnd(from)]
	if after := strings.TrimLeft(rest, " \t:;"); after != "" && after[0] != '#' {
		return ""
	}
	r.at += len(rest)
	if at := strings.IndexByte(rest, '#'); at >= 0 {
		return rest[len(strings.TrimRight(rest[:at], " \t")):]
	}
	return ""
}

// block returns the id of the first statement. A block that is needed is
// written as pass when it is empty, so there a plain pass needs no node.
func (r *reader) block(stmts []syntax.Stmt, needed bool) (first string) {
	link := &first
	for _, s := range stmts {
		n := r.statement(s)
		if needed && len(stmts) == 1 && n.Op == "word" && n.Name == "pass" && n.Notes.Above == nil && n.Notes.Beside == "" {
			r.graph = r.graph[:len(r.graph)-1]
			break
		}
		*link, link = n.ID, &n.Flows[0].To
	}
	return first
}

func (r *reader) statement(s syntax.Stmt) *Node {
	from, to := r.start(s), r.end(s)
	above := r.above(from)
	var n *Node
	var inner []syntax.Stmt
	switch s := s.(type) {
	case *syntax.AssignStmt:
		n = r.add("assign", s.Op.String(), s)
		n.Ports = []Port{{Name: "target", Text: r.inline(s.LHS)}, r.port("value", s.RHS)}
	case *syntax.IfStmt:
		n, inner = r.add("if", "", s), s.True
		n.Ports, from, to = []Port{r.port("test", s.Cond)}, r.start(s.Cond), r.end(s.Cond)
	case *syntax.WhileStmt:
		n, inner = r.add("while", "", s), s.Body
		n.Ports, from, to = []Port{r.port("test", s.Cond)}, r.start(s.Cond), r.end(s.Cond)
	case *syntax.ForStmt:
		n, inner = r.add("for", "", s), s.Body
		n.Ports, from, to = []Port{r.loop(s.Vars, s.X)}, r.start(s.Vars), r.end(s.X)
	case *syntax.ReturnStmt:
		n = r.add("return", "", s)
		if n.Ports = []Port{{Name: "value"}}; s.Result != nil {
			n.Ports[0] = r.port("value", s.Result)
		}
		n.Ports[0].Optional = true
	case *syntax.BranchStmt:
		n = r.add("word", s.Token.String(), s)
	case *syntax.ExprStmt:
		if call, ok := bare(s.X).(*syntax.CallExpr); ok {
			n = r.call(call)
		}
		if n == nil {
			n = r.add("value", "", s)
			n.Ports = []Port{r.port("value", s.X)}
		}
	default:
		n = r.add("code", "", s)
	}
	n.Flows, n.Span = flows(shapes[n.Op].flows...), r.span(r.start(s), to)
	if n.Notes = spelling(r.source[from:to]); n.Op == "code" {
		n.Notes = Notes{Written: strings.ReplaceAll(n.Notes.Written, "\n"+r.indent(from), "\n")}
	}
	n.Notes.Above, n.Notes.Beside = above, r.beside(to)
	if inner != nil {
		n.Flows[len(n.Flows)-1].To = r.block(inner, true)
	}
	if s, ok := s.(*syntax.IfStmt); ok && s.False != nil {
		if word := r.offset(s.ElsePos); strings.HasPrefix(r.source[word:], "else") {
			if _, nested := s.False[0].(*syntax.IfStmt); nested {
				n.Name = "else" // as against elif
			}
			n.Notes.AboveElse = r.above(word)
		}
		n.Flows[1].To = r.block(s.False, false)
	}
	return n
}

func (r *reader) inline(x syntax.Expr) string {
	text := r.of(bare(x))
	if strings.Contains(text, "\n") {
		return "(" + text + ")"
	}
	return text
}

func (r *reader) port(name string, x syntax.Expr) Port {
	if n := r.expression(bare(x)); n != nil {
		return Port{Name: name, From: n.ID}
	}
	return Port{Name: name, Text: r.inline(x)}
}

func (r *reader) loop(variables, list syntax.Expr) Port {
	p := r.port("in", list)
	p.Bind = r.inline(variables)
	return p
}

// simple reports whether x reads better in place than as a node.
func simple(x syntax.Expr) bool {
	few := func(items []syntax.Expr) bool {
		return len(items) <= 3 && !slices.ContainsFunc(items, func(x syntax.Expr) bool { return !simple(x) })
	}
	switch x := bare(x).(type) {
	case *syntax.Ident, *syntax.Literal:
		return true
	case *syntax.DotExpr:
		return simple(x.X)
	case *syntax.UnaryExpr:
		return x.Op == syntax.MINUS && simple(x.X)
	case *syntax.ListExpr:
		return few(x.List)
	case *syntax.TupleExpr:
		return few(x.List)
	}
	return false
}

// expression returns the node for x, or nil if x is to stay as text.
func (r *reader) expression(x syntax.Expr) (n *Node) {
	if simple(x) {
		return nil
	}
	fill := func(op, name string, inputs ...syntax.Expr) *Node {
		n := r.add(op, name, x)
		for _, input := range inputs {
			n.Ports = append(n.Ports, r.port("", input))
		}
		return n
	}
	switch x := x.(type) {
	case *syntax.CallExpr:
		return r.call(x)
	case *syntax.DotExpr:
		return fill("field", x.Name.Name, x.X)
	case *syntax.IndexExpr:
		return fill("index", "", x.X, x.Y)
	case *syntax.UnaryExpr:
		return fill("unary", x.Op.String(), x.X)
	case *syntax.BinaryExpr:
		return fill("binary", x.Op.String(), operands(x)...)
	case *syntax.CondExpr:
		return fill("choose", "", x.Cond, x.True, x.False)
	case *syntax.ListExpr:
		return fill("list", "", x.List...)
	case *syntax.TupleExpr:
		return fill("tuple", "", x.List...)
	case *syntax.LambdaExpr:
		return fill("lambda", r.list(x.Params), x.Body)
	case *syntax.Comprehension:
		if x.Curly {
			return nil
		}
		n = fill("each", "")
		for _, clause := range x.Clauses {
			switch clause := clause.(type) {
			case *syntax.ForClause:
				n.Ports = append(n.Ports, r.loop(clause.Vars, clause.X))
			case *syntax.IfClause:
				n.Ports = append(n.Ports, r.port("if", clause.Cond))
			}
		}
		n.Ports = append(n.Ports, r.port("give", x.Body))
	}
	return n
}

// chains reports whether a run of an operator, as in a + b + c, is one node.
func chains(operator string) bool { return slices.Contains([]string{"+", "*", "and", "or"}, operator) }

func operands(x *syntax.BinaryExpr) []syntax.Expr {
	if left, ok := x.X.(*syntax.BinaryExpr); ok && left.Op == x.Op && chains(x.Op.String()) {
		return append(operands(left), x.Y)
	}
	return []syntax.Expr{x.X, x.Y}
}

func (r *reader) call(x *syntax.CallExpr) (n *Node) {
	for _, arg := range x.Args {
		if spread, ok := arg.(*syntax.UnaryExpr); ok && (spread.Op == syntax.STAR || spread.Op == syntax.STARSTAR) {
			return nil
		}
	}
	switch fn := x.Fn.(type) {
	case *syntax.Ident:
		n = r.add("call", fn.Name, x)
	case *syntax.DotExpr:
		n = r.add("method", fn.Name.Name, x)
		n.Ports = []Port{r.port("", fn.X)}
	default:
		return nil
	}
	for _, arg := range x.Args {
		p := r.port(keyword(arg))
		p.Keyword = p.Name != ""
		n.Ports = append(n.Ports, p)
	}
	return n
}
