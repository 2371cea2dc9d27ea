package graph_test

import (
	"math"
	"testing"

	"github.com/orrery/orrery/internal/modeltest"
	"github.com/orrery/orrery/ir"
	"github.com/orrery/orrery/plugin"
)

type adjacency []map[int32]bool

// simple returns the neighbours of each node, and fails on a loop or a repeated edge.
func simple(t *testing.T, g *plugin.Graph) adjacency {
	t.Helper()
	a := make(adjacency, g.Nodes)
	for i := range a {
		a[i] = map[int32]bool{}
	}
	for _, e := range g.Edges {
		if e.From == e.To || a[e.From][e.To] || e.Weight != 1 {
			t.Fatalf("the edge %v is a loop, a repeat or not of weight 1", e)
		}
		if a[e.From][e.To] = true; !g.Directed {
			a[e.To][e.From] = true
		}
	}
	return a
}

// hops lists the distance from node 0 to each node that it can reach.
func (a adjacency) hops() map[int32]int {
	hops := map[int32]int{0: 0}
	for queue := []int32{0}; len(queue) > 0; queue = queue[1:] {
		for next := range a[queue[0]] {
			if _, seen := hops[next]; !seen {
				hops[next], queue = hops[queue[0]]+1, append(queue, next)
			}
		}
	}
	return hops
}

func (a adjacency) shareOfDegree(degree int) (share float64) {
	for _, others := range a {
		if len(others) == degree {
			share++
		}
	}
	return share / float64(len(a))
}

// clustering is the share of two-edge paths whose ends are joined.
func (a adjacency) clustering() float64 {
	var paths, closed float64
	for _, others := range a {
		paths += float64(len(others) * (len(others) - 1))
		for b := range others {
			for c := range others {
				if a[b][c] {
					closed++
				}
			}
		}
	}
	return closed / paths
}

// Old runs replay only while these hold.
func TestGeneratorsKeepTheirEdgesAndTheirOrder(t *testing.T) {
	for _, c := range []struct {
		source   plugin.Call
		directed bool
		want     string
	}{
		{call("lattice", 3, 2), false, "0-1 0-3 1-2 1-4 2-5 3-4 4-5"},
		{call("lattice", 3, 1), true, "0-1 1-0 1-2 2-1"},
		{call("maze", 4, 3, 0.25), false, "0-1 0-4 1-2 1-5 2-3 2-6 3-7 5-9 6-7 6-10 8-9 9-10 10-11"},
		{call("erdos_renyi", 8, 0.3), false, "3-0 3-2 4-1 6-1 6-2 6-5 7-1 7-2 7-4"},
		{call("erdos_renyi", 6, 0.3), true, "0-4 1-0 1-3 3-1 3-2 4-0 4-2 4-3 5-0"},
		{call("watts_strogatz", 7, 4, 0.4), false, "0-1 0-3 1-2 1-4 2-3 2-6 3-4 3-5 4-5 4-0 5-6 5-0 6-0 6-4"},
		{call("barabasi_albert", 8, 2), false, "1-0 2-0 2-1 3-2 3-1 4-2 4-1 5-3 5-2 6-1 6-3 7-2 7-6"},
	} {
		if got := spell(mustBuild(t, c.source, ir.Bool(c.directed), 1)); got != c.want {
			t.Errorf("%v: got %q, want %q", c.source, got, c.want)
		}
		if c.source.Name != "lattice" && spell(mustBuild(t, c.source, ir.Bool(c.directed), 2)) == c.want {
			t.Errorf("%v ignores its seed", c.source)
		}
	}
}

