package plugin

import "github.com/orrery/orrery/ir"

// A Reader reads one file format.
type Reader struct {
	Name string
	// Extensions are the usual ones, in lower case with the dot.
	Extensions []string
	// Detect reports whether content looks like this format, whatever its name.
	Detect func(content []byte) bool
	// Read reads a whole file. Its errors begin with "line N: " where they can.
	Read func(content []byte) (Data, error)
	// Pack, if not nil, returns content with the files that it names put inside it,
	// for Read and for the records of a run. beside reads one by a path from the
	// file's folder. A file that came with no folder, as from a page, is not packed.
	Pack func(content []byte, beside func(name string) ([]byte, error)) ([]byte, error)
}

// Seeded is data that gives the seed of a run that is given none.
type Seeded interface {
	DefaultSeed() uint64
}

// Data is what a file holds. The engine understands a [*Raster], a [*Table]
// and a [*Graph], and anything else only through the space that takes it.
type Data interface {
	// Facts is what `orrery inspect` prints.
	Facts() []Fact
}

// A Fact is a named value that can be written as JSON.
type Fact struct {
	Name  string
	Value any
}

// A Runnable is data that opens as a model, as a pattern does.
type Runnable interface {
	Data
	// Model returns the model, given the values that a user typed for params.
	// It applies those of fixed params, and leaves the rest to the run. The file
	// itself is supplied as the model's first input.
	Model(title string, params map[string]string) (*ir.Model, error)
}

// A Raster is a rectangle of values: a pattern, a map or a height field. A
// field filled from it has it in the middle of the grid.
type Raster struct {
	Width, Height int
	// Runs gives the values, row by row. Where it gives none, a field keeps its
	// default.
	Runs func(yield func(Run) bool)
	// Symbols, if any, says that each value is an index into it.
	Symbols []string
	// About is the result of Facts.
	About []Fact
}

// A Run is Length equal values from (X, Y) rightward.
type Run struct {
	X, Y, Length int
	Value        float64
}

// Facts implements [Data].
func (r *Raster) Facts() []Fact { return r.About }

// AsRaster returns r. Data that embeds a raster is thereby taken for one.
func (r *Raster) AsRaster() *Raster { return r }

// A Table is rows of values under named columns.
type Table struct {
	Columns []Column
	// Lines holds the line of the file that each row came from.
	Lines []int
}

// A Column of a table has a value for each row: a number or truth value where
// the file's text reads as one, None where it is empty, and otherwise text.
type Column struct {
	Name   string
	Values []ir.Value
	// Texts holds the same cells as they were written.
	Texts []string
}

// Facts implements [Data].
func (t *Table) Facts() []Fact {
	names := make([]string, len(t.Columns))
	for i, c := range t.Columns {
		names[i] = c.Name
	}
	return []Fact{{"rows", len(t.Lines)}, {"columns", names}}
}

// AsTable returns t. Data that can also be read as a table has this method.
func (t *Table) AsTable() (*Table, error) { return t, nil }

// A Graph is nodes, numbered from 0, and edges between them.
type Graph struct {
	Nodes    int
	Labels   []string // what the file calls each node, or nil
	Edges    []Edge
	Directed bool
	// NodeTable and EdgeTable hold what else the file says of each, or are nil.
	NodeTable, EdgeTable *Table
}

// An Edge joins two nodes.
type Edge struct {
	From, To int32
	Weight   float64
}

// Facts implements [Data].
func (g *Graph) Facts() []Fact {
	return []Fact{{"nodes", g.Nodes}, {"edges", len(g.Edges)}, {"directed", g.Directed}}
}

// AsGraph returns g. Data that can also be read as a graph has this method.
func (g *Graph) AsGraph() (*Graph, error) { return g, nil }
