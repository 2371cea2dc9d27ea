package cli

import (
	"context"
	"os"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"
)

// party loses guest 0 in set-up, 1 at time 1.5 and 2 at time 3. Guest 3 stays.
const party = `model("Party")
fails = param("fails", -1)
guests = agents("guests", count = 4, mood = choice("shy", "glad"), at = vec(1, 2))
def stay(me):
    wait(me.id)
    me.mood = "glad"
    wait(me.id / 2 + 0 // (me.id - fails))
    if me.id < 3:
        remove(me)
setup(lambda: remove(guests[0]))
setup(guests, lambda me: emit(stay, me))
record("left", guests, ["mood"], at = "removal")
record("moods", guests, ["mood"], every = param("every", 2.0))
record("last", guests, ["at", "mood"])
`

func TestRecordsAreTakenAtIntervalsAtRemovalAndAtTheEnd(t *testing.T) {
	enter(t, "party.star", party)
	plain := answered(t, exitOK, "run party.star")
	for _, backend := range []string{"reference", "compiled"} {
		got := answered(t, exitOK, "run party.star --record left=l.csv --record left=l.parquet --record moods=m.csv --record last=e.jsonl --backend "+backend)
		for path, want := range map[string]string{
			"l.csv":   "time,id,mood 0,0,shy 1.5,1,glad 3,2,glad",
			"m.csv":   "time,id,mood 0,1,shy 0,2,shy 0,3,shy 2,2,glad 2,3,shy 4,3,glad",
			"e.jsonl": `{"time":4.5,"id":3,"at.x":1,"at.y":2,"mood":"glad"}`,
		} {
			if got := strings.Join(strings.Fields(strings.ReplaceAll(content(t, path), ".0,", ",")), " "); got != want {
				t.Errorf("%s holds %s, want %s", path, got, want)
			}
		}
		type row struct {
			Time float64 `parquet:"time,optional"`
		}
		if rows, err := parquet.ReadFile[row]("l.parquet"); err != nil || len(rows) != 3 || rows[1].Time != 1.5 {
			t.Errorf("the Parquet file holds %v (%v)", rows, err)
		}
		if got["hash"] != plain["hash"] {
			t.Errorf("recording changed the hash from %v to %v", plain["hash"], got["hash"])
		}
	}
}

func TestARecordOfEachTenthUntil1000Has10001Rows(t *testing.T) {
	enter(t, "one.star", counter+`record("one", agents("one", count = 1, n = 0), ["n"], every = 0.1)`)
	answered(t, exitOK, "run one.star --until 1000 --record one=r.csv")
	if rows := records(t, "r.csv")[1:]; len(rows) != 10_001 || strings.TrimSuffix(rows[10_000][0], ".0") != "1000" {
		t.Errorf("%d rows, and the last is %v", len(rows), rows[len(rows)-1])
	}
}

func TestRecordsKeepWhatCameBeforeAFault(t *testing.T) {
	enter(t, "party.star", party, "e.csv", "old")
	answered(t, exitRefused, "run party.star --set fails=3 --record left=l.csv --record moods=m.csv --record last=e.csv")
	if left, moods, last := column(t, "l.csv", 1), column(t, "m.csv", 1), content(t, "e.csv"); left != "0 1" || moods != "1 2 3 2 3" || last != "old" {
		t.Errorf("the files hold %q, %q and %q", left, moods, last)
	}
}

// untilWritten is a context that ends once a file has some rows on disk.
type untilWritten struct {
	context.Context
	path string
}

func (c untilWritten) Err() error {
	if info, err := os.Stat(c.path); err == nil && info.Size() > 1000 {
		return context.Canceled
	}
	return nil
}

func TestARecordIsStreamedAndKeepsWholeRowsOnInterruption(t *testing.T) {
	enter(t)
	got := typed(untilWritten{t.Context(), "v.csv"}, "run queue --set customers=1e6 --record visits=v.csv")
	if rows := len(records(t, "v.csv")); got.code != exitRefused || rows < 10 || rows > 500_000 {
		t.Errorf("exit %d with %d rows: %s", got.code, rows, got.stderr)
	}
}

func TestABadRecordIsRefusedAndTouchesNoFile(t *testing.T) {
	enter(t, "party.star", party, "broken.star", party+"setup(lambda: remove(guests[9]))\n", "old.csv", "old")
	for args, want := range map[string]string{
		"party.star --record mods=old.csv":                                    `did you mean "moods"?`,
		"party.star --record old.csv":                                         "--record left=left.csv",
		"party.star --record left=old.txt":                                    ".csv, .jsonl or .parquet",
		"party.star --record left=old.csv --out old.csv":                      "would both write",
		"party.star --record left=old.csv --record moods=m.csv --set every=0": "the interval of record moods cannot be 0",
		"counter.star --record left=old.csv":                                  "declares no record",
		"broken.star --record left=old.csv":                                   "during set-up",
	} {
		if got := typed(t.Context(), "run "+args); got.code == exitOK || !strings.Contains(got.stderr, want) || content(t, "old.csv") != "old" {
			t.Errorf("orrery run %s: exit %d, %s; want %q", args, got.code, got.stderr, want)
		}
	}
}
