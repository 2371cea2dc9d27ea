package sweep

import (
	"fmt"
	"iter"
	"slices"

	"github.com/orrery/orrery/internal/table"
	"github.com/orrery/orrery/ir"
)

// Failed begins the column stopped of a run that failed. Its reason follows.
const Failed = "failed: "

// A Row is the result of a run. It comes back from JSON exactly.
type Row struct {
	Job
	Steps int64   `json:"steps"`
	Time  float64 `json:"time"`
	// Stopped says why the run ended. It, Hash and Metrics are empty if Error is not.
	Stopped string `json:"stopped,omitempty"`
	Hash    uint64 `json:"hash,string"`
	// Metrics has a value for each of [Plan.Metrics]: None if it is missing or not finite.
	Metrics []ir.Value `json:"metrics"`
	// Series holds the metrics at each multiple of [Spec.Every] that the run reached.
	Series []Sample `json:"series,omitempty"`
	Error  string   `json:"error,omitempty"`
}

// A Sample is a run's metrics at one time.
type Sample struct {
	Steps   int64      `json:"steps"`
	Time    float64    `json:"time"`
	Metrics []ir.Value `json:"metrics"`
}

// Columns returns the columns of the sweep's table: run, replicate, seed, the params
// that are varied and then set, steps, for a series time, stopped, hash, the metrics.
func (p *Plan) Columns() []table.Column {
	var columns []table.Column
	add := func(typ ir.Type, names ...string) {
		for _, name := range names {
			columns = append(columns, table.Column{Name: name, Type: typ})
		}
	}
	add(ir.IntType, "run", "replicate", "seed")
	for _, param := range slices.Concat(p.Varied, p.Set) {
		add(p.Cell(param, param.Default).Type(), param.Name)
	}
	add(ir.IntType, "steps")
	if p.Spec.Every > 0 {
		add(ir.FloatType, "time")
	}
	add(ir.TextType, "stopped", "hash")
	return append(columns, p.Metrics...)
}

// Cell returns a param's value as the table holds it.
func (p *Plan) Cell(param ir.Param, value ir.Value) ir.Value {
	if slices.Contains(p.infinite, param.Name) {
		return ir.Text(value.String())
	}
	return value
}

// Lines gives the lines of the table for a run, in one slice that it uses again. The
// last is the run's end, and it alone has stopped and hash.
func (p *Plan) Lines(row Row) iter.Seq[[]ir.Value] {
	return func(yield func([]ir.Value) bool) {
		line := []ir.Value{ir.Int(row.Run), ir.Int(int64(row.Replicate)), ir.Int(int64(row.Seed))}
		for i, value := range row.Params {
			line = append(line, p.Cell(p.Varied[i], value))
		}
		for _, param := range p.Set {
			line = append(line, p.Cell(param, param.Default))
		}
		shared := len(line)
		fill := func(s Sample, stopped, hash ir.Value) []ir.Value {
			if line = append(line[:shared], ir.Int(s.Steps)); p.Spec.Every > 0 {
				line = append(line, ir.Float(s.Time))
			}
			line = append(append(line, stopped, hash), s.Metrics...)
			return append(line, make([]ir.Value, len(p.Metrics)-len(s.Metrics))...)
		}
		for _, s := range row.Series {
			isEnd := row.Error == "" && s.Steps == row.Steps && s.Time == row.Time
			if !isEnd && !yield(fill(s, ir.Value{}, ir.Value{})) {
				return
			}
		}
		if end := (Sample{row.Steps, row.Time, row.Metrics}); row.Error != "" {
			yield(fill(end, ir.Text(Failed+row.Error), ir.Value{}))
		} else {
			yield(fill(end, ir.Text(row.Stopped), ir.Text(fmt.Sprintf("%016x", row.Hash))))
		}
	}
}

// Write adds the lines of a run to a table that has the plan's columns.
func (p *Plan) Write(to table.Writer, row Row) error {
	for line := range p.Lines(row) {
		if err := to.Write(line); err != nil {
			return err
		}
	}
	return nil
}
