package lanes_test

import (
	_ "embed"
	"fmt"
	"math"
	"regexp"
	"testing"

	"github.com/orrery/orrery"
	"github.com/orrery/orrery/internal/engine"
	"github.com/orrery/orrery/internal/engine/codegen/lanes"
	"github.com/orrery/orrery/internal/engine/codegen/wasm"
	"github.com/orrery/orrery/internal/load"
	"github.com/orrery/orrery/internal/plan"
)

const declarations = `
model("Rules")
rate = param("rate", 0.2)
states = param("states", 14)
world = state(limit = 0.5)
board = cells("board", %s, alive = False, seen = False, state = choice("off", "on", "spent"),
    age = u8(), level = i32(), grains = 0, u = 0.0, v = f32())
%s
setup(board, sow)
rule(board, %s)
metric("alive", lambda: sum([cell.alive for cell in board]))
metric("on", lambda: len([cell for cell in board if cell.state == "on"]))
`

var styles = map[string]string{"bits": lanes.BitCircuit, "lanes": lanes.VectorLanes, "scalar": "scalar"}

//go:embed testdata/rules.star
var rulesText string

// eachRule calls visit for each rule of rulesText, with its styles on a torus and on a plane.
func eachRule(t *testing.T, visit func(t *testing.T, rule, torus, plane string)) {
	rules := regexp.MustCompile(`def (\w+)\(me\):  # (\w+) (\w+)`).FindAllStringSubmatch(rulesText, -1)
	if len(rules) == 0 {
		t.Fatal("no rule has a style")
	}
	for _, rule := range rules {
		t.Run(rule[1], func(t *testing.T) { visit(t, rule[1], styles[rule[2]], styles[rule[3]]) })
	}
}

func compile(t *testing.T, space, rule string) *load.Model {
	source := fmt.Appendf(nil, declarations, space, rulesText, rule)
	model, err := load.Loader{Registry: orrery.Registry()}.Source(t.Context(), "rules.star", source)
	if err != nil {
		t.Fatal(err)
	}
	return model
}

func start(t *testing.T, model *load.Model, reference bool) *load.Run {
	run, err := model.Start(t.Context(), load.Setting{Seed: 7, Threads: 2, Reference: reference})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(run.Close)
	return run
}

// ruleOf describes a function of a run, with addresses that will never be used.
func ruleOf(m *wasm.Module, run *load.Run, f *plan.Func) lanes.Rule {
	params, _ := run.ParamWords()
	return lanes.Rule{
		Func: f, Space: run.Space, Param: func(i int) uint64 { return params[i] },
		ParamAddress: func(int) uint32 { return 0 }, Column: func(*plan.Column) uint32 { return 0 },
		Scalar: m.Func("scalar", []wasm.Type{wasm.I32, wasm.I32, wasm.I32}, []wasm.Type{wasm.I32}),
	}
}

func TestEachWordingGetsItsStyle(t *testing.T) {
	eachRule(t, func(t *testing.T, rule, torus, plane string) {
		for space, want := range map[string]string{"grid(40, 10, wrap = True)": torus, "grid(40, 10)": plane} {
			run, m, got := start(t, compile(t, space, rule), true), wasm.NewModule(0), "scalar"
			kernel, err := lanes.Compile(m, "kernel", ruleOf(m, run, run.Program().Rules[0].Func))
			if err == nil {
				got = kernel.Style
			}
			if got != want {
				t.Errorf("%s: got %s (%v), want %s", space, got, err, want)
			}
		}
	})
}

func TestPopulationsAreSummedInLanes(t *testing.T) {
	run := start(t, compile(t, "grid(40, 10)", "brain"), true)
	for _, metric := range run.Program().Metrics {
		m, summed := wasm.NewModule(0), false
		plan.Walk(metric.Func.Body, func(s plan.Stmt) {
			if all, ok := s.(*plan.All); ok {
				_, _, summed = lanes.Sum(m, "sum", all, ruleOf(m, run, metric.Func))
			}
		})
		if !summed {
			t.Errorf("metric %s is left to scalar code", metric.Name)
		}
	}
}

func TestKernelsMatchTheReferenceAtEveryStep(t *testing.T) {
	spaces := []string{
		"grid(1, 1, wrap = True)", "grid(2, 3, wrap = True)", "grid(2, 3)", "grid(63, 5, wrap = True)", "grid(65, 9)",
		"grid(130, 1, wrap = True)", "grid(128, 3)", "hex_grid(33, 6, wrap = True)", "hex_grid(16, 11)",
		"hex_grid(67, 4, wrap = True)", "grid(70, 4)", "grid(96, 2, wrap = True)",
	}
	eachRule(t, func(t *testing.T, rule, _, _ string) {
		for _, space := range spaces {
			model := compile(t, space, rule)
			got, want := start(t, model, false), start(t, model, true)
			for step := range int64(4) {
				limit := engine.Limit{Steps: step + 1, Until: math.Inf(1)}
				gotErr, wantErr := got.Run(t.Context(), limit), want.Run(t.Context(), limit)
				if fmt.Sprint(gotErr) != fmt.Sprint(wantErr) {
					t.Fatalf("%s: step %d gives the error %v, want %v", space, step+1, gotErr, wantErr)
				} else if wantErr != nil {
					break
				}
				if got.Hash() != want.Hash() || got.Metric(0) != want.Metric(0) || got.Metric(1) != want.Metric(1) {
					t.Fatalf("%s: step %d differs", space, step+1)
				}
			}
		}
	})
}
