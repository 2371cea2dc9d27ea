package nodes

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"go.starlark.net/syntax"
)

// A Function is a def, or a lambda that is not just part of a def's work.
type Function struct {
	// ID is a def's name, or where a lambda stands, such as "metric population".
	ID string `json:"id"`
	// Role is the declaration that takes it, such as "rule", and Kind the variable of its kind.
	Role string `json:"role,omitempty"`
	Kind string `json:"kind,omitempty"`
	// ReadOnly says why it cannot be edited as a graph.
	ReadOnly string  `json:"readOnly,omitempty"`
	Text     string  `json:"text"`
	Graph    []*Node `json:"graph"`

	syntax syntax.Node
	params []syntax.Expr
}

var roles = strings.Fields("rule setup metric action goal invariant stop_when show")

// A document is a source file, surveyed.
type document struct {
	*text
	*scope
	functions []*Function
}

func open(source string) (*document, error) {
	t, err := parse(source)
	if err != nil {
		return nil, err
	}
	d := &document{text: t, scope: survey(t.file)}
	var around []syntax.Node
	declared, seen := map[string]*syntax.CallExpr{}, map[string]int{}
	syntax.Walk(t.file, func(n syntax.Node) bool {
		if n == nil {
			around = around[:len(around)-1]
			return false
		}
		if len(around) > 2*maxDepth {
			err = fmt.Errorf("the source nests deeper than the limit of %d levels", maxDepth)
			return false
		}
		if call := declaration(n); call != nil {
			for _, arg := range call.Args {
				_, value := keyword(arg)
				declared[nameOf(value)] = cmp.Or(declared[nameOf(value)], call)
			}
		}
		if f := d.function(n, around); f != nil {
			if seen[f.ID]++; seen[f.ID] > 1 {
				f.ID += fmt.Sprintf(" (%d)", seen[f.ID])
			}
			d.functions = append(d.functions, f)
		}
		around = append(around, n)
		return true
	})
	for _, f := range d.functions {
		if def, ok := f.syntax.(*syntax.DefStmt); ok && declared[def.Name.Name] != nil {
			d.assign(f, declared[def.Name.Name])
		}
	}
	return d, err
}

func declaration(n syntax.Node) *syntax.CallExpr {
	if call, ok := n.(*syntax.CallExpr); ok && slices.Contains(roles, nameOf(call.Fn)) && len(call.Args) > 0 {
		return call
	}
	return nil
}

func (d *document) assign(f *Function, call *syntax.CallExpr) {
	f.Role = nameOf(call.Fn)
	if first := nameOf(call.Args[0]); slices.Contains(d.kinds, first) {
		f.Kind = first
	}
}

// function returns the function that n is, if it is one to list.
func (d *document) function(n syntax.Node, around []syntax.Node) *Function {
	switch n := n.(type) {
	case *syntax.DefStmt:
		return &Function{ID: n.Name.Name, ReadOnly: whyReadOnly(around), syntax: n, params: n.Params}
	case *syntax.LambdaExpr:
		f := &Function{ID: "lambda", ReadOnly: whyReadOnly(around), syntax: n, params: n.Params}
		parent, key := around[len(around)-1], ""
		if pair, ok := parent.(*syntax.BinaryExpr); ok && pair.Op == syntax.EQ {
			parent, key = around[len(around)-2], nameOf(pair.X)
		}
		_, returned := parent.(*syntax.ReturnStmt)
		if call := declaration(parent); call != nil {
			d.assign(f, call)
			title, _ := quoted(call.Args[0])
			f.ID = strings.Join(strings.Fields(f.Role+" "+title+f.Kind+" "+key), " ")
		} else if !returned && slices.ContainsFunc(around, isFunction) {
			return nil
		} else if set, ok := parent.(*syntax.AssignStmt); ok {
			f.ID = cmp.Or(nameOf(set.LHS), f.ID)
		}
		return f
	}
	return nil
}

func isFunction(n syntax.Node) bool {
	switch n.(type) {
	case *syntax.DefStmt, *syntax.LambdaExpr:
		return true
	}
	return false
}

func whyReadOnly(around []syntax.Node) string {
	for _, n := range slices.Backward(around) {
		switch n.(type) {
		case *syntax.DefStmt, *syntax.LambdaExpr:
			return fmt.Sprintf("it is a closure, made anew by each call of the function on line %d", syntax.Start(n).Line)
		case *syntax.ForStmt, *syntax.WhileStmt, *syntax.Comprehension:
			return fmt.Sprintf("it is made by the loop on line %d, once for each pass", syntax.Start(n).Line)
		}
	}
	return ""
}

func (d *document) find(id string) (*Function, error) {
	for _, f := range d.functions {
		if f.ID == id {
			return f, nil
		}
	}
	return nil, fmt.Errorf("the source has no function %q", id)
}

// A Model is what a node editor needs of a source file.
type Model struct {
	Functions []*Function `json:"functions"`
	Palette   []Item      `json:"palette"`
	Kinds     []string    `json:"kinds"` // the variables that hold them
}

// Read returns the functions of source as graphs, and the nodes that they could gain.
func Read(source string) (*Model, error) {
	d, err := open(source)
	if err != nil {
		return nil, err
	}
	for _, f := range d.functions {
		d.read(f)
	}
	return &Model{append([]*Function{}, d.functions...), d.palette(), append([]string{}, d.kinds...)}, nil
}

// Add appends an empty function to source, and declares it. The role is "rule",
// "setup", "metric", or "" for a function that others call. With the variable of
// a kind, the function takes one of its entities.
func Add(source, name, role, kind string) (string, error) {
	d, err := open(source)
	if err != nil {
		return "", err
	}
	_, taken := d.globals[name]
	if x, err := dialect.ParseExpr("", name, 0); err != nil || name == "" || nameOf(x) != name {
		return "", fmt.Errorf("%q cannot name a function: use letters, digits and _, and no keyword", name)
	}
	if taken || d.calls[name] != nil || slices.Contains(roles, name) {
		return "", fmt.Errorf("the name %s is taken: choose another", name)
	}
	param, args, body := "", name, "pass"
	if kind != "" {
		if !slices.Contains(d.kinds, kind) {
			return "", fmt.Errorf("the source has no kind %q", kind)
		}
		param, args = "me", kind+", "+name
	}
	declare := "\n" + role + "(" + args + ")\n"
	switch role {
	case "rule", "setup":
	case "metric":
		param, body, declare = "", "return 0", fmt.Sprintf("\nmetric(%q, %s)\n", name, name)
	case "":
		declare = ""
	default:
		return "", fmt.Errorf("a new function is a rule, a setup or a metric, not %q", role)
	}
	return savedLike(source, fmt.Sprintf("%s\n\ndef %s(%s):\n    %s\n%s", strings.TrimSuffix(d.source, "\n"), name, param, body, declare)), nil
}
