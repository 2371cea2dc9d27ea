package sheet

import (
	"fmt"
	"strings"
	"testing"

	"github.com/orrery/orrery/plugin"
)

func graphOf(content string) (*plugin.Graph, error) {
	data, err := read([]byte(content))
	if err != nil {
		return nil, err
	}
	return data.(*sheet).AsGraph()
}

func TestEdgeListsAreReadWithOrWithoutAHeader(t *testing.T) {
	for content, want := range map[string]string{
		"Source,Target,Weight\na,b,2\nb,c,0.5\n": "[a b c] [{0 1 2} {1 2 0.5}] ",
		"km;TO;From\n7;b;a\n8,5;c;b\n":           "[a b c] [{0 1 1} {1 2 1}] km[7 8.5]",
		"a,b,2\nc,d,3\n":                         "[a b c d] [{0 1 2} {2 3 3}] ",
		"a,b\nb,c\n":                             "[a b c] [{0 1 1} {1 2 1}] ",
		"Zoe\u0301,b\nb,Zoé\n":                   "[Zoé b] [{0 1 1} {1 0 1}] ",
		"# roads\n7,7\n7,07\n":                   "[7 07] [{0 0 1} {0 1 1}] ",
		"1\t2\t3\t4\n":                           "[1 2] [{0 1 3}] column 4[4]",
	} {
		g, err := graphOf(content)
		if err != nil {
			t.Errorf("%q: %v", content, err)
		} else if got := fmt.Sprint(g.Labels, g.Edges, " ", values(g.EdgeTable)); got != want || g.Directed || g.Nodes != len(g.Labels) {
			t.Errorf("%q: got %s", content, got)
		}
	}
}

func TestBadEdgeListsAreRefusedWithTheLine(t *testing.T) {
	for content, want := range map[string]string{
		"from,to\na,b\nc,\n":     `line 3: the edge has no node under "to"`,
		"from,to,weight\na,b,\n": "line 2: the weight must be a number",
		"1,2,3\n2,3,far\n":       "line 2: the weight must be a number",
		"here,there\na,b\nb,c\n": "line 1: no columns are named source and target",
	} {
		if _, err := graphOf(content); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", content, err, want)
		}
	}
}

func TestOnlyAnEdgeListReportsNodesAndEdges(t *testing.T) {
	for content, want := range map[string]string{
		"name,age\na,1\n": "[{rows 1} {columns [name age]}]",
		"from,to\na,b\n":  "[{rows 1} {columns [from to]} {nodes 2} {edges 1} {directed false}]",
		"from,to\na,\n":   `[{rows 1} {columns [from to]} {not_a_graph line 2: the edge has no node under "to"}]`,
		"1,2\n2,3\n":      "[{nodes 3} {edges 2} {directed false}]",
	} {
		if data, err := read([]byte(content)); err != nil || fmt.Sprint(data.Facts()) != want {
			t.Errorf("%q: got %v, %v", content, data, err)
		}
	}
}
