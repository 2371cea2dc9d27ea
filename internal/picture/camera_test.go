package picture_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"image"
	"image/gif"
	"image/png"
	"math"
	"reflect"
	"runtime"
	"strings"
	"testing"

	"github.com/orrery/orrery"
	"github.com/orrery/orrery/internal/engine"
	"github.com/orrery/orrery/internal/load"
	"github.com/orrery/orrery/internal/picture"
	"github.com/orrery/orrery/ir"
	"github.com/orrery/orrery/plugin"
)

const margin = 16 // around the stage

var (
	black = plugin.Color{0, 0, 0, 255}
	white = plugin.Color{255, 255, 255, 255}
	red   = plugin.Color{255, 0, 0, 255}
	lime  = plugin.Color{0, 255, 0, 255}
	blue  = plugin.Color{0, 0, 255, 255}
)

func start(t *testing.T, source string) *engine.Sim {
	t.Helper()
	model, err := load.Loader{Registry: orrery.Registry()}.Source(t.Context(), "test.star", []byte("model('Test')\n"+source))
	if err != nil {
		t.Fatal(err)
	}
	run, err := model.Start(t.Context(), load.Setting{Seed: 1})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(run.Close)
	return run.Sim
}

func advance(t *testing.T, sim *engine.Sim, to int64) {
	t.Helper()
	if err := sim.Run(t.Context(), engine.Limit{Steps: to, Until: math.Inf(1)}); err != nil {
		t.Fatal(err)
	}
}

// follow runs a simulation as a camera's owner should.
func follow(t *testing.T, sim *engine.Sim, animate bool, planned, steps int64, plugins ...plugin.Plugin) *picture.Camera {
	t.Helper()
	camera, err := picture.New(sim, orrery.Registry(plugins...), planned)
	if err != nil {
		t.Fatal(err)
	}
	camera.Animate = animate
	for camera.Next() <= steps {
		advance(t, sim, camera.Next())
		if err := camera.Observe(); err != nil {
			t.Fatal(err)
		}
	}
	advance(t, sim, steps)
	return camera
}

func still(t *testing.T, sim *engine.Sim, steps int64, plugins ...plugin.Plugin) image.Image {
	t.Helper()
	var file bytes.Buffer
	if err := follow(t, sim, false, steps, steps, plugins...).WritePNG(&file); err != nil {
		t.Fatal(err)
	}
	img, err := png.Decode(&file)
	if err != nil {
		t.Fatal(err)
	}
	return img
}

func frames(t *testing.T, sim *engine.Sim, planned, steps int64) []*image.Paletted {
	t.Helper()
	var file bytes.Buffer
	if err := follow(t, sim, true, planned, steps).WriteGIF(&file); err != nil {
		t.Fatal(err)
	}
	film, err := gif.DecodeAll(&file)
	if err != nil {
		t.Fatal(err)
	}
	return film.Image
}

// expect checks a pixel of the stage, to within a slack in each part.
func expect(t *testing.T, img image.Image, x, y int, want plugin.Color, slack float64) {
	t.Helper()
	r, g, b, _ := img.At(margin+x, margin+y).RGBA()
	for part, got := range []uint32{r >> 8, g >> 8, b >> 8} {
		if math.Abs(float64(got)-float64(want[part])) > slack {
			t.Fatalf("pixel (%d, %d) is [%d %d %d], want %v", x, y, r>>8, g>>8, b>>8, want)
		}
	}
}

func grey(share float64) plugin.Color {
	level := uint8(math.Round(255 * share))
	return plugin.Color{level, level, level, 255}
}

func TestCellsAreCrispSquaresOfTheirColour(t *testing.T) {
	const board = `
board = cells("board", grid(5, 2), n = 0, sort = choice("a", "b", "c"))
def fill(me):
    me.n = me.id % 3
    me.sort = "a" if me.n == 0 else "b" if me.n == 1 else "c"
setup(board, fill)
`
	for _, show := range []string{
		`show(board, palette = ["red", "#0f0", "#0000ff"])`,
		`show(board, color = "sort", palette = ["red", "lime", "blue"])`,
		`show(board, color = lambda me: me.n / 2, palette = ["red", "lime", "blue"])`,
		`show(board, color = lambda me: "Red" if me.n == 0 else "lime" if me.n == 1 else "#00f")`,
	} {
		img := still(t, start(t, board+show), 0)
		for y := range 320 {
			for x := range 800 {
				expect(t, img, x, y, []plugin.Color{red, lime, blue}[(y/160*5+x/160)%3], 1)
			}
		}
	}
}

func TestWithNoShowTheFirstFieldIsDrawn(t *testing.T) {
	const board = `
board = cells("board", grid(4, 4), first = False, second = False)
def fill(me):
    me.first = me.x == 1
setup(board, fill)
`
	implied := still(t, start(t, board), 0)
	for field, want := range map[string]bool{"first": true, "second": false} {
		if reflect.DeepEqual(implied, still(t, start(t, board+`show(board, color = "`+field+`")`), 0)) != want {
			t.Errorf("the same as a show of %s: %v", field, !want)
		}
	}
}

