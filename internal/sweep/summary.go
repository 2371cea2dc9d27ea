package sweep

import (
	"math"

	"gonum.org/v1/gonum/mathext"

	"github.com/orrery/orrery/internal/table"
	"github.com/orrery/orrery/ir"
)

// confidence is that of every interval.
const confidence = 0.95

// A Mean takes numbers one at a time, by Welford's method. The zero value has none.
type Mean struct {
	N             int64
	mean, squares float64
}

// Add takes a value, unless it is missing. A truth value counts as 0 or 1.
func (m *Mean) Add(v ir.Value) {
	if table.Missing(v) {
		return
	}
	m.N++
	x := number(v)
	before := x - m.mean
	m.mean += before / float64(m.N)
	m.squares += float64(before * (x - m.mean))
}

func number(v ir.Value) float64 {
	if v.Type() == ir.BoolType {
		return float64(v.Int())
	}
	return v.Float()
}

// Value returns the mean, or NaN if there are no values.
func (m Mean) Value() float64 {
	if m.N == 0 {
		return math.NaN()
	}
	return m.mean
}

// Deviation returns the standard deviation of the sample, or NaN for fewer than 2 values.
func (m Mean) Deviation() float64 {
	if m.N < 2 {
		return math.NaN()
	}
	return math.Sqrt(m.squares / float64(m.N-1))
}

// Margin returns half the width of the mean's 95% confidence interval, by Student's t,
// or NaN for fewer than 2 values.
func (m Mean) Margin() float64 {
	if m.N < 2 {
		return math.NaN()
	}
	freedom := float64(min(m.N-1, 1e6)) // by then t is the normal's, to six digits
	x := mathext.InvRegIncBeta(freedom/2, 0.5, 1-confidence)
	return math.Sqrt(freedom*(1-x)/x/float64(m.N)) * m.Deviation()
}

// A Point is the replicates at one choice of params.
type Point struct {
	Params       []ir.Value
	Runs, Failed int64
	// Metrics has the mean of each of [Plan.Metrics] at the runs' ends.
	Metrics []Mean
}

func (p *Point) add(row Row) {
	if p.Runs++; row.Error != "" {
		p.Failed++
	}
	for i, value := range row.Metrics {
		p.Metrics[i].Add(value)
	}
}

// A Summary takes a plan's rows in order, in bounded memory.
type Summary struct {
	// Points holds the first points, the last of which may still lack replicates.
	Points []Point
	// All takes every run as one point.
	All Point
	// FirstFailure is the first run that failed, or nil.
	FirstFailure *Row

	plan        *Plan
	most        int
	sensitivity *sensitivity // nil unless the sample is Sobol
}

// NewSummary returns a summary that keeps at most so many points.
func NewSummary(plan *Plan, most int) *Summary {
	s := &Summary{plan: plan, most: most, All: Point{Metrics: make([]Mean, len(plan.Metrics))}}
	if plan.Spec.Sample == Sobol {
		s.sensitivity = newSensitivity(plan)
	}
	return s
}

// Add takes the next row.
func (s *Summary) Add(row Row) {
	if s.All.add(row); row.Error != "" && s.FirstFailure == nil {
		s.FirstFailure = new(row)
	}
	if s.sensitivity != nil {
		s.sensitivity.add(row)
	}
	if row.Run/int64(s.plan.Spec.Replicates) >= int64(s.most) {
		return
	}
	if row.Replicate == 0 || len(s.Points) == 0 {
		s.Points = append(s.Points, Point{Params: row.Params, Metrics: make([]Mean, len(s.plan.Metrics))})
	}
	s.Points[len(s.Points)-1].add(row)
}
