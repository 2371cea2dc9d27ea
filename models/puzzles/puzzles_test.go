package puzzles_test

import (
	"errors"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/orrery/orrery"
	"github.com/orrery/orrery/internal/modeltest"
	"github.com/orrery/orrery/models/puzzles"
)

var verbs = map[rune]string{'U': "up", 'D': "down", 'L': "left", 'R': "right"}

func TestEveryModelIsComplete(t *testing.T) { modeltest.Complete(t, puzzles.Plugin()) }

func play(t *testing.T, level int, moves string) *modeltest.Run {
	t.Helper()
	run := modeltest.Start(t, modeltest.Load(t, "sokoban"), 1, modeltest.Params{"level": level})
	for i, move := range moves {
		if run.Reached() {
			t.Fatalf("solved before move %d", i)
		}
		if err := run.Act(t.Context(), verbs[move], nil); err != nil {
			t.Fatalf("move %d of %s: %v", i, moves, err)
		}
	}
	return run
}

func TestAWorkedSolutionReachesTheGoal(t *testing.T) {
	run := play(t, 1, "RDUURRDLRDDLLLURULUR")
	if !run.Reached() || run.Stopped() != "stop_when" || run.Number("moves") != 20 || run.Number("pushes") != 7 || run.Number("placed") != 2 {
		t.Errorf("goal %v, stopped %q, metrics %v", run.Reached(), run.Stopped(), run.Metrics())
	}
}

func TestABlockedMoveIsRefusedAndChangesNothing(t *testing.T) {
	for what, moves := range map[string]string{"a walk into a wall": "UU", "a push into a wall": "DR", "a push into a crate": "URD"} {
		last := len(moves) - 1
		run := play(t, 1, moves[:last])
		before := run.Hash()
		_, refused := errors.AsType[*orrery.Refusal](run.Act(t.Context(), verbs[rune(moves[last])], nil))
		if !refused || run.Hash() != before {
			t.Errorf("%s: refused %v, hash %016x after %016x", what, refused, run.Hash(), before)
		}
	}
}

// solve searches breadth first by the textbook rules, on the text of a level.
func solve(rows []string) (moves string, found bool) {
	type position struct {
		keeper int
		crates string
	}
	plan, width := strings.Join(rows, ""), len(rows[0])
	start := position{strings.IndexByte(plan, '@'), strings.NewReplacer("*", "$", "@", " ", ".", " ").Replace(plan)}
	goal := strings.NewReplacer("*", "$", ".", "$", "@", " ", "$", " ").Replace(plan)
	ways := map[position]string{start: ""}
	for queue := []position{start}; len(queue) > 0; queue = queue[1:] {
		at := queue[0]
		if at.crates == goal {
			return ways[at], true
		}
		for i, step := range []int{-width, width, -1, 1} {
			board, to := []byte(at.crates), at.keeper+step
			if board[to] == '$' && board[to+step] == ' ' {
				board[to], board[to+step] = ' ', '$'
			}
			next := position{to, string(board)}
			if _, seen := ways[next]; board[to] == ' ' && !seen {
				ways[next], queue = ways[at]+"UDLR"[i:i+1], append(queue, next)
			}
		}
	}
	return "", false
}

func TestEveryLevelYieldsToAnIndependentSolver(t *testing.T) {
	source, err := os.ReadFile("sokoban.star")
	if err != nil {
		t.Fatal(err)
	}
	levels := regexp.MustCompile(`\[("#.*#",?\s*)+\]`).FindAllString(string(source), -1)
	if len(levels) != len(modeltest.Load(t, "sokoban").IR().Params[0].Choices) {
		t.Fatalf("found %d levels", len(levels))
	}
	for i, level := range levels {
		rows := slices.DeleteFunc(strings.Split(level, `"`), func(row string) bool { return row[0] != '#' })
		moves, found := solve(rows)
		if t.Logf("level %d takes %d moves", i+1, len(moves)); !found || !play(t, i+1, moves).Reached() {
			t.Errorf("level %d is not solved by %q", i+1, moves)
		}
	}
}
