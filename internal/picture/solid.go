package picture

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/orrery/orrery/ir"
	"github.com/orrery/orrery/plugin"
)

// How far a unit of depth moves a point to the right, and up.
const slantAcross, slantUp = 0.38, 0.42

const (
	mostStalks = 100    // agents that are each tied to their shadow by a line
	mostCubes  = 20_000 // past this, evenly spaced ones are drawn
)

var ruling = rgb(0x263044)

// solidView draws bodies as solids, and a frame of three axes obliquely, with z upward.
func solidView() plugin.View {
	return plugin.View{
		Name: "3d",
		Check: func(kind plugin.Kind) error {
			if _, ok := frameOf(kind); !ok && !bodied(kind) {
				return errors.New("it draws only bodies, or a kind on a grid or in continuous space")
			}
			return nil
		},
		Default: func(kind plugin.Kind) bool {
			frame, _ := frameOf(kind)
			return bodied(kind) || frame.Count[2] > 1 && kind.Form() == ir.Cells
		},
		Draw: func(scene plugin.Scene) (plugin.Drawing, error) {
			if space, ok := scene.Kind.Space().(plugin.Bodied); ok {
				return drawBodies(scene, space), nil
			}
			return drawSolid(scene), nil
		},
	}
}

// A room is the extent of a space, seen from the side where y is greatest.
type room [3]float64

func (r room) project(p [3]float64) point {
	depth := r[1] - p[1]
	return point{p[0] + slantAcross*depth, -p[2] - slantUp*depth}
}

func (r room) bounds() plugin.Box {
	w, h := r[0]+slantAcross*r[1], r[2]+slantUp*r[1]
	pad := max(w, h) / 50
	return plugin.Box{X: -pad, Y: -h - pad, W: w + 2*pad, H: h + 2*pad}
}

// walls rules the floor, the back wall and the left one.
func (r room) walls() (l plugin.Layer) {
	gap := roundGap(max(r[0], r[1], r[2]) / 12)
	for across := range 3 {
		for _, along := range []int{(across + 1) % 3, (across + 2) % 3} {
			rule := func(at float64, color plugin.Color) {
				var from [3]float64
				from[across] = at
				to := from
				to[along] = r[along]
				l.Segments = append(l.Segments, plugin.Segment{From: r.project(from), To: r.project(to), Color: color})
			}
			for at := gap; at < r[across]; at += gap {
				rule(at, ruling)
			}
			rule(0, missing)
			rule(r[across], missing)
		}
	}
	return l
}

func drawSolid(scene plugin.Scene) plugin.Drawing {
	frame, _ := frameOf(scene.Kind)
	r := room(frame.Size)
	d := newDrawing(scene, r.bounds())
	if !scene.Overlay {
		d.Layers = append(d.Layers, r.walls())
	}
	where := func(i int) [3]float64 {
		p := scene.Kind.Point(i)
		return [3]float64{p[0] + 0.5 - frame.Inset, p[1] + 0.5 - frame.Inset, p[2] + 0.5 - frame.Inset}
	}
	switch {
	case scene.Kind.Form() == ir.Cells:
		d.Layers = append(d.Layers, r.cubes(scene, where))
	case scene.Kind.Len() > mostDiscs:
		d.Layers = append(d.Layers, stipple(scene, d.Bounds, float64(min(scene.Resolution, stageSide)), func(i int) point { return r.project(where(i)) }))
	default:
		d.Layers = append(d.Layers, r.flock(scene, where)...)
	}
	return d
}

