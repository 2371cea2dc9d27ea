package engine

import (
	"math"

	"github.com/orrery/orrery/internal/engine/state"
	"github.com/orrery/orrery/internal/plan"
	"github.com/orrery/orrery/plugin"
)

// Answer gives the value of a question, from the values of its arguments.
func (t *Thread) Answer(e *plan.Ask, args []uint64) uint64 {
	s := t.Sim
	switch e.What {
	case plan.Now:
		return math.Float64bits(s.root.Now)
	case plan.Tick:
		return uint64(s.root.Tick)
	case plan.Count:
		return uint64(s.Kind(e.Kind).Live)
	case plan.ArrayLen:
		return uint64(s.Column(e.Column).Length)
	case plan.Directed:
		return uint64(state.B(s.Kind(e.Kind).Directed))
	case plan.Resumed:
		return uint64(t.Running.At(s.mem, 0).Point)
	case plan.Granted, plan.Left:
		return t.Running.At(s.mem, 0).Answer
	case plan.ID, plan.Label, plan.Alive, plan.Pack, plan.Unpack, plan.ByID, plan.ByLabel:
		return t.identify(e, args[0])
	case plan.Queued, plan.Busy, plan.Capacity, plan.MeanWait, plan.Utilization:
		claim := plan.Claim{Kind: e.Kind}
		if len(args) > 1 {
			claim.Entity = e.Args[0]
		}
		return s.gauge(e.What, t.resource(claim, args).At(s.mem, 0))
	}
	return t.locate(e, args)
}

func (t *Thread) identify(e *plan.Ask, arg uint64) uint64 {
	s, k := t.Sim, e.Kind
	switch e.What {
	case plan.ID:
		return uint64(s.id(k, t.Entity(k, e.Args[0], arg)))
	case plan.Label:
		return s.texts.intern(s.kinds[k.Index].label(s.id(k, t.Entity(k, e.Args[0], arg))))
	case plan.Alive:
		return s.unpack(k, s.pack(k, arg))
	case plan.Pack:
		return s.pack(k, arg)
	case plan.Unpack:
		return s.unpack(k, arg)
	case plan.ByID:
		return s.find(k, int64(arg))
	}
	return s.find(k, s.labelled(&s.kinds[k.Index], arg))
}

// find returns the entity with an id, or None if it is removed.
func (s *Sim) find(k *plan.Kind, id int64) uint64 {
	if numbered(k) {
		return ref(s.mem.Find(s.Kind(k), id))
	}
	if uint64(id) >= uint64(s.Kind(k).Live) {
		s.mem.Fail(state.NoSuchID, uint64(id))
	}
	return uint64(id)
}

// locate answers the questions about a frame.
func (t *Thread) locate(e *plan.Ask, args []uint64) uint64 {
	made := t.Sim.kinds[e.Kind.Index].space
	frame := &made.frame
	switch e.What {
	case plan.Coordinate:
		return uint64(coordinates(frame, int(t.Entity(e.Kind, e.Args[0], args[0])))[e.Axis])
	case plan.Centre:
		return math.Float64bits(frame.Centre(int(t.Entity(e.Kind, e.Args[0], args[0])))[e.Axis])
	case plan.Extent:
		return math.Float64bits(frame.Size[e.Axis])
	case plan.Wraps:
		return uint64(state.B(frame.Wrap))
	case plan.Gap:
		f := made.address.At(t.Sim.mem, 0)
		return math.Float64bits(state.Gap(math.Float64frombits(args[0]), math.Float64frombits(args[1]), f.Size[e.Axis], f.Half[e.Axis]))
	case plan.At:
		return siteAt(frame, args)
	}
	point := floats(args)
	for axis := range args {
		point[axis] = t.Sim.mem.Confine(made.address.At(t.Sim.mem, 0), uint32(axis), point[axis])
	}
	return uint64(under(*frame, point))
}

func coordinates(f *plugin.Frame, site int) [3]int {
	return [3]int{site % f.Count[0], site / f.Count[0] % f.Count[1], site / f.Count[0] / f.Count[1]}
}

// siteAt returns the site with some coordinates, or None.
func siteAt(f *plugin.Frame, at []uint64) uint64 {
	site := uint64(0)
	for axis := len(at) - 1; axis >= 0; axis-- {
		i, count := at[axis], uint64(f.Count[axis])
		if f.Wrap {
			i, _ = plan.IMod.Apply(i, count)
		} else if i >= count {
			return plan.None
		}
		site = site*count + i
	}
	return site
}

// under returns the unit square that holds a point inside a frame.
func under(f plugin.Frame, point [3]float64) int {
	return (int(point[2])*f.Count[1]+int(point[1]))*f.Count[0] + int(point[0])
}

func floats(words []uint64) (point [3]float64) {
	for axis, word := range words {
		point[axis] = math.Float64frombits(word)
	}
	return point
}
