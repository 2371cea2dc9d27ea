package ir

import (
	"errors"
	"fmt"
	"maps"
	"slices"
)

// A shape lists the keys that a sort of node must have, and those that it may.
type shape struct {
	must, may []string
	args      int // how many Args exactly, where that is fixed
}

var (
	justName = shape{must: []string{"name"}}
	anyArgs  = shape{may: []string{"args"}}

	exprShapes = map[Op]shape{
		OpLiteral: {must: []string{"value"}},
		OpLocal:   justName, OpParam: justName, OpInput: justName, OpKind: justName,
		OpState: justName, OpResource: justName, OpFunc: justName, OpBuiltin: justName,
		OpAttr:   {must: []string{"name", "args"}, args: 1},
		OpIndex:  {must: []string{"args"}, args: 2},
		OpCall:   {must: []string{"args"}, may: []string{"named"}},
		OpUnary:  {must: []string{"name", "args"}, args: 1},
		OpBinary: {must: []string{"name", "args"}, args: 2},
		OpCond:   {must: []string{"args"}, args: 3},
		OpList:   anyArgs, OpTuple: anyArgs, OpDict: anyArgs,
		OpEach:   {must: []string{"args", "clauses"}, args: 1},
		OpLambda: {must: []string{"args"}, may: []string{"named"}, args: 1},
	}
	stmtShapes = map[Verb]shape{
		DoAssign: {must: []string{"target", "value"}, may: []string{"operator"}},
		DoEval:   {must: []string{"value"}},
		DoIf:     {must: []string{"value"}, may: []string{"body", "else"}},
		DoFor:    {must: []string{"target", "value"}, may: []string{"body"}},
		DoWhile:  {must: []string{"value"}, may: []string{"body"}},
		DoReturn: {may: []string{"value"}},
		DoBreak:  {}, DoContinue: {}, DoPass: {},
	}

	unaryOperators  = []string{"-", "+", "~", "not"}
	arithmetic      = []string{"+", "-", "*", "/", "//", "%", "&", "|", "^", "<<", ">>"}
	binaryOperators = slices.Concat(arithmetic, []string{"==", "!=", "<", "<=", ">", ">=", "and", "or", "in", "not in"})
)

// A part is a key, and whether a node has it.
type part struct {
	key string
	has bool
}

func (s shape) check(sort string, parts ...part) error {
	for _, p := range parts {
		switch must := slices.Contains(s.must, p.key); {
		case must && !p.has:
			return fmt.Errorf("%q needs %q", sort, p.key)
		case p.has && !must && !slices.Contains(s.may, p.key):
			return fmt.Errorf("%q takes no %q", sort, p.key)
		}
	}
	return nil
}

func checkExpr(e *Expr) error {
	s, known := exprShapes[e.Op]
	if !known {
		return oneOf("op", e.Op, slices.Sorted(maps.Keys(exprShapes))...)
	}
	err := s.check(string(e.Op), part{"name", e.Name != ""}, part{"value", e.Value != nil},
		part{"args", len(e.Args) > 0}, part{"named", len(e.Named) > 0}, part{"clauses", len(e.Clauses) > 0})
	switch {
	case err != nil:
		return err
	case s.args > 0 && len(e.Args) != s.args:
		return fmt.Errorf("%q takes %d args, not %d", e.Op, s.args, len(e.Args))
	case e.Op == OpUnary:
		return oneOf("unary operator", e.Name, unaryOperators...)
	case e.Op == OpBinary:
		return oneOf("binary operator", e.Name, binaryOperators...)
	case e.Op == OpCall:
		return checkGiven("keyword argument", e.Named)
	case e.Op == OpDict && len(e.Args)%2 != 0:
		return errors.New(`the last key of this "dict" has no value`)
	case e.Op == OpEach && e.Clauses[0].Target == nil:
		return errors.New(`the first clause of "each" needs a target`)
	}
	return nil
}

func checkStmt(s *Stmt) error {
	form, known := stmtShapes[s.Do]
	if !known {
		return oneOf("verb", s.Do, slices.Sorted(maps.Keys(stmtShapes))...)
	}
	err := form.check(string(s.Do), part{"target", s.Target != nil}, part{"operator", s.Operator != ""},
		part{"value", s.Value != nil}, part{"body", len(s.Body) > 0}, part{"else", len(s.Else) > 0})
	if err == nil && s.Operator != "" {
		err = oneOf("operator", s.Operator, arithmetic...)
	}
	if err != nil {
		return err
	}
	return checkTarget(s.Target)
}

func checkTarget(target *Expr) error {
	if target == nil {
		return nil
	}
	switch target.Op {
	case OpLocal, OpAttr, OpIndex:
		return nil
	case OpTuple:
		for _, item := range target.Args {
			if err := checkTarget(item); err != nil {
				return err
			}
		}
		return nil
	}
	return fmt.Errorf("a target must be a local, an attr, an index or a tuple of those, not %q", target.Op)
}
