package engine

import (
	"math"

	"github.com/orrery/orrery/exact"
	"github.com/orrery/orrery/internal/engine/state"
	"github.com/orrery/orrery/internal/plan"
)

func (t *Thread) emit(stmt *plan.Emit, args []uint64, luck exact.Stream) {
	s, n := t.Sim, len(stmt.Args)
	t.checkNumbers(args[:n], func(i int) plan.Type { return stmt.Args[i].Type() })
	record := s.mem.Emit(uint32(stmt.Event.Index), s.Owner(stmt.Event), math.Float64frombits(args[n]), int64(args[n+1]), luck)
	copy(state.Words(record).Slice(s.mem, uint32(n)), args)
}

// proceed carries out the statements that only a process has.
func (t *Thread) proceed(stmt plan.Stmt, args []uint64) uint64 {
	m := t.Sim.mem
	switch stmt := stmt.(type) {
	case *plan.Wait:
		m.Wait(t.Running, math.Float64frombits(args[0]))
		t.suspend(stmt.Point, args[1:])
	case *plan.Acquire:
		terms := args[len(args)-len(stmt.Save)-3:]
		resource := t.resource(stmt.Claim, args[:len(args)-len(terms)])
		result := m.Acquire(t.Running, resource, int64(terms[0]), math.Float64frombits(terms[1]), terms[2] != 0)
		if result == state.Suspended {
			t.suspend(stmt.Point, terms[3:])
		}
		return uint64(result)
	case *plan.Release:
		// A resource whose entity is gone has already been given back.
		if stmt.Entity == nil || t.Sim.pack(stmt.Kind, args[0]) != 0 {
			m.Release(t.Running, t.resource(stmt.Claim, args))
		}
	case *plan.Keep:
		kept, list := t.Sim.arena.NewKept(), t.List(stmt.List.Index)
		*kept.At(m, 0), *list = *list, state.List{}
		return uint64(kept)
	case *plan.Take:
		list := t.List(stmt.List.Index)
		kept := state.Array[state.List](args[0])
		*list, *kept.At(m, 0) = *kept.At(m, 0), *list
		t.Sim.arena.FreeKept(kept)
	}
	return 0
}

func (t *Thread) suspend(point int, words []uint64) {
	r := t.Running.At(t.Sim.mem, 0)
	r.Point, r.Luck, r.Kin = uint32(point), t.Luck, t.Kin
	copy(state.Words(t.Running).Slice(t.Sim.mem, uint32(len(words))), words)
}

// dropKept frees the lists of a process that will never resume.
func (s *Sim) dropKept(at state.Array[state.Record]) {
	r := at.At(s.mem, 0)
	for i, slot := range s.program.Events[r.Event].Points[r.Point].Slots {
		if kept := state.Array[state.List](*state.Words(at).At(s.mem, uint32(i))); slot.Items != nil {
			s.arena.FreeKept(kept)
		}
	}
}

// resource finds a resource from the values of a claim: perhaps an entity, and
// then the index of a column.
func (t *Thread) resource(claim plan.Claim, args []uint64) state.Array[state.Resource] {
	kind, slot := t.Sim.program.Kinds[0], uint32(0)
	if claim.Kind != nil && claim.Kind.Form != plan.World {
		kind, slot = claim.Kind, t.Entity(claim.Kind, nil, args[0])
	}
	return state.Array[state.Resource](t.Sim.read(kind.Columns[args[len(args)-1]], slot, 0))
}

func (s *Sim) gauge(what plan.Question, r *state.Resource) uint64 {
	switch what {
	case plan.Queued:
		return uint64(r.Queued)
	case plan.Busy:
		return uint64(r.Busy)
	case plan.Capacity:
		return uint64(r.Capacity)
	}
	if s.warming() {
		return 0
	}
	if what == plan.MeanWait {
		return math.Float64bits(r.Waited / float64(max(r.Grants, 1)))
	}
	offered := float64(float64(r.Capacity) * (s.root.Now - r.Since))
	if offered == 0 {
		return 0
	}
	return math.Float64bits((r.Area + float64(float64(r.Busy)*(s.root.Now-r.Changed))) / offered)
}

// openResources gives a new entity its resources.
func (s *Sim) openResources(k *kind, slot uint32) {
	for _, c := range k.plan.Columns {
		if c.Storage == plan.Resource {
			at, header := s.mem.NewResource(), s.Column(c)
			*at.At(s.mem, 0) = state.Resource{Capacity: s.capacity(c), Since: s.root.Now, Changed: s.root.Now}
			s.put(header, header.Front, slot*header.Length, uint64(at))
		}
	}
}

func (s *Sim) closeResources(k *kind, slot uint32) {
	for _, c := range k.plan.Columns {
		if c.Storage == plan.Resource {
			s.mem.Close(state.Array[state.Resource](s.read(c, slot, 0)))
		}
	}
}