func TestEachPixelOfAHexGridBelongsToTheNearestCentre(t *testing.T) {
	img := still(t, start(t, `
board = cells("board", hex_grid(6, 4))
show(board, color = lambda me: 1.0 * me.id, palette = ["black", "white"])
`), 0)
	const zoom = 800 / 6.5
	for y := 80; y < 400; y += 3 {
		for x := 70; x < 730; x += 3 {
			nearest, least := 0, math.Inf(1)
			for id := range 24 {
				cx, cy := float64(id%6)+0.5*float64(id/6%2)+0.5, float64(id/6)*math.Sqrt(0.75)+math.Sqrt(1.0/3)
				if d := math.Hypot((float64(x)+0.5)/zoom-cx, (float64(y)+0.5)/zoom-cy); d < least {
					nearest, least = id, d
				}
			}
			expect(t, img, x, y, grey(float64(nearest)/23), 1)
		}
	}
}

func TestABigGridIsAveragedDownInLittleMemory(t *testing.T) {
	for _, field := range []string{"False", "f32()"} {
		sim := start(t, `
board = cells("board", grid(5000, 1000), on = `+field+`)
def fill(me):
    me.on = me.x % 5 < 2
setup(board, fill)
show(board, palette = ["black", "white"])
`)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		img := still(t, sim, 0)
		if runtime.ReadMemStats(&after); after.TotalAlloc-before.TotalAlloc > 10<<20 {
			t.Errorf("drawing 5 million cells took %d bytes", after.TotalAlloc-before.TotalAlloc)
		}
		for x := range 1000 {
			expect(t, img, x, x/5, grey(0.4), 1)
		}
	}
}

func TestAnInfiniteValueIsGreyAndLeavesTheRampAlone(t *testing.T) {
	img := still(t, start(t, `
board = cells("board", grid(2, 2))
show(board, color = lambda me: inf if me.id == 3 else 5.0 + me.id, palette = ["red", "blue"])
`), 0)
	expect(t, img, 0, 0, red, 0)
	expect(t, img, 0, 400, blue, 0)
	expect(t, img, 400, 400, grey(0.32), 12)
}

func TestARowIsDrawnOverTime(t *testing.T) {
	img := still(t, start(t, `
row = cells("row", grid(8, 1), on = False)
def march(me):
    me.on = me.x == now() - 1
rule(row, march)
show(row, palette = ["black", "white"])
`), 7)
	for y := range 8 {
		for x := range 8 {
			expect(t, img, 100*x+50, 100*y+50, map[bool]plugin.Color{true: white, false: black}[x == y-1], 0)
		}
	}
}

// counter is wide and low, which makes its frames cheap.
const counter = `
board = cells("board", grid(200, 2), n = 0)
def count(me):
    me.n += 1
rule(board, count)
show(board, palette = ["black", "white"])
`

func TestAGIFIsEvenlySpacedBoundedAndOnOneScale(t *testing.T) {
	for _, c := range []struct{ planned, steps, stride int64 }{{0, 0, 1}, {7, 7, 1}, {1000, 1000, 10}, {-1, 1000, 16}} {
		film := frames(t, start(t, counter), c.planned, c.steps)
		if want := (c.steps+c.stride-1)/c.stride + 1; int64(len(film)) != want {
			t.Fatalf("%+v: %d frames, want %d", c, len(film), want)
		}
		for i, frame := range film {
			expect(t, frame, 0, 0, grey(float64(min(int64(i)*c.stride, c.steps))/float64(max(c.steps, 1))), 4)
		}
	}
}

func TestALongHistoryIsThinnedAndOnOneScale(t *testing.T) {
	img := still(t, start(t, strings.Replace(counter, "200, 2", "800, 1", 1)), 5000)
	for y := range 1001 {
		expect(t, img, 0, y, grey(float64(y)/1000), 2)
	}
}

func TestAStillPictureAsksOnlyForTheEnd(t *testing.T) {
	if next := follow(t, start(t, counter), false, 10, 0).Next(); next != math.MaxInt64 {
		t.Errorf("it asks for step %d", next)
	}
}

func TestDrawingDoesNotChangeARun(t *testing.T) {
	source := strings.NewReplacer("+= 1", "+= randint(0, 9)", "palette", "color = lambda me: me.n % 7, palette").Replace(counter)
	watched, alone := start(t, source), start(t, source)
	frames(t, watched, 9, 9)
	if advance(t, alone, 9); watched.Hash() != alone.Hash() {
		t.Error("the hashes differ")
	}
}

