// Package sunlit draws solids with no graphics card: from one fixed camera that
// frames the action, with smooth edges, and lit by a sun that casts shadows.
// Scenery that would hide a body is drawn as its outline.
package sunlit

import (
	"math"
	"slices"

	"github.com/orrery/orrery/internal/physics/geom"
	"github.com/orrery/orrery/plugin"
)

const (
	// fine is how many samples lie along the side of a pixel.
	fine       = 2
	shadowSide = 1536
	// The sun's film is so many tiles along a side.
	tiles = 96
)

// The studio's scene starts with the same directions and colours.
var (
	toEye = geom.Vec{X: 0.48, Y: 0.47, Z: 0.74}.Unit()
	toSun = geom.Vec{X: -0.45, Y: 0.8, Z: 0.4}.Unit()

	stone   = plugin.Color{0x5b, 0x66, 0x7c, 0xff}
	earth   = plugin.Color{0x66, 0x78, 0x80, 0xff}
	outline = plugin.Color{0x86, 0x90, 0xa2, 0x70}
	zoneInk = plugin.Color{0x5f, 0xd3, 0x9a, 0xff}
)

// A face is what some samples show: a flat side of something, or all of a round thing.
type face struct {
	shape  *plugin.Shape // nil in a mesh
	normal geom.Vec      // zero if it is round
	// sides lie in the side of a box, and are as long as 1 over its half extents.
	sides [2]geom.Vec
	color plugin.Color
	fixed bool
}

// A pixel is the colour of some scenery that no body shadows, or else is clear.
type pixel struct {
	color plugin.Color
	tile  int32
}

// A Set is some scenery, a camera and a sun, ready for bodies.
type Set struct {
	zones    []plugin.Zone
	outlined []*plugin.Shape
	centre   geom.Vec
	radius   float64

	// The empty films have only the scenery, whose faces come first.
	emptyView, emptySun film
	view, sun           film
	faces               []face
	fixed               int

	// A pixel of scenery is shaded once, and again only if a body may shadow its tile.
	known  []pixel
	shaded [tiles * tiles]bool
}

// New returns a set of so many pixels, whose camera suits all of some solids of
// one space. There must be at least one.
func New(solids []*plugin.Solid, columns, rows int) *Set {
	subjects, setting := action(solids)
	boxes, scenery := slices.Concat(subjects, setting), solids[0].Scenery
	whole := union(slices.Values(boxes))
	s := &Set{zones: scenery.Zones, centre: whole.Centre(), radius: max(whole.Half().Len(), 1e-9), faces: make([]face, 1)}

	s.view = lookAlong(s.centre.AddScaled(3.2*s.radius, toEye), toEye.Neg(), s.radius/8)
	s.view.frame(boxes, fine*columns, fine*rows, 0.88)
	s.view.faces = make([]int32, len(s.view.nearness))
	s.sun = lookAlong(s.centre, toSun.Neg(), 0)
	s.sun.frame([]geom.Bounds{whole}, shadowSide, shadowSide, 0.8)

	for i := range scenery.Shapes {
		if shape := &scenery.Shapes[i]; shape.Form == plugin.BoxForm && hides(shape, s.view.eye, subjects) {
			s.outlined = append(s.outlined, shape)
		} else {
			s.shape(face{shape: shape, color: stone, fixed: true})
		}
	}
	for _, mesh := range scenery.Meshes {
		for t := range slices.Chunk(mesh, 9) {
			a, b, c := corner(t), corner(t[3:]), corner(t[6:])
			normal := b.Sub(a).Cross(c.Sub(a)).Unit()
			if normal.Dot(s.view.eye.Sub(a)) < 0 {
				normal = normal.Neg()
			}
			s.view.polygon(s.add(face{normal: normal, color: earth, fixed: true}), a, b, c)
			s.sun.polygon(0, a, b, c)
		}
	}
	s.emptyView.copyOf(&s.view)
	s.emptySun.copyOf(&s.sun)
	s.fixed, s.known = len(s.faces), make([]pixel, columns*rows)
	return s
}

