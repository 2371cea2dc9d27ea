package record_test

import (
	"bytes"
	"flag"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/orrery/orrery/internal/engine"
	"github.com/orrery/orrery/internal/record"
)

const (
	corpusFolder = "../../testdata/corpus"
	// glance is how many steps of a sample are run without -corpus.
	glance = 20
)

var atLength = flag.Bool("corpus", false, "replay every sample of "+corpusFolder+" to its end, on both back ends")

func TestTheCorpusStillOpensAndReplays(t *testing.T) {
	files := must[[]os.DirEntry](t)(os.ReadDir(corpusFolder))
	if len(files) == 0 {
		t.Fatal("the corpus is empty")
	}
	for _, file := range files {
		for _, backend := range []string{"compiled", "reference"} {
			if backend == "compiled" || *atLength {
				t.Run(file.Name()+"/"+backend, func(t *testing.T) { checkSample(t, file.Name(), backend == "reference") })
			}
		}
	}
}

func sample(t *testing.T, name string) []byte {
	t.Helper()
	return must[[]byte](t)(os.ReadFile(filepath.Join(corpusFolder, name)))
}

// checkSample holds a save or a trace to the log of the same name.
func checkSample(t *testing.T, name string, reference bool) {
	content := sample(t, name)
	format, logName := record.Sniff(content), strings.TrimSuffix(name, filepath.Ext(name))+".log"
	if format == record.LogFormat {
		logName = name
	}
	log := readLog(t, sample(t, logName))
	switch format {
	case record.Unknown:
		t.Fatal("it is not a log, a save or a trace")
	case record.SaveFormat:
		log = fromSave(t, log, must[record.Origin](t)(record.ReadSave(t.Context(), bytes.NewReader(content), plugins)))
	}
	log.Origin.Setting.Reference, log.Origin.Setting.Threads = reference, 0
	if format == record.TraceFormat {
		if d := must[*record.Difference](t)(openTrace(t, content).AgainstLog(t.Context(), logName, log)); d != nil {
			t.Fatalf("the trace and a replay differ %v", d)
		}
		return
	}
	replay := replayOf(t, log)
	if !*atLength {
		succeed(t, replay.Advance(t.Context(), engine.Limit{Steps: log.First() + glance, Until: math.Inf(1)}))
		return
	}
	if succeed(t, replay.Finish(t.Context())); replay.Checked() == 0 || replay.Moment().Step < log.Last().Step {
		t.Fatalf("the replay checked %d hashes, and ended at %v", replay.Checked(), replay.Moment())
	}
}

// fromSave returns what is left of a log after a save, to be run from that alone.
func fromSave(t *testing.T, log *record.Log, save record.Origin) *record.Log {
	rest, step := *log, save.From.Steps
	if step >= log.Last().Step {
		t.Fatalf("the log must go on past the save's step, %d", step)
	}
	rest.Origin, rest.Save = save, nil
	rest.Hashes = slices.DeleteFunc(log.Hashes, func(m record.Mark) bool { return m.Step < step })
	rest.Entries = slices.DeleteFunc(log.Entries, func(e record.Entry) bool { return e.Step < step })
	return &rest
}
