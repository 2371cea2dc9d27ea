package nodes

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"go.starlark.net/syntax"
)

// Edited is the outcome of [Edit].
type Edited struct {
	Source string `json:"source"`
	// Text is the function as Source has it.
	Text string `json:"text"`
	// Graph is the one given, with its types, spans and problems brought up to date.
	Graph []*Node `json:"graph"`
	// Written is false, and Source unchanged, while a node that is not loose has a problem.
	Written bool `json:"written"`
}

// Edit gives a function the body that a graph describes, and leaves loose nodes
// out. It fills in the nodes of graph. A graph that no editing could have made is an error.
func Edit(source, function string, graph []*Node) (*Edited, error) {
	d, err := open(source)
	if err != nil {
		return nil, err
	}
	f, err := d.find(function)
	if err != nil {
		return nil, err
	}
	if f.ReadOnly != "" {
		return nil, fmt.Errorf("edit %s in the text: %s", f.ID, f.ReadOnly)
	}
	trees, err := plant(graph)
	if err != nil {
		return nil, err
	}
	start := graph[0]
	if _, def := f.syntax.(*syntax.DefStmt); def != (len(start.Flows) == 1) || def == (len(start.Ports) == 1) {
		return nil, errors.New("the start of a def has one flow, and that of a lambda one port")
	}
	w := &writer{printer: d.annotate(f, trees)}
	if slices.ContainsFunc(graph, func(n *Node) bool { return n.Problem != "" && !n.Loose }) {
		return &Edited{Source: source, Text: d.of(f.syntax), Graph: graph}, nil
	}
	after, err := open(w.splice(d.text, f.syntax))
	if err == nil {
		f, err = after.find(function)
	}
	if err != nil {
		return nil, fmt.Errorf("the graph does not make valid source: %w", err)
	}
	after.read(f)
	for _, n := range graph {
		n.Span = Span{}
	}
	if again, err := plant(f.Graph); err == nil {
		trees.takeSpans(start, again, f.Graph[0])
	}
	return &Edited{Source: savedLike(source, after.source), Text: f.Text, Graph: graph, Written: true}, nil
}

// takeSpans gives n and all below it the spans of their twins in the graph that
// was read back. Where one has text and the other nodes, the node above stands for both.
func (f *forest) takeSpans(n *Node, read *forest, twin *Node) {
	for ; n != nil && twin != nil; n, twin = f.byID[n.flow("next")], read.byID[twin.flow("next")] {
		n.Span = twin.Span
		ours := slices.DeleteFunc(slices.Clone(n.Ports), Port.empty)
		if n.Op == twin.Op && len(ours) == len(twin.Ports) {
			for i, port := range ours {
				f.takeSpans(f.byID[port.From], read, read.byID[twin.Ports[i].From])
			}
		}
		for _, block := range []string{"then", "else", "do"} {
			f.takeSpans(f.byID[n.flow(block)], read, read.byID[twin.flow(block)])
		}
	}
}

// A writer lays statements out as lines, each of which follows a line break.
type writer struct {
	*printer
	out  strings.Builder
	unit string // one level of indentation
}

func (w *writer) splice(t *text, function syntax.Node) string {
	start := w.roots[0]
	if lambda, ok := function.(*syntax.LambdaExpr); ok {
		text, homeless := w.spelling(start)
		if len(homeless) > 0 {
			indent := "\n" + t.indent(t.start(lambda)) + "    "
			text = "(" + indent + strings.Join(append(homeless, text), indent) + ")"
		}
		return t.source[:t.start(lambda.Body)] + text + t.source[t.end(lambda.Body):]
	}
	def, _ := function.(*syntax.DefStmt)
	b := t.body(def)
	w.unit = b.unit
	if first := start.flow("next"); first != "" || len(b.stmts) > 0 {
		w.block(first, b.indent)
	}
	return t.source[:b.from] + w.out.String() + t.source[b.to:]
}

// spelling returns the text of a statement, and the comments that no longer have a place inside it.
func (w *writer) spelling(n *Node) (text string, homeless []string) {
	text = w.print(n).text
	if n.Notes.Written != "" && text == n.Notes.Printed {
		return n.Notes.Written, nil
	}
	kept := comments(text)
	return text, slices.DeleteFunc(slices.Clone(n.Notes.Inside), func(c string) bool { return slices.Contains(kept, c) })
}

func (w *writer) lines(indent string, lines ...string) {
	for _, line := range lines {
		if w.out.WriteByte('\n'); line != "" {
			w.out.WriteString(indent + line)
		}
	}
}

func (w *writer) block(first, indent string) {
	if first == "" {
		w.lines(indent, "pass")
	}
	for n := w.byID[first]; n != nil; n = w.byID[n.flow("next")] {
		w.statement(n, n.Op, indent)
	}
}

func (w *writer) statement(n *Node, keyword, indent string) {
	text, homeless := w.spelling(n)
	w.lines(indent, slices.Concat(n.Notes.Above, homeless)...)
	switch {
	case n.Op == "code":
		w.lines(indent, strings.Split(n.Notes.Written+n.Notes.Beside, "\n")...)
	case len(n.Flows) == 1:
		w.lines(indent, text+n.Notes.Beside)
	default:
		w.lines(indent, keyword+" "+text+":"+n.Notes.Beside)
		w.block(cmp.Or(n.flow("then"), n.flow("do")), indent+w.unit)
	}
	w.lines(indent, n.Notes.AboveElse...)
	switch other := w.byID[n.flow("else")]; {
	case other == nil:
	case other.Op == "if" && other.flow("next") == "" && n.Name != "else":
		w.statement(other, "elif", indent)
	default:
		w.lines(indent, "else:")
		w.block(other.ID, indent+w.unit)
	}
}
