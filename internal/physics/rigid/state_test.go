package rigid

import (
	"bytes"
	"errors"
	"flag"
	"math"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/orrery/orrery/internal/physics/geom"
)

var update = flag.Bool("update", false, "write the sample of this version of the state")

func restored(t *testing.T, s scene, state []byte) *World {
	t.Helper()
	w := s.empty().world(t)
	if err := w.Restore(state); err != nil {
		t.Fatal(err)
	}
	return w
}

// goesOnAlike saves at every stride of a run in which a caller acts before each step, and checks
// that a fresh world goes on from each save for 300 steps with the hashes of the first.
func goesOnAlike(t *testing.T, s scene, saves, stride int, act func(w *World, step int)) {
	const after = 300
	w := s.world(t)
	var states [][]byte
	var hashes []uint64
	for step := range saves*stride + after {
		act(w, step)
		if step%stride == 0 && len(states) < saves {
			states = append(states, w.AppendState(nil))
		}
		hashes = append(hashes, hash(run(t, w, 1)))
	}
	for i, state := range states {
		w := restored(t, s, state)
		if !bytes.Equal(w.AppendState(nil), state) {
			t.Fatalf("the state of step %d changed in a restore", i*stride)
		}
		for step := i * stride; step < i*stride+after; step++ {
			if hash(run(t, w, 1)) != hashes[step] {
				t.Fatalf("restored at step %d, it parts at step %d", i*stride, step)
			}
			act(w, step+1)
		}
	}
}

func TestARestoreAtEachStepOfAPushIntoAStackGoesOnAlike(t *testing.T) {
	s, pusher := pyramid(3).sleepy(), cube(0.3, 0.6, -1.5)
	pusher.Mode = Driven
	s.bodies = append(s.bodies, pusher)
	goesOnAlike(t, s, 100, 1, func(w *World, step int) {
		if step < 100 {
			w.SetPose(6, at(0.3, 0.6, -1.7+float64(step)*dt), vec(0, 0, 1))
		} else {
			w.SetPose(6, w.Get(6).Pose, geom.Vec{})
		}
	})
}

// meddle does something at random to one of the latest bodies.
func meddle(w *World, step int) {
	d := dice{7}
	d.stream = d.stream.For(int64(step))
	id := w.nextID - 1 - ID(d.between(0, 30))
	switch int(d.between(0, 20)) {
	case 0:
		w.Remove(id)
	case 1:
		b := d.body(0.2, d.vec(2).Add(vec(2, 4, 2)))
		b.Asleep = step%2 == 0
		_ = w.Add(w.nextID+ID(step%3), b)
	case 2:
		w.SetMode(id, Mode(d.between(0, 3)))
	case 3:
		w.Force(id, d.vec(5), d.vec(0.1))
	case 4:
		w.Set(id, d.body(0.2, d.vec(2).Add(vec(2, 4, 2))))
	}
}

func TestARestoreAmidChangesOfEveryKindGoesOnAlike(t *testing.T) {
	goesOnAlike(t, jumble(20), 8, 97, meddle)
}

func TestTheHashIsThatOfTheStateAsItIsNow(t *testing.T) {
	s := pyramid(5).sleepy()
	w := s.world(t)
	for step := range 600 {
		if step > 50 {
			meddle(w, step)
		}
		before := hash(w)
		if before != hash(restored(t, s, w.AppendState(nil))) || hash(run(t, w, 1)) != hash(restored(t, s, w.AppendState(nil))) {
			t.Fatalf("a digest is out of date at step %d", step)
		}
	}
}

func TestThreadsChangeNoHashAndEndWithTheWorld(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(3))
	if runtime.GOMAXPROCS(0) == 1 {
		t.Skip("this platform has one thread")
	}
	goroutines := runtime.NumGoroutine()
	var want uint64
	for threads := 1; threads <= 3; threads++ {
		s := jumble(200)
		s.Threads = threads
		w := s.world(t)
		for range 120 {
			run(t, w, 1).crew.rest = 0 // however busy the machine is
		}
		if threads == 1 {
			want = hash(w)
		} else if hash(w) != want || w.crew.round.Load() == 0 {
			t.Errorf("%d threads shared %d jobs and gave %x, want %x", threads, w.crew.round.Load(), hash(w), want)
		}
		w.Close()
		run(t, w, 1)
	}
	for wait := 0; runtime.NumGoroutine() > goroutines; wait++ {
		if time.Sleep(time.Millisecond); wait == 5000 {
			t.Fatal("a goroutine outlived its world")
		}
	}
}

func TestAPileEndsTheSameAloneAndAmongBatchesOfOthers(t *testing.T) {
	const piles = 40
	alone := pyramid(9)
	alone.bodies[0].Vel = vec(1, 3, 2)
	crowd := alone.empty()
	for _, b := range alone.bodies {
		for pile := range piles {
			b.Pose.Pos.Z = float64(4 * (pile - piles/2))
			crowd.bodies = append(crowd.bodies, b)
		}
	}
	a, b := run(t, alone.world(t), 30), run(t, crowd.world(t), 30)
	if len(b.batches) < 3 {
		t.Fatalf("there were %d batches", len(b.batches))
	}
	for id := range ID(len(alone.bodies)) {
		if got := b.Get(id*piles + piles/2); got != a.Get(id) {
			t.Fatalf("body %d is %+v in the crowd, and %+v alone", id, got, a.Get(id))
		}
	}
}

