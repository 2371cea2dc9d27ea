package record_test

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"math"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/zeebo/xxh3"

	"github.com/orrery/orrery/internal/engine"
	"github.com/orrery/orrery/internal/load"
	"github.com/orrery/orrery/internal/record"
	"github.com/orrery/orrery/ir"
)

var rewriteSamples = flag.Bool("samples", false, "write the samples of a new format into testdata")

func untilTime(time float64) engine.Limit { return engine.Limit{Steps: -1, Until: time} }

// tamperWith does random things to a run of meadow or clinic.
func tamperWith(t *testing.T, run *record.Run, source string, seed int, rewinds bool) {
	t.Helper()
	intents := []record.Intent{
		feed(1), feed(2), {Param: "births", Value: ir.Float(0.3)}, {Param: "gap", Value: ir.Float(0.25)},
		{Field: "world.fed", Value: ir.Int(5)}, {Field: "world.served", Value: ir.Int(5)},
		{Field: "height", Of: "grass", IDs: []int64{1, 4}, Value: ir.Int(3)},
		{Rules: compile(t, strings.NewReplacer("+ 1, 9", "+ 2, 9", "(0.7)", "(0.9)").Replace(source)).IR},
	}
	for luck, turn := seeded(seed), 0; turn < 24; turn++ {
		var err error
		switch now := run.Moment(); luck.IntN(7) {
		case 0:
			err = run.Advance(t.Context(), to(now.Step+luck.Int64N(9)))
		case 1, 2:
			err = run.Advance(t.Context(), untilTime(now.Time+2*luck.Float64()))
		case 3:
			if first, reached := run.Span(); rewinds {
				err = run.Seek(t.Context(), first+luck.Int64N(reached-first+1))
			}
		default:
			err = run.Submit(t.Context(), intents[luck.IntN(len(intents))])
		}
		if _, refused := errors.AsType[*engine.Refusal](err); !refused {
			succeed(t, err)
		}
	}
}

func TestALogReplaysWhateverWasDoneToItsRun(t *testing.T) {
	for seed := range 20 {
		source := []string{meadow, clinic}[seed%2]
		run := begin(t, interpreted(t, source))
		if seed%5 == 0 {
			succeed(t, run.Advance(t.Context(), untilTime(3.5)))
			saved := must[record.Origin](t)(readSave(t, saveOf(t, run)))
			saved.Setting.Reference = true
			run = begin(t, saved)
		}
		run.KeepKeyframes(record.DefaultBudget, 3)
		live := logOf(t, run, int64(seed%3), func() error { tamperWith(t, run, source, seed, seed >= 6); return nil })
		replaysTo(t, live, run)

		var later bytes.Buffer
		if seed < 6 && seed%3 == 0 {
			if succeed(t, record.WriteLog(t.Context(), &later, run)); !bytes.Equal(later.Bytes(), live) {
				t.Errorf("seed %d: the log written afterwards is not the one written on the way", seed)
			}
			continue
		}
		succeed(t, record.WriteBundle(t.Context(), &later, run, nil))
		replaysTo(t, later.Bytes(), run)
	}
}

func TestABundleReproducesEachSortOfFault(t *testing.T) {
	for name, c := range map[string]struct {
		source string
		intent record.Intent
	}{
		"an action between ticks": {meadow, feed(0)},
		"an action as a step":     {clinic, feed(0)},
		"an invariant":            {meadow, record.Intent{Field: "world.fed", Value: ir.Int(-1)}},
		"an event":                {clinic, record.Intent{Field: "world.divisor", Value: ir.Int(0)}},
	} {
		t.Run(name, func(t *testing.T) {
			run := begin(t, interpreted(t, c.source))
			var ended error
			live := logOf(t, run, 4, func() error {
				succeed(t, run.Advance(t.Context(), untilTime(5.5)))
				if ended = run.Submit(t.Context(), c.intent); ended == nil {
					ended = run.Advance(t.Context(), to(1000))
				}
				return ended
			})
			fault, ok := errors.AsType[*engine.Fault](ended)
			if !ok {
				t.Fatalf("the run ended with %v", ended)
			}
			var bundle bytes.Buffer
			succeed(t, record.WriteBundle(t.Context(), &bundle, run, ended))
			for _, file := range [][]byte{live, bundle.Bytes()} {
				if again := replaysTo(t, file, run).Reproduced(); again == nil || again.Error() != fault.Error() {
					t.Errorf("want %v again, got %v", fault, again)
				}
			}
			log := readLog(t, bundle.Bytes())
			if log.Save.Steps != fault.Step-1 || log.End.Fault.Error() != fault.Error() {
				t.Errorf("the bundle has a save of step %d and %v, for %v", log.Save.Steps, log.End.Fault, fault)
			}
			log.Entries = nil
			if _, ok := errors.AsType[*record.Mismatch](replayOf(t, log).Finish(t.Context())); !ok {
				t.Error("without its cause, the fault still counts as reproduced")
			}
		})
	}
}

