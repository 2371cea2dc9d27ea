package engine_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/orrery/orrery"
)

// desk has guests who note their number when they get it, a hundred more when
// they leave it, the time left when pre-empted, and their negative on giving up.
const desk = `
desk = resource("desk", capacity = %d)
def guest(number, stay, priority, patience, preempt):
    if not acquire(desk, priority = priority, timeout = patience, preempt = preempt):
        note(-number)
        return
    note(number)
    left = wait(stay)
    note(100 + number + left / 8)
    release(desk)
def come(at, number, stay, priority = 0, patience = inf, preempt = False):
    emit(guest, number, float(stay), priority, float(patience), preempt, at = at)
def later(number):
    emit(guest, number, 1.0, 0, inf, True, at = 2)
def begin():
    %s
setup(begin)`

func TestAResourceServesQueuesAndPreemptsAsWorkedOutByHand(t *testing.T) {
	for _, c := range []struct {
		claim        string
		capacity     int
		guests, want string
	}{
		{"lowest priority first, then by arrival", 1,
			"come(0, 1, 5, 9); come(1, 2, 1, 2); come(2, 3, 1, -1); come(3, 4, 1, 2)",
			"0:1 5:101 5:3 6:103 6:2 7:102 7:4 8:104"},
		{"a time-out gives up its place, and is void once served", 1,
			"come(0, 1, 5); come(1, 2, 1, patience = 2); come(2, 3, 9, patience = 4); come(4, 4, 1, patience = 0)",
			"0:1 3:-2 4:-4 5:101 5:3 14:103"},
		{"wait returns what was left, and a late release frees nothing", 1,
			"come(0, 1, 5, 1); come(0.5, 2, 1, 1); come(1, 3, 2, 0, preempt = True)",
			"0:1 1:3 1:101.5 3:103 3:2 4:102"},
		{"an equal cannot pre-empt", 1,
			"come(0, 1, 5); come(1, 2, 1, preempt = True)",
			"0:1 5:101 5:2 6:102"},
		{"the latest of the least urgent is pre-empted", 3,
			"come(0, 1, 9, 2); come(1, 2, 9, 2); come(2, 3, 9, 1); come(4, 4, 1, preempt = True)",
			"0:1 1:2 2:3 4:4 4:102.75 5:104 9:101 11:103"},
		{"one pre-empted before it wakes has all its time left", 1,
			"come(0, 1, 2); come(1, 2, 4, 5); emit(later, 3, at = 0.5)",
			"0:1 2:101 2:3 2:2 2:102.5 3:103"},
	} {
		t.Run(c.claim, func(t *testing.T) { wantNotes(t, fmt.Sprintf(desk, c.capacity, c.guests), c.want) })
	}
}

// A caller is a guest at the desk, for simulateDesk.
type caller struct {
	number, priority   int
	at, stay, patience float64
	preempt            bool
	holds              bool
	due                float64 // of whatever happens to it next
}

// simulateDesk scans for the next thing to happen. No two times may be the same.
func simulateDesk(capacity int, callers []*caller) (notes string) {
	var now float64
	note := func(what float64) { notes += fmt.Sprint(now, ":", what, " ") }
	serve := func(c *caller) { c.holds, c.due = true, now+c.stay; note(float64(c.number)) }
	leave := func(c *caller) { note(100 + float64(c.number) + (c.due-now)/8); c.holds, c.due = false, math.Inf(1) }
	for {
		var next, worst, best *caller
		busy := 0
		for _, c := range callers { // in order of arrival
			switch {
			case math.IsInf(c.due, 1):
				continue
			case c.holds:
				if busy++; worst == nil || c.priority > worst.priority || c.priority == worst.priority && c.due-c.stay > worst.due-worst.stay {
					worst = c
				}
			case c.due > c.at && (best == nil || c.priority < best.priority):
				best = c
			}
			if next == nil || c.due < next.due {
				next = c
			}
		}
		if next == nil {
			return notes
		}
		switch now = next.due; {
		case next.holds:
			if leave(next); best != nil {
				serve(best)
			}
		case now > next.at:
			note(-float64(next.number))
			next.due = math.Inf(1)
		case busy < capacity:
			serve(next)
		case next.preempt && worst.priority > next.priority:
			serve(next)
			leave(worst)
		default:
			next.due = now + next.patience
		}
	}
}

