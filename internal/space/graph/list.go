package graph

import (
	"errors"
	"fmt"
	"math"
	"strconv"

	"github.com/orrery/orrery/ir"
	"github.com/orrery/orrery/plugin"
)

// A listed edge is one as the model wrote it.
type listed struct {
	ends   [2]ir.Value
	weight float64
}

// fromList takes integers as the ids of nodes. If any node is text, all are
// labels instead, and ids follow the order of first mention.
func fromList(items []any, directed bool, memory int64) (plugin.Space, error) {
	if len(items) == 0 {
		return nil, errors.New("the list of edges is empty: for n nodes with no edges, use erdos_renyi(n, 0)")
	}
	edges := make([]listed, len(items))
	labelled, highest := false, int64(0)
	for i, item := range items {
		var err error
		if edges[i], err = readEdge(item); err != nil {
			return nil, fmt.Errorf("edge %d of the list: %w", i+1, err)
		}
		for _, end := range edges[i].ends {
			if end.Type() == ir.TextType {
				labelled = true
			} else {
				highest = max(highest, end.Int())
			}
		}
	}
	graph := &plugin.Graph{Directed: directed}
	id := func(node ir.Value) int32 { return int32(node.Int()) }
	if labelled {
		id, highest = labeller(graph), 0
	}
	if err := fits(float64(highest)+1, float64(len(edges)), memory); err != nil {
		return nil, err
	}
	for _, e := range edges {
		graph.Edges = append(graph.Edges, plugin.Edge{From: id(e.ends[0]), To: id(e.ends[1]), Weight: e.weight})
	}
	graph.Nodes = max(int(highest)+1, len(graph.Labels))
	return network{graph}, nil
}

func readEdge(item any) (listed, error) {
	parts, _ := item.([]any)
	if len(parts) != 2 && len(parts) != 3 {
		return listed{}, errors.New("write it as (from, to) or (from, to, weight)")
	}
	edge := listed{weight: 1}
	for i := range edge.ends {
		node, _ := parts[i].(ir.Value)
		if node.Type() != ir.TextType && (node.Type() != ir.IntType || node.Int() < 0) {
			return listed{}, fmt.Errorf("a node must be text or an integer from 0, not %s", node)
		}
		edge.ends[i] = node
	}
	if len(parts) == 3 {
		weight, _ := parts[2].(ir.Value)
		if weight.Type() != ir.IntType && weight.Type() != ir.FloatType || math.IsNaN(weight.Float()) {
			return listed{}, fmt.Errorf("the weight must be a number, not %s", weight)
		}
		edge.weight = weight.Float()
	}
	return edge, nil
}

// labeller returns a function that gives a node's id, and labels it if it is new.
func labeller(graph *plugin.Graph) func(ir.Value) int32 {
	ids := map[string]int32{}
	return func(node ir.Value) int32 {
		label := node.Text()
		if node.Type() == ir.IntType {
			label = strconv.FormatInt(node.Int(), 10)
		}
		id, known := ids[label]
		if !known {
			id = int32(len(graph.Labels))
			ids[label], graph.Labels = id, append(graph.Labels, label)
		}
		return id
	}
}
