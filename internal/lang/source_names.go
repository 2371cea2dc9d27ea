package lang

import (
	"maps"
	"slices"

	"github.com/orrery/orrery/ir"
)

// A symbol is something that source refers to by a global or built-in name. The
// IR has a namespace for each sort, and source has one for all.
type symbol struct {
	op   ir.Op
	name string
}

// opSpace is the sort of a space, which no expression refers to.
const opSpace ir.Op = "space"

// A scope holds the locals of a function, lambda or comprehension.
type scope struct {
	locals names
	outer  *scope
}

// naming chooses a variable for each symbol, from what a dry run saw.
type naming struct {
	chosen bool // false in the dry run
	scope  *scope

	symbols []symbol // in the order met
	defined map[symbol]bool
	uses    map[symbol]int
	seenIn  map[symbol]map[*scope]bool
	locals  names
	inline  map[symbol]bool // written where it is used, with no variable

	taken    names
	variable map[symbol]string // what it is defined as
	alias    map[symbol]string // what it is used as, where the variable is hidden
	renamed  map[string]string // locals that cannot keep their names
	factory  map[symbol]string
}

func newNaming() naming {
	return naming{
		defined: map[symbol]bool{}, uses: map[symbol]int{}, seenIn: map[symbol]map[*scope]bool{}, locals: names{},
		inline: map[symbol]bool{}, taken: names{}, variable: map[symbol]string{}, alias: map[symbol]string{},
		renamed: map[string]string{}, factory: map[symbol]string{},
	}
}

func (n *naming) meet(s symbol) {
	if n.seenIn[s] == nil {
		n.seenIn[s] = map[*scope]bool{}
		n.symbols = append(n.symbols, s)
	}
}

// refer returns the name to use for s here.
func (n *naming) refer(s symbol) string {
	if !n.chosen {
		n.meet(s)
		n.uses[s]++
		for in := n.scope; in != nil; in = in.outer {
			n.seenIn[s][in] = true
		}
		return s.name
	}
	if alias, ok := n.alias[s]; ok {
		return alias
	}
	return n.variable[s]
}

// define writes the assignment of value to s.
func (n *naming) define(s symbol, value string) string {
	return n.withAlias(s, n.variable[s]+" = "+value)
}

// withAlias completes the definition of s.
func (n *naming) withAlias(s symbol, definition string) string {
	n.meet(s)
	n.defined[s] = true
	if alias, ok := n.alias[s]; ok {
		return definition + "\n" + alias + " = " + n.variable[s]
	}
	return definition
}

// placeInline offers to write s at a use, and reports whether to do so.
func (n *naming) placeInline(s symbol) bool {
	if !n.chosen {
		n.inline[s] = true
		return false
	}
	return n.inline[s]
}

// enterScope returns the function that leaves it.
func (n *naming) enterScope(locals names) func() {
	maps.Copy(n.locals, locals)
	n.scope = &scope{locals, n.scope}
	return func() { n.scope = n.scope.outer }
}

// local returns the name of a local. One that is never set still belongs to its
// function, and must not turn into a global of the same name.
func (n *naming) local(name string) string {
	for in := n.scope; in != nil && !in.locals[name]; in = in.outer {
		if in.outer == nil {
			in.locals[name], n.locals[name] = true, true
		}
	}
	if renamed, ok := n.renamed[name]; ok {
		return renamed
	}
	return name
}

// hiders returns the locals around the uses of s.
func (n *naming) hiders(s symbol) names {
	all := names{}
	for in := range n.seenIn[s] { //determinism:allow a union has no order
		maps.Copy(all, in.locals)
	}
	return all
}

// keepsName reports whether the IR takes the name of s from its variable.
func keepsName(s symbol) bool { return s.op == ir.OpFunc || s.op == ir.OpState || s.op == opSpace }

// chooseNames ends the dry run. Names that are part of the IR are kept, and
// reached through an alias wherever something else hides them.
func (p *printer) chooseNames() {
	p.chosen = true
	unusable := p.nameBuiltins()
	kept := maps.Clone(unusable.globals)
	var rest []symbol
	for _, s := range p.symbols {
		p.inline[s] = p.inline[s] && p.uses[s] == 1
		switch {
		case s.op == ir.OpBuiltin:
		case !p.defined[s]:
			p.refuse("it refers to the %s %q, which it does not declare", s.op, s.name)
		case keepsName(s) && isIdentifier(s.name) && !kept[s.name]:
			p.variable[s], kept[s.name], p.taken[s.name] = s.name, true, true
		default:
			rest = append(rest, s)
		}
	}
	for _, fn := range p.model.Funcs {
		p.taken[fn.Origin] = true // a variable of this name would rename the function
	}
	for _, name := range slices.Sorted(maps.Keys(p.locals)) {
		if !isIdentifier(name) || unusable.locals[name] {
			p.renamed[name] = p.taken.fresh(name, p.locals)
		}
	}
	for _, s := range rest {
		p.variable[s] = p.taken.fresh(s.name, p.hiders(s))
	}
	for _, s := range p.symbols {
		name, hiders := p.variable[s], p.hiders(s)
		hidden := hiders[name] || s.op == ir.OpBuiltin && kept[name]
		if hidden && !unusable.globals[name] {
			p.alias[s] = p.taken.fresh(name+"_", hiders)
		}
		if s.op == ir.OpFunc {
			p.factory[s] = p.taken.fresh("make_" + name)
		}
	}
}

// nameBuiltins reserves the built-ins in use. One that the top level does not
// know, such as a plugin's, can have no alias, so nothing may hide it.
func (p *printer) nameBuiltins() (unusable struct{ globals, locals names }) {
	unusable.globals, unusable.locals = names{}, names{}
	known := newCompiler(Options{}).builtins
	for _, s := range p.symbols {
		if s.op != ir.OpBuiltin {
			continue
		}
		if !isIdentifier(s.name) {
			p.refuse("there can be no built-in called %q", s.name)
		}
		p.variable[s], p.taken[s.name] = s.name, true
		if !known.Has(s.name) {
			unusable.globals[s.name], unusable.locals[s.name] = true, p.hiders(s)[s.name]
		}
	}
	return unusable
}

// builtinAliases saves the built-ins that the model's own names will hide.
func (n *naming) builtinAliases() (lines []string) {
	for _, s := range n.symbols {
		if alias, ok := n.alias[s]; ok && s.op == ir.OpBuiltin {
			lines = append(lines, alias+" = "+s.name)
		}
	}
	return lines
}
