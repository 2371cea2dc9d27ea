package port

import (
	"go/ast"
	"go/token"

	"github.com/orrery/orrery/internal/engine/codegen/wasm"
)

// cheapWork is the most operations worth doing in vain to save a branch.
const cheapWork = 6

var opposites = map[token.Token]token.Token{
	token.EQL: token.NEQ, token.NEQ: token.EQL,
	token.LSS: token.GEQ, token.GEQ: token.LSS,
	token.GTR: token.LEQ, token.LEQ: token.GTR,
}

// condition pushes whether e equals want.
func (x *frame) condition(e ast.Expr, want bool) {
	if want {
		x.value(e)
		return
	}
	if b, ok := ast.Unparen(e).(*ast.BinaryExpr); ok && !x.isConstant(e) {
		// An ordering of floats has no opposite, because of NaN.
		if op, ok := opposites[b.Op]; ok && (!x.kind(b.X).float() || op == token.EQL || op == token.NEQ) {
			x.value(b.X)
			x.operate(x.kind(b.X), op, b.Y)
			return
		}
	}
	x.value(e)
	x.f.Op(wasm.I32Eqz)
}

func (x *frame) isConstant(e ast.Expr) bool {
	_, known := x.constant(e)
	return known
}

// branch goes to a label if e equals want, without making a value of a short circuit.
func (x *frame) branch(e ast.Expr, want bool, to wasm.Label) {
	if v, known := x.constant(e); known {
		if v == truth(want) {
			x.f.Br(to)
		}
		return
	}
	if not, ok := ast.Unparen(e).(*ast.UnaryExpr); ok && not.Op == token.NOT {
		x.branch(not.X, !want, to)
		return
	}
	switch b := shortCircuit(e); {
	case b == nil:
		x.condition(e, want)
		x.f.BrIf(to)
	case (b.Op == token.LOR) == want:
		x.branch(b.X, want, to)
		x.branch(b.Y, want, to)
	default:
		settled := x.f.Block()
		x.branch(b.X, !want, settled)
		x.branch(b.Y, want, to)
		x.f.End()
	}
}

// shortCircuit returns e if it is an && or an ||, else nil.
func shortCircuit(e ast.Expr) *ast.BinaryExpr {
	if b, ok := ast.Unparen(e).(*ast.BinaryExpr); ok && (b.Op == token.LAND || b.Op == token.LOR) {
		return b
	}
	return nil
}

// logical pushes the value of an && or an ||.
func (x *frame) logical(e *ast.BinaryExpr) {
	x.value(e.X)
	switch cheap := x.work(e.Y) <= cheapWork; {
	case cheap && e.Op == token.LAND:
		x.operate(uint32Kind, token.AND, e.Y)
	case cheap:
		x.operate(uint32Kind, token.OR, e.Y)
	case e.Op == token.LAND:
		x.f.If(wasm.I32)
		x.value(e.Y)
		x.f.Else().I32(0).End()
	default:
		x.f.If(wasm.I32)
		x.f.I32(1).Else()
		x.value(e.Y)
		x.f.End()
	}
}

// work counts the operations in expressions. It is above cheapWork if one of them might trap,
// touch memory, call or be slow, so that it must not be evaluated unasked.
func (x *frame) work(list ...ast.Expr) int {
	total := 0
	for _, e := range list {
		if !x.isConstant(e) {
			total += x.workOf(ast.Unparen(e))
		}
	}
	return total
}

func (x *frame) workOf(e ast.Expr) int {
	switch e := e.(type) {
	case *ast.Ident:
		return 0
	case *ast.UnaryExpr:
		return 1 + x.work(e.X)
	case *ast.BinaryExpr:
		if e.Op != token.QUO && e.Op != token.REM {
			return 1 + x.work(e.X, e.Y)
		}
	case *ast.CallExpr:
		if x.isConversion(e) {
			return 1 + x.work(e.Args...)
		}
		callee := x.lib.callee(x.fn, e)
		if callee != nil && (callee.short == "B" || instructions[callee.name] != nil && callee.name != "math.Sqrt") {
			return 1 + x.work(e.Args...)
		}
	}
	return cheapWork + 1
}

// guard makes assignments to variables take effect only if a local's truth is want.
type guard struct {
	local wasm.Local
	want  bool
}

// set pops into a variable, under the guard if there is one.
func (x *frame) set(variable wasm.Local) {
	switch {
	case x.guard == nil:
	case x.guard.want:
		x.f.Get(variable).Get(x.guard.local).Select()
	default:
		value := x.pool.scratch(x.f.TypeOf(variable))
		x.f.Set(value).Get(variable).Get(value).Get(x.guard.local).Select()
	}
	x.f.Set(variable)
}

// assignBySelect emits an if with no branch if its arms only give cheap values to variables,
// and reports whether they do.
func (x *frame) assignBySelect(s *ast.IfStmt) bool {
	if x.guardedWork(s.Body)+x.guardedWork(s.Else) > cheapWork {
		return false
	}
	x.guard = &guard{x.hold(s.Cond), true}
	x.statement(s.Body, "")
	x.guard.want = false
	x.statement(s.Else, "")
	x.guard = nil
	return true
}

// guardedWork is work for a statement that would run under a guard.
func (x *frame) guardedWork(s ast.Stmt) int {
	switch s := s.(type) {
	case nil:
		return 0
	case *ast.BlockStmt:
		total := 0
		for _, inner := range s.List {
			total += x.guardedWork(inner)
		}
		return total
	case *ast.IncDecStmt:
		return 2 + x.work(s.X)
	case *ast.AssignStmt:
		if s.Tok != token.DEFINE && s.Tok != token.QUO_ASSIGN && s.Tok != token.REM_ASSIGN {
			return 2*len(s.Lhs) + x.work(s.Lhs...) + x.work(s.Rhs...)
		}
	}
	return cheapWork + 1
}

// returnBySelect pushes the result of "if c { return a }; return b" with no branch if a and b
// are cheap, and reports whether the statements have that form.
func (x *frame) returnBySelect(s *ast.IfStmt, next ast.Stmt) bool {
	if s.Init != nil || s.Else != nil || len(s.Body.List) != 1 || x.isConstant(s.Cond) {
		return false
	}
	a, b := soleResult(s.Body.List[0]), soleResult(next)
	if a == nil || b == nil || x.work(a, b) > cheapWork {
		return false
	}
	x.value(a)
	x.value(b)
	x.value(s.Cond)
	x.f.Select()
	return true
}

func soleResult(s ast.Stmt) ast.Expr {
	if r, ok := s.(*ast.ReturnStmt); ok && len(r.Results) == 1 {
		return r.Results[0]
	}
	return nil
}
