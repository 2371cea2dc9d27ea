package cellular_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/orrery/orrery/internal/modeltest"
)

// A board is a square of cells, stepped by plain nested loops.
type board struct {
	cells []float64
	size  int
	wrap  bool
}

func (b board) at(x, y int) float64 {
	if !b.wrap && (x < 0 || y < 0 || x >= b.size || y >= b.size) {
		return 0
	}
	return b.cells[(y+b.size)%b.size*b.size+(x+b.size)%b.size]
}

// around counts the eight neighbours that are in a state.
func (b board) around(x, y int, state float64) (n int) {
	for dy := -1; dy <= 1; dy++ {
		for dx := -1; dx <= 1; dx++ {
			if (dx != 0 || dy != 0) && b.at(x+dx, y+dy) == state {
				n++
			}
		}
	}
	return n
}

func (b board) sides(x, y int) []float64 {
	return []float64{b.at(x, y-1), b.at(x-1, y), b.at(x+1, y), b.at(x, y+1)}
}

func (b board) laplacian(x, y int) float64 {
	return b.at(x, y-1) + b.at(x-1, y) + b.at(x+1, y) + b.at(x, y+1) - 4*b.at(x, y)
}

type law func(b board, x, y int) float64

func (b board) next(fate law) board {
	cells := make([]float64, 0, len(b.cells))
	for y := range b.size {
		for x := range b.size {
			cells = append(cells, fate(b, x, y))
		}
	}
	return board{cells, b.size, b.wrap}
}

func boardOf(run *modeltest.Run, kind, field string, wrap bool) board {
	cells := run.Field(kind, field)
	return board{cells, int(math.Sqrt(float64(len(cells)))), wrap}
}

// follows checks a field at each of 40 steps, and that it was still changing at the last.
func follows(t *testing.T, run *modeltest.Run, kind, field string, wrap bool, fate law) {
	t.Helper()
	var before board
	want := boardOf(run, kind, field, wrap)
	for range 40 {
		before, want = want, want.next(fate)
		same(t, run.Advance(1), kind, field, want.cells)
	}
	if slices.Equal(before.cells, want.cells) {
		t.Error("the model had died, so the comparison shows little")
	}
}

// same allows for rounding: Go may fuse the products in these loops.
func same(t *testing.T, run *modeltest.Run, kind, field string, want []float64) {
	t.Helper()
	for i, got := range run.Field(kind, field) {
		if !(math.Abs(got-want[i]) < 1e-13) {
			t.Fatalf("step %d: %s of cell %d is %v, want %v", run.Steps(), field, i, got, want[i])
		}
	}
}

func lifeLike(birth, survival []int) law {
	return func(b board, x, y int) float64 {
		if slices.Contains([][]int{birth, survival}[int(b.at(x, y))], b.around(x, y, 1)) {
			return 1
		}
		return 0
	}
}

func TestLifeLikeRulesEqualPlainLoops(t *testing.T) {
	model := modeltest.Load(t, "life")
	for rule, fate := range map[string]law{
		"B3/S23":       lifeLike([]int{3}, []int{2, 3}),
		"B36/S23":      lifeLike([]int{3, 6}, []int{2, 3}),
		"s34678/b3678": lifeLike([]int{3, 6, 7, 8}, []int{3, 4, 6, 7, 8}),
		"B2/S":         lifeLike([]int{2}, nil),
		"B017/S1":      lifeLike([]int{0, 1, 7}, []int{1}),
	} {
		for _, size := range []int{63, 64, 65} {
			t.Run(fmt.Sprint(rule, " on ", size), func(t *testing.T) {
				follows(t, modeltest.Start(t, model, 1, params{"rule": rule, "size": size}), "board", "alive", true, fate)
			})
		}
	}
	follows(t, modeltest.Start(t, modeltest.Load(t, "testdata/life.star"), 1, params{"size": 70}), "board", "alive", true, lifeLike([]int{3}, []int{2, 3}))
}

