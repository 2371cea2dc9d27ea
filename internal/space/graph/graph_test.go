package graph_test

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/orrery/orrery/exact"
	"github.com/orrery/orrery/internal/space/graph"
	"github.com/orrery/orrery/ir"
	"github.com/orrery/orrery/plugin"
)

// list turns Go's literals into options.
func list(items ...any) []any {
	for i, item := range items {
		switch item := item.(type) {
		case int:
			items[i] = ir.Int(int64(item))
		case float64:
			items[i] = ir.Float(item)
		case string:
			items[i] = ir.Text(item)
		}
	}
	return items
}

func call(name string, args ...any) plugin.Call { return plugin.Call{Name: name, Args: list(args...)} }

var none ir.Value

func build(source any, directed ir.Value, seed uint64) (plugin.Space, error) {
	return graph.Plugin().Spaces[0].New(plugin.Options{
		Values: map[string]any{"source": source, "directed": directed}, Luck: exact.At(seed, 0), Memory: 1 << 28,
	})
}

func mustBuild(t testing.TB, source any, directed ir.Value, seed uint64) *plugin.Graph {
	t.Helper()
	space, err := build(source, directed, seed)
	if err != nil {
		t.Fatal(err)
	}
	g := space.(plugin.Network).Graph()
	if space.Sites() != g.Nodes {
		t.Fatalf("%d sites for %d nodes", space.Sites(), g.Nodes)
	}
	return g
}

func spell(g *plugin.Graph) string {
	var pairs []string
	for _, e := range g.Edges {
		pairs = append(pairs, fmt.Sprintf("%d-%d", e.From, e.To))
	}
	return strings.Join(pairs, " ")
}

func TestIntegersAreIdsUnlessSomeNodeIsText(t *testing.T) {
	got := mustBuild(t, list(list(3, 1), list(1, 1, 2.5), list(3, 1, 0)), none, 1)
	want := &plugin.Graph{Nodes: 4, Edges: []plugin.Edge{{From: 3, To: 1, Weight: 1}, {From: 1, To: 1, Weight: 2.5}, {From: 3, To: 1}}}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	got = mustBuild(t, list(list(1<<40, "b"), list("a", "b"), list("a", 1<<40)), ir.Bool(true), 1)
	if got.Nodes != 3 || !got.Directed || fmt.Sprint(got.Labels) != "[1099511627776 b a]" || spell(got) != "0-1 2-1 2-0" {
		t.Errorf("got %v", got)
	}
}

func TestAFileDecidesOnDirectionUnlessTheModelDoes(t *testing.T) {
	for _, inFile := range []bool{false, true} {
		file := &plugin.Graph{Nodes: 2, Directed: inFile}
		for directed, want := range map[ir.Value]bool{none: inFile, ir.Bool(false): false, ir.Bool(true): true} {
			if got := mustBuild(t, file, directed, 1).Directed; got != want || file.Directed != inFile {
				t.Errorf("%v in the file and %v in the model gave %v, and left the file %v", inFile, directed, got, file.Directed)
			}
		}
	}
}

func TestBadSourcesAreRefusedWithTheirCause(t *testing.T) {
	for want, source := range map[string]any{
		"the list of edges is empty":           list(),
		"edge 2 of the list: write it as":      list(list(0, 1), list(0)),
		"edge 1 of the list: write it as":      list(0, 1),
		"an integer from 0, not -1":            list(list(0, -1)),
		"an integer from 0, not 1.5":           list(list(1.5, 0)),
		"the weight must be a number":          list(list(0, 1, math.NaN())),
		`a number, not "far"`:                  list(list(0, 1, "far")),
		"the input has no nodes":               &plugin.Graph{},
		"the input is not a graph":             &plugin.Raster{},
		"the source must be":                   ir.Int(3),
		"ring is not a generator":              call("ring", 3),
		"lattice(w, h) takes 2 arguments":      call("lattice", 3),
		"lattice(w, h): h must be from 1":      call("lattice", 3, 0),
		"w must be a whole number":             call("maze", 2.5, 3, 0.1),
		"walls must be from 0 to 1, not 30":    call("maze", 3, 3, 30),
		"p must be from 0 to 1, not -0.1":      call("erdos_renyi", 3, -0.1),
		"even and less than n, but k is 3":     call("watts_strogatz", 9, 3, 0.1),
		"even and less than n, but k is 4":     call("watts_strogatz", 4, 4, 0.1),
		"m must be less than n, but m is 1000": call("barabasi_albert", 3, 1000),
	} {
		if _, err := build(source, none, 1); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestHugeGraphsAreRefusedBeforeTheyAreMade(t *testing.T) {
	const most = math.MaxInt32
	for _, source := range []any{
		call("lattice", most, most), call("maze", 5000, 5000, 0.5), call("erdos_renyi", most, 0), call("erdos_renyi", 1000000, 0.5),
		call("watts_strogatz", most, most-1, 0.5), call("barabasi_albert", most, most-1),
		list(list(0, math.MaxInt64)), &plugin.Graph{Nodes: most},
	} {
		_, err := build(source, none, 1)
		if tooBig := new(plugin.TooBig); !errors.As(err, &tooBig) || tooBig.Bytes <= tooBig.Limit {
			t.Errorf("%v: got %v", source, err)
		}
	}
}

func BenchmarkAMillionNodeLattice(b *testing.B) {
	for b.Loop() {
		mustBuild(b, call("lattice", 1000, 1000), none, 1)
	}
}
