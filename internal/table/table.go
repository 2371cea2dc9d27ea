// Package table writes rows of values as CSV, JSON Lines or Parquet, in bounded
// memory. Columns keep their order, floats read back with the same bits, and a
// value that is missing or not finite is empty or null.
package table

import (
	"fmt"
	"io"
	"math"
	"path/filepath"
	"strings"

	"github.com/orrery/orrery/ir"
)

// A Format is a way to write a table.
type Format uint8

// The formats.
const (
	CSV Format = iota
	JSONLines
	Parquet
)

// FormatOf returns the format that a file's name asks for.
func FormatOf(path string) (Format, error) {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".csv":
		return CSV, nil
	case ".jsonl", ".ndjson":
		return JSONLines, nil
	case ".parquet":
		return Parquet, nil
	}
	return 0, fmt.Errorf("cannot tell the format of %q: end its name with .csv, .jsonl or .parquet", path)
}

// A Column holds values of one type, or None.
type Column struct {
	Name string
	Type ir.Type
}

// A Writer takes rows with a value for each column, and does not keep them.
type Writer interface {
	Write(row []ir.Value) error
	// Close ends the table.
	Close() error
}

// New starts a table on w, which it does not close. The text formats write
// each line in one call, and buffer nothing. A column whose name is taken by an
// earlier one gains a suffix: time, time_2.
func New(w io.Writer, format Format, columns []Column) (Writer, error) {
	columns = Distinct(columns)
	switch format {
	case JSONLines:
		return newJSONLines(w, columns), nil
	case Parquet:
		return newParquet(w, columns), nil
	}
	return newCSV(w, columns)
}

// Distinct returns the columns under the names that [New] writes.
func Distinct(columns []Column) []Column {
	asked, taken := map[string]bool{}, map[string]bool{}
	for _, c := range columns {
		asked[c.Name] = true
	}
	renamed := make([]Column, len(columns))
	for i, c := range columns {
		name := c.Name
		for n := 2; taken[name] || name != c.Name && asked[name]; n++ {
			name = fmt.Sprintf("%s_%d", c.Name, n)
		}
		taken[name], renamed[i] = true, Column{name, c.Type}
	}
	return renamed
}

// Missing reports whether a value is written as empty or null.
func Missing(v ir.Value) bool {
	return v.Type() == ir.NoneType || v.Type() == ir.FloatType && (math.IsInf(v.Float(), 0) || math.IsNaN(v.Float()))
}
