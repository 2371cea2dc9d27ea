package cli

import (
	"fmt"
	"math"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/orrery/orrery/internal/testfiles"
)

const (
	sweptWalk = `model("Walk", steps = 6, dt = 0.1)
p = param("p", 0.5, min = 0, max = 1)
fails = param("fails", -1)
label = param("label", "none")
w = state(n = 0, far = 0.0, share = 0)
def move():
    w.n += 1
    w.far += p * random()
    w.share = 1 // (w.n - fails)
rule(move)
metric("far", lambda: w.far)
metric("ahead", lambda: w.far > 1)
`
	sweptArrivals = `model("Arrivals", until = 5)
most = param("most", 1000)
w = state(n = 0)
def arrive():
    w.n += 1
    if w.n == most:
        stop()
    emit(arrive, after = random())
setup(arrive)
metric("n", lambda: w.n)
`
)

func enterSweep(t *testing.T, more ...string) {
	t.Helper()
	enter(t, append(more, "walk.star", sweptWalk, "arrivals.star", sweptArrivals)...)
}

func rewrite(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}

func TestASweepsTableIsADesignThatGivesItAgain(t *testing.T) {
	enter(t, "m.star", "limit = param(\"limit\", 1.0)\nlabel = param(\"label\", \"a\")\nmetric(\"small\", lambda: limit < 2)\n")
	for _, out := range []string{"first.csv", "first.parquet", "first.jsonl"} {
		for _, resume := range []string{"", " --resume"} {
			answered(t, exitOK, "sweep m.star --steps 0 --vary limit=1,inf,-inf --vary label==A1,b --out "+out+resume)
		}
		answered(t, exitOK, "sweep m.star --steps 0 --out again.csv --design "+out)
		first, again := records(t, "first.csv"), records(t, "again.csv")
		if !slices.EqualFunc(first, again, slices.Equal) || first[3][3] != "inf" || first[3][4] != "'=A1" {
			t.Errorf("%s gave %q, not %q", out, again, first)
		}
	}
	answered(t, exitOK, "sweep m.star --steps 0 --out again.jsonl --design first.csv")
	if text, _ := os.ReadFile("again.jsonl"); !strings.Contains(string(text), `"limit":"-inf","label":"=A1"`) {
		t.Errorf("the formula's mark became part of a value:\n%s", text)
	}
}

func TestSweepReplicatesDifferAndEachRerunsAloneFromItsRow(t *testing.T) {
	enterSweep(t)
	result := answered(t, exitOK, "sweep walk.star --vary p=0.5,1 --set fails=99 --replicates 10 --out w.csv")
	rows, hashes, sum := records(t, "w.csv"), map[string]bool{}, 0.0
	if got := strings.Join(rows[0], " "); got != "run replicate seed p fails steps stopped hash far ahead" {
		t.Fatalf("the columns are %s", got)
	}
	for i, row := range rows[11:] {
		alone := answered(t, exitOK, fmt.Sprintf("run walk.star --seed %s --set p=%s --set fails=%s", row[2], row[3], row[4]))
		if hashes[row[7]] = true; alone["hash"] != row[7] || alone["stopped"] != row[6] || row[2] != rows[1+i][2] {
			t.Errorf("the row %v, paired with %v, runs alone to %v", row, rows[1+i], alone)
		}
		sum += alone["metrics"].(map[string]any)["far"].(float64)
	}
	far := result["means"].([]any)[1].(map[string]any)["metrics"].(map[string]any)["far"].(map[string]any)
	if len(hashes) != 10 || math.Abs(far["mean"].(float64)-sum/10) > 1e-12 || far["low"].(float64) >= sum/10 {
		t.Errorf("%d hashes; the mean of %v is reported as %v", len(hashes), sum/10, far)
	}
}