func TestAReplayNamesTheFirstHashThatDiffers(t *testing.T) {
	run := begin(t, interpreted(t, meadow))
	log := readLog(t, logOf(t, run, 5, func() error {
		succeed(t, run.Advance(t.Context(), to(12)))
		succeed(t, run.Sim().SetField("", []int64{0}, "world.fed", ir.Int(1))) // behind the log's back
		return run.Advance(t.Context(), to(30))
	}))
	replay := replayOf(t, log)
	succeed(t, replay.Advance(t.Context(), to(14)))
	got, _ := errors.AsType[*record.Mismatch](replay.Finish(t.Context()))
	if want := (record.Mismatch{Step: 15, Agreed: 10, Want: log.Hashes[3].Hash, Got: replay.Sim().Hash()}); got == nil || *got != want {
		t.Errorf("want %v, got %v", &want, got)
	}
}

func TestABundleWhoseSaveIsOfAnotherStateFails(t *testing.T) {
	run := begin(t, interpreted(t, meadow))
	succeed(t, run.Advance(t.Context(), to(5)))
	var bundle bytes.Buffer
	succeed(t, record.WriteBundle(t.Context(), &bundle, run, nil))
	log := readLog(t, bundle.Bytes())
	log.Save.Kinds[0].Columns[0].Data[0] ^= 1
	if err := replayOf(t, log).Finish(t.Context()); err == nil || !strings.Contains(err.Error(), "bundle's save") {
		t.Errorf("got %v", err)
	}
}

const counter = `model("Counter")
note = param("note", "")
world = state(n = 0)
def count():
    world.n += 1
def add(sum):
    world.n += 10
rule(count)
action("add", add, args = {"sum": ["0123456789abcdef"]})
`

// counterLog has an intent that looks like the end of a line, and a param that looks quoted.
func counterLog(t *testing.T) ([]byte, *record.Run) {
	t.Helper()
	origin := interpreted(t, counter)
	origin.Model = must[*load.Model](t)(origin.Model.With(t.Context(), map[string]ir.Value{"note": ir.Text(`"' <é> '"`)}))
	run := begin(t, origin)
	return logOf(t, run, 0, func() error {
		succeed(t, run.Advance(t.Context(), to(2)))
		succeed(t, run.Submit(t.Context(), record.Intent{Verb: "add", Args: map[string]ir.Value{"sum": ir.Text("0123456789abcdef")}}))
		return run.Advance(t.Context(), to(4))
	}), run
}

func logError(t *testing.T, file []byte) error {
	_, err := record.ReadLog(t.Context(), bytes.NewReader(file), plugins)
	return err
}

func TestALogThatIsCutReplaysToItsLastWholeRecord(t *testing.T) {
	file, _ := counterLog(t)
	header := bytes.Index(file, []byte("\n{\"step\""))
	for at := range len(file) - 1 {
		if at < header {
			if err := logError(t, file[:at]); err == nil || at > 16 && !strings.Contains(err.Error(), "inside its header") {
				t.Fatalf("cut to %d bytes: %v", at, err)
			}
			continue
		}
		log := readLog(t, file[:at])
		whole := bytes.Count(file[header+1:at+1], []byte("\n"))
		if log.End != nil || len(log.Hashes)+len(log.Entries) != whole {
			t.Fatalf("cut to %d bytes, it has %d hashes and %d intents of %d records", at, len(log.Hashes), len(log.Entries), whole)
		}
		if file[at] == '\n' {
			replay := replayOf(t, log)
			if succeed(t, replay.Finish(t.Context())); replay.Moment() != log.Last() || replay.Checked() != len(log.Hashes) {
				t.Fatalf("cut to %d bytes, it replays to %v and not %v", at, replay.Moment(), log.Last())
			}
		}
	}
}

