package movingai

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/orrery/orrery/internal/format/text"
	"github.com/orrery/orrery/plugin"
)

const (
	// terrain is every character of a map: ground twice, swamp, out of bounds
	// twice, trees and water.
	terrain  = passable + "@OTW"
	passable = ".GS"
)

func isMap(content []byte) bool { return strings.HasPrefix(opening(content), "type octile ") }

// A chart is a map as read so far. Its rows are parts of the file, so the size
// that a header claims costs nothing.
type chart struct {
	width, height int
	begun         bool // the line "map" has been read
	rows          []string
}

func readMap(content []byte) (plugin.Data, error) {
	s, err := text.DecodeNonBlank(content)
	if err != nil {
		return nil, err
	}
	var c chart
	last := 0
	for number, line := range text.Lines(s) {
		if line = strings.TrimSpace(line); line == "" {
			continue
		}
		if last = number; c.begun {
			err = c.readRow(line)
		} else {
			err = c.readHeader(line)
		}
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", number, err)
		}
	}
	if !c.begun {
		return nil, fmt.Errorf(`line %d: the file ends before the line "map"`, last)
	}
	if len(c.rows) < c.height {
		return nil, fmt.Errorf("line %d: the file ends after %d of its %d rows: it was cut short, or its header is wrong", last, len(c.rows), c.height)
	}
	return &plugin.Raster{Width: c.width, Height: c.height, Runs: c.runs, Symbols: strings.Split(terrain, ""), About: c.facts()}, nil
}

func (c *chart) readHeader(line string) (err error) {
	fields := strings.Fields(strings.ToLower(line))
	switch key, value := fields[0], strings.Join(fields[1:], " "); {
	case key == "type":
	case key == "width":
		c.width, err = parseSide(key, value)
	case key == "height":
		c.height, err = parseSide(key, value)
	case key != "map" || value != "":
		err = fmt.Errorf(`a Moving AI map begins with the lines "type octile", "height N", "width N" and "map", not %.40q`, line)
	case c.width == 0 || c.height == 0:
		err = errors.New(`the height and the width must come before the line "map"`)
	default:
		c.begun = true
	}
	return err
}

func parseSide(key, value string) (int, error) {
	n, err := strconv.Atoi(value)
	if err != nil || n < 1 {
		return 0, fmt.Errorf("the %s must be a whole number from 1, not %.40q", key, value)
	}
	return n, nil
}

func (c *chart) readRow(row string) error {
	for x, symbol := range row {
		if !strings.ContainsRune(terrain, symbol) {
			return fmt.Errorf("%q in column %d is no terrain: a map is made of %s", symbol, x+1, terrain)
		}
	}
	if len(row) != c.width {
		return fmt.Errorf("the row has %d cells, and the width is %d", len(row), c.width)
	}
	if len(c.rows) == c.height {
		return fmt.Errorf("this row is one more than the height of %d: correct the header", c.height)
	}
	c.rows = append(c.rows, row)
	return nil
}

func (c *chart) runs(yield func(plugin.Run) bool) {
	for y, row := range c.rows {
		for x, end := 0, 0; x < len(row); x = end {
			end = len(row) - len(strings.TrimLeft(row[x:], row[x:x+1]))
			if !yield(plugin.Run{X: x, Y: y, Length: end - x, Value: float64(strings.IndexByte(terrain, row[x]))}) {
				return
			}
		}
	}
}

func (c *chart) facts() []plugin.Fact {
	open := 0
	for run := range c.runs {
		if int(run.Value) < len(passable) {
			open += run.Length
		}
	}
	return []plugin.Fact{{Name: "width", Value: c.width}, {Name: "height", Value: c.height}, {Name: "passable", Value: open}}
}
