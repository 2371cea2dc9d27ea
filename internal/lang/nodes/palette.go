package nodes

import (
	"slices"
	"strings"
)

// An Item of the palette is a node that lacks only its id.
type Item struct {
	Title string `json:"title"`
	Group string `json:"group"`
	About string `json:"about"`
	Node  *Node  `json:"node"`
}

var operators = [][2]string{
	{"+", "Add: plus."}, {"-", "Subtract: minus."}, {"*", "Multiply: times."}, {"/", "Divide."},
	{"//", "Divide and round down."}, {"%", "The remainder: modulo."},
	{"==", "Is equal to."}, {"!=", "Is not equal to."}, {"<", "Is less than."}, {"<=", "Is at most."},
	{">", "Is greater than."}, {">=", "Is at least."}, {"in", "Is in a list."}, {"not in", "Is not in a list."},
	{"and", "All of them hold."}, {"or", "One of them holds."},
	{"&", "Bitwise and."}, {"|", "Bitwise or."}, {"^", "Bitwise exclusive or."}, {"<<", "Shift bits left."}, {">>", "Shift bits right."},
}

func (d *document) palette() (items []Item) {
	a := d.annotator(&forest{})
	add := func(group, title, about string, n *Node) {
		if !slices.ContainsFunc(items, func(i Item) bool { return i.Title == title && i.Group == group }) {
			a.label(n)
			a.visit(n)
			n.Problem = ""
			items = append(items, Item{title, group, about, n})
		}
	}
	step := func(title, about, op, name string, ports ...Port) {
		add("Steps", title, about, &Node{Op: op, Name: name, Ports: ports, Flows: flows(shapes[op].flows...)})
	}
	value := func(title, about, op, name string, ports ...Port) {
		add("Values", title, about, &Node{Op: op, Name: name, Ports: ports})
	}
	call := func(group string, s *signature) {
		title := strings.TrimPrefix(s.receiver+"."+s.name, ".")
		if s.effect {
			n := s.node()
			n.Flows = flows("next")
			add("Steps", title, s.doc, n)
		}
		if !s.effect || slices.Contains([]string{"spawn", "wait", "acquire"}, s.name) {
			add(group, title, s.doc, s.node())
		}
	}

	step("set", "Assign a value to a variable or a field.", "assign", "=", Port{Name: "target"}, Port{Name: "value"})
	for _, o := range d.offers {
		if o.group == "Fields" {
			step("set "+o.text, o.about, "assign", "=", Port{Name: "target", Text: o.text}, Port{Name: "value"})
		}
	}
	step("if", "Take one of two branches.", "if", "", Port{})
	step("for", "Loop over the items of a list.", "for", "", Port{Bind: "item"})
	step("while", "Loop in a process that waits on each pass.", "while", "", Port{})
	step("return", "Leave the function, with a value or without.", "return", "", Port{Name: "value", Optional: true})
	step("break", "Leave the loop.", "word", "break")
	step("continue", "Go on to the next pass of the loop.", "word", "continue")

	for _, o := range d.offers {
		add(o.group, o.text, o.about, &Node{Op: "value", Ports: []Port{{Text: o.text}}})
	}
	value("value", "A number, a name or any expression, typed in.", "value", "", Port{})
	value("each", "A list made from another, item by item, with a filter: a comprehension.", "each", "",
		Port{Bind: "other"}, Port{}, Port{Text: "other"})
	value("choose", "One value if a test holds, else another.", "choose", "", Port{}, Port{}, Port{})
	value("field", "A field of an entity, or a part of a vector.", "field", "", Port{})
	value("index", "An item of a list, or an entity by its id.", "index", "", Port{}, Port{})
	value("list", "Some values in order.", "list", "", Port{}, Port{})
	value("tuple", "Some values that go together.", "tuple", "", Port{}, Port{})
	value("lambda", "A small function, as for key.", "lambda", "item", Port{})
	for _, o := range operators {
		add("Operators", o[0], o[1], &Node{Op: "binary", Name: o[0], Ports: make([]Port, 2)})
	}
	add("Operators", "not", "The opposite truth value.", &Node{Op: "unary", Name: "not", Ports: make([]Port, 1)})
	add("Operators", "negate", "The opposite number or vector.", &Node{Op: "unary", Name: "-", Ports: make([]Port, 1)})
	for _, name := range d.defined {
		call("Functions", d.calls[name])
	}
	for _, s := range builtins().list {
		if own := d.calls[s.name]; s.receiver != "" || !own.own {
			call("Calls", s)
		}
	}
	return items
}
