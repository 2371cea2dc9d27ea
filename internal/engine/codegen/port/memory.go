package port

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/orrery/orrery/internal/engine/codegen/wasm"
)

const (
	// bulkBytes is the size above which memory.copy and memory.fill beat loads and stores.
	bulkBytes = 128
	// nearBytes bounds a constant index that folds into a static offset. A larger one may be
	// meant to wrap around, which an offset does not.
	nearBytes = 1 << 20
)

// place pushes the address of something in memory, short of the offset that it returns.
func (x *frame) place(e ast.Expr) (offset uint32) {
	switch e := ast.Unparen(e).(type) {
	case *ast.StarExpr:
		return x.pointer(e.X)
	case *ast.IndexExpr:
		if array, ok := pointee(x.info.TypeOf(e.X)).Underlying().(*types.Array); ok {
			return x.field(e.X, nil) + x.index(e.Index, array.Elem())
		}
	case *ast.SelectorExpr:
		if s := x.info.Selections[e]; s != nil && s.Kind() == types.FieldVal && !erased(s.Recv()) {
			return x.field(e.X, s.Index())
		}
	}
	x.refuse(e, types.ExprString(e)+", which is not reached through a pointer,")
	return 0
}

// pointer pushes a value, short of the offset that it returns, which is 0 unless it is a pointer.
func (x *frame) pointer(e ast.Expr) (offset uint32) {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		b := x.variable(e)
		x.f.Get(b.local)
		return b.offset
	case *ast.UnaryExpr:
		return x.place(e.X)
	case *ast.CallExpr:
		if address, ok := x.fixedAddress(e); ok {
			x.f.Get(x.f.Zero())
			return address
		}
		if callee := x.lib.callee(x.fn, e); callee != nil && callee.short == "Array.At" {
			x.receiver(x.method(e))
			x.value(e.Args[0])
			return x.index(e.Args[1], pointee(x.info.TypeOf(e)))
		}
	}
	x.value(e)
	return 0
}

// fixedAddress finds a pointer that is a constant: Array.At of constants, or a call with no
// operands that only returns one. Those share one base, whose bounds are then checked once.
func (x *frame) fixedAddress(e *ast.CallExpr) (uint32, bool) {
	callee, method := x.lib.callee(x.fn, e), x.method(e)
	if callee == nil || method == nil {
		return 0, false
	}
	if callee.short == "Array.At" {
		base, baseKnown := x.constant(method.X)
		index, indexKnown := x.constant(e.Args[1])
		return uint32(base), baseKnown && indexKnown && index == 0
	}
	if !callee.translated() || len(e.Args) > 0 || !erased(x.info.TypeOf(method.X)) || len(callee.decl.Body.List) != 1 {
		return 0, false
	}
	if only, ok := callee.decl.Body.List[0].(*ast.ReturnStmt); ok && len(only.Results) == 1 {
		if inner, ok := only.Results[0].(*ast.CallExpr); ok {
			x.lib.check(callee)
			return x.newFrame(x.f, callee, x).fixedAddress(inner)
		}
	}
	return 0, false
}

// field is place for a path of fields from a struct or from a pointer to one.
func (x *frame) field(e ast.Expr, path []int) (offset uint32) {
	t := x.info.TypeOf(e)
	if isPointer(t) {
		offset = x.pointer(e)
		x.touchEnd(offset, pointee(t))
	} else {
		offset = x.place(e)
	}
	t = pointee(t)
	for _, i := range path {
		part := x.lib.parts(t)[i]
		offset, t = offset+part.offset, part.typ
		if isPointer(t) {
			x.refuse(e, "a pointer held in memory")
		}
	}
	return offset
}

// touchEnd reads the last byte of the value whose address is on the stack. wazero drops the
// read but keeps its check of bounds, which then covers every field.
func (x *frame) touchEnd(offset uint32, t types.Type) {
	address := x.pop(pointerKind)
	x.f.Get(address).Mem(wasm.I32Load8U, offset+uint32(max(sizes.Sizeof(t), 1))-1).Op(wasm.Drop).Get(address)
}

// index moves the address on the stack on by some elements, short of the offset that it returns.
func (x *frame) index(i ast.Expr, element types.Type) (offset uint32) {
	size := uint64(sizes.Sizeof(element))
	if v, known := x.constant(i); known && v < nearBytes && v*size < nearBytes {
		return uint32(v * size)
	}
	x.value(i)
	x.kind(i).convert(x.f, uint32Kind)
	x.applyConstant(uint32Kind, token.MUL, size)
	x.f.Op(wasm.I32Add)
	return 0
}

func (x *frame) addOffset(offset uint32) { x.applyConstant(uint32Kind, token.ADD, uint64(offset)) }

