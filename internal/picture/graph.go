package picture

import (
	"errors"
	"math"
	"strconv"

	"github.com/orrery/orrery/ir"
	"github.com/orrery/orrery/plugin"
)

const (
	mostNames    = 40   // nodes that are labelled
	mostArrows   = 300  // edges that show their direction
	mostSegments = 1500 // edges of a layout that are marks. More are drawn as a haze
	goldenAngle  = 2.399963229728653
)

var wire = rgb(0x566178)

// graphView draws the nodes of a network, and the edges that it has now.
func graphView() plugin.View {
	return plugin.View{
		Name: "graph",
		Check: func(kind plugin.Kind) error {
			if !onNetwork(kind) {
				return errors.New("it draws only a kind on a graph")
			}
			return nil
		},
		Default: func(kind plugin.Kind) bool { return kind.Form() == ir.Cells && onNetwork(kind) },
		Draw:    drawGraph,
	}
}

func onNetwork(kind plugin.Kind) bool {
	_, ok := kind.Space().(plugin.Network)
	return ok
}

// A chart says where the nodes of a network go.
type chart struct {
	graph  *plugin.Graph
	place  func(node int) point
	bounds plugin.Box
	radius float64 // of a node
	lane   float64 // the width of an edge in a frame
	pixel  float64 // about
	framed bool
}

func chartOf(kind plugin.Kind) chart {
	c := chart{graph: kind.Space().(plugin.Network).Graph()}
	if frame, ok := frameOf(kind); ok {
		c.place = func(node int) point { p := frame.Centre(node); return point{p[0], p[1]} }
		c.bounds, c.radius, c.framed = planeOf(frame), 0.3, true
		if c.lane = c.radius; c.graph.Nodes > mostNames {
			c.lane = 2 * c.radius // so that a maze reads as passages, and not as beads
		}
		c.pixel = max(c.bounds.W, c.bounds.H) / stageSide
		return c
	}
	places := layoutOf(c.graph)
	c.place = func(node int) point { return places[node] }
	for _, p := range places {
		c.bounds = union(c.bounds, plugin.Box{X: p[0], Y: p[1]})
	}
	c.pixel = max(c.bounds.W, c.bounds.H, 1) / stageSide
	c.radius = c.pixel * min(max(130/math.Sqrt(float64(len(places))), 2), 20)
	pad := 2*c.radius + 24*c.pixel
	c.bounds = plugin.Box{X: c.bounds.X - pad, Y: c.bounds.Y - pad, W: c.bounds.W + 2*pad, H: c.bounds.H + 2*pad}
	return c
}

// rim is the width of the outline that shows up a dark node.
func (c chart) rim() float64 { return min(max(c.radius/6, c.pixel/2), 1.5*c.pixel) }

func drawGraph(scene plugin.Scene) (plugin.Drawing, error) {
	kind := scene.Kind
	if kind.Form() == ir.Agents {
		return drawVisitors(scene), nil
	}
	c := chartOf(kind)
	if kind.Len() > mostDiscs && c.framed {
		return drawGrid(scene) // an edge would be thinner than a pixel
	}
	d, edges := newDrawing(scene, c.bounds), kind.Edges()
	d.Layers = append(d.Layers, c.wires(edges, scene.Resolution))
	if kind.Len() > mostDiscs {
		d.Layers = append(d.Layers, stipple(scene, c.bounds, float64(min(scene.Resolution, stageSide)), c.place))
		return d, nil
	}
	nodes := discsOf(scene, c.radius, c.place)
	d.Layers = append(d.Layers, rims(nodes, c.rim(), wire))
	top := plugin.Layer{Discs: nodes}
	if c.framed {
		top.Segments = c.corridors(edges, nodes)
	}
	for i := 0; i < len(nodes) && len(nodes) <= mostNames; i++ {
		top.Labels = append(top.Labels, c.name(nodes[i], nameOf(kind, i)))
	}
	d.Layers = append(d.Layers, top)
	return d, nil
}

func nameOf(kind plugin.Kind, i int) string {
	if label := kind.Label(i); label != "" {
		return label
	}
	return strconv.FormatInt(kind.ID(i), 10)
}

// name puts a short name inside its node, and a long one below it.
func (c chart) name(node plugin.Disc, text string) plugin.Label {
	label := plugin.Label{At: node.At, Text: text, Align: 0.5}
	switch fill := node.Color; {
	case float64(len(text))*5*c.pixel > node.Radius:
		label.At[1] += node.Radius + 12*c.pixel
	case 3*int(fill[0])+6*int(fill[1])+int(fill[2]) > 1250:
		label.Color = backdrop
	}
	return label
}

