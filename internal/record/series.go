package record

import (
	"cmp"
	"slices"

	"github.com/orrery/orrery/ir"
)

// A Series is an [Observer] that keeps the metrics over time, and follows a
// rewind. When it is full it keeps every second row, and goes on at that stride.
type Series struct {
	most   int
	stride int64
	names  []string
	rows   []Row
	// present is how many rows are not after the run's step. The rest are kept
	// while the history stands, so that a seek forward finds them.
	present int
}

// A Row is the metrics at the end of a step.
type Row struct {
	Moment
	Values []ir.Value // by Series.Names; None for one that was missing
}

// NewSeries returns a series of at most so many rows.
func NewSeries(most int) *Series { return &Series{most: max(most, 2), stride: 1} }

// Names lists every metric that the run has had.
func (s *Series) Names() []string { return s.names }

// Rows returns the rows up to the run's present step. A row may have fewer
// values than there are names. The caller must not change them.
func (s *Series) Rows() []Row { return s.rows[:s.present] }

// Ahead returns the rows of steps that the run has been through and rewound.
func (s *Series) Ahead() []Row { return s.rows[s.present:] }

// Clone returns a series with the rows up to the present, for a fork.
func (s *Series) Clone() *Series {
	return &Series{s.most, s.stride, slices.Clone(s.names), slices.Clone(s.Rows()), s.present}
}

// Next implements [Observer].
func (s *Series) Next(after int64) int64 { return (after/s.stride + 1) * s.stride }

// Observe implements [Observer].
func (s *Series) Observe(v View) {
	at, known := s.find(v.Steps())
	if s.present = at + 1; known {
		return
	}
	row := Row{Moment: Moment{v.Steps(), v.Time()}}
	for i, name := range v.MetricNames() {
		if !slices.Contains(s.names, name) {
			s.names = append(s.names, name)
		}
		row.Values = append(row.Values, make([]ir.Value, len(s.names)-len(row.Values))...)
		row.Values[slices.Index(s.names, name)] = v.Metric(i)
	}
	if s.rows = slices.Insert(s.rows, at, row); len(s.rows) > s.most {
		s.stride *= 2
		first := s.rows[0].Step
		s.rows = slices.DeleteFunc(slices.Clone(s.rows), func(r Row) bool { return r.Step%s.stride != 0 && r.Step != first })
		s.Moved(row.Step)
	}
}

func (s *Series) find(step int64) (int, bool) {
	return slices.BinarySearchFunc(s.rows, step, func(r Row, step int64) int { return cmp.Compare(r.Step, step) })
}

// Admitted implements [Observer].
func (s *Series) Admitted(Entry) {}

// Moved implements [Observer].
func (s *Series) Moved(step int64) { s.present, _ = s.find(step + 1) }

// Rewritten implements [Observer].
func (s *Series) Rewritten(step int64) {
	s.Moved(step)
	s.rows = slices.Clip(s.rows[:s.present])
}
