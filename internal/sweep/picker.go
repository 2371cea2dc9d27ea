package sweep

import "github.com/orrery/orrery/ir"

// Picker returns a function from a point of the unit cube, with a side for each of
// [Spec.Vary], to the values that lie that far along each range or list.
func (p *Plan) Picker() (func(shares []float64) []ir.Value, error) {
	scratch := &Plan{Model: p.Model, Spec: p.Spec}
	axes := make([]axis, len(p.Spec.Vary))
	for i, text := range p.Spec.Vary {
		var err error
		if axes[i], err = scratch.readAxis(text); err != nil {
			return nil, err
		}
	}
	return func(shares []float64) []ir.Value {
		values := make([]ir.Value, len(axes))
		for i, a := range axes {
			values[i] = a.pick(shares[i])
		}
		return values
	}, nil
}
