// Package fit finds the params at which a model best matches target values or an
// observed series.
//
// Every point is run with the same seeds, so its misfit is a function of the params
// alone. For one seed the search is the same on any number of threads.
package fit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/orrery/orrery/internal/load"
	"github.com/orrery/orrery/internal/sweep"
	"github.com/orrery/orrery/ir"
	"github.com/orrery/orrery/plugin"
)

const (
	defaultReplicates = 4
	budgetPerParam    = 200
)

// A Spec says what to fit to what.
type Spec struct {
	// Vary is as in a sweep: name=low:high, or a list or a stepped range.
	Vary []string
	// Targets holds metric=value, for the end of a run.
	Targets []string
	// Observed has a column of time or steps, and one for each metric to match.
	Observed *plugin.Table
	// Replicates is the runs at each point, and Budget the most points. Zero is a default.
	Replicates, Budget int
	Steps              *int64
	Until              *float64
}

// A Problem is a spec that suits its model.
type Problem struct {
	Plan               *sweep.Plan
	Goals              []Goal
	Replicates, Budget int
	// Notes are things to tell the user, which are no reason to refuse.
	Notes []string

	setting load.Setting
	pick    func(shares []float64) []ir.Value
	// dt is the length of a tick, and byStep says that the observations count them.
	dt     float64
	byStep bool
}

// New refuses whatever is wrong with a spec, before any run.
func New(ctx context.Context, model *load.Model, setting load.Setting, spec Spec) (*Problem, error) {
	switch {
	case len(spec.Vary) == 0:
		return nil, errors.New("name a param to fit, with --vary name=low:high")
	case len(spec.Targets) == 0 && spec.Observed == nil:
		return nil, errors.New("say what to fit to, with --target metric=value or --observed FILE")
	}
	p := &Problem{setting: setting, Replicates: cmp.Or(spec.Replicates, defaultReplicates), Budget: cmp.Or(spec.Budget, budgetPerParam*len(spec.Vary))}
	// The plan checks the ranges and gives the seeds, of which the second half are the fresh ones.
	runs := sweep.Spec{
		Vary: spec.Vary, Sample: sweep.Sobol, Points: 2, Replicates: 2 * p.Replicates,
		Seed: setting.Seed, Steps: spec.Steps, Until: spec.Until,
	}
	var err error
	if p.Plan, err = sweep.NewPlan(ctx, model, runs); err != nil {
		return nil, err
	}
	if spec.Observed != nil {
		if p.dt, err = tickOf(ctx, model, setting); err != nil {
			return nil, err
		}
		if err := p.addObserved(spec.Observed, &runs); err != nil {
			return nil, err
		}
		if p.Plan, err = sweep.NewPlan(ctx, model, runs); err != nil {
			return nil, err
		}
	}
	for _, text := range spec.Targets {
		if err := p.addTarget(text); err != nil {
			return nil, fmt.Errorf("--target %.80s: %w", text, err)
		}
	}
	if spec.Observed == nil && len(p.Goals) < len(spec.Vary) {
		p.Notes = append(p.Notes, "there are fewer targets than params, so other values may fit as well")
	}
	p.pick, err = p.Plan.Picker()
	return p, err
}

// An Evaluation is the replicates at one point.
type Evaluation struct {
	Number, Generation int
	Params             []ir.Value
	// Misfit is the root mean square of the goals' relative errors, or +Inf if Failure is set.
	Misfit float64
	// Failure is the reason of the first run that failed, or lacked a value.
	Failure string
	// Means holds the mean of the replicates for each value of each goal.
	Means [][]float64
	Rows  []sweep.Row

	shares []float64
}

// A Result is the best point of a search.
type Result struct {
	Best Evaluation
	// Fresh is the best point under seeds that the search never saw.
	Fresh               Evaluation
	Evaluations, Failed int
	// Stopped is "converged" or "budget".
	Stopped string
	Notes   []string
}

