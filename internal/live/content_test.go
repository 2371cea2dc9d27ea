package live

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image/png"
	"regexp"
	"strings"
	"testing"

	"github.com/zeebo/xxh3"

	"github.com/orrery/orrery/internal/load"
)

func (p *peer) openContent(c content) int {
	return ask[struct{ Run int }](p, "open", dict{"model": dict{"ir": c.IR, "sealed": true}, "params": c.Params, "inputs": c.Inputs, "seed": c.Seed}).Run
}

// withOtherHashes returns a log as a machine that computes otherwise would write it, checksums and all.
func withOtherHashes(log []byte) (other []byte) {
	var sum uint64
	for line := range strings.Lines(regexp.MustCompile(`"hash":"\w+"`).ReplaceAllString(string(log), `"hash":"0123456789abcdef"`)) {
		open := line[:strings.LastIndex(line, `,"sum":`)]
		sum = xxh3.HashStringSeed(open, sum)
		other = fmt.Appendf(other, "%s,\"sum\":\"%016x\"}\n", open, sum)
	}
	return other
}

func TestTheContentOfARunStartsItOnAnotherEngine(t *testing.T) {
	here, there := connect(t, Config{}), connect(t, Config{})
	run := here.open(dict{"builtin": "life"}, dict{"size": 16})
	here.do("restart", dict{"run": run, "seed": 7})
	want := here.seek(run, 9).Status.Hash
	shared := ask[shareable](here, "content", dict{"run": run})
	if got := there.seek(there.openContent(shared.Content), 9).Status.Hash; got != want {
		t.Errorf("the hash is %s, not %s", got, want)
	}
	if _, err := png.Decode(bytes.NewReader(shared.Thumbnail)); err != nil {
		t.Error(err)
	}
}

func TestALogIsVerifiedOnlyForItsOwnRunAndUnderThisEnginesLimits(t *testing.T) {
	p := connect(t, Config{})
	run := p.open(dict{"source": counter}, dict{"side": 64})
	p.seek(run, 5)
	p.submit(run, dict{"kind": "param", "param": "gain", "value": 2})
	p.seek(run, 20)
	c := ask[shareable](p, "content", dict{"run": run, "log": true}).Content
	verify := func(p *peer, c content) verification {
		return ask[verification](p, "verify", dict{"run": p.openContent(c), "log": c.Log})
	}
	if v := verify(p, c); v.Outcome != "same" || v.Step != 20 || v.Checked < 2 {
		t.Errorf("its own log gives %+v", v)
	}

	reseeded, present, altered := c, ask[shareable](p, "content", dict{"run": run}).Content, c
	reseeded.Seed++
	present.Log = c.Log
	for _, other := range []content{reseeded, present} {
		if v := verify(p, other); v.Outcome != "foreign" {
			t.Errorf("seed %d with params %v gives %+v", other.Seed, other.Params, v)
		}
	}
	altered.Log = withOtherHashes(c.Log)
	if v := verify(p, altered); v.Outcome != "different" {
		t.Errorf("other hashes give %+v", v)
	}

	run = p.openSource("model(\"Busy\")\nw = state(n = 0)\ndef spin():\n    for _ in range(100000):\n        w.n = 1 - w.n\nrule(spin)\n")
	p.seek(run, 2)
	c = ask[shareable](p, "content", dict{"run": run, "log": true}).Content
	if v := verify(connect(t, Config{Setting: load.Setting{MaxWork: 1000}}), c); v.Outcome == "same" || !strings.Contains(v.Reason, "work") {
		t.Errorf("a stricter engine gives %+v", v)
	}
}

func TestASealedRunNeverEvaluatesItsSource(t *testing.T) {
	p := connect(t, Config{})
	source := "model(\"Fixed\")\nn = param(\"n\", 2, fixed = True)\nw = state(total = n)\n"
	c := ask[shareable](p, "content", dict{"run": p.openSource(source)}).Content
	fork := ask[struct{ Run int }](p, "fork", dict{"run": p.openContent(c)}).Run
	change := json.RawMessage(`{"n": 3}`)
	if f := p.refused("restart", dict{"run": fork, "params": change}); !strings.Contains(f.Message, "edit") {
		t.Errorf("the refusal is %q", f.Message)
	}
	p.do("restart", dict{"run": p.open(dict{"ir": c.IR}, nil), "params": change})
}