func TestRandomQueuesMatchAPlainSimulation(t *testing.T) {
	for seed := range uint64(6) {
		random, capacity := rand.New(rand.NewPCG(seed, 3)), 1+int(seed%3)
		span := func(most int) float64 { return float64(1+random.IntN(most<<24)) / (1 << 24) } // so sums are exact
		var callers []*caller
		table, at := "", 0.0
		for number := 1; number < 100; number++ {
			at += span(2)
			c := &caller{number, random.IntN(3), at, span(3 * capacity), span(8), random.IntN(3) == 0, false, at}
			callers = append(callers, c)
			table += fmt.Sprintf("(%v, %d, %v, %d, %v, %d > 0), ", c.at, number, c.stay, c.priority, c.patience, map[bool]int{true: 1}[c.preempt])
		}
		guests := "for a, b, c, d, e, f in [" + table + "]:\n        come(a, b, c, d, e, f)"
		wantNotes(t, fmt.Sprintf(desk, capacity, guests), simulateDesk(capacity, callers))
	}
}

func TestAResourceReportsItsQueueWaitAndUse(t *testing.T) {
	// Two units: held over 0-4 and 1-3, then over 3-6 by one who came at 2.
	source := fmt.Sprintf(desk, 2, "come(0, 1, 4); come(1, 2, 2); come(2, 3, 3); emit(note, 0, at = 99)") + `
metric("queued", lambda: desk.queued)
metric("busy", lambda: desk.busy)
metric("wait", lambda: desk.mean_wait)
metric("use", lambda: desk.utilization)`
	eachScript(t, source, orrery.Options{}, func(s script) {
		for _, want := range [][5]float64{{0, 0, 1, 0, 0}, {2.5, 1, 2, 0, 4.0 / 5}, {5, 0, 1, 1.0 / 3, 8.0 / 10}, {9, 0, 0, 1.0 / 3, 9.0 / 18}} {
			s.until(want[0])
			got := [5]float64{s.Time(), s.Metric("queued").Float(), s.Metric("busy").Float(), s.Metric("wait").Float(), s.Metric("use").Float()}
			if got != want {
				s.t.Errorf("time, queued, busy, mean wait and utilization are %v, want %v", got, want)
			}
		}
	})
}

func TestEachEntityHasItsOwnResource(t *testing.T) {
	wantNotes(t, `
shops = agents("shops", count = 2, till = resource("till", 1))
def buy(number, shop):
    acquire(shop.till)
    wait(2)
    note(10 * number + shop.till.queued)
    release(shop.till)
def grow():
    for _ in range(3000):  # the resources must outlast a move in memory
        spawn(shops)
def begin():
    for number, shop in enumerate([0, 0, 1, 0]):
        emit(buy, number, shops[shop])
    emit(grow, at = 1)
setup(begin)`, "2:2 2:20 4:11 6:30")
}

func TestThoseWhoQueueAtARemovedEntityGiveUp(t *testing.T) {
	wantNotes(t, `
shops = agents("shops", count = 1, till = resource("till", 1))
def buy(stay, shop):
    note(acquire(shop.till))
    wait(stay)
    note(shop == None)
def shut(shop):
    remove(shop)
def begin():
    emit(buy, 5, shops[0])
    emit(buy, 1, shops[0])
    emit(shut, shops[0], at = 2)
setup(begin)`, "0:1 2:0 3:1 5:1")
}

const queuers = `
desk = resource("desk", 1)
folk = agents("folk", count = 3, mark = 7)
def visit(me):
    acquire(desk)
    note(me.id)
    wait(10)
    note(100 + me.id)
    release(desk)
def evict(me):
    remove(me)
`

func TestRemovalEndsAProcessAndFreesWhatItHolds(t *testing.T) {
	wantNotes(t, queuers+`
setup(folk, lambda me: emit(visit, me))
setup(lambda: emit(evict, folk[1], at = 2))
setup(lambda: emit(evict, folk[0], at = 3))`, "0:0 3:2 13:102")
}

func TestRemovalByASyncRuleFreesWhatAProcessHolds(t *testing.T) {
	eachScript(t, queuers+`
setup(folk, lambda me: emit(visit, me))
rule(folk, lambda me: remove(me), when = lambda me: me.id < 2, every = 3)`,
		orrery.Options{}, func(s script) { s.expect(20, "0:0 3:2 13:102") })
}

