package network

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/orrery/orrery/internal/format/sheet"
	"github.com/orrery/orrery/internal/load"
	"github.com/orrery/orrery/internal/testfiles"
	"github.com/orrery/orrery/plugin"
)

var registry = plugin.NewRegistry(Plugin(), sheet.Plugin())

func asGraph(file *load.File, err error) (*plugin.Graph, error) {
	if err != nil {
		return nil, err
	}
	return file.Data.(interface{ AsGraph() (*plugin.Graph, error) }).AsGraph()
}

// distances is Dijkstra's search with no heap.
func distances(g *plugin.Graph, source int) []float64 {
	out := make([][]plugin.Edge, g.Nodes)
	for _, e := range g.Edges {
		if out[e.From] = append(out[e.From], e); !g.Directed {
			out[e.To] = append(out[e.To], plugin.Edge{From: e.To, To: e.From, Weight: e.Weight})
		}
	}
	dist, settled := slices.Repeat([]float64{math.Inf(1)}, g.Nodes), make([]bool, g.Nodes)
	dist[source] = 0
	for {
		next, least := -1, math.Inf(1)
		for node, d := range dist {
			if d < least && !settled[node] {
				next, least = node, d
			}
		}
		if next < 0 {
			return slices.DeleteFunc(dist, func(d float64) bool { return math.IsInf(d, 1) })
		}
		settled[next] = true
		for _, e := range out[next] {
			dist[e.To] = min(dist[e.To], least+e.Weight)
		}
	}
}

// checkAnswers compares nodes, edges, directedness, and the count, sum and
// greatest of the distances from source.
func checkAnswers(t *testing.T, path, source, want string) {
	t.Helper()
	g, err := asGraph(load.ReadFile(registry, path))
	if err != nil {
		t.Fatal(err)
	}
	dist, sum := distances(g, slices.Index(g.Labels, source)), 0.0
	for _, d := range dist {
		sum += d
	}
	directed := map[bool]string{true: "yes", false: "no"}[g.Directed]
	if got := fmt.Sprintf("%d %d %s %d %.12g %.12g", g.Nodes, len(g.Edges), directed, len(dist), sum, slices.Max(dist)); got != want {
		t.Errorf("%s: got %s, want %s", path, got, want)
	}
}

func TestPublicGraphsHaveTheirPublishedDistances(t *testing.T) {
	for _, row := range testfiles.Rows(t, testfiles.Public(t, "graphs/expected.tsv")) {
		want := []string{row["nodes"], row["edges"], row["directed"], row["reachable"], row["dist_sum"], row["dist_max"]}
		checkAnswers(t, testfiles.Public(t, "graphs/"+row["file"]), row["source"], strings.Join(want, " "))
	}
}

func TestParallelArcsAndArcsOfNoWeightAreKept(t *testing.T) {
	checkAnswers(t, "testdata/parallel.gr", "1", "2 3 yes 2 4 4")
	checkAnswers(t, "testdata/zero_weight.gr", "1", "3 3 yes 3 2 2")
}

func describe(g *plugin.Graph) string {
	s := fmt.Sprint(g.Labels, g.Edges, g.Directed)
	for _, table := range []*plugin.Table{g.NodeTable, g.EdgeTable} {
		if table != nil {
			for _, c := range table.Columns {
				s += fmt.Sprint(" ", c.Name, c.Values)
			}
		}
	}
	return s
}

const (
	metadata = "<NUMBER OF NODES> 2\n<NUMBER OF LINKS> 1\n<END OF METADATA>\n"
	twoNodes = "<graphml><graph>\n<node id='a'/><node id='b'/>\n"
	ending   = "</graph></graphml>"
)

