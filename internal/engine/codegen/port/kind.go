package port

import (
	"go/ast"
	"go/types"
	"math"

	"github.com/orrery/orrery/internal/engine/codegen/wasm"
)

// sizes lays out memory. Go on arm64 and on wasm agrees with it.
var sizes = types.SizesFor("gc", "amd64")

// kind says how a scalar is held. A narrow integer is always extended to fill its I32.
type kind struct {
	wasm        wasm.Type
	bits        uint64
	signed      bool
	load, store wasm.Op
}

var (
	byteKind    = kind{wasm.I32, 8, false, wasm.I32Load8U, wasm.I32Store8}
	uint16Kind  = kind{wasm.I32, 16, false, wasm.I32Load16U, wasm.I32Store16}
	uint32Kind  = kind{wasm.I32, 32, false, wasm.I32Load, wasm.I32Store}
	uint64Kind  = kind{wasm.I64, 64, false, wasm.I64Load, wasm.I64Store}
	int64Kind   = kind{wasm.I64, 64, true, wasm.I64Load, wasm.I64Store}
	pointerKind = kind{wasm: wasm.I32, bits: 32}
)

var kinds = map[types.BasicKind]kind{
	types.Bool:    byteKind,
	types.Uint8:   byteKind,
	types.Uint16:  uint16Kind,
	types.Uint32:  uint32Kind,
	types.Uint64:  uint64Kind,
	types.Uint:    uint64Kind,
	types.Uintptr: uint64Kind,
	types.Int8:    {wasm.I32, 8, true, wasm.I32Load8S, wasm.I32Store8},
	types.Int16:   {wasm.I32, 16, true, wasm.I32Load16S, wasm.I32Store16},
	types.Int32:   {wasm.I32, 32, true, wasm.I32Load, wasm.I32Store},
	types.Int64:   int64Kind,
	types.Int:     int64Kind,
	types.Float32: {wasm.F32, 32, true, wasm.F32Load, wasm.F32Store},
	types.Float64: {wasm.F64, 64, true, wasm.F64Load, wasm.F64Store},
}

func (lib *Library) kindOf(at ast.Node, t types.Type) kind {
	k, ok := scalarKind(t)
	if !ok {
		lib.refuse(at.Pos(), "a value of type %s is not portable", t)
	}
	return k
}

func scalarKind(t types.Type) (kind, bool) {
	switch t := types.Default(t).Underlying().(type) {
	case *types.Pointer:
		return pointerKind, true
	case *types.Basic:
		k, ok := kinds[t.Kind()]
		return k, ok
	}
	return kind{}, false
}

// erased reports whether t is Mem, which has no value in WebAssembly.
func erased(t types.Type) bool {
	named, ok := types.Unalias(pointee(t)).(*types.Named)
	return ok && named.Obj().Name() == "Mem"
}

// aggregate reports whether values of t live only in memory.
func aggregate(t types.Type) bool {
	switch t.Underlying().(type) {
	case *types.Struct, *types.Array:
		return !erased(t)
	}
	return false
}

// pointee returns what t points to, or t itself if it is not a pointer.
func pointee(t types.Type) types.Type {
	if p, ok := t.Underlying().(*types.Pointer); ok {
		return p.Elem()
	}
	return t
}

func isPointer(t types.Type) bool { return pointee(t) != t }

func (k kind) float() bool { return k.wasm == wasm.F32 || k.wasm == wasm.F64 }

// wrap brings an integer into the range of k, extended to 64 bits.
func (k kind) wrap(v uint64) uint64 {
	spare := 64 - k.bits
	if k.signed {
		return uint64(int64(v<<spare) >> spare)
	}
	return v << spare >> spare
}

// push emits a constant: an integer extended to 64 bits, or the bits of a float64.
func (k kind) push(f *wasm.Func, v uint64) {
	switch k.wasm {
	case wasm.I32:
		f.U32(uint32(v))
	case wasm.I64:
		f.U64(v)
	case wasm.F32:
		f.F32(float32(math.Float64frombits(v)))
	default:
		f.F64(math.Float64frombits(v))
	}
}

// one returns 1 as push takes it.
func (k kind) one() uint64 {
	if k.float() {
		return math.Float64bits(1)
	}
	return 1
}

// narrow is wrap for the value on the stack.
func (k kind) narrow(f *wasm.Func) {
	switch {
	case k.bits >= 32:
	case !k.signed:
		f.U32(1<<k.bits - 1).Op(wasm.I32And)
	case k.bits == 8:
		f.Op(wasm.I32Extend8S)
	default:
		f.Op(wasm.I32Extend16S)
	}
}

// variants holds one operation for int32, uint32, int64, uint64, float32 and float64.
type variants [6]wasm.Op

func (k kind) pick(v variants) wasm.Op {
	switch {
	case k.wasm == wasm.F32:
		return v[4]
	case k.wasm == wasm.F64:
		return v[5]
	case k.wasm == wasm.I32 && k.signed:
		return v[0]
	case k.wasm == wasm.I32:
		return v[1]
	case k.signed:
		return v[2]
	}
	return v[3]
}

var (
	toFloat32   = variants{wasm.F32ConvertI32S, wasm.F32ConvertI32U, wasm.F32ConvertI64S, wasm.F32ConvertI64U, 0, wasm.F32DemoteF64}
	toFloat64   = variants{wasm.F64ConvertI32S, wasm.F64ConvertI32U, wasm.F64ConvertI64S, wasm.F64ConvertI64U, wasm.F64PromoteF32}
	fromFloat32 = variants{wasm.I32TruncSatF32S, wasm.I32TruncSatF32U, wasm.I64TruncSatF32S, wasm.I64TruncSatF32U}
	fromFloat64 = variants{wasm.I32TruncSatF64S, wasm.I32TruncSatF64U, wasm.I64TruncSatF64S, wasm.I64TruncSatF64U}
	toWide      = variants{wasm.I64ExtendI32S, wasm.I64ExtendI32U}
)

// convert turns the value on the stack from kind k into another.
func (k kind) convert(f *wasm.Func, to kind) {
	switch {
	case k.wasm == to.wasm:
	case to.wasm == wasm.F32:
		f.Op(k.pick(toFloat32))
	case to.wasm == wasm.F64:
		f.Op(k.pick(toFloat64))
	case k.wasm == wasm.F32:
		f.Op(to.pick(fromFloat32))
	case k.wasm == wasm.F64:
		f.Op(to.pick(fromFloat64))
	case to.wasm == wasm.I64:
		f.Op(k.pick(toWide))
	default:
		f.Op(wasm.I32WrapI64)
	}
	if k != to {
		to.narrow(f)
	}
}
