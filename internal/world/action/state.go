package action

import (
	"encoding/binary"
	"errors"
	"math"

	"github.com/orrery/orrery/exact"
	"github.com/orrery/orrery/internal/world/verb"
)

// The state is little-endian: a 32-bit count of tasks, each its progress and its verb's name, and
// then a count of drafted bodies, each its entity and its label. A text follows its 32-bit length.

var order = binary.LittleEndian

func appendRecord(to []byte, fixed any, text string) []byte {
	to, _ = binary.Append(to, order, fixed) // its size is fixed
	return append(order.AppendUint32(to, uint32(len(text))), text...)
}

// AppendState implements [plugin.System].
func (s *System) AppendState(to []byte) []byte {
	to = order.AppendUint32(to, uint32(len(s.tasks)))
	for _, t := range s.tasks {
		to = appendRecord(to, &t.progress, t.verb)
	}
	to = order.AppendUint32(to, uint32(len(s.drafted)))
	for _, d := range s.drafted {
		to = appendRecord(to, refOf(d.entity), d.label)
	}
	return to
}

// Hash implements [plugin.System].
func (s *System) Hash(h *exact.Hasher) {
	s.scratch = s.AppendState(s.scratch[:0])
	h.Bytes(s.scratch)
}

var errMalformed = errors.New("its list of actions is malformed")

// A cursor reads a state that may be forged.
type cursor struct {
	rest []byte
	bad  bool
}

func (c *cursor) read(into any) {
	size, err := binary.Decode(c.rest, order, into)
	c.rest, c.bad = c.rest[size:], c.bad || err != nil
}

// count reads a number of things that take at least a byte each.
func (c *cursor) count() int {
	var n uint32
	if c.read(&n); c.bad || int64(n) > int64(len(c.rest)) {
		c.bad = true
		return 0
	}
	return int(n)
}

func (c *cursor) record(fixed any) (text string) {
	c.read(fixed)
	n := c.count()
	text, c.rest = string(c.rest[:n]), c.rest[n:]
	return text
}

// Restore implements [plugin.System].
func (s *System) Restore(state []byte) error {
	c := &cursor{rest: state}
	s.tasks, s.drafted, s.began, s.finished = nil, nil, nil, nil
	for i := range c.count() {
		t := &task{}
		if t.verb = c.record(&t.progress); c.bad || !s.sound(t) || i > 0 && compare(s.tasks[i-1].Actor.entity(), t.Actor.entity()) >= 0 {
			return errMalformed
		}
		s.tasks = append(s.tasks, t)
	}
	for i := range c.count() {
		var r ref
		label := c.record(&r)
		if c.bad || !s.inSpace(r) || !s.alive(r.entity()) || i > 0 && compare(s.drafted[i-1].entity, r.entity()) >= 0 {
			return errMalformed
		}
		s.drafted = append(s.drafted, drafted{r.entity(), label})
	}
	if c.bad || len(c.rest) > 0 {
		return errMalformed
	}
	return nil
}

func (s *System) inSpace(r ref) bool { return r.Kind >= 0 && r.Kind < int64(len(s.kinds)) && r.ID >= 0 }

// sound reports whether a task is safe to go on with.
func (s *System) sound(t *task) bool {
	const farthest = 1e16
	if int(t.Effect) >= len(effects) || !s.inSpace(t.Actor) || !s.alive(t.Actor.entity()) {
		return false
	}
	effect := effects[t.Effect]
	return (s.inSpace(t.Target) || t.Target == refOf(nobody) && effect != verb.Carry && effect != verb.Release) &&
		t.Zone >= -1 && int(t.Zone) < len(s.physics.Space().Zones) && t.Leg <= crossing &&
		t.Speed > 0 && t.Speed <= verb.MostSpeed && t.Lift >= 0 && t.Lift <= 2*verb.MostSpeed &&
		t.Goal.Len() <= farthest && t.Foot.Len() <= farthest && !math.IsNaN(t.Nearest) &&
		t.Taken >= 0 && t.Taken < t.Most && t.Most <= verb.MostQuanta && t.Idle >= 0 && t.Idle <= patience
}