func TestAllElementaryRulesEqualPlainLoops(t *testing.T) {
	const width = 67
	model := modeltest.Load(t, "elementary")
	for rule := range 256 {
		run := modeltest.Start(t, model, uint64(rule), params{"rule": rule, "width": width, "start": "random"})
		row := run.Field("row", "alive")
		if !slices.Contains(row, 0) || !slices.Contains(row, 1) {
			t.Fatalf("rule %d starts from %v", rule, row)
		}
		for range 8 {
			next := make([]float64, width)
			for x := range next {
				next[x] = float64(rule >> int(4*row[(x+width-1)%width]+2*row[x]+row[(x+1)%width]) & 1)
			}
			if row = run.Advance(1).Field("row", "alive"); !slices.Equal(row, next) {
				t.Fatalf("rule %d, step %d: got %v, want %v", rule, run.Steps(), row, next)
			}
		}
		run.Close()
	}
}

func TestBriansBrainEqualsPlainLoops(t *testing.T) {
	const ready, firing, resting = 0, 1, 2
	run := modeltest.Start(t, modeltest.Load(t, "brians-brain"), 1, params{"size": 65})
	follows(t, run, "brain", "state", true, func(b board, x, y int) float64 {
		switch {
		case b.at(x, y) == firing:
			return resting
		case b.at(x, y) == ready && b.around(x, y, firing) == 2:
			return firing
		}
		return ready
	})
}

func TestWireWorldEqualsPlainLoops(t *testing.T) {
	const empty, head, tail, wire = 0, 1, 2, 3
	run := modeltest.Start(t, modeltest.Load(t, "wireworld"), 1, params{"size": 65})
	follows(t, run, "board", "state", false, func(b board, x, y int) float64 {
		if n := b.around(x, y, head); b.at(x, y) == wire && (n == 1 || n == 2) {
			return head
		}
		return []float64{empty: empty, head: tail, tail: wire, wire: wire}[int(b.at(x, y))]
	})
}

func TestTheCyclicAutomatonEqualsPlainLoops(t *testing.T) {
	run := modeltest.Start(t, modeltest.Load(t, "cyclic"), 1, params{"size": 65, "states": 7})
	follows(t, run, "board", "state", true, func(b board, x, y int) float64 {
		if next := math.Mod(b.at(x, y)+1, 7); slices.Contains(b.sides(x, y), next) {
			return next
		}
		return b.at(x, y)
	})
}

func TestHeatEqualsPlainLoopsAndKeepsItsTotal(t *testing.T) {
	for _, name := range []string{"heat", "testdata/heat.star"} {
		run := modeltest.Start(t, modeltest.Load(t, name), 1, params{"size": 65})
		total := run.Number("total")
		follows(t, run, "plate", "heat", true, func(b board, x, y int) float64 { return b.at(x, y) + 0.2*b.laplacian(x, y) })
		modeltest.Near(t, "the total", run.Number("total"), total, 1e-12)
	}
}

func TestGrayScottEqualsPlainLoops(t *testing.T) {
	const feed, kill = 0.03, 0.062
	run := modeltest.Start(t, modeltest.Load(t, "gray-scott"), 1, params{"size": 33, "drops": 3, "feed": feed, "kill": kill})
	u, v := boardOf(run, "dish", "u", true), boardOf(run, "dish", "v", true)
	reaction := func(x, y int) float64 { return u.at(x, y) * v.at(x, y) * v.at(x, y) }
	for range 40 {
		u, v = u.next(func(u board, x, y int) float64 {
			return u.at(x, y) + 0.16*u.laplacian(x, y) - reaction(x, y) + feed*(1-u.at(x, y))
		}), v.next(func(v board, x, y int) float64 {
			return v.at(x, y) + 0.08*v.laplacian(x, y) + reaction(x, y) - (feed+kill)*v.at(x, y)
		})
		same(t, run.Advance(1), "dish", "u", u.cells)
		same(t, run, "dish", "v", v.cells)
	}
	if slices.Max(v.cells) < 0.1 {
		t.Error("the reaction died out")
	}
}
