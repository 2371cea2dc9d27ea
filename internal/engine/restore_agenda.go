package engine

import (
	"cmp"
	"math"
	"slices"

	"github.com/orrery/orrery/internal/engine/state"
	"github.com/orrery/orrery/internal/plan"
	"github.com/orrery/orrery/ir"
)

// A standing request is one that has been read, and not yet tied to its task
// and its entity.
type standingRequest struct {
	Request
	at state.Array[state.Request]
}

func (s *Sim) loadAgenda(a *Agenda) {
	records := make([]state.Array[state.Record], len(a.Tasks))
	acquires := s.acquirePoints()
	for i := range a.Tasks {
		records[i] = s.loadTask(&a.Tasks[i])
		// Code after an acquire takes its answer for a truth value, unchecked.
		if r := records[i].At(s.mem, 0); acquires[[2]uint32{r.Event, r.Point}] && (r.Answer > 1 || r.Phase == state.Sleeping) {
			mismatch("the process %s has no answer from its acquire", a.Tasks[i].Event)
		}
	}
	var requests []standingRequest
	next := 0
	s.eachResource(func(c *plan.Column, slot uint32, at state.Array[state.Resource]) {
		id := s.id(c.Kind, slot)
		same := func(r Resource) bool { return r.Kind == c.Kind.Name && r.Field == c.Name && r.ID == id }
		if next >= len(a.Resources) || !same(a.Resources[next]) {
			if next = slices.IndexFunc(a.Resources, same); next < 0 {
				mismatch("it has no resource %s", c.Name)
			}
		}
		requests = s.loadResource(requests, &a.Resources[next], at)
		next++
	})
	s.tieRequests(requests, records)
	for i, at := range records {
		r := at.At(s.mem, 0)
		if waiting := r.Requests != 0 && r.Requests.At(s.mem, 0).Standing == state.Waiting; waiting != (r.Phase == state.Queuing) {
			mismatch("the process %s waits for no resource", a.Tasks[i].Event)
		}
		for next := r.Requests; next != 0; next = next.At(s.mem, 0).Sibling {
			if q := next.At(s.mem, 0); q.Owner != r.Owner || q.Owner != 0 && q.Handle != *state.Words(at).At(s.mem, 0) {
				mismatch("the process %s has a request of another entity", a.Tasks[i].Event)
			}
		}
	}
}

// acquirePoints returns the points that follow an acquire, by event and point.
func (s *Sim) acquirePoints() map[[2]uint32]bool {
	points := map[[2]uint32]bool{}
	for _, event := range s.program.Events {
		plan.Walk(event.Func.Body, func(stmt plan.Stmt) {
			if acquire, ok := stmt.(*plan.Acquire); ok {
				points[[2]uint32{uint32(event.Index), uint32(acquire.Point)}] = true
			}
		})
	}
	return points
}

func (s *Sim) loadTask(task *Task) state.Array[state.Record] {
	e := slices.IndexFunc(s.program.Events, func(e *plan.Event) bool { return e.Name == task.Event })
	if e < 0 {
		mismatch("the event %s is waiting, and the model has none such", task.Event)
	}
	event := s.program.Events[e]
	p := slices.IndexFunc(event.Points, func(p plan.Point) bool { return p.Name == task.Point })
	if p < 0 {
		mismatch("a process %s is waiting at %s, and the model has no such place", task.Event, task.Point)
	}
	timely := task.Due >= s.root.Now || !task.Scheduled
	if !timely || task.Phase < state.Ready || task.Phase > state.Queuing || !task.Scheduled && task.Phase != state.Queuing {
		mismatch("the event %s cannot be due at %v", task.Event, task.Due)
	}
	at := s.mem.NewRecord(uint32(e), s.Owner(event), task.Priority, task.Luck)
	r := at.At(s.mem, 0)
	r.Point, r.Phase, r.Answer, r.Kin = uint32(p), task.Phase, task.Answer, task.Kin
	for i, slot := range event.Points[p].Slots {
		local := i
		if i >= len(task.Locals) || task.Locals[i].Name != slot.Name {
			if local = slices.IndexFunc(task.Locals, func(l Local) bool { return l.Name == slot.Name }); local < 0 {
				mismatch("a waiting %s has no value for %s", task.Event, slot.Name)
			}
		}
		*state.Words(at).At(s.mem, uint32(i)) = s.recall(slot, task.Locals[local].Values)
	}
	if event.Owner != nil && *state.Words(at).At(s.mem, 0) == 0 && s.Owner(event) != 0 {
		mismatch("the entity of a waiting %s is gone", task.Event)
	}
	if task.Scheduled {
		s.mem.Schedule(at, math.Abs(task.Due))
	}
	return at
}