func TestABadShowIsRefusedBeforeTheRun(t *testing.T) {
	for source, want := range map[string]string{
		`show(board, view = "gird")`:                                `did you mean "grid"?`,
		`show(board, color = "#12345")`:                             `"#12345" is not a colour`,
		`show(board, color = lambda me: "tael" if me.n else "red")`: `did you mean "teal"?`,
		`show(board, palette = "embre")`:                            `did you mean "ember"?`,
		`show(board, palette = ["red", ""])`:                        `"" is not a colour`,
		`show(agents("ghosts"), view = "grid")`:                     "only cells",
	} {
		_, err := picture.New(start(t, "board = cells('board', grid(2, 2), n = 0)\n"+source), orrery.Registry(), 1)
		if err == nil || !strings.Contains(err.Error(), want) || !strings.HasPrefix(err.Error(), "test.star:3:") {
			t.Errorf("%s: got %v, want %s", source, err, want)
		}
	}
	if _, err := picture.New(start(t, `world = state(n = 0)`), orrery.Registry(), 1); err == nil {
		t.Error("a model with no kinds was accepted")
	}
}

func viewOf(d plugin.Drawing) plugin.Plugin {
	return plugin.Plugin{Views: []plugin.View{{
		Name:    "mine",
		Default: func(plugin.Kind) bool { return true },
		Draw:    func(plugin.Scene) (plugin.Drawing, error) { return d, nil },
	}}}
}

func TestAStrangersDrawListSurvivesJSONAndIsDrawn(t *testing.T) {
	sent := plugin.Drawing{Bounds: plugin.Box{X: -4, Y: -4, W: 8, H: 8}, Layers: []plugin.Layer{{
		Image:    &plugin.Image{Box: plugin.Box{X: -4, Y: -4, W: 8, H: 8}, Columns: 1, Rows: 1, Pixels: black[:]},
		Rects:    []plugin.Rect{{Box: plugin.Box{X: -9, Y: -9, W: 6, H: 6}, Color: plugin.Color{255, 255, 255, 128}}},
		Segments: []plugin.Segment{{From: [2]float64{-2, 2}, To: [2]float64{2, 3}, Width: 0.2, Color: lime}},
		Discs: []plugin.Disc{
			{Radius: 1, Color: red},
			{At: [2]float64{3, 0}, Radius: 1, Heading: [2]float64{0, -5}, Color: blue},
			{At: [2]float64{1e300, 0}, Radius: 1, Color: blue},
		},
		Labels: []plugin.Label{{At: [2]float64{0, -3}, Text: "█", Align: 0.5, Color: white}},
	}}}
	var received plugin.Drawing
	if text, err := json.Marshal(sent); err != nil || json.Unmarshal(text, &received) != nil || !reflect.DeepEqual(sent, received) {
		t.Fatalf("%s came back as %+v, %v", text, received, err)
	}
	img := still(t, start(t, counter), 0, viewOf(received))
	for at, want := range map[image.Point]plugin.Color{
		{50, 50}: grey(0.5), {101, 50}: black, {400, 650}: lime, {400, 665}: black, {465, 465}: red, {475, 475}: black,
		{700, 320}: blue, {700, 480}: black, {400, 100}: white,
	} {
		expect(t, img, at.X, at.Y, want, 1)
	}
}

func TestABrokenDrawListIsAnError(t *testing.T) {
	for want, d := range map[string]plugin.Drawing{
		"no finite area": {},
		"four for each":  {Bounds: plugin.Box{W: 1, H: 1}, Layers: []plugin.Layer{{Image: &plugin.Image{Columns: 2, Rows: 2}}}},
	} {
		if err := follow(t, start(t, counter), false, 0, 0, viewOf(d)).WritePNG(&bytes.Buffer{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestARewoundCameraDrawsOnlyWhatTheRunDoesNext(t *testing.T) {
	const source = `
road = grid(8, 1, wrap = True)
ground = cells("ground", road, paved = True)
cars = agents("cars", road, count = 1)
speed = param("speed", 1)
rule(cars, lambda me: me.move_to(ground.at(me.x + speed, 0)))
show(ground)
show(cars, color = "red")`
	drawings := func(detour int64) []picture.Drawing {
		sim := start(t, source)
		first, err := sim.Snapshot()
		if err == nil {
			err = sim.SetParam(0, ir.Int(3))
		}
		camera := follow(t, sim, false, -1, detour)
		err = errors.Join(err, sim.Restore(first), sim.SetParam(0, ir.Int(1)))
		for camera.Rewind(); camera.Next() <= 5; err = errors.Join(err, camera.Observe()) {
			advance(t, sim, camera.Next())
		}
		all, drawErr := camera.Drawings()
		if err = errors.Join(err, drawErr); err != nil {
			t.Fatal(err)
		}
		return all
	}
	got := drawings(9)
	if !reflect.DeepEqual(got, drawings(0)) {
		t.Error("the detour left a trace")
	}
	if cars := got[1]; cars.Kind != "cars" || cars.View != "spacetime" || cars.Panel != 0 {
		t.Errorf("the second drawing is of %s as %s, in panel %d", cars.Kind, cars.View, cars.Panel)
	}
}
