// Package raster reads ESRI ASCII grids: a header, then a number for each cell,
// from the top row down.
package raster

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/orrery/orrery/internal/format/text"
	"github.com/orrery/orrery/plugin"
)

// Plugin returns the reader.
func Plugin() plugin.Plugin {
	return plugin.Plugin{Readers: []plugin.Reader{{Name: "esri-ascii", Extensions: []string{".asc"}, Detect: detect, Read: read}}}
}

func detect(content []byte) bool {
	seen := 0
	for line := range strings.Lines(text.Head(content)) {
		key, _, isHeader := splitHeader(line)
		if !isHeader {
			break
		}
		if key == "ncols" || key == "nrows" {
			seen++
		}
	}
	return seen == 2
}

func read(content []byte) (plugin.Data, error) {
	s, err := text.DecodeNonBlank(content)
	if err != nil {
		return nil, err
	}
	// A value takes two bytes at least, whatever the header claims.
	g, last := grid{header: header{}, room: len(s)/2 + 1}, 0
	for number, line := range text.Lines(s) {
		if strings.TrimSpace(line) == "" {
			continue
		}
		last = number
		if err := g.readLine(number, line); err != nil {
			return nil, fmt.Errorf("line %d: %w", number, err)
		}
	}
	if err := g.finish(last); err != nil {
		return nil, err
	}
	return &plugin.Raster{Width: g.width, Height: g.height, Runs: g.runs, About: g.facts()}, nil
}

// A grid is a file as read so far.
type grid struct {
	header
	width, height int
	room          int       // the most values that the file could hold
	values        []float64 // NaN where there is no data; nil until the header ends
	lines         int       // of values
	// ragged is the first line that does not hold one row. That is no fault by
	// itself, since rows may be wrapped, but it is where to look for one.
	ragged struct{ number, values int }
	// point and comma say which decimal marks the values have used.
	point, comma bool
}

func (g *grid) readLine(number int, line string) error {
	if g.values == nil {
		if key, value, isHeader := splitHeader(line); isHeader {
			return g.set(key, value)
		}
		if err := g.begin(); err != nil {
			return err
		}
	}
	before := len(g.values)
	for field := range strings.FieldsSeq(line) {
		if err := g.add(field); err != nil {
			return err
		}
	}
	g.lines++
	if added := len(g.values) - before; added != g.width && g.ragged.number == 0 {
		g.ragged.number, g.ragged.values = number, added
	}
	return nil
}

func (g *grid) begin() (err error) {
	if g.width, err = g.side("ncols"); err != nil {
		return err
	}
	if g.height, err = g.side("nrows"); err != nil {
		return err
	}
	g.values = make([]float64, 0, min(g.width*g.height, g.room))
	return nil
}

func (g *grid) add(field string) error {
	value, ok := parseNumber(field)
	g.point, g.comma = g.point || strings.Contains(field, "."), g.comma || strings.Contains(field, ",")
	switch {
	case !ok:
		return fmt.Errorf("%.40q is not a number: a raster holds numbers with spaces between them", field)
	case g.point && g.comma:
		return fmt.Errorf("at %.40q the values have used both a point and a comma: keep to one decimal mark, and none for thousands", field)
	case g.isNoData(value):
		value = math.NaN()
	case math.IsInf(value, 0):
		return fmt.Errorf("%.40q is not a finite number: mark a cell without data by NODATA_value or nan", field)
	}
	g.values = append(g.values, value)
	return nil
}

// finish checks that the values fill the grid exactly.
func (g *grid) finish(lastLine int) error {
	if g.values == nil {
		if err := g.begin(); err != nil {
			return fmt.Errorf("line %d: %w", lastLine, err)
		}
	}
	have, want := len(g.values), g.width*g.height
	switch {
	case g.ragged.number != 0 && g.lines == g.height && (have != want || g.height > 1):
		return fmt.Errorf("line %d: the row has %d values, and ncols is %d", g.ragged.number, g.ragged.values, g.width)
	case have < want:
		return fmt.Errorf("line %d: the file ends after %d of its %d×%d values: it was cut short, or its header is wrong", lastLine, have, g.width, g.height)
	case have > want:
		return fmt.Errorf("line %d: the file has %d values, and its header says %d×%d", lastLine, have, g.width, g.height)
	}
	return nil
}

// parseNumber also takes a decimal comma, and NaN as C libraries print it.
func parseNumber(field string) (float64, bool) {
	switch strings.ToLower(strings.TrimLeft(field, "+-")) {
	case "nan", "nan(ind)", "1.#qnan", "1.#ind":
		return math.NaN(), true
	}
	value, err := strconv.ParseFloat(strings.Replace(field, ",", ".", 1), 64)
	return value, (err == nil || errors.Is(err, strconv.ErrRange)) && !strings.HasSuffix(field, ",")
}

func (g *grid) runs(yield func(plugin.Run) bool) {
	for y := range g.height {
		row := g.values[y*g.width:][:g.width]
		for x, end := 0, 0; x < len(row); x = end {
			for end = x + 1; end < len(row) && row[end] == row[x]; {
				end++
			}
			if !math.IsNaN(row[x]) && !yield(plugin.Run{X: x, Y: y, Length: end - x, Value: row[x]}) {
				return
			}
		}
	}
}

func (g *grid) facts() []plugin.Fact {
	sum, least, most, missing := 0.0, math.Inf(1), math.Inf(-1), 0
	for _, value := range g.values {
		if math.IsNaN(value) {
			missing++
		} else {
			sum, least, most = sum+value, min(least, value), max(most, value)
		}
	}
	// JSON has no infinity, which is also the least of no values.
	finite := func(f float64) any {
		if math.IsInf(f, 0) {
			return nil
		}
		return f
	}
	return []plugin.Fact{
		{Name: "width", Value: g.width}, {Name: "height", Value: g.height}, {Name: "sum", Value: finite(sum)},
		{Name: "min", Value: finite(least)}, {Name: "max", Value: finite(most)}, {Name: "nodata", Value: missing},
	}
}
