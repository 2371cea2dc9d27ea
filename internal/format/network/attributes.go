package network

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/orrery/orrery/ir"
	"github.com/orrery/orrery/plugin"
)

// attributes is the GraphML data of the nodes, or of the edges.
type attributes struct {
	keys map[string]key // by id
	// columns is by name. NetworkX writes one name under two keys if it has
	// both whole and fractional values.
	columns  map[string]int
	names    []string
	defaults []datum
	data     []datum
	lines    []int
}

type key struct {
	column int
	sort   string // attr.type
}

type datum struct {
	row, column int
	value       ir.Value
	text        string
}

// typed reads text as a GraphML type. Writers declare strings and integers
// loosely, so a number is taken for one under any type.
func typed(sort, text string) (value ir.Value, ok bool) {
	if text == "" {
		return ir.Value{}, true
	}
	switch value = valueOf(text); sort {
	case "boolean":
		truth, err := strconv.ParseBool(text)
		return ir.Bool(truth), err == nil
	case "int", "long", "float", "double":
		if strings.EqualFold(text, "nan") {
			return ir.Value{}, true
		}
		return value, value.Type() != ir.TextType
	}
	return value, true
}

func (a *attributes) addRow(line int) int {
	a.lines = append(a.lines, line)
	return len(a.lines) - 1
}

func (a *attributes) declare(e xml.StartElement, fallback string) error {
	if a.keys == nil {
		a.keys, a.columns = map[string]key{}, map[string]int{}
	}
	id := attribute(e, "id")
	name := cmp.Or(attribute(e, "attr.name"), id)
	column, known := a.columns[name]
	if !known {
		column = len(a.names)
		a.columns[name], a.names, a.defaults = column, append(a.names, name), append(a.defaults, datum{})
	}
	a.keys[id] = key{column, attribute(e, "attr.type")}
	d, err := a.read(id, fallback)
	if d.text != "" {
		a.defaults[column] = d
	}
	return err
}

func (a *attributes) read(id, text string) (datum, error) {
	k, known := a.keys[id]
	if !known {
		return datum{}, fmt.Errorf("no <key> above has the id %.40q for this sort of element: declare one", id)
	}
	text = strings.TrimSpace(text)
	value, ok := typed(k.sort, text)
	if !ok {
		return datum{}, fmt.Errorf("%s is declared as %s, which %.40q is not", a.names[k.column], k.sort, text)
	}
	return datum{column: k.column, value: value, text: text}, nil
}

func (a *attributes) set(row int, id, text string) error {
	d, err := a.read(id, text)
	if d.row = row; d.text != "" {
		a.data = append(a.data, d)
	}
	return err
}

// table refuses to be out of all proportion to a file of so many bytes.
func (a *attributes) table(bytes int) (*plugin.Table, error) {
	rows := len(a.lines)
	if rows*len(a.names) > bytes+spareNodes {
		return nil, fmt.Errorf("line %d: %d keys for each of %d elements are too many: remove those not in use", a.lines[0], len(a.names), rows)
	}
	table := newTable(a.names)
	table.Lines = a.lines
	for i, d := range a.defaults {
		table.Columns[i].Values, table.Columns[i].Texts = slices.Repeat([]ir.Value{d.value}, rows), slices.Repeat([]string{d.text}, rows)
	}
	for _, d := range a.data {
		table.Columns[d.column].Values[d.row], table.Columns[d.column].Texts[d.row] = d.value, d.text
	}
	return table, nil
}
