package live

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/orrery/orrery/internal/load"
	"github.com/orrery/orrery/internal/record"
)

const plaza = `
plaza = physics(colliders = [box(vec(0, -0.5, 0), vec(9, 0.5, 9))], actors = ["people"])
people = bodies("people", plaza, count = 1, pos = vec(0, 0.5, 0))
`

func startRun(t *testing.T, source string) *record.Run {
	t.Helper()
	model, err := load.Loader{Registry: registry}.Source(t.Context(), "plaza.star", []byte(source))
	if err != nil {
		t.Fatal(err)
	}
	run, err := record.Start(t.Context(), record.Origin{Model: model, Setting: load.Setting{Seed: 1}})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(run.Close)
	return run
}

func newHost(t *testing.T, source string) *Host {
	t.Helper()
	h, err := NewHost(startRun(t, source), nil)
	if err != nil {
		t.Fatal(err)
	}
	return h
}

// running starts a host. The result interrupts it, and gives its error.
func running(t *testing.T, h *Host) (stop func() error) {
	ctx, cancel := context.WithCancel(t.Context())
	ended := make(chan error, 1)
	go func() { ended <- h.Run(ctx, math.MaxInt64, func() error { return nil }) }()
	stop = sync.OnceValue(func() error { cancel(); return <-ended })
	t.Cleanup(func() { _ = stop() })
	return stop
}

// visit joins a host with plain frames, which become the peer's views.
func visit(t *testing.T, h *Host) (*peer, *Guest) {
	t.Helper()
	p := &peer{t: t, news: make(chan struct{}, 1), replies: map[int]answer{}, views: map[int]*seen{}}
	joined := make(chan struct{})
	var g *Guest
	g, err := h.Join(true, func(message []byte, binary bool) {
		<-joined
		if !bytes.HasSuffix(message, []byte(`"event":"frame"}`)) {
			p.receive(message, binary)
			return
		}
		var frame struct{ Data json.RawMessage }
		view := new(seen)
		if err := errors.Join(json.Unmarshal(message, &frame), json.Unmarshal(frame.Data, &view.Status)); err != nil {
			t.Error(err)
		}
		p.mu.Lock()
		p.views[hostedRun] = view
		p.mu.Unlock()
		signal(p.news)
		g.Handle([]byte(`{"id": -1, "op": "drawn"}`))
	})
	if err != nil {
		t.Fatal(err)
	}
	p.handle = g.Handle
	close(joined)
	go func() {
		<-g.Done()
		g.Leave()
	}()
	return p, g
}

func (p *peer) past(step int64) *seen {
	p.t.Helper()
	return p.until(hostedRun, func(s *seen) bool { return s.Status.Step > step })
}

func moveTo(x float64) dict {
	return dict{"kind": "intent", "verb": "move", "target": dict{"x": x, "z": 0}}
}

func TestAHostStepsWithNobodyThereAndNeverAheadOfTheClock(t *testing.T) {
	h, began := newHost(t, plaza), time.Now()
	if err := h.Run(t.Context(), 16, func() error { return nil }); err != nil || h.run.steps() != 16 || time.Since(began) < time.Second/4 {
		t.Errorf("%d steps in %v: %v", h.run.steps(), time.Since(began), err)
	}
	if _, err := h.Join(true, func([]byte, bool) {}); err == nil {
		t.Error("a guest joined after the end")
	}
}