// Draw returns the set with some bodies in it, in pixels from (0, 0).
func (s *Set) Draw(bodies []plugin.Body, backdrop plugin.Color) plugin.Layer {
	s.view.copyOf(&s.emptyView)
	s.sun.copyOf(&s.emptySun)
	s.faces = s.faces[:s.fixed]
	clear(s.shaded[:])
	for i := range bodies {
		if body := &bodies[i]; body.Color[3] > 0 {
			s.shape(face{shape: &body.Shape, color: body.Color})
			s.shadeTiles(&body.Shape)
		}
	}
	layer := plugin.Layer{Image: s.develop(backdrop)}
	for _, shape := range s.outlined {
		box, pose := posed(shape)
		layer.Segments = s.appendEdges(layer.Segments, cornersOf(pose, box.Half), outline)
	}
	for _, zone := range s.zones {
		b, faint := zoneBounds(zone), zoneInk
		faint[3] = 0x48
		layer.Segments = s.appendEdges(layer.Segments, cornersOf(geom.Pose{Pos: b.Centre(), Rot: geom.Upright}, b.Half()), faint)
		top := s.pixel(s.view.local(geom.Vec{X: b.Centre().X, Y: b.Max.Y, Z: b.Centre().Z}))
		layer.Labels = append(layer.Labels, plugin.Label{At: top, Text: zone.Name, Align: 0.5})
	}
	return layer
}

func (s *Set) pixel(local geom.Vec) [2]float64 {
	at := s.view.project(local)
	return [2]float64{at.X / fine, at.Y / fine}
}

func (s *Set) appendEdges(edges []plugin.Segment, corners [8]geom.Vec, color plugin.Color) []plugin.Segment {
	for i, from := range corners {
		for bit := 1; bit < 8; bit *= 2 {
			a, b := s.view.local(from), s.view.local(corners[i|bit])
			if a.Z < b.Z {
				a, b = b, a
			}
			if i&bit != 0 || a.Z < s.view.near {
				continue
			}
			if b.Z < s.view.near {
				b = s.view.cut(a, b)
			}
			edges = append(edges, plugin.Segment{From: s.pixel(a), To: s.pixel(b), Color: color})
		}
	}
	return edges
}

func (s *Set) add(f face) int32 {
	s.faces = append(s.faces, f)
	return int32(len(s.faces) - 1)
}

// shape exposes both films to the shape of a face.
func (s *Set) shape(f face) {
	shape, pose := posed(f.shape)
	if f.shape.Form != plugin.BoxForm {
		s.round(s.add(f), pose, shape.Half)
		return
	}
	corners := cornersOf(pose, shape.Half)
	axes := [3]geom.Vec{pose.Rot.Rotate(geom.Vec{X: 1}), pose.Rot.Rotate(geom.Vec{Y: 1}), pose.Rot.Rotate(geom.Vec{Z: 1})}
	for side := range 6 {
		axis, end := side/2, side%2
		j, k := (axis+1)%3, (axis+2)%3
		first := end << axis
		quad := [4]geom.Vec{corners[first], corners[first|1<<j], corners[first|1<<j|1<<k], corners[first|1<<k]}
		f.normal = axes[axis].Scale(float64(2*end - 1))
		if f.normal.Dot(s.view.eye.Sub(quad[0])) > 0 {
			f.sides = [2]geom.Vec{axes[j].Scale(1 / f.shape.Half[j]), axes[k].Scale(1 / f.shape.Half[k])}
			s.view.polygon(s.add(f), quad[:]...)
		}
		if f.normal.Dot(toSun) > 0 {
			s.sun.polygon(0, quad[:]...)
		}
	}
}

// round exposes a sphere or a capsule, in more pieces the bigger it looks.
func (s *Set) round(face int32, pose geom.Pose, half geom.Vec) {
	const most = 12 // rings from a pole to the equator
	samples := half.X * s.view.zoom / max(s.view.local(pose.Pos).Z, s.view.near)
	rings := int(min(2+math.Sqrt(samples)/2, most))
	var spokes, last, next [4*most + 1]geom.Vec
	for i := range 4*rings + 1 {
		sin, cos := math.Sincos(math.Pi / 2 * float64(i) / float64(rings))
		spokes[i] = pose.Rot.Rotate(geom.Vec{X: cos, Z: sin})
	}
	for ring := range 2*rings + 2 {
		// The equator comes twice, with the capsule's shaft between.
		upper := ring / (rings + 1)
		sin, cos := math.Sincos(math.Pi / 2 * float64(ring-upper) / float64(rings))
		middle := pose.ToWorld(geom.Vec{Y: float64(2*upper-1)*(half.Y-half.X) - cos*half.X})
		for i := range 4*rings + 1 {
			if next[i] = middle.AddScaled(sin*half.X, spokes[i]); i > 0 && ring > 0 {
				s.view.polygon(face, last[i-1], last[i], next[i], next[i-1])
				s.sun.polygon(0, last[i-1], last[i], next[i], next[i-1])
			}
		}
		last = next
	}
}
