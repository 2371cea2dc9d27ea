package explore_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/orrery/orrery"
	"github.com/orrery/orrery/internal/engine"
	"github.com/orrery/orrery/internal/explore"
	"github.com/orrery/orrery/internal/load"
	"github.com/orrery/orrery/internal/record"
)

type result = explore.Result[explore.Move, explore.Outcome]

var loader = load.Loader{Registry: orrery.Registry()}

func actions(t testing.TB, source string) *explore.Actions {
	t.Helper()
	if !strings.Contains(source, "model(") {
		source = "model(\"Test\")\n" + source
	}
	model, err := loader.Source(t.Context(), "test.star", []byte(source))
	if err != nil {
		t.Fatal(err)
	}
	a, err := explore.NewActions(record.Origin{Model: model, Setting: load.Setting{Seed: 1}})
	if err != nil {
		t.Fatal(err)
	}
	return a
}

func search(t testing.TB, source string, options explore.Options) result {
	t.Helper()
	got, err := actions(t, source).Search(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	return got
}

// finds checks a model's nearest outcome, and that its witness replays to it.
func finds(t *testing.T, source string, want explore.Outcome, moves int) {
	t.Helper()
	a := actions(t, source)
	got, err := a.Search(t.Context(), explore.Options{Depth: 400})
	if err != nil || got.Ending != explore.Decided {
		t.Fatalf("ended %q after %d states: %v", got.Ending, got.States, err)
	}
	if f := got.Findings[0]; f.Note != want || len(f.Way) != moves {
		t.Errorf("%s in %d moves, want %s in %d", f.Note, len(f.Way), want, moves)
	}
	var text bytes.Buffer
	if _, err := a.Witness(t.Context(), &text, got.Findings[0].Way); err != nil {
		t.Fatal(err)
	}
	log, err := record.ReadLog(t.Context(), &text, loader)
	if err != nil {
		t.Fatal(err)
	}
	replay, err := log.Start(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	defer replay.Close()
	if err := replay.Finish(t.Context()); err != nil {
		t.Fatal(err)
	}
	if fault := replay.Reproduced(); want == explore.Goal && !replay.Sim().Reached() || (fault == nil) != (want == explore.Goal) {
		t.Errorf("the witness of %s replays to the fault %v", want, fault)
	}
}

// textbookSokoban returns the fewest moves that solve a level.
func textbookSokoban(rows []string) int {
	type position struct {
		keeper int
		board  string
	}
	plan, width := strings.Join(rows, ""), len(rows[0])
	start := position{strings.IndexByte(plan, '@'), strings.NewReplacer("*", "$", "@", " ", ".", " ").Replace(plan)}
	solved := strings.NewReplacer("*", "$", ".", "$", "@", " ", "$", " ").Replace(plan)
	moves := map[position]int{start: 0}
	for queue := []position{start}; len(queue) > 0; queue = queue[1:] {
		at := queue[0]
		if at.board == solved {
			return moves[at]
		}
		for _, step := range []int{-1, 1, -width, width} {
			to, board := at.keeper+step, []byte(at.board)
			if board[to] == '$' && board[to+step] == ' ' {
				board[to], board[to+step] = ' ', '$'
			}
			next := position{to, string(board)}
			if _, seen := moves[next]; !seen && board[to] == ' ' {
				moves[next], queue = moves[at]+1, append(queue, next)
			}
		}
	}
	return -1
}

func sokoban(t testing.TB, level int) string {
	t.Helper()
	source, err := os.ReadFile("../../models/puzzles/sokoban.star")
	if err != nil {
		t.Fatal(err)
	}
	return strings.Replace(string(source), `param("level", 1,`, fmt.Sprintf(`param("level", %d,`, level), 1)
}

func TestSokobanIsSolvedInAsFewMovesAsByTheTextbook(t *testing.T) {
	levels := regexp.MustCompile(`\["##[^]]*\]`).FindAllString(sokoban(t, 1), -1)
	if len(levels) < 3 {
		t.Fatalf("only %d levels", len(levels))
	}
	for i, level := range levels {
		finds(t, sokoban(t, i+1), explore.Goal, textbookSokoban(regexp.MustCompile(`#[^"]*#`).FindAllString(level, -1)))
	}
}

func jugs(a, b, wanted int) string {
	return fmt.Sprintf(`SIZE = [%d, %d]
w = state(jug = array(2, 0), poured = 0)
def fill(i):
    w.jug[i] = SIZE[i]
def empty(i):
    w.jug[i] = 0
def pour(i):
    much = min(w.jug[i], SIZE[1 - i] - w.jug[1 - i])
    w.jug[i] -= much
    w.jug[1 - i] += much
    w.poured += much
action("fill", fill, args = {"i": [0, 1]})
action("empty", empty, args = {"i": [0, 1]})
action("pour", pour, args = {"i": [0, 1]})
goal(lambda: w.jug[1] == %d)
metric("poured", lambda: w.poured)
`, a, b, wanted)
}

func hanoi(discs int) string {
	return fmt.Sprintf(`N = %d
w = state(peg = array(N, 0))
def top(peg):
    return min([d for d in range(N) if w.peg[d] == peg], default = N)
def move(a, b):
    w.peg[top(a)] = b
action("move", move, args = {"a": [0, 1, 2], "b": [0, 1, 2]}, requires = lambda a, b: top(a) < top(b))
goal(lambda: top(0) == N and top(1) == N)
`, discs)
}

const river = `w = state(farmer = False, far = array(3, False))
def cross(cargo):
    w.farmer = not w.farmer
    if cargo >= 0:
        w.far[cargo] = w.farmer
def safe(cargo):
    left = [i != cargo and w.far[i] == w.farmer for i in range(3)]
    return (cargo < 0 or w.far[cargo] == w.farmer) and not (left[1] and (left[0] or left[2]))
action("cross", cross, args = {"cargo": [-1, 0, 1, 2]}, requires = safe)
goal(lambda: w.far[0] and w.far[1] and w.far[2])
`

func TestClassicPuzzlesTakeTheirKnownNumberOfMoves(t *testing.T) {
	finds(t, jugs(3, 5, 4), explore.Goal, 6)
	finds(t, river, explore.Goal, 7)
	for _, discs := range []int{1, 3, 7} {
		finds(t, hanoi(discs), explore.Goal, 1<<discs-1)
	}
}

// lock has two processes, each of which takes two steps to enter and one to leave.
func lock(first, second string) string {
	return fmt.Sprintf(`w = state(at = array(2, 0), flag = array(2, False))
def step(p):
    if w.at[p] == %s:
        w.flag[p] = True
    if w.at[p] == 2:
        w.flag[p] = False
    w.at[p] = (w.at[p] + 1) %% 3
action("step", step, args = {"p": [0, 1]}, requires = lambda p: w.at[p] != %s or not w.flag[1 - p])
invariant("one inside", lambda: w.at[0] != 2 or w.at[1] != 2)
`, first, second)
}

func TestALockThatLooksBeforeItRaisesItsFlagLetsBothInAfterFourSteps(t *testing.T) {
	finds(t, lock("1", "0"), explore.Invariant, 4)
	if got := search(t, lock("0", "1"), explore.Options{}); got.Ending != explore.Complete || got.States != 8 || got.Findings != nil {
		t.Errorf("with the flag raised first: %+v", got)
	}
}

func TestAnOddAmountFromEvenJugsIsShownToBeOutOfReach(t *testing.T) {
	// One jug is always empty or full: the rim of a 3 by 4 grid.
	if got := search(t, jugs(4, 6, 3), explore.Options{}); got.Ending != explore.Complete || got.States != 10 || got.Findings != nil {
		t.Errorf("%+v", got)
	}
}

func TestASpentBudgetClaimsNothing(t *testing.T) {
	for want, options := range map[explore.Ending]explore.Options{
		explore.OutOfStates: {States: 50}, explore.OutOfMemory: {Bytes: 2000}, explore.OutOfDepth: {Depth: 30},
	} {
		if got := search(t, hanoi(5), options); got.Ending != want || got.Findings != nil || got.Depth >= 31 {
			t.Errorf("want %s: %+v", want, got)
		}
	}
	if got := search(t, hanoi(5), explore.Options{Depth: 31}); got.Ending != explore.Decided {
		t.Errorf("31 moves are enough: %+v", got)
	}
}

func TestThreadsNeverChangeTheResult(t *testing.T) {
	for _, options := range []explore.Options{{}, {States: 3000}, {Bytes: 200_000}} {
		options.Threads = 1
		want := search(t, sokoban(t, 3), options)
		options.Threads = 4
		if got := search(t, sokoban(t, 3), options); !reflect.DeepEqual(got, want) {
			t.Errorf("%+v on four threads, %+v on one", got, want)
		}
	}
}

const bump = `w = state(n = 0, seen = 0, hit = False, small = u8(), sum = 0.0)
def bump():
    w.n += 1
    %s
action("bump", bump)
metric("n", lambda: w.n + w.seen + w.sum)
%s
`

func TestWhatAModelCanObserveTellsStatesApart(t *testing.T) {
	const idle = "def idle():\n    pass\nrule(idle)\n"
	for name, c := range map[string]struct {
		body, more string
		want       explore.Outcome
		moves      int
	}{
		"a copy of a counter":  {"w.seen = w.n", "goal(lambda: w.seen == 5)", explore.Goal, 5},
		"a test of a counter":  {"if w.n == 5:\n        w.hit = True", "goal(lambda: w.hit)", explore.Goal, 5},
		"a divisor":            {"w.seen = 1 // (w.n - 5)", "", explore.Fault, 5},
		"an index":             {"w.seen = [4, 5, 6][w.n]", "", explore.Fault, 3},
		"a narrow counter":     {"w.small += 1", "", explore.Fault, 256},
		"a sum that is NaN":    {"w.sum += inf if w.n < 3 else -inf", "", explore.Fault, 3},
		"the tick":             {"pass", idle + "goal(lambda: tick() == 7)", explore.Goal, 7},
		"a slow rule":          {"pass", "def slow():\n    w.hit = True\nrule(slow, every = 6)\ngoal(lambda: w.hit)", explore.Goal, 6},
		"a pending event":      {"pass", idle + "def ring():\n    w.hit = True\nsetup(lambda: emit(ring, at = 9))\ngoal(lambda: w.hit)", explore.Goal, 9},
		"an emitted event":     {"emit(ring, after = 2)", "def ring():\n    w.hit = True\ngoal(lambda: w.hit)", explore.Goal, 2},
		"an act between ticks": {"w.hit = w.seen == 2", "def age():\n    w.seen += 1\nrule(age)\ngoal(lambda: w.hit)", explore.Goal, 3},
	} {
		t.Run(name, func(t *testing.T) {
			finds(t, fmt.Sprintf(bump, c.body, c.more), c.want, c.moves)
		})
	}
}

func TestADrawIsTriedAgainUntilItComesUp(t *testing.T) {
	for _, source := range []string{
		fmt.Sprintf(bump, "w.hit = chance(0.03)", "goal(lambda: w.hit)"),
		fmt.Sprintf(bump, "pass", "def roll():\n    w.hit = chance(0.03)\nrule(roll)\ngoal(lambda: w.hit)"),
	} {
		a := actions(t, source)
		run, err := record.Start(t.Context(), a.Origin)
		if err != nil {
			t.Fatal(err)
		}
		defer run.Close()
		moves := a.Moves(run.Sim())
		for err == nil && !run.Sim().Reached() {
			_, err = a.Play(t.Context(), run, moves[len(moves)-1])
		}
		if err != nil || !a.Clocked || run.Moment().Step < 3 {
			t.Fatalf("clocked %v, step %d: %v", a.Clocked, run.Moment().Step, err)
		}
		finds(t, source, explore.Goal, int(run.Moment().Step))
	}
}

func TestCountersAndAClockThatOnlyMetricsReadLeaveOneState(t *testing.T) {
	source := fmt.Sprintf(bump, "w.sum += 0.5", "def age():\n    w.seen += w.n\nrule(age)\nmetric(\"t\", lambda: now())")
	if got := search(t, source, explore.Options{States: 10}); got.Ending != explore.Complete || got.States != 1 {
		t.Errorf("%+v", got)
	}
	if got, want := actions(t, sokoban(t, 1)).Ignored, []string{"keepers.dx", "keepers.dy", "score.moves", "score.pushes"}; !reflect.DeepEqual(slices.Sorted(slices.Values(got)), want) {
		t.Errorf("ignored %v", got)
	}
}

func TestBirthsAndRemovalsSurviveTheFrontier(t *testing.T) {
	finds(t, `herd = agents("herd", age = 0)
def bear():
    for a in herd:
        a.age += 1
    spawn(herd)
action("bear", bear)
action("cull", lambda: remove(min(herd, key = lambda a: a.age)), requires = lambda: len(herd) > 0)
goal(lambda: len(herd) == 2 and sum([a.age for a in herd]) == 4)
`, explore.Goal, 6) // three births give ages of 2 and 1 at most, so it takes four, and two culls
}

func TestMovesOfManyStepsUnderACoarseKeyNoteEachThingOnceByTheShortestWay(t *testing.T) {
	a := actions(t, "w = state(x = 0)\ndef go():\n    w.x += 1\nrule(go)\naction(\"go\", go)\nmetric(\"x\", lambda: w.x)\ninvariant(\"near\", lambda: w.x < 35)")
	band := func(run *load.Run) int64 { return run.Metric(0).Int() / 10 }
	problem := explore.Problem[int64, int64]{
		Origin: a.Origin,
		Moves:  func(*load.Run) []int64 { return []int64{3, 12} },
		Play: func(ctx context.Context, run explore.Driver, steps int64) ([]int64, error) {
			return nil, run.Advance(ctx, engine.Limit{Steps: run.Sim().Steps() + steps, Until: math.Inf(1)})
		},
		Arrive: func(run *load.Run, fault *engine.Fault) ([]int64, bool) {
			if fault != nil {
				return []int64{-1}, false
			}
			return []int64{band(run)}, true
		},
		Key: func(key []byte, run *load.Run, _ *engine.Snapshot) []byte { return append(key, byte(band(run))) },
	}
	got, err := problem.Search(t.Context(), explore.Options{})
	if want := "[{0 []} {1 [12]} {2 [12 12]} {-1 [12 12 12]}]"; err != nil || got.Ending != explore.Complete || got.States != 3 || fmt.Sprint(got.Findings) != want {
		t.Errorf("%+v, %v", got, err)
	}
}

func TestAnInterruptedSearchClaimsNothing(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	got, err := actions(t, hanoi(5)).Search(ctx, explore.Options{Progress: func(explore.Tally) { cancel() }})
	if !errors.Is(err, context.Canceled) || got.Ending != "" {
		t.Errorf("%+v, %v", got, err)
	}
}

func BenchmarkSokoban(b *testing.B) {
	a := actions(b, sokoban(b, 3))
	for b.Loop() {
		got, err := a.Search(b.Context(), explore.Options{Threads: 1})
		if err != nil {
			b.Fatal(err)
		}
		b.ReportMetric(float64(got.States), "states")
	}
}
