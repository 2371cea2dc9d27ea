package pattern

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/orrery/orrery/internal/format/text"
	"github.com/orrery/orrery/plugin"
)

var lifeHeader = regexp.MustCompile(`(?i)^\s*#\s*life\s*(1\.0[56])`)

// isLife106 claims version 1.05 too, so that it is refused by its name.
func isLife106(head string) bool { return lifeHeader.MatchString(head) }

// parseLife106 reads the x and y of each live cell, in any order.
func parseLife106(s string) (source, error) {
	version := lifeHeader.FindStringSubmatch(s)
	if version != nil && version[1] != "1.06" {
		return source{}, atLine(1, "this is Life 1.05, which is not supported: save it as RLE or Life 1.06")
	}
	var cells [][2]int32
	for number, line := range text.Lines(s) {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		cell, ok := parseCell(line)
		if !ok {
			return source{}, atLine(number, "%.40q should be the x and y of a cell: two integers within ±%d", line, farthest)
		}
		cells = append(cells, cell)
	}
	if version == nil && cells == nil {
		return source{}, atLine(1, "there is neither a #Life 1.06 header nor a cell")
	}
	slices.SortFunc(cells, func(a, b [2]int32) int { return cmp.Or(cmp.Compare(a[1], b[1]), cmp.Compare(a[0], b[0])) })
	cells = slices.Compact(cells)
	scan := func(yield func(plugin.Run) bool) error {
		for _, cell := range cells {
			if !yield(plugin.Run{X: int(cell[0]), Y: int(cell[1]), Length: 1, Value: 1}) {
				break
			}
		}
		return nil
	}
	return source{rule: commentedRule(s), scan: scan, origin: new([2]int)}, nil
}

func parseCell(line string) (cell [2]int32, ok bool) {
	fields := strings.FieldsFunc(line, func(c rune) bool { return c == ',' || unicode.IsSpace(c) })
	if len(fields) != len(cell) {
		return cell, false
	}
	for axis, field := range fields {
		place, err := strconv.ParseInt(field, 10, 32)
		if err != nil || max(place, -place) > farthest {
			return cell, false
		}
		cell[axis] = int32(place)
	}
	return cell, true
}
