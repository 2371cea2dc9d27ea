package sweep

import (
	"math"
	"slices"

	"github.com/orrery/orrery/exact"
)

// resamples is the size of the bootstrap.
const resamples = 500

// An Index is a share of a metric's variance, with its 95% bootstrap interval. All three
// are NaN for a metric that does not vary.
type Index struct{ Value, Low, High float64 }

// An Effect is how much one param matters to one metric.
type Effect struct {
	// First is what the param explains alone. Total adds its interactions with the others.
	First, Total Index
}

// A Sensitivity is the Sobol indices of one metric.
type Sensitivity struct {
	// Points counts the sampled points at which every run gave the metric a value.
	Points int64
	// Effects has one for each of [Plan.Varied].
	Effects []Effect
}

// sensitivity follows the groups of points that [saltelli] lays out. To need no memory of
// them, a resample counts each group a Poisson number of times (Oza and Russell, 2001).
type sensitivity struct {
	plan    *Plan
	metrics []metricSums
}

type metricSums struct {
	// group holds the mean over replicates at each point of the present group.
	group []Mean
	// origin is taken off every value, so that a large mean costs no digits.
	origin float64
	// sums holds those of the sample, and then of each resample.
	sums [1 + resamples]sums
}

// sums are over groups, where a and b are the values at A and B, and d is what taking one
// coordinate from B adds to a.
type sums struct {
	n, values, squares float64 // of 1, a + b and a² + b²
	params             []paramSums
}

type paramSums struct{ d, bd, dd float64 }

func newSensitivity(plan *Plan) *sensitivity {
	s := &sensitivity{plan, make([]metricSums, len(plan.Metrics))}
	for i := range s.metrics {
		m := &s.metrics[i]
		m.group = make([]Mean, len(plan.Varied)+2)
		for j := range m.sums {
			m.sums[j].params = make([]paramSums, len(plan.Varied))
		}
	}
	return s
}

func (s *sensitivity) add(row Row) {
	replicates, size := int64(s.plan.Spec.Replicates), int64(len(s.plan.Varied)+2)
	for i, value := range row.Metrics {
		s.metrics[i].group[row.Run/replicates%size].Add(value)
	}
	if (row.Run+1)%(replicates*size) != 0 {
		return
	}
	weights := [1 + resamples]int64{1}
	draws := exact.At(exact.Key(s.plan.Spec.Seed, "sweep bootstrap"), 0).For(row.Run)
	for i := range resamples {
		weights[1+i], draws = draws.Poisson(1)
	}
	for i := range s.metrics {
		m := &s.metrics[i]
		if !slices.ContainsFunc(m.group, func(point Mean) bool { return point.N < replicates }) {
			m.addGroup(weights[:])
		}
		clear(m.group)
	}
}

func (m *metricSums) addGroup(weights []int64) {
	if m.sums[0].n == 0 {
		m.origin = m.group[0].mean
	}
	a, b := m.group[0].mean-m.origin, m.group[1].mean-m.origin
	for i, weight := range weights {
		s, w := &m.sums[i], float64(weight)
		s.n += w
		s.values += float64(w * (a + b))
		s.squares += float64(w*a*a) + float64(w*b*b)
		for j := range s.params {
			p, d := &s.params[j], m.group[2+j].mean-m.group[0].mean
			p.d += float64(w * d)
			p.bd += float64(w * b * d)
			p.dd += float64(w * d * d)
		}
	}
}

// indices uses the estimators of Saltelli and others (2010), and of Jansen (1999).
func (s sums) indices(param int) (first, total float64) {
	mean, p := s.values/(2*s.n), s.params[param]
	variance := s.squares/(2*s.n) - float64(mean*mean)
	if !(variance > 0) {
		return math.NaN(), math.NaN()
	}
	return (p.bd - float64(mean*p.d)) / s.n / variance, p.dd / (2 * s.n) / variance
}

// Sensitivity returns the indices of each of [Plan.Metrics], or nil unless the sample is [Sobol].
func (s *Summary) Sensitivity() (all []Sensitivity) {
	if s.sensitivity == nil {
		return nil
	}
	for i := range s.sensitivity.metrics {
		m := &s.sensitivity.metrics[i]
		metric := Sensitivity{Points: int64(m.sums[0].n)}
		for param := range s.plan.Varied {
			firsts, totals := make([]float64, len(m.sums)), make([]float64, len(m.sums))
			for j, sums := range m.sums {
				firsts[j], totals[j] = sums.indices(param)
			}
			metric.Effects = append(metric.Effects, Effect{indexOf(firsts), indexOf(totals)})
		}
		all = append(all, metric)
	}
	return all
}

// indexOf takes the sample's estimate, followed by those of the resamples.
func indexOf(estimates []float64) Index {
	again := slices.DeleteFunc(estimates[1:], math.IsNaN)
	if len(again) == 0 {
		return Index{estimates[0], math.NaN(), math.NaN()}
	}
	slices.Sort(again)
	tail := int(float64(len(again)) * (1 - confidence) / 2)
	return Index{estimates[0], again[tail], again[len(again)-1-tail]}
}
