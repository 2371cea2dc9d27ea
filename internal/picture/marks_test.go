package picture_test

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/orrery/orrery"
	"github.com/orrery/orrery/internal/picture"
	"github.com/orrery/orrery/plugin"
)

// drawn runs a model of unknown length, and returns the draw list of each show at its end.
func drawn(t *testing.T, source string, steps int64) (drawings []plugin.Drawing) {
	t.Helper()
	views := picture.Plugin().Views
	for i, view := range views {
		views[i].Draw = func(scene plugin.Scene) (plugin.Drawing, error) {
			d, err := view.Draw(scene)
			drawings = append(drawings, d)
			return d, err
		}
	}
	sim := start(t, source)
	camera, err := picture.New(sim, plugin.NewRegistry(plugin.Plugin{Views: views}), -1)
	for err == nil && camera.Next() <= steps && sim.Stopped() == "" {
		advance(t, sim, camera.Next())
		err = camera.Observe()
	}
	if advance(t, sim, steps); err == nil {
		err = camera.WritePNG(io.Discard)
	}
	if err != nil {
		t.Fatal(err)
	}
	return drawings
}

func topOf(d plugin.Drawing) plugin.Layer { return d.Layers[len(d.Layers)-1] }

func textsOf(l plugin.Layer) (texts []string) {
	for _, label := range l.Labels {
		texts = append(texts, label.Text)
	}
	return texts
}

func apart(a, b plugin.Disc) float64 { return math.Hypot(a.At[0]-b.At[0], a.At[1]-b.At[1]) }

func TestAnAgentIsDrawnAtItsPlaceWithItsSizeAndHeading(t *testing.T) {
	d := drawn(t, `
birds = agents("birds", continuous(20, 10), count = 2, vel = vec(3, -4))
setup(birds, lambda me: me.move_to(vec(1.5 + me.id, 7)))
show(birds, color = "red", size = lambda me: 1 + me.id, heading = "vel")`, 0)[0]
	want := []plugin.Disc{
		{At: [2]float64{1.5, 7}, Radius: 0.5, Heading: [2]float64{3, -4}, Color: red},
		{At: [2]float64{2.5, 7}, Radius: 1, Heading: [2]float64{3, -4}, Color: red},
	}
	if got := topOf(d).Discs; !slices.Equal(got, want) || d.Bounds != (plugin.Box{W: 20, H: 10}) {
		t.Errorf("got %v in %v", got, d.Bounds)
	}
}

func TestAgentsLineUpWithTheirCellsAndDoNotHideThem(t *testing.T) {
	both := drawn(t, `
land = grid(6, 4)
sheep = agents("sheep", land, count = 1)
grass = cells("grass", land, n = 0)
setup(sheep, lambda me: me.move_to(grass.at(5, 2)))`, 0)
	if both[0].Bounds != both[1].Bounds || topOf(both[1]).Discs[0].At != [2]float64{5, 2} {
		t.Errorf("got %+v over %v", both[1], both[0].Bounds)
	}
	if slices.ContainsFunc(both[1].Layers, func(l plugin.Layer) bool { return l.Rects != nil || l.Image != nil }) {
		t.Error("the agents have a backdrop")
	}
}

func TestACrowdIsAnImageWithAPixelForEach(t *testing.T) {
	top := topOf(drawn(t, `
crowd = agents("crowd", grid(300, 300), count = 40000)
setup(crowd, lambda me: me.move_to(pick_empty(crowd)))
show(crowd, color = "red")`, 0)[0])
	if got := bytes.Count(top.Image.Pixels, red[:]); got != 40000 || top.Discs != nil {
		t.Errorf("got %d pixels and %d discs", got, len(top.Discs))
	}
}

