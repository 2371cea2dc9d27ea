package physics

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/orrery/orrery/exact"
	"github.com/orrery/orrery/internal/physics/rigid"
	"github.com/orrery/orrery/plugin"
)

// The state is unsigned varints: the next rigid id, the number of bodies, and for each
// the gap from the rigid id before, its kind, its entity's id, its carrier's rigid id
// plus 1 or else 0, and 1 and a walk or else 0. The rigid world's own state follows.

func (s *System) appendTies(to []byte) []byte {
	to = binary.AppendUvarint(binary.AppendUvarint(to, uint64(s.nextID)), uint64(len(s.bodies)))
	next := rigid.ID(0)
	for _, b := range s.bodies {
		carrier := rigid.ID(-1)
		if b.carrier != nil {
			carrier = b.carrier.id
		}
		for _, number := range [...]int64{int64(b.id - next), int64(b.entity.Kind), b.entity.ID, int64(carrier + 1)} {
			to = binary.AppendUvarint(to, uint64(number))
		}
		if next = b.id + 1; b.walk == nil {
			to = append(to, 0)
		} else {
			to, _ = binary.Append(append(to, 1), binary.LittleEndian, b.walk) // its size is fixed
		}
	}
	return to
}

// Hash implements [plugin.System].
func (s *System) Hash(h *exact.Hasher) {
	s.scratch = s.appendTies(s.scratch[:0])
	h.Bytes(s.scratch)
	s.world.Hash(h)
}

// AppendState implements [plugin.System].
func (s *System) AppendState(to []byte) []byte { return s.world.AppendState(s.appendTies(to)) }

var errMalformed = errors.New("its list of bodies is malformed")

// A cursor reads a state that may be forged.
type cursor struct {
	rest []byte
	err  error
}

// below reads a number, and gives 0 unless it is below a limit.
func (c *cursor) below(limit int64) int64 {
	number, size := binary.Uvarint(c.rest)
	if size <= 0 || number >= uint64(max(limit, 0)) {
		c.err = errMalformed
		return 0
	}
	c.rest = c.rest[size:]
	return int64(number)
}

func (c *cursor) walk() *walk {
	if c.below(2) == 0 {
		return nil
	}
	w := &walk{}
	size, err := binary.Decode(c.rest, binary.LittleEndian, w)
	if c.rest = c.rest[size:]; err != nil || !(w.Stride.Len() <= farthest) || !(math.Abs(w.Walker.Fall) <= farthest) {
		c.err = errMalformed
	}
	return w
}

// Restore implements [plugin.System].
func (s *System) Restore(state []byte) error {
	s.locate()
	living, c := 0, &cursor{rest: state}
	for _, k := range s.kinds {
		k.bodies, k.adopted, living = k.bodies[:0], k.NextID(), living+k.Len()
	}
	s.bodies, s.stale, s.nextID = s.bodies[:0], true, rigid.ID(c.below(1<<62))
	if count := c.below(1 << 62); count != int64(living) {
		return fmt.Errorf("it has %d bodies, for %d entities", count, living)
	}
	bodies, carriers, next := make([]body, living), make([]rigid.ID, living), rigid.ID(0)
	for i := range bodies {
		b := &bodies[i]
		b.id = next + rigid.ID(c.below(int64(s.nextID-next)))
		b.entity = plugin.Entity{Kind: int(c.below(int64(len(s.kinds)))), ID: c.below(1 << 62)}
		carriers[i], next = rigid.ID(c.below(int64(s.nextID)+1)-1), b.id+1
		b.walk = c.walk()
		k := s.kinds[b.entity.Kind]
		if b.slot = k.Slot(b.entity.ID); c.err != nil || b.slot < 0 || len(k.bodies) > 0 && k.bodies[len(k.bodies)-1].entity.ID >= b.entity.ID {
			return errMalformed
		}
		k.see(b)
		s.bodies, k.bodies = append(s.bodies, b), append(k.bodies, b)
	}
	if err := s.world.Restore(c.rest); err != nil {
		return err
	}
	return s.retie(carriers)
}

// retie checks that the restored world has just the system's bodies, and joins loads to their carriers.
func (s *System) retie(carriers []rigid.ID) error {
	if s.world.Len() != len(s.bodies) || slices.ContainsFunc(s.bodies, func(b *body) bool { return !s.world.Has(b.id) }) {
		return errors.New("its world has other bodies than its entities")
	}
	for i, b := range s.bodies {
		if carriers[i] < 0 {
			continue
		}
		if !s.world.Has(carriers[i]) || s.numbered(carriers[i]).load != nil {
			return errMalformed
		}
		b.carrier = s.numbered(carriers[i])
		b.carrier.load = b
	}
	return nil
}
