// Package network reads graphs: DIMACS, TNTP, GraphML and SNAP edge lists. It
// keeps every edge in the file's order, with repeats and loops, and labels each
// node as the file does.
package network

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/orrery/orrery/internal/format/text"
	"github.com/orrery/orrery/ir"
	"github.com/orrery/orrery/plugin"
)

// Plugin returns the readers.
func Plugin() plugin.Plugin {
	return plugin.Plugin{Readers: []plugin.Reader{
		reader("dimacs", isDIMACS, readDIMACS, ".gr", ".dimacs"),
		reader("tntp", isTNTP, readTNTP, ".tntp"),
		reader("graphml", isGraphML, readGraphML, ".graphml"),
		reader("snap", isSNAP, readSNAP, ".txt", ".edges", ".edgelist"),
	}}
}

func reader(name string, detect func(head string) bool, read func(string) (*plugin.Graph, error), extensions ...string) plugin.Reader {
	return plugin.Reader{
		Name: name, Extensions: extensions,
		Detect: func(content []byte) bool { return detect(text.Head(content)) },
		Read: func(content []byte) (plugin.Data, error) {
			s, err := text.DecodeNonBlank(content)
			if err != nil {
				return nil, err
			}
			graph, err := read(s)
			if err != nil {
				return nil, err
			}
			return graph, nil
		},
	}
}

// eachLine gives read each line that is not blank, trimmed, and puts the line
// to its error. It returns the number of the last.
func eachLine(s string, read func(number int, line string) error) (last int, err error) {
	for number, line := range text.Lines(s) {
		if line = strings.TrimSpace(line); line != "" {
			last = number
			if err := read(number, line); err != nil {
				return last, fmt.Errorf("line %d: %w", number, err)
			}
		}
	}
	return last, nil
}

func parseWeight(field string) (float64, error) {
	weight, err := strconv.ParseFloat(field, 64)
	if err != nil || math.IsNaN(weight) {
		return 0, fmt.Errorf("the weight must be a number such as 1.5, not %.40q", field)
	}
	return weight, nil
}

// valueOf returns a field as a number if it is one.
func valueOf(field string) ir.Value {
	if i, err := strconv.ParseInt(field, 10, 64); err == nil {
		return ir.Int(i)
	}
	if f, err := strconv.ParseFloat(field, 64); err == nil && !math.IsNaN(f) {
		return ir.Float(f)
	}
	return ir.Text(field)
}

func newTable(names []string) *plugin.Table {
	table := &plugin.Table{Columns: make([]plugin.Column, len(names))}
	for i, name := range names {
		table.Columns[i].Name = name
	}
	return table
}

// addRow takes a field for each column.
func addRow(table *plugin.Table, line int, fields []string) {
	table.Lines = append(table.Lines, line)
	for i, field := range fields {
		column := &table.Columns[i]
		column.Values, column.Texts = append(column.Values, valueOf(field)), append(column.Texts, field)
	}
}

// columnNames returns count names: those given, then each column's place.
func columnNames(given []string, count int) []string {
	names := make([]string, count)
	for i := copy(names, given); i < count; i++ {
		names[i] = "column " + strconv.Itoa(i+1)
	}
	return names
}
