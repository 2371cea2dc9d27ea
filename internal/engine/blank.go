package engine

import (
	"encoding/binary"

	"github.com/orrery/orrery/internal/engine/state"
	"github.com/orrery/orrery/internal/plan"
)

// Blank reports whether a column holds nothing but zero bits for the cells in
// [from, to). It reads a word at a time, and so costs far less than a step.
func (s *Sim) Blank(c *plan.Column, from, to int) bool {
	header := s.Column(c)
	bits := max(8*uint64(header.Size), 1) * uint64(header.Length)
	low, high := uint64(from)*bits, uint64(to)*bits
	if low >= high {
		return true
	}
	first, last := uint32(low/8), uint32((high-1)/8)
	bytes := state.Array[uint8](header.Front).Slice(s.mem, last+1)
	head, tail := uint8(0xff)<<(low%8), uint8(0xff)>>(7-(high-1)%8)
	if first == last {
		return bytes[first]&head&tail == 0
	}
	return bytes[first]&head == 0 && bytes[last]&tail == 0 && allZero(bytes[first+1:last])
}

func allZero(bytes []uint8) bool {
	for ; len(bytes) >= 8; bytes = bytes[8:] {
		if binary.LittleEndian.Uint64(bytes) != 0 {
			return false
		}
	}
	for _, b := range bytes {
		if b != 0 {
			return false
		}
	}
	return true
}