func TestInThreeAxesTheNearIsLowerBiggerAndDrawnLast(t *testing.T) {
	for _, view := range []string{"agents", "3d"} {
		d := drawn(t, fmt.Sprintf(`
drones = agents("drones", continuous(10, 10, 10), count = 2)
setup(drones, lambda me: me.move_to(vec(5, 9 - 8 * me.id, 4)))
show(drones, color = lambda me: "red" if me.id == 0 else "blue", view = %q)`, view), 0)[0]
		discs := slices.DeleteFunc(topOf(d).Discs, func(d plugin.Disc) bool { return d.Color[3] < 255 })
		far, near := discs[0], discs[1]
		if near.Color != red || near.Radius <= far.Radius || near.At[1] <= far.At[1] {
			t.Errorf("%s: got %v", view, discs)
		}
		if shadow := d.Layers[1].Discs[1]; shadow.At[0] != near.At[0] || math.Abs(shadow.At[1]-near.At[1]-4) > 1e-9 {
			t.Errorf("%s: the shadow of %v is %v", view, near, shadow)
		}
	}
}

func TestSolidCellsAreCubesWhoseCoveredFacesAreShaded(t *testing.T) {
	rects := topOf(drawn(t, `
rock = cells("rock", continuous(3, 3, 3), solid = False)
def fill(me):
    me.solid = me.id in (0, 3)
setup(rock, fill)
show(rock, palette = ["blue", "red"])`, 0)[0]).Rects
	lit := slices.IndexFunc(rects, func(r plugin.Rect) bool { return r.Color == red })
	if lit != len(rects)-1 || slices.ContainsFunc(rects, func(r plugin.Rect) bool { return r.Color[2] > 0 }) {
		t.Errorf("got %v", rects)
	}
}

func TestAKindOfOneColourIsNamedInTheLegend(t *testing.T) {
	keys := drawn(t, `
land = grid(3, 3)
show(cells("grass", land))
show(agents("wolves", land, count = 2), color = "red")`, 0)[1].Legend[0].Keys
	if !slices.Equal(keys, []plugin.Key{{Label: "wolves", Color: red}}) {
		t.Errorf("got %v", keys)
	}
}

func TestALegendTakesTheNameOfItsFunction(t *testing.T) {
	title := drawn(t, `
def far_east(me):
    return me.x
show(cells("grass", grid(3, 3)), color = far_east)`, 0)[0].Legend[0].Title
	if title != "far east" {
		t.Errorf("got %q", title)
	}
}

func TestACarLeavesADiagonalInSpaceTime(t *testing.T) {
	img := topOf(drawn(t, `
road = grid(8, 1, wrap = True)
tar = cells("tar", road)
cars = agents("cars", road, count = 1)
setup(cars, lambda me: me.move_to(tar.at(0, 0)))
rule(cars, lambda me: me.move_to(tar.at(me.x + 1, 0)))
show(cars, color = "red")`, 5)[0]).Image
	for i := range 8 * 6 {
		if got := plugin.Color(img.Pixels[4*i:]); got == red != (i%8 == i/8) {
			t.Errorf("column %d of step %d is %v", i%8, i/8, got)
		}
	}
}

func TestALatticeKeepsItsPlaces(t *testing.T) {
	d := drawn(t, `cells("towns", graph(lattice(3, 2)), n = 0)`, 0)[0]
	if top := topOf(d); len(d.Layers[0].Segments) != 7 || top.Discs[5].At != [2]float64{2, 1} || len(top.Labels) != 6 {
		t.Errorf("got %+v", d)
	}
}

func TestARingIsLaidOutAsTheSameCircleEveryTime(t *testing.T) {
	const source = `cells("towns", graph(watts_strogatz(24, 2, 0.0)), n = 0)`
	d := drawn(t, source, 0)[0]
	nodes := topOf(d).Discs
	for i, node := range nodes {
		if out := apart(node, plugin.Disc{}) / apart(nodes[0], plugin.Disc{}); math.Abs(out-1) > 0.1 || apart(node, nodes[(i+1)%24]) > 1.5 {
			t.Errorf("node %d is at %v", i, node.At)
		}
	}
	if !reflect.DeepEqual(d, drawn(t, source, 0)[0]) {
		t.Error("a second run differs")
	}
}

