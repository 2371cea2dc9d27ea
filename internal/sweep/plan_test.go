package sweep

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/orrery/orrery"
	"github.com/orrery/orrery/internal/format/sheet"
	"github.com/orrery/orrery/internal/load"
	"github.com/orrery/orrery/ir"
	"github.com/orrery/orrery/plugin"
)

// walk has a param of each sort: lanes is fixed, size shapes the run, and at the step fails it faults.
const walk = `model("Walk", steps = 10, dt = 0.5)
p = param("p", 0.5, min = 0, max = 1)
gain = param("gain", 1.0)
fails = param("fails", -1)
size = param("size", 2, min = 1)
lanes = param("lanes", 1, min = 1, fixed = True)
label = param("label", "none")
w = state(n = 0, share = 0)
walkers = agents("walkers", count = size, far = 0)
def move(me):
    if random() < p:
        me.far += 1
def count():
    w.n += 1
    w.share = 1 // (w.n - fails)
rule(walkers, move)
rule(count)
metric("far", lambda: gain * sum([a.far for a in walkers]))
for lane in range(lanes):
    metric("lane%d" % lane, lambda: len(walkers))
`

var loader = load.Loader{Registry: orrery.Registry()}

func opened(t *testing.T, source string) *load.Model {
	t.Helper()
	model, err := loader.Source(t.Context(), "test.star", []byte(source))
	if err != nil {
		t.Fatal(err)
	}
	return model
}

func planned(t *testing.T, source string, spec Spec) *Plan {
	t.Helper()
	plan, err := NewPlan(t.Context(), opened(t, source), spec)
	if err != nil {
		t.Fatal(err)
	}
	return plan
}

func points(plan *Plan) (all []string) {
	for run := range plan.Len() {
		all = append(all, strings.Trim(fmt.Sprint(plan.At(run).Params), "[]"))
	}
	return all
}

