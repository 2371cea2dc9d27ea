package engine

import (
	"context"
	"encoding/binary"
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/orrery/orrery/exact"
	"github.com/orrery/orrery/internal/engine/state"
	"github.com/orrery/orrery/internal/plan"
	"github.com/orrery/orrery/ir"
)

// An average is a metric over time: the integral of a value that holds from one
// change of the run to the next. Only a change adds a term, never a pause or a
// reading, so the rounding is the same however a run is sliced.
type average struct {
	metric *plan.Probe
	// area is the integral up to since, and span the time that it covers.
	area, span, since float64
	held              float64 // NaN while the metric fails
}

func (s *Sim) bindAverages() {
	for _, metric := range s.program.Metrics {
		if metric.OverTime {
			s.averages = append(s.averages, average{metric: metric, held: math.NaN()})
		}
	}
	if s.program.Warmup == nil {
		return
	}
	pos := s.program.Model.Warmup.Pos
	if s.warmup = math.Float64frombits(s.constant(s.program.Warmup, pos, "the warm-up")); !(s.warmup >= 0) {
		s.refuse(pos, "bad-value", "give warmup a length of 0 or more", "a warm-up cannot last %v", s.warmup)
	}
}

// upTo returns the average with what it holds counted up to a time.
func (a average) upTo(now, warmup float64) average {
	if lasted := now - max(a.since, warmup); lasted > 0 && !math.IsNaN(a.held) {
		a.area, a.span = a.area+float64(a.held*lasted), a.span+lasted
	}
	a.since = now
	return a
}

// weigh follows every change of the run. A second call at one time only replaces what is held.
func (s *Sim) weigh() {
	for i := range s.averages {
		a := &s.averages[i]
		*a = a.upTo(s.root.Now, s.warmup)
		a.held = s.sample(a.metric.Func)
	}
}

// reweigh is weigh for a change that is made outside [Sim.advance].
func (s *Sim) reweigh() error { return s.advance(context.Background(), s.weigh) }

// sample returns NaN for a mistake of the model's. An interruption or a limit ends
// the run instead, as those are no part of it and must not show in its state.
func (s *Sim) sample(fn *plan.Func) float64 {
	var value float64
	err := attempt(func() { value = math.Float64frombits(s.ask(fn)) })
	if err == nil {
		return value
	}
	if fault, ok := errors.AsType[*Fault](err); !ok || strings.HasPrefix(fault.Diagnostic.Code, "too-much-") {
		panic(&state.Abort{Err: err})
	}
	return math.NaN()
}

// mean is missing during the warm-up. While no time has counted, it is the value held.
func (s *Sim) mean(metric *plan.Probe) ir.Value {
	a := s.averages[slices.IndexFunc(s.averages, func(a average) bool { return a.metric == metric })].upTo(s.root.Now, s.warmup)
	mean := a.held
	if a.span > 0 {
		mean = a.area / a.span
	}
	if s.warming() || math.IsNaN(mean) {
		return ir.Value{}
	}
	return ir.Float(mean)
}

func (s *Sim) warming() bool { return s.root.Now < s.warmup }

// endWarmup has the resources count afresh. It comes before the events of that time.
func (s *Sim) endWarmup() {
	s.eachResource(func(_ *plan.Column, _ uint32, at state.Array[state.Resource]) {
		r := at.At(s.mem, 0)
		r.Grants, r.Waited, r.Area, r.Since, r.Changed = 0, 0, 0, s.warmup, s.warmup
	})
}

// horizon returns how far the next batch of events may go: with averages one
// instant, and otherwise never across the end of the warm-up. An event is due by until.
func (s *Sim) horizon(until float64) float64 {
	if s.averages == nil && !s.warming() {
		return until
	}
	s.moveClock(s.nextEvent())
	if s.averages == nil && s.warming() {
		return min(until, math.Nextafter(s.warmup, 0))
	}
	return s.root.Now
}

// numbers gives every NaN the same bits, as machines differ in theirs.
func (a average) numbers() [4]float64 {
	numbers := [...]float64{a.area, a.span, a.since, a.held}
	for i, x := range numbers {
		if math.IsNaN(x) {
			numbers[i] = math.NaN()
		} else if x == 0 {
			numbers[i] = 0
		}
	}
	return numbers
}

func (a average) hash(h *exact.Hasher) {
	for _, x := range a.numbers() {
		h.Uint64(math.Float64bits(x))
	}
}

// A snapshot lists each average after the systems, under this and its metric's name.
const averagePrefix = "metric "

// IsAverage reports whether the state is that of a metric over time, on which nothing else in a run depends.
func (y SystemState) IsAverage() bool { return strings.HasPrefix(y.Name, averagePrefix) }

func (a average) take(out *SystemState) {
	out.Name, out.Data = averagePrefix+a.metric.Name, out.Data[:0]
	for _, x := range a.numbers() {
		out.Data = binary.LittleEndian.AppendUint64(out.Data, math.Float64bits(x))
	}
}

// loadAverages starts afresh any that the snapshot lacks, as when the rules have changed.
func (s *Sim) loadAverages(saved []SystemState) {
	for i := range s.averages {
		a := &s.averages[i]
		at := slices.IndexFunc(saved, func(y SystemState) bool { return y.Name == averagePrefix+a.metric.Name })
		if at < 0 {
			a.area, a.span, a.since, a.held = 0, 0, s.root.Now, s.sample(a.metric.Func)
			continue
		}
		var numbers [4]float64
		size, err := binary.Decode(saved[at].Data, binary.LittleEndian, &numbers)
		a.area, a.span, a.since, a.held = numbers[0], numbers[1], numbers[2], numbers[3]
		if err != nil || size != len(saved[at].Data) || !(a.span >= 0 && a.since >= 0 && a.since <= s.root.Now) {
			mismatch("its mean of %s over time is damaged", a.metric.Name)
		}
	}
}
