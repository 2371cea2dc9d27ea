package graph

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/orrery/orrery/exact"
	"github.com/orrery/orrery/plugin"
)

// A generator lists edges of weight 1, with no loop and no pair of nodes twice.
type generator struct {
	args  []string
	edges func(*order) []plugin.Edge
	// flat says that the nodes lie in h rows of w.
	flat bool
	// arcs says that it draws each direction by itself in a directed graph. The
	// edges of the others become an arc each way.
	arcs bool
}

var generators = map[string]generator{
	"lattice":         {args: []string{"w", "h"}, edges: lattice, flat: true},
	"maze":            {args: []string{"w", "h", "walls"}, edges: maze, flat: true},
	"erdos_renyi":     {args: []string{"n", "p"}, edges: erdosRenyi, arcs: true},
	"watts_strogatz":  {args: []string{"n", "k", "p"}, edges: wattsStrogatz},
	"barabasi_albert": {args: []string{"n", "m"}, edges: barabasiAlbert},
}

// An order is one call of a generator. It keeps the first error, so that a
// generator can read all its arguments and then ask once whether to go on.
type order struct {
	args     plugin.Options
	luck     exact.Stream
	directed bool
	doubled  bool // each edge will become two arcs
	nodes    int
	err      error
}

func generate(call plugin.Call, directed bool, options plugin.Options) (plugin.Space, error) {
	g, ok := generators[call.Name]
	if !ok {
		return nil, fmt.Errorf("%s is not a generator: use one of %s", call.Name, strings.Join(slices.Sorted(maps.Keys(generators)), ", "))
	}
	signature := call.Name + "(" + strings.Join(g.args, ", ") + ")"
	if len(call.Args)+len(call.Named) != len(g.args) {
		return nil, fmt.Errorf("%s takes %d arguments", signature, len(g.args))
	}
	o := &order{luck: options.Luck, directed: directed, doubled: directed && !g.arcs}
	o.args = plugin.Options{Values: map[string]any{}, Memory: options.Memory}
	maps.Copy(o.args.Values, call.Named)
	for i, arg := range call.Args {
		o.args.Values[g.args[i]] = arg
	}
	edges := g.edges(o)
	if o.err != nil {
		return nil, fmt.Errorf("%s: %w", signature, o.err)
	}
	if o.doubled {
		edges = bothWays(edges)
	}
	made := network{&plugin.Graph{Nodes: o.nodes, Edges: edges, Directed: directed}}
	if g.flat {
		return flat{made, o.whole("w", 1), o.whole("h", 1)}, nil
	}
	return made, nil
}

func bothWays(edges []plugin.Edge) []plugin.Edge {
	arcs := make([]plugin.Edge, 0, 2*len(edges))
	for _, e := range edges {
		arcs = append(arcs, e, plugin.Edge{From: e.To, To: e.From, Weight: e.Weight})
	}
	return arcs
}

func join(from, to int) plugin.Edge { return plugin.Edge{From: int32(from), To: int32(to), Weight: 1} }

func (o *order) fail(err error) {
	if o.err == nil {
		o.err = err
	}
}

func (o *order) whole(name string, least int) int {
	n, err := o.args.Int(name, least)
	o.fail(err)
	return n
}

func (o *order) share(name string) float64 {
	p, err := o.args.Float(name)
	o.fail(err)
	if p < 0 || p > 1 {
		o.fail(fmt.Errorf("%s must be from 0 to 1, not %v", name, p))
	}
	return p
}

// reserve sets the number of nodes and returns room for the edges, or nil if
// the order has failed.
func (o *order) reserve(nodes, edges float64) []plugin.Edge {
	held := edges
	if o.doubled {
		held += edges
	}
	if o.fail(fits(nodes, held, o.args.Memory)); o.err != nil {
		return nil
	}
	o.nodes = int(nodes)
	return make([]plugin.Edge, 0, int(edges))
}

func (o *order) below(n int) int {
	var drawn int64
	drawn, o.luck = o.luck.Below(int64(n))
	return int(drawn)
}

func (o *order) chance(p float64) bool {
	var drawn float64
	drawn, o.luck = o.luck.Float()
	return drawn < p
}
