package engine

import (
	"github.com/orrery/orrery/exact"
	"github.com/orrery/orrery/internal/engine/state"
	"github.com/orrery/orrery/internal/plan"
)

// Hash returns a digest of the logical state: the clock, every living entity's
// values in id order, the agenda, the systems and the means over time. Names,
// params, slots and layout are not part of it.
func (s *Sim) Hash() uint64 {
	h := exact.NewHasher()
	h.Float64(s.root.Now)
	h.Int64(s.root.Tick)
	for i := range s.kinds {
		s.hashKind(h, &s.kinds[i])
	}
	if len(s.program.Events) > 0 && s.kinds != nil {
		s.agenda().hash(h)
	}
	for _, y := range s.systems {
		y.made.Hash(h)
	}
	for _, a := range s.averages {
		a.hash(h)
	}
	return h.Sum()
}

func (s *Sim) hashKind(h *exact.Hasher, k *kind) {
	if !numbered(k.plan) && len(k.plan.Columns) == 0 {
		return
	}
	slots := s.slots(k)
	h.Int64(int64(k.state.Live))
	if numbered(k.plan) {
		h.Int64(k.state.NextID)
		h.Uint64(uint64(k.state.Bins.Level))
		for i := range k.state.Live {
			h.Int64(s.id(k.plan, slots.at(i)))
		}
	}
	for _, c := range k.plan.Columns {
		if c.Storage != plan.Resource {
			s.logical(c, slots, func(piece []byte) { hashValues(h, c.Storage, piece) })
		}
	}
}

func hashValues(h *exact.Hasher, storage plan.Storage, piece []byte) {
	switch storage {
	case plan.F64:
		h.Floats(view[float64](piece))
	case plan.F32:
		h.Floats32(view[float32](piece))
	default:
		h.Bytes(piece)
	}
}

// slots lists the living entities of a kind in id order.
type slots struct {
	count uint32
	list  []uint32 // nil if they are 0, 1, 2…
}

func (s slots) at(i uint32) uint32 {
	if s.list == nil {
		return i
	}
	return s.list[i]
}

// slots is good until the run next changes. It may not be called inside a call.
func (s *Sim) slots(k *kind) slots {
	if k.state.Live == uint32(k.state.NextID) && k.state.NextID <= int64(state.None) {
		return slots{count: k.state.Live} // none was ever removed
	}
	s.mem.Tidy()
	return slots{k.state.Live, k.state.Order.Slice(s.mem, k.state.Live)}
}