func TestSweepSeriesAreThoseOfRun(t *testing.T) {
	enterSweep(t)
	for _, flags := range []string{"walk.star --every 0.2", "walk.star --every 0.25", "arrivals.star --every 0.5", "arrivals.star --every 0.5 --set most=4", "arrivals.star --every 0.5 --steps 4"} {
		answered(t, exitOK, "sweep "+flags+" --out s.csv")
		alone := answered(t, exitOK, "run "+flags+" --out r.csv")
		swept, want := records(t, "s.csv"), records(t, "r.csv")
		at, end := slices.Index(swept[0], "steps"), swept[len(swept)-1]
		if extra := len(swept) - len(want); extra < 0 || extra > 1 || end[at+2] != alone["stopped"] || end[at+3] != alone["hash"] {
			t.Fatalf("%s: got %v, want %v and %v", flags, swept, want, alone)
		}
		for i := 1; i < len(want); i++ {
			if got := slices.Concat(swept[i][at:at+2], swept[i][at+4:]); !slices.Equal(got, want[i]) {
				t.Errorf("%s: got %v, want %v", flags, got, want[i])
			}
		}
	}
}

// cutShort leaves the files as a kill would, with the start of the table that was growing.
func cutShort(t *testing.T, out, growing, start string) {
	t.Helper()
	manifest := content(t, out+".manifest.json")
	rewrite(t, out+".manifest.json", strings.Replace(manifest, `"finished": true`, `"finished": false`, 1))
	_ = os.Remove(out)
	rewrite(t, growing, start)
}

func TestSweepResumedFromAnyTornTailGivesTheSameBytes(t *testing.T) {
	enterSweep(t, "d.csv", "label,fails\n=A1,-1\n\"two\nlines\",3\n")
	for _, every := range []string{"", " --every 0.25"} {
		line := "sweep walk.star --design d.csv --replicates 2" + every + " --out "
		for _, out := range []string{"w.csv", "w.jsonl", "w.parquet"} {
			whole := answered(t, exitOK, line+out+" --threads 1")
			want, manifest, growing, text := content(t, out), content(t, out+".manifest.json"), out, content(t, out)
			if out == "w.parquet" {
				growing, text = "w.parquet.partial.csv", content(t, "w.csv")
			}
			if done := answered(t, exitOK, line+out+" --resume"); done["resumed"] != 4.0 || fmt.Sprint(done["means"]) != fmt.Sprint(whole["means"]) {
				t.Errorf("%s, once finished, resumes to %v", out, done)
			}
			for _, cut := range []int{0, 9, len(text) / 3, strings.LastIndex(text, "lines"), len(text) - 1, len(text)} {
				cutShort(t, out, growing, text[:cut])
				again := answered(t, exitOK, line+out+" --resume --threads 3")
				if content(t, out) != want || content(t, out+".manifest.json") != manifest || fmt.Sprint(again["means"]) != fmt.Sprint(whole["means"]) {
					t.Errorf("%s%s, cut at %d, became\n%s\n%v", out, every, cut, content(t, out), again)
				}
			}
		}
	}
	if text := content(t, "w.csv"); !strings.Contains(text, ",'=A1,") || !strings.Contains(text, "failed: line 9: ") {
		t.Errorf("the table is\n%s", text)
	}
}

func TestSweepKilledAndResumedGivesTheSameBytes(t *testing.T) {
	const line = "sweep walk.star --vary p=0:1:0.001 --replicates 6 --out "
	if os.Getenv("ORRERY_TEST_SWEEP") != "" {
		typed(t.Context(), line+"killed.csv --threads 1")
		return
	}
	self, _ := os.Executable()
	enterSweep(t)
	child := exec.CommandContext(t.Context(), self, "-test.run", t.Name())
	child.Env = append(os.Environ(), "ORRERY_TEST_SWEEP=1")
	if err := child.Start(); err != nil {
		t.Fatal(err)
	}
	for began := time.Now(); time.Since(began) < time.Minute; time.Sleep(time.Millisecond) {
		if info, err := os.Stat("killed.csv"); err == nil && info.Size() > 0 {
			break
		}
	}
	_, _ = child.Process.Kill(), child.Wait()
	resumed := answered(t, exitOK, line+"killed.csv --resume")["resumed"]
	if answered(t, exitOK, line+"whole.csv"); resumed == 0.0 || content(t, "killed.csv") != content(t, "whole.csv") {
		t.Errorf("resumed after %v runs, the table differs", resumed)
	}
}

