package fit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"sort"
	"strings"

	"github.com/orrery/orrery/internal/load"
	"github.com/orrery/orrery/internal/suggest"
	"github.com/orrery/orrery/internal/sweep"
	"github.com/orrery/orrery/internal/table"
	"github.com/orrery/orrery/ir"
	"github.com/orrery/orrery/plugin"
)

// mostSamples bounds how often a run's metrics are taken.
const mostSamples = 10_000

// A Goal is what one metric should come to.
type Goal struct {
	Metric string
	// Times has the time of each value of a series. It is nil for a target.
	Times, Values []float64

	place int // among the plan's metrics
}

func (p *Problem) metricNames() (names []string) {
	for _, metric := range p.Plan.Metrics {
		names = append(names, metric.Name)
	}
	return names
}

func (p *Problem) addTarget(text string) error {
	name, number, ok := strings.Cut(text, "=")
	if name = strings.TrimSpace(name); !ok {
		return errors.New("write it as metric=value")
	}
	place := slices.Index(p.metricNames(), name)
	if place < 0 {
		return fmt.Errorf("the model has no metric %q: %s", name, suggest.Fix(name, p.metricNames()))
	}
	if slices.ContainsFunc(p.Goals, func(g Goal) bool { return g.place == place && g.Times == nil }) {
		return fmt.Errorf("%s already has a target", name)
	}
	value, err := ir.Param{Name: "its value", Default: ir.Float(0)}.Parse(number)
	if err == nil && table.Missing(value) {
		err = errors.New("its value must be finite")
	}
	p.Goals = append(p.Goals, Goal{Metric: name, Values: []float64{value.Float()}, place: place})
	return err
}

func amount(v ir.Value) (x float64, ok bool) {
	if v.Type() == ir.BoolType {
		return float64(v.Int()), true
	}
	return v.Float(), !table.Missing(v) && v.Type() != ir.TextType
}

// addObserved adds a goal for each column that names a metric, and has the runs
// sampled at the table's times.
func (p *Problem) addObserved(t *plugin.Table, runs *sweep.Spec) error {
	clock, times, err := p.timesOf(t)
	if err != nil {
		return fmt.Errorf("the observed table: %w", err)
	}
	var unknown []string
	var used []float64
	for i, column := range t.Columns {
		place := slices.IndexFunc(p.metricNames(), func(name string) bool { return strings.EqualFold(name, column.Name) })
		if i == clock || strings.EqualFold(column.Name, "step") {
			continue
		} else if place < 0 {
			unknown = append(unknown, fmt.Sprintf("%q is no metric: %s", column.Name, suggest.Fix(column.Name, p.metricNames())))
			continue
		}
		g := Goal{Metric: p.Plan.Metrics[place].Name, place: place}
		for row, cell := range column.Values {
			if value, ok := amount(cell); ok {
				g.Times, g.Values = append(g.Times, times[row]), append(g.Values, value)
			}
		}
		if skipped := len(times) - len(g.Times); skipped > 0 {
			p.Notes = append(p.Notes, fmt.Sprintf("skipped %d of %d observations of %s, which are not numbers", skipped, len(times), g.Metric))
		}
		if used = append(used, g.Times...); g.Times != nil {
			p.Goals = append(p.Goals, g)
		}
	}
	if len(p.Goals) == 0 {
		return errors.New(strings.Join(append([]string{"the observed table has no numbers under the name of a metric"}, unknown...), "; "))
	}
	for _, text := range unknown {
		p.Notes = append(p.Notes, "the observed column "+text)
	}
	last := slices.Max(used)
	if runs.Until != nil && *runs.Until < last || runs.Steps != nil && float64(*runs.Steps)*p.dt < last*(1-slack) {
		return fmt.Errorf("the runs could end before the last observation, at time %v: leave out --steps and --until", last)
	}
	if runs.Every = commonStep(used); runs.Steps == nil && runs.Until == nil {
		runs.Until = &last
	}
	return nil
}

// tickOf returns the length of a model's tick, or 0 if it has none.
func tickOf(ctx context.Context, model *load.Model, setting load.Setting) (float64, error) {
	if !model.Program.Ticking() {
		return 0, nil
	}
	run, err := model.Start(ctx, setting)
	if err != nil {
		return 0, err
	}
	defer run.Close()
	return run.Dt(), nil
}

