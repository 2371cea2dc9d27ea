package golden

import (
	"fmt"
	"maps"
	"slices"

	"github.com/orrery/orrery/internal/record"
	"github.com/orrery/orrery/internal/suggest"
	"github.com/orrery/orrery/ir"
)

// An Outcome is a test of a run's end that must pass whatever the hashes are.
// Exactly one of Metric, Stopped and Goal is set.
type Outcome struct {
	// Metric names a metric, or a pinned field of an entity, that must be from Min to Max, or equal to Equals.
	Metric string        `json:"metric,omitempty"`
	Min    *float64      `json:"min,omitempty"`
	Max    *float64      `json:"max,omitempty"`
	Equals *record.Plain `json:"equals,omitempty"`
	// Stopped says whether the run must have stopped by itself.
	Stopped *bool `json:"stopped,omitempty"`
	// Goal says whether the model's goal must hold.
	Goal *bool `json:"goal,omitempty"`
	// Why is shown when the test fails.
	Why string `json:"why,omitempty"`
}

// failure says how the end of a run fails the test, or is "".
func (o Outcome) failure(end Result, goal bool) string {
	bounded := o.Min != nil || o.Max != nil || o.Equals != nil
	subjects := slices.DeleteFunc([]bool{o.Metric != "", o.Stopped != nil, o.Goal != nil}, func(set bool) bool { return !set })
	var failure string
	switch {
	case len(subjects) != 1 || bounded != (o.Metric != ""):
		return fmt.Sprintf("the outcome %s tests nothing: give it a metric with min, max or equals, or else stopped, or else goal", oneLine(o))
	case o.Metric != "":
		failure = o.miss(end.values())
	case o.Goal != nil && *o.Goal && !goal:
		failure = "the goal was not reached"
	case o.Goal != nil && !*o.Goal && goal:
		failure = "the goal was reached"
	case o.Stopped != nil && *o.Stopped && end.Stopped == "":
		failure = "the run did not stop by itself"
	case o.Stopped != nil && !*o.Stopped && end.Stopped != "":
		failure = "the run stopped by itself: " + end.Stopped
	}
	if failure != "" && o.Why != "" {
		failure += " (" + o.Why + ")"
	}
	return failure
}

func (o Outcome) miss(metrics map[string]record.Plain) string {
	value, known := metrics[o.Metric]
	switch {
	case !known:
		return fmt.Sprintf("the model has no metric %q: %s", o.Metric, suggest.Fix(o.Metric, slices.Sorted(maps.Keys(metrics))))
	case o.Equals != nil && !equal(value.Value, o.Equals.Value):
		return fmt.Sprintf("%s is %s, not %s", o.Metric, value, o.Equals)
	case (o.Min != nil || o.Max != nil) && !isNumber(value.Value):
		return fmt.Sprintf("%s is %s, not a number", o.Metric, value)
	case o.Min != nil && value.Float() < *o.Min:
		return fmt.Sprintf("%s is %s, below %v", o.Metric, value, *o.Min)
	case o.Max != nil && value.Float() > *o.Max:
		return fmt.Sprintf("%s is %s, above %v", o.Metric, value, *o.Max)
	}
	return ""
}

func isNumber(v ir.Value) bool { return v.Type() != ir.NoneType && v.Type() != ir.TextType }

// equal takes 1 for 1.0, as tools that rewrite JSON do.
func equal(a, b ir.Value) bool {
	return a == b || a.Type() != b.Type() && isNumber(a) && isNumber(b) && a.Float() == b.Float()
}
