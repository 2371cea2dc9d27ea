package network

import (
	"fmt"
	"strconv"

	"github.com/orrery/orrery/plugin"
)

// spareNodes is how many nodes a file may claim beyond one for each of its
// bytes. Nodes without edges take no room in a file, but do in memory.
const spareNodes = 1 << 20

// A counted graph is one whose header gives its size, with nodes numbered from 1.
type counted struct {
	bytes        int // of the file
	nodes, links int // as claimed; -1 until then
	edges        []plugin.Edge
}

func newCounted(s string) counted { return counted{bytes: len(s), nodes: -1, links: -1} }

func parseCount(what, field string) (int, error) {
	n, err := strconv.Atoi(field)
	if err != nil || n < 0 {
		return 0, fmt.Errorf("the number of %s must be a whole number, not %.40q", what, field)
	}
	return n, nil
}

func (c *counted) claimNodes(field string) (err error) {
	if c.nodes, err = parseCount("nodes", field); c.nodes > c.bytes+spareNodes {
		return fmt.Errorf("a file of %d bytes cannot describe %d nodes: it was cut short, or its header is wrong", c.bytes, c.nodes)
	}
	return err
}

func (c *counted) add(from, to, weight string) error {
	if len(c.edges) == c.links {
		return fmt.Errorf("this edge is one more than the %d that the header gives: correct the header", c.links)
	}
	var pair [2]int32
	for side, field := range [2]string{from, to} {
		n, err := strconv.Atoi(field)
		if err != nil || n < 1 || n > c.nodes {
			return fmt.Errorf("there is no node %.40q: the header gives nodes 1 to %d", field, c.nodes)
		}
		pair[side] = int32(n - 1)
	}
	w, err := parseWeight(weight)
	c.edges = append(c.edges, plugin.Edge{From: pair[0], To: pair[1], Weight: w})
	return err
}

func (c *counted) graph(lastLine int) (*plugin.Graph, error) {
	if len(c.edges) < c.links {
		return nil, fmt.Errorf("line %d: the file ends after %d of its %d edges: it was cut short, or its header is wrong", lastLine, len(c.edges), c.links)
	}
	labels := make([]string, c.nodes)
	for i := range labels {
		labels[i] = strconv.Itoa(i + 1)
	}
	return &plugin.Graph{Nodes: c.nodes, Labels: labels, Edges: c.edges, Directed: true}, nil
}
