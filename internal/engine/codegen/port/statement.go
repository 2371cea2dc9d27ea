package port

import (
	"go/ast"
	"go/token"
	"slices"

	"github.com/orrery/orrery/internal/engine/codegen/wasm"
)

// jump is a loop or a switch, as break and continue see it.
type jump struct {
	name       string
	exit, next wasm.Label // a switch has no next
}

// statement emits s, which may be nil, and whose label is name.
func (x *frame) statement(s ast.Stmt, name string) {
	switch s := s.(type) {
	case nil, *ast.EmptyStmt:
	case *ast.DeclStmt:
		x.declaration(s)
	case *ast.AssignStmt:
		if s.Tok == token.ASSIGN || s.Tok == token.DEFINE {
			x.assign(s.Lhs, s.Rhs)
		} else {
			x.update(s.Lhs[0], s.Tok-token.ADD_ASSIGN+token.ADD, s.Rhs[0])
		}
	case *ast.IncDecStmt:
		x.update(s.X, s.Tok-token.INC+token.ADD, nil)
	case *ast.ExprStmt:
		x.discard(s.X)
	case *ast.LabeledStmt:
		x.statement(s.Stmt, s.Label.Name)
	case *ast.BranchStmt:
		if s.Tok != token.FALLTHROUGH {
			x.f.Br(x.destination(s))
		}
	case *ast.ReturnStmt:
		x.results(s)
		if x.exit == 0 {
			x.f.Return()
		} else {
			x.f.Br(x.exit)
		}
	default:
		x.compound(s, name)
	}
}

// compound emits a statement that has a scope of its own.
func (x *frame) compound(s ast.Stmt, name string) {
	defer x.pool.release(x.pool.mark())
	switch s := s.(type) {
	case *ast.BlockStmt:
		for _, inner := range s.List {
			x.statement(inner, "")
		}
	case *ast.IfStmt:
		x.ifStatement(s)
	case *ast.ForStmt:
		x.forStatement(s, name)
	case *ast.RangeStmt:
		x.rangeStatement(s, name)
	case *ast.SwitchStmt:
		x.switchStatement(s, name)
	default:
		x.refuse(s, "this statement")
	}
}

func (x *frame) destination(s *ast.BranchStmt) wasm.Label {
	for _, j := range slices.Backward(x.jumps) {
		switch {
		case s.Label != nil && s.Label.Name != j.name:
		case s.Tok == token.BREAK:
			return j.exit
		case s.Tok == token.CONTINUE && j.next != 0:
			return j.next
		}
	}
	x.refuse(s, s.Tok.String())
	return 0
}

func (x *frame) ifStatement(s *ast.IfStmt) {
	x.statement(s.Init, "")
	switch v, known := x.constant(s.Cond); {
	case known && v != 0:
		x.statement(s.Body, "")
	case known:
		x.statement(s.Else, "")
	case soleJump(s.Body) != nil:
		x.branch(s.Cond, true, x.destination(soleJump(s.Body)))
		x.statement(s.Else, "")
	case x.assignBySelect(s):
	case shortCircuit(s.Cond) == nil:
		x.value(s.Cond)
		x.f.If()
		x.statement(s.Body, "")
		if s.Else != nil {
			x.f.Else()
			x.statement(s.Else, "")
		}
		x.f.End()
	case s.Else == nil:
		x.branch(s.Cond, false, x.f.Block())
		x.statement(s.Body, "")
		x.f.End()
	default:
		done := x.f.Block()
		x.branch(s.Cond, false, x.f.Block())
		x.statement(s.Body, "")
		x.f.Br(done).End()
		x.statement(s.Else, "")
		x.f.End()
	}
}

// soleJump returns the break or continue that is the whole of a block, or nil.
func soleJump(block *ast.BlockStmt) *ast.BranchStmt {
	if len(block.List) != 1 {
		return nil
	}
	s, _ := block.List[0].(*ast.BranchStmt)
	return s
}

// forStatement tests once before the loop and then at its foot, so that a pass costs one branch.
func (x *frame) forStatement(s *ast.ForStmt, name string) {
	x.statement(s.Init, "")
	exit := x.f.Block()
	if s.Cond != nil {
		x.branch(s.Cond, false, exit)
	}
	top := x.f.Loop()
	x.pass(s.Body, jump{name: name, exit: exit})
	x.statement(s.Post, "")
	if s.Cond != nil {
		x.branch(s.Cond, true, top)
	} else {
		x.f.Br(top)
	}
	x.f.End().End()
}

