package sunlit

import (
	"math"

	"github.com/orrery/orrery/internal/physics/geom"
	"github.com/orrery/orrery/plugin"
)

func rgb(c plugin.Color) geom.Vec {
	return geom.Vec{X: float64(c[0]), Y: float64(c[1]), Z: float64(c[2])}
}

func mix(a, b geom.Vec, share float64) geom.Vec { return a.AddScaled(share, b.Sub(a)) }

// develop gives each pixel the mean of its samples. Those of one face are shaded once.
func (s *Set) develop(backdrop plugin.Color) *plugin.Image {
	columns, rows := s.view.w/fine, s.view.h/fine
	img := &plugin.Image{Box: plugin.Box{W: float64(columns), H: float64(rows)}, Columns: columns, Rows: rows, Pixels: make([]byte, 0, 4*columns*rows)}
	sky := rgb(backdrop)
	for row := range rows {
		for column := range columns {
			var sum, color geom.Vec
			last := int32(-1)
			for i := range fine * fine {
				x, y := fine*column+i%fine, fine*row+i/fine
				if face := s.view.faces[y*s.view.w+x]; face != last {
					if last, color = face, sky; face != 0 {
						color = s.shade(&s.faces[face], x, y, sky)
					}
				}
				sum = sum.Add(color)
			}
			sum = sum.Scale(1.0 / (fine * fine)).Min(even(255))
			img.Pixels = append(img.Pixels, uint8(sum.X), uint8(sum.Y), uint8(sum.Z), 255)
		}
	}
	return img
}

func (s *Set) shade(f *face, x, y int, sky geom.Vec) geom.Vec {
	at, width := s.view.point(x, y)
	// Far scenery fades, so that a wide floor has no hard horizon.
	fade := 0.0
	if f.fixed {
		if fade = min(max(at.Sub(s.centre).Len()/s.radius-0.9, 0)/1.3, 1); fade == 1 {
			return sky
		}
	}
	color, normal := rgb(f.color), f.normal
	switch {
	case f.shape == nil:
	case f.shape.Form != plugin.BoxForm:
		shape, pose := posed(f.shape)
		local, shaft := pose.ToLocal(at), shape.Half.Y-shape.Half.X
		local.Y -= min(max(local.Y, -shaft), shaft)
		normal = pose.Rot.Rotate(local.Unit())
	default:
		// A line along each edge tells boxes of one colour apart.
		from, edge := at.Sub(vec(f.shape.Pos)), math.Inf(1)
		for _, side := range f.sides {
			edge = min(edge, (1-math.Abs(from.Dot(side)))/side.Len())
		}
		color = color.Scale(1 - 0.3*min(max(1.4-edge/width/fine, 0), 1))
	}
	if f.fixed {
		for _, zone := range s.zones {
			if zoneBounds(zone).Grow(width).Holds(geom.Bounds{Min: at, Max: at}) {
				color = mix(color, rgb(zoneInk), 0.25)
			}
		}
	}
	light := 0.58 + 0.1*normal.Y + 0.07*normal.X
	if facing := normal.Dot(toSun); facing > 0 {
		// Looking from a little above the surface keeps it from shading itself.
		light += 0.45 * facing * s.sun.open(at.AddScaled(2.5/s.sun.zoom, normal))
	}
	return mix(color.Scale(light), sky, fade*fade*(3-2*fade))
}