func (c chart) wires(edges []plugin.Edge, resolution int) (l plugin.Layer) {
	if len(edges) > 2*mostDiscs || len(edges) > mostSegments && !c.framed {
		return c.haze(edges, resolution)
	}
	width := max(c.radius/9, c.pixel)
	if c.framed {
		width = c.lane + 2*c.rim()
	}
	for _, e := range edges {
		from, to := c.place(int(e.From)), c.place(int(e.To))
		if from == to {
			continue
		}
		l.Segments = append(l.Segments, plugin.Segment{From: from, To: to, Width: width, Color: wire})
		if c.graph.Directed && len(edges) <= mostArrows {
			heading := point{to[0] - from[0], to[1] - from[1]}
			tip := between(to, from, 1.5*c.radius/math.Hypot(heading[0], heading[1]))
			l.Discs = append(l.Discs, plugin.Disc{At: tip, Radius: 0.45 * c.radius, Heading: heading, Color: faint})
		}
	}
	return l
}

func between(a, b point, share float64) point {
	return point{a[0] + share*(b[0]-a[0]), a[1] + share*(b[1]-a[1])}
}

// corridors colours each half of an edge as the node at its end, so that a path reads as one stroke.
func (c chart) corridors(edges []plugin.Edge, nodes []plugin.Disc) (halves []plugin.Segment) {
	for _, e := range evenly(edges, 2*mostDiscs) {
		from, to := nodes[e.From], nodes[e.To]
		halves = append(halves,
			plugin.Segment{From: from.At, To: to.At, Width: c.lane, Color: from.Color},
			plugin.Segment{From: between(from.At, to.At, 0.5), To: to.At, Width: c.lane, Color: to.Color})
	}
	return halves
}

// haze draws edges into an image, each more faintly the more there is to draw.
func (c chart) haze(edges []plugin.Edge, resolution int) plugin.Layer {
	img := clearImage(c.bounds, float64(min(resolution, stageSide)))
	edges = evenly(edges, 4*mostDiscs)
	length := func(e plugin.Edge) float64 {
		from, to := c.place(int(e.From)), c.place(int(e.To))
		return max(math.Abs(to[0]-from[0]), math.Abs(to[1]-from[1]), c.pixel) * float64(img.Columns) / img.W
	}
	total := 0.0
	for _, e := range edges {
		total += length(e)
	}
	opacity := int(min(max(40*float64(img.Columns*img.Rows)/total, 6), 200))
	for _, e := range edges {
		from, to, pixels := c.place(int(e.From)), c.place(int(e.To)), length(e)
		for along := 0.5; along < pixels; along++ {
			pixel := pixelAt(img, between(from, to, along/pixels))
			*pixel = withOpacity(wire, pixel[3]+uint8(opacity*int(255-pixel[3])/255))
		}
	}
	return plugin.Layer{Image: img}
}

// drawVisitors draws agents on their nodes. Those that share one spiral out from its centre.
func drawVisitors(scene plugin.Scene) plugin.Drawing {
	c := chartOf(scene.Kind)
	d := newDrawing(scene, c.bounds)
	if !scene.Overlay {
		bare := c.wires(scene.Kind.Edges(), scene.Resolution)
		for node := 0; node < c.graph.Nodes && c.graph.Nodes <= mostDiscs; node++ {
			bare.Discs = append(bare.Discs, plugin.Disc{At: c.place(node), Radius: c.radius, Color: ruling})
		}
		d.Layers = append(d.Layers, bare)
	}
	radius, crowds := max(c.radius/4, min(c.radius*0.8, 3*c.pixel)), make([]int32, c.graph.Nodes)
	place := func(i int) point {
		node := scene.Kind.Site(i)
		at, rank := c.place(node), float64(crowds[node])
		crowds[node]++
		sin, cos := math.Sincos(rank * goldenAngle)
		out := min(1.5*radius*math.Sqrt(rank), 2*c.radius)
		return point{at[0] + out*cos, at[1] + out*sin}
	}
	if scene.Kind.Len() > mostDiscs {
		d.Layers = append(d.Layers, stipple(scene, c.bounds, float64(min(scene.Resolution, stageSide)), place))
		return d
	}
	discs := discsOf(scene, radius, place)
	d.Layers = append(d.Layers, rims(discs, c.pixel, backdrop), plugin.Layer{Discs: discs})
	return d
}
