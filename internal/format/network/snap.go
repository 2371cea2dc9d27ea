package network

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/orrery/orrery/plugin"
)

func isSNAPComment(line string) bool { return line[0] == '#' || line[0] == '%' }

func isSNAP(head string) bool {
	// Life 1.06 is pairs of numbers too, and Matrix Market begins with a size.
	if lower := strings.ToLower(strings.TrimSpace(head)); strings.HasPrefix(lower, "#life") || strings.HasPrefix(lower, "%%matrix") {
		return false
	}
	for line := range strings.Lines(head) {
		if fields := strings.Fields(line); len(fields) > 0 && !isSNAPComment(fields[0]) {
			_, err := parsePair(fields)
			return err == nil
		}
	}
	return false
}

func parsePair(fields []string) (pair [2]uint64, err error) {
	for side := range pair {
		if pair[side], err = parseNode(fields[min(side, len(fields)-1)]); err != nil || len(fields) < 2 {
			return pair, fmt.Errorf("an edge is two node numbers with space between them, not %.40q: if this is a table, end its name in .csv", strings.Join(fields, " "))
		}
	}
	return pair, nil
}

// parseNode also takes a whole number written as a float, as NumPy saves it.
func parseNode(field string) (uint64, error) {
	id, err := strconv.ParseUint(field, 10, 64)
	if err != nil {
		if f, bad := strconv.ParseFloat(field, 64); bad == nil && f >= 0 && f < 1<<53 && f == math.Floor(f) {
			return uint64(f), nil
		}
	}
	return id, err
}

// An edgeList is a SNAP file as read so far.
type edgeList struct {
	comment []string      // the words of the last one before the edges
	table   *plugin.Table // of the columns after the ends; nil before the first edge
	weight  int           // its column, or -1
	pairs   [][2]uint64
	edges   []plugin.Edge
}

func readSNAP(s string) (*plugin.Graph, error) {
	var list edgeList
	last, err := eachLine(s, list.readLine)
	if err != nil {
		return nil, err
	}
	if list.table == nil {
		return nil, fmt.Errorf("line %d: the file ends with no edges", last)
	}
	return list.graph(), nil
}

func (l *edgeList) readLine(number int, line string) error {
	if isSNAPComment(line) {
		l.comment = strings.Fields(line[1:])
		return nil
	}
	line, _, _ = strings.Cut(line, "#")
	fields := strings.Fields(line)
	pair, err := parsePair(fields)
	if err != nil {
		return err
	}
	if l.table == nil {
		l.begin(len(fields))
	}
	if width := len(l.table.Columns) + 2; len(fields) != width {
		return fmt.Errorf("the edge has %d values, and that of line %d has %d", len(fields), l.table.Lines[0], width)
	}
	edge := plugin.Edge{Weight: 1}
	if l.weight >= 0 {
		edge.Weight, err = parseWeight(fields[l.weight])
	}
	l.pairs, l.edges = append(l.pairs, pair), append(l.edges, edge)
	addRow(l.table, number, fields[2:])
	return err
}

// begin names the columns as a comment such as "FromNodeId ToNodeId Sign" does.
// Without one, the third is the weight.
func (l *edgeList) begin(width int) {
	names := columnNames([]string{"from", "to", "weight"}, width)
	if len(l.comment) == width && slices.Contains([]string{"fromnodeid", "from", "source", "src"}, strings.ToLower(l.comment[0])) {
		names = l.comment
	}
	l.table = newTable(names[2:])
	l.weight = slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, "weight") })
}

// graph numbers the nodes in rising order, so that ids from 0 without a gap are kept.
func (l *edgeList) graph() *plugin.Graph {
	numbers := map[uint64]int32{}
	for _, pair := range l.pairs {
		numbers[pair[0]], numbers[pair[1]] = 0, 0
	}
	labels := make([]string, len(numbers))
	for i, id := range slices.Sorted(maps.Keys(numbers)) {
		numbers[id], labels[i] = int32(i), strconv.FormatUint(id, 10)
	}
	for i, pair := range l.pairs {
		l.edges[i].From, l.edges[i].To = numbers[pair[0]], numbers[pair[1]]
	}
	return &plugin.Graph{Nodes: len(labels), Labels: labels, Edges: l.edges, Directed: true, EdgeTable: l.table}
}
