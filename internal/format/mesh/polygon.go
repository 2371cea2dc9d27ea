package mesh

import (
	"fmt"
	"slices"
)

// mostConcave bounds the corners of a concave face, whose cost is their cube at worst.
const mostConcave = 1000

// addPolygon cuts a face into triangles, and may change corners. A fan would
// cover the notches of a concave face, so ears are cut off until it is convex.
func (m *Mesh) addPolygon(corners []int32) error {
	f := face{m.Vertices, corners, [3]float64{}}
	for i := 2; i < len(corners); i++ {
		area := cross(sub(f.at(i-1), f.at(0)), sub(f.at(i), f.at(0)))
		f.normal = [3]float64{f.normal[0] + area[0], f.normal[1] + area[1], f.normal[2] + area[2]}
	}
	for !f.fans() {
		if len(f.corners) > mostConcave {
			return fmt.Errorf("a concave face has %d corners, and the limit is %d: export it as triangles", len(f.corners), mostConcave)
		}
		i, n := f.ear(), len(f.corners)
		if i < 0 {
			break // it crosses itself, and has no inside to keep to
		}
		if err := m.addTriangle(f.corners[(i+n-1)%n], f.corners[i], f.corners[(i+1)%n]); err != nil {
			return err
		}
		f.corners = slices.Delete(f.corners, i, i+1)
	}
	for i := 2; i < len(f.corners); i++ {
		if err := m.addTriangle(f.corners[0], f.corners[i-1], f.corners[i]); err != nil {
			return err
		}
	}
	return nil
}

type face struct {
	vertices [][3]float64
	corners  []int32
	normal   [3]float64
}

func (f *face) at(i int) [3]float64 { return f.vertices[f.corners[(i+len(f.corners))%len(f.corners)]] }

// turn is positive if a, b and c go round the way that the face does.
func (f *face) turn(a, b, c [3]float64) float64 { return dot(cross(sub(b, a), sub(c, a)), f.normal) }

// fans reports whether the first corner sees all the others in order.
func (f *face) fans() bool {
	for i := 2; i < len(f.corners); i++ {
		if f.turn(f.at(0), f.at(i-1), f.at(i)) < 0 {
			return false
		}
	}
	return true
}

// ear returns a convex corner whose triangle holds no other corner, or -1.
func (f *face) ear() int {
	for i := range f.corners {
		a, b, c := f.at(i-1), f.at(i), f.at(i+1)
		within := func(corner int32) bool {
			p := f.vertices[corner]
			return p != a && p != b && p != c && f.turn(a, b, p) >= 0 && f.turn(b, c, p) >= 0 && f.turn(c, a, p) >= 0
		}
		if f.turn(a, b, c) > 0 && !slices.ContainsFunc(f.corners, within) {
			return i
		}
	}
	return -1
}
