package sweep

import (
	"fmt"
	"math"
	"testing"

	"github.com/orrery/orrery/internal/load"
	"github.com/orrery/orrery/ir"
)

func TestAMarginIsStudentsTTimesTheStandardError(t *testing.T) {
	for n, tabled := range map[int]float64{2: 12.7062, 5: 2.7764, 31: 2.0423, 2_000_000: 1.9600} {
		var m Mean
		for i := range n {
			m.Add(ir.Float(1e9 + float64(i)))
		}
		m.Add(ir.Value{})
		standardError := math.Sqrt(float64(n+1) / 12) // of n numbers that are 1 apart
		if got := m.Margin() / standardError; math.Abs(got-tabled) > 1e-4 || m.Value() != 1e9+float64(n-1)/2 {
			t.Errorf("%d values: t is %v, want %v; the mean is %v", n, got, tabled, m.Value())
		}
	}
}

func TestSobolIndicesMatchTheIshigamiFunction(t *testing.T) {
	const source = `model("Ishigami", steps = 0)
x1, x2, x3 = param("x1", 0.0), param("x2", 0.0), param("x3", 0.0)
metric("y", lambda: 1e6 + sin(x1) + 7 * sin(x2) * sin(x2) + 0.1 * x3 * x3 * x3 * x3 * sin(x1))
metric("still", lambda: 3)
`
	spec := Spec{Sample: Sobol, Points: 2048, Seed: 1}
	for i := range 3 {
		spec.Vary = append(spec.Vary, fmt.Sprintf("x%d=%v:%v", i+1, -math.Pi, math.Pi))
	}
	plan := planned(t, source, spec)
	summary := NewSummary(plan, 0)
	for _, row := range rowsOf(t, plan, load.Setting{}, 2) {
		summary.Add(row)
	}
	// The parts of the variance, in closed form.
	pi4 := math.Pow(math.Pi, 4)
	v1, v2, v13 := (1+0.1*pi4/5)*(1+0.1*pi4/5)/2, 49.0/8, 0.01*pi4*pi4*8/225
	all := summary.Sensitivity()
	for i, parts := range [][2]float64{{v1, v1 + v13}, {v2, v2}, {0, v13}} {
		for j, got := range []Index{all[0].Effects[i].First, all[0].Effects[i].Total} {
			want := parts[j] / (v1 + v2 + v13)
			if !(math.Abs(got.Value-want) < 0.02 && got.Low < want && want < got.High && got.High-got.Low < 0.15) {
				t.Errorf("index %d of x%d is %+v, want %.4f", j, i+1, got, want)
			}
		}
	}
	if still := all[1].Effects[0].Total; !math.IsNaN(still.Value) || all[0].Points != 2048 {
		t.Errorf("a constant has the index %+v; %d points were used", still, all[0].Points)
	}
}
