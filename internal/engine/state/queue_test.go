package state

import (
	"cmp"
	"math"
	"slices"
	"testing"

	"github.com/orrery/orrery/exact"
)

// The queue is set against a list that is sorted afresh, through ties, events
// that are moved, growth, and the end of the sequence numbers.
func TestEventsRunByTimeThenPriorityThenArrival(t *testing.T) {
	type event struct {
		at       Array[Record]
		time     float64
		priority int64
	}
	for seed := range 40 {
		arena, err := NewArena(1 << 24)
		if err != nil {
			t.Fatal(err)
		}
		m, luck := arena.Mem(), exact.Stream(seed)
		root := Make[Root](arena, "the clock", 1).At(m, 0)
		root.MaxInstant, root.Records.Size, root.Sequence = math.MaxInt64, RecordSize+8, None-uint32(37*seed)
		below := func(n int) int {
			var drawn int64
			drawn, luck = luck.Below(int64(n))
			return int(drawn)
		}
		later := func() float64 { return root.Now + float64(below(1<<(seed%12))) }
		var want []event
		for range 1500 {
			switch action := below(10 + seed%4*5); {
			case action == 0 && len(want) > 0:
				i := below(len(want))
				moved := event{want[i].at, later(), want[i].priority}
				m.Schedule(moved.at, moved.time)
				want = append(slices.Delete(want, i, i+1), moved)
			case action < 6:
				until, first := later(), Array[Record](0)
				if len(want) > 0 && want[0].time <= until {
					first, want = want[0].at, want[1:]
				}
				if got := m.Next(until); got != first {
					t.Fatalf("seed %d: record %d ran, and not %d", seed, got, first)
				} else if got != 0 {
					m.Finish(got)
				}
			default:
				e := event{time: later(), priority: int64(below(3) - 1)}
				e.at = m.Emit(0, 0, e.time, e.priority, 0)
				want = append(want, e)
			}
			slices.SortStableFunc(want, func(a, b event) int {
				return cmp.Or(cmp.Compare(a.time, b.time), cmp.Compare(a.priority, b.priority))
			})
		}
		if !slices.EqualFunc(m.Pending(), want, func(got Entry, e event) bool { return got.Record == e.at }) {
			t.Errorf("seed %d: the pending events are out of order", seed)
		}
		arena.Close()
	}
}
