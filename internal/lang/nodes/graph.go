// Package nodes shows the functions of a model's source as graphs, and writes an
// edited graph back.
//
// It works on syntax and runs nothing, so it serves a model that has mistakes.
// An edit changes the body of one function and no other byte. Inside that body a
// statement keeps its comments, and its spelling too unless it was changed.
package nodes

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

const (
	maxNodes = 5000
	maxDepth = 200 // of nodes wired into each other, as in the IR
)

// A Node is a statement if it has Flows, and otherwise an expression. A graph is
// a list of them that begins with its one "start". The table of ops is in
// docs/protocol.md.
type Node struct {
	ID    string `json:"id"`
	Op    string `json:"op"`
	Name  string `json:"name,omitempty"`
	Ports []Port `json:"ports,omitempty"`
	Flows []Flow `json:"flows,omitempty"`
	Notes Notes  `json:"notes,omitzero"`

	// The rest is worked out from the above.

	Type    Type    `json:"type,omitempty"`
	Spares  []Spare `json:"spares,omitempty"`
	Span    Span    `json:"span,omitzero"`
	Loose   bool    `json:"loose,omitempty"`   // no wire leads from it to the start
	Problem string  `json:"problem,omitempty"` // why it cannot be written yet
}

// A Port is an input: the node that it is wired From, or else an expression as Text.
type Port struct {
	Name     string `json:"name"`
	From     string `json:"from,omitempty"`
	Text     string `json:"text,omitempty"`
	Bind     string `json:"bind,omitempty"`     // the variable that runs over an "in" port
	Keyword  bool   `json:"keyword,omitempty"`  // an argument passed by its name
	Optional bool   `json:"optional,omitempty"` // left out when empty
	Accepts  []Type `json:"accepts,omitempty"`  // anything, if empty
	Type     Type   `json:"type,omitempty"`
}

func (p Port) empty() bool { return p.From == "" && strings.TrimSpace(p.Text) == "" }

// A Spare is a port that a node could gain, at an index among its ports.
type Spare struct {
	At   int  `json:"at"`
	Port Port `json:"port"`
}

// A Flow leads to the statement that runs "next", or to the first of a block:
// "then", "else" or "do".
type Flow struct {
	Name string `json:"name"`
	To   string `json:"to,omitempty"`
}

// Notes hold what the source says of a statement beyond its meaning.
type Notes struct {
	Above     []string `json:"above,omitempty"` // comments, and "" for a blank line
	Beside    string   `json:"beside,omitempty"`
	Inside    []string `json:"inside,omitempty"` // within a statement of several lines
	AboveElse []string `json:"aboveElse,omitempty"`
	// Written is how the source spells the statement that prints as Printed.
	Written string `json:"written,omitempty"`
	Printed string `json:"printed,omitempty"`
}

// A Span is the first line and column of a node, and those just after it.
// They count as in diagnostics.
type Span [4]int

func (n *Node) flow(name string) string {
	for _, f := range n.Flows {
		if f.Name == name {
			return f.To
		}
	}
	return ""
}

func flows(names ...string) (list []Flow) {
	for _, name := range names {
		list = append(list, Flow{Name: name})
	}
	return list
}

// A shape is what an op allows.
type shape struct {
	fewest, most int      // ports
	flows        []string // as a statement
	expression   bool
	names        *regexp.Regexp
}

var (
	identifier = regexp.MustCompile(`^[\pL_][\pL_0-9]*$`)
	onward     = []string{"next"}
	shapes     = map[string]shape{
		"start":  {0, 1, onward, true, nil}, // that of a lambda has a port and no flow
		"assign": {2, 2, onward, false, regexp.MustCompile(`^([-+*/%&|^]|//|<<|>>)?=$`)},
		"if":     {1, 1, []string{"next", "else", "then"}, false, nil},
		"for":    {1, 1, []string{"next", "do"}, false, nil},
		"while":  {1, 1, []string{"next", "do"}, false, nil},
		"return": {1, 1, onward, false, nil},
		"word":   {0, 0, onward, false, regexp.MustCompile(`^(break|continue|pass)$`)},
		"code":   {0, 0, onward, false, nil},
		"value":  {1, 1, onward, true, nil},
		"call":   {0, maxNodes, onward, true, identifier},
		"method": {1, maxNodes, onward, true, identifier},
		"field":  {1, 1, nil, true, nil},
		"index":  {2, 2, nil, true, nil},
		"unary":  {1, 1, nil, true, regexp.MustCompile(`^([-+~]|not)$`)},
		"binary": {2, maxNodes, nil, true, regexp.MustCompile(`^([-+*/%&|^<>]|//|<<|>>|[=!<>]=|and|or|in|not in)$`)},
		"choose": {3, 3, nil, true, nil},
		"list":   {0, maxNodes, nil, true, nil},
		"tuple":  {0, maxNodes, nil, true, nil},
		"each":   {2, maxNodes, nil, true, nil},
		"lambda": {1, 1, nil, true, nil},
	}
)