func TestAHostRefusesWithTheReasonAndGoesOn(t *testing.T) {
	h := newHost(t, plaza)
	stop := running(t, h)
	p, _ := visit(t, h)
	watcher, _ := visit(t, h)
	with := func(key string, value any) dict {
		proposal := moveTo(1)
		proposal[key] = value
		return proposal
	}
	for _, c := range []struct {
		proposal dict
		reason   string
	}{
		{dict{"kind": "field", "of": "people", "ids": []int{0}, "field": "pos.x", "value": 3}, "intent, belief or body"},
		{dict{"kind": "rules", "source": plaza}, "intent, belief or body"},
		{dict{"kind": "system", "system": "actions", "request": dict{}}, "intent, belief or body"},
		{with("verb", "fly"), "unknown verb"},
		{with("actor", "nobody"), "unknown actor"},
		{with("frameHash", "0123456789abcdef"), "old frame"},
		{moveTo(8), "out of reach"},
		{moveTo(2.9), ""},
		{moveTo(-1), "busy"},
	} {
		if got := p.submit(hostedRun, c.proposal); got.Admitted != (c.reason == "") || !strings.Contains(got.Reason, c.reason) {
			t.Errorf("%v: got %+v, want %q", c.proposal, got, c.reason)
		}
	}
	for _, op := range []string{"open", "seek", "pause", "restart", "paint", "write"} {
		if got := p.refused(op, dict{"run": hostedRun}); got.Code != "not-allowed" {
			t.Errorf("%s: %+v", op, got)
		}
	}
	seen := watcher.until(hostedRun, func(s *seen) bool { return bytes.Contains(s.Status.World, []byte("is busy")) })
	var w worldStatus
	if err := json.Unmarshal(watcher.past(seen.Status.Step+2).Status.World, &w); err != nil || w.Bodies[0].Pos[0] <= 0 {
		t.Errorf("another guest sees %+v: %v", w, err)
	}
	if got := ask[scenery](p, "scenery", dict{"scenery": w.Scenery}); len(got.Shapes) != 1 {
		t.Errorf("scenery: %+v", got)
	}
	if err := stop(); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
	if entries, _ := h.run.Entries(); len(entries) != 1 {
		t.Errorf("%d intents got in", len(entries))
	}
}

func TestGuestsThatStallOrFloodNeitherStopNorChangeTheRun(t *testing.T) {
	h := newHost(t, plaza)
	stuck := make(chan struct{})
	defer close(stuck)
	stalled, err := h.Join(false, func([]byte, bool) { <-stuck })
	if err != nil {
		t.Fatal(err)
	}
	// The flood comes before the first step, so what waits is known.
	flooder, _ := visit(t, h)
	polite, _ := visit(t, h)
	for range mostInbox + 1 {
		flooder.send("submit", dict{"proposal": moveTo(8)})
	}
	if got := flooder.reply(mostInbox + 1); !bytes.Contains(got.Result, []byte("too many proposals")) {
		t.Errorf("past the bound: %s", got.Result)
	}
	turn := polite.send("submit", dict{"proposal": moveTo(9)})
	if err := h.step(t.Context()); err != nil {
		t.Fatal(err)
	}
	left := 0
	for _, g := range h.present() {
		left += len(g.inbox)
	}
	if left < mostInbox+1-mostInAStep {
		t.Errorf("one step checked all but %d", left)
	}

	stop := running(t, h)
	flooding, calm := context.WithCancel(t.Context())
	var flood sync.WaitGroup
	flood.Go(func() {
		for text := []byte(`{"id": 0, "op": "submit", "args": {"proposal": {"kind": "intent", "verb": "fly"}}}`); flooding.Err() == nil; {
			flooder.handle(text)
		}
	})
	if got := polite.reply(turn); !bytes.Contains(got.Result, []byte("out of reach")) {
		t.Errorf("in the flood: %s", got.Result)
	}
	polite.past(polite.past(0).Status.Step + 24)
	calm()
	flood.Wait()
	for range 2 * mostUnread / len(h.greeting) {
		stalled.Handle([]byte(`{"op": "hello"}`))
	}
	if stalled.ctx.Err() == nil {
		t.Error("a guest that asks and never reads is kept")
	}
	last := polite.past(polite.past(0).Status.Step).Status
	_ = stop()

	alone := startRun(t, plaza)
	if err := alone.Seek(t.Context(), last.Step); err != nil || fmt.Sprintf("%016x", alone.Sim().Hash()) != last.Hash {
		t.Errorf("at step %d the host had %s, and a run alone has %016x: %v", last.Step, last.Hash, alone.Sim().Hash(), err)
	}
}

func TestAHostTellsItsGuestsOfAFault(t *testing.T) {
	h := newHost(t, plaza+`invariant("strayed", lambda: people[0].pos.x < 0.05)`)
	p, _ := visit(t, h)
	p.send("submit", dict{"proposal": moveTo(1)})
	if err := h.Run(t.Context(), 64, func() error { return nil }); err == nil {
		t.Fatal("it did not fail")
	}
	p.await("the end", func() bool { return len(p.events) == 2 })
	if last := p.events[1]; last.Event != "ended" || !bytes.Contains(last.Data, []byte("strayed")) {
		t.Errorf("%s %s", last.Event, last.Data)
	}
}