// timesOf reads the column time, or else step, or else the first.
func (p *Problem) timesOf(t *plugin.Table) (clock int, times []float64, err error) {
	if len(t.Columns) == 0 || len(t.Columns[0].Values) == 0 {
		return 0, nil, errors.New("it has no rows")
	}
	named := func(name string) int {
		return slices.IndexFunc(t.Columns, func(c plugin.Column) bool { return strings.EqualFold(c.Name, name) })
	}
	unit := 1.0
	switch clock = named("time"); {
	case clock >= 0:
	case named("step") >= 0:
		if clock, unit, p.byStep = named("step"), p.dt, true; unit == 0 {
			return 0, nil, errors.New("this model's steps are events, at no fixed times: give a column named time")
		}
	case slices.Contains(p.metricNames(), t.Columns[0].Name):
		return 0, nil, errors.New("it needs a column named time or step")
	default:
		clock = 0
		p.Notes = append(p.Notes, fmt.Sprintf("the observed column %q is taken for the time", t.Columns[0].Name))
	}
	for row, cell := range t.Columns[clock].Values {
		at, ok := amount(cell)
		if !ok || at < 0 {
			place := fmt.Sprint("row ", row+1)
			if t.Lines != nil {
				place = fmt.Sprint("line ", t.Lines[row])
			}
			return 0, nil, fmt.Errorf("%s: %s must be a number from 0 up, counted from the run's start, not %s", place, t.Columns[clock].Name, cell)
		}
		times = append(times, at*unit)
	}
	return clock, times, nil
}

// slack forgives the rounding in a time, as a share of it.
const slack = 1e-9

// commonStep returns the longest step that lands on every time, or a fine one if none does.
func commonStep(times []float64) float64 {
	last := slices.Max(times)
	for parts := 1.0; parts <= mostSamples && last > 0; parts++ {
		if !slices.ContainsFunc(times, func(t float64) bool { return math.Abs(math.Remainder(t/last*parts, 1)) > slack*parts }) {
			return last / parts
		}
	}
	return cmp.Or(last/mostSamples, 1)
}

// value returns a run's metric for value i of the goal. A run that has stopped
// keeps its last metrics for ever.
func (g Goal) value(row sweep.Row, i int) ir.Value {
	if g.Times == nil || g.Times[i] >= row.Time || len(row.Series) == 0 {
		return row.Metrics[g.place]
	}
	after := sort.Search(len(row.Series), func(k int) bool { return row.Series[k].Time > g.Times[i]*(1+slack) })
	return row.Series[max(after-1, 0)].Metrics[g.place]
}

// score weighs the goals alike, whatever their units and lengths.
func (p *Problem) score(e *Evaluation) {
	e.Misfit = math.Inf(1)
	for _, row := range e.Rows {
		if row.Error != "" {
			e.Failure = row.Error
			return
		}
		if p.byStep && math.Abs(float64(row.Steps)*p.dt-row.Time) > slack*row.Time+p.dt {
			e.Failure = "the params change dt: give the observed table a column time, not step"
			return
		}
	}
	total := 0.0
	for _, g := range p.Goals {
		means := make([]float64, len(g.Values))
		miss, size := 0.0, 0.0
		for i, wanted := range g.Values {
			var mean sweep.Mean
			for _, row := range e.Rows {
				mean.Add(g.value(row, i))
			}
			if mean.N < int64(len(e.Rows)) {
				e.Failure, e.Means = g.Metric+" is missing or not finite", nil
				return
			}
			means[i] = mean.Value()
			miss, size = math.Hypot(miss, means[i]-wanted), math.Hypot(size, wanted)
		}
		total, e.Means = math.Hypot(total, miss/cmp.Or(size, math.Sqrt(float64(len(means))))), append(e.Means, means)
	}
	e.Misfit = total / math.Sqrt(float64(len(p.Goals)))
}

// Curves returns a table of what an evaluation's runs gave at the observed times,
// and one of the observations. Each has a column time, and one for each series.
func (p *Problem) Curves(e Evaluation) (fitted, observed *plugin.Table) {
	series := slices.DeleteFunc(slices.Clone(p.Goals), func(g Goal) bool { return g.Times == nil })
	fitted = &plugin.Table{Columns: []plugin.Column{{Name: "time"}}}
	for _, g := range series {
		fitted.Columns = append(fitted.Columns, plugin.Column{Name: g.Metric})
	}
	observed = &plugin.Table{Columns: slices.Clone(fitted.Columns)}
	add := func(t *plugin.Table, at float64, cell func(g Goal) ir.Value) {
		t.Columns[0].Values = append(t.Columns[0].Values, ir.Float(at))
		for i, g := range series {
			t.Columns[i+1].Values = append(t.Columns[i+1].Values, cell(g))
		}
	}
	var times []float64
	for _, g := range series {
		times = append(times, g.Times...)
		for i, at := range g.Times {
			add(observed, at, func(other Goal) (v ir.Value) {
				if other.place == g.place {
					v = ir.Float(g.Values[i])
				}
				return v
			})
		}
	}
	slices.Sort(times)
	for _, at := range slices.Compact(times) {
		for _, row := range e.Rows {
			add(fitted, at, func(g Goal) ir.Value { return Goal{Times: []float64{at}, place: g.place}.value(row, 0) })
		}
	}
	return fitted, observed
}
