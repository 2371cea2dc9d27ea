package agree

import (
	"fmt"
	"math"
	"testing"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"github.com/orrery/orrery/internal/engine/agree/randommodel"
	"github.com/orrery/orrery/internal/load"
)

// workers runs body in several processes at once, so that one would notice what
// another leaves in its variables.
const (
	workerCount = 3
	workers     = `model("Workers")
workers = agents("workers", count = %d, result = 0, ended = -1.0)
def work(me):
    me.result = body(5 * me.id - 4, 1.5 - me.id)
    me.ended = now()
setup(workers, lambda me: emit(work, me))
`
)

// Both back ends share the cutting of a process into events, so this checks it
// against Starlark, where wait only adds up its durations.
func TestAProcessComputesWhatItWouldWithoutItsWaits(t *testing.T) {
	builtIns, waited, waits := starlarkBuiltIns(t), 0.0, 0
	builtIns["wait"] = starlark.NewBuiltin("wait", func(_ *starlark.Thread, _ *starlark.Builtin, args starlark.Tuple, _ []starlark.Tuple) (starlark.Value, error) {
		duration, _ := starlark.AsFloat(args[0])
		waited, waits = waited+duration, waits+1
		return starlark.Float(0), nil
	})
	count := max(1, randomModels(t)/2)
	all := forSeeds(t, count, randommodel.Process, func(t *testing.T, functions string) {
		globals, err := starlark.ExecFileOptions(&syntax.FileOptions{While: true}, &starlark.Thread{}, "test.star", functions, builtIns)
		if err != nil {
			t.Fatal(err)
		}
		var want [2][workerCount]float64
		for id := range workerCount {
			waited = 0
			result, err := inStarlark(globals["body"], int64(5*id-4), 1.5-float64(id))
			if err != nil {
				t.Fatal(err)
			}
			want[0][id], want[1][id] = result.Float(), waited
		}
		model := openRandom(t, functions+fmt.Sprintf(workers, workerCount))
		for _, setting := range []load.Setting{reference, compiled} {
			run := start(t, model, setting)
			if err := run.Run(t.Context(), upTo(math.MaxInt64)); err != nil {
				t.Fatal(err)
			}
			var got [2][workerCount]float64
			for i := range got {
				run.Kinds()[0].Fields()[i].Numbers(got[i][:], 0)
			}
			if got != want {
				t.Fatalf("%s: the results and times are %v, but in Starlark %v", nameOf(setting), got, want)
			}
		}
	})
	if all && waits < count*workerCount {
		t.Errorf("%d bodies waited only %d times", count, waits)
	}
}
