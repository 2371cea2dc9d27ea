package record_test

import (
	"bytes"
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/orrery/orrery/internal/engine"
	"github.com/orrery/orrery/internal/record"
)

func openTrace(t *testing.T, file []byte) *record.TraceReader {
	t.Helper()
	return must[*record.TraceReader](t)(record.OpenTrace("a.trace", bytes.NewReader(file)))
}

func diffTraces(t *testing.T, a, b []byte) *record.Difference {
	t.Helper()
	return must[*record.Difference](t)(record.DiffTraces(t.Context(), openTrace(t, a), openTrace(t, b)))
}

func traceOf(t *testing.T, run *record.Run, steps int64) []byte {
	t.Helper()
	var file bytes.Buffer
	tracer := record.Trace(run, &file)
	runTo(t, run, steps)
	succeed(t, tracer.Finish(nil))
	return file.Bytes()
}

func TestTheChangesInATraceAddUpToTheState(t *testing.T) {
	for _, origin := range []record.Origin{
		interpreted(t, meadow), interpreted(t, clinic), originOf(t, "distance-vector", map[string]string{"routers": "6", "fail_at": "4"}),
		originOf(t, "machine-shop", nil), originOf(t, "dijkstra", map[string]string{"size": "5"}),
	} {
		file, run := traceOf(t, begin(t, origin), 120), begin(t, origin)
		trace := openTrace(t, file)
		for step := range int64(121) {
			runTo(t, run, step)
			if d := must[*record.Difference](t)(trace.Against(stateOf(t, run))); d != nil {
				t.Fatalf("%s: %v", origin.Model.Name, d)
			}
		}
		if origin.Setting.Reference = !origin.Setting.Reference; !bytes.Equal(traceOf(t, begin(t, origin), 120), file) {
			t.Errorf("%s: the back ends write different traces", origin.Model.Name)
		}
	}
}

func TestTracesAreComparedOverTheStepsThatBothHave(t *testing.T) {
	origin := interpreted(t, meadow)
	whole, late := traceOf(t, begin(t, origin), 20), begin(t, origin)
	runTo(t, late, 12)
	if d := diffTraces(t, traceOf(t, late, 20), whole); d != nil {
		t.Errorf("a late start gives %v", d)
	}
	if d := diffTraces(t, whole, traceOf(t, begin(t, origin), 15)); d == nil || d.Step != 16 || d.Place() != "run.step" || d.A.Int() <= d.B.Int() {
		t.Errorf("an early end gives %v", d)
	}
	saved := append([]byte("\ufeff"), bytes.ReplaceAll(bytes.TrimSpace(whole), []byte("\n"), []byte("\r\n"))...)
	if d := diffTraces(t, whole, saved); d != nil {
		t.Errorf("as an editor saves it, it gives %v", d)
	}
	edited := bytes.Replace(whole, []byte(`"height":[[0,`), []byte(`"height":[[0,1`), 1)
	if d := diffTraces(t, whole, edited); d == nil || d.Place() != "grass[0].height" {
		t.Errorf("a value edited under the same hash gives %v", d)
	}
}

func TestATraceOfAFaultEndsWithItAndTheBrokenState(t *testing.T) {
	run := begin(t, interpreted(t, strings.Replace(meadow, "world.fed >= 0", "now() < 3", 1)))
	var file bytes.Buffer
	tracer := record.Trace(run, &file)
	succeed(t, tracer.Finish(tracer.Advance(t.Context(), engine.Limit{Steps: 9, Until: 99})))
	lines := strings.Split(strings.TrimSpace(file.String()), "\n")
	if n := len(lines); !strings.HasPrefix(lines[n-2], `{"step":3,`) || !strings.HasPrefix(lines[n-1], `{"end":true,"fault":`) {
		t.Errorf("it ends with %q", lines[n-2:])
	}
}

func readThrough(t *testing.T, file, whole []byte) error {
	trace, err := record.OpenTrace("a.trace", bytes.NewReader(file))
	if err == nil {
		_, err = record.DiffTraces(t.Context(), trace, openTrace(t, whole))
	}
	return err
}

func TestATraceThatIsCutAnywhereIsRefused(t *testing.T) {
	whole := traceOf(t, begin(t, interpreted(t, clinic)), 3)
	for size := len(`{"orrery":"trace"`); size < len(whole)-1; size += 3 {
		if err := readThrough(t, whole[:size], whole); err == nil || !strings.HasPrefix(err.Error(), "a.trace is cut short") {
			t.Fatalf("cut to %d bytes: %v", size, err)
		}
	}
}

func TestABadTraceIsRefusedWithItsReason(t *testing.T) {
	whole := traceOf(t, begin(t, interpreted(t, meadow)), 3)
	for _, c := range [][3]string{
		{`"trace"`, `"log"`, "a.trace is not a trace"},
		{`"version":1`, `"version":2`, "has version 2 of the trace format"},
		{`{"step":2`, `{"step":5`, "line 4: step 5 follows step 1"},
		{`{"step":2`, `{"step":`, "damaged at line 4"},
		{`"born":[[0,29]]`, `"born":[[0,9000000000000000000]]`, "over the limit"},
		{`"height":[[`, `"height":[[77`, "grass: there is no entity 77"},
		{`"changes":{"world"`, `"changes":{"moon"`, `no kind "moon"`},
	} {
		if err := readThrough(t, bytes.Replace(whole, []byte(c[0]), []byte(c[1]), 1), whole); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("with %s: got %v, want %q", c[1], err, c[2])
		}
	}
}

func TestADamagedTraceNeverCrashesItsReader(t *testing.T) {
	whole, random := traceOf(t, begin(t, interpreted(t, clinic)), 12), seeded(1)
	refused := 0
	for range 400 {
		file := bytes.Clone(whole)
		file[random.IntN(len(file))] = "0129-,]"[random.IntN(7)]
		if readThrough(t, file, whole) != nil {
			refused++
		}
	}
	if refused == 0 {
		t.Error("none was refused")
	}
}

func TestATraceThatCannotBeWrittenStopsItsRun(t *testing.T) {
	r, w := io.Pipe()
	succeed(t, r.Close())
	run := begin(t, interpreted(t, meadow))
	if err := record.Trace(run, w).Advance(t.Context(), engine.Limit{Steps: 9, Until: 99}); !errors.Is(err, io.ErrClosedPipe) || run.Moment().Step > 0 {
		t.Errorf("got %v at step %d", err, run.Moment().Step)
	}
}