func TestAMazeIsAConnectedPartOfItsLattice(t *testing.T) {
	for seed := range 300 {
		w, h, walls := 1+seed%13, 1+seed%7, float64(seed%11)/10
		whole, maze := mustBuild(t, call("lattice", w, h), none, 1), mustBuild(t, call("maze", w, h, walls), none, uint64(seed))
		all := float64(len(whole.Edges))
		if want := max(float64(w*h-1), all*(1-walls)); math.Abs(float64(len(maze.Edges))-want) > 0.501 || len(simple(t, maze).hops()) != w*h {
			t.Fatalf("maze(%d, %d, %v) is in pieces, or has %d edges for %v", w, h, walls, len(maze.Edges), want)
		}
		lattice := simple(t, whole)
		for node, hops := range lattice.hops() {
			if hops != int(node)%w+int(node)/w {
				t.Fatalf("node %d of lattice(%d, %d) is %d hops from the corner", node, w, h, hops)
			}
		}
		for _, e := range maze.Edges {
			if !lattice[e.From][e.To] {
				t.Fatalf("maze(%d, %d, %v) has the edge %v", w, h, walls, e)
			}
		}
	}
}

func TestErdosRenyiJoinsEveryPairEquallyOften(t *testing.T) {
	const n, seeds = 5, 10000
	for directed, pairs := range map[bool]int{false: 10, true: 20} {
		joined := map[plugin.Edge]float64{}
		for seed := range uint64(seeds) {
			for _, e := range mustBuild(t, call("erdos_renyi", n, 0.4), ir.Bool(directed), seed).Edges {
				joined[e]++
			}
		}
		for _, times := range joined {
			modeltest.Near(t, "the chance of an edge", times/seeds, 0.4, 0.05)
		}
		full := mustBuild(t, call("erdos_renyi", n, 1), ir.Bool(directed), 1)
		if simple(t, full); len(joined) != pairs || len(full.Edges) != pairs {
			t.Errorf("%d pairs were ever joined, and %d are at p = 1, want %d", len(joined), len(full.Edges), pairs)
		}
	}
}

func TestErdosRenyiHasPoissonDegrees(t *testing.T) {
	const n = 100000
	a := simple(t, mustBuild(t, call("erdos_renyi", n, 2.0/n), none, 1))
	for degree, want := range []float64{0.13534, 0.27067, 0.27067, 0.18045} {
		modeltest.Near(t, "the share of a degree", a.shareOfDegree(degree), want, 0.03)
	}
}

// Visiting each of these pairs would take a day.
func TestErdosRenyiSkipsThePairsThatItDoesNotJoin(t *testing.T) {
	for p, want := range map[float64]float64{0: 0, 1e-300: 0, 1e-9: 50000} {
		modeltest.Near(t, "the number of edges", float64(len(mustBuild(t, call("erdos_renyi", 10000000, p), none, 1).Edges)), want, 0.02)
	}
}

// The clustering is 3(k - 2) / 4(k - 1) · (1 - p)³ (Barrat and Weigt, 2000).
func TestWattsStrogatzHasItsKnownClustering(t *testing.T) {
	for _, p := range []float64{0, 0.05, 0.2} {
		g := mustBuild(t, call("watts_strogatz", 5000, 10, p), none, 1)
		modeltest.Near(t, "the number of edges", float64(len(g.Edges)), 25000, 0)
		modeltest.Near(t, "the clustering", simple(t, g).clustering(), 2.0/3*(1-p)*(1-p)*(1-p), 0.03)
	}
}

func TestCrowdedGraphsHaveNoLoopAndNoRepeatedEdge(t *testing.T) {
	for seed := range 400 {
		n := 2 + seed%9
		simple(t, mustBuild(t, call("watts_strogatz", n, seed/9%n&^1, 1), none, uint64(seed)))
		simple(t, mustBuild(t, call("barabasi_albert", n, 1+seed/9%(n-1)), ir.Bool(seed%2 == 0), uint64(seed)))
	}
}

// The share of degree k is 2m(m + 1) / k(k + 1)(k + 2) (Bollobás and others, 2001).
func TestBarabasiAlbertHasItsKnownDegrees(t *testing.T) {
	const n = 100000
	g := mustBuild(t, call("barabasi_albert", n, 2), none, 1)
	a := simple(t, g)
	if len(g.Edges) != 2*n-3 || len(a.hops()) != n {
		t.Errorf("%d edges join %d nodes", len(g.Edges), len(a.hops()))
	}
	for k := 2; k <= 5; k++ {
		modeltest.Near(t, "the share of a degree", a.shareOfDegree(k), 12/float64(k*(k+1)*(k+2)), 0.03)
	}
}
