package live

import (
	"fmt"
	"strings"
	"testing"
)

func TestTheMetricsOfALongRunHoldEveryStep(t *testing.T) {
	const turn, end = 1001, 2*mostRows + 1
	p := connect(t, Config{})
	run := p.openSource(counter)
	p.seek(run, turn)
	p.do("submit", dict{"run": run, "proposal": dict{"kind": "param", "param": "gain", "value": 2}})
	p.seek(run, end)
	rows := strings.Fields(strings.ReplaceAll(string(p.download(run, "metrics").Content), ".0", ""))[1:]
	if len(rows) != end+1 {
		t.Fatalf("%d rows for %d steps", len(rows), end)
	}
	for step, row := range rows {
		if want := fmt.Sprintf("%d,%d,%d", step, step, 4*(step+max(step-turn, 0))); row != want {
			t.Fatalf("a row is %s, not %s", row, want)
		}
	}
}