// Solve searches on as many cores as the setting has threads, or all. It shows each new point to seen, in
// order. With an error it still returns the best so far, if Best has Params.
func (p *Problem) Solve(ctx context.Context, seen func(Evaluation) error) (Result, error) {
	setting := p.setting
	runners := make([]*sweep.Runner, cmp.Or(setting.Threads, runtime.GOMAXPROCS(0)))
	setting.Threads = 1
	for i := range runners {
		runners[i] = sweep.NewRunner(p.Plan, setting)
	}
	s := &solver{Problem: p, runners: runners, seen: seen, known: map[string]float64{}}
	err := minimise(len(p.Plan.Varied), p.Plan.Spec.Seed, func(points [][]float64) ([]float64, error) { return s.generation(ctx, points) })
	switch s.Stopped = "converged"; {
	case errors.Is(err, errSpent):
		s.Stopped = "budget"
	case err != nil && !errors.Is(err, errSettled):
		return s.Result, err
	}
	if s.Best.Params == nil {
		return s.Result, fmt.Errorf("every point failed, the first with: %s", s.firstFailure)
	}
	fresh := []Evaluation{{Params: s.Best.Params}}
	if err := s.evaluate(ctx, fresh, p.Replicates); err != nil {
		return s.Result, err
	}
	s.Fresh = fresh[0]
	s.remark()
	return s.Result, nil
}

var errSpent, errSettled = errors.New("the budget is spent"), errors.New("no better point is in reach")

type solver struct {
	*Problem
	Result
	runners []*sweep.Runner
	seen    func(Evaluation) error
	// known holds misfits by params, since whole numbers come up again and again.
	known             map[string]float64
	generations, idle int
	firstFailure      string
}

func (s *solver) generation(ctx context.Context, points [][]float64) ([]float64, error) {
	const mostIdle, exact = 10, 1e-9
	var batch []Evaluation
	keys := make([]string, len(points))
	for i, shares := range points {
		params := s.pick(shares)
		keys[i] = fmt.Sprint(params)
		if _, known := s.known[keys[i]]; !known && len(s.known) < s.Budget {
			batch = append(batch, Evaluation{Number: len(s.known), Generation: s.generations, Params: params, shares: shares})
			s.known[keys[i]] = math.Inf(1)
		}
	}
	if err := s.evaluate(ctx, batch, 0); err != nil {
		return nil, err
	}
	s.generations, s.idle = s.generations+1, s.idle+1
	for _, e := range batch {
		s.known[fmt.Sprint(e.Params)], s.Evaluations, s.idle = e.Misfit, s.Evaluations+1, 0
		if e.Failure != "" {
			s.Failed, s.firstFailure = s.Failed+1, cmp.Or(s.firstFailure, e.Failure)
		} else if s.Best.Params == nil || e.Misfit < s.Best.Misfit {
			s.Best = e
		}
		if err := s.seen(e); err != nil {
			return nil, err
		}
	}
	switch {
	case s.idle == mostIdle || s.Best.Params != nil && s.Best.Misfit < exact:
		return nil, errSettled
	case s.Evaluations == s.Budget:
		return nil, errSpent
	}
	costs := make([]float64, len(points))
	for i, key := range keys {
		costs[i] = s.known[key]
	}
	return costs, nil
}

// evaluate runs each point, with the seeds from that of the first replicate on.
func (s *solver) evaluate(ctx context.Context, batch []Evaluation, first int) error {
	for i := range batch {
		batch[i].Rows = make([]sweep.Row, s.Replicates)
	}
	var next atomic.Int64
	var workers sync.WaitGroup
	for _, runner := range s.runners {
		workers.Go(func() {
			for i := int(next.Add(1) - 1); i < len(batch)*s.Replicates && ctx.Err() == nil; i = int(next.Add(1) - 1) {
				e, replicate := &batch[i/s.Replicates], i%s.Replicates
				job := s.Plan.At(int64(first + replicate))
				job.Params = e.Params
				e.Rows[replicate] = runner.Do(ctx, job)
			}
		})
	}
	if workers.Wait(); ctx.Err() != nil {
		return ctx.Err()
	}
	for i := range batch {
		s.score(&batch[i])
	}
	return nil
}

func (s *solver) remark() {
	const edge = 0.005
	note := func(format string, args ...any) {
		s.Result.Notes = append(s.Result.Notes, fmt.Sprintf(format, args...))
	}
	for i, share := range s.Best.shares {
		if param := s.Plan.Varied[i]; param.Default.Type() == ir.FloatType && min(share, 1-share) < edge {
			note("%s is at an end of its range, so a wider one may fit better", param.Name)
		}
	}
	if s.Failed > 0 {
		note("%d of %d points failed and ranked last, the first with: %s", s.Failed, s.Evaluations, s.firstFailure)
	}
}
