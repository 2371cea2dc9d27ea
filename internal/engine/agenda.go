package engine

import (
	"math"

	"github.com/orrery/orrery/exact"
	"github.com/orrery/orrery/internal/engine/state"
	"github.com/orrery/orrery/internal/plan"
	"github.com/orrery/orrery/ir"
)

// An Agenda is all that waits in a run, with no trace of how it is laid out.
type Agenda struct {
	// Tasks lists the events in the order that they will fire, and then the
	// processes that wait for a resource with no time limit.
	Tasks []Task
	// Resources lists every resource: by kind, field and entity.
	Resources []Resource
}

// A Task is an event, or a process between two of its events.
type Task struct {
	Event, Point string
	Phase        state.Phase
	Scheduled    bool
	Due          float64
	Priority     int32
	Answer       uint64
	Luck, Kin    exact.Stream
	Locals       []Local
}

// A Local is what a task remembers: a value, or the parts of a list's items one
// after another. An entity is its id, or None.
type Local struct {
	Name   string
	Values []ir.Value
}

// A Resource is a resource and the requests on it.
type Resource struct {
	Kind, Field                  string
	ID                           int64
	Capacity, Grants             int64
	Waited, Area, Since, Changed float64
	// Requests lists those that hold it, those that wait, and those pre-empted.
	Requests []Request
}

// A Request is a task's claim on a resource.
type Request struct {
	Standing state.Standing
	Task     int // -1 if its process has ended
	Priority int64
	Since    float64
	// TaskRank and OwnerRank count the newer requests of its task and its entity.
	TaskRank, OwnerRank int
	OwnerKind           string
	OwnerID             int64
}

// agendaReader numbers records as it meets them.
type agendaReader struct {
	*Sim
	Agenda
	records []state.Array[state.Record]
	tasks   map[state.Array[state.Record]]int
}

func (s *Sim) agenda() *Agenda {
	r := agendaReader{Sim: s, tasks: map[state.Array[state.Record]]int{}}
	for _, entry := range s.mem.Pending() {
		r.task(entry.Record)
	}
	places := map[state.Array[state.Resource]]int{}
	s.eachResource(func(c *plan.Column, slot uint32, at state.Array[state.Resource]) {
		places[at] = len(r.Resources)
		r.resource(c, slot, at.At(s.mem, 0))
	})
	for _, record := range r.records {
		for at := record.At(s.mem, 0).Requests; at != 0; at = at.At(s.mem, 0).Sibling {
			if place, open := places[at.At(s.mem, 0).Resource]; open && at.At(s.mem, 0).Standing == state.Ousted {
				r.Resources[place].Requests = append(r.Resources[place].Requests, r.request(at))
			}
		}
	}
	return &r.Agenda
}

// AgendaSize counts the waiting tasks and the resources. It costs as much as a hash of them.
func (s *Sim) AgendaSize() int {
	agenda := s.agenda()
	return len(agenda.Tasks) + len(agenda.Resources)
}

func (s *Sim) eachResource(visit func(c *plan.Column, slot uint32, at state.Array[state.Resource])) {
	for i := range s.kinds {
		for _, c := range s.kinds[i].plan.Columns {
			if c.Storage != plan.Resource {
				continue
			}
			entities := s.slots(&s.kinds[i])
			for j := range entities.count {
				visit(c, entities.at(j), state.Array[state.Resource](s.read(c, entities.at(j), 0)))
			}
		}
	}
}

func (r *agendaReader) task(at state.Array[state.Record]) int {
	if number, met := r.tasks[at]; met {
		return number
	}
	record := at.At(r.mem, 0)
	event := r.program.Events[record.Event]
	point := event.Points[record.Point]
	task := Task{
		Event: event.Name, Point: point.Name, Phase: record.Phase, Scheduled: record.Order != 0,
		Priority: record.Priority, Answer: record.Answer, Luck: record.Luck, Kin: record.Kin,
	}
	if task.Scheduled {
		task.Due = record.Due
	}
	for i, slot := range point.Slots {
		task.Locals = append(task.Locals, Local{slot.Name, r.remembered(slot, *state.Words(at).At(r.mem, uint32(i)))})
	}
	r.tasks[at], r.Tasks, r.records = len(r.Tasks), append(r.Tasks, task), append(r.records, at)
	return len(r.Tasks) - 1
}