func TestALayoutUnfoldsAMeshOfSixThousandNodes(t *testing.T) {
	top := topOf(drawn(t, `
roads = [(n, n + 1, 1.0) for n in range(6000) if n % 100 < 99] + [(n, n + 100, 1.0) for n in range(5900)]
cells("towns", graph(roads), n = 0)`, 0)[0])
	for _, pair := range [][2]int{{0, 5999}, {99, 5900}, {0, 99}, {0, 5900}, {3020, 3080}, {1050, 5050}} {
		want := math.Hypot(float64(pair[0]%100-pair[1]%100), float64(pair[0]/100-pair[1]/100))
		if got := apart(top.Discs[pair[0]], top.Discs[pair[1]]); got < 0.9*want || got > 1.5*want {
			t.Errorf("nodes %v are %.0f apart, and %.0f in the mesh", pair, got, want)
		}
	}
	if top.Labels != nil {
		t.Error("it has labels")
	}
}

func TestNodesStayPutAsLinksGoAndAgentsSitOnThem(t *testing.T) {
	const source = `
net = graph([("a", "b", 1.0), ("b", "c", 1.0), ("c", "a", 1.0), ("d", "e", 1.0)])
towns = cells("towns", net, n = 0)
walkers = agents("walkers", net, count = 1)
setup(walkers, lambda me: me.move_to(towns["c"]))
def cut(me):
    for road in towns["d"].edges():
        remove(road)
rule(walkers, cut)`
	before, after := drawn(t, source, 0), drawn(t, source, 1)
	if !reflect.DeepEqual(topOf(before[0]), topOf(after[0])) || len(before[0].Layers[0].Segments) != 4 || len(after[0].Layers[0].Segments) != 3 {
		t.Errorf("%+v became %+v", before[0], after[0])
	}
	nodes := topOf(after[0])
	if c := slices.Index(textsOf(nodes), "c"); c < 0 || topOf(after[1]).Discs[0].At != nodes.Discs[c].At {
		t.Errorf("the walker is %v among %+v", topOf(after[1]).Discs, nodes)
	}
}

func TestATimelineFollowsSimulatedTimeThroughBirthsAndRemovals(t *testing.T) {
	d := drawn(t, `
jobs = agents("jobs", busy = False)
def work(me):
    wait(1)
    me.busy = True
    wait(4)
    remove(me)
def arrive():
    emit(work, spawn(jobs))
    wait(5)
    emit(work, spawn(jobs))
setup(lambda: emit(arrive))
show(jobs, color = "busy", palette = ["red", "blue"])`, 100)[0]
	axis := d.Layers[0].Rects[0]
	var got []string
	for _, bar := range topOf(d).Rects {
		got = append(got, fmt.Sprintf("row %d, %.1f to %.1f, %v", int(2*bar.Y/axis.H), 10*(bar.X-axis.X)/axis.W, 10*(bar.X+bar.W-axis.X)/axis.W, bar.Color == blue))
	}
	if want := []string{"row 0, 0.0 to 1.0, false", "row 0, 1.0 to 5.0, true", "row 1, 5.0 to 6.0, false", "row 1, 6.0 to 10.0, true"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	if texts := textsOf(topOf(d)); !slices.Contains(texts, "10") || slices.Contains(texts, "11") {
		t.Errorf("the labels are %q", texts)
	}
}

func TestATimelineStacksACrowdByColour(t *testing.T) {
	bars := topOf(drawn(t, `show(agents("people", count = 16384), color = lambda me: me.id % 4 == 0, palette = ["red", "blue"])`, 0)[0]).Rects
	if share := bars[1].H / (bars[0].H + bars[1].H); bars[1].Color != blue || math.Abs(share-0.25) > 0.01 {
		t.Errorf("the first column is %v", bars[:2])
	}
}

func TestShowsThatDoNotLineUpAreStacked(t *testing.T) {
	img := still(t, start(t, `
show(cells("above", grid(8, 2)), color = "red")
show(cells("below", grid(4, 2)), color = "blue")`), 0)
	expect(t, img, 799, 199, red, 0)
	expect(t, img, 799, 200, blue, 0)
	expect(t, img, 0, 599, blue, 0)
}

func TestAViewRefusesAKindThatItCannotPlace(t *testing.T) {
	for _, view := range []string{"agents", "graph", "3d", "spacetime"} {
		if _, err := picture.New(start(t, fmt.Sprintf(`show(agents("ghosts"), view = %q)`, view)), orrery.Registry(), 1); err == nil {
			t.Errorf("%s accepts agents with no space", view)
		}
	}
}
