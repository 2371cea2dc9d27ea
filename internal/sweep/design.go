package sweep

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/orrery/orrery/internal/suggest"
	"github.com/orrery/orrery/internal/table"
	"github.com/orrery/orrery/ir"
	"github.com/orrery/orrery/plugin"
)

// addDesign makes the factor whose levels are the rows of a table.
func (p *Plan) addDesign(design *plugin.Table) error {
	f, names := factor{levels: int64(len(design.Lines))}, p.paramNames()
	var columns [][]ir.Value
	var others []string
	for _, column := range design.Columns {
		name := paramFor(column.Name, names)
		if name == "" {
			others = append(others, column.Name)
			continue
		}
		place, err := p.vary(name)
		if err != nil {
			return err
		}
		values, err := valuesOf(p.Varied[place], column, design.Lines)
		if err != nil {
			return err
		}
		p.noteInfinite(p.Varied[place], values...)
		f.places, columns = append(f.places, place), append(columns, values)
	}
	switch {
	case len(columns) == 0:
		return fmt.Errorf("none of its columns (%.200s) is a param of %s (%s)", strings.Join(others, ", "), p.Model.Name, strings.Join(names, ", "))
	case f.levels == 0:
		return errors.New("it has no rows under its header")
	case len(others) > 0:
		p.noteIgnored(others)
	}
	f.fill = func(row int64, params []ir.Value) {
		for i, place := range f.places {
			params[place] = columns[i][row]
		}
	}
	p.factors = append(p.factors, f)
	return nil
}

// paramFor returns the param that a heading names, as "Arrival rate" names arrival_rate, or "".
func paramFor(heading string, names []string) string {
	if slices.Contains(names, heading) {
		return heading
	}
	for _, name := range names {
		if strings.EqualFold(name, strings.Join(strings.Fields(heading), "_")) {
			return name
		}
	}
	return ""
}

func (p *Plan) noteIgnored(headings []string) {
	unused := slices.DeleteFunc(p.paramNames(), func(name string) bool {
		return slices.ContainsFunc(p.Varied, func(v ir.Param) bool { return v.Name == name })
	})
	for i, heading := range headings {
		ours := slices.ContainsFunc(p.Columns(), func(c table.Column) bool { return c.Name == heading })
		if near := suggest.Nearest(heading, unused); near != "" && !ours {
			headings[i] += " (did you mean " + near + "?)"
		}
	}
	p.Notes = append(p.Notes, "these columns of the design table are not params, and are ignored: "+strings.Join(headings, ", "))
}

func valuesOf(param ir.Param, column plugin.Column, lines []int) (values []ir.Value, err error) {
	if len(column.Values) != len(lines) || len(column.Texts) != len(lines) {
		return nil, fmt.Errorf("the column %s does not have a cell in each of the %d rows", column.Name, len(lines))
	}
	values = make([]ir.Value, len(lines))
	for row, cell := range column.Values {
		text := table.Unmarked(column.Texts[row])
		switch {
		case cell.Type() == ir.NoneType:
			return nil, fmt.Errorf("line %d: %s is empty: give it a value in every row", lines[row], param.Name)
		case cell.Type() != ir.TextType && param.Default.Type() != ir.TextType:
			text = cell.String() // the reader has settled what a comma means
		}
		if values[row], err = param.Parse(text); err != nil {
			return nil, fmt.Errorf("line %d: %w", lines[row], err)
		}
	}
	return values, nil
}