func (s *Sim) remembered(slot plan.Slot, word uint64) []ir.Value {
	switch {
	case slot.Items != nil:
		kept := state.Array[state.List](word).At(s.mem, 0)
		var values []ir.Value
		for i, part := range kept.Data.Slice(s.mem, kept.Len*uint32(len(slot.Items))) {
			values = append(values, s.remembered(slot.Items[i%len(slot.Items)], part)...)
		}
		return values
	case slot.Type == plan.Float && math.IsNaN(math.Float64frombits(word)):
		return []ir.Value{ir.Float(math.NaN())} // machines differ in a NaN's bits
	case slot.Type != plan.Handle:
		return []ir.Value{s.value(slot.Type, word)}
	case s.unpack(slot.Kind, word) == plan.None:
		return []ir.Value{{}}
	}
	return []ir.Value{ir.Int(s.id(slot.Kind, uint32(word)))}
}

func (r *agendaReader) resource(c *plan.Column, slot uint32, res *state.Resource) {
	out := Resource{
		Kind: c.Kind.Name, Field: c.Name, ID: r.id(c.Kind, slot), Capacity: res.Capacity, Grants: res.Grants,
		Waited: res.Waited, Area: res.Area, Since: res.Since, Changed: res.Changed,
	}
	for _, chain := range []state.Chain{res.Holders, res.Waiters} {
		for at := chain.First; at != 0; at = at.At(r.mem, 0).Next {
			out.Requests = append(out.Requests, r.request(at))
		}
	}
	r.Resources = append(r.Resources, out)
}

func (r *agendaReader) request(at state.Array[state.Request]) Request {
	q := at.At(r.mem, 0)
	out := Request{Standing: q.Standing, Task: -1, Priority: q.Priority, Since: q.Since}
	if q.Record != 0 {
		out.Task = r.task(q.Record)
		for other := q.Record.At(r.mem, 0).Requests; other != at; other = other.At(r.mem, 0).Sibling {
			out.TaskRank++
		}
	}
	if q.Owner != 0 {
		owner := r.kindAt(uint64(q.Owner)).plan
		out.OwnerKind, out.OwnerID = owner.Name, r.id(owner, uint32(q.Handle))
		for other := q.Newer; other != 0; other = other.At(r.mem, 0).Newer {
			out.OwnerRank++
		}
	}
	return out
}

func (a *Agenda) hash(h *exact.Hasher) {
	integers := func(values ...int64) {
		for _, v := range values {
			h.Int64(v)
		}
	}
	integers(int64(len(a.Tasks)))
	for _, t := range a.Tasks {
		h.Text(t.Event)
		h.Text(t.Point)
		h.Float64(t.Due)
		integers(int64(t.Phase), int64(state.B(t.Scheduled)), int64(t.Priority), int64(t.Answer), int64(t.Luck), int64(t.Kin))
		for _, local := range t.Locals {
			integers(int64(len(local.Values)))
			for _, v := range local.Values {
				hashValue(h, v)
			}
		}
	}
	for _, r := range a.Resources {
		integers(r.Capacity, r.Grants, int64(len(r.Requests)))
		h.Floats([]float64{r.Waited, r.Area, r.Since, r.Changed})
		for _, q := range r.Requests {
			integers(int64(q.Standing), int64(q.Task), q.Priority, int64(q.TaskRank), int64(q.OwnerRank), q.OwnerID)
			h.Float64(q.Since)
		}
	}
}

func hashValue(h *exact.Hasher, v ir.Value) {
	switch v.Type() {
	case ir.NoneType:
		h.Int64(-1)
	case ir.FloatType:
		h.Float64(v.Float())
	case ir.TextType:
		h.Text(v.Text())
	default:
		h.Int64(v.Int())
	}
}
