package table

import (
	"bytes"
	"encoding/json"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/orrery/orrery/ir"
)

type csvWriter struct {
	w    io.Writer
	line []byte
}

func newCSV(w io.Writer, columns []Column) (Writer, error) {
	header := make([]ir.Value, len(columns))
	for i, c := range columns {
		header[i] = ir.Text(c.Name)
	}
	c := &csvWriter{w: w}
	return c, c.Write(header)
}

func (c *csvWriter) Write(row []ir.Value) error {
	line := c.line[:0]
	for i, v := range row {
		if i > 0 {
			line = append(line, ',')
		}
		if v.Type() == ir.TextType {
			line = appendCell(line, v.Text())
		} else if !Missing(v) {
			line = appendNumber(line, v)
		}
	}
	if len(line) == 0 {
		line = append(line, `""`...) // readers skip an empty line
	}
	c.line = append(line, '\n')
	_, err := c.w.Write(c.line)
	return err
}

func (*csvWriter) Close() error { return nil }

func appendCell(line []byte, text string) []byte {
	if isFormula(text) {
		text = "'" + text
	}
	// In much of the world a spreadsheet splits at semicolons.
	if !strings.ContainsAny(text, ",;\t\"\r\n") && text == strings.TrimSpace(text) {
		return append(line, text...)
	}
	line = append(line, '"')
	line = append(line, strings.ReplaceAll(text, `"`, `""`)...)
	return append(line, '"')
}

// Unmarked returns a CSV cell's text without the mark that stops it being a formula.
func Unmarked(cell string) string {
	if text, marked := strings.CutPrefix(cell, "'"); marked && isFormula(text) {
		return text
	}
	return cell
}

// isFormula reports whether a spreadsheet would compute text, not show it.
func isFormula(text string) bool {
	text = strings.TrimLeft(text, " \t\r\n")
	if text == "" || !strings.Contains("=+-@", text[:1]) {
		return false
	}
	_, err := strconv.ParseFloat(text, 64)
	return err != nil || strings.Trim(text, "+-.0123456789eE") != ""
}

// appendNumber keeps the point of a whole float, so that a reader which guesses
// types from the first rows guesses right.
func appendNumber(line []byte, v ir.Value) []byte {
	if v.Type() == ir.BoolType {
		return strconv.AppendBool(line, v.Bool())
	}
	if v.Type() == ir.IntType {
		return strconv.AppendInt(line, v.Int(), 10)
	}
	if size := math.Abs(v.Float()); size != 0 && (size < 1e-4 || size >= 1e16) {
		return strconv.AppendFloat(line, v.Float(), 'e', -1, 64)
	}
	start := len(line)
	line = strconv.AppendFloat(line, v.Float(), 'f', -1, 64)
	if bytes.IndexByte(line[start:], '.') < 0 {
		line = append(line, ".0"...)
	}
	return line
}

type jsonLinesWriter struct {
	w    io.Writer
	keys [][]byte
	line []byte
}

func newJSONLines(w io.Writer, columns []Column) Writer {
	j := &jsonLinesWriter{w: w}
	for _, c := range columns {
		j.keys = append(j.keys, append(AppendJSON(nil, ir.Text(c.Name)), ':'))
	}
	return j
}

func (j *jsonLinesWriter) Write(row []ir.Value) error {
	j.line = append(j.line[:0], '{')
	for i, v := range row {
		if i > 0 {
			j.line = append(j.line, ',')
		}
		j.line = AppendJSON(append(j.line, j.keys[i]...), v)
	}
	j.line = append(j.line, '}', '\n')
	_, err := j.w.Write(j.line)
	return err
}

func (*jsonLinesWriter) Close() error { return nil }

// AppendJSON appends a value as JSON Lines spells it.
func AppendJSON(line []byte, v ir.Value) []byte {
	switch {
	case Missing(v):
		return append(line, "null"...)
	case v.Type() == ir.TextType:
		quoted, _ := json.Marshal(v.Text()) // any string can be marshalled
		return append(line, quoted...)
	}
	return appendNumber(line, v)
}