func tableOf(t *testing.T, text string) *plugin.Table {
	t.Helper()
	table, err := sheet.Read([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return table
}

func TestAGridHasBothEndsAndItsLastParamChangesFastest(t *testing.T) {
	for vary, want := range map[string]string{
		"p=0.1:0.3:0.1 size=1,5": "0.1 1|0.1 5|0.2 1|0.2 5|0.3 1|0.3 5",
		"size=9:1:-4":            "9|5|1",
		"p=0:1:0.3":              "0.0|0.3|0.6|0.9",
		"p=1:1:5":                "1.0",
		`label=a:b,"c,d"`:        `"a:b"|"c,d"`,
	} {
		if got := strings.Join(points(planned(t, walk, Spec{Vary: strings.Fields(vary)})), "|"); got != want {
			t.Errorf("%s gave %s, want %s", vary, got, want)
		}
	}
}

func TestDecimalStepsDoNotDrift(t *testing.T) {
	plan := planned(t, walk, Spec{Vary: []string{"gain=0.007:70:0.007"}})
	for run := range int64(10_000) {
		want, _ := strconv.ParseFloat(fmt.Sprintf("%de-3", 7*(run+1)), 64)
		if got := plan.At(run).Params[0].Float(); got != want || plan.Len() != 10_000 {
			t.Fatalf("value %d of %d is %v, want %v", run, plan.Len(), got, want)
		}
	}
}

func TestABadPlanIsRefusedWithItsCause(t *testing.T) {
	vary := func(texts string) Spec { return Spec{Vary: strings.Fields(texts)} }
	sampled := func(text string) Spec { return Spec{Vary: []string{text}, Sample: Halton, Points: 4} }
	design := func(text string) Spec { return Spec{Design: tableOf(t, text)} }
	for want, spec := range map[string]Spec{
		`did you mean "gain"`:        vary("gian=1"),
		"write it as":                vary("p="),
		"to 1.0, not 2.0":            vary("p=0:2:0.5"),
		"cannot be 0":                vary("p=0:1:0"),
		"never lead":                 vary("p=1:0:0.1"),
		"the step must be an int":    vary("size=1:3:0.5"),
		"add a step":                 vary("p=0:1"),
		"must be finite":             vary("gain=0:inf:1"),
		"value 2 of the list":        vary("p=0,,1"),
		"varied twice":               vary("p=0 p=1"),
		"take a longer step":         vary("p=0:1:1e-300"),
		"more than 1000000000000 ru": vary("p=0:1:1e-7 gain=0:1:1e-7"),
		"below its high end":         sampled("p=1:0"),
		"needs a range":              sampled("p=0,1"),
		"63 bits":                    sampled("fails=-9e18:9e18"),
		"needs --points":             {Sample: Halton},
		"needs --sample":             {Points: 3},
		"at least 0":                 {Every: math.NaN()},
		"line 3: p must be from":     design("p\n0\n7\n"),
		"line 2: size is empty":      design("p,size\n0,\n"),
		"none of its columns":        design("q\n1\n"),
	} {
		if _, err := NewPlan(t.Context(), opened(t, walk), spec); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: got %v, want %q", spec, err, want)
		}
	}
}

func TestADesignIsReadAsASpreadsheetSavesIt(t *testing.T) {
	table := tableOf(t, "\ufeffTrials of May;;;\r\n;;;\r\nP;size;label;gian\r\n0,25;3;007;x\r\n;;;\r\n1;4;=A1;y\r\n")
	plan := planned(t, walk, Spec{Design: table})
	if got := points(plan); !slices.Equal(got, []string{`0.25 3 "007"`, `1.0 4 "=A1"`}) {
		t.Errorf("the points are %q", got)
	}
	if len(plan.Notes) != 1 || !strings.Contains(plan.Notes[0], "gian (did you mean gain?)") {
		t.Errorf("the notes are %q", plan.Notes)
	}
}

// slicesFilled counts the equal slices of [0, 1) in which a param has a value.
func slicesFilled(plan *Plan, param int, n float64) int {
	filled := map[int]bool{}
	for run := range plan.Len() {
		filled[int(plan.At(run).Params[param].Float()*n)] = true
	}
	return len(filled)
}

func TestALatinHypercubeFillsEverySliceAndTakesEveryInteger(t *testing.T) {
	for _, n := range []int{2, 7, 64, 65, 1000} {
		plan := planned(t, walk, Spec{Vary: []string{"p=0:1", "gain=0:1", fmt.Sprint("size=1:", n)}, Sample: LatinHypercube, Points: n, Seed: uint64(n)})
		sizes, together := map[ir.Value]bool{}, 0.0
		for run := range plan.Len() {
			params := plan.At(run).Params
			sizes[params[2]] = true
			together += 12 * (params[0].Float() - 0.5) * (params[1].Float() - 0.5) / float64(n)
		}
		if slicesFilled(plan, 0, float64(n)) != n || slicesFilled(plan, 1, float64(n)) != n || len(sizes) != n || !sizes[ir.Int(int64(n))] {
			t.Errorf("%d points leave a slice empty", n)
		}
		if math.Abs(together) > 4/math.Sqrt(float64(n)) {
			t.Errorf("%d points have a correlation of %v", n, together)
		}
	}
}

func TestHaltonPutsOnePointInEachBoxOfItsBases(t *testing.T) {
	plan, boxes := planned(t, walk, Spec{Vary: []string{"p=0:1", "gain=0:1"}, Sample: Halton, Points: 16 * 27, Seed: 5}), map[[2]int]bool{}
	for run := range plan.Len() {
		params := plan.At(run).Params
		boxes[[2]int{int(params[0].Float() * 16), int(params[1].Float() * 27)}] = true
	}
	if len(boxes) != 16*27 {
		t.Errorf("%d of %d boxes hold a point", len(boxes), 16*27)
	}
}

func TestASampleFollowsFromItsSeedOnEveryMachine(t *testing.T) {
	for sample, want := range map[string]string{
		LatinHypercube: "0.45817408651996144 900|0.2674213212786422 416",
		Halton:         "0.1049498676807062 73|0.4049498676807062 740",
	} {
		spec := Spec{Vary: []string{"p=0.1:0.7", "size=1:1000"}, Sample: sample, Points: 2, Seed: 1}
		if got := strings.Join(points(planned(t, walk, spec)), "|"); got != want {
			t.Errorf("%s gave %s", sample, got)
		}
		if spec.Seed = 2; strings.Join(points(planned(t, walk, spec)), "|") == want {
			t.Errorf("%s ignores its seed", sample)
		}
	}
}
