package agree

import (
	"fmt"
	"math"
	"testing"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"github.com/orrery/orrery/internal/engine/agree/randommodel"
	"github.com/orrery/orrery/internal/load"
	"github.com/orrery/orrery/ir"
)

// prelude gives Starlark the built-ins that it lacks, as Python defines them.
const prelude = `
def sum(items):
    total = 0
    for item in items:
        total += item
    return total

def with_default(extreme):
    def call(*args, key = lambda x: x, default = None):
        if len(args) == 1 and len(args[0]) == 0 and default != None:
            return default
        return extreme(key = key, *args)
    return call

def clamp(x, low, high):
    return low if x < low else high if x > high else x
`

func starlarkBuiltIns(t *testing.T) starlark.StringDict {
	t.Helper()
	thread := &starlark.Thread{}
	names, err := starlark.ExecFileOptions(&syntax.FileOptions{Recursion: true}, thread, "prelude", prelude, nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"min", "max"} {
		if names[name], err = starlark.Call(thread, names["with_default"], starlark.Tuple{starlark.Universe[name]}, nil); err != nil {
			t.Fatal(err)
		}
	}
	for name, f := range map[string]func(float64) float64{"sqrt": math.Sqrt, "floor": math.Floor, "ceil": math.Ceil, "round": math.RoundToEven} {
		names[name] = starlark.NewBuiltin(name, func(_ *starlark.Thread, _ *starlark.Builtin, args starlark.Tuple, _ []starlark.Tuple) (starlark.Value, error) {
			x, _ := starlark.AsFloat(args[0])
			return starlark.Float(f(x)), nil
		})
	}
	return names
}

// inStarlark returns the value of a call, or None if it fails.
func inStarlark(f starlark.Value, n int64, x float64) (ir.Value, error) {
	result, err := starlark.Call(&starlark.Thread{}, f, starlark.Tuple{starlark.MakeInt64(n), starlark.Float(x)}, nil)
	if err != nil {
		return ir.Value{}, err
	}
	number, _ := starlark.AsFloat(result)
	return ir.Float(number), nil
}

func TestFunctionsMeanWhatTheyDoInStarlark(t *testing.T) {
	builtIns, calls, failures := starlarkBuiltIns(t), 0, 0
	all := forSeeds(t, max(1, randomModels(t)/3), randommodel.Functions, func(t *testing.T, functions string) {
		globals, err := starlark.ExecFileOptions(&syntax.FileOptions{}, &starlark.Thread{}, "test.star", functions, builtIns)
		if err != nil {
			t.Fatal(err)
		}
		// The arguments come from the clock, so that no constant folding does the work.
		source := functions + "model(\"Functions\")\nworld = state(n = 0)\ndef count():\n    world.n += 1\nrule(count)\n"
		for i := range randommodel.FunctionCount {
			source += fmt.Sprintf("metric(\"f%d\", lambda: f%[1]d(7 * world.n - 14, 2.25 - 0.75 * world.n))\n", i)
		}
		model := openRandom(t, source)
		runs := []*load.Run{start(t, model, reference), start(t, model, compiled)}
		for step := range int64(6) {
			n, x := 7*step-14, 2.25-float64(0.75*float64(step))
			for _, run := range runs {
				if err := run.Run(t.Context(), upTo(step)); err != nil {
					t.Fatal(err)
				}
				for i := range randommodel.FunctionCount {
					want, err := inStarlark(globals[fmt.Sprint("f", i)], n, x)
					if calls++; err != nil {
						failures++
					}
					if got := run.Metric(i); (got.Type() == ir.NoneType) != (err != nil) || got.Float() != want.Float() {
						t.Fatalf("%s: f%d(%d, %v) is %v, but in Starlark %v (error: %v)", nameOf(run.Setting), i, n, x, got, want, err)
					}
				}
			}
		}
	})
	if all && (calls == 0 || failures > calls/4) {
		t.Errorf("%d of %d calls failed in Starlark, so too few values were compared", failures, calls)
	}
}
