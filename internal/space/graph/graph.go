// Package graph is the space whose sites are nodes joined by edges. They come
// from a file, from a list in the model, or from a generator that draws on the
// run's seed. The order of the edges is part of a run's result, and never changes.
//
// It uses nothing but package plugin, as any other space would.
package graph

import (
	"errors"
	"fmt"

	"github.com/orrery/orrery/ir"
	"github.com/orrery/orrery/plugin"
)

// Plugin registers the space "graph".
func Plugin() plugin.Plugin {
	return plugin.Plugin{Spaces: []plugin.SpaceType{
		{Name: "graph", Options: []string{"source", "directed"}, Traits: traits, New: newGraph},
	}}
}

func traits(declared ir.Space) plugin.Traits {
	for _, option := range declared.Options {
		e := option.Value
		if option.Name == "source" && e != nil && e.Op == ir.OpCall && len(e.Args) > 0 && generators[e.Args[0].Name].flat {
			return plugin.Traits{Edges: true, Axes: 2}
		}
	}
	return plugin.Traits{Edges: true}
}

type network struct{ graph *plugin.Graph }

// Sites implements [plugin.Space].
func (n network) Sites() int { return n.graph.Nodes }

// Graph implements [plugin.Network].
func (n network) Graph() *plugin.Graph { return n.graph }

// A flat network has its nodes in rows, as a grid has its sites.
type flat struct {
	network
	w, h int
}

// Frame implements [plugin.Framed].
func (f flat) Frame() plugin.Frame {
	return plugin.Frame{Count: [3]int{f.w, f.h, 1}, Size: [3]float64{float64(f.w), float64(f.h), 1}, Pitch: 1}
}

type graphFile interface{ AsGraph() (*plugin.Graph, error) }

func newGraph(o plugin.Options) (plugin.Space, error) {
	directed, err := o.Bool("directed")
	if err != nil {
		return nil, err
	}
	switch source := o.Values["source"].(type) {
	case plugin.Call:
		return generate(source, directed, o)
	case []any:
		return fromList(source, directed, o.Memory)
	case graphFile:
		read, err := source.AsGraph()
		if err != nil {
			return nil, err
		}
		if read.Nodes == 0 {
			return nil, errors.New("the input has no nodes, and a graph needs at least one")
		}
		// Other runs share the input.
		graph := *read
		if o.Has("directed") {
			graph.Directed = directed
		}
		return network{&graph}, fits(float64(graph.Nodes), float64(len(graph.Edges)), o.Memory)
	case plugin.Data:
		return nil, errors.New("the input is not a graph: give it a DIMACS, TNTP or GraphML file, or a list of edges")
	}
	return nil, errors.New("the source must be an input, a list of edges, or a generator such as lattice(w, h)")
}

// The least that a node and an edge cost a run, and the most that a run can have.
// Whatever fits can be numbered in 31 bits.
const (
	nodeBytes = 4
	edgeBytes = 16
	mostBytes = 1 << 32
)

// fits refuses a graph that a run could not hold. Its sizes are floats so that
// working them out cannot overflow.
func fits(nodes, edges float64, memory int64) error {
	limit := min(memory, mostBytes)
	if bytes := float64(nodes*nodeBytes) + float64(edges*edgeBytes); bytes > float64(limit) {
		what := fmt.Sprintf("a graph of %.0f nodes and %.0f edges", nodes, edges)
		return &plugin.TooBig{What: what, Bytes: int64(min(bytes, 1<<62)), Limit: limit}
	}
	return nil
}
