package cli

import (
	"bytes"
	"os"
	"strings"
	"testing"

	"github.com/orrery/orrery"
	"github.com/orrery/orrery/internal/load"
	"github.com/orrery/orrery/internal/record"
	"github.com/orrery/orrery/ir"
)

func TestDiffGivesOnePlaceForEachPairOfSorts(t *testing.T) {
	enter(t, "tally.star", tally, "faster.json", `[{"tick": 5, "param": "rate", "value": 1.5}]`)
	says(t, 0, "run tally.star --steps 6 --log a.log --save a.save")
	says(t, 0, "play tally.star faster.json --steps 6 --log b.log --save b.save")
	says(t, 0, "trace tally.star --steps 6 -o a.trace")
	says(t, 0, "trace b.log --start 2 -o b.trace")
	sorts := []string{"log", "save", "trace"}
	for _, x := range sorts {
		for _, y := range sorts {
			got := answered(t, 1, "diff a."+x+" b."+y)
			if got["identical"] != false || got["step"] != 6.0 || got["kind"] != "world" || got["id"] != 0.0 || got["field"] != "w.n" || got["a"] != 6.0 || got["b"] != 6.5 {
				t.Errorf("a %s and a %s give %v", x, y, got)
			}
			if got := answered(t, 0, "diff b."+x+" b."+y); got["identical"] != true {
				t.Errorf("a %s and a %s of one run give %v", x, y, got)
			}
		}
	}
	says(t, 1, "diff a.log b.log", "at step 6, in world[0].w.n", "6.5  401a000000000000")
	says(t, 0, "run tally.star --steps 3 --log short.log")
	says(t, 1, "diff a.log short.log", "agree up to step 3, where short.log ends")
	says(t, 0, "run --from a.save --set rate=2 --steps 0 --save c.save")
	says(t, 1, "diff a.save c.save", "params.rate")
}

func TestDiffOfTwoMachinesLogsSaysWhichAgreesHereAndWhatToDo(t *testing.T) {
	enter(t, "tally.star", tally)
	says(t, 0, "run tally.star --steps 0 --log start.log")
	log, err := record.ReadLog(t.Context(), strings.NewReader(content(t, "start.log")), load.Loader{Registry: orrery.Registry()})
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"good.log", "bad.log"} {
		run, err := record.Start(t.Context(), log.Origin)
		if err != nil {
			t.Fatal(err)
		}
		defer run.Close()
		var file bytes.Buffer
		writer, _ := record.NewLogWriter(&file, run, 2)
		if _ = run.Seek(t.Context(), 5); name == "bad.log" {
			_ = run.Sim().SetField("", []int64{0}, "w.n", ir.Float(4))
		}
		if err := writer.Finish(run.Seek(t.Context(), 10)); err != nil || os.WriteFile(name, file.Bytes(), 0o666) != nil {
			t.Fatal(err)
		}
	}
	says(t, 1, "diff bad.log good.log", "at step 6, in run.hash", "agrees with good.log", "--start 4 --steps 6")
	says(t, 0, "trace bad.log --start 4 --steps 6", `{"step":6,`, "warning: this is the trace of this machine")
	says(t, 0, "run tally.star --steps 10 --seed 2 --log other.log")
	says(t, 1, "diff other.log bad.log", "the second log: the replay differs at step 6")
}

func TestATraceOfAFaultIsThatOfItsBundle(t *testing.T) {
	enter(t)
	says(t, 1, "run counter.star --set fails=3 --bundle f.bundle")
	says(t, 1, "trace counter.star --set fails=3 -o model.trace", "zero")
	says(t, 0, "trace f.bundle -o bundle.trace")
	if got := content(t, "model.trace"); got != content(t, "bundle.trace") || !strings.Contains(got, `{"end":true,"fault":`) {
		t.Errorf("the model gives\n%sand the bundle\n%s", got, content(t, "bundle.trace"))
	}
	says(t, 0, "diff f.bundle f.bundle")
	says(t, 0, "run counter.star --steps 5 --log fine.log")
	says(t, 1, "diff f.bundle fine.log", "at step 1")
	if lines := answered(t, 0, "trace counter.star --steps 2")["lines"].([]any); len(lines) != 5 {
		t.Errorf("a header, three states and an end are not %v", lines)
	}
}

func TestTraceAndDiffRefuseWithTheReason(t *testing.T) {
	enter(t, "empty", "")
	says(t, 0, "run counter.star --steps 4 --log a.log")
	says(t, 0, "run counter.star --steps 9 --save late.save")
	says(t, 1, "diff a.log counter.star", "counter.star is not a log, a save or a trace")
	says(t, 1, "diff empty a.log", "empty is empty")
	says(t, 1, "diff a.log missing", "cannot read missing")
	says(t, 1, "diff a.log late.save", "from 0 to 4, and not step 9")
	says(t, 1, "trace a.log -o a.log", "would overwrite")
	says(t, 1, "trace a.log --start 5", "ends at step 4")
	says(t, 1, "trace counter.star --steps 2 --start 5", "ends at step 2")
	says(t, 2, "trace a.log --seed 3", "leave --seed out")
}

func TestARunResumedBetweenTwoEventsIsIdenticalToTheStraightOne(t *testing.T) {
	enter(t)
	says(t, 0, "run queue --until 5 --save mid.save")
	says(t, 0, "run queue --until 9 --log straight.log")
	says(t, 0, "run --from mid.save --until 9 --log resumed.log")
	says(t, 0, "trace resumed.log -o resumed.trace")
	for _, resumed := range []string{"mid.save", "resumed.log", "resumed.trace"} {
		says(t, 0, "diff straight.log "+resumed, "identical")
		says(t, 0, "diff "+resumed+" straight.log", "identical")
	}
}
