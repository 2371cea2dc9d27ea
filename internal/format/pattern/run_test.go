package pattern_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/orrery/orrery"
	"github.com/orrery/orrery/internal/engine/codegen/lanes"
	"github.com/orrery/orrery/internal/format/pattern"
	"github.com/orrery/orrery/internal/modeltest"
	"github.com/orrery/orrery/internal/testfiles"
)

func start(t *testing.T, path string, options orrery.Options) *orrery.Sim {
	t.Helper()
	model, err := orrery.Load(path)
	if err != nil {
		t.Fatal(err)
	}
	if warnings := model.Warnings(); len(warnings) > 0 {
		t.Error(warnings)
	}
	sim, err := model.Start(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(sim.Close)
	return sim
}

// statesAfter runs some steps, and returns the state of each cell.
func statesAfter(t *testing.T, sim *orrery.Sim, steps int) []float64 {
	t.Helper()
	if err := sim.Run(t.Context(), int64(steps)); err != nil {
		t.Fatal(err)
	}
	cells := sim.Kind("cells")
	states := make([]float64, cells.Len())
	for _, field := range cells.Fields() {
		if field.Name == "state" {
			field.Numbers(states, 0)
		}
	}
	return states
}

func checkPopulation(t *testing.T, sim *orrery.Sim, want string) {
	t.Helper()
	if got := sim.Metric("population").String(); got != want {
		t.Errorf("at step %d the population is %s, want %s", sim.Steps(), got, want)
	}
}

func saved(t *testing.T, rle string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "pattern.rle")
	if err := os.WriteFile(path, []byte(rle), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func drawn(states []float64, width int) string {
	var b strings.Builder
	for i, state := range states {
		if i > 0 && i%width == 0 {
			b.WriteByte('/')
		}
		b.WriteByte(".123456789"[int(state)])
	}
	return b.String()
}

func TestPublicPatternsEndAsTheyDoInGolly(t *testing.T) {
	for _, row := range testfiles.Rows(t, testfiles.Public(t, "patterns/expected.tsv")) {
		t.Run(row["file"], func(t *testing.T) {
			number := func(column string) int { n, _ := strconv.Atoi(row[column]); return n }
			params := map[string]any{"width": number("width"), "height": number("height")}
			sim := start(t, testfiles.Public(t, "patterns/"+row["file"]), orrery.Options{Params: params})
			checkPopulation(t, sim, row["pop_start"])
			var counts [256]int
			for _, state := range statesAfter(t, sim, number("generations")) {
				counts[int(state)]++
			}
			checkPopulation(t, sim, row["pop_end"])
			var got []string
			for state, count := range counts {
				if state > 0 && count > 0 {
					got = append(got, fmt.Sprintf("%d:%d", state, count))
				}
			}
			if strings.Join(got, ",") != row["state_counts_end"] {
				t.Errorf("the states end as %v, want %s", got, row["state_counts_end"])
			}
		})
	}
}

func TestFilesThatTripOtherReadersRunRight(t *testing.T) {
	for name, want := range map[string]string{"row_count.rle": "6", "tight_header.rle": "5", "empty_survival.rle": "8"} {
		sim := start(t, "testdata/"+name, orrery.Options{Params: map[string]any{"width": 32, "height": 32}})
		statesAfter(t, sim, 3)
		checkPopulation(t, sim, want)
	}
}

func TestSoupsMatchGollyCellForCell(t *testing.T) {
	luck := rand.New(rand.NewPCG(5, 6))
	for _, c := range []struct {
		rule, algorithm, states string
	}{
		{"B3/S23", "QuickLife", "bo"},
		{"B2-a3ik/S12-k4w", "QuickLife", "bo"},
		{"B13/S012V", "QuickLife", "bo"},
		{"B2/S34H", "QuickLife", "bo"},
		{"345/2/4", "Generations", ".ABC"},
		{"12-a3/2ik3/5", "Generations", ".AAD"},
	} {
		// Each size is that of the grid, then of the soup in it.
		for _, size := range [][4]int{{21, 16, 10, 7}, {20, 15, 9, 8}, {2, 30, 2, 20}} {
			for _, shape := range []string{"T", "P"} {
				rle := fmt.Sprintf("x = %d, y = %d, rule = %s:%s%d,%d\n", size[2], size[3], c.rule, shape, size[0], size[1])
				for range size[3] {
					for range size[2] {
						rle += string(c.states[luck.IntN(len(c.states))])
					}
					rle += "$"
				}
				rle += "!\n"
				want := pattern.RunInGolly(t, c.algorithm, rle, 12)
				for _, backend := range []orrery.Backend{orrery.Reference, orrery.Compiled} {
					sim := start(t, saved(t, rle), orrery.Options{Backend: backend})
					if got := pattern.Cropped(drawn(statesAfter(t, sim, 12), size[0])); got != want {
						t.Errorf("back end %d on %s got %s\nwant %s", backend, rle, got, want)
					}
				}
			}
		}
	}
}

func TestB0RunsLiterally(t *testing.T) {
	sim := start(t, saved(t, "x = 0, y = 0, rule = B0/S:T5,4\n!"), orrery.Options{})
	for _, want := range []string{"20", "0", "20"} {
		statesAfter(t, sim, 1)
		checkPopulation(t, sim, want)
	}
}

func TestAPatternThatDoesNotFitItsGridIsRefused(t *testing.T) {
	for _, rle := range []string{"x = 9, y = 1, rule = B3/S23:T8,8\n9o!", "#CXRLE Pos=4,0\nx = 1, y = 1, rule = B3/S23:P8,8\no!"} {
		model, err := orrery.Load(saved(t, rle))
		if err != nil {
			t.Fatal(err)
		}
		if sim, err := model.Start(t.Context(), orrery.Options{}); err == nil {
			sim.Close()
			t.Errorf("%q started", rle)
		}
	}
}

func TestEveryFamilyOfRulesWorksOnManyCellsAtOnce(t *testing.T) {
	for rule, want := range map[string]string{
		"B3/S23": lanes.BitCircuit, "B3678/S34678": lanes.BitCircuit, "B1/S1V": lanes.BitCircuit, "B2/S34H": lanes.BitCircuit,
		"B37/S2-i34q": lanes.BitCircuit, "345/2/4": lanes.VectorLanes, "12-a3/2ik3/5": lanes.VectorLanes, "WireWorld": lanes.VectorLanes,
	} {
		for _, grid := range []string{"", ":P100,80"} {
			if got := modeltest.Styles(t, saved(t, "x = 1, y = 1, rule = "+rule+grid+"\no!"))[0]; got != want {
				t.Errorf("%s%s: %s, want %s", rule, grid, got, want)
			}
		}
	}
}
