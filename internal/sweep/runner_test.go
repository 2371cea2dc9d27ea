package sweep

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/orrery/orrery/internal/load"
	"github.com/orrery/orrery/ir"
)

func rowsOf(t *testing.T, plan *Plan, setting load.Setting, workers int) (rows []Row) {
	t.Helper()
	if err := Local(plan, setting, workers)(t.Context(), 0, func(row Row) error { rows = append(rows, row); return nil }); err != nil {
		t.Fatal(err)
	}
	return rows
}

func TestRowsAreTheSameOnAnyNumberOfWorkersAndAfterPacking(t *testing.T) {
	plan := planned(t, walk, Spec{Vary: []string{"lanes=1,2", "size=1,30", "fails=-1,4", "gain=1,inf"}, Replicates: 3, Seed: load.MaxSeed, Every: 2})
	want := rowsOf(t, plan, load.Setting{}, 1)
	packed, _ := Pack(plan, load.Setting{})
	far, setting, err := Unpack(t.Context(), packed, loader)
	if err != nil {
		t.Fatal(err)
	}
	var sent []Row
	text, _ := json.Marshal(rowsOf(t, far, setting, 5))
	if err := json.Unmarshal(text, &sent); err != nil || len(want) != 48 || !reflect.DeepEqual(sent, want) {
		t.Errorf("got %v (%v)\nwant %v", sent, err, want)
	}
	_, _, err = Unpack(t.Context(), []byte(strings.Replace(string(packed), `"core":`, `"core":9`, 1)), loader)
	if _, refused := errors.AsType[*OtherLaw](err); !refused {
		t.Errorf("under another law: %v", err)
	}
}

func TestAFixedParamCanAddMetricsAndAShapingOneAgents(t *testing.T) {
	rows := rowsOf(t, planned(t, walk, Spec{Vary: []string{"p=1", "lanes=1,2", "size=3,4"}}), load.Setting{}, 2)
	if got := fmt.Sprint(rows[0].Metrics, rows[3].Metrics); got != "[30.0 3 None] [40.0 4 4]" {
		t.Errorf("the metrics are %s", got)
	}
}

func TestARunThatFailsIsARowAndTheSweepGoesOn(t *testing.T) {
	rows := rowsOf(t, planned(t, walk, Spec{Vary: []string{"fails=3,-1"}}), load.Setting{}, 1)
	if !strings.HasPrefix(rows[0].Error, "line 15: ") || rows[0].Metrics != nil || rows[1].Error != "" || rows[1].Steps != 10 {
		t.Errorf("the rows are %+v", rows)
	}
}

// The runs of a sweep share kernels. A run that is started alone writes its own.
func TestEveryBuiltInGivesTheHashOfARunAlone(t *testing.T) {
	for _, named := range loader.Registry.Models() {
		model, err := loader.Open(t.Context(), named.Name)
		if err != nil {
			t.Fatal(err)
		}
		spec := Spec{Replicates: 2, Seed: 3, Steps: new(int64(4))}
		for _, p := range model.IR.Params {
			if _, err := p.Check(ir.Float(p.Default.Float() * 0.9)); err == nil && !p.Fixed && spec.Vary == nil {
				spec.Vary = []string{fmt.Sprintf("%s=%s,%v", p.Name, p.Default, p.Default.Float()*0.9)}
			}
		}
		plan, err := NewPlan(t.Context(), model, spec)
		inputs, missing := model.Inputs(nil)
		if err != nil || missing != nil {
			t.Fatal(err, missing)
		}
		setting := load.Setting{Inputs: inputs}
		last := rowsOf(t, plan, setting, 1)[plan.Len()-1]
		if alone := NewRunner(plan, setting).Run(t.Context(), last.Run); last.Error != "" || !reflect.DeepEqual(last, alone) {
			t.Errorf("%s: in the sweep %+v, alone %+v", named.Name, last, alone)
		}
	}
}

func TestAParamThatIsPartOfAKernelStillVaries(t *testing.T) {
	const source = `model("Reach", steps = 1)
reach = param("reach", 1)
land = cells("land", grid(20, 20), seen = 0)
def look(me):
    me.seen = len(me.neighbors(reach))
rule(land, look)
metric("seen", lambda: land.at(10, 10).seen)
`
	var got []int64
	for _, row := range rowsOf(t, planned(t, source, Spec{Vary: []string{"reach=1,2,2,3,1"}}), load.Setting{}, 1) {
		got = append(got, row.Metrics[0].Int())
	}
	if !slices.Equal(got, []int64{8, 24, 24, 48, 8}) {
		t.Errorf("a cell sees %v others", got)
	}
}

// settledHeap returns the bytes in use once the workers have run as far ahead as they
// may. Until then, their garbage outlives a collection and would count as well.
func settledHeap() int64 {
	var before, after runtime.MemStats
	for {
		runtime.ReadMemStats(&before)
		runtime.GC()
		runtime.GC() // a sync.Pool keeps its items through one
		if runtime.ReadMemStats(&after); after.TotalAlloc-before.TotalAlloc < 16<<10 {
			return int64(after.HeapAlloc)
		}
	}
}

func TestTheHeapIsFlatOver10000RunsOfSixMillion(t *testing.T) {
	plan := planned(t, walk, Spec{Vary: []string{"p=0:1", "gain=0:1"}, Sample: LatinHypercube, Points: 3_000_000, Replicates: 2})
	summary, enough := NewSummary(plan, 100), errors.New("enough")
	var heaps []int64
	err := Local(plan, load.Setting{}, 2)(t.Context(), 0, func(row Row) error {
		if summary.Add(row); row.Run%10_000 == 500 {
			heaps = append(heaps, settledHeap())
		}
		if len(heaps) == 2 {
			return enough
		}
		return nil
	})
	if !errors.Is(err, enough) || plan.Len() != 6_000_000 || heaps[1]-heaps[0] > 1<<20 || heaps[0] > 48<<20 {
		t.Errorf("the heap went %v, over a plan of %d (%v)", heaps, plan.Len(), err)
	}
}