// flock draws shadows on the floor, and then agents from far to near. The far are smaller and dimmer.
func (r room) flock(scene plugin.Scene, where func(int) [3]float64) []plugin.Layer {
	n, box := scene.Kind.Len(), r.bounds()
	radius := usualRadius(scene, plugin.Frame{Size: [3]float64{box.W, box.H}, Inset: 0.5})
	discs := discsOf(scene, radius, func(i int) point { return r.project(where(i)) })
	for i, h := range headingsOf(scene) {
		discs[i].Heading = point{h[0] - slantAcross*h[1], slantUp*h[1] - h[2]}
	}
	order := make([]int, n)
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(where(a)[1], where(b)[1]) })
	var floor, air plugin.Layer
	for _, i := range order {
		p, disc := where(i), discs[i]
		far, foot := min(max(1-p[1]/r[1], 0), 1), r.project([3]float64{p[0], p[1], 0})
		if n <= mostStalks && disc.Radius > 0 {
			disc.Radius = max(disc.Radius, radius) // a few small things would be lost in the room
		}
		disc.Radius *= 1.15 - 0.4*far
		haze := disc
		haze.Color = withOpacity(backdrop, uint8(0.4*far*float64(disc.Color[3])))
		air.Discs = append(air.Discs, disc)
		if n <= mostStalks && disc.Heading == (point{}) {
			air.Discs = append(air.Discs, gleam(disc)...)
		}
		air.Discs = append(air.Discs, haze)
		floor.Discs = append(floor.Discs, plugin.Disc{At: foot, Radius: 0.5 * disc.Radius, Color: withOpacity(faint, 50)})
		if n <= mostStalks {
			floor.Segments = append(floor.Segments, plugin.Segment{From: foot, To: disc.At, Color: withOpacity(faint, uint8(max(100-3*n, 35)))})
		}
	}
	return []plugin.Layer{floor, air}
}

// gleam returns faint discs that make one look like a ball, lit from the upper left.
func gleam(ball plugin.Disc) (discs []plugin.Disc) {
	for ring := 1.0; ring < 10; ring++ {
		in := ball.Radius * ring / 10
		at := point{ball.At[0] - 0.4*in, ball.At[1] - 0.4*in}
		discs = append(discs, plugin.Disc{At: at, Radius: ball.Radius - in, Color: plugin.Color{255, 255, 255, ball.Color[3] / 16}})
	}
	return discs
}

// cubes draws the cells whose value is not zero. A cube is a few shaded squares
// that step forward to its face, which is lit unless another cube covers it.
func (r room) cubes(scene plugin.Scene, where func(int) [3]float64) (l plugin.Layer) {
	frame, _ := frameOf(scene.Kind)
	var all []int
	values := make([]float64, piece)
	for first, n := 0, scene.Kind.Len(); first < n; first += piece {
		part := values[:min(piece, n-first)]
		scene.Color(part, first)
		for i, v := range part {
			if v != 0 {
				all = append(all, first+i)
			}
		}
	}
	solid := slices.Clone(evenly(all, mostCubes))
	slices.SortStableFunc(solid, func(a, b int) int { return cmp.Compare(where(a)[1], where(b)[1]) })
	const slabs = 4
	color, bleed := make([]plugin.Color, 1), r.bounds().W/stageSide
	for _, i := range solid {
		scene.Color(values[:1], i)
		scene.Scale.Paint(color, values[:1])
		p := where(i)
		_, covered := slices.BinarySearch(all, i+frame.Count[0])
		covered = covered && p[1]+1 < r[1]
		for slab := 1; slab <= slabs; slab++ {
			corner := r.project([3]float64{p[0] - 0.5, p[1] - 0.5 + float64(slab)/slabs, p[2] + 0.5})
			face := plugin.Rect{Box: plugin.Box{X: corner[0], Y: corner[1], W: 1 + bleed, H: 1 + bleed}, Color: color[0]}
			for part := 0; part < 3 && (slab < slabs || covered); part++ {
				face.Color[part] = face.Color[part] / 5 * 3
			}
			l.Rects = append(l.Rects, face)
		}
	}
	return l
}

// evenly returns at most so many items, evenly spaced.
func evenly[T any](items []T, most int) []T {
	if len(items) <= most {
		return items
	}
	chosen := make([]T, most)
	for i := range chosen {
		chosen[i] = items[int64(2*i+1)*int64(len(items))/int64(2*most)]
	}
	return chosen
}

// roundGap returns the least of 1, 2 and 5 times a power of ten that is not under least.
func roundGap(least float64) float64 {
	power := math.Pow(10, math.Floor(math.Log10(least)))
	for _, times := range []float64{1, 2, 5} {
		if times*power >= least {
			return times * power
		}
	}
	return 10 * power
}
