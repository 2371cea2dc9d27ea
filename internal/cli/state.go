package cli

import (
	"context"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"

	"github.com/orrery/orrery/internal/load"
	"github.com/orrery/orrery/internal/suggest"
	"github.com/orrery/orrery/internal/table"
	"github.com/orrery/orrery/ir"
	"github.com/orrery/orrery/plugin"
)

// A stateFile is one use of --state.
type stateFile struct {
	kind, path string
	format     table.Format
	// numbered writes truth values as 0 and 1, as a pattern's states are known.
	numbered bool
}

func parseStateFile(text string, model *load.Model) (stateFile, error) {
	var names []string
	for _, kind := range model.IR.Kinds {
		names = append(names, kind.Name)
	}
	kind, path, named := strings.Cut(text, "=")
	switch named = named && (slices.Contains(names, kind) || !strings.ContainsAny(kind, `/\`)); {
	case named && !slices.Contains(names, kind):
		return stateFile{}, fmt.Errorf("--state: %s has no kind %q: %s", model.Name, kind, suggest.Fix(kind, names))
	case len(names) == 0:
		return stateFile{}, fmt.Errorf("--state: %s has no cells or agents to write", model.Name)
	case !named && len(names) > 1:
		return stateFile{}, fmt.Errorf("--state: %s has several kinds (%s): name one, as in --state %s=%s",
			model.Name, strings.Join(names, ", "), names[0], text)
	case !named:
		kind, path = names[0], text
	}
	format, err := tableFormat(path)
	isPattern := model.File != nil && model.IR.Kinds[0].Form == ir.Cells
	return stateFile{kind, path, format, isPattern}, err
}

func (c *call) writeState(ctx context.Context, state plugin.State, to stateFile) error {
	kinds := state.Kinds()
	kind := kinds[slices.IndexFunc(kinds, func(k plugin.Kind) bool { return k.Name() == to.kind })]
	fields := entityFields(kind)
	columns := make([]table.Column, len(fields))
	for i, field := range fields {
		if to.numbered && field.Type == ir.BoolType {
			fields[i] = asNumber(field)
		}
		columns[i] = table.Column{Name: field.Name, Type: fields[i].Type}
	}
	return c.writeWhole(to.path, func(w io.Writer) error {
		return table.WriteAll(w, to.format, columns, entityRows(ctx, kind.Len(), fields))
	})
}

func asNumber(truth plugin.Field) plugin.Field {
	return plugin.Field{Name: truth.Name, Type: ir.IntType, Value: func(i int) ir.Value {
		if truth.Value(i).Bool() {
			return ir.Int(1)
		}
		return ir.Int(0)
	}}
}

// entityFields returns the id, the label if any entity has one, and the fields.
func entityFields(kind plugin.Kind) []plugin.Field {
	fields := []plugin.Field{{Name: "id", Type: ir.IntType, Value: func(i int) ir.Value { return ir.Int(kind.ID(i)) }}}
	for i := range kind.Len() {
		if kind.Label(i) != "" {
			label := func(i int) ir.Value { return ir.Text(kind.Label(i)) }
			fields = append(fields, plugin.Field{Name: "label", Type: ir.TextType, Value: label})
			break
		}
	}
	return append(fields, kind.Fields()...)
}

func entityRows(ctx context.Context, count int, fields []plugin.Field) iter.Seq2[[]ir.Value, error] {
	return func(yield func([]ir.Value, error) bool) {
		row := make([]ir.Value, len(fields))
		for i := range count {
			for j := range fields {
				row[j] = fields[j].Value(i)
			}
			if !yield(row, ctx.Err()) {
				return
			}
		}
	}
}
