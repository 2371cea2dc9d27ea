package graph

import (
	"math"

	"github.com/orrery/orrery/plugin"
)

// lattice joins each node to the next in its row, and then to the one below.
func lattice(o *order) []plugin.Edge {
	w, h := o.whole("w", 1), o.whole("h", 1)
	nodes := float64(float64(w) * float64(h))
	edges := o.reserve(nodes, nodes-float64(w)+nodes-float64(h))
	if edges == nil {
		return nil
	}
	for y := range h {
		for x := range w {
			node := y*w + x
			if x+1 < w {
				edges = append(edges, join(node, node+1))
			}
			if y+1 < h {
				edges = append(edges, join(node, node+w))
			}
		}
	}
	return edges
}

// maze takes a share of the edges out of a lattice, but never those of one
// random spanning tree (Kruskal's). So from a half up, only the tree is left.
func maze(o *order) []plugin.Edge {
	walls := o.share("walls")
	edges := lattice(o)
	if edges == nil {
		return nil
	}
	shuffled := make([]int32, len(edges))
	for i := range shuffled {
		j := o.below(i + 1)
		shuffled[i], shuffled[j] = shuffled[j], int32(i)
	}
	loops := len(edges) - (o.nodes - 1) - int(math.Round(walls*float64(len(edges))))
	regions, open := newRegions(o.nodes), make([]bool, len(edges))
	for _, i := range shuffled {
		if open[i] = regions.merge(edges[i].From, edges[i].To); !open[i] && loops > 0 {
			open[i] = true
			loops--
		}
	}
	kept := edges[:0]
	for i, edge := range edges {
		if open[i] {
			kept = append(kept, edge)
		}
	}
	return kept
}

// regions holds for each node another of its region, or at the root, minus the
// region's size.
type regions []int32

func newRegions(nodes int) regions {
	r := make(regions, nodes)
	for i := range r {
		r[i] = -1
	}
	return r
}

func (r regions) root(node int32) int32 {
	for r[node] >= 0 {
		node = r[node]
	}
	return node
}

// merge joins the regions of two nodes, and reports whether they were apart.
func (r regions) merge(a, b int32) bool {
	if a, b = r.root(a), r.root(b); a == b {
		return false
	}
	if r[a] > r[b] {
		a, b = b, a
	}
	r[a], r[b] = r[a]+r[b], a
	return true
}
