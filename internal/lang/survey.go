package lang

import (
	"slices"

	"go.starlark.net/resolve"
	"go.starlark.net/syntax"
)

// A body is the syntax of a def or lambda.
type body struct {
	*resolve.Function
	// loops holds the variables of the loops around it, by their first binding.
	loops []*syntax.Ident
}

// walk visits each node with those around it, outermost first, until one fails.
func walk(root syntax.Node, visit func(n syntax.Node, around []syntax.Node) error) (err error) {
	var around []syntax.Node
	syntax.Walk(root, func(n syntax.Node) bool {
		if n == nil {
			around = around[:len(around)-1]
			return false
		}
		if err == nil {
			err = visit(n, around)
		}
		if err == nil {
			around = append(around, n)
		}
		return err == nil
	})
	return err
}

func tooDeep() *fault {
	return faultf("limit", "this nests deeper than the limit of %d levels", maxNesting).
		fix("split it into named parts; a list or table cannot contain itself")
}

// checkNesting refuses a tree that is too deep, before anything recurses on it.
func (c *compiler) checkNesting(file *syntax.File) error {
	var depths []int
	return walk(file, func(n syntax.Node, around []syntax.Node) error {
		depth := 0
		if depths = depths[:len(around)]; len(depths) > 0 {
			depth = depths[len(depths)-1]
		}
		if nests(n) {
			depth++
		}
		if depth > maxNesting {
			return tooDeep().at(c.pos(syntax.Start(n)))
		}
		depths = append(depths, depth)
		return nil
	})
}

// nests reports whether n is a level of nesting, and not a leaf or punctuation.
func nests(n syntax.Node) bool {
	switch n := n.(type) {
	case *syntax.File, *syntax.Ident, *syntax.Literal, *syntax.DictEntry, *syntax.ForClause, *syntax.IfClause:
		return false
	case *syntax.BinaryExpr:
		return n.Op != syntax.EQ
	case *syntax.ParenExpr:
		_, doubled := n.X.(*syntax.ParenExpr)
		return doubled
	}
	return true
}

// survey indexes the functions and calls of a resolved file, and refuses uses
// of Python's modules.
func (c *compiler) survey(file *syntax.File) error {
	if module, ok := file.Module.(*resolve.Module); ok && c.fileIndex[file.Path] == 0 {
		for _, global := range module.Globals {
			c.globals = append(c.globals, global.First.Name)
		}
	}
	return walk(file, func(n syntax.Node, around []syntax.Node) error {
		var function any
		switch n := n.(type) {
		case *syntax.DefStmt:
			function = n.Function
		case *syntax.LambdaExpr:
			function = n.Function
		case *syntax.CallExpr:
			c.calls[c.pos(n.Lparen)] = n
		case *syntax.DotExpr:
			if module, ok := n.X.(*syntax.Ident); ok && isBuiltin(module) {
				if f := explainModule(module.Name, n.Name.Name); f != nil {
					return f.at(c.pos(module.NamePos))
				}
			}
		}
		if fn, ok := function.(*resolve.Function); ok {
			c.bodies[c.pos(fn.Pos)] = &body{fn, loopVariables(around)}
		}
		return nil
	})
}

func loopVariables(around []syntax.Node) []*syntax.Ident {
	var targets []syntax.Expr
	for _, n := range around {
		switch n := n.(type) {
		case *syntax.ForStmt:
			targets = append(targets, n.Vars)
		case *syntax.Comprehension:
			for _, clause := range n.Clauses {
				if loop, ok := clause.(*syntax.ForClause); ok {
					targets = append(targets, loop.Vars)
				}
			}
		}
	}
	var variables []*syntax.Ident
	for _, target := range targets {
		syntax.Walk(target, func(n syntax.Node) bool {
			if id, ok := n.(*syntax.Ident); ok && binding(id).First != nil {
				variables = append(variables, binding(id).First)
			}
			return true
		})
	}
	return slices.Clip(variables)
}

func binding(id *syntax.Ident) *resolve.Binding {
	if b, ok := id.Binding.(*resolve.Binding); ok {
		return b
	}
	return &resolve.Binding{}
}

func isBuiltin(id *syntax.Ident) bool { return binding(id).Scope == resolve.Predeclared }

// withMilestones puts a read of None before each statement of the top level.
// A trace sees only the position of the last instruction that has one, and
// "x" * 1000000000 has none before the one that never returns.
func withMilestones(stmts []syntax.Stmt) (marked []syntax.Stmt) {
	for _, s := range stmts {
		marked = append(marked, &syntax.ExprStmt{X: &syntax.Ident{Name: "None", NamePos: syntax.Start(s)}}, s)
		switch s := s.(type) {
		case *syntax.IfStmt:
			s.True, s.False = withMilestones(s.True), withMilestones(s.False)
		case *syntax.ForStmt:
			s.Body = withMilestones(s.Body)
		case *syntax.WhileStmt:
			s.Body = withMilestones(s.Body)
		}
	}
	return marked
}
