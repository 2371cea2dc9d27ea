package port

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// smallSize is the most operators, calls and statements that a function inlined unasked may have.
const smallSize = 24

// function is a declared function or method.
type function struct {
	name  string // with its package: "state.Mem.Copy"
	short string // without: "Mem.Copy"
	pkg   *types.Package
	file  *ast.File
	decl  *ast.FuncDecl

	// Set by check.
	signature *types.Signature // with the receiver as the first parameter
	info      *types.Info
	assigned  map[types.Object]bool // the variables that change after they are declared

	size int // set by measure
}

func newFunction(pkg *types.Package, file *ast.File, decl *ast.FuncDecl) *function {
	short := decl.Name.Name
	if decl.Recv != nil {
		for n := range ast.Preorder(decl.Recv.List[0].Type) {
			if receiver, ok := n.(*ast.Ident); ok {
				short = receiver.Name + "." + short
				break
			}
		}
	}
	return &function{name: pkg.Name() + "." + short, short: short, pkg: pkg, file: file, decl: decl}
}

func (fn *function) marked(directive string) bool {
	return fn.decl.Doc != nil && slices.ContainsFunc(fn.decl.Doc.List, func(c *ast.Comment) bool {
		return c.Text == "//port:"+directive
	})
}

func (fn *function) intrinsic() bool {
	switch fn.short {
	case "Array.At", "Mem.Copy", "Mem.Zero", "B", "Address":
		return true
	}
	return instructions[fn.name] != nil
}

// translated reports whether the body is ever read.
func (fn *function) translated() bool { return !fn.intrinsic() && !fn.marked("host") }

// check type-checks one function. go/types cannot do that, but it can check one expression,
// so the function is recast as a literal.
func (lib *Library) check(fn *function) {
	if fn.signature != nil {
		return
	}
	if fn.decl.Type.TypeParams != nil {
		lib.refuse(fn.decl.Pos(), "the generic function %s is not portable", fn.name)
	}
	literal := &ast.FuncLit{
		Type: &ast.FuncType{Func: fn.decl.Pos(), Params: parameters(fn.decl), Results: fn.decl.Type.Results},
		Body: fn.decl.Body,
	}
	if !fn.translated() {
		literal.Body = &ast.BlockStmt{List: []ast.Stmt{&ast.ForStmt{Body: &ast.BlockStmt{}}}}
	}
	fn.info = &types.Info{
		Types:      map[ast.Expr]types.TypeAndValue{},
		Defs:       map[*ast.Ident]types.Object{},
		Uses:       map[*ast.Ident]types.Object{},
		Selections: map[*ast.SelectorExpr]*types.Selection{},
	}
	if err := types.CheckExpr(lib.files, fn.pkg, fn.file.Name.Pos(), literal, fn.info); err != nil {
		panic("port: " + err.Error())
	}
	fn.signature = fn.info.TypeOf(literal).(*types.Signature)
	fn.assigned = assignedVariables(literal.Body, fn.info)
}

// parameters lists the receiver and the parameters, all with names.
func parameters(decl *ast.FuncDecl) *ast.FieldList {
	fields := slices.Clone(decl.Type.Params.List)
	if decl.Recv != nil {
		fields = slices.Concat(decl.Recv.List, fields)
	}
	for i, field := range fields {
		if field.Names == nil {
			fields[i] = &ast.Field{Names: []*ast.Ident{{NamePos: field.Pos(), Name: "_"}}, Type: field.Type}
		}
	}
	return &ast.FieldList{List: fields}
}

func assignedVariables(body *ast.BlockStmt, info *types.Info) map[types.Object]bool {
	assigned := map[types.Object]bool{}
	note := func(targets ...ast.Expr) {
		for _, target := range targets {
			if name, ok := ast.Unparen(target).(*ast.Ident); ok {
				assigned[info.Uses[name]] = true
			}
		}
	}
	for n := range ast.Preorder(body) {
		switch n := n.(type) {
		case *ast.AssignStmt:
			note(n.Lhs...)
		case *ast.IncDecStmt:
			note(n.X)
		case *ast.RangeStmt:
			note(n.Key)
		}
	}
	return assigned
}

// callee returns the declared function that a call in fn names, or nil.
func (lib *Library) callee(fn *function, call *ast.CallExpr) *function {
	target := ast.Unparen(call.Fun)
	if instance, ok := target.(*ast.IndexExpr); ok {
		target = instance.X
	}
	if selector, ok := target.(*ast.SelectorExpr); ok {
		target = selector.Sel
	}
	name, _ := target.(*ast.Ident)
	if object, ok := fn.info.Uses[name].(*types.Func); ok {
		return lib.byPlace[object.Origin().Pos()]
	}
	return nil
}

// worthInlining reports whether calls of fn are better replaced by its body.
func (lib *Library) worthInlining(fn *function) bool {
	if !fn.translated() || fn.marked("noinline") {
		return false
	}
	return fn.marked("inline") || lib.measure(fn) <= smallSize
}

// measure counts the operators, calls and statements of fn and of what would be inlined into it.
func (lib *Library) measure(fn *function) int {
	if fn.size > 0 {
		return fn.size
	}
	lib.check(fn)
	fn.size = smallSize + 1 // what a recursive call sees
	size := 1
	ast.Inspect(fn.decl.Body, func(n ast.Node) bool {
		if e, ok := n.(ast.Expr); ok && fn.info.Types[e].Value != nil {
			return false
		}
		switch n := n.(type) {
		case *ast.CallExpr:
			if callee := lib.callee(fn, n); callee != nil && lib.worthInlining(callee) {
				size += lib.measure(callee)
			} else if callee != nil {
				size++
			}
		case *ast.BinaryExpr, *ast.AssignStmt, *ast.IncDecStmt, *ast.IfStmt, *ast.CaseClause, *ast.ForStmt, *ast.RangeStmt:
			size++
		}
		return true
	})
	fn.size = size
	return size
}

// returnsEarly reports whether fn has a return that is not its last statement.
func (fn *function) returnsEarly() bool {
	list := fn.decl.Body.List
	for n := range ast.Preorder(fn.decl.Body) {
		if r, ok := n.(*ast.ReturnStmt); ok && r != list[len(list)-1] {
			return true
		}
	}
	return false
}

// mentions reports whether a break or a continue appears anywhere under a node.
func mentions(root ast.Node, keyword token.Token) bool {
	for n := range ast.Preorder(root) {
		if jump, ok := n.(*ast.BranchStmt); ok && jump.Tok == keyword {
			return true
		}
	}
	return false
}
