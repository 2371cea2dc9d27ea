package record_test

import (
	"bytes"
	"math/rand/v2"
	"testing"

	"github.com/orrery/orrery"
	"github.com/orrery/orrery/internal/load"
	"github.com/orrery/orrery/internal/record"
	"github.com/orrery/orrery/ir"
)

var plugins = load.Loader{Registry: orrery.Registry()}

// meadow has ticks, births, deaths, references and actions.
const meadow = `model("Meadow")
births = param("births", 0.2, min = 0.0, max = 1.0)
land = grid(6, 5, wrap = True)
grass = cells("grass", land, height = u8(), wet = False)
hares = agents("hares", land, count = param("hares", 8), age = 0, mood = choice("calm", "wary"), mother = ref("hares"))
world = state(fed = 0)

def grow(me):
    me.height = min(me.height + 1, 9)
    me.wet = chance(0.5)

def live(me):
    me.age += 1
    me.mood = "wary" if me.cell.wet else "calm"
    me.cell.height = 0
    me.move_to(pick(me.neighbors(of = grass)))
    if chance(births) or len(hares) < 4:
        spawn(hares, at = me.cell, mother = me)
    if me.age > 4:
        remove(me)

def feed(n):
    world.fed += randint(1, 9) // n

rule(grass, grow)
rule(hares, live, order = "random")
action("feed", feed, args = {"n": [0, 1, 2]}, requires = lambda n: world.fed < 1000)
metric("hares", lambda: len(hares))
invariant("fed", lambda: world.fed >= 0)
`

// clinic has no ticks. Its processes wait, queue, give up and are pre-empted.
const clinic = `model("Clinic")
gap = param("gap", 0.5, min = 0.01)
doctors = resource("doctors", capacity = 2)
patients = agents("patients", seen = 0, stage = choice("new", "in", "out"))
world = state(served = 0, divisor = 1, marks = array(3, 0))

def visit(me, urgency):
    desk, stage = pick([0, 1, 2]), me.stage
    got = acquire(doctors, priority = urgency, timeout = 3.0, preempt = urgency == 0)
    world.marks[got] += 1
    if got:
        me.stage = "in"
        for other in [p for p in patients if p.id % 4 == 0] + [me]:
            if wait(exponential(0.7)) > 0:
                remove(me)
                return
            if other != None:
                other.seen += 1
        release(doctors)
        world.served += 1 // world.divisor
        world.marks[desk] += 1
        me.stage = stage
    remove(me)

def doors():
    while True:
        wait(exponential(gap))
        emit(visit, spawn(patients), randint(0, 2))

def feed(n):
    emit(visit, spawn(patients), 2 // n)

setup(lambda: emit(doors))
action("feed", feed, args = {"n": [0, 1, 2]})
metric("served", lambda: world.served)
`

func interpreted(t *testing.T, source string) record.Origin {
	t.Helper()
	return record.Origin{Model: compile(t, source), Setting: load.Setting{Seed: 7, Reference: true, Threads: 1}}
}

func begin(t *testing.T, origin record.Origin) *record.Run {
	t.Helper()
	run := must[*record.Run](t)(record.Start(t.Context(), origin))
	t.Cleanup(run.Close)
	return run
}

func succeed(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func feed(n int64) record.Intent {
	return record.Intent{Verb: "feed", Args: map[string]ir.Value{"n": ir.Int(n)}}
}

func seeded(seed int) *rand.Rand { return rand.New(rand.NewPCG(uint64(seed), 0)) }

func saveOf(t *testing.T, run *record.Run) []byte {
	t.Helper()
	var file bytes.Buffer
	succeed(t, record.WriteSave(&file, run.Sim()))
	return file.Bytes()
}

// logOf records what play does to a run, and ends the log with play's error.
func logOf(t *testing.T, run *record.Run, stride int64, play func() error) []byte {
	t.Helper()
	var file bytes.Buffer
	writer := must[*record.LogWriter](t)(record.NewLogWriter(&file, run, stride))
	succeed(t, writer.Finish(play()))
	return file.Bytes()
}

func readLog(t *testing.T, file []byte) *record.Log {
	t.Helper()
	log := must[*record.Log](t)(record.ReadLog(t.Context(), bytes.NewReader(file), plugins))
	log.Origin.Setting.Reference, log.Origin.Setting.Threads = true, 1
	return log
}

func replayOf(t *testing.T, log *record.Log) *record.Replay {
	t.Helper()
	replay := must[*record.Replay](t)(log.Start(t.Context()))
	t.Cleanup(replay.Close)
	return replay
}

// replaysTo fails the test unless a log replays to the present of a run.
func replaysTo(t *testing.T, file []byte, run *record.Run) *record.Replay {
	t.Helper()
	replay := replayOf(t, readLog(t, file))
	succeed(t, replay.Finish(t.Context()))
	if replay.Moment() != run.Moment() || run.Sim().Whole() && replay.Sim().Hash() != run.Sim().Hash() {
		t.Fatalf("the replay ends at %v with %016x, and the run at %v with %016x", replay.Moment(), replay.Sim().Hash(), run.Moment(), run.Sim().Hash())
	}
	return replay
}
