package rigid

import (
	"slices"
	"sync"

	"github.com/orrery/orrery/internal/physics/collide"
	"github.com/orrery/orrery/internal/physics/geom"
)

// Ray returns the first thing on a segment. Like every query, it passes over carried bodies and
// over what skip, which may be nil, is true of; and a tie goes to a static, then to the lower number.
func (w *World) Ray(origin, motion geom.Vec, skip func(Thing) bool) (Thing, collide.Hit, bool) {
	return w.first(path{origin: origin, motion: motion}, skip, func(b *body) (collide.Hit, bool) {
		if b.mesh != nil {
			return b.mesh.Ray(origin, motion)
		}
		return collide.Ray(b.Shape, b.Pose, origin, motion)
	})
}

// Cast returns the first thing that a shape comes within skin of, as it moves without turning.
func (w *World) Cast(shape collide.Shape, pose geom.Pose, motion geom.Vec, skin float64, skip func(Thing) bool) (Thing, collide.Hit, bool) {
	way := path{origin: pose.Pos, half: shape.Bounds(pose).Grow(skin).Half(), motion: motion}
	return w.first(way, skip, func(b *body) (collide.Hit, bool) {
		if b.mesh != nil {
			return b.mesh.Cast(shape, pose, motion, skin)
		}
		return collide.Cast(shape, pose, motion, b.Shape, b.Pose, skin)
	})
}

// first relies on fat bounds having room to spare: a hit that ties with the best so far is well inside them.
func (w *World) first(way path, skip func(Thing) bool, try func(*body) (collide.Hit, bool)) (Thing, collide.Hit, bool) {
	var nearest *body
	var best collide.Hit
	visit := func(b *body) {
		if skip != nil && skip(w.thing(b)) {
			return
		}
		hit, ok := try(b)
		if ok && (nearest == nil || hit.Fraction < best.Fraction || hit.Fraction == best.Fraction && b.id < nearest.id) {
			nearest, best, way.limit = b, hit, hit.Fraction
		}
	}
	way.limit = 1
	w.scenery.along(&way, visit)
	w.movers.along(&way, visit)
	if nearest == nil {
		return Thing{Body: -1}, best, false
	}
	return w.thing(nearest), best, true
}

var queryBenches = sync.Pool{New: func() any { return new(bench) }}

// Overlaps visits, in order, the things within a margin of a shape; a mesh once for each of its
// manifolds. Normals point from the thing to the shape. A manifold is good only during its visit.
func (w *World) Overlaps(shape collide.Shape, pose geom.Pose, margin float64, skip func(Thing) bool, visit func(Thing, *collide.Manifold)) {
	bounds := shape.Bounds(pose).Grow(margin)
	found := w.movers.within(&bounds, w.scenery.within(&bounds, make([]*body, 0, 32)))
	slices.SortFunc(found, byID)
	work, _ := queryBenches.Get().(*bench)
	defer queryBenches.Put(work)
	for _, b := range found {
		if !meets(&b.bounds, &bounds) || skip != nil && skip(w.thing(b)) {
			continue
		}
		if b.mesh != nil {
			work.manifolds = b.mesh.Collide(shape, pose, margin, &work.scratch, work.manifolds[:0])
		} else {
			work.manifolds = resized(work.manifolds, 1)
			collide.Collide(b.Shape, b.Pose, shape, pose, margin, &collide.Cache{}, &work.manifolds[0])
		}
		for i := range work.manifolds {
			if m := &work.manifolds[i]; m.Count > 0 {
				visit(w.thing(b), m)
			}
		}
	}
}
