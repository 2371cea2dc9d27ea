package graph_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/orrery/orrery"
	"github.com/orrery/orrery/internal/modeltest"
)

const nodes, ticks = 12, 150

// editing makes one edit a tick, and then has each node note all that it can see.
const editing = `
net = graph([(0, 11, 1), (3, 3, 2), (0, 11, 3)], directed = param("directed", False), toll = 7)
nodes = cells("nodes", net, listing = 0, first = array(12, 0.0), near = array(4, 0), guests = array(4, 0))
walkers = agents("walkers", net, count = 9)

def edit(me):
    if me.id != FROM[tick() - 1]:
        return
    verb, other = VERBS[tick() - 1], nodes[TO[tick() - 1]]
    if verb == 0:
        link(me, other, weight = tick())
    elif verb == 1:
        if me.edge_to(other) != None:
            remove(me.edge_to(other))
    elif verb == 2:
        for e in me.edges():
            remove(e)

def charge():
    if VERBS[tick() - 1] == 3:
        for e in nodes[FROM[tick() - 1]].edges():
            e.toll += 1
            e.weight += 2

def look(me):
    me.listing = 0
    for e in me.edges():
        me.listing = (me.listing * 31 + e.to.id * 10000 + e.toll * 300 + int(e.weight)) % 1000003
    for other in nodes:
        e = me.edge_to(other)
        me.first[other.id] = -1.0 if e == None else e.weight
    for hops in range(4):
        me.near[hops] = sum([1 << other.id for other in me.neighbors(hops)])
        me.guests[hops] = sum([1 << walker.id for walker in me.neighbors(hops, of = walkers)])

def walk(me):
    e = pick(me.cell.edges())
    if e != None:
        me.move_to(e.to)

rule(nodes, edit, order = ORDER)
rule(charge)
rule(walkers, walk)
rule(nodes, look)
`

type plainEdge struct{ from, to, weight, toll int }

// A plainGraph is a list of edges, searched from end to end.
type plainGraph struct {
	edges    []*plainEdge
	directed bool
}

func (g *plainGraph) leaving(node int) (edges []*plainEdge, ends []int) {
	for _, e := range g.edges {
		if e.from == node || e.to == node && !g.directed {
			edges, ends = append(edges, e), append(ends, e.from+e.to-node)
		}
	}
	return edges, ends
}

func (g *plainGraph) edit(verb, from, to, tick int) {
	edges, ends := g.leaving(from)
	switch first := slices.Index(ends, to); {
	case verb == 0:
		g.edges = append(g.edges, &plainEdge{from, to, tick, 7})
	case verb == 1 && first >= 0:
		g.edges = slices.DeleteFunc(g.edges, func(e *plainEdge) bool { return e == edges[first] })
	case verb == 2:
		g.edges = slices.DeleteFunc(g.edges, func(e *plainEdge) bool { return slices.Contains(edges, e) })
	case verb == 3:
		for _, e := range edges {
			e.toll, e.weight = e.toll+1, e.weight+2
		}
	}
}

// within returns a bit for each node at most so many hops away.
func (g *plainGraph) within(node, hops int) int {
	set := 1 << node
	if hops > 0 {
		_, ends := g.leaving(node)
		for _, end := range ends {
			set |= g.within(end, hops-1)
		}
	}
	return set
}

// look returns the fields that a node should have.
func (g *plainGraph) look(node int, walkers []int) map[string]int {
	fields := map[string]int{}
	edges, ends := g.leaving(node)
	listing := 0
	for i, e := range edges {
		listing = (listing*31 + ends[i]*10000 + e.toll*300 + e.weight) % 1000003
	}
	fields["listing"] = listing
	for other := range nodes {
		weight := -1
		if i := slices.Index(ends, other); i >= 0 {
			weight = edges[i].weight
		}
		fields[fmt.Sprintf("first[%d]", other)] = weight
	}
	for hops := range 4 {
		near, guests := g.within(node, hops), 0
		for id, site := range walkers {
			guests |= near >> site & 1 << id
		}
		fields[fmt.Sprintf("near[%d]", hops)], fields[fmt.Sprintf("guests[%d]", hops)] = near&^(1<<node), guests
	}
	return fields
}

func (g *plainGraph) compare(t *testing.T, sim *orrery.Sim) {
	t.Helper()
	var walkers []int
	for i, kind := 0, sim.Kind("walkers"); i < kind.Len(); i++ {
		walkers = append(walkers, kind.Site(i))
	}
	kind := sim.Kind("nodes")
	if got := len(kind.Edges()); got != len(g.edges) {
		t.Fatalf("step %d: %d edges, want %d", sim.Steps(), got, len(g.edges))
	}
	fields := kind.Fields()
	for node := range nodes {
		want := g.look(node, walkers)
		for _, field := range fields {
			if got := field.Value(node).Float(); got != float64(want[field.Name]) {
				t.Fatalf("step %d: %s of node %d is %v, want %d", sim.Steps(), field.Name, node, got, want[field.Name])
			}
		}
	}
}

func TestEdgesThatChangeMatchAPlainList(t *testing.T) {
	for seed, order := range []string{"sync", "fixed", "sync", "random"} {
		random := rand.New(rand.NewPCG(uint64(seed), 0))
		var verbs, from, to []int
		for range ticks {
			verbs = append(verbs, []int{0, 0, 0, 0, 1, 1, 1, 2, 3}[random.IntN(9)])
			from, to = append(from, random.IntN(nodes)), append(to, random.IntN(nodes))
		}
		lists := strings.ReplaceAll(fmt.Sprintf("VERBS=%v\nFROM=%v\nTO=%v\nORDER=%q", verbs, from, to, order), " ", ",")
		model := modeltest.Compile(t, lists+editing)
		for _, directed := range []bool{false, true} {
			params := modeltest.Params{"directed": directed}
			for _, backend := range []orrery.Backend{orrery.Reference, orrery.Compiled} {
				sim, err := model.Start(t.Context(), orrery.Options{Params: params, Backend: backend})
				if err != nil {
					t.Fatal(err)
				}
				t.Cleanup(sim.Close)
				plain := plainGraph{[]*plainEdge{{0, 11, 1, 7}, {3, 3, 2, 7}, {0, 11, 3, 7}}, directed}
				for i := range ticks {
					if err := sim.Step(t.Context()); err != nil {
						t.Fatal(err)
					}
					plain.edit(verbs[i], from[i], to[i], i+1)
					plain.compare(t, sim)
				}
			}
			modeltest.Agree(t, model, params, ticks)
		}
	}
}

func TestOnlyLatticesAndMazesHavePlaces(t *testing.T) {
	const measuring = `
metric("far", lambda: distance(nodes[0], nodes.at(4, 3)))
metric("place", lambda: 10 * nodes[13].x + nodes[13].y)`
	for _, source := range []string{"lattice(5, 4)", "maze(5, 4, 0.3)"} {
		run := modeltest.Start(t, modeltest.Compile(t, `nodes = cells("nodes", graph(`+source+"))"+measuring), 1, nil)
		modeltest.Near(t, "the distance", run.Number("far"), 5, 0)
		modeltest.Near(t, "the place", run.Number("place"), 32, 0)
	}
	_, err := orrery.Compile("test.star", []byte(`nodes = cells("nodes", graph(erdos_renyi(20, 0.1)))`+measuring))
	if err == nil || !strings.Contains(err.Error(), "unsupported-query") {
		t.Errorf("got %v", err)
	}
}
