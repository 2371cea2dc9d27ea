package graphs_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/orrery/orrery"
	"github.com/orrery/orrery/internal/modeltest"
	"github.com/orrery/orrery/plugin"
)

func arcs(edges []plugin.Edge, directed bool) (all []plugin.Edge) {
	for _, e := range edges {
		if all = append(all, e); !directed {
			all = append(all, plugin.Edge{From: e.To, To: e.From, Weight: e.Weight})
		}
	}
	return all
}

// dijkstra is the O(V²) one, on a matrix.
func dijkstra(n int, arcs []plugin.Edge, source int) []float64 {
	dist, weight := slices.Repeat([]float64{math.Inf(1)}, n), slices.Repeat([]float64{math.Inf(1)}, n*n)
	for _, a := range arcs {
		at := int(a.From)*n + int(a.To)
		weight[at] = min(weight[at], a.Weight)
	}
	dist[source] = 0
	done := make([]bool, n)
	for range n {
		nearest := slices.Index(done, false)
		for node := range n {
			if !done[node] && dist[node] < dist[nearest] {
				nearest = node
			}
		}
		done[nearest] = true
		for node := range n {
			dist[node] = min(dist[node], dist[nearest]+weight[nearest*n+node])
		}
	}
	return dist
}

// breadthFirst returns the hops to each node, and the order of its visits.
func breadthFirst(n int, arcs []plugin.Edge, source int) (hops []float64, queue []int) {
	hops, queue = slices.Repeat([]float64{math.Inf(1)}, n), []int{source}
	hops[source] = 0
	for head := 0; head < len(queue); head++ {
		for _, a := range arcs {
			if int(a.From) == queue[head] && math.IsInf(hops[a.To], 1) {
				hops[a.To], queue = hops[a.From]+1, append(queue, int(a.To))
			}
		}
	}
	return hops, queue
}

// finish runs a model to its end.
func finish(t *testing.T, model *orrery.Model, options orrery.Options) *orrery.Sim {
	t.Helper()
	sim, err := model.Start(t.Context(), options)
	if err == nil {
		err = sim.Run(t.Context(), forever)
	}
	if err != nil {
		t.Fatal(err)
	}
	return sim
}

func TestDijkstraEqualsThePlainOneOnRandomGraphs(t *testing.T) {
	source, err := os.ReadFile("testdata/shortest_paths.star")
	if err != nil {
		t.Fatal(err)
	}
	for seed := range 40 {
		random := rand.New(rand.NewPCG(uint64(seed), 0))
		n, directed := 2+random.IntN(40), seed%2
		var edges []plugin.Edge
		var listed strings.Builder
		add := func(from, to int) {
			weight := max(0, random.Float64()*12-3)
			edges = append(edges, plugin.Edge{From: int32(from), To: int32(to), Weight: weight})
			fmt.Fprintf(&listed, `("%d", "%d", %.17e),`, from, to, weight)
		}
		for node := range n {
			add(node, node) // so that each has its label for an id
		}
		for range random.IntN(4 * n) {
			from, to := random.IntN(n), random.IntN(n)
			for range 1 + random.IntN(2) {
				add(from, to)
			}
		}
		graph := fmt.Sprintf("[%s], directed = %d == 1", &listed, directed)
		model := modeltest.Compile(t, strings.Replace(string(source), `input("graph")`, graph, 1))
		for _, backend := range backends {
			sim, got := finish(t, model, orrery.Options{Backend: backend}), make([]float64, n)
			sim.Kind("towns").Fields()[0].Numbers(got, 0)
			if want := dijkstra(n, arcs(edges, directed == 1), 1); !slices.Equal(got, want) {
				t.Errorf("seed %d: got %v, want %v", seed, got, want)
			}
			sim.Close()
		}
	}
}

// The maze of these tests, and the states of its rooms.
const (
	size, entrance, exit = 16, 8*16 + 2, 8*16 + 13
	settled, onPath      = 2, 3
)

func TestBreadthFirstSearchVisitsRoomsInTheOrderOfAPlainQueue(t *testing.T) {
	model := modeltest.Load(t, "bfs")
	for seed := range uint64(10) {
		run := modeltest.Start(t, model, seed, params{"size": size, "walls": float64(seed) / 18})
		hops, queue := breadthFirst(size*size, arcs(run.Kind("rooms").Edges(), false), entrance)
		for i, room := range queue[:slices.Index(queue, exit)+1] {
			run.Advance(1)
			if run.Field("rooms", "state")[room] < settled || run.Number("settled") != float64(i+1) || run.Field("rooms", "hops")[room] != hops[room] {
				t.Fatalf("seed %d: step %d did not settle room %d at %v hops", seed, i+1, room, hops[room])
			}
		}
		if run.Stopped() != "stop" || run.Number("hops") != hops[exit] || run.Number("cost") != pathCost(t, run) {
			t.Errorf("seed %d: stopped by %q with %v", seed, run.Stopped(), run.Metrics())
		}
	}
}

// pathCost adds up the passages of the marked path, from the exit back.
func pathCost(t *testing.T, run *modeltest.Run) (cost float64) {
	t.Helper()
	passages, previous, state := arcs(run.Kind("rooms").Edges(), false), run.Field("rooms", "previous"), run.Field("rooms", "state")
	for room := int32(exit); room != entrance; room = int32(previous[room]) {
		i := slices.IndexFunc(passages, func(e plugin.Edge) bool { return e.From == room && e.To == int32(previous[room]) })
		if i < 0 || state[room] != onPath {
			t.Fatalf("the path breaks at room %d", room)
		}
		cost += passages[i].Weight
	}
	return cost
}

func TestInOneMazeAStarFindsDijkstrasCostAndSettlesFewer(t *testing.T) {
	models := []*orrery.Model{modeltest.Load(t, "bfs"), modeltest.Load(t, "dijkstra"), modeltest.Load(t, "astar")}
	for seed := range uint64(20) {
		var runs []*modeltest.Run
		for _, model := range models {
			runs = append(runs, modeltest.Start(t, model, seed, params{"size": size}).Advance(forever))
		}
		maze := runs[0].Kind("rooms").Edges()
		want := dijkstra(size*size, arcs(maze, false), entrance)[exit]
		for _, run := range runs[1:] {
			if !slices.Equal(run.Kind("rooms").Edges(), maze) {
				t.Fatalf("seed %d: the mazes differ", seed)
			}
			modeltest.Near(t, "the cost", run.Number("cost"), want, 0)
			modeltest.Near(t, "the cost of the path", pathCost(t, run), want, 0)
		}
		if blind, guided := runs[1].Number("settled"), runs[2].Number("settled"); guided >= blind {
			t.Errorf("seed %d: A* settled %v rooms, and Dijkstra %v", seed, guided, blind)
		}
	}
}
