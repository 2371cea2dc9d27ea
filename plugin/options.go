package plugin

import (
	"fmt"
	"math"

	"github.com/orrery/orrery/ir"
)

// Has reports whether the model gave the option, as something other than None.
func (o Options) Has(name string) bool {
	v, ok := o.Values[name]
	return ok && v != any(ir.Value{})
}

// Float returns an option that must be a finite number.
func (o Options) Float(name string) (float64, error) {
	v, _ := o.Values[name].(ir.Value)
	if !o.Has(name) {
		return 0, fmt.Errorf("the option %s is missing", name)
	}
	if v.Type() != ir.IntType && v.Type() != ir.FloatType || math.IsInf(v.Float(), 0) || math.IsNaN(v.Float()) {
		return 0, fmt.Errorf("%s must be a finite number, not %s", name, describe(o.Values[name]))
	}
	return v.Float(), nil
}

// Int returns an option that must be a whole number, no less than least.
func (o Options) Int(name string, least int) (int, error) {
	f, err := o.Float(name)
	switch {
	case err != nil:
		return 0, err
	case f != math.Floor(f):
		return 0, fmt.Errorf("%s must be a whole number, not %v", name, f)
	case f < float64(least) || f > math.MaxInt32:
		return 0, fmt.Errorf("%s must be from %d to %d, not %.0f", name, least, math.MaxInt32, f)
	}
	return int(f), nil
}

// Bool returns an option that must be a truth value, and false if it is missing.
func (o Options) Bool(name string) (bool, error) {
	v, _ := o.Values[name].(ir.Value)
	if o.Has(name) && v.Type() != ir.BoolType {
		return false, fmt.Errorf("%s must be True or False, not %s", name, describe(o.Values[name]))
	}
	return v.Bool(), nil
}

func describe(option any) string {
	switch option := option.(type) {
	case ir.Value:
		return option.String()
	case Call:
		return option.Name + "(…)"
	case []any:
		return "a list"
	}
	return "an input"
}

// TooBig is the error of state that would pass the run's limit on memory.
type TooBig struct {
	What         string
	Bytes, Limit int64
}

func (e *TooBig) Error() string {
	return fmt.Sprintf("%s would take the state to %s, over the limit of %s: make it smaller, or raise --max-memory (below 4GiB)",
		e.What, size(e.Bytes), size(e.Limit))
}

func size(bytes int64) string {
	units := []string{"bytes", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"}
	amount := float64(bytes)
	for amount >= 1024 {
		amount, units = amount/1024, units[1:]
	}
	return fmt.Sprintf("%.4g %s", amount, units[0])
}
