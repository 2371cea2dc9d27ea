package sunlit

import (
	"bytes"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/orrery/orrery/internal/physics/collide"
	"github.com/orrery/orrery/internal/physics/geom"
	"github.com/orrery/orrery/plugin"
)

var red, black = plugin.Color{255, 0, 0, 255}, plugin.Color{3: 255}

func box(pos, half [3]float64) plugin.Shape {
	return plugin.Shape{Pos: pos, Rot: [4]float64{3: 1}, Half: half}
}

var (
	floor = box([3]float64{0, -0.5, 0}, [3]float64{200, 0.5, 200})
	crate = plugin.Body{Shape: box([3]float64{0, 1, 0}, [3]float64{1, 1, 1}), Color: red}
)

func shoot(bodies []plugin.Body, scenery ...plugin.Shape) (*Set, plugin.Layer) {
	s := New([]*plugin.Solid{{Scenery: &plugin.Scenery{Shapes: scenery}, Bodies: bodies}}, 160, 120)
	return s, s.Draw(bodies, black)
}

func redPixels(img *plugin.Image) (count int) {
	for i := 0; i < len(img.Pixels); i += 4 {
		if img.Pixels[i] > 80 && img.Pixels[i+1] == 0 {
			count++
		}
	}
	return count
}

func TestEachSampleShowsWhatARayThroughItMeetsFirst(t *testing.T) {
	luck := rand.New(rand.NewPCG(1, 2))
	bodies := make([]plugin.Body, 18)
	for i := range bodies {
		q, r := geom.Quat{X: luck.NormFloat64(), Y: luck.NormFloat64(), Z: luck.NormFloat64(), W: luck.NormFloat64()}.Unit(), 0.3+luck.Float64()/2
		bodies[i].Shape = plugin.Shape{
			Form: plugin.Form(i % 3), Pos: [3]float64{5 * luck.Float64(), 3 * luck.Float64(), 5 * luck.Float64()},
			Rot: [4]float64{q.X, q.Y, q.Z, q.W}, Half: [...][3]float64{{r, 0.4, 0.7}, {r, r, r}, {r, 2 * r, r}}[i%3],
		}
		bodies[i].Color = red
	}
	s, _ := shoot(bodies, floor)
	shapes := []*plugin.Shape{&floor}
	for i := range bodies {
		shapes = append(shapes, &bodies[i].Shape)
	}
	wrong := 0
	for i, face := range s.view.faces {
		if face == 0 {
			t.Fatalf("sample %d misses the floor", i)
		}
		at, _ := s.view.point(i%s.view.w, i/s.view.w)
		nearest, least := &floor, math.Inf(1)
		for _, candidate := range shapes {
			shape, pose := posed(candidate)
			if hit, ok := collide.Ray(shape, pose, s.view.eye, at.Sub(s.view.eye).Scale(2)); ok && hit.Fraction < least {
				nearest, least = candidate, hit.Fraction
			}
		}
		if *nearest != *s.faces[face].shape || math.Abs(least-0.5) > 0.005 {
			wrong++
		}
	}
	// Round things are drawn a little inside their rims.
	if wrong > len(s.view.faces)/100 {
		t.Errorf("%d of %d samples differ", wrong, len(s.view.faces))
	}
}

func TestABodyShadesTheFloorOnTheSideAwayFromTheSun(t *testing.T) {
	s, _ := shoot([]plugin.Body{crate}, floor)
	behind := geom.Vec{X: -toSun.X / toSun.Y * 2, Y: 0.02, Z: -toSun.Z / toSun.Y * 2}
	if shaded, lit := s.sun.open(behind), s.sun.open(behind.Mul(geom.Vec{X: -1, Y: 1, Z: -1})); shaded != 0 || lit < 0.99 {
		t.Errorf("the sun reaches %v behind it and %v in front", shaded, lit)
	}
}

func TestAPictureDoesNotDependOnThoseDrawnBefore(t *testing.T) {
	ball := plugin.Body{Shape: box([3]float64{-3, 3, 1}, [3]float64{1, 1, 1}), Color: red}
	ball.Form = plugin.SphereForm
	solids := []*plugin.Solid{{Scenery: &plugin.Scenery{Shapes: []plugin.Shape{floor}}, Bodies: []plugin.Body{crate, ball}}}
	used := New(solids, 160, 120)
	for i, bodies := range [][]plugin.Body{{crate}, {ball}, nil, {crate, ball}} {
		if !bytes.Equal(used.Draw(bodies, black).Image.Pixels, New(solids, 160, 120).Draw(bodies, black).Image.Pixels) {
			t.Errorf("picture %d differs from that of a new set", i)
		}
	}
}

func TestTheFocusLeavesOutAWideFloorWhatFellOffItAndTheTopOfATallPost(t *testing.T) {
	fallen := plugin.Body{Shape: box([3]float64{300, -90, 0}, [3]float64{1, 1, 1})}
	post := box([3]float64{3, 2, 0}, [3]float64{0.5, 2, 0.5})
	low, high := Focus([]*plugin.Solid{{Scenery: &plugin.Scenery{Shapes: []plugin.Shape{floor, post}}, Bodies: []plugin.Body{crate, fallen}}})
	if low != [3]float64{-1, 0, -1} || high != [3]float64{3.5, 2.5, 1} {
		t.Errorf("it is from %v to %v", low, high)
	}
}

func TestOnlyAWallThatHidesABodyIsAnOutline(t *testing.T) {
	wall := func(z float64) plugin.Shape { return box([3]float64{0, 3, z}, [3]float64{4, 3, 0.1}) }
	_, front := shoot([]plugin.Body{crate}, floor, wall(2))
	_, back := shoot([]plugin.Body{crate}, floor, wall(-2))
	if len(front.Segments) != 12 || len(back.Segments) != 0 || redPixels(front.Image) < 500 {
		t.Errorf("the walls have %d and %d lines, and %d pixels of the body show", len(front.Segments), len(back.Segments), redPixels(front.Image))
	}
}

func TestNothingAndTheVeryFarCanBeDrawn(t *testing.T) {
	far := plugin.Body{Shape: plugin.Shape{Form: plugin.SphereForm, Pos: [3]float64{1e15, 0, 0}, Rot: [4]float64{3: 1}, Half: [3]float64{1e-9, 1e-9, 1e-9}}, Color: red}
	for _, bodies := range [][]plugin.Body{nil, {far}, {far, crate}} {
		if _, layer := shoot(bodies); len(layer.Image.Pixels) != 4*160*120 {
			t.Errorf("%v gave %d bytes", bodies, len(layer.Image.Pixels))
		}
	}
}
