package port

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/orrery/orrery/internal/engine/codegen/wasm"
)

// call emits a conversion, a built-in or a call, and leaves its results on the stack.
func (x *frame) call(e *ast.CallExpr) {
	switch callee := x.lib.callee(x.fn, e); {
	case x.isConversion(e):
		x.value(e.Args[0])
		x.kind(e.Args[0]).convert(x.f, x.kind(e))
	case x.info.Types[e.Fun].IsBuiltin():
		x.builtin(e)
	case callee == nil:
		x.refuse(e, "a call of "+types.ExprString(e.Fun))
	case callee.short == "Array.At":
		x.addOffset(x.pointer(e))
	case x.inlines(callee):
		inner := x.newFrame(x.f, callee, x)
		x.arguments(e, inner)
		inner.expand()
	default:
		x.arguments(e, nil)
		x.emit(x.f, callee, false)
	}
}

func (x *frame) isConversion(e *ast.CallExpr) bool { return x.info.Types[e.Fun].IsType() }

func (x *frame) inlines(callee *function) bool {
	for outer := x; outer != nil; outer = outer.caller {
		if outer.fn == callee {
			return false
		}
	}
	return x.f.Branches() < branchBudget && x.lib.worthInlining(callee)
}

// arguments pushes the receiver and the arguments. If the callee is to be inlined as inner,
// constants and the offsets of pointers go straight to the parameters that never change.
func (x *frame) arguments(e *ast.CallExpr, inner *frame) {
	fixed := func(i int) *types.Var {
		if inner == nil || inner.fn.assigned[inner.fn.signature.Params().At(i)] {
			return nil
		}
		return inner.fn.signature.Params().At(i)
	}
	passOffset := func(param *types.Var, offset uint32) {
		if param == nil {
			x.addOffset(offset)
		} else {
			inner.variables[param] = binding{offset: offset}
		}
	}
	first := 0
	if method := x.method(e); method != nil {
		passOffset(fixed(0), x.receiver(method))
		first = 1
	}
	for i, arg := range e.Args {
		param, t := fixed(first+i), x.info.TypeOf(arg)
		if v, known := x.constant(arg); known && param != nil {
			inner.variables[param] = binding{known: true, value: v}
		} else if isPointer(t) && !erased(t) {
			passOffset(param, x.pointer(arg))
		} else {
			x.value(arg)
		}
	}
}

// method returns the selector of a call such as a.b(), or nil if the call has no receiver.
func (x *frame) method(e *ast.CallExpr) *ast.SelectorExpr {
	selector, _ := ast.Unparen(e.Fun).(*ast.SelectorExpr)
	if s := x.info.Selections[selector]; s != nil && s.Kind() == types.MethodVal {
		return selector
	}
	return nil
}

// receiver pushes a method's receiver, taking its address or following it as Go does.
// If it is a pointer, the result is still to be added to it.
func (x *frame) receiver(method *ast.SelectorExpr) (offset uint32) {
	selection := x.info.Selections[method]
	wanted := selection.Obj().(*types.Func).Signature().Recv().Type()
	embedded := selection.Index()[:len(selection.Index())-1]
	if erased(wanted) || !isPointer(wanted) && !isPointer(selection.Recv()) && len(embedded) == 0 {
		x.value(method.X)
		return 0
	}
	offset = x.field(method.X, embedded)
	if isPointer(wanted) {
		return offset
	}
	x.f.Mem(x.storedKind(method, wanted).load, offset)
	return 0
}

func (x *frame) builtin(e *ast.CallExpr) {
	switch name := types.ExprString(ast.Unparen(e.Fun)); name {
	case "min":
		x.extreme(e, token.LSS, variants{4: wasm.F32Min, 5: wasm.F64Min})
	case "max":
		x.extreme(e, token.GTR, variants{4: wasm.F32Max, 5: wasm.F64Max})
	case "panic":
		x.f.Op(wasm.Unreachable)
	default:
		x.refuse(e, name)
	}
}

func (x *frame) extreme(e *ast.CallExpr, better token.Token, floats variants) {
	k := x.kind(e)
	x.value(e.Args[0])
	for _, arg := range e.Args[1:] {
		x.value(arg)
		if k.float() {
			x.f.Op(k.pick(floats))
			continue
		}
		b, a := x.pop(k), x.pop(k)
		x.f.Get(a).Get(b).Get(a).Get(b).Op(k.pick(operators[better])).Select()
	}
}
