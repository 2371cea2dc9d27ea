package sheet

import (
	"fmt"
	"slices"
	"strings"

	"github.com/orrery/orrery/ir"
	"github.com/orrery/orrery/plugin"
)

// endNames are the pairs of names, in any case, for the columns of an edge's ends.
var endNames = [][2]string{{"source", "target"}, {"from", "to"}, {"source", "destination"}, {"src", "dst"}, {"node1", "node2"}}

func find(table *plugin.Table, name string) int {
	return slices.IndexFunc(table.Columns, func(c plugin.Column) bool { return strings.EqualFold(c.Name, name) })
}

func ends(table *plugin.Table) (from, to int, found bool) {
	for _, names := range endNames {
		if from, to = find(table, names[0]), find(table, names[1]); from >= 0 && to >= 0 {
			return from, to, true
		}
	}
	return 0, 0, false
}

func (s *sheet) namesEnds() bool {
	if s.headless {
		return false
	}
	_, _, found := ends(s.table)
	return found
}

// startsWithEdge reports whether the first row is evidently no header: it is
// numbers, or two names and a weight, or it names a node that a later row does.
func (s *sheet) startsWithEdge() bool {
	first := s.rows[0].cells
	if len(first) < 2 {
		return false
	}
	return s.headless || len(first) == 3 && isNumber(first[2]) && isNumber(first[0]) == isNumber(first[1]) ||
		slices.ContainsFunc(s.rows[1:], func(r row) bool {
			return r.cells[0] == first[1] || r.cells[1] == first[0] || (r.cells[0] == first[0]) != (r.cells[1] == first[1])
		})
}

// AsGraph reads the rows as undirected edges. Nodes are numbered as they first appear.
func (s *sheet) AsGraph() (*plugin.Graph, error) {
	if s.namesEnds() {
		return connect(s.table)
	}
	if !s.startsWithEdge() {
		return nil, fmt.Errorf("line %d: no columns are named source and target, or from and to: a list of edges needs such a header", s.rows[0].line)
	}
	names := make([]string, len(s.rows[0].cells))
	copy(names, []string{"source", "target", "weight"})
	table, err := tabulate(names, s.rows, s.delimiter)
	if err != nil {
		return nil, err
	}
	return connect(table)
}

func connect(table *plugin.Table) (*plugin.Graph, error) {
	from, to, _ := ends(table)
	weight := find(table, "weight")
	graph := &plugin.Graph{Edges: make([]plugin.Edge, len(table.Lines)), EdgeTable: &plugin.Table{Lines: table.Lines}}
	for i, column := range table.Columns {
		if i != from && i != to && i != weight {
			graph.EdgeTable.Columns = append(graph.EdgeTable.Columns, column)
		}
	}
	numbers := map[string]int32{}
	for i, line := range table.Lines {
		var pair [2]int32
		for side, column := range []int{from, to} {
			label := table.Columns[column].Texts[i]
			if label == "" {
				return nil, fmt.Errorf("line %d: the edge has no node under %q", line, table.Columns[column].Name)
			}
			if _, known := numbers[label]; !known {
				numbers[label], graph.Labels = int32(len(graph.Labels)), append(graph.Labels, label)
			}
			pair[side] = numbers[label]
		}
		graph.Edges[i] = plugin.Edge{From: pair[0], To: pair[1], Weight: 1}
		if weight >= 0 {
			value := table.Columns[weight].Values[i]
			if value.Type() != ir.IntType && value.Type() != ir.FloatType {
				return nil, fmt.Errorf("line %d: the weight must be a number, not %.40q", line, table.Columns[weight].Texts[i])
			}
			graph.Edges[i].Weight = value.Float()
		}
	}
	graph.Nodes = len(graph.Labels)
	return graph, nil
}