// storedKind is the kind of a scalar in memory. Natively a pointer there would be 64 bits and absolute.
func (x *frame) storedKind(at ast.Node, t types.Type) kind {
	if isPointer(t) {
		x.refuse(at, "a pointer held in memory")
	}
	return x.lib.kindOf(at, t)
}

// part is a field of a struct or an element of an array.
type part struct {
	name   string
	offset uint32
	typ    types.Type
}

func (lib *Library) parts(t types.Type) []part {
	list, cached := lib.layouts[t]
	if cached {
		return list
	}
	switch t := t.Underlying().(type) {
	case *types.Struct:
		for i, offset := range sizes.Offsetsof(slices.Collect(t.Fields())) {
			list = append(list, part{t.Field(i).Name(), uint32(offset), t.Field(i).Type()})
		}
	case *types.Array:
		for i := range t.Len() {
			list = append(list, part{offset: uint32(i * sizes.Sizeof(t.Elem())), typ: t.Elem()})
		}
	}
	lib.layouts[t] = list
	return list
}

// piece is some of a value that has been worked out and is yet to be stored.
type piece struct {
	offset uint32
	kind   kind
	local  wasm.Local
	zeros  uint32 // if not 0, the piece is so many zero bytes instead
}

// words cuts so many bytes into the fewest integers.
func words(bytes uint32) []piece {
	var list []piece
	at := uint32(0)
	for _, k := range []kind{uint64Kind, uint32Kind, uint16Kind, byteKind} {
		for size := uint32(k.bits / 8); at+size <= bytes; at += size {
			list = append(list, piece{offset: at, kind: k})
		}
	}
	return list
}

// pieces evaluates a scalar, a struct or an array into borrowed locals.
func (x *frame) pieces(e ast.Expr) []piece {
	t := x.info.TypeOf(e)
	if !aggregate(t) {
		return []piece{{kind: x.kind(e), local: x.hold(e)}}
	}
	if literal, ok := ast.Unparen(e).(*ast.CompositeLit); ok {
		return x.literal(literal)
	}
	offset := x.place(e)
	address := x.pop(pointerKind)
	list := words(uint32(sizes.Sizeof(t)))
	for i, p := range slices.Backward(list) { // the highest first: its bounds check covers the rest
		x.f.Get(address).Mem(p.kind.load, offset+p.offset)
		list[i].local = x.pop(p.kind)
	}
	return list
}

func (x *frame) literal(e *ast.CompositeLit) []piece {
	all := x.lib.parts(x.info.TypeOf(e))
	given := make([][]piece, len(all))
	i := 0
	for _, element := range e.Elts {
		if pair, ok := element.(*ast.KeyValueExpr); ok {
			element = pair.Value
			if at, known := x.constant(pair.Key); known {
				i = int(at)
			} else {
				i = slices.IndexFunc(all, func(p part) bool { return p.name == types.ExprString(pair.Key) })
			}
		}
		if isPointer(all[i].typ) {
			x.refuse(element, "a pointer held in memory")
		}
		given[i] = x.pieces(element)
		i++
	}
	var list []piece
	for i, part := range all {
		if size := uint32(sizes.Sizeof(part.typ)); given[i] == nil && size > 0 {
			given[i] = []piece{{zeros: size}}
		}
		for _, p := range given[i] {
			p.offset += part.offset
			if last := len(list) - 1; last >= 0 && p.zeros > 0 && list[last].zeros > 0 {
				list[last].zeros = p.offset + p.zeros - list[last].offset
			} else {
				list = append(list, p)
			}
		}
	}
	return list
}

// store writes pieces at an address, the highest first.
func (x *frame) store(address wasm.Local, offset uint32, list []piece) {
	for _, p := range slices.Backward(list) {
		at := offset + p.offset
		switch {
		case p.zeros == 0:
			x.f.Get(address).Get(p.local).Mem(p.kind.store, at)
		case p.zeros > bulkBytes:
			x.f.Get(address)
			x.addOffset(at)
			x.f.I32(0).U32(p.zeros).MemoryFill()
		default:
			for _, word := range slices.Backward(words(p.zeros)) {
				word.kind.push(x.f.Get(address), 0)
				x.f.Mem(word.kind.store, at+word.offset)
			}
		}
	}
}

// copyInBulk assigns one large struct or array in memory to another, and reports whether they are such.
func (x *frame) copyInBulk(to, from ast.Expr) bool {
	t := x.info.TypeOf(from)
	if _, literal := ast.Unparen(from).(*ast.CompositeLit); literal || !aggregate(t) || sizes.Sizeof(t) <= bulkBytes {
		return false
	}
	x.addOffset(x.place(to))
	x.addOffset(x.place(from))
	x.f.U32(uint32(sizes.Sizeof(t))).MemoryCopy()
	return true
}