func TestASteadyStepAllocatesNothing(t *testing.T) {
	glider := cube(-10, 0.5, 0.25)
	glider.Friction, glider.Vel = 0, vec(5, 0, 0)
	shared := pyramid(18)
	shared.Threads = 2
	for i, s := range []scene{pyramid(8), shared, on(terrain(41, func(_, _ float64) float64 { return 0 }), glider)} {
		w := run(t, s.world(t), 64)
		if n := testing.AllocsPerRun(1, func() { run(t, w, 32) }); n > 0 {
			t.Errorf("32 steps of scene %d allocate %v times", i, n)
		}
	}
}

func TestSleepersGiveAStepNoWork(t *testing.T) {
	if w := run(t, sleepers(t, 10), 1); len(w.awake)+len(w.visits)+len(w.stale)+len(w.Moved()) > 0 {
		t.Errorf("a step looked at %d bodies and %d contacts", len(w.awake), len(w.visits))
	}
}

func TestADamagedStateIsRefusedWholeOrRunsWithoutACrash(t *testing.T) {
	s, d := jumble(6), dice{8}
	s.Statics = append(s.Statics, slab(vec(1, 1, 1), at(1, 0, 0)))
	w := run(t, s.world(t), 60)
	state, refused := w.AppendState(nil), 0
	for i := range 2 * len(state) {
		damaged, before := slices.Clone(state), hash(w)
		if damaged[i/2] ^= byte(d.between(1, 256)); i%7 == 0 {
			damaged = state[:i/2]
		}
		if w.Restore(damaged) == nil {
			for range 2 {
				if w.Step() != nil {
					break
				}
			}
		} else if refused++; hash(w) != before {
			t.Fatalf("a state refused at byte %d changed the world", i/2)
		}
	}
	if refused < len(state)/4 {
		t.Errorf("only %d were refused", refused)
	}
}

func TestTheFirstVersionOfTheStateStillLoads(t *testing.T) {
	const sample = "testdata/v1.state"
	s := stack(2).sleepy()
	if *update {
		if err := os.WriteFile(sample, run(t, s.world(t), 64).AppendState(nil), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	state, err := os.ReadFile(sample)
	if err != nil {
		t.Fatal(err)
	}
	w := restored(t, s, state)
	if b := w.Get(1); !b.Asleep || math.Abs(b.Pose.Pos.Y-1.5) > 0.002 || len(slices.Collect(w.Touches)) != 2 {
		t.Errorf("the top of the stack is %+v", b)
	}
}

func wantFault(t *testing.T, err error, id ID, cause string) {
	t.Helper()
	if fault, ok := errors.AsType[*Fault](err); !ok || fault.Body != id || !strings.Contains(fault.Cause, cause) {
		t.Errorf("got %v, want a fault of body %d about %q", err, id, cause)
	}
}

func TestWhatIsNotANumberStopsTheNextStepAndNamesTheLowestBody(t *testing.T) {
	nan := vec(math.NaN(), 0, 0)
	for _, spoil := range []func(*World, ID){
		func(w *World, id ID) { w.Force(id, nan, geom.Vec{}) },
		func(w *World, id ID) { w.Force(id, geom.Vec{}, vec(0, math.Inf(1), 0)) },
		func(w *World, id ID) { w.Impulse(id, nan, geom.Vec{}) },
		func(w *World, id ID) { w.SetPose(id, geom.Pose{Pos: nan, Rot: geom.Upright}, geom.Vec{}) },
	} {
		w := run(t, stack(5).sleepy().world(t), 64)
		spoil(w, 4)
		spoil(w, 2)
		wantFault(t, w.Step(), 2, "not a number")
	}
}

func TestAddRefusesWhatCouldNotBeStepped(t *testing.T) {
	w := stack(2).world(t)
	before := hash(w)
	wantFault(t, w.Add(1, cube(0, 9, 0)), 1, "out of order")
	for cause, spoil := range map[string]func(*Body){
		"size":     func(b *Body) { b.Shape.Half.Y = 0 },
		"density":  func(b *Body) { b.Density = 0 },
		"friction": func(b *Body) { b.Friction = -1 },
		"rotation": func(b *Body) { b.Pose.Rot = geom.Quat{} },
		"position": func(b *Body) { b.Pose.Pos.X = math.Inf(1) },
	} {
		b := cube(0, 9, 0)
		spoil(&b)
		wantFault(t, w.Add(2, b), 2, cause)
	}
	if hash(w) != before || w.Has(2) {
		t.Error("a refusal changed the world")
	}
}

func TestACrowdTooDenseForItsMemoryStopsAtTheSameBodyAfterARestore(t *testing.T) {
	s := scene{Config{MaxBytes: 10_000 * pairBytes}, slices.Repeat([]Body{cube(0, 0, 0)}, 3000)}
	w := s.world(t)
	other := restored(t, s, w.AppendState(nil))
	// The first four bodies have 2999 + 2998 + 2997 + 2996 contacts.
	wantFault(t, w.Step(), 3, "too dense")
	wantFault(t, other.Step(), 3, "too dense")
	if height := w.movers.nodes[w.movers.root].height; height > 40 {
		t.Errorf("bodies in one place made a tree %d high", height)
	}
}
