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

func markdownLine(cells []string) string { return "| " + strings.Join(cells, " | ") + " |\n" }

func markdownTable(results []result) string {
	var text strings.Builder
	text.WriteString(markdownLine(headings) + "|" + strings.Repeat("---|", len(headings)) + "\n")
	for _, r := range results {
		text.WriteString(markdownLine(r.cells()))
	}
	return text.String()
}

// rewriteDocs puts results in the table between the page's two markers, in the order of all.
// A row that was not run, or was skipped, keeps the line that it has.
func rewriteDocs(path string, all []row, results []result) error {
	page, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	before, rest, _ := strings.Cut(string(page), tableBegin)
	old, after, found := strings.Cut(rest, tableEnd)
	if !found {
		return fmt.Errorf("%s has no place for the table: add the lines %q and %q", path, strings.TrimSpace(tableBegin), tableEnd)
	}
	lines := map[string]string{}
	for line := range strings.Lines(old) {
		name, _, _ := strings.Cut(strings.TrimPrefix(line, "| "), " | ")
		lines[name] = line
	}
	for _, r := range results {
		if r.err == nil || lines[r.name] == "" {
			lines[r.name] = markdownLine(r.cells())
		}
	}
	var table strings.Builder
	table.WriteString(markdownTable(nil))
	for _, r := range all {
		table.WriteString(lines[r.name])
	}
	return os.WriteFile(path, []byte(before+tableBegin+"\n"+table.String()+"\n"+tableEnd+after), 0o644)
}