// recall is the inverse of remembered.
func (s *Sim) recall(slot plan.Slot, values []ir.Value) uint64 {
	if slot.Items != nil {
		if len(slot.Items) == 0 || len(values)%len(slot.Items) != 0 {
			mismatch("the list %s has items of another shape", slot.Name)
		}
		at := s.arena.NewKept()
		kept := at.At(s.mem, 0)
		s.mem.Reserve(kept, uint32(len(values)))
		for i := range values {
			*kept.Data.At(s.mem, uint32(i)) = s.recall(slot.Items[i%len(slot.Items)], values[i:i+1])
		}
		kept.Len = uint32(len(values) / len(slot.Items))
		return uint64(at)
	}
	switch {
	case len(values) == 1 && slot.Type == plan.Handle && values[0].Type() == ir.NoneType:
		return 0
	case len(values) != 1 || values[0].Type() != s.value(slot.Type, 0).Type():
		mismatch("%s has another type", slot.Name)
	case slot.Type == plan.Handle:
		return s.handle(slot.Kind, values[0].Int())
	}
	return s.word(values[0])
}

func (s *Sim) loadResource(requests []standingRequest, saved *Resource, at state.Array[state.Resource]) []standingRequest {
	res := at.At(s.mem, 0)
	*res = state.Resource{
		Capacity: saved.Capacity, Grants: saved.Grants, Waited: saved.Waited, Area: saved.Area, Since: saved.Since, Changed: saved.Changed,
	}
	for _, q := range saved.Requests {
		request := s.mem.NewRequest(0, at, q.Priority)
		request.At(s.mem, 0).Standing, request.At(s.mem, 0).Since = q.Standing, q.Since
		switch {
		case q.Standing == state.Holding:
			res.Busy++
			s.mem.Enlist(&res.Holders, request)
		case q.Task < 0 || q.Standing > state.Ousted || q.Standing == state.Waiting && q.TaskRank != 0:
			mismatch("no process waits for %s", saved.Field)
		case q.Standing == state.Waiting:
			res.Queued++
			s.mem.Enlist(&res.Waiters, request)
		}
		requests = append(requests, standingRequest{q, request})
	}
	return requests
}

// tieRequests lists requests under their tasks and entities, the oldest first.
func (s *Sim) tieRequests(requests []standingRequest, records []state.Array[state.Record]) {
	slices.SortStableFunc(requests, func(a, b standingRequest) int { return cmp.Compare(b.TaskRank, a.TaskRank) })
	for _, q := range requests {
		if q.Task >= len(records) {
			mismatch("a request has no process")
		} else if q.Task >= 0 {
			r, request := records[q.Task].At(s.mem, 0), q.at.At(s.mem, 0)
			if r.Requests != 0 && r.Requests.At(s.mem, 0).Standing == state.Waiting {
				mismatch("a process waits twice")
			}
			request.Record, request.Sibling, r.Requests = records[q.Task], r.Requests, q.at
		}
	}
	slices.SortStableFunc(requests, func(a, b standingRequest) int { return cmp.Compare(b.OwnerRank, a.OwnerRank) })
	for _, q := range requests {
		if q.OwnerKind == "" {
			continue
		}
		i := slices.IndexFunc(s.program.Kinds, func(k *plan.Kind) bool { return k.Name == q.OwnerKind && s.Kind(k).Requests != 0 })
		if i < 0 || s.handle(s.program.Kinds[i], q.OwnerID) == 0 {
			mismatch("%s[%d] cannot hold a resource", q.OwnerKind, q.OwnerID)
		}
		owner := state.Array[state.Kind](state.Address(s.mem, s.kinds[i].state))
		s.mem.Own(q.at, owner, s.handle(s.program.Kinds[i], q.OwnerID))
	}
}
