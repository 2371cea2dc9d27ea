package live

import (
	"context"
	"fmt"
	"math"
	"slices"
	"sort"

	"github.com/orrery/orrery/internal/picture"
	"github.com/orrery/orrery/internal/record"
	"github.com/orrery/orrery/ir"
	"github.com/orrery/orrery/plugin"
)

type point = [2]float64

type entityRef struct {
	Kind string `json:"kind"`
	ID   int64  `json:"id"`
}

type entity struct {
	entityRef
	Alive  bool         `json:"alive"`
	Label  string       `json:"label,omitempty"`
	At     *point       `json:"at,omitempty"`
	Fields []namedValue `json:"fields"`
}

type namedValue struct {
	Name  string `json:"name"`
	Value plain  `json:"value"`
}

func (r *run) kind(name string) (plugin.Kind, error) {
	for _, kind := range r.Sim().Kinds() {
		if kind.Name() == name {
			return kind, nil
		}
	}
	return nil, fmt.Errorf("the model has no kind %.60q", name)
}

// drawings returns what the client is looking at.
func (r *run) drawings() []picture.Drawing {
	if r.lens.last == nil {
		_, _ = r.lens.draw(r.resolution, r.contacts) // with no picture, nothing is under the pointer
	}
	return r.lens.last
}

// chart returns where the topmost drawing of a kind puts its entities.
func (r *run) chart(kind plugin.Kind) (picture.Places, bool) {
	for _, d := range slices.Backward(r.drawings()) {
		if d.Kind == kind.Name() {
			return d.Places(kind)
		}
	}
	return picture.Places{}, false
}

func (r *run) inspect(ref entityRef) *entity {
	e := &entity{entityRef: ref, Fields: []namedValue{}}
	kind, err := r.kind(ref.Kind)
	if err != nil {
		return e
	}
	i := sort.Search(kind.Len(), func(i int) bool { return kind.ID(i) >= ref.ID })
	if e.Alive = i < kind.Len() && kind.ID(i) == ref.ID; !e.Alive {
		return e
	}
	e.Label = kind.Label(i)
	if places, ok := r.chart(kind); ok {
		e.At = new(places.At(i))
	}
	fields := kind.Fields()
	for _, field := range fields[:min(len(fields), mostFields)] {
		e.Fields = append(e.Fields, namedValue{field.Name, plain{field.Value(i)}})
	}
	return e
}

type pickArgs struct {
	onRun
	At     point
	Radius float64
}

type picked struct {
	Entity *entity `json:"entity,omitempty"`
}

func (w *worker) pick(_ context.Context, args pickArgs) (picked, error) {
	r, err := w.find(args.Run)
	if err != nil {
		return picked{}, err
	}
	for _, d := range slices.Backward(r.drawings()) {
		kind, err := r.kind(d.Kind)
		if err != nil {
			return picked{}, err
		}
		if places, ok := d.Places(kind); ok {
			if i, ok := places.Nearest(args.At, args.Radius); ok {
				return picked{r.inspect(entityRef{d.Kind, kind.ID(i)})}, nil
			}
		}
	}
	return picked{}, nil
}

type followArgs struct {
	onRun
	Entity *entityRef
}

func (w *worker) follow(_ context.Context, args followArgs) (nothing, error) {
	r, err := w.find(args.Run)
	if err == nil && args.Entity != nil {
		_, err = r.kind(args.Entity.Kind)
	}
	if err == nil {
		r.followed, r.changed = args.Entity, true
	}
	return nothing{}, err
}

const mostPoints = 1024

type paintArgs struct {
	onRun
	Kind, Field string
	Value       ir.Value
	Points      []point
	Radius      float64
}

func (w *worker) paint(ctx context.Context, args paintArgs) (verdict, error) {
	r, err := w.find(args.Run)
	if err != nil {
		return verdict{}, err
	}
	if len(args.Points) > mostPoints {
		return verdict{}, refuse("bad-command", "a stroke has at most %d points", mostPoints)
	}
	kind, err := r.kind(args.Kind)
	if err != nil {
		return verdict{Reason: err.Error()}, nil
	}
	places, ok := r.chart(kind)
	if !ok {
		return verdict{Reason: args.Kind + " is not drawn in a way that can be painted"}, nil
	}
	under, err := stroke(bounded(ctx), places, kind.Len(), args.Points, args.Radius)
	if err != nil {
		return verdict{}, err
	}
	// Only what changes is logged, so that going over a cell again costs nothing.
	differs := func(int) bool { return true }
	for _, field := range kind.Fields() {
		if field.Name == args.Field {
			differs = func(i int) bool { return field.Value(i) != args.Value }
		}
	}
	intent, touched := record.Intent{Of: args.Kind, Field: args.Field, Value: args.Value}, false
	for i, painted := range under {
		if touched = touched || painted; painted && differs(i) {
			intent.IDs = append(intent.IDs, kind.ID(i))
		}
	}
	switch {
	case !touched:
		return verdict{Reason: "the stroke touches none of " + args.Kind}, nil
	case len(intent.IDs) == 0:
		return verdict{Admitted: true}, nil
	}
	return w.propose(ctx, r, intent)
}

// stroke says which of n entities lie under a line through some points.
func stroke(ctx context.Context, places picture.Places, n int, points []point, radius float64) ([]bool, error) {
	under := make([]bool, n)
	reach := max(radius, places.Radius/math.Sqrt2)
	for k, to := range points {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		from := points[max(k-1, 0)]
		box := plugin.Box{X: min(from[0], to[0]) - reach, Y: min(from[1], to[1]) - reach, W: math.Abs(to[0]-from[0]) + 2*reach, H: math.Abs(to[1]-from[1]) + 2*reach}
		for i := range places.Near(box) {
			under[i] = under[i] || distanceToSegment(places.At(i), from, to) < reach
		}
		if i, ok := places.Nearest(to, 0); ok {
			under[i] = true
		}
	}
	return under, nil
}

func distanceToSegment(p, a, b point) float64 {
	dx, dy, along := b[0]-a[0], b[1]-a[1], 0.0
	if a != b {
		along = min(max(((p[0]-a[0])*dx+(p[1]-a[1])*dy)/(dx*dx+dy*dy), 0), 1)
	}
	return math.Hypot(p[0]-a[0]-along*dx, p[1]-a[1]-along*dy)
}
