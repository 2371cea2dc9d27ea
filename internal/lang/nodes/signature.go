package nodes

import (
	"slices"
	"strings"
	"sync"

	"go.starlark.net/syntax"

	"github.com/orrery/orrery/internal/analysis"
)

// A signature holds the ports of a call.
type signature struct {
	name, receiver, doc string
	ordered             []Port // those that can be given by position
	rest                *Port
	named               []Port
	own                 bool // the model defines it
	effect              bool // it is called as a statement
}

func (s *signature) add(param string, optional bool) {
	port := Port{Name: strings.TrimLeft(param, "*"), Optional: optional}
	if !s.own {
		port.Accepts = argumentTypes(s.name, param)
	}
	switch {
	case strings.HasPrefix(param, "**"):
	case strings.HasPrefix(param, "*"):
		port.Optional, s.rest = true, &port
	case s.rest != nil:
		s.named = append(s.named, port)
	default:
		s.ordered = append(s.ordered, port)
	}
}

func signatureOf(def *syntax.DefStmt) *signature {
	s := &signature{name: def.Name.Name, doc: "A function of the model.", own: true, effect: true}
	for _, param := range def.Params {
		key, _ := keyword(param)
		s.add(paramName(param), key != "")
	}
	syntax.Walk(def, func(n syntax.Node) bool {
		if r, ok := n.(*syntax.ReturnStmt); ok && r.Result != nil {
			s.effect = false
		}
		_, expression := n.(syntax.Expr)
		return !expression
	})
	return s
}

type catalogue struct {
	list   []*signature
	byName map[string]*signature
}

var builtins = sync.OnceValue(func() catalogue {
	c := catalogue{byName: map[string]*signature{}}
	effects := strings.Fields("move_to spawn link remove emit stop fail wait acquire release")
	for _, b := range analysis.Builtins() {
		head, params, _ := strings.Cut(strings.TrimSuffix(b.Signature, ")"), "(")
		s := &signature{name: b.Name, doc: b.Doc, effect: slices.Contains(effects, b.Name)}
		for param := range strings.FieldsSeq(strings.ReplaceAll(params, ",", " ")) {
			name, _, optional := strings.Cut(param, "=")
			s.add(name, optional)
		}
		key := b.Name
		if receiver, _, method := strings.Cut(head, "."); method {
			s.receiver, key = receiver, "."+b.Name
		}
		c.list, c.byName[key] = append(c.list, s), s
	}
	return c
})

// argumentTypes goes by the names that the calls of the language give their parameters.
func argumentTypes(call, param string) []Type {
	switch {
	case call == "abs" || call == "clamp" || call == "sum" && param == "start":
		return quantities
	case call == "bool" || call == "emit" && param == "*args":
		return nil
	case param == "a" || param == "b":
		return map[string][]Type{
			"uniform": numbers, "randint": numbers, "dot": {vector}, "cross": {vector}, "link": {entity}, "distance": places, "offset": places,
		}[call]
	}
	switch param {
	case "items", "*lists", "kind", "of":
		return []Type{list}
	case "v", "direction":
		return []Type{vector}
	case "place", "point", "origin":
		return places
	case "entity", "other":
		return []Type{entity}
	case "x", "y", "z", "p", "k", "radius", "mean", "sd", "start", "stop", "step", "duration", "after", "reach", "priority", "weight":
		return numbers
	}
	return nil
}

// label describes the arguments of a call, which are the ports of n from first on.
func (s *signature) label(n *Node, first int) {
	if s == nil {
		return
	}
	args := n.Ports[first:]
	positional := slices.IndexFunc(args, func(p Port) bool { return p.Keyword })
	if positional < 0 {
		positional = len(args)
	}
	for i := range args[:positional] {
		var like Port
		if i < len(s.ordered) {
			like = s.ordered[i]
			like.Optional = like.Optional && i == positional-1 // or those after it would shift
		} else if s.rest != nil {
			like = *s.rest
		}
		args[i].Name, args[i].Accepts, args[i].Optional = like.Name, like.Accepts, like.Optional
	}
	if s.rest != nil {
		n.Spares = append(n.Spares, Spare{first + positional, *s.rest})
	}
	for i := range args[positional:] {
		args[positional+i].Optional = true
	}
	for _, port := range slices.Concat(s.ordered[min(positional, len(s.ordered)):], s.named) {
		port.Keyword = true
		if i := slices.IndexFunc(args, func(p Port) bool { return p.Keyword && p.Name == port.Name }); i >= 0 {
			args[i].Accepts, args[i].Optional = port.Accepts, port.Optional
		} else {
			n.Spares = append(n.Spares, Spare{len(n.Ports), port})
		}
	}
}

// node returns a call with the ports that it cannot do without.
func (s *signature) node() *Node {
	n := &Node{Op: "call", Name: s.name}
	if s.receiver != "" {
		if n.Op, n.Ports = "method", []Port{{}}; s.receiver == "me" {
			n.Ports[0].Text = "me"
		}
	}
	for _, port := range s.ordered {
		if !port.Optional {
			n.Ports = append(n.Ports, port)
		}
	}
	if s.rest != nil {
		n.Ports = append(n.Ports, *s.rest)
	}
	return n
}
