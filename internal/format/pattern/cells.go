package pattern

import (
	"regexp"
	"strings"
	"unicode"

	"github.com/orrery/orrery/internal/format/text"
	"github.com/orrery/orrery/plugin"
)

var (
	cellsRow = regexp.MustCompile(`^[.Oo*]+$`)
	// ruleComment is how a file without a place for its rule tends to name one.
	ruleComment = regexp.MustCompile(`(?im)^[ \t]*(?:!|#[CD]?)[ \t]*rule[ \t]*[:=][ \t]*(\S+)[ \t]*$`)
)

func isCells(head string) bool { return cellsRow.MatchString(firstLine(head, "!")) }

func commentedRule(s string) string {
	// Comments come first, and searching a whole big file would be slow.
	if parts := ruleComment.FindStringSubmatch(s[:min(len(s), 16<<10)]); parts != nil {
		return parts[1]
	}
	return ""
}

// parseCells reads the plain text format: a character a cell, a line a row.
func parseCells(s string) (source, error) {
	if firstLine(s, "!") == "" {
		return source{}, atLine(strings.Count(strings.TrimSuffix(s, "\n"), "\n")+1, "the file ends before its cells begin: it was cut short")
	}
	scan := func(yield func(plugin.Run) bool) error {
		y := 0
		for number, line := range text.Lines(s) {
			row := strings.TrimSpace(line)
			if strings.HasPrefix(row, "!") {
				continue
			}
			indent := len([]rune(line[:len(line)-len(strings.TrimLeftFunc(line, unicode.IsSpace))]))
			for x, c := range row {
				switch c {
				case '.':
				case 'O', 'o', '*':
					if !yield(plugin.Run{X: indent + x, Y: y, Length: 1, Value: 1}) {
						return nil
					}
				default:
					return atLine(number, "%q has no meaning in a .cells pattern: write O for a live cell and . for a dead one", c)
				}
			}
			y++
		}
		return nil
	}
	return source{rule: commentedRule(s), scan: scan}, nil
}