func TestAProcessThatEndsKeepsHoldingUntilItsEntityReleasesOrIsRemoved(t *testing.T) {
	const source = queuers + `
def take(me):
    acquire(desk)
def give(me):
    release(desk)
def begin():
    emit(take, folk[0])
    emit(visit, folk[1], at = 1)
    emit(give, folk[2], at = 2)
    emit(%s, folk[0], at = 4)
setup(begin)`
	wantNotes(t, fmt.Sprintf(source, "give"), "4:1 14:101")
	wantNotes(t, fmt.Sprintf(source, "evict"), "4:1 14:101")
}

func TestMeIsReadableToTheEndOfTheTurnThatRemovedIt(t *testing.T) {
	wantNotes(t, queuers+`
def quit(me):
    wait(1)
    remove(me)
    spawn(folk, mark = 8)
    note(10 * me.mark + me.id)
    wait(1)
    note(-1)
setup(lambda: emit(quit, folk[2]))`, "1:72")
}

func TestMeOnceReassignedIsCheckedLikeAnyOtherEntity(t *testing.T) {
	eachScript(t, `
folk = agents("folk", count = 1, mark = 7, friend = ref("folk"))
def follow(me):
    for _ in range(2 + me.id):
        wait(1)
        note(me.mark)
        me = me.friend
setup(folk, lambda me: emit(follow, me))`, orrery.Options{}, func(s script) {
		s.expect(1, "1:7")
		if err := s.RunUntil(s.t.Context(), 3); err == nil || !strings.Contains(err.Error(), "field mark of None") {
			s.t.Errorf("got %v", err)
		}
	})
}

func TestARemovedMeCanBeMovedAndWrittenToNoEffectButLosesItsResources(t *testing.T) {
	eachScript(t, `
land = grid(3, 1)
ground = cells("ground", land)
folk = agents("folk", land, count = 2, mark = 7, pen = resource("pen", 1))
def quit(me):
    remove(me)
    me.mark += 1
    me.move_to(ground.at(1, 0))
    note(me.mark + 10 * len(ground.at(1, 0).here(folk)))
def cling(me):
    remove(me)
    acquire(me.pen)
setup(folk, lambda me: me.move_to(ground.at(0, 0)))
setup(lambda: emit(quit, folk[0]))
setup(lambda: emit(cling, folk[1], at = 2))`, orrery.Options{}, func(s script) {
		s.expect(1, "0:8")
		if err := s.RunUntil(s.t.Context(), 3); err == nil || !strings.Contains(err.Error(), "was removed") {
			s.t.Errorf("got %v", err)
		}
	})
}

func TestWaitsInHelpersKeepEveryLocal(t *testing.T) {
	wantNotes(t, `
def nap(time):
    before = now()
    wait(time)
    return now() - before
def twice(time):
    if time > 2:
        return 0.0
    return nap(time) + 10 * nap(2 * time)
def live(scale):
    v = vec(scale, 2)
    note(scale + twice(1) * scale)
    note(twice(3))
    if scale > 5 and nap(50) > 0 or nap(1) > 0:
        note(v.x * v.y)
setup(lambda: emit(live, 3))`, "3:66 3:0 4:6")
}

func TestWaitsInLoopsKeepTheirPlace(t *testing.T) {
	wantNotes(t, `
def live(start):
    for i, x in enumerate([start + k * k for k in range(5)]):
        if i == 1:
            continue
        for j in range(2, 0, -1):
            wait(j)
        if i == 3:
            break
        note(x)
    note(-start)
def begin():
    emit(live, 10)
    emit(live, 20, at = 0.5)
setup(begin)`, "3:10 3.5:20 6:14 6.5:24 9:-10 9.5:-20")
}

func TestALoopOverAKindThatWaitsSkipsTheRemovedAndTheNewborn(t *testing.T) {
	wantNotes(t, `
folk = agents("folk", count = 4)
def call_roll():
    for one in folk:
        note(one.id)
        wait(1)
def replace():
    remove(folk[2])
    spawn(folk)
def begin():
    emit(call_roll)
    emit(replace, at = 0.5)
setup(begin)`, "0:0 1:1 2:3")
}

func TestAProcessKeepsItsPriorityAcrossWaits(t *testing.T) {
	wantNotes(t, `
def live(number):
    wait(number)
    wait(5 - number)
    note(number)
def begin():
    emit(live, 1, priority = 1)
    emit(live, 2)
    emit(live, 3, priority = -1)
setup(begin)`, "5:3 5:2 5:1")
}
