package sheet

import (
	"fmt"
	"regexp"
	"strings"
)

// sampleRows is how many rows decide the delimiter and the header.
const sampleRows = 200

const delimiters = "\t;,"

var sepLine = regexp.MustCompile(`^"?(?i:sep)=([^\w"\n\x{80}-\x{10FFFF}])"?[,;\t ]*(\n|$)`)

// dialect returns the delimiter, the text that it splits, and that text's first line.
func dialect(s string) (delimiter byte, body string, first int) {
	if match := sepLine.FindStringSubmatch(s); match != nil {
		return match[1][0], s[len(match[0]):], 2
	}
	// The delimiter splits the most rows on end. A comma is the likeliest to
	// be within a cell, so it loses a tie.
	delimiter, best := byte(','), 0
	for _, candidate := range []byte(delimiters) {
		rows, _ := split(s, candidate, 1, sampleRows) // a wrong one may trip over quotes
		run := 0
		for _, r := range rows {
			if run++; len(r.cells) == 1 || r.doubtful {
				run = 0
			}
			if run > best {
				delimiter, best = candidate, run
			}
		}
	}
	return delimiter, s, 1
}

// split returns up to limit rows that are not empty; on an error, those before
// it. encoding/csv would refuse a space after a closing quote, or if told to be
// lazy, let a quote that is never closed swallow the rest of the file.
func split(s string, delimiter byte, first, limit int) ([]row, error) {
	var rows []row
	c := cursor{rest: s, line: first, delimiter: delimiter}
	for width := 0; c.rest != "" && len(rows) < limit; {
		r := row{line: c.line, cells: make([]string, 0, width)}
		for more := true; more; more = c.advance() {
			cell, err := c.cell(&r)
			if err != nil {
				return rows, err
			}
			r.cells = append(r.cells, strings.ReplaceAll(strings.TrimSpace(cell), "\u00a0", " "))
		}
		if width = len(r.cells); r.extent() > 0 {
			rows = append(rows, r)
		}
	}
	return rows, nil
}

type cursor struct {
	rest      string
	line      int
	delimiter byte
}

func (c *cursor) atEnd(i int) bool {
	return i == len(c.rest) || c.rest[i] == c.delimiter || c.rest[i] == '\n'
}

func (c *cursor) skipSpaces() {
	for !c.atEnd(0) && (c.rest[0] == ' ' || c.rest[0] == '\t') {
		c.rest = c.rest[1:]
	}
}

// advance steps over the end of a cell, and reports whether its row goes on.
func (c *cursor) advance() bool {
	if c.rest == "" {
		return false
	}
	more := c.rest[0] != '\n'
	if c.rest = c.rest[1:]; !more {
		c.line++
	}
	return more
}

func (c *cursor) cell(r *row) (string, error) {
	if c.skipSpaces(); strings.HasPrefix(c.rest, `"`) {
		return c.quoted()
	}
	end := 0
	for !c.atEnd(end) {
		end++
	}
	cell := c.rest[:end]
	c.rest = c.rest[end:]
	if i := strings.IndexByte(cell, '"'); i > 0 && strings.IndexByte(delimiters, cell[i-1]) >= 0 {
		r.doubtful = true
	}
	return cell, nil
}

func (c *cursor) quoted() (string, error) {
	end := 0 // of the closing quote
	for doubled := true; doubled; {
		i := strings.IndexByte(c.rest[end+1:], '"')
		if i < 0 {
			return "", fmt.Errorf("line %d: a quote opens a cell and is never closed", c.line)
		}
		end += i + 1
		if doubled = strings.HasPrefix(c.rest[end+1:], `"`); doubled {
			end++
		}
	}
	cell := c.rest[1:end]
	c.rest = c.rest[end+1:]
	if c.skipSpaces(); !c.atEnd(0) {
		return "", fmt.Errorf("line %d: text follows the quoted cell %.40q: close its quote, and write a quote within it twice", c.line, cell)
	}
	c.line += strings.Count(cell, "\n")
	return strings.ReplaceAll(cell, `""`, `"`), nil
}
