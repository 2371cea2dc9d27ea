package ir

import (
	"fmt"
	"slices"
	"strings"
)

// Severity says whether a diagnostic refuses the model.
type Severity string

// The severities.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
)

// A Diagnostic is a mistake in a model: where it is, what it is, what to do.
type Diagnostic struct {
	Code     string   `json:"code"`
	Severity Severity `json:"severity"`
	Message  string   `json:"message"`
	Fix      string   `json:"fix,omitempty"`
	File     string   `json:"file,omitempty"`
	Line     int      `json:"line"`
	Column   int      `json:"column"`
	// Func names the function that holds the mistake, which is the only place
	// there is in a model that no source made.
	Func string `json:"func,omitempty"`
	// Excerpt is the text of the line.
	Excerpt string `json:"excerpt,omitempty"`
}

// At returns d placed at a position in one of files.
func (d Diagnostic) At(files []File, pos Pos) Diagnostic {
	d.Line, d.Column = pos.Line, pos.Column
	if pos.Line < 1 || pos.File < 0 || pos.File >= len(files) {
		return d
	}
	d.File = files[pos.File].Name
	number := 0
	for line := range strings.Lines(files[pos.File].Text) {
		if number++; number == pos.Line {
			d.Excerpt = strings.TrimRight(line, "\r\n")
			break
		}
	}
	return d
}

// Error returns the place and the message, the line with a caret, and the fix.
func (d Diagnostic) Error() string {
	var b strings.Builder
	switch {
	case d.Line > 0 && d.File != "":
		fmt.Fprintf(&b, "%s:%d:%d: ", d.File, d.Line, d.Column)
	case d.Line > 0:
		fmt.Fprintf(&b, "%d:%d: ", d.Line, d.Column)
	case d.Func != "":
		fmt.Fprintf(&b, "in %s: ", d.Func)
	case d.File != "":
		fmt.Fprintf(&b, "%s: ", d.File)
	}
	fmt.Fprintf(&b, "%s[%s]: %s", d.Severity, d.Code, d.Message)
	if d.Excerpt != "" {
		line, caret := underline([]rune(d.Excerpt), d.Column-1)
		fmt.Fprintf(&b, "\n    %s\n    %s", line, caret)
	}
	if d.Fix != "" {
		fmt.Fprintf(&b, "\n  fix: %s", d.Fix)
	}
	return b.String()
}

// underline returns the part of a line around a column, and a caret under it.
func underline(line []rune, column int) (shown, caret string) {
	const reach = 100
	column = min(max(column, 0), len(line))
	from := max(column-reach, 0)
	line, column = line[from:min(column+reach, len(line))], column-from
	indent := make([]rune, column)
	for i := range indent {
		indent[i] = ' '
		if line[i] == '\t' {
			indent[i] = '\t'
		}
	}
	return string(line), string(indent) + "^"
}

// Diagnostics is a list of diagnostics, and the error that refuses a model.
type Diagnostics []Diagnostic

// Failed reports whether any of them is an error.
func (ds Diagnostics) Failed() bool {
	return slices.ContainsFunc(ds, func(d Diagnostic) bool { return d.Severity == Error })
}

func (ds Diagnostics) Error() string {
	texts := make([]string, len(ds))
	for i, d := range ds {
		texts[i] = d.Error()
	}
	return strings.Join(texts, "\n")
}
