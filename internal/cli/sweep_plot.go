package cli

import (
	"context"
	"errors"
	"reflect"

	"github.com/spf13/cobra"

	"github.com/orrery/orrery/internal/sweep"
	"github.com/orrery/orrery/internal/table"
	"github.com/orrery/orrery/ir"
	"github.com/orrery/orrery/plugin"
)

// sweepPlot is --plot: it keeps the sweep's table, and draws it as plot would.
type sweepPlot struct{ figureFlags }

func (p *sweepPlot) addTo(command *cobra.Command) {
	command.Flags().Var(fileName(&p.path), "plot", "draw the results to `FILE`: .png, .svg or .pdf")
	p.figureFlags.addTo(command)
}

func (p *sweepPlot) prepare(_ context.Context, s *sweepJob) error {
	if p.path == "" && !reflect.ValueOf(p.figureFlags).IsZero() {
		return usageError{errors.New("the flags of a figure need --plot FILE")}
	} else if p.path == "" {
		return nil
	}
	if err := p.figureFlags.prepare(); err != nil {
		return err
	}
	kept := keepTable(s.plan.Columns())
	s.targets, s.read = append(s.targets, target{"--plot", p.path}), append(s.read, p.reference)
	s.listeners = append(s.listeners, func(row sweep.Row) error { return s.plan.Write(kept, row) })
	s.atEnd = append(s.atEnd, func(context.Context) (object, error) {
		_, err := s.call.draw(&kept.Table, p.figureFlags)
		return object{{"figure", p.path}}, err
	})
	return p.Check(&kept.Table)
}

// A keptTable is a [table.Writer] into memory.
type keptTable struct{ plugin.Table }

func keepTable(columns []table.Column) *keptTable {
	t := &keptTable{}
	for _, column := range table.Distinct(columns) {
		t.Columns = append(t.Columns, plugin.Column{Name: column.Name})
	}
	return t
}

func (t *keptTable) Write(row []ir.Value) error {
	for i, value := range row {
		t.Columns[i].Values = append(t.Columns[i].Values, value)
	}
	return nil
}

func (*keptTable) Close() error { return nil }
