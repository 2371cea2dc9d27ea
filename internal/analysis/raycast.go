package analysis

import (
	"slices"

	"github.com/orrery/orrery/internal/plan"
)

// A ray is the pinned arguments of raycast, and the place for its result.
type ray struct {
	*lowerer
	kind              *plan.Kind
	origin, direction []plan.Expr
	reach             plan.Expr
	source            *value // what it comes from, which may be an entity
	where             *value // or nil
	hit               *value
}

func hit(target *value, distance plan.Expr, normal []plan.Expr) *value {
	return &value{sort: sortHit, items: []*value{target, scalar(distance), vector(normal)}}
}

func (f *lowerer) raycast(a args) *value {
	if a.values[0].sort == sortKind && isOpen(a.values[0]) {
		return f.openRaycast(a)
	}
	kind := f.placedKind(a.values[0], "raycast")
	if kind == nil || !f.framed(kind) {
		return bad
	}
	if kind.Form == plan.Cells && !kind.Space.Traits.Rays {
		return f.unsupported("use a grid or a continuous space", "a %s space cannot follow a ray", kind.Space.Type.Name)
	}
	r := &ray{lowerer: f, kind: kind, source: f.pin(a.values[1]), where: a.or(4, nil)}
	r.origin = f.pinAll(f.point(r.source, kind.Space))
	r.direction = f.pinAll(f.unit(f.vectorParts(a.values[2], axes(kind))))
	r.reach = f.pinWord(f.float(a.values[3], "reach"))
	r.hit = f.variable(optional(hit(entity(kind, noEntity), zeroFloat, r.origin)))
	f.when(f.truth(vector(r.direction)), func() {
		if kind.Form == plan.Cells {
			r.throughCells()
		} else {
			r.amongSpheres(a.or(5, nil))
		}
	})
	return r.hit
}

// admits tests a candidate, calling where only if all else holds.
func (r *ray) admits(cond plan.Expr, target *value) plan.Expr {
	if own := except(r.source, r.kind); own != nil && r.source.sort == sortEntity {
		cond = r.and(cond, r.binary(plan.Ne, target.word, own))
	}
	if r.where == nil {
		return cond
	}
	return r.truth(r.choose(cond, func() *value { return scalar(r.truth(r.usable(r.call(r.where, []*value{target}, nil)))) },
		func() *value { return scalar(no) }))
}

func (r *ray) throughCells() {
	fill := plan.Fill{Query: plan.Ray, Kind: r.kind, Args: slices.Concat(r.origin, r.direction, []plan.Expr{r.reach})}
	r.search(r.query(fill, r.hit.with(nil)), func(crossing *value, take func(plan.Expr, func())) {
		take(r.admits(yes, crossing.items[0]), func() { r.transfer(r.hit, crossing) })
	})
}

// amongSpheres finds the nearest agent that the ray meets. With c the centre as
// seen from the origin, the ray is at radius r from it at distances
// c·d ± sqrt(r² - c·c + (c·d)²). One that holds the origin is hit at 0.
func (r *ray) amongSpheres(radius *value) {
	candidates := &value{sort: sortKind, kind: r.kind}
	if radius != nil {
		radius = scalar(r.pinWord(r.float(radius, "a radius")))
		candidates = r.within(r.kind, r.origin, r.binary(plan.FAdd, r.reach, radius.word), nil)
	} else if r.fields[r.kind].byName["radius"] == nil {
		r.unsupported("give them a field called radius, or pass radius = …", "a ray cannot hit %s, which have no size", r.kind.Name)
		return
	}
	r.each(candidates, func(target *value) {
		size := radius
		if size == nil {
			size = r.attribute(target, "radius")
		}
		span := r.pinWord(r.float(size, "a radius"))
		centre := r.pinAll(r.gaps(r.kind.Space, r.origin, r.point(target, r.kind.Space)))
		along := r.pinWord(r.dot(centre, r.direction))
		inside := r.pinWord(r.binary(plan.FSub, r.binary(plan.FMul, span, span), r.dot(centre, centre)))
		square := r.pinWord(r.binary(plan.FAdd, inside, r.binary(plan.FMul, along, along)))
		r.when(r.binary(plan.FLe, zeroFloat, square), func() {
			distance := r.pinWord(plan.NewSelect(r.binary(plan.FLe, zeroFloat, inside), zeroFloat, r.binary(plan.FSub, along, r.unary(plan.FSqrt, square))))
			inReach := r.and(r.binary(plan.FLe, zeroFloat, distance), r.binary(plan.FLe, distance, r.reach))
			nearer := r.or(r.not(r.hit.present), r.binary(plan.FLt, distance, r.hit.items[1].word))
			r.when(r.admits(r.and(inReach, nearer), target), func() {
				outward := make([]plan.Expr, len(centre))
				for i := range outward {
					outward[i] = r.binary(plan.FSub, r.binary(plan.FMul, r.direction[i], distance), centre[i])
				}
				r.transfer(r.hit, hit(target, distance, r.unit(outward)))
			})
		})
	})
}