func TestEachFormatIsKnownByItsContent(t *testing.T) {
	for content, want := range map[string]string{
		"\uFEFFc hi\r\n\r\np sp 3 1\r\n a\t2 1 1.5 ":                          "[1 2 3] [{1 0 1.5}] true",
		metadata + "~ any words\n1 2 9 8 7;\n":                                "[1 2] [{0 1 7}] true init_node[1] term_node[2] capacity[9] length[8] free_flow_time[7]",
		metadata + "~ init_node term_node free_flow_time toll ;\n1 2 3 4 ;\n": "[1 2] [{0 1 3}] true init_node[1] term_node[2] free_flow_time[3] toll[4]",
		"# Nodes: 3\n10\t9\n9 5000000000\n":                                   "[9 10 5000000000] [{1 0 1} {0 2 1}] true",
		"0.0 1.0e+00 2.5\n":                                                   "[0 1] [{0 1 2.5}] true weight[2.5]",
		"# FromNodeId ToNodeId Sign\n0 1 -1\n":                                "[0 1] [{0 1 1}] true Sign[-1]",
		twoNodes + "<edge source='a' target='b' directed='true'/>" + ending:   "[a b] [{0 1 1}] true",
		`<?xml version="1.0" encoding="ISO-8859-1"?><graphml>
		<key id="d0" for="node" attr.name="ill" attr.type="boolean"><default>false</default></key>
		<key id="d1" for="edge" attr.name="weight" attr.type="long"><default>4</default></key>
		<key id="d2" for="edge" attr.name="weight" attr.type="double"/><key id="note"/>
		<graph edgedefault="directed"><data key="note">of the graph</data>
		<edge source="b" target="café"><data key="d2"> 0.5 </data></edge>
		<node id="café"><graph><node id="b"><data key="note">x &amp; y<shape><node/></shape></data></node></graph><data key="d0">True</data></node>
		<edge source="b" target="b"/>` + ending: `[café b] [{1 0 0.5} {1 1 4}] true ill[True False] note[None "x & y"] weight[0.5 4] note[None None]`,
	} {
		if g, err := asGraph(load.ParseFile(registry, "nameless", []byte(content))); err != nil {
			t.Errorf("%q: %v", content, err)
		} else if got := describe(g); got != want {
			t.Errorf("%q: got %s", content, got)
		}
	}
}

func TestBadGraphsAreRefusedWithTheLine(t *testing.T) {
	const weight = "<graphml><key id='w' attr.name='weight' attr.type='double'/><graph><node id='a'/>\n<edge source='a' target='a'>"
	for _, c := range [][3]string{
		{"gr", " \n", "empty"},
		{"gr", "c only\n", "line 1: the file ends with no line"},
		{"gr", "a 1 2 3\n", "line 1: a DIMACS graph begins with"},
		{"gr", "p sp 2000000000 0\n", "line 1: a file of 18 bytes cannot describe"},
		{"gr", "p sp 2 2000000000000\na 1 2 3\n", "line 2: the file ends after 1 of its"},
		{"gr", "p sp 2 0\na 1 2 3\n", "line 2: this edge is one more"},
		{"gr", "p sp 2 1\na 1 3 3\n", `line 2: there is no node "3"`},
		{"gr", "p sp 2 1\na 0 1 3\n", `line 2: there is no node "0"`},
		{"gr", "p sp 2 1\na 1 2\n", "line 2: an arc is"},
		{"gr", "p sp 2 1\na 1 2 nan\n", "line 2: the weight must be a number"},
		{"gr", "p sp 2 1\np sp 2 1\n", "line 2: this is a second"},
		{"tntp", "<NUMBER OF ZONES> 2\nOrigin 1\n", "line 2: <NUMBER OF NODES> must come before"},
		{"tntp", metadata, "line 3: the file ends after 0 of its 1"},
		{"tntp", metadata + "1 2 3 ;\n", "line 4: the link has 3 values"},
		{"tntp", metadata + "1 2 x 4 5 ;\n", "line 4: capacity must be a number"},
		{"tntp", metadata + "1 9 3 4 5 ;\n", `line 4: there is no node "9"`},
		{"txt", "0 1\n2\n", "line 2: an edge is two node numbers"},
		{"txt", "0\t1\n2\tx\n", "line 2: an edge is two node numbers"},
		{"txt", "0 1\n1 2 3\n", "line 2: the edge has 3 values"},
		{"graphml", twoNodes, "line 3: the XML is damaged or cut short"},
		{"graphml", "<html/>", "line 1: the file ends with no <graph>"},
		{"graphml", twoNodes + "<edge source='a' target='c'/>" + ending, `line 3: there is no node "c"`},
		{"graphml", twoNodes + "<node id='a'/>" + ending, `line 3: the node "a" is on line 2 already`},
		{"graphml", twoNodes + "<node id='c'><data key='k'/></node>" + ending, "line 3: no <key> above"},
		{"graphml", twoNodes + "<hyperedge/>" + ending, "line 3: a hyperedge"},
		{"graphml", twoNodes + "</graph><graph>" + ending, "line 3: this is a second <graph>"},
		{"graphml", twoNodes + "<edge source='a' target='b'/><edge source='a' target='b' directed='1'/>" + ending, "line 3: the graph mixes"},
		{"graphml", weight + "<data key='w'>far</data></edge>" + ending, "line 2: weight is declared as double"},
		{"graphml", weight + "<data key='w'>NaN</data></edge>" + ending, "line 2: the weight must be a number"},
	} {
		if _, err := load.ParseFile(registry, "bad."+c[0], []byte(c[1])); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%q: got %v, want %s", c[1], err, c[2])
		}
	}
}
