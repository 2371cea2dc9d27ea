//go:build !js

package cluster

import (
	"encoding/json"
	"strconv"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func answer(j job, count int64, padding string) result {
	r := result{Job: j.Number, Took: time.Microsecond}
	for i := range count {
		r.Rows = append(r.Rows, json.RawMessage(strconv.FormatInt(j.First+i, 10)+padding))
	}
	return r
}

func TestEachRunComesOnceAndInOrderFromResultsThatAreLatePartialOrRepeated(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		next, end := rapid.Int64Range(0, 20).Draw(t, "from"), rapid.Int64Range(20, 300).Draw(t, "end")
		w := newWindow(next, end)
		var jobs []job
		for turn := 0; !w.done(); turn++ {
			jobs = append(jobs, w.fill(rapid.IntRange(0, 4).Draw(t, "cores"))...)
			if turn < 200 {
				j := rapid.SampledFrom(jobs).Draw(t, "job")
				w.accept(answer(j, rapid.Int64Range(0, j.Count).Draw(t, "rows"), ""))
				if rapid.IntRange(0, 30).Draw(t, "loss") == 30 {
					w.forget()
				}
			} else {
				w.accept(answer(jobs[0], jobs[0].Count, ""))
				jobs = jobs[1:]
			}
			for s := w.next(); s != nil; s = w.next() {
				for _, row := range s.rows {
					if string(row) != strconv.FormatInt(next, 10) {
						t.Fatalf("got run %s, want %d", row, next)
					}
					next++
				}
			}
		}
		if next != end || w.held != 0 {
			t.Fatalf("it ended at %d of %d, holding %d bytes", next, end, w.held)
		}
	})
}

func TestTheWindowStopsGrowingBehindAJobThatIsStuck(t *testing.T) {
	w, padding := newWindow(0, 6_000_000), strings.Repeat(" ", 1000)
	jobs := w.fill(4)
	stuck, biggest := jobs[0], int64(0)
	for jobs = jobs[1:]; len(jobs) > 0; jobs = append(jobs[1:], w.fill(4)...) {
		w.accept(answer(jobs[0], jobs[0].Count, padding))
		if biggest = max(biggest, jobs[0].Count); w.held > mostHeld+10*jobBytes || len(w.queued) > 10 {
			t.Fatalf("it holds %d bytes and %d jobs", w.held, len(w.queued))
		}
	}
	if biggest < 100 {
		t.Errorf("quick runs went only %d to a job", biggest)
	}
	w.accept(result{Job: stuck.Number})
	if again := w.fill(4); len(again) != 1 || again[0].First != 0 {
		t.Errorf("a full window queued %v, not the job that it waits for", again)
	}
}

func TestMessagesKeepTheFormOfTheirVersion(t *testing.T) {
	for want, message := range map[string]any{
		`{"version":1,"id":"A","ended":true,"ack_wait":5,"deliveries":3}`: notice{version, "A", true, 5, 3},
		`{"worker":"w","cores":2,"refusal":"no"}`:                         offer{"w", 2, "no"},
		`{"number":1,"first":2,"count":3}`:                                job{1, 2, 3},
		`{"job":1,"rows":[{}],"took":2,"exhausted":true,"object":"o"}`:    result{1, []json.RawMessage{[]byte("{}")}, 2, true, "o"},
		`{"ir":"e30=","error":"e","object":"o"}`:                          build{IR: []byte("{}"), Error: "e", Object: "o"},
	} {
		if got := string(encode(message)); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
