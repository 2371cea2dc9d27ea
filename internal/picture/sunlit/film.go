package sunlit

import (
	"math"
	"slices"

	"github.com/orrery/orrery/internal/physics/geom"
)

// A film is a z-buffer and the camera that exposes it. The world is projected
// in perspective, or in parallel if near is 0.
type film struct {
	eye  geom.Vec
	axes geom.Mat // right, down and ahead
	near float64
	// A point of the image plane is at the sample shift + zoom × the point.
	zoom, shiftX, shiftY float64

	w, h int
	// nearness is 1/z in perspective and -z in parallel: either is linear in the image.
	nearness []float32
	// faces says what is nearest at each sample, or 0. It is nil if nobody asks.
	faces []int32
}

// lookAlong returns a film with no samples, that looks in a direction with y up.
func lookAlong(eye, ahead geom.Vec, near float64) film {
	right := ahead.Cross(geom.Vec{Y: 1}).Unit()
	return film{eye: eye, axes: geom.Mat{right, ahead.Cross(right), ahead}, near: near, zoom: 1}
}

// frame gives the film its samples, and fills a share of them with some boxes.
func (f *film) frame(boxes []geom.Bounds, w, h int, share float64) {
	seen := nowhere
	for _, b := range boxes {
		for _, p := range cornersOf(geom.Pose{Pos: b.Centre(), Rot: geom.Upright}, b.Half()) {
			seen = seen.Union(geom.Around(f.project(f.local(p)), geom.Vec{}))
		}
	}
	middle, half := seen.Centre(), seen.Half()
	f.w, f.h, f.zoom = w, h, share/2/max(half.X/float64(w), half.Y/float64(h), 1e-30)
	f.shiftX, f.shiftY = float64(w)/2-middle.X*f.zoom, float64(h)/2-middle.Y*f.zoom
	f.nearness = slices.Repeat([]float32{float32(math.Inf(-1))}, w*h)
}

// copyOf makes f a copy of another film, in its own memory.
func (f *film) copyOf(other *film) {
	nearness, faces := append(f.nearness[:0], other.nearness...), append(f.faces[:0], other.faces...)
	*f = *other
	f.nearness, f.faces = nearness, faces
}

func (f *film) local(p geom.Vec) geom.Vec {
	d := p.Sub(f.eye)
	return geom.Vec{X: d.Dot(f.axes[0]), Y: d.Dot(f.axes[1]), Z: d.Dot(f.axes[2])}
}

// project takes a local point to its sample and nearness.
func (f *film) project(p geom.Vec) geom.Vec {
	if f.near == 0 {
		return geom.Vec{X: f.shiftX + p.X*f.zoom, Y: f.shiftY + p.Y*f.zoom, Z: -p.Z}
	}
	return geom.Vec{X: f.shiftX + p.X*f.zoom/p.Z, Y: f.shiftY + p.Y*f.zoom/p.Z, Z: 1 / p.Z}
}

// point returns what a sample in perspective shows, and how wide a sample is there.
func (f *film) point(x, y int) (at geom.Vec, width float64) {
	z := 1 / float64(f.nearness[y*f.w+x])
	width = z / f.zoom
	return f.eye.AddScaled((float64(x)+0.5-f.shiftX)*width, f.axes[0]).AddScaled((float64(y)+0.5-f.shiftY)*width, f.axes[1]).AddScaled(z, f.axes[2]), width
}

// cut returns where the line between two local points crosses the near plane.
func (f *film) cut(a, b geom.Vec) geom.Vec { return a.AddScaled((f.near-a.Z)/(b.Z-a.Z), b.Sub(a)) }

// polygon exposes a flat, convex face of at most four corners.
func (f *film) polygon(face int32, corners ...geom.Vec) {
	var room [8]geom.Vec
	kept, last := room[:0], f.local(corners[len(corners)-1])
	for _, p := range corners {
		p = f.local(p)
		if f.near > 0 && (p.Z < f.near) != (last.Z < f.near) {
			kept = append(kept, f.project(f.cut(last, p)))
		}
		if last = p; f.near == 0 || p.Z >= f.near {
			kept = append(kept, f.project(p))
		}
	}
	for i := 2; i < len(kept); i++ {
		f.triangle(face, kept[0], kept[i-1], kept[i])
	}
}

// triangle fills the samples whose centres lie inside, a row at a time.
func (f *film) triangle(face int32, a, b, c geom.Vec) {
	if b.Y < a.Y {
		a, b = b, a
	}
	if c.Y < b.Y {
		if b, c = c, b; b.Y < a.Y {
			a, b = b, a
		}
	}
	normal := b.Sub(a).Cross(c.Sub(a))
	perX, perY := -normal.X/normal.Z, -normal.Y/normal.Z
	if !normal.Finite() || normal.Z == 0 {
		return
	}
	first := func(v float64, limit int) int { return int(math.Ceil(min(max(v-0.5, 0), float64(limit)))) }
	for y, end := first(a.Y, f.h), first(c.Y, f.h); y < end; y++ {
		centre, top, bottom := float64(y)+0.5, a, b
		if centre >= b.Y {
			top, bottom = b, c
		}
		long := a.X + (centre-a.Y)*(c.X-a.X)/(c.Y-a.Y)
		short := top.X + (centre-top.Y)*(bottom.X-top.X)/(bottom.Y-top.Y)
		left, right := first(min(long, short), f.w), first(max(long, short), f.w)
		z := a.Z + (float64(left)+0.5-a.X)*perX + (centre-a.Y)*perY
		for i := y*f.w + left; i < y*f.w+right; i, z = i+1, z+perX {
			if float32(z) > f.nearness[i] {
				if f.nearness[i] = float32(z); f.faces != nil {
					f.faces[i] = face
				}
			}
		}
	}
}

// open returns what share of a parallel film sees a point, with a soft edge.
func (f *film) open(p geom.Vec) (share float64) {
	at := f.project(f.local(p))
	if !(at.X >= 1 && at.X < float64(f.w-1) && at.Y >= 1 && at.Y < float64(f.h-1)) {
		return 1
	}
	x, y := int(at.X), int(at.Y)
	u, v := at.X-float64(x), at.Y-float64(y)
	for j, down := range [3]float64{1 - v, 1, v} {
		row := f.nearness[(y+j-1)*f.w+x-1:][:3]
		for i, across := range [3]float64{1 - u, 1, u} {
			if row[i] <= float32(at.Z) {
				share += across * down
			}
		}
	}
	return share / 4
}

// cornersOf numbers the corners of a box so that bit i says which end of axis i.
func cornersOf(pose geom.Pose, half geom.Vec) (corners [8]geom.Vec) {
	for i := range corners {
		corners[i] = pose.ToWorld(half.Mul(geom.Vec{X: float64(i&1*2 - 1), Y: float64(i&2 - 1), Z: float64(i&4/2 - 1)}))
	}
	return corners
}
