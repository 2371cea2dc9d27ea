// Package pattern reads the files in which people keep cellular automata: RLE,
// .cells and Life 1.06. A pattern is a raster that can fill a field of any
// model, and it also opens as a model of its own, under the rule that it names.
package pattern

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"github.com/orrery/orrery/internal/format/text"
	"github.com/orrery/orrery/plugin"
)

const (
	defaultRule = "B3/S23"
	// farthest bounds every size and coordinate in a file, so that no sum or
	// product of two of them overflows.
	farthest = 1_000_000_000
)

// Plugin returns the readers.
func Plugin() plugin.Plugin {
	return plugin.Plugin{Readers: []plugin.Reader{
		reader("rle", isRLE, parseRLE, ".rle"),
		reader("cells", isCells, parseCells, ".cells"),
		reader("life106", isLife106, parseLife106, ".lif", ".life"),
	}}
}

func reader(name string, detect func(string) bool, parse func(string) (source, error), extensions ...string) plugin.Reader {
	return plugin.Reader{
		Name:       name,
		Extensions: extensions,
		Detect:     func(content []byte) bool { return detect(text.Head(content)) },
		Read: func(content []byte) (plugin.Data, error) {
			s, err := text.DecodeNonBlank(content)
			if err != nil {
				return nil, err
			}
			src, err := parse(s)
			if err != nil {
				return nil, err
			}
			return newPattern(src)
		},
	}
}

// A source is what a file says, in the file's own coordinates.
type source struct {
	rule string
	// scan yields the cells that are not 0, row by row. It reads them from the
	// text each time, so a pattern takes no more memory than its file.
	scan func(yield func(plugin.Run) bool) error
	// claimed is the size in the header, or 0.
	claimed [2]int
	// origin is where the file puts its (0, 0), from the middle of the grid.
	origin *[2]int
}

// A span is the cells from low up to, but not including, high.
type span struct{ low, high int }

func (s span) size() int { return s.high - s.low }

// A pattern is a [plugin.Runnable] that is also a raster.
type pattern struct {
	*plugin.Raster
	rule    string // as the file has it, with its suffix
	highest int    // state
}

func newPattern(src source) (plugin.Data, error) {
	p := &pattern{rule: cmp.Or(src.rule, defaultRule)}
	nothing := span{math.MaxInt, math.MinInt}
	live, population := [2]span{nothing, nothing}, 0
	err := src.scan(func(r plugin.Run) bool {
		live[0] = span{min(live[0].low, r.X), max(live[0].high, r.X+r.Length)}
		live[1] = span{min(live[1].low, r.Y), max(live[1].high, r.Y+1)}
		population += r.Length
		p.highest = max(p.highest, int(r.Value))
		return true
	})
	if err != nil {
		return nil, err
	}
	if population == 0 {
		live = [2]span{}
	}
	box := live
	// A rule that we cannot run is for Model to refuse: the cells are still good.
	if g, err := gridOf(p.rule); err == nil && population > 0 {
		box = g.frame(live, src)
	}
	p.Raster = &plugin.Raster{
		Width: box[0].size(), Height: box[1].size(),
		Runs: func(yield func(plugin.Run) bool) {
			_ = src.scan(func(r plugin.Run) bool { // it passed above
				r.X, r.Y = r.X-box[0].low, r.Y-box[1].low
				return yield(r)
			})
		},
		About: []plugin.Fact{
			{Name: "rule", Value: p.rule}, {Name: "population", Value: population},
			{Name: "width", Value: live[0].size()}, {Name: "height", Value: live[1].size()},
		},
	}
	return p, nil
}

// Margin reports whether we chose the grid's width or height, the file having
// none. A pattern that reaches the seam of such a grid no longer does what its
// author saw.
func (p *pattern) Margin() bool {
	g, _ := gridOf(p.rule)
	return g.size[0] == 0 || g.size[1] == 0
}

func atLine(number int, format string, args ...any) error {
	return fmt.Errorf("line %d: %w", number, fmt.Errorf(format, args...))
}

// firstLine returns the first line that is not blank or a comment, trimmed.
func firstLine(s, comment string) string {
	for line := range strings.Lines(s) {
		if line = strings.TrimSpace(line); line != "" && !strings.HasPrefix(line, comment) {
			return line
		}
	}
	return ""
}
