package table

import (
	"errors"
	"io"

	"github.com/orrery/orrery/ir"
)

// The browser engine writes no Parquet, whose library would add megabytes to its download.
type noParquet struct{}

var errNoParquet = errors.New("the browser engine writes no Parquet: ask for CSV or JSON Lines")

func newParquet(io.Writer, []Column) Writer { return noParquet{} }

func (noParquet) Write([]ir.Value) error { return errNoParquet }
func (noParquet) Close() error           { return errNoParquet }

func parquetRows(*io.SectionReader, []Column) func([]ir.Value) error {
	return func([]ir.Value) error { return errors.New("a browser cannot read Parquet: use CSV or JSON Lines") }
}