func TestATornLogCarriesOutItsLastIntent(t *testing.T) {
	for _, source := range []string{meadow, clinic} {
		for n := range int64(2) { // 0 faults
			run, file := begin(t, interpreted(t, source)), new(bytes.Buffer)
			must[*record.LogWriter](t)(record.NewLogWriter(file, run, 100))
			succeed(t, run.Advance(t.Context(), untilTime(2.5)))
			want := run.Submit(t.Context(), feed(n))
			replay := replayOf(t, readLog(t, file.Bytes()))
			if got := replay.Finish(t.Context()); fmt.Sprint(got) != fmt.Sprint(want) || want == nil && replay.Sim().Hash() != run.Sim().Hash() {
				t.Errorf("the run ended at %v with %v, and the replay at %v with %v", run.Moment(), want, replay.Moment(), got)
			}
		}
	}
}

func TestALogThatIsAlteredAnywhereIsRefusedWithTheLine(t *testing.T) {
	file, _ := counterLog(t)
	for at := range file {
		altered := slices.Clone(file)
		altered[at] ^= 1 << (at % 8)
		line := fmt.Sprintf("line %d:", 1+bytes.Count(file[:at], []byte("\n")))
		if err := logError(t, altered); err == nil || at > 16 && !strings.HasPrefix(err.Error(), line) {
			t.Fatalf("a flip in byte %d, on %s %v", at, line, err)
		}
	}
	lines := slices.Collect(bytes.Lines(file))
	for i := 1; i+1 < len(lines); i++ {
		swapped := slices.Clone(lines)
		swapped[i], swapped[i+1] = swapped[i+1], swapped[i]
		for _, wrong := range [][][]byte{swapped, slices.Delete(slices.Clone(lines), i, i+1), slices.Insert(slices.Clone(lines), i, lines[i-1])} {
			if err := logError(t, bytes.Join(wrong, nil)); err == nil || !strings.HasPrefix(err.Error(), fmt.Sprintf("line %d:", i+1)) {
				t.Errorf("a change of order at line %d: %v", i+1, err)
			}
		}
	}
}

func TestALogSurvivesWhatEditorsAndGitDoToText(t *testing.T) {
	file, run := counterLog(t)
	windows := "\ufeff" + strings.ReplaceAll(string(file), "\n", "\r\n")
	for _, text := range []string{windows, windows + "\r\n", strings.TrimSpace(string(file)), string(file) + "\x00\x00"} {
		if readLog(t, []byte(text)).End == nil || replaysTo(t, []byte(text), run).Sim().Param(0) != run.Sim().Param(0) {
			t.Error("its end or its param was lost")
		}
	}
}

// resealed edits a log and mends its checksums, as docs/logs.md describes them.
func resealed(file []byte, old, replacement string) (out []byte) {
	sum := uint64(0)
	for line := range strings.Lines(strings.Replace(string(file), old, replacement, 1)) {
		open := regexp.MustCompile(`,"sum":"\w+"}\n$`).ReplaceAllString(line, "")
		sum = xxh3.HashStringSeed(open, sum)
		out = fmt.Appendf(out, "%s,\"sum\":\"%016x\"}\n", open, sum)
	}
	return out
}

func TestALogIsRefusedWithItsReason(t *testing.T) {
	file, _ := counterLog(t)
	succeed(t, logError(t, resealed(file, "", "")))
	for reason, bad := range map[string][]byte{
		"format 2":             bytes.Replace(file, []byte(`"version":1`), []byte(`"version":2`), 1),
		"law 2 of the core":    resealed(file, `"core":1`, `"core":2`),
		`the system "weather"`: resealed(file, `"core":1`, `"core":1,"weather":1`),
		"cannot follow":        resealed(file, `{"step":3,`, `{"step":1,`),
		"cannot keep 5":        resealed(file, `{"step":3,"time":3,"hash":`, `{"step":3,"back":5,"x":`),
		"after its end":        slices.Concat(file, file),
		"a trace, not a log":   []byte(`{"orrery":"trace"}`),
	} {
		if err := logError(t, bad); err == nil || !strings.Contains(err.Error(), reason) {
			t.Errorf("want a refusal with %q, got %v", reason, err)
		}
	}
}

