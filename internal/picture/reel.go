package picture

import (
	"math"
	"slices"

	"github.com/orrery/orrery/plugin"
)

// reelBytes is the most that a reel holds.
const reelBytes = 64 << 20

// bodyBytes is about what a [plugin.Body] takes.
const bodyBytes = 104

// A reel keeps evenly spaced steps of a run of any length. When it is full it
// drops every other one, and takes them half as often from then on.
type reel[T any] struct {
	most   int
	stride int64
	finest int64 // the stride that it began with
	kept   []exposure[T]
}

type exposure[T any] struct {
	step  int64
	bytes int
	item  T
}

// newReel returns a reel that a run of so many steps, if known, just fills.
func newReel[T any](most int, steps int64) *reel[T] {
	most = max(most, 2)
	stride := divideUp(max(steps, 1), int64(most-1))
	return &reel[T]{most: most, stride: stride, finest: stride}
}

// next returns the first step that the reel would keep.
func (r *reel[T]) next() int64 {
	if len(r.kept) == 0 {
		return 0
	}
	last := r.kept[len(r.kept)-1].step
	return last + min(r.stride, math.MaxInt64-last)
}

func (r *reel[T]) add(step int64, item T, bytes int) {
	r.kept = append(r.kept, exposure[T]{step, bytes, item})
	total := 0
	for _, e := range r.kept {
		total += e.bytes
	}
	if len(r.kept) > r.most || total > reelBytes && len(r.kept) > 2 {
		var thinned []exposure[T]
		for i := 0; i < len(r.kept); i += 2 {
			thinned = append(thinned, r.kept[i])
		}
		r.kept, r.stride = thinned, 2*r.stride
	}
}

func (r *reel[T]) clone() *reel[T] {
	return &reel[T]{r.most, r.stride, r.finest, slices.Clone(r.kept)}
}

// cut drops a step and those after it. An empty reel starts afresh.
func (r *reel[T]) cut(step int64) {
	r.kept = slices.DeleteFunc(r.kept, func(e exposure[T]) bool { return e.step >= step })
	if len(r.kept) == 0 {
		r.stride = r.finest
	}
}

// before returns what was kept of the steps before one.
func (r *reel[T]) before(step int64) (items []T) {
	for _, e := range r.kept {
		if e.step < step {
			items = append(items, e.item)
		}
	}
	return items
}

// weigh returns about how many bytes some layers take.
func weigh(layers ...plugin.Layer) (bytes int) {
	for _, l := range layers {
		bytes += 48 * (len(l.Rects) + len(l.Segments) + len(l.Discs) + len(l.Labels))
		if l.Image != nil {
			bytes += len(l.Image.Pixels)
		}
	}
	return bytes
}
