//go:build !js

package cluster

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/orrery/orrery/internal/load"
	"github.com/orrery/orrery/internal/sweep"
)

// gate holds up the workers at a run, until it is opened.
type gate struct {
	run     int64
	reached atomic.Int64
	open    chan struct{}
}

func newGate(run int64) *gate { return &gate{run: run, open: make(chan struct{})} }

func (g *gate) worker() Worker {
	return Worker{before: func(ctx context.Context, run int64) {
		if run == g.run {
			g.reached.Add(1)
			select {
			case <-g.open:
			case <-ctx.Done():
			}
		}
	}}
}

func (g *gate) await(t *testing.T) {
	t.Helper()
	eventually(t, "a worker is at the gate", func() bool { return g.reached.Load() > 0 })
}

func TestRowsAreTheLocalOnesThoughAWorkerIsKilledAndTheServerRestarted(t *testing.T) {
	onBothServers(t, func(t *testing.T, r *rig) {
		plan, g := walks(t, 50), newGate(200)
		var made atomic.Int64
		r.hireDoomed(func(int64) bool { return made.Add(1) == 12 })
		rows := gather(t, Source(r.dial(), plan, load.Setting{}, quick), 0)
		eventually(t, "the first worker is killed", func() bool { return made.Load() == 12 })
		hire(t, r.dial(), g.worker())
		hire(t, r.dial(), g.worker())
		g.await(t)
		r.stop()
		close(g.open)
		r.awaitNote("lost the server")
		r.launch(r)
		want := local(t, plan)
		sameRows(t, rows(), want)
		if want[0].Error != "" || want[50].Error == "" {
			t.Errorf("the plan should have runs that fail and runs that do not: %q, %q", want[0].Error, want[50].Error)
		}
		if left := r.streams(); left != nil {
			t.Errorf("the sweep left %v", left)
		}
	})
}

func TestASweepOutlivesTheLossOfTheServersDisk(t *testing.T) {
	onBothServers(t, func(t *testing.T, r *rig) {
		plan, g := walks(t, 5), newGate(10)
		hire(t, r.dial(), g.worker())
		rows := gather(t, Source(r.dial(), plan, load.Setting{}, quick), 0)
		g.await(t)
		r.stop()
		must(t, os.RemoveAll(r.folder))
		close(g.open)
		r.launch(r)
		sameRows(t, rows(), local(t, plan))
		r.awaitNote("sending them again")
	})
}

func TestAnExhaustedJobBecomesRowsWithTheReasonAndLeavesTheStream(t *testing.T) {
	onBothServers(t, func(t *testing.T, r *rig) {
		plan, link := walks(t, 1), r.dial()
		var tries atomic.Int64
		for range 4 {
			r.hireDoomed(func(run int64) bool { return run == 0 && tries.Add(1) > 0 })
		}
		var rows []sweep.Row
		must(t, Source(link, plan, load.Setting{}, quick)(t.Context(), 0, func(row sweep.Row) error {
			if rows = append(rows, row); row.Run == 0 {
				name := r.streams()[slices.IndexFunc(r.streams(), func(name string) bool { return strings.HasPrefix(name, storePrefix) })]
				stream, err := link.js.Stream(t.Context(), name)
				must(t, err)
				eventually(t, "no job is left", func() bool {
					_, err := stream.GetLastMsgForSubject(t.Context(), id(strings.TrimPrefix(name, storePrefix)).jobs())
					return err != nil
				})
			}
			return nil
		}))
		if tries.Load() != 3 || !strings.Contains(rows[0].Error, "after 3 deliveries") || rows[0].Seed != plan.At(0).Seed {
			t.Errorf("after %d tries, the row is %+v", tries.Load(), rows[0])
		}
		sameRows(t, rows[1:], local(t, plan)[1:])
	})
}

func TestNeitherASlowRunNorAStoppedWorkerUsesUpADelivery(t *testing.T) {
	onBothServers(t, func(t *testing.T, r *rig) {
		plan, g, once := walks(t, 1), newGate(0), Options{AckWait: time.Second, Deliveries: 1}
		stop := hire(t, r.dial(), g.worker())
		rows := gather(t, Source(r.dial(), plan, load.Setting{}, once), 0)
		g.await(t)
		hire(t, r.dial(), Worker{})
		time.Sleep(once.AckWait * 3 / 2)
		stop()
		sameRows(t, rows(), local(t, plan))
	})
}

func TestTwoSweepsShareAServerAndOneResumes(t *testing.T) {
	onBothServers(t, func(t *testing.T, r *rig) {
		a, b := walks(t, 10), walks(t, 7)
		first := gather(t, Source(r.dial(), a, load.Setting{}, Options{}), 0)
		second := gather(t, Source(r.dial(), b, load.Setting{}, Options{}), 13)
		r.awaitNote("waiting for a worker")
		stop := hire(t, r.dial(), Worker{})
		sameRows(t, first(), local(t, a))
		sameRows(t, second(), local(t, b)[13:])
		if runs := stop(); runs != 60+42-13 {
			t.Errorf("the worker made %d runs", runs)
		}
	})
}

