// Package suggest finds the name that a person most likely meant.
package suggest

import (
	"fmt"
	"strings"
)

// Nearest returns the candidate closest to name, or "" if none is close. The
// first wins a tie.
func Nearest(name string, candidates []string) string {
	const longest = 100 // keeps the quadratic distance cheap on any input
	typed := []rune(strings.ToLower(name))
	if len(typed) > longest {
		return ""
	}
	best, least := "", (len(typed)+4)/3+1
	for _, candidate := range candidates {
		known := []rune(strings.ToLower(candidate))
		if len(known) > longest {
			continue
		}
		if d := distance(typed, known); d < least && d < max(len(typed), len(known)) {
			best, least = candidate, d
		}
	}
	return best
}

// Fix says what to write instead of name: the nearest candidate, else the list.
func Fix(name string, candidates []string) string {
	const most = 12
	switch near := Nearest(name, candidates); {
	case near != "":
		return fmt.Sprintf("did you mean %q?", near)
	case len(candidates) == 0:
		return "there are none"
	case len(candidates) > most:
		return "choose from " + strings.Join(candidates[:most], ", ") + "…"
	}
	return "choose from " + strings.Join(candidates, ", ")
}

// distance counts insertions, deletions, changes and swaps of neighbours.
func distance(a, b []rune) int {
	before, above, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range a {
		before, above, row = above, row, before
		row[0] = i + 1
		for j := range b {
			change := above[j]
			if a[i] != b[j] {
				change++
			}
			row[j+1] = min(change, above[j+1]+1, row[j]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], before[j-1]+1)
			}
		}
	}
	return row[len(b)]
}
