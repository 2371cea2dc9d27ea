package movingai

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/orrery/orrery/internal/format/text"
	"github.com/orrery/orrery/ir"
	"github.com/orrery/orrery/plugin"
)

var columns = []string{"bucket", "map", "width", "height", "start_x", "start_y", "goal_x", "goal_y", "length"}

// The places in columns. From startAt on, x and y alternate as width and height do.
const mapAt, widthAt, startAt, lengthAt = 1, 2, 4, 8

var scenarioOpening = regexp.MustCompile(`^version [\d.]+ \d+ `)

func isScenarios(content []byte) bool { return scenarioOpening.MatchString(opening(content)) }

func readScenarios(content []byte) (plugin.Data, error) {
	s, err := text.DecodeNonBlank(content)
	if err != nil {
		return nil, err
	}
	table := &plugin.Table{}
	for _, name := range columns {
		table.Columns = append(table.Columns, plugin.Column{Name: name})
	}
	for number, line := range text.Lines(s) {
		fields := strings.Fields(line)
		if len(fields) == 0 || len(table.Lines) == 0 && strings.EqualFold(fields[0], "version") {
			continue
		}
		// Only where tabs part the values can the name of a map hold a space.
		if tabbed := strings.Split(strings.TrimSpace(line), "\t"); len(fields) > len(columns) && len(tabbed) == len(columns) {
			fields = tabbed
		}
		if err := addScenario(table, fields); err != nil {
			return nil, fmt.Errorf("line %d: %w", number, err)
		}
		table.Lines = append(table.Lines, number)
	}
	return table, nil
}

func addScenario(table *plugin.Table, fields []string) error {
	if len(fields) != len(columns) {
		return fmt.Errorf("the row has %d values, and a scenario has %d: %s", len(fields), len(columns), strings.Join(columns, ", "))
	}
	for i, field := range fields {
		field = strings.TrimSpace(field)
		value, err := parseField(i, field)
		if err != nil {
			return err
		}
		if i >= startAt && i < lengthAt {
			if side := table.Columns[widthAt+i%2]; value.Int() >= side.Values[len(table.Lines)].Int() {
				return fmt.Errorf("%s is %s, which is outside a map of %s %s", columns[i], field, side.Name, side.Texts[len(table.Lines)])
			}
		}
		column := &table.Columns[i]
		column.Values, column.Texts = append(column.Values, value), append(column.Texts, field)
	}
	return nil
}

func parseField(i int, field string) (ir.Value, error) {
	switch i {
	case mapAt:
		return ir.Text(field), nil
	case lengthAt:
		length, err := strconv.ParseFloat(field, 64)
		if err != nil || math.IsNaN(length) {
			return ir.Value{}, fmt.Errorf("length must be a number such as 1.5, not %.40q", field)
		}
		return ir.Float(length), nil
	}
	n, err := strconv.ParseInt(field, 10, 64)
	if err != nil || n < 0 {
		return ir.Value{}, fmt.Errorf("%s must be a whole number from 0, not %.40q", columns[i], field)
	}
	return ir.Int(n), nil
}
