// Package sweep runs a model at many values of its params, and sums up the results.
//
// A [Plan] numbers its runs, and works each one out from its number alone. So it
// takes no more memory for millions of runs than for one, and its rows are the
// same whichever threads or machines make them, and wherever a sweep is resumed.
package sweep

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/orrery/orrery/internal/load"
	"github.com/orrery/orrery/internal/suggest"
	"github.com/orrery/orrery/internal/table"
	"github.com/orrery/orrery/ir"
	"github.com/orrery/orrery/plugin"
)

// The ways to sample ranges.
const (
	LatinHypercube = "lhs"
	Halton         = "halton"
	Sobol          = "sobol" // Saltelli's design, for Sobol indices
)

// SeedStride parts the seeds of replicates, so that sweeps with the seeds 1 and 2
// share no run. It is odd, so no seed comes round twice.
const SeedStride = 1_000_003

const mostRuns = 1_000_000_000_000

// A Spec says which runs to make. Its points are every combination of the lists and
// stepped ranges in Vary with the sampled points, or with the rows of Design.
type Spec struct {
	// Vary holds name=1,2,5 or name=0:1:0.1, or with Sample, name=low:high.
	Vary   []string `json:"vary,omitempty"`
	Sample string   `json:"sample,omitempty"`
	Points int      `json:"points,omitempty"`
	// Design has a column for each param that it sets.
	Design *plugin.Table `json:"design,omitempty"`
	// Replicates is the runs at each point; 0 means 1.
	Replicates int `json:"replicates,omitempty"`
	// Seed is that of replicate 0, and of the sampling.
	Seed uint64 `json:"seed"`
	// Steps and Until end each run. If both are nil, the model does.
	Steps *int64   `json:"steps,omitempty"`
	Until *float64 `json:"until,omitempty"`
	// Every, if above 0, also keeps the metrics at each multiple of that time.
	Every float64 `json:"every,omitempty"`
}

// A Job is one run of a plan. Runs and replicates count from 0.
type Job struct {
	Run       int64  `json:"run"`
	Replicate int    `json:"replicate"`
	Seed      uint64 `json:"seed"`
	// Params has a value for each of [Plan.Varied].
	Params []ir.Value `json:"params"`
}

// A Plan is a model with a [Spec] that suits it. Goroutines may share one, and must
// not change its fields.
type Plan struct {
	Model *load.Model
	Spec  Spec
	// Varied lists the params that differ between points: those of Vary, then of Design.
	Varied []ir.Param
	// Set lists the params that the model was opened with, with those values as defaults.
	Set     []ir.Param
	Metrics []table.Column
	// Notes are things to tell the user, which are no reason to refuse.
	Notes []string

	// The last factor changes fastest.
	factors  []factor
	points   int64
	variants variants
	// infinite names the params that are so in some run. No table's number holds that, so their columns are text.
	infinite []string
}

// A factor gives some of the varied params their values, in one of so many levels.
type factor struct {
	levels int64
	fill   func(level int64, params []ir.Value)
	// places are those in params that fill writes.
	places []int
}

// NewPlan checks a spec against a model, and refuses whatever is wrong with it.
func NewPlan(ctx context.Context, model *load.Model, spec Spec) (*Plan, error) {
	spec.Replicates = cmp.Or(spec.Replicates, 1)
	if err := spec.check(); err != nil {
		return nil, err
	}
	p := &Plan{Model: model, Spec: spec, points: 1}
	for _, param := range model.Bound().Params {
		if model.Given(param.Name) {
			p.Set = append(p.Set, param)
			p.noteInfinite(param, param.Default)
		}
	}
	if err := p.addAxes(); err != nil {
		return nil, err
	}
	if spec.Design != nil {
		if err := p.addDesign(spec.Design); err != nil {
			return nil, fmt.Errorf("the design table: %w", err)
		}
	}
	for _, f := range p.factors {
		if f.levels > mostRuns/p.Len() {
			return nil, fmt.Errorf("the plan has more than %d runs: take longer steps, or sample with --sample lhs", int64(mostRuns))
		}
		p.points *= f.levels
	}
	if err := p.survey(ctx); err != nil {
		return nil, err
	}
	return p, nil
}

func (s Spec) check() error {
	const mostCount = math.MaxInt32
	switch samples := []string{LatinHypercube, Halton, Sobol}; {
	case s.Sample != "" && !slices.Contains(samples, s.Sample):
		return fmt.Errorf("there is no sample %q: %s", s.Sample, suggest.Fix(s.Sample, samples))
	case s.Sample != "" && s.Design != nil:
		return errors.New("--sample and --design both choose the points: give one of them")
	case s.Sample != "" && s.Points == 0:
		return fmt.Errorf("--sample %s needs --points N", s.Sample)
	case s.Sample == "" && s.Points != 0:
		return errors.New("--points needs --sample lhs, halton or sobol")
	case s.Points < 0 || s.Replicates < 0 || s.Points > mostCount || s.Replicates > mostCount:
		return fmt.Errorf("points and replicates must be from 1 to %d", mostCount)
	case s.Sample == Sobol && s.Points < 2:
		return errors.New("--sample sobol needs at least 2 points, and several hundred to be of use")
	case s.Seed > load.MaxSeed:
		return fmt.Errorf("the seed must be from 0 to %d, not %d", uint64(load.MaxSeed), s.Seed)
	case s.Steps != nil && *s.Steps < 0, s.Until != nil && !isSpan(*s.Until), !isSpan(s.Every):
		return errors.New("--steps, --until and --every must be finite and at least 0")
	}
	return nil
}

func isSpan(t float64) bool { return t >= 0 && !math.IsInf(t, 1) }

// vary adds a param to those that vary, and returns its place among them.
func (p *Plan) vary(name string) (int, error) {
	named := func(param ir.Param) bool { return param.Name == name }
	at := slices.IndexFunc(p.Model.IR.Params, named)
	switch {
	case at < 0:
		return 0, fmt.Errorf("%s has no param %q: %s", p.Model.Name, name, suggest.Fix(name, p.paramNames()))
	case slices.ContainsFunc(p.Varied, named):
		return 0, fmt.Errorf("%s is varied twice: give all of its values in one place", name)
	case p.Model.Given(name):
		return 0, fmt.Errorf("%s is both set and varied: leave one out", name)
	}
	p.Varied = append(p.Varied, p.Model.IR.Params[at])
	return len(p.Varied) - 1, nil
}

func (p *Plan) noteInfinite(param ir.Param, values ...ir.Value) {
	if slices.ContainsFunc(values, table.Missing) {
		p.infinite = append(p.infinite, param.Name)
	}
}

func (p *Plan) paramNames() (names []string) {
	for _, param := range p.Model.IR.Params {
		names = append(names, param.Name)
	}
	return names
}

// Points returns the number of points. The runs of one are numbered together.
func (p *Plan) Points() int64 { return p.points }

// Len returns the number of runs.
func (p *Plan) Len() int64 { return p.points * int64(p.Spec.Replicates) }

// At returns a run, which must be below [Plan.Len].
func (p *Plan) At(run int64) Job {
	point, replicate := run/int64(p.Spec.Replicates), run%int64(p.Spec.Replicates)
	params := make([]ir.Value, len(p.Varied))
	for _, f := range slices.Backward(p.factors) {
		f.fill(point%f.levels, params)
		point /= f.levels
	}
	return Job{run, int(replicate), (p.Spec.Seed + uint64(replicate)*SeedStride) & load.MaxSeed, params}
}
