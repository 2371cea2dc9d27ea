package graphs_test

import (
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/orrery/orrery"
	"github.com/orrery/orrery/internal/engine"
	"github.com/orrery/orrery/internal/load"
	"github.com/orrery/orrery/internal/modeltest"
	"github.com/orrery/orrery/internal/testfiles"
	"github.com/orrery/orrery/ir"
)

func number(t *testing.T, text string) float64 {
	t.Helper()
	value, err := strconv.ParseFloat(text, 64)
	if err != nil {
		t.Fatal(err)
	}
	return value
}

func shortestPaths(t *testing.T, path, source string, reached, total, farthest float64) {
	t.Helper()
	model := modeltest.Load(t, "testdata/shortest_paths.star")
	for _, backend := range backends {
		sim := finish(t, model, orrery.Options{Params: params{"source": source}, Inputs: map[string]string{"graph": path}, Backend: backend})
		for metric, want := range map[string]float64{"reached": reached, "total": total, "farthest": farthest} {
			modeltest.Near(t, filepath.Base(path)+": "+metric, sim.Metric(metric).Float(), want, 0)
		}
		sim.Close()
	}
}

func TestShortestPathsInPublicGraphsEqualNetworkX(t *testing.T) {
	for _, row := range testfiles.Rows(t, testfiles.Public(t, "graphs/expected.tsv")) {
		shortestPaths(t, testfiles.Public(t, "graphs/"+row["file"]), row["source"],
			number(t, row["reachable"]), number(t, row["dist_sum"]), number(t, row["dist_max"]))
	}
}

func TestTheCheapestOfParallelArcsCounts(t *testing.T) {
	shortestPaths(t, "testdata/parallel.gr", "1", 2, 4, 4)
}

func TestAnArcOfWeightZeroIsAnArc(t *testing.T) {
	shortestPaths(t, "testdata/zero_weight.gr", "1", 3, 2, 2)
}

func TestAMissingSourceIsNamed(t *testing.T) {
	options := orrery.Options{Params: params{"source": "Atlantis"}, Inputs: map[string]string{"graph": "testdata/parallel.gr"}}
	_, err := modeltest.Load(t, "testdata/shortest_paths.star").Start(t.Context(), options)
	if err == nil || !strings.Contains(err.Error(), `"Atlantis"`) {
		t.Errorf("got %v", err)
	}
}

// journey is from the first two numbers, as x and y, to the last two.
func journey(path string, ends [4]int) orrery.Options {
	return orrery.Options{
		Params: params{"start_x": ends[0], "start_y": ends[1], "goal_x": ends[2], "goal_y": ends[3]},
		Inputs: map[string]string{"map": path},
	}
}

// costOf searches a map that is already read, which is much of the work of a run.
func costOf(t *testing.T, model *load.Model, inputs map[string]*load.File, ends []string) float64 {
	t.Helper()
	values := map[string]ir.Value{}
	for i, name := range []string{"start_x", "start_y", "goal_x", "goal_y"} {
		values[name] = ir.Int(int64(number(t, ends[i])))
	}
	model, err := model.With(t.Context(), values)
	if err != nil {
		t.Fatal(err)
	}
	run, err := model.Start(t.Context(), load.Setting{Inputs: inputs, Threads: 1})
	if err != nil {
		t.Fatal(err)
	}
	defer run.Close()
	if err := run.Run(t.Context(), engine.Limit{Steps: -1, Until: math.Inf(1)}); err != nil {
		t.Fatal(err)
	}
	return run.Metric(0).Float()
}

func TestGridPathFindsEveryPublishedLength(t *testing.T) {
	model, err := load.Loader{Registry: orrery.Registry()}.Open(t.Context(), "grid-path")
	if err != nil {
		t.Fatal(err)
	}
	for _, row := range testfiles.Rows(t, testfiles.Public(t, "maps/expected.tsv")) {
		t.Run(row["file"], func(t *testing.T) {
			t.Parallel()
			path := testfiles.Public(t, "maps/"+row["file"])
			scenarios, err := os.ReadFile(path + ".scen")
			if err != nil {
				t.Fatal(err)
			}
			inputs, err := model.Inputs(map[string]string{"map": path})
			if err != nil {
				t.Fatal(err)
			}
			lines := strings.Split(strings.TrimSpace(string(scenarios)), "\n")[1:]
			modeltest.Near(t, "the number of scenarios", float64(len(lines)), number(t, row["scen_rows"]), 0)
			for row, line := range lines {
				if testing.Short() && row%20 != 0 {
					continue
				}
				words := strings.Fields(line)
				// The files round to six digits.
				modeltest.Near(t, line, costOf(t, model, inputs, words[4:]), number(t, words[8]), 5e-6)
			}
		})
	}
}

func TestGridPathKeepsTheRulesOfMovement(t *testing.T) {
	model := modeltest.Load(t, "grid-path")
	for claim, c := range map[string]struct {
		ends [4]int
		cost float64
	}{
		"staying is free":        {[4]int{0, 0, 0, 0}, 0},
		"G and S are ground":     {[4]int{0, 0, 2, 0}, 2},
		"a diagonal costs √2":    {[4]int{0, 0, 1, 1}, math.Sqrt2},
		"a corner cannot be cut": {[4]int{1, 1, 2, 0}, 2},
		"land leads to no water": {[4]int{0, 0, 3, 0}, math.Inf(1)},
		"water leads to land":    {[4]int{4, 0, 2, 0}, 2},
		"two walls leave no gap": {[4]int{1, 1, 2, 2}, math.Inf(1)},
	} {
		sim := finish(t, model, journey("testdata/terrain.map", c.ends))
		if got := sim.Metric("cost").Float(); got != c.cost {
			t.Errorf("%s: the cost is %v, want %v", claim, got, c.cost)
		}
		sim.Close()
	}
}

func TestGridPathRefusesAnEndOutsideOrOnAWall(t *testing.T) {
	model := modeltest.Load(t, "grid-path")
	for want, ends := range map[string][4]int{
		"start_x and start_y are outside the map": {5, 0, 0, 0},
		"goal_x and goal_y are outside the map":   {0, 0, 0, 3},
		"the start is on a wall":                  {2, 1, 0, 0},
		"the goal is on a wall":                   {0, 0, 1, 2},
	} {
		if _, err := model.Start(t.Context(), journey("testdata/terrain.map", ends)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
