package engine

import (
	"encoding/binary"
	"unsafe"

	"github.com/orrery/orrery/internal/engine/state"
	"github.com/orrery/orrery/internal/plan"
)

// logical gives a column in the form that is hashed and saved, piece by piece:
// the values of the living in id order, little-endian at their declared width,
// truth values as bits from the lowest, and references as 64-bit ids with -1
// for None.
func (s *Sim) logical(c *plan.Column, entities slots, emit func(piece []byte)) {
	header := s.Column(c)
	if entities.list == nil && c.Storage != plan.Entity && (c.Storage != plan.Truth || header.Size == 0) {
		size := int64(entities.count) * int64(header.Length) * int64(header.Size)
		if header.Size == 0 {
			size = (int64(entities.count) + 7) / 8
		}
		emit(state.Array[byte](header.Front).Slice(s.mem, uint32(size)))
		return
	}
	const pieceSize = 4096
	piece, bits := view[byte](make([]uint64, min(pieceSize/8, int64(entities.count)*int64(header.Length))+1))[:0], 0
	for i := range entities.count {
		first := entities.at(i) * header.Length
		for at := first; at < first+header.Length; at++ {
			if len(piece) >= pieceSize && bits%8 == 0 {
				emit(piece)
				piece = piece[:0]
			}
			switch stored := s.get(header, header.Front, at); c.Storage {
			case plan.Truth:
				if bits%8 == 0 {
					piece = append(piece, 0)
				}
				piece[len(piece)-1] |= byte(stored) << (bits % 8)
				bits++
			case plan.Entity:
				piece = binary.LittleEndian.AppendUint64(piece, uint64(s.id(c.Target, uint32(s.unpack(c.Target, stored)))))
			default:
				piece = binary.LittleEndian.AppendUint64(piece, stored)[:len(piece)+int(header.Size)]
			}
		}
	}
	emit(piece)
}

// view returns the same memory as values of another type. WebAssembly is
// little-endian, and so is every machine that the engine runs on.
func view[To, From any](values []From) []To {
	var from From
	var to To
	size := uintptr(len(values)) * unsafe.Sizeof(from) / unsafe.Sizeof(to)
	return unsafe.Slice((*To)(unsafe.Pointer(unsafe.SliceData(values))), size)
}
