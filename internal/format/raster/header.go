package raster

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/orrery/orrery/internal/suggest"
)

const (
	noDataKey = "nodata_value"
	// longestSide keeps the product of two sides within an int.
	longestSide = 1_000_000_000
)

// keys are those of a header. The ones that place the grid on a map must be
// numbers, and are otherwise unused.
var keys = []string{"ncols", "nrows", "xllcorner", "yllcorner", "xllcenter", "yllcenter", "cellsize", "dx", "dy", noDataKey}

// A header holds the value of each key, which is in lower case.
type header map[string]float64

// splitHeader takes any line but one that begins with a number for a header's.
func splitHeader(line string) (key, value string, isHeader bool) {
	line = strings.TrimSpace(line)
	between := func(c rune) bool { return unicode.IsSpace(c) || c == '=' || c == ':' }
	end := strings.IndexFunc(line+" ", between)
	_, isNumber := parseNumber(line[:end])
	isHeader = !isNumber && (line == "" || line[0] >= 'A')
	return strings.ToLower(line[:end]), strings.TrimLeftFunc(line[end:], between), isHeader
}

func (h header) set(key, written string) error {
	key = strings.Replace(key, "centre", "center", 1)
	if key == "nodata" {
		key = noDataKey
	}
	value, isNumber := parseNumber(written)
	switch _, repeated := h[key]; {
	case !slices.Contains(keys, key):
		return fmt.Errorf("%.40q is not a key of an ESRI ASCII raster: %s", key, suggest.Fix(key, keys))
	case repeated:
		return fmt.Errorf("the header gives %s twice: keep one", key)
	case !isNumber:
		return fmt.Errorf("%s must be a number, not %.40q", key, written)
	case (key == "ncols" || key == "nrows") && (value != math.Floor(value) || value < 1 || value > longestSide):
		return fmt.Errorf("%s must be a whole number from 1 to %d, not %.40s", key, longestSide, written)
	}
	h[key] = value
	return nil
}

func (h header) side(key string) (int, error) {
	if _, ok := h[key]; !ok {
		return 0, fmt.Errorf("the header has no %s: an ESRI ASCII raster begins with ncols and nrows", key)
	}
	return int(h[key]), nil
}

// isNoData allows for the usual marker, the lowest 32-bit float, being printed
// to one number of digits in the header and to another in the cells.
func (h header) isNoData(value float64) bool {
	marker, ok := h[noDataKey]
	return ok && (value == marker || math.Abs(marker) > 1e30 && math.Abs(value/marker-1) < 1e-5)
}
