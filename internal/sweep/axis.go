package sweep

import (
	"encoding/csv"
	"errors"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/orrery/orrery/ir"
)

// An axis is the values that one param can take.
type axis struct {
	place int // among the varied params
	// count is the number of values that at gives, or 0 for all floats from low to high.
	count     int64
	at        func(i int64) ir.Value
	low, high float64
	// open says that it was given as low:high, for sampling.
	open bool
}

// pick returns the value that lies a share u in [0, 1) along the axis.
func (a axis) pick(u float64) ir.Value {
	if a.count > 0 {
		return a.at(min(int64(u*float64(a.count)), a.count-1))
	}
	return ir.Float(min(max(float64(a.low*(1-u))+float64(a.high*u), a.low), a.high))
}

// addAxes makes the factors of Vary: one for each grid axis, and one for the sample.
func (p *Plan) addAxes() error {
	var sampled []axis
	for _, text := range p.Spec.Vary {
		a, err := p.readAxis(text)
		switch {
		case err != nil:
			return fmt.Errorf("--vary %.80s: %w", text, err)
		case a.open || p.Spec.Sample == Sobol:
			sampled = append(sampled, a)
		default:
			fill := func(level int64, params []ir.Value) { params[a.place] = a.at(level) }
			p.factors = append(p.factors, factor{a.count, fill, []int{a.place}})
		}
	}
	if p.Spec.Sample == "" {
		return nil
	}
	if len(sampled) == 0 {
		return fmt.Errorf("--sample %s needs a range to sample: give --vary name=low:high", p.Spec.Sample)
	}
	p.factors = append(p.factors, sample(p.Spec, sampled))
	return nil
}

func (p *Plan) readAxis(text string) (a axis, err error) {
	name, values, ok := strings.Cut(text, "=")
	if !ok || strings.TrimSpace(values) == "" {
		return a, errors.New("write it as name=1,2,5 or name=0:1:0.1")
	}
	place, err := p.vary(strings.TrimSpace(name))
	if err != nil {
		return a, err
	}
	param := p.Varied[place]
	switch parts, typ := strings.Split(values, ":"), param.Default.Type(); {
	case len(parts) == 1 || typ != ir.IntType && typ != ir.FloatType:
		a, err = p.listed(param, values)
	case len(parts) == 3:
		a, err = p.stepped(param, parts)
	case len(parts) > 3:
		err = errors.New("a range is first:last:step, or low:high with --sample")
	case p.Spec.Sample == "":
		err = errors.New("add a step, as first:last:step, or sample it with --sample lhs --points N")
	default:
		a, err = open(param, parts)
	}
	a.place = place
	return a, err
}

// listed reads values with commas between. One that holds a comma stands in double quotes.
func (p *Plan) listed(param ir.Param, text string) (axis, error) {
	reader := csv.NewReader(strings.NewReader(strings.NewReplacer("\r", " ", "\n", " ").Replace(text)))
	reader.TrimLeadingSpace, reader.LazyQuotes = true, true
	texts, err := reader.Read()
	if err != nil {
		return axis{}, err
	}
	values := make([]ir.Value, len(texts))
	for i, text := range texts {
		if strings.TrimSpace(text) == "" {
			return axis{}, fmt.Errorf("value %d of the list is empty", i+1)
		}
		if values[i], err = param.Parse(text); err != nil {
			return axis{}, err
		}
	}
	p.noteInfinite(param, values...)
	return axis{count: int64(len(values)), at: func(i int64) ir.Value { return values[i] }}, nil
}

// numbers reads the parts of a range. Only its ends must lie within the param's bounds.
func numbers(param ir.Param, parts []string) (values []ir.Value, err error) {
	values = make([]ir.Value, len(parts))
	for i, part := range parts {
		if i == 2 {
			param = ir.Param{Name: "the step", Default: param.Default}
		}
		if values[i], err = param.Parse(part); err != nil {
			return nil, err
		}
		if math.IsInf(values[i].Float(), 0) {
			return nil, errors.New("a range must be finite")
		}
	}
	return values, nil
}

func open(param ir.Param, parts []string) (axis, error) {
	ends, err := numbers(param, parts)
	if err != nil {
		return axis{}, err
	}
	low, high := ends[0], ends[1]
	switch {
	case len(param.Choices) > 0:
		return axis{}, fmt.Errorf("%s has choices, not a range: list them, with commas between", param.Name)
	case decimal(low).Cmp(decimal(high)) >= 0:
		return axis{}, errors.New("its low end must be below its high end")
	case low.Type() == ir.FloatType:
		return axis{open: true, low: low.Float(), high: high.Float()}, nil
	case high.Int()-low.Int()+1 <= 0:
		return axis{}, errors.New("it holds more integers than 63 bits can count")
	}
	return axis{open: true, count: high.Int() - low.Int() + 1, at: func(i int64) ir.Value { return ir.Int(low.Int() + i) }}, nil
}

func (p *Plan) stepped(param ir.Param, parts []string) (axis, error) {
	values, err := numbers(param, parts)
	if err != nil {
		return axis{}, err
	}
	first, last, step := decimal(values[0]), decimal(values[1]), decimal(values[2])
	if step.Sign() == 0 {
		return axis{}, errors.New("the step cannot be 0")
	}
	steps := new(big.Rat).Sub(last, first)
	if steps.Quo(steps, step).Sign() < 0 {
		return axis{}, fmt.Errorf("steps of %s never lead from %s to %s: a range is first:last:step", values[2], values[0], values[1])
	}
	whole := new(big.Int).Quo(steps.Num(), steps.Denom())
	if !whole.IsInt64() || whole.Int64() >= mostRuns {
		return axis{}, fmt.Errorf("it has more than %d values: take a longer step", int64(mostRuns))
	}
	a := axis{count: whole.Int64() + 1, at: func(i int64) ir.Value { return ir.Float(nth(first, step, i)) }}
	if param.Default.Type() == ir.IntType {
		a.at = func(i int64) ir.Value { return ir.Int(values[0].Int() + i*values[2].Int()) }
	}
	for i := range min(a.count, int64(len(param.Choices))+1) {
		if _, err := param.Check(a.at(i)); err != nil {
			return axis{}, err
		}
	}
	if !steps.IsInt() {
		p.Notes = append(p.Notes, fmt.Sprintf("%s ends at %s, as steps of %s do not land on %s", param.Name, a.at(a.count-1), values[2], values[1]))
	}
	return a, nil
}

// decimal returns a finite number as it is written, so that 0.1 is a tenth.
func decimal(v ir.Value) *big.Rat {
	if v.Type() == ir.IntType {
		return big.NewRat(v.Int(), 1)
	}
	exactly, _ := new(big.Rat).SetString(strconv.FormatFloat(v.Float(), 'e', -1, 64))
	return exactly
}

// nth returns first + n steps, rounded only once: three tenths are 0.3.
func nth(first, step *big.Rat, n int64) float64 {
	sum := big.NewRat(n, 1)
	nearest, _ := sum.Add(sum.Mul(sum, step), first).Float64()
	return nearest
}
