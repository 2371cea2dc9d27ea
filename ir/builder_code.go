package ir

import (
	"fmt"
	"reflect"
	"slices"
)

// Of returns a Go value as an expression. Nil, a bool, a number, a string or a
// [Value] is a literal, and a slice is a list. A pointer to a [Param], [Input],
// [Kind], [State], [Resource] or [Func] is a reference to it. An expression is
// itself. Anything else gives a node that [Model.Validate] refuses.
func Of(x any) *Expr {
	switch x := x.(type) {
	case *Expr:
		return x
	case nil:
		return Of(Value{})
	case Value:
		return &Expr{Op: OpLiteral, Value: &x}
	case *Param:
		return &Expr{Op: OpParam, Name: x.Name}
	case *Input:
		return &Expr{Op: OpInput, Name: x.Name}
	case *Kind:
		return &Expr{Op: OpKind, Name: x.Name}
	case *State:
		return &Expr{Op: OpState, Name: x.Name}
	case *Resource:
		return &Expr{Op: OpResource, Name: x.Name}
	case *Func:
		return &Expr{Op: OpFunc, Name: x.Name}
	}
	return ofPlain(reflect.ValueOf(x))
}

func ofPlain(v reflect.Value) *Expr {
	switch {
	case v.Kind() == reflect.Bool:
		return Of(Bool(v.Bool()))
	case v.Kind() == reflect.String:
		return Of(Text(v.String()))
	case v.CanInt():
		return Of(Int(v.Int()))
	case v.CanUint():
		return Of(Int(int64(v.Uint()))) // wraps, as the language's integers do
	case v.CanFloat():
		return Of(Float(v.Float()))
	case v.Kind() == reflect.Slice || v.Kind() == reflect.Array:
		list := List()
		for i := range v.Len() {
			list.Args = append(list.Args, Of(v.Index(i).Interface()))
		}
		return list
	}
	return &Expr{Op: Op(fmt.Sprintf("Go's %s", v.Type()))}
}

func node(op Op, name string, args ...any) *Expr {
	e := &Expr{Op: op, Name: name}
	for _, arg := range args {
		e.Args = append(e.Args, Of(arg))
	}
	return e
}

func bare(names []string) []Named {
	var list []Named
	for _, name := range names {
		list = append(list, Named{Name: name})
	}
	return list
}

// Key returns a keyword argument, or an option of a space.
func Key(name string, value any) Named { return Named{name, Of(value)} }

// Local is a local variable, or a parameter of the function.
func Local(name string) *Expr { return node(OpLocal, name) }

// Builtin is a call of the language as a value, as in key = abs.
func Builtin(name string) *Expr { return node(OpBuiltin, name) }

// Call is a call of the language, such as len or vec.
func Call(name string, args ...any) *Expr { return Builtin(name).Call(args...) }

// List is [items...].
func List(items ...any) *Expr { return node(OpList, "", items...) }

// Tuple is (items...).
func Tuple(items ...any) *Expr { return node(OpTuple, "", items...) }

// Dict is a constant table, given as key, value, key, value...
func Dict(pairs ...any) *Expr { return node(OpDict, "", pairs...) }

// Cond is yes if test else no.
func Cond(test, yes, no any) *Expr { return node(OpCond, "", test, yes, no) }

// Unary is op x, for an operator of [OpUnary].
func Unary(op string, x any) *Expr { return node(OpUnary, op, x) }

// Binary is x op y, for an operator of [OpBinary].
func Binary(x any, op string, y any) *Expr { return node(OpBinary, op, x, y) }

// Lambda is lambda params...: body.
func Lambda(body any, params ...string) *Expr {
	return &Expr{Op: OpLambda, Args: []*Expr{Of(body)}, Named: bare(params)}
}

// Each is [item for target in list]. [Expr.For] and [Expr.If] add clauses.
func Each(item any, target *Expr, list any) *Expr { return node(OpEach, "", item).For(target, list) }

// For returns the comprehension e with "for target in list" added.
func (e *Expr) For(target *Expr, list any) *Expr {
	longer := *e
	longer.Clauses = append(slices.Clip(e.Clauses), Clause{target, Of(list)})
	return &longer
}

// If returns the comprehension e with "if test" added.
func (e *Expr) If(test any) *Expr { return e.For(nil, test) }

// Attr is e.name.
func (e *Expr) Attr(name string) *Expr { return node(OpAttr, name, e) }

// Index is e[i].
func (e *Expr) Index(i any) *Expr { return node(OpIndex, "", e, i) }

// Call is e(args...). An argument made by [Key] is passed by its name.
func (e *Expr) Call(args ...any) *Expr {
	call := node(OpCall, "", e)
	for _, arg := range args {
		if named, ok := arg.(Named); ok {
			call.Named = append(call.Named, named)
		} else {
			call.Args = append(call.Args, Of(arg))
		}
	}
	return call
}

// Method is e.name(args...).
func (e *Expr) Method(name string, args ...any) *Expr { return e.Attr(name).Call(args...) }

// Add is e + y.
func (e *Expr) Add(y any) *Expr { return Binary(e, "+", y) }

// Sub is e - y.
func (e *Expr) Sub(y any) *Expr { return Binary(e, "-", y) }

// Mul is e * y.
func (e *Expr) Mul(y any) *Expr { return Binary(e, "*", y) }

// Div is e / y.
func (e *Expr) Div(y any) *Expr { return Binary(e, "/", y) }

// Eq is e == y.
func (e *Expr) Eq(y any) *Expr { return Binary(e, "==", y) }

// And is e and y.
func (e *Expr) And(y any) *Expr { return Binary(e, "and", y) }

// Or is e or y.
func (e *Expr) Or(y any) *Expr { return Binary(e, "or", y) }

// In is e in (items...).
func (e *Expr) In(items ...any) *Expr { return Binary(e, "in", Tuple(items...)) }

// Assign is target = value.
func Assign(target *Expr, value any) *Stmt { return Update(target, "", value) }

// Update is target op= value.
func Update(target *Expr, op string, value any) *Stmt {
	return &Stmt{Do: DoAssign, Target: target, Operator: op, Value: Of(value)}
}

// Eval is a call made for its effect.
func Eval(call *Expr) *Stmt { return &Stmt{Do: DoEval, Value: call} }

// If is if test: body. [Stmt.Otherwise] adds the else.
func If(test any, body ...*Stmt) *Stmt { return &Stmt{Do: DoIf, Value: Of(test), Body: body} }

// Otherwise returns the if statement s with an else.
func (s *Stmt) Otherwise(body ...*Stmt) *Stmt {
	both := *s
	both.Else = body
	return &both
}

// For is for target in list: body.
func For(target *Expr, list any, body ...*Stmt) *Stmt {
	return &Stmt{Do: DoFor, Target: target, Value: Of(list), Body: body}
}

// While is while test: body.
func While(test any, body ...*Stmt) *Stmt { return &Stmt{Do: DoWhile, Value: Of(test), Body: body} }

// Return is return value.
func Return(value any) *Stmt { return &Stmt{Do: DoReturn, Value: Of(value)} }

// Do is a statement of one word: break, continue, pass or a bare return.
func Do(verb Verb) *Stmt { return &Stmt{Do: verb} }