func (n *Node) check() error {
	s, known := shapes[n.Op]
	switch {
	case !known:
		return fmt.Errorf("there is no op %q", n.Op)
	case len(n.Ports) < s.fewest || len(n.Ports) > s.most:
		return fmt.Errorf("%s cannot have %d ports", n.Op, len(n.Ports))
	case s.names != nil && !s.names.MatchString(n.Name):
		return fmt.Errorf("%s cannot be named %q", n.Op, n.Name)
	case (len(n.Flows) > 0 || !s.expression) && !slices.EqualFunc(n.Flows, s.flows, func(f Flow, name string) bool { return f.Name == name }):
		return fmt.Errorf("%s has the flows %q", n.Op, s.flows)
	case n.Op == "code" && strings.TrimSpace(n.Notes.Written) == "":
		return errors.New("code needs its text")
	}
	for _, p := range n.Ports {
		if p.Keyword && !identifier.MatchString(p.Name) {
			return fmt.Errorf("%q cannot name an argument", p.Name)
		}
	}
	for _, line := range slices.Concat(n.Notes.Above, n.Notes.Inside, n.Notes.AboveElse, []string{n.Notes.Beside}) {
		if text := strings.TrimSpace(line); text != "" && text[0] != '#' || strings.ContainsAny(line, "\r\n") {
			return fmt.Errorf("a comment is one line that starts with #, which %q is not", line)
		}
	}
	return nil
}

// A forest is a checked graph: trees of nodes, the first of which grows from the start.
type forest struct {
	byID  map[string]*Node
	roots []*Node
}

func (n *Node) children() (ids []string) {
	for _, p := range n.Ports {
		ids = append(ids, p.From)
	}
	for _, f := range n.Flows {
		ids = append(ids, f.To)
	}
	return ids
}

// plant checks a graph, and marks its loose nodes.
func plant(graph []*Node) (*forest, error) {
	if len(graph) > maxNodes {
		return nil, fmt.Errorf("a function can have at most %d nodes", maxNodes)
	}
	if len(graph) == 0 {
		return nil, errors.New("a graph needs its start")
	}
	f := &forest{byID: map[string]*Node{}}
	for i, n := range graph {
		if n == nil || n.ID == "" || f.byID[n.ID] != nil {
			return nil, errors.New("each node needs an id of its own")
		}
		if (n.Op == "start") != (i == 0) {
			return nil, errors.New("a graph has one start, which comes first")
		}
		if err := n.check(); err != nil {
			return nil, fmt.Errorf("node %s: %w", n.ID, err)
		}
		f.byID[n.ID] = n
	}
	wired := map[string]bool{}
	for _, n := range graph {
		for i, id := range n.children() {
			switch child := f.byID[id]; {
			case id == "":
			case child == nil || child.Op == "start":
				return nil, fmt.Errorf("node %s: no wire can join it to %q", n.ID, id)
			case wired[id]:
				return nil, fmt.Errorf("node %s is wired to two places: keep its value in a variable", id)
			case (len(child.Flows) > 0) != (i >= len(n.Ports)):
				return nil, fmt.Errorf("node %s: a flow takes a statement, and a port takes a value", n.ID)
			}
			wired[id] = true
		}
	}
	reached := 0
	for _, n := range graph {
		if !wired[n.ID] {
			f.roots = append(f.roots, n)
			count, err := f.mark(n, n != graph[0], 0)
			if reached += count; err != nil {
				return nil, err
			}
		}
	}
	if reached < len(graph) {
		return nil, errors.New("the wires make a cycle: remove one")
	}
	return f, nil
}

func (f *forest) mark(n *Node, loose bool, depth int) (count int, err error) {
	if depth > maxDepth {
		return 0, fmt.Errorf("nodes nest deeper than the limit of %d levels", maxDepth)
	}
	for ; n != nil; n = f.byID[n.flow("next")] {
		n.Loose, n.Problem = loose, ""
		count++
		for _, id := range n.children() {
			if id != "" && id != n.flow("next") {
				below, err := f.mark(f.byID[id], loose, depth+1)
				if count += below; err != nil {
					return 0, err
				}
			}
		}
	}
	return count, nil
}
