package cellular_test

import (
	"os"
	"strings"
	"testing"

	"github.com/orrery/orrery/internal/engine/codegen/lanes"
	"github.com/orrery/orrery/internal/modeltest"
	"github.com/orrery/orrery/models/cellular"
)

type params = modeltest.Params

func TestEveryModelIsComplete(t *testing.T) { modeltest.Complete(t, cellular.Plugin()) }

// The sizes fill no vector and no word exactly.
func TestTheManualListsEveryModelAndParam(t *testing.T) {
	manual, err := os.ReadFile("../../docs/models.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, model := range cellular.Plugin().Models {
		_, rest, _ := strings.Cut(string(manual), "\n| `"+model.Name+"` |")
		row, _, _ := strings.Cut(rest, "\n")
		m := modeltest.Load(t, model.Name).IR()
		var want []string
		for _, p := range m.Params {
			want = append(want, "`"+p.Name+"` "+strings.Trim(p.Default.String(), `"`))
		}
		for _, metric := range m.Metrics {
			want = append(want, "`"+metric.Name+"`")
		}
		for _, text := range want {
			if !strings.Contains(row, text) {
				t.Errorf("the row of %s lacks %s", model.Name, text)
			}
		}
	}
}

func TestRulesThatDrawNothingWorkOnManyCellsAtOnce(t *testing.T) {
	for name, want := range map[string]string{
		"life": lanes.BitCircuit, "elementary": lanes.BitCircuit,
		"brians-brain": lanes.VectorLanes, "wireworld": lanes.VectorLanes, "cyclic": lanes.VectorLanes,
		"percolation": lanes.VectorLanes, "heat": lanes.VectorLanes, "gray-scott": lanes.VectorLanes,
	} {
		if got := modeltest.Styles(t, name)[0]; got != want {
			t.Errorf("%s: %s, want %s", name, got, want)
		}
	}
}

func TestCountsOverAllCellsAgreeOnEveryBackEnd(t *testing.T) {
	model := modeltest.Compile(t, `
model("Counts")
board = cells("board", grid(67, 5), alive = False, age = u8())
def sow(me):
    me.alive = chance(0.3)
    me.age = randint(0, 255)
def counted(early):
    total, n = 0, 7
    for cell in board:
        total += cell.alive and n < 100 if early else cell.alive
        n += 1
    return 1000 * total + n
rule(board, sow)
metric("alive", lambda: mean([cell.alive for cell in board]))
metric("age", lambda: mean([cell.age for cell in board]))
metric("age of the living", lambda: mean([cell.age for cell in board if cell.alive]))
metric("all", lambda: counted(False))
metric("early", lambda: counted(True))
`)
	modeltest.Agree(t, model, nil, 2)
}
