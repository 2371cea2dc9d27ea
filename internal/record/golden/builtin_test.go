package golden_test

import (
	"os"
	"slices"
	"testing"

	"github.com/orrery/orrery"
	"github.com/orrery/orrery/internal/load"
	"github.com/orrery/orrery/internal/record"
	"github.com/orrery/orrery/internal/record/golden"
)

var builtIn = os.DirFS("../../../testdata/golden")

func builtInPins(t *testing.T) []*golden.Pin {
	t.Helper()
	pins, err := golden.Read(builtIn)
	if err != nil {
		t.Fatal(err)
	}
	return pins
}

func TestEveryBuiltInHasAPinWithAnOutcome(t *testing.T) {
	pins := builtInPins(t)
	for _, model := range orrery.Registry().Models() {
		if !slices.ContainsFunc(pins, func(p *golden.Pin) bool { return p.Model == model.Name && len(p.Outcomes) > 0 }) {
			t.Errorf("run `orrery golden --add %s`, and give the pin an outcome", model.Name)
		}
	}
}

// everyHash is an observer of every step.
type everyHash struct {
	record.Observer
	hashes []uint64
}

func (e *everyHash) Next(after int64) int64 { return after + 1 }
func (e *everyHash) Observe(v record.View)  { e.hashes = append(e.hashes, v.Hash()) }
func (e *everyHash) Admitted(record.Entry)  {}

func TestBackEndsAndThreadsHoldEveryPinAndAgreeAtEveryStep(t *testing.T) {
	loader := load.Loader{Registry: orrery.Registry()}
	for _, pin := range builtInPins(t) {
		t.Run(pin.Name, func(t *testing.T) {
			var want []uint64
			for _, options := range []golden.Options{{Reference: true, Threads: 1}, {Reference: true, Threads: 2}, {Threads: 1}, {Threads: 2}} {
				seen := &everyHash{}
				options.Loader, options.Started = loader, func(_ *golden.Pin, run *record.Run) { run.Watch(seen) }
				if verdict := pin.Check(t.Context(), builtIn, options); !verdict.OK() {
					t.Fatalf("reference %t, %d threads (if the change is meant, run `orrery golden --update`):\n%s", options.Reference, options.Threads, verdict)
				}
				if want == nil {
					want = seen.hashes
				}
				if !slices.Equal(seen.hashes, want) {
					t.Errorf("reference %t, %d threads: a step between the pinned ones has another hash", options.Reference, options.Threads)
				}
			}
		})
	}
}
