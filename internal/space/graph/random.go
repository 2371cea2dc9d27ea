package graph

import (
	"fmt"

	"github.com/orrery/orrery/exact"
	"github.com/orrery/orrery/plugin"
)

// erdosRenyi joins each pair with chance p. It draws the gap to the next joined
// pair, so its time follows the edges and not the pairs (Batagelj and Brandes, 2005).
func erdosRenyi(o *order) []plugin.Edge {
	n, p := o.whole("n", 1), o.share("p")
	pairs := int64(n) * int64(n-1)
	if !o.directed {
		pairs /= 2
	}
	edges := o.reserve(float64(n), float64(p*float64(pairs)))
	if edges == nil || p == 0 {
		return edges
	}
	rate := p // of -log(1 - p), all that rounding leaves for a tiny p
	if p > 1e-8 {
		rate = -exact.Log(1 - p)
	}
	// Pairs are counted row by row; first is the number of the row's first.
	row, first := 0, int64(0)
	for pair := int64(0); ; pair++ {
		var gap float64
		gap, o.luck = o.luck.Exponential()
		if pair += int64(min(gap/rate, 1<<62)); pair >= pairs {
			return edges
		}
		for pair-first >= o.partners(row) {
			row, first = row+1, first+o.partners(row)
		}
		other := int(pair - first)
		if other >= row {
			other++
		}
		edges = append(edges, join(row, other))
	}
}

// partners counts the pairs in a node's row: it with each other node if pairs
// are ordered, and else with each earlier one.
func (o *order) partners(node int) int64 {
	if o.directed {
		return int64(o.nodes - 1)
	}
	return int64(node)
}

// rewiringTries bounds the search for a new end, which in a nearly complete
// graph may not exist. An edge that finds none stays as it was.
const rewiringTries = 64

// wattsStrogatz joins each node of a ring to its k nearest, and then gives each
// edge, with chance p, a random far end.
func wattsStrogatz(o *order) []plugin.Edge {
	n, k, p := o.whole("n", 1), o.whole("k", 0), o.share("p")
	if k%2 != 0 || k >= n {
		o.fail(fmt.Errorf("k must be even and less than n, but k is %d and n is %d", k, n))
	}
	reach := k / 2
	edges := o.reserve(float64(n), float64(float64(n)*float64(reach)))
	if edges == nil {
		return nil
	}
	for node := range n {
		for hop := 1; hop <= reach; hop++ {
			edges = append(edges, join(node, (node+hop)%n))
		}
	}
	// A node's own edges lie together, and an edge of the ring is still in its
	// place unless it has moved. So only the moved ones need a table.
	moved := map[[2]int]bool{}
	leads := func(from, to int) bool {
		hop := (to - from + n) % n
		return hop <= reach && int(edges[from*reach+hop-1].To) == to || moved[[2]int{from, to}]
	}
	for i, edge := range edges {
		if !o.chance(p) {
			continue
		}
		for range rewiringTries {
			if from, to := int(edge.From), o.below(n); to != from && !leads(from, to) && !leads(to, from) {
				edges[i], moved[[2]int{from, to}] = join(from, to), true
				break
			}
		}
	}
	return edges
}

// barabasiAlbert starts with m + 1 nodes, all joined. Each later node joins m
// earlier ones, picked in proportion to their degree.
func barabasiAlbert(o *order) []plugin.Edge {
	n, m := o.whole("n", 2), o.whole("m", 1)
	if m >= n {
		o.fail(fmt.Errorf("m must be less than n, but m is %d and n is %d", m, n))
	}
	edges := o.reserve(float64(n), float64(int64(m)*int64(n)-int64(m)*(int64(m)+1)/2))
	if edges == nil {
		return nil
	}
	for node := range m + 1 {
		for earlier := range node {
			edges = append(edges, join(node, earlier))
		}
	}
	pickedBy := make([]int32, n)
	for node := m + 1; node < n; node++ {
		// A node is the end of as many edges as its degree.
		for before := len(edges); len(edges) < before+m; {
			end := o.below(2 * before)
			picked := [2]int32{edges[end/2].From, edges[end/2].To}[end%2]
			if pickedBy[picked] != int32(node) {
				pickedBy[picked] = int32(node)
				edges = append(edges, join(node, int(picked)))
			}
		}
	}
	return edges
}
