package network

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/orrery/orrery/ir"
	"github.com/orrery/orrery/plugin"
)

const freeFlowTime = "free_flow_time"

// linkColumns is the standard order. Files spell these names in many ways.
var linkColumns = []string{"init_node", "term_node", "capacity", "length", freeFlowTime, "b", "power", "speed", "toll", "link_type"}

var errNoNodeCount = errors.New("<NUMBER OF NODES> must come before the links: of a TNTP data set, give the file that ends in _net.tntp")

func isTNTP(head string) bool {
	return strings.Contains(strings.ToUpper("\n"+head), "\n<NUMBER OF NODES>")
}

// A roadNetwork is a TNTP file as read so far.
type roadNetwork struct {
	counted
	names []string
	table *plugin.Table // nil before the first link
}

func readTNTP(s string) (*plugin.Graph, error) {
	r := roadNetwork{counted: newCounted(s), names: linkColumns}
	last, err := eachLine(s, r.readLine)
	if err != nil {
		return nil, err
	}
	if r.nodes < 0 {
		return nil, fmt.Errorf("line %d: %w", last, errNoNodeCount)
	}
	graph, err := r.graph(last)
	if err == nil {
		graph.EdgeTable = r.table
	}
	return graph, err
}

func (r *roadNetwork) readLine(number int, line string) error {
	switch line[0] {
	case '<':
		return r.readMetadata(line)
	case '~':
		names := strings.Fields(strings.ToLower(strings.Trim(line, "~;")))
		if r.table == nil && slices.Index(names, freeFlowTime) >= 2 && names[0] == linkColumns[0] {
			r.names = names
		}
		return nil
	}
	line, _, _ = strings.Cut(line, "~")
	return r.readLink(number, strings.Fields(strings.TrimRight(line, "; \t")))
}

func (r *roadNetwork) readMetadata(line string) (err error) {
	if r.table != nil {
		return errors.New("metadata must come before the links: keep one network to a file")
	}
	key, value, _ := strings.Cut(line[1:], ">")
	switch value = strings.TrimSpace(value); strings.ToUpper(key) {
	case "NUMBER OF NODES":
		err = r.claimNodes(value)
	case "NUMBER OF LINKS":
		r.links, err = parseCount("links", value)
	}
	return err
}

func (r *roadNetwork) readLink(number int, fields []string) error {
	if r.table == nil {
		r.table = newTable(columnNames(r.names, len(fields)))
	}
	weight := slices.Index(r.names, freeFlowTime)
	switch {
	case r.nodes < 0:
		return errNoNodeCount
	case len(fields) <= weight:
		return fmt.Errorf("the link has %d values, and needs %s", len(fields), strings.Join(r.names[:weight+1], ", "))
	case len(fields) != len(r.table.Columns):
		return fmt.Errorf("the link has %d values, and that of line %d has %d", len(fields), r.table.Lines[0], len(r.table.Columns))
	}
	addRow(r.table, number, fields)
	for _, column := range r.table.Columns[:weight+1] {
		if value := column.Values[len(r.edges)]; value.Type() == ir.TextType {
			return fmt.Errorf("%s must be a number, not %.40q", column.Name, value.Text())
		}
	}
	return r.add(fields[0], fields[1], fields[weight])
}
