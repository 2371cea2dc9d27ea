package main

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"text/tabwriter"
)

const (
	docsPage   = "docs/speed.md"
	tableBegin = "<!-- table begins -->\n"
	tableEnd   = "<!-- table ends -->"
)

var headings = []string{"Name", "Work", "Orrery", "Yardstick", "Ratio", "Goal", "Result"}

// A result is a row once measured.
type result struct {
	row
	figures
	err error
}

func (r result) cells() []string {
	if r.err != nil {
		verdict := "FAILED"
		if errors.Is(r.err, errSkipped) {
			verdict = "skipped"
		}
		return []string{r.name, r.work, "", r.yardstick, "", r.goal.text, verdict}
	}
	ours, theirs := fmt.Sprintf("%.0f %s", r.ours, r.goal.unit), ""
	if r.note != "" {
		ours += " (" + r.note + ")"
	}
	if r.yardstick != "" {
		theirs = fmt.Sprintf("%.0f %s (%s)", r.theirs, r.goal.unit, r.yardstick)
	}
	ratio, met := r.goal.judge(r.figures)
	verdict := "missed"
	if met {
		verdict = "met"
	}
	return []string{r.name, r.work, ours, theirs, ratio, r.goal.text, verdict}
}

func textTable(results []result) string {
	var text strings.Builder
	columns := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintln(columns, strings.Join(headings, "\t"))
	for _, r := range results {
		fmt.Fprintln(columns, strings.Join(r.cells(), "\t"))
	}
	columns.Flush()
	return text.String()
}

func markdownTable(results []result) string {
	var text strings.Builder
	fmt.Fprintf(&text, "| %s |\n|%s\n", strings.Join(headings, " | "), strings.Repeat("---|", len(headings)))
	for _, r := range results {
		fmt.Fprintf(&text, "| %s |\n", strings.Join(r.cells(), " | "))
	}
	return text.String()
}

// rewriteDocs replaces what lies between the page's two markers.
func rewriteDocs(path, table string) error {
	page, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	before, rest, _ := strings.Cut(string(page), tableBegin)
	_, after, found := strings.Cut(rest, tableEnd)
	if !found {
		return fmt.Errorf("%s has no place for the table: add the lines %q and %q", path, strings.TrimSpace(tableBegin), tableEnd)
	}
	return os.WriteFile(path, []byte(before+tableBegin+"\n"+table+"\n"+tableEnd+after), 0o644)
}