func (x *frame) rangeStatement(s *ast.RangeStmt, name string) {
	k := x.kind(s.X)
	if k == pointerKind || s.Tok == token.ASSIGN {
		x.refuse(s, "this form of range")
	}
	limit := x.hold(s.X)
	k.push(x.f, 0)
	counter := x.pop(k)
	exit := x.f.Block()
	x.f.Get(counter).Get(limit).Op(k.pick(operators[token.GEQ])).BrIf(exit)
	top := x.f.Loop()
	if key := x.declared(s.Key); key != nil {
		x.f.Get(counter)
		x.variables[key] = binding{local: x.pop(k)}
	}
	x.pass(s.Body, jump{name: name, exit: exit})
	x.f.Get(counter)
	x.applyConstant(k, token.ADD, 1)
	x.f.Tee(counter).Get(limit).Op(k.pick(operators[token.LSS])).BrIf(top).End().End()
}

// pass emits the body of a loop.
func (x *frame) pass(body *ast.BlockStmt, j jump) {
	if mentions(body, token.CONTINUE) {
		j.next = x.f.Block()
		defer x.f.End()
	}
	x.jumps = append(x.jumps, j)
	x.statement(body, "")
	x.jumps = x.jumps[:len(x.jumps)-1]
}

// switchStatement nests a block for each clause, the first innermost. A clause follows its block's end.
func (x *frame) switchStatement(s *ast.SwitchStmt, name string) {
	x.statement(s.Init, "")
	exit := x.f.Block()
	otherwise := exit
	clauses := make([]clause, len(s.Body.List))
	for i, c := range slices.Backward(s.Body.List) {
		clauses[i] = clause{c.(*ast.CaseClause), x.f.Block()}
		if clauses[i].List == nil {
			otherwise = clauses[i].label
		}
	}
	x.dispatch(s.Tag, clauses, otherwise)
	x.jumps = append(x.jumps, jump{name: name, exit: exit})
	for i, c := range clauses {
		x.f.End()
		x.statement(&ast.BlockStmt{List: c.Body}, "")
		if i < len(clauses)-1 && !c.leaves() {
			x.f.Br(exit)
		}
	}
	x.jumps = x.jumps[:len(x.jumps)-1]
	x.f.End()
}

type clause struct {
	*ast.CaseClause
	label wasm.Label
}

// leaves reports whether the clause ends by saying where to go, which a fallthrough does too.
func (c clause) leaves() bool {
	if len(c.Body) > 0 {
		switch c.Body[len(c.Body)-1].(type) {
		case *ast.BranchStmt, *ast.ReturnStmt:
			return true
		}
	}
	return false
}

func (x *frame) dispatch(tag ast.Expr, clauses []clause, otherwise wasm.Label) {
	var held wasm.Local
	if tag != nil {
		held = x.hold(tag)
		if table := x.table(clauses, otherwise); table != nil && x.kind(tag).wasm == wasm.I32 {
			x.f.Get(held).BrTable(table, otherwise)
			return
		}
	}
	for _, c := range clauses {
		for _, e := range c.List {
			if tag == nil {
				x.branch(e, true, c.label)
				continue
			}
			x.f.Get(held)
			x.operate(x.kind(tag), token.EQL, e)
			x.f.BrIf(c.label)
		}
	}
	x.f.Br(otherwise)
}

// table returns a jump table if the cases are small constants and too many to try in turn, else nil.
func (x *frame) table(clauses []clause, otherwise wasm.Label) []wasm.Label {
	const fewestCases, mostEntries = 5, 64
	var table []wasm.Label
	cases := 0
	for _, c := range slices.Backward(clauses) { // so that the first of two equal cases wins
		for _, e := range c.List {
			v, known := x.constant(e)
			if !known || v >= mostEntries {
				return nil
			}
			for len(table) <= int(v) {
				table = append(table, otherwise)
			}
			table[v] = c.label
			cases++
		}
	}
	if cases < fewestCases {
		return nil
	}
	return table
}
