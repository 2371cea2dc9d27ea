package live

import (
	"testing"
	"time"
)

func TestOnlyAPlayThatFallsBehindTheFramesWaitsForThem(t *testing.T) {
	now := time.Now()
	r := &run{changed: true}
	p := &play{convoy: convoy{runs: []*run{r}}, due: now}
	w := &worker{nextFrame: now.Add(frameTime)}
	if due := w.dueOf(p); !due.Equal(now) {
		t.Errorf("a play that keeps up waits %v", due.Sub(now))
	}
	p.patience = mostDebt
	if wait := w.dueOf(p).Sub(now); wait != frameTime+mostDebt {
		t.Errorf("a play with a step unseen waits %v", wait)
	}
	r.changed = false
	if due := w.dueOf(p); !due.Equal(now) {
		t.Errorf("a play whose last step was sent waits %v", due.Sub(now))
	}
	r.changed, w.nextFrame = true, now.Add(-time.Second)
	if due := w.dueOf(p); !due.Equal(now) {
		t.Errorf("a play waits %v for a client that takes no frames", due.Sub(now))
	}
}
