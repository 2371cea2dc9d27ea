//go:build !js

package figure

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/parquet-go/parquet-go"

	"github.com/orrery/orrery/internal/table"
	"github.com/orrery/orrery/ir"
	"github.com/orrery/orrery/plugin"
)

func readParquet(content []byte) (t *plugin.Table, err error) {
	defer func() {
		if cause := recover(); cause != nil { // the library panics on some damage
			err = fmt.Errorf("%v", cause)
		}
		if err != nil {
			t, err = nil, fmt.Errorf("the Parquet file is damaged or cut short: %w", err)
		}
	}()
	file, err := parquet.OpenFile(bytes.NewReader(content), int64(len(content)))
	if err != nil {
		return nil, err
	}
	t = &plugin.Table{}
	for _, path := range file.Schema().Columns() {
		t.Columns = append(t.Columns, plugin.Column{Name: strings.Join(path, ".")})
	}
	for _, group := range file.RowGroups() {
		if err := readGroup(t, group.Rows()); err != nil {
			return nil, err
		}
	}
	return t, nil
}

func readGroup(t *plugin.Table, rows parquet.Rows) error {
	defer func() { _ = rows.Close() }() // it is all in memory
	batch := make([]parquet.Row, 256)
	for {
		n, err := rows.ReadRows(batch)
		for _, row := range batch[:n] {
			row.Range(func(i int, cells []parquet.Value) bool {
				var value ir.Value // None for a list
				if len(cells) == 1 {
					value = table.FromParquet(cells[0])
				}
				t.Columns[i].Values = append(t.Columns[i].Values, value)
				return true
			})
		}
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
}