// A smallDisk takes so many bytes, and then a part of a write.
type smallDisk struct {
	bytes.Buffer
	room int
}

var errFull = errors.New("the disk is full")

func (d *smallDisk) Write(p []byte) (int, error) {
	n, _ := d.Buffer.Write(p[:min(len(p), d.room-d.Len())])
	if n < len(p) {
		d.room = math.MaxInt // someone clears it, too late
		return n, errFull
	}
	return n, nil
}

func TestAFullDiskIsReportedAndLeavesALogThatReplays(t *testing.T) {
	file, _ := counterLog(t)
	run, disk := begin(t, interpreted(t, counter)), &smallDisk{room: len(file) + 1000}
	writer := must[*record.LogWriter](t)(record.NewLogWriter(disk, run, 1))
	succeed(t, run.Advance(t.Context(), to(100)))
	if !errors.Is(writer.Err(), errFull) || !errors.Is(writer.Finish(nil), errFull) {
		t.Errorf("got %v", writer.Err())
	}
	log := readLog(t, disk.Bytes())
	if succeed(t, replayOf(t, log).Finish(t.Context())); log.End != nil || log.Last().Step < 10 {
		t.Errorf("the log ends at %v, with %v", log.Last(), log.End)
	}
}

func TestAnInterruptedRunLeavesAWholeLog(t *testing.T) {
	run := begin(t, interpreted(t, clinic))
	file := logOf(t, run, 0, func() error { succeed(t, run.Advance(t.Context(), to(9))); return context.Canceled })
	if replaysTo(t, file, run); readLog(t, file).End.Stopped != record.EndedByInterrupt {
		t.Error("the log does not say that it was interrupted")
	}
}

func TestALongRunHashesSeldomAndTheSameStepsOnBothBackEnds(t *testing.T) {
	var files [2][]byte
	for i := range files {
		origin := interpreted(t, strings.Replace(clinic, "action(", "# action(", 1))
		origin.Setting.Reference = i == 0
		run := begin(t, origin)
		files[i] = logOf(t, run, 0, func() error { return run.Advance(t.Context(), to(50_000)) })
	}
	if log := readLog(t, files[0]); !bytes.Equal(files[0], files[1]) || len(log.Hashes) > 150 || log.Stride < 1000 {
		t.Errorf("the logs differ, or %d hashes at a stride of %d are too many", len(log.Hashes), log.Stride)
	}
}

func TestTheSamplesOfFormat1StayReadable(t *testing.T) {
	if *rewriteSamples {
		run := begin(t, interpreted(t, clinic))
		tamperWith(t, run, clinic, 1, false)
		var bundle bytes.Buffer
		succeed(t, record.WriteBundle(t.Context(), &bundle, run, nil))
		succeed(t, os.WriteFile("testdata/format1.bundle", bundle.Bytes(), 0o600))
		succeed(t, os.WriteFile("testdata/format1.save", saveOf(t, run), 0o600))
	}
	bundle, save := must[[]byte](t)(os.ReadFile("testdata/format1.bundle")), must[[]byte](t)(os.ReadFile("testdata/format1.save"))
	if record.Sniff(bundle) != record.LogFormat || record.Sniff(save) != record.SaveFormat {
		t.Error("they are not recognised")
	}
	saved := must[record.Origin](t)(readSave(t, save))
	run := begin(t, saved)
	replaysTo(t, bundle, run)
	facts, err := record.SaveFacts(saved)
	hash := fmt.Sprintf("{hash %016x}", run.Sim().Hash())
	if succeed(t, err); !strings.Contains(fmt.Sprint(facts), hash) || !strings.Contains(fmt.Sprint(readLog(t, bundle).Facts()), hash) {
		t.Errorf("the facts lack %s: %v", hash, facts)
	}
}
