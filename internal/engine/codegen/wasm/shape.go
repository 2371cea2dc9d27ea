package wasm

import "strings"

// shape says which immediates follow an opcode.
type shape int

const (
	forbidden shape = iota
	plain
	blockType
	index
	indexTable
	integer
	fourBytes
	eightBytes
	sixteenBytes
	memory
	memoryAndLane
	oneLane
	oneMemoryIndex
	twoMemoryIndexes
)

// shapes lists every instruction that a module may hold. The first range that matches counts.
var shapes = []struct {
	first, last Op
	shape       shape
}{
	{I32Eqz, I64Extend32S, plain},
	{I32Load, I64Store32, memory},
	{Unreachable, Nop, plain},
	{Block, If, blockType},
	{Else, Else, plain},
	{End, End, plain},
	{Br, BrIf, index},
	{BrTable, BrTable, indexTable},
	{Return, Return, plain},
	{Call, Call, index},
	{Drop, Select, plain},
	{LocalGet, LocalTee, index},
	{I32Const, I64Const, integer},
	{F32Const, F32Const, fourBytes},
	{F64Const, F64Const, eightBytes},
	{I32TruncSatF32S, I64TruncSatF64U, plain},
	{MemoryCopy, MemoryCopy, twoMemoryIndexes},
	{MemoryFill, MemoryFill, oneMemoryIndex},
	{V128Load, V128Store, memory},
	{V128Const, I8x16Shuffle, sixteenBytes},
	{I8x16ExtractLaneS, F64x2ReplaceLane, oneLane},
	{V128Load8Lane, V128Store64Lane, memoryAndLane},
	{V128Load32Zero, V128Load64Zero, memory},
	{I8x16Swizzle, F64x2ConvertLowI32x4U, plain},
}

// Vector reports whether op works on 128-bit vectors.
func (op Op) Vector() bool { return op >= V128Load && op <= F64x2ConvertLowI32x4U }

func (op Op) shape() shape {
	if op.Vector() && strings.IndexByte(vectorGaps, byte(op)) >= 0 {
		return forbidden
	}
	for _, s := range shapes {
		if s.first <= op && op <= s.last {
			return s.shape
		}
	}
	return forbidden
}
