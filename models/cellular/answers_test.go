package cellular_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/orrery/orrery"
	"github.com/orrery/orrery/internal/modeltest"
)

// startPattern starts the built-in Life with only a pattern, in the middle.
func startPattern(t *testing.T, size int, rows ...string) *modeltest.Run {
	t.Helper()
	source, err := os.ReadFile("life.star")
	if err != nil {
		t.Fatal(err)
	}
	source = append(source, "def place():\n"...)
	for y, row := range rows {
		for x, mark := range row {
			if mark == 'O' {
				source = fmt.Appendf(source, "    board.at(%d, %d).alive = True\n", size/2+x, size/2+y)
			}
		}
	}
	return modeltest.Start(t, modeltest.Compile(t, string(source)+"setup(place)\n"), 1, params{"size": size, "density": 0.0})
}

func TestAGliderMovesOneCellDiagonallyInFourSteps(t *testing.T) {
	run := startPattern(t, 24, ".O.", "..O", "OOO")
	start := boardOf(run, "board", "alive", true)
	for _, shift := range []int{1, 5} {
		run.Advance(int64(4*shift) - run.Steps())
		same(t, run, "board", "alive", start.next(func(b board, x, y int) float64 { return b.at(x-shift, y-shift) }).cells)
	}
	modeltest.Near(t, "the population", run.Number("population"), 5, 0)
}

func TestTheRPentominoSettlesAt116CellsFromStep1103(t *testing.T) {
	run := startPattern(t, 576, ".OO", "OO.", ".O.").Advance(1102)
	if run.Number("population") == 116 {
		t.Error("it settled early")
	}
	for range 10 {
		modeltest.Near(t, "the population", run.Advance(1).Number("population"), 116, 0)
	}
}

func TestDiehardVanishesAtStep130(t *testing.T) {
	run := startPattern(t, 80, "......O.", "OO......", ".O...OOO")
	if before, after := run.Advance(129).Number("population"), run.Advance(1).Number("population"); before == 0 || after != 0 {
		t.Errorf("%v cells at step 129 and %v at step 130", before, after)
	}
}

func TestAHalfFullSoupThinsToItsKnownDensities(t *testing.T) {
	const seeds = 3
	var early, late float64
	for seed := range uint64(seeds) {
		run := modeltest.Start(t, modeltest.Load(t, "life"), seed, params{"size": 1024})
		early += run.Advance(100).Number("density")
		late += run.Advance(900).Number("density")
	}
	modeltest.Near(t, "the density at step 100", early/seeds, 0.095, 0.02)
	modeltest.Near(t, "the density at step 1,000", late/seeds, 0.043, 0.02)
}

func TestLifeRefusesARuleThatIsNotLifeLike(t *testing.T) {
	for _, rule := range []string{"", "/", "B3", "23/3", "B9/S23", "B3x3/S23", "B3/B23", "B2/S/C3"} {
		_, err := orrery.Load("life", orrery.WithParams(map[string]string{"rule": rule}))
		if err == nil || !strings.Contains(err.Error(), "write it as B3/S23") {
			t.Errorf("%q: got %v", rule, err)
		}
	}
}

func TestRule30HasItsKnownCentreColumn(t *testing.T) {
	run := modeltest.Start(t, modeltest.Load(t, "elementary"), 1, nil)
	for step, want := range "11011100110001011001" { // OEIS A051023
		if row := run.Field("row", "alive"); row[len(row)/2] != float64(want-'0') {
			t.Fatalf("step %d: want %c", step, want)
		}
		run.Advance(1)
	}
}

// In 36 steps the clocks tick three times and twice, and once together.
func TestTheWireWorldDiodesAndGatesWork(t *testing.T) {
	const head = 1
	run := modeltest.Start(t, modeltest.Load(t, "wireworld"), 1, nil).Advance(36)
	var pulses [4]int
	for range 36 {
		b := boardOf(run.Advance(1), "board", "state", false)
		for i, y := range []int{3, 8, 15, 25} {
			if b.at(30, y) == head {
				pulses[i]++
			}
		}
	}
	if want := [4]int{3, 0, 4, 3}; pulses != want {
		t.Errorf("the diode, reversed diode, OR and XOR passed %v pulses, want %v", pulses, want)
	}
}

func TestAForestGrowsAndBurnsAtItsRates(t *testing.T) {
	const bare, tree, fire = 0, 1, 2
	run := modeltest.Start(t, modeltest.Load(t, "forest-fire"), 1, params{"size": 128, "growth": 0.2, "lightning": 0.1})
	var chances, changes [2]float64
	for range 40 {
		before := boardOf(run, "forest", "state", true)
		for i, now := range run.Advance(1).Field("forest", "state") {
			was, lit := before.cells[i], slices.Contains(before.sides(i%128, i/128), fire)
			certain := was == fire || was == tree && lit
			if now != float64(int(was+1)%3) && (certain || now != was) {
				t.Fatalf("step %d: cell %d went from %v to %v", run.Steps(), i, was, now)
			}
			if !certain {
				chances[int(was)]++
				changes[int(was)] += now - was
			}
		}
	}
	modeltest.Near(t, "the rate of growth", changes[bare]/chances[bare], 0.2, 0.02)
	modeltest.Near(t, "the rate of lightning", changes[tree]/chances[tree], 0.1, 0.02)
}

// flood wets the open cells that are joined to the top, depth first.
func flood(b board) board {
	const rock, wet = 0, 3
	var visit func(x, y int)
	visit = func(x, y int) {
		if b.at(x, y) != rock && b.at(x, y) != wet {
			b.cells[y*b.size+x] = wet
			visit(x-1, y)
			visit(x+1, y)
			visit(x, y-1)
			visit(x, y+1)
		}
	}
	for x := range b.size {
		visit(x, 0)
	}
	return b
}

func TestPercolationFloodsAsAPlainSearchDoesAndSpansHalfTheTimeAtTheThreshold(t *testing.T) {
	const size, seeds = 24, 1000
	model := modeltest.Load(t, "percolation")
	spans := 0.0
	for seed := range uint64(seeds) {
		run := modeltest.Start(t, model, seed, params{"size": size})
		want := flood(boardOf(run, "ground", "state", false)).cells
		same(t, run.Advance(size*size), "ground", "state", want)
		if run.Stopped() != "stop_when" || (run.Number("spans") == 1) != slices.Contains(want[size*size-size:], 3) {
			t.Fatalf("seed %d: stopped by %q, with spans %v", seed, run.Stopped(), run.Number("spans"))
		}
		spans += run.Number("spans")
		run.Close()
	}
	// Three standard errors. A threshold that was 0.01 out would move it by 16%.
	modeltest.Near(t, "the chance of spanning", spans/seeds, 0.5, 0.095)
}

func TestIsingMatchesTheExactSolution(t *testing.T) {
	for _, c := range []struct{ temperature, magnetization, energy float64 }{{1.5, 0.98650, -1.95112}, {2, 0.91132, -1.74556}} {
		const samples = 2000 // which puts the tolerance at several standard errors
		run := modeltest.Start(t, modeltest.Load(t, "ising"), 1, params{"size": 49, "temperature": c.temperature}).Advance(50)
		var magnetization, energy float64
		for range samples {
			magnetization += run.Advance(2).Number("magnetization")
			energy += run.Number("energy")
		}
		modeltest.Near(t, "the magnetisation", magnetization/samples, c.magnetization, 0.005)
		modeltest.Near(t, "the energy", energy/samples, c.energy, 0.005)
	}
}
