package table

import (
	"bufio"
	"encoding/csv"
	"encoding/json"
	"errors"
	"io"
	"iter"
	"strconv"

	"github.com/orrery/orrery/ir"
)

// Read streams the rows of a table that this package wrote with those columns, in one
// slice that it uses again. Text from CSV keeps the mark that stops it being a formula.
// A file that ends inside a row gives [io.ErrUnexpectedEOF], where that can be told.
func Read(file *io.SectionReader, format Format, columns []Column) iter.Seq2[[]ir.Value, error] {
	return func(yield func([]ir.Value, error) bool) {
		var next func(row []ir.Value) error
		switch format {
		case CSV:
			next = csvRows(file, columns)
		case JSONLines:
			next = jsonRows(file, Distinct(columns))
		case Parquet:
			next = parquetRows(file, columns)
		}
		for row := make([]ir.Value, len(columns)); ; {
			clear(row)
			if err := next(row); errors.Is(err, io.EOF) || !yield(row, err) || err != nil {
				return
			}
		}
	}
}

func csvRows(file *io.SectionReader, columns []Column) func([]ir.Value) error {
	reader := csv.NewReader(file)
	reader.FieldsPerRecord, reader.ReuseRecord = len(columns), true
	_, header := reader.Read()
	return func(row []ir.Value) error {
		if header != nil {
			return header
		}
		cells, err := reader.Read()
		if errors.Is(err, csv.ErrQuote) && reader.InputOffset() == file.Size() {
			return io.ErrUnexpectedEOF
		}
		for i := 0; i < len(cells) && err == nil; i++ {
			if cells[i] != "" {
				row[i], err = parse(columns[i].Type, cells[i])
			}
		}
		return err
	}
}

func jsonRows(file io.Reader, columns []Column) func([]ir.Value) error {
	decoder := json.NewDecoder(bufio.NewReader(file))
	decoder.UseNumber()
	return func(row []ir.Value) error {
		var members map[string]any
		err := decoder.Decode(&members)
		for i := 0; i < len(columns) && err == nil; i++ {
			switch member := members[columns[i].Name].(type) {
			case bool:
				row[i] = ir.Bool(member)
			case string:
				row[i] = ir.Text(member)
			case json.Number:
				row[i], err = parse(columns[i].Type, string(member))
			}
		}
		return err
	}
}

func parse(typ ir.Type, text string) (ir.Value, error) {
	switch typ {
	case ir.BoolType:
		truth, err := strconv.ParseBool(text)
		return ir.Bool(truth), err
	case ir.IntType:
		whole, err := strconv.ParseInt(text, 10, 64)
		return ir.Int(whole), err
	case ir.FloatType:
		number, err := strconv.ParseFloat(text, 64)
		return ir.Float(number), err
	}
	return ir.Text(text), nil
}
