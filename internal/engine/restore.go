package engine

import (
	"context"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/orrery/orrery/internal/engine/state"
	"github.com/orrery/orrery/internal/plan"
	"github.com/orrery/orrery/ir"
)

// Resume makes a run that goes on from a snapshot. The plan may have other rules
// than the one that the snapshot came from, but must have its kinds and fields,
// and the events that are waiting. The snapshot's params outrank config's.
func Resume(p *plan.Program, config Config, snap *Snapshot) (*Sim, error) {
	params := map[string]ir.Value{}
	maps.Copy(params, config.Params)
	for _, saved := range snap.Params {
		if slices.ContainsFunc(p.Model.Params, func(p ir.Param) bool { return p.Name == saved.Name && !p.Fixed }) {
			params[saved.Name] = saved.Value
		}
	}
	config.Params = params
	s, err := bind(p, config)
	if err != nil {
		return nil, err
	}
	if err = s.advance(context.Background(), func() { s.labelKinds(); s.arena.ClearAgenda(); s.load(snap) }); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

// Restore puts the run back, or forward, to a snapshot of its own plan at its own
// sizes. It works after a fault too. If it fails, the run is of no further use.
func (s *Sim) Restore(snap *Snapshot) error {
	if s.kinds == nil {
		return errClosed
	}
	s.failure = nil
	return s.advance(context.Background(), func() {
		s.whole = false
		s.arena.ClearAgenda()
		for i, param := range s.program.Model.Params {
			if i >= len(snap.Params) || snap.Params[i].Name != param.Name {
				mismatch("it has no param %s", param.Name)
			}
			s.setParam(i, snap.Params[i].Value)
		}
		s.rebind()
		s.load(snap)
	})
}

// mostCounted is more steps or ids than a run can reach, and far from overflow.
const mostCounted = 1 << 60

func mismatch(format string, args ...any) {
	abortWith("the state does not fit the model: %s", fmt.Sprintf(format, args...))
}

// load replaces the state, in a run with no agenda. A snapshot may come from a
// stranger's file, so nothing in it is trusted.
func (s *Sim) load(snap *Snapshot) {
	if !(snap.Now >= 0) || math.IsInf(snap.Now, 0) || min(snap.Steps, snap.Tick, snap.Instant, snap.Acts) < 0 ||
		max(snap.Steps, snap.Tick, snap.Instant, snap.Acts) > mostCounted {
		mismatch("its clock is at time %v, step %d", snap.Now, snap.Steps)
	}
	s.root.Now, s.root.Tick, s.root.Instant = math.Abs(snap.Now), snap.Tick, snap.Instant
	s.steps, s.acts, s.stopped, s.root.Stopped = snap.Steps, snap.Acts, snap.Stopped, snap.Stopped == StoppedByCall
	saved := s.matchKinds(snap)
	for i := range s.kinds {
		if saved[i] != nil {
			s.loadEntities(&s.kinds[i], saved[i])
		}
	}
	for i := range s.kinds {
		if saved[i] != nil {
			s.loadColumns(&s.kinds[i], saved[i])
		}
	}
	s.loadAgenda(&snap.Agenda)
	s.loadSystems(slices.DeleteFunc(slices.Clone(snap.Systems), SystemState.IsAverage))
	s.loadAverages(snap.Systems)
	s.begun, s.whole = true, true
}

func (s *Sim) matchKinds(snap *Snapshot) []*KindState {
	saved := make([]*KindState, len(s.kinds))
	for i := range snap.Kinds {
		name := snap.Kinds[i].Name
		at := slices.IndexFunc(s.program.Kinds, func(k *plan.Kind) bool { return k.Name == name && stateful(k) && saved[k.Index] == nil })
		if at < 0 {
			mismatch("the model has no fields for %s", describeKind(name))
		}
		saved[at] = &snap.Kinds[i]
	}
	for i, k := range s.program.Kinds {
		if stateful(k) && saved[i] == nil {
			mismatch("it has nothing for %s", describeKind(k.Name))
		}
	}
	return saved
}

func describeKind(name string) string { return fmt.Sprintf("the kind %q", name) }

// loadEntities gives the living of a kind the first slots, in id order.
func (s *Sim) loadEntities(k *kind, saved *KindState) {
	ks := k.state
	if !numbered(k.plan) {
		if saved.Count != int64(ks.Live) {
			mismatch("it has %d of %s, and the model has %d", saved.Count, saved.Name, ks.Live)
		}
		return
	}
	dense := saved.IDs == nil && saved.Count == saved.NextID
	if saved.Count < 0 || saved.NextID > mostCounted || saved.Count > min(saved.NextID, math.MaxInt32) || !dense && int64(len(saved.IDs)) != saved.Count {
		mismatch("it has %d of %s, with %d ids", saved.Count, saved.Name, len(saved.IDs))
	}
	if k.sparse = k.sparse || !dense; saved.Count >= int64(ks.Room) {
		s.arena.Grow("the entities of "+saved.Name, ks, saved.Count+1)
	}
	s.mem.Empty(ks)
	count := uint32(saved.Count)
	ids, order, generations := ks.IDs.Slice(s.mem, count), ks.Order.Slice(s.mem, count), ks.Generations.Slice(s.mem, count)
	for slot := range count {
		ids[slot], order[slot], generations[slot] = saved.ID(int(slot)), slot, 1
		if ids[slot] < 0 || ids[slot] >= saved.NextID || slot > 0 && ids[slot] <= ids[slot-1] {
			mismatch("the ids of %s are out of order", saved.Name)
		}
	}
	ks.Live, ks.Listed, ks.Slots, ks.NextID = count, count, count, saved.NextID
	if ks.Axes != 0 {
		if saved.Level > state.Level(count)+4 {
			mismatch("%s has too many bins", saved.Name)
		}
		s.arena.SetLevel(ks, saved.Level)
	}
}

func (s *Sim) loadColumns(k *kind, saved *KindState) {
	loaded := 0
	for _, c := range k.plan.Columns {
		if c.Storage == plan.Resource {
			continue
		}
		want := s.columnState(c)
		at := slices.IndexFunc(saved.Columns, func(have ColumnState) bool { return have.Name == c.Name })
		if at < 0 {
			mismatch("it has no field %s of %s", c.Name, saved.Name)
		}
		have := &saved.Columns[at]
		if have.Storage != want.Storage || have.Length != want.Length || have.Target != want.Target ||
			!slices.Equal(have.Choices, want.Choices) || int64(len(have.Data)) != want.Bytes(saved.Count) {
			mismatch("its field %s of %s has another type or length", c.Name, saved.Name)
		}
		s.loadColumn(c, have, uint32(saved.Count)*uint32(want.Length))
		loaded++
	}
	if loaded != len(saved.Columns) {
		mismatch("its %s have a field that the model's do not", saved.Name)
	}
	for slot := uint32(0); k.state.Hooked && slot < k.state.Live; slot++ {
		s.openResources(k, slot)
	}
	if k.plan.Form == plan.Edges {
		k.state.Directed = s.graph(k).Directed
	}
	if numbered(k.plan) {
		s.index(k)
	}
}

func (s *Sim) loadColumn(c *plan.Column, saved *ColumnState, count uint32) {
	header := s.Column(c)
	if c.Storage == plan.Entity || c.Storage == plan.Truth && header.Size != 0 {
		for i := range count {
			stored := saved.Bits(int(i))
			if c.Storage == plan.Entity {
				stored = s.handle(c.Target, int64(stored))
			}
			s.put(header, header.Front, i, stored)
		}
		return
	}
	data := state.Array[byte](header.Front).Slice(s.mem, uint32(len(saved.Data)))
	if copy(data, saved.Data); !s.inRange(c, data, count) {
		mismatch("the field %s holds a value that it cannot", c.Name)
	}
}

// inRange reports whether a column holds only what a store could have put there.
func (s *Sim) inRange(c *plan.Column, data []byte, count uint32) bool {
	switch c.Storage {
	case plan.Truth:
		return count%8 == 0 || data[len(data)-1]>>(count%8) == 0
	case plan.Choice:
		return count == 0 || int(slices.Max(data)) < len(c.Choices)
	case plan.Site:
		return count == 0 || slices.Max(view[uint32](data)) < s.Kind(c.Kind).Sites
	case plan.F32:
		return !slices.ContainsFunc(view[float32](data), func(f float32) bool { return math.IsNaN(float64(f)) })
	case plan.F64:
		if axes := s.Kind(c.Kind).Axes; c.Index < int(axes) {
			size := s.kinds[c.Kind.Index].space.frame.Size[c.Index]
			return !slices.ContainsFunc(view[float64](data), func(x float64) bool { return !(x >= 0 && x < size) })
		}
		return !slices.ContainsFunc(view[float64](data), math.IsNaN)
	}
	return true
}

// handle returns the handle of the entity with an id, and 0 for -1.
func (s *Sim) handle(k *plan.Kind, id int64) uint64 {
	if id < -1 || id >= s.Kind(k).NextID {
		mismatch("it refers to %s[%d], which never was", k.Name, id)
	}
	if id == -1 {
		return 0
	}
	return s.pack(k, s.find(k, id))
}