func TestAResultAndAnInputMayBeBiggerThanAMessage(t *testing.T) {
	onBothServers(t, func(t *testing.T, r *rig) {
		plan := newPlan(t, `model("Long", steps = 25000)
heights = input("heights")
land = cells("land", grid(heights), height = column(heights, "value", 0.0))
def rise(me):
    me.height += random()
rule(land, rise)
metric("volume", lambda: sum([c.height for c in land]))
`, sweep.Spec{Every: 1})
		hill := "ncols 2\nnrows 1\nxllcorner 0\nyllcorner 0\ncellsize 1\n3 4" + strings.Repeat("\n", 1<<20)
		file, err := load.ParseFile(plan.Model.Registry(), "hill.asc", []byte(hill))
		must(t, err)
		setting := load.Setting{Inputs: map[string]*load.File{"heights": file}}
		hire(t, r.dial(), Worker{})
		rows := gather(t, Source(r.dial(), plan, setting, Options{}), 0)()
		sameRows(t, rows, gather(t, sweep.Local(plan, setting, 1), 0)())
		if size := len(encode(rows[0])); size <= 1<<20 {
			t.Errorf("the row has only %d bytes: %s", size, rows[0].Error)
		}
	})
}

func TestAHugePlanStartsAtOnceAndAnInterruptionCleansUp(t *testing.T) {
	onBothServers(t, func(t *testing.T, r *rig) {
		hire(t, r.dial(), Worker{})
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		err := Source(r.dial(), walks(t, 1_000_000), load.Setting{}, Options{})(ctx, 0, func(sweep.Row) error { cancel(); return nil })
		if left := r.streams(); !errors.Is(err, context.Canceled) || left != nil {
			t.Errorf("got %v, and %v is left", err, left)
		}
		r.awaitNote("has ended")
	})
}

func TestAWorkerRefusesAnotherLawOrVersionAndTakesNoJob(t *testing.T) {
	t.Parallel()
	r := newRig(t, embedded)
	link, ctx := r.dial(), t.Context()
	packed, err := sweep.Pack(walks(t, 1), load.Setting{})
	must(t, err)
	var members map[string]any
	must(t, json.Unmarshal(packed, &members))
	members["law"] = map[string]int{"core": 99}
	hire(t, r.dial(), Worker{})
	for _, c := range []struct {
		packed  []byte
		version int
		want    string
	}{{encode(members), version, `the law {"core":99}`}, {packed, 99, "speaks version 99"}} {
		q, err := openQueue(ctx, link, c.packed, time.Second)
		must(t, err)
		must(t, q.push(ctx, job{Number: 1, Count: 1}), offerBuilds(ctx, link, q.id, walks(t, 1).Model))
		workers := newRoster(link)
		stop, err := workers.announce(ctx, notice{Version: c.version, ID: q.id, AckWait: time.Second, Deliveries: 3})
		must(t, err)
		r.awaitNote("cannot serve sweep", c.want)
		r.awaitNote("is refused", c.want)
		time.Sleep(200 * time.Millisecond) // an idle core looks for a job twice in this time
		stop()
		jobs, err := q.stream.Consumer(ctx, jobConsumer)
		must(t, err)
		if info := jobs.CachedInfo(); info.Delivered.Consumer != 0 || info.NumPending != 1 || workers.cores() != 0 {
			t.Errorf("%d deliveries, %d jobs and %d cores", info.Delivered.Consumer, info.NumPending, workers.cores())
		}
	}
}

func TestAWorkerRunsNoSourceAndKeepsItsOwnLimits(t *testing.T) {
	t.Parallel()
	r := newRig(t, embedded)
	link, ctx := r.dial(), t.Context()
	plan := newPlan(t, `model("Busy", steps = 1)
w = state(n = 0)
def spin():
    for _ in range(1000000):
        w.n += 1
rule(spin)
`, sweep.Spec{})
	generous := load.Setting{MaxWork: 1e12}
	packed, err := sweep.Pack(plan, generous)
	must(t, err)
	var members map[string]any
	must(t, json.Unmarshal(packed, &members))
	members["source"] = []byte(`fail("the worker ran source")`)
	hire(t, r.dial(), Worker{Setting: load.Setting{MaxWork: 1000}})
	var rows []sweep.Row
	d := &dispatcher{
		Options: Options{AckWait: time.Minute, Deliveries: 1}, link: link, plan: plan, window: newWindow(0, 1), roster: newRoster(link),
		yield: func(row sweep.Row) error { rows = append(rows, row); return nil },
	}
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	must(t, d.dispatch(ctx, encode(members)))
	if !strings.Contains(rows[0].Error, "more than 1000 loop passes") {
		t.Errorf("the row is %+v", rows[0])
	}
}

func TestOnlyWhatADeadSweepLeftIsRemoved(t *testing.T) {
	onBothServers(t, func(t *testing.T, r *rig) {
		link, ctx := r.dial(), t.Context()
		dead, err := openQueue(ctx, link, []byte("plan"), time.Second)
		must(t, err)
		living, err := openQueue(ctx, link, []byte("plan"), time.Second)
		must(t, err, dead.stream.DeleteConsumer(ctx, resultConsumer)) // as the server does after a lease
		if removeDead(ctx, link, time.Hour); len(r.streams()) != 4 {
			t.Errorf("a sweep that may be starting was removed: %v", r.streams())
		}
		removeDead(ctx, link, 0)
		if got, want := r.streams(), []string{"OBJ_" + living.id.store(), living.id.store()}; !slices.Equal(slices.Sorted(slices.Values(got)), want) {
			t.Errorf("got %v, want %v", got, want)
		}
	})
}