func TestSweepNeverSpoilsAnUnfinishedTable(t *testing.T) {
	enterSweep(t, "other.star", sweptWalk+"metric('n', lambda: w.n)\n", "mine.csv", "my own\n")
	const flags = " --vary p=0:1:0.25 --out w.csv"
	answered(t, exitOK, "sweep walk.star"+flags)
	half := content(t, "w.csv")[:200]
	for _, c := range []struct{ line, table, want string }{
		{"walk.star" + flags, half, "add --resume"},
		{"other.star --resume" + flags, half, "the model has changed"},
		{"walk.star --resume --steps 7" + flags, half, "with the plan"},
		{"walk.star --resume --seed 2" + flags, half, "with the seeds"},
		{"walk.star --resume --set fails=9" + flags, half, "with the params"},
		{"walk.star --resume" + flags, strings.Replace(half, "0.25", "0.26", 1), "run 1: it is not as the sweep wrote it"},
		{"walk.star --resume --out mine.csv", half, "manifest mine.csv.manifest.json is missing"},
		{"walk.star --vary p=2 --out w.csv", half, "p must be from 0.0 to 1.0"},
		{"walk.star --design w.csv --out w.csv", "p\n1\n", "which this command reads"},
	} {
		cutShort(t, "w.csv", "w.csv", c.table)
		if got := answered(t, exitRefused, "sweep "+c.line)["error"].(string); !strings.Contains(got, c.want) || content(t, "w.csv") != c.table {
			t.Errorf("%s: got %q, want %q; the table is\n%s", c.line, got, c.want, content(t, "w.csv"))
		}
	}
}

func TestSweepResumesTheStoredSampleOfVersion1(t *testing.T) {
	const sample = "../sweep/store/testdata/v1/"
	var files []string
	for _, name := range []string{"coins.star", "coins.csv", "coins.csv.manifest.json"} {
		files = append(files, name, content(t, sample+name))
	}
	enter(t, files...)
	cutShort(t, "coins.csv", "coins.csv", files[3][:len(files[3])/2])
	result := answered(t, exitOK, "sweep coins.star --vary bias=0.25,0.75 --replicates 3 --out coins.csv --resume")
	if result["resumed"] == 0.0 || content(t, "coins.csv") != files[3] || content(t, "coins.csv.manifest.json") != files[5] {
		t.Errorf("%v\n%s", result, content(t, "coins.csv"))
	}
}

func TestSweepOverBerlinGivesEveryPublishedLength(t *testing.T) {
	chart := testfiles.Public(t, "maps/Berlin_0_256.map")
	scenarios := content(t, testfiles.Public(t, "maps/Berlin_0_256.map.scen"))
	enter(t, "berlin.map", content(t, chart), "berlin.scen", scenarios)
	answered(t, exitOK, "sweep grid-path --input map=berlin.map --design berlin.scen --out paths.csv")
	rows, published := records(t, "paths.csv"), strings.Split(strings.TrimSpace(scenarios), "\n")
	if len(rows) != len(published) || len(rows) < 100 {
		t.Fatalf("%d rows for %d lines", len(rows), len(published))
	}
	for i := 1; i < len(rows); i++ {
		want, _ := strconv.ParseFloat(strings.Fields(published[i])[8], 64)
		if got, err := strconv.ParseFloat(rows[i][slices.Index(rows[0], "cost")], 64); err != nil || math.Abs(got-want) > 1e-6 {
			t.Errorf("line %d: the length is %v, published as %v", i+1, got, want)
		}
	}
}
