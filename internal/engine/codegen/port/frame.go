package port

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/orrery/orrery/internal/engine/codegen/wasm"
)

// frame translates one function's body once, as a function of its own or inlined into another.
// It uses locals freely: moving a value through one costs nothing in machine code.
type frame struct {
	*Linker
	f         *wasm.Func
	fn        *function
	info      *types.Info
	caller    *frame // the frame that this one is inlined into, if any
	pool      *locals
	variables map[types.Object]binding
	exit      wasm.Label // where a return goes; zero if it leaves f
	jumps     []jump     // the enclosing loops and switches, innermost last
	guard     *guard     // set while the arm of an if is turned into selects
}

// binding says where a variable's value is. Only one that never changes has an offset or is known.
type binding struct {
	local  wasm.Local
	offset uint32 // still to be added to a pointer, so that it can fold into loads and stores
	known  bool
	value  uint64 // if known, as kind.push takes it
}

func (l *Linker) newFrame(f *wasm.Func, fn *function, caller *frame) *frame {
	l.lib.check(fn)
	return &frame{
		Linker: l, f: f, fn: fn, info: fn.info, caller: caller,
		pool: l.localsOf(f), variables: map[types.Object]binding{},
	}
}

// expand inlines the body. The arguments that are not already known are on the stack.
func (x *frame) expand() {
	defer x.pool.release(x.pool.mark())
	for _, param := range slices.Backward(slices.Collect(x.fn.signature.Params().Variables())) {
		if b := x.variables[param]; !b.known && !erased(param.Type()) {
			b.local = x.pop(x.lib.kindOf(x.fn.decl, param.Type()))
			x.variables[param] = b
		}
	}
	if !x.fn.returnsEarly() {
		x.body()
		return
	}
	x.exit = x.f.Block(x.valueTypes(x.fn, x.fn.signature.Results())...)
	x.body()
	x.f.End()
}

// body emits the statements, and leaves the results on the stack.
func (x *frame) body() {
	results := x.fn.signature.Results()
	for result := range results.Variables() {
		if result.Name() != "" {
			x.declareZero(x.fn.decl, result)
		}
	}
	if !x.tail(x.fn.decl.Body.List) && results.Len() > 0 {
		x.f.Op(wasm.Unreachable)
	}
}

// tail emits statements that end the function, and reports whether they left results on the stack.
func (x *frame) tail(list []ast.Stmt) bool {
	for i, s := range list {
		switch s := s.(type) {
		case *ast.ReturnStmt:
			x.results(s)
			return true
		case *ast.IfStmt:
			if v, known := x.constant(s.Cond); known && v != 0 && s.Init == nil && s.Else == nil {
				return x.tail(slices.Concat(s.Body.List, list[i+1:]))
			}
			if i == len(list)-2 && x.returnBySelect(s, list[i+1]) {
				return true
			}
		}
		x.statement(s, "")
	}
	return false
}

func (x *frame) results(s *ast.ReturnStmt) {
	for _, e := range s.Results {
		x.value(e)
	}
	if len(s.Results) == 0 {
		for result := range x.fn.signature.Results().Variables() {
			x.f.Get(x.variables[result].local)
		}
	}
}

func (x *frame) declareZero(at ast.Node, v types.Object) {
	k := x.lib.kindOf(at, v.Type())
	k.push(x.f, 0)
	x.variables[v] = binding{local: x.pop(k)}
}

// variable returns the binding of the local variable that a name stands for.
func (x *frame) variable(name *ast.Ident) binding {
	b, ok := x.variables[x.info.ObjectOf(name)]
	if !ok {
		x.refuse(name, name.Name+", which is not a local variable or a constant,")
	}
	return b
}

// pop moves the top of the stack into a borrowed local.
func (x *frame) pop(k kind) wasm.Local {
	local := x.pool.borrow(k.wasm)
	x.f.Set(local)
	return local
}

// hold evaluates an expression into a borrowed local.
func (x *frame) hold(e ast.Expr) wasm.Local {
	x.value(e)
	return x.pop(x.kind(e))
}

func (x *frame) kind(e ast.Expr) kind { return x.lib.kindOf(e, x.info.TypeOf(e)) }

func (x *frame) refuse(at ast.Node, what string) { x.lib.refuse(at.Pos(), "%s is not portable", what) }
