package network

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/orrery/orrery/ir"
	"github.com/orrery/orrery/plugin"
)

func isGraphML(head string) bool {
	return strings.HasPrefix(strings.TrimSpace(head), "<") && strings.Contains(head, "<graphml")
}

// A document is a GraphML file as read so far. Nested graphs are flattened.
type document struct {
	*xml.Decoder
	graph        plugin.Graph
	graphs       int // at the top
	open         []scope
	numbers      map[string]int32
	ends         [][2]string // of each edge, whose nodes may come after it
	nodes, edges attributes
}

// A scope is an element that is open.
type scope struct {
	owner    *attributes // of the data within it, if that is kept
	row      int
	inGraph  bool
	directed bool // by default
}

func readGraphML(s string) (*plugin.Graph, error) {
	d := &document{Decoder: xml.NewDecoder(strings.NewReader(s)), numbers: map[string]int32{}, open: []scope{{}}}
	// Whatever the file declares, it has been decoded already.
	d.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil }
	for {
		line, _ := d.InputPos()
		err := d.next(line)
		if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
			return nil, fmt.Errorf("line %d: the XML is damaged or cut short: %s", syntax.Line, syntax.Msg)
		}
		switch {
		case errors.Is(err, io.EOF) && d.graphs == 0:
			return nil, fmt.Errorf("line %d: the file ends with no <graph>", line)
		case errors.Is(err, io.EOF):
			return d.finish(len(s))
		case err != nil:
			return nil, fmt.Errorf("line %d: %w", line, err)
		}
	}
}

func attribute(e xml.StartElement, name string) string {
	for _, a := range e.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

func (d *document) next(line int) error {
	token, err := d.Token()
	switch e := token.(type) {
	case xml.EndElement:
		d.open = d.open[:len(d.open)-1]
	case xml.StartElement:
		return d.enter(e, line)
	}
	return err
}

func (d *document) enter(e xml.StartElement, line int) (err error) {
	outer := d.open[len(d.open)-1]
	inner := scope{inGraph: outer.inGraph, directed: outer.directed}
	switch e.Name.Local {
	case "key":
		return d.readKey(e)
	case "data":
		return d.readData(e, outer)
	case "hyperedge":
		return errors.New("a hyperedge cannot be read: join its nodes by edges")
	case "graph":
		err = d.enterGraph(e, &inner)
	case "node":
		inner.owner, inner.row = &d.nodes, d.nodes.addRow(line)
		err = d.addNode(attribute(e, "id"))
	case "edge":
		inner.owner, inner.row = &d.edges, d.edges.addRow(line)
		err = d.addEdge(e, outer.directed)
	}
	d.open = append(d.open, inner)
	return err
}

func (d *document) enterGraph(e xml.StartElement, s *scope) error {
	switch sort := attribute(e, "edgedefault"); strings.ToLower(sort) {
	case "directed", "undirected":
		s.directed = strings.EqualFold(sort, "directed")
	case "":
	default:
		return fmt.Errorf("edgedefault must be directed or undirected, not %.40q", sort)
	}
	if !s.inGraph {
		s.inGraph, d.graph.Directed = true, s.directed
		if d.graphs++; d.graphs > 1 {
			return errors.New("this is a second <graph>: keep one to a file")
		}
	}
	return nil
}

func (d *document) addNode(id string) error {
	if id == "" {
		return errors.New("the node has no id")
	}
	if first, taken := d.numbers[id]; taken {
		return fmt.Errorf("the node %.40q is on line %d already: give each its own id", id, d.nodes.lines[first])
	}
	d.numbers[id], d.graph.Labels = int32(len(d.graph.Labels)), append(d.graph.Labels, id)
	return nil
}

func (d *document) addEdge(e xml.StartElement, directed bool) error {
	if own := attribute(e, "directed"); own != "" {
		value, ok := typed("boolean", own)
		if !ok {
			return fmt.Errorf("directed must be true or false, not %.40q", own)
		}
		directed = value.Bool()
	}
	if len(d.ends) > 0 && directed != d.graph.Directed {
		return errors.New("the graph mixes directed and undirected edges: write an undirected one as two directed ones")
	}
	d.graph.Directed, d.ends = directed, append(d.ends, [2]string{attribute(e, "source"), attribute(e, "target")})
	return nil
}

func (d *document) readKey(e xml.StartElement) (err error) {
	var body struct {
		Default string `xml:"default"`
	}
	if err := d.DecodeElement(&body, &e); err != nil {
		return err
	}
	domain := attribute(e, "for")
	if domain == "node" || domain == "all" || domain == "" {
		err = d.nodes.declare(e, body.Default)
	}
	if err == nil && (domain == "edge" || domain == "all" || domain == "") {
		err = d.edges.declare(e, body.Default)
	}
	return err
}

func (d *document) readData(e xml.StartElement, within scope) error {
	var content string
	if err := d.DecodeElement(&content, &e); err != nil || within.owner == nil {
		return err
	}
	return within.owner.set(within.row, attribute(e, "key"), content)
}

func (d *document) finish(bytes int) (_ *plugin.Graph, err error) {
	g := d.graph
	g.Nodes, g.Edges = len(g.Labels), make([]plugin.Edge, len(d.ends))
	if g.NodeTable, err = d.nodes.table(bytes); err != nil {
		return nil, err
	}
	if g.EdgeTable, err = d.edges.table(bytes); err != nil {
		return nil, err
	}
	for i, ids := range d.ends {
		for _, id := range ids {
			if _, known := d.numbers[id]; !known {
				return nil, fmt.Errorf("line %d: there is no node %.40q: an edge's source and target are ids of nodes", d.edges.lines[i], id)
			}
		}
		g.Edges[i] = plugin.Edge{From: d.numbers[ids[0]], To: d.numbers[ids[1]], Weight: 1}
	}
	return &g, weigh(&g)
}

func weigh(g *plugin.Graph) (err error) {
	for _, column := range g.EdgeTable.Columns {
		if !strings.EqualFold(column.Name, "weight") {
			continue
		}
		for i, value := range column.Values {
			if value.Type() == ir.NoneType && column.Texts[i] == "" {
				continue
			}
			if g.Edges[i].Weight, err = parseWeight(column.Texts[i]); err != nil {
				return fmt.Errorf("line %d: %w", g.EdgeTable.Lines[i], err)
			}
		}
	}
	return nil
}
