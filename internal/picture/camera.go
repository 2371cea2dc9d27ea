package picture

import (
	"context"
	"fmt"
	"image"
	"image/gif"
	"image/png"
	"io"
	"maps"
	"math"

	"github.com/orrery/orrery/internal/abandon"
	"github.com/orrery/orrery/internal/plan"
	"github.com/orrery/orrery/plugin"
)

const (
	stillResolution  = 1024
	movingResolution = 640
	mostFrames       = 101 // the start, and one for each hundredth of the run
	frameDelay       = 6   // in hundredths of a second
	lastFrameDelay   = 150
)

// A Run is what a camera looks at. The engine's Sim is one.
type Run interface {
	plugin.State
	Program() *plan.Program
	// Channel returns, for each result of a channel, a value for each entity.
	Channel(*plan.Channel) ([][]float64, error)
	// Text returns the text that such a value stands for.
	Text(index int) string
}

// A Camera makes pictures of one run. Its owner steps the run up to
// [Camera.Next], calls [Camera.Observe], and so on to the end.
type Camera struct {
	// Animate must be set before the run for a GIF to show more than its end.
	Animate bool
	// Resolution is the most pixels along a side of an image in a draw list. Zero
	// stands for that of a PNG, or with Animate that of a GIF.
	Resolution int
	// Contacts puts in each solid the points where things touch.
	Contacts bool

	run      Run
	subjects []*subject
	frames   *reel[shot]
	prepared bool
	unseen   int64 // the first step not yet observed
}

// A shot is the drawing of each subject at one step, and the scale of each.
type shot struct {
	step     int64
	drawings []plugin.Drawing
	scales   []*scale
}

// New returns a camera on a run that is planned to take so many more steps, or
// a negative number if that is unknown. It refuses a model that it cannot draw.
func New(run Run, registry *plugin.Registry, steps int64) (*Camera, error) {
	subjects, err := findSubjects(run, registry.Views())
	if err != nil {
		return nil, err
	}
	if len(run.Program().Stops) > 0 {
		steps = -1 // the plan is only a bound, and may be far off
	}
	for _, s := range subjects {
		if s.view.Remember != nil {
			s.history = newReel[memory](s.view.Moments, steps)
		}
	}
	return &Camera{run: run, subjects: subjects, frames: newReel[shot](mostFrames, steps)}, nil
}

// Prepare lays out the graphs that will be drawn, which for a big one takes
// seconds. The first drawing does it otherwise, but cannot be interrupted.
func (c *Camera) Prepare(ctx context.Context) error {
	if c.prepared {
		return nil
	}
	for _, s := range c.subjects {
		kind := kindOf(c.run, s.show.Kind)
		if _, framed := frameOf(kind); framed || !onNetwork(kind) || s.view.Name == "timeline" {
			continue
		}
		graph := kind.Space().(plugin.Network).Graph()
		if _, err := abandon.Await(ctx, func() ([]point, error) { return layoutOf(graph), nil }, nil); err != nil {
			return err
		}
	}
	c.prepared = true
	return nil
}

// Next returns the next step that the camera wants to observe, which at first
// is the present one. It is [math.MaxInt64] if the camera needs only the end.
func (c *Camera) Next() int64 {
	next := int64(math.MaxInt64)
	if c.Animate {
		next = c.frames.next()
	}
	for _, s := range c.subjects {
		if s.history != nil {
			next = min(next, s.history.next())
		}
	}
	return max(next, c.unseen, c.run.Steps())
}

// Observe takes what the camera needs of the present step, which may be nothing.
func (c *Camera) Observe() error {
	c.unseen = c.run.Steps() + 1
	for _, s := range c.subjects {
		if err := s.observe(c.resolution()); err != nil {
			return s.blame(err)
		}
	}
	if !c.Animate || c.run.Steps() < c.frames.next() {
		return nil
	}
	now, err := c.shoot()
	if err != nil {
		return err
	}
	bytes := 0
	for _, drawing := range now.drawings {
		if bytes += weigh(drawing.Layers...); drawing.Solid != nil {
			bytes += bodyBytes * len(drawing.Solid.Bodies)
		}
	}
	c.frames.add(now.step, now, bytes)
	return nil
}

func (c *Camera) resolution() int {
	switch {
	case c.Resolution > 0:
		return c.Resolution
	case c.Animate:
		return movingResolution
	}
	return stillResolution
}

// A Drawing is the draw list of one show.
type Drawing struct {
	plugin.Drawing
	Kind, View string
	// Panel is the index of the first drawing that this one lies over, or else its
	// own. Later panels are already moved below the first, and scaled to its width.
	Panel int

	own plugin.Box // the bounds before that
}

// Drawings returns the draw lists of the present step, from back to front.
func (c *Camera) Drawings() ([]Drawing, error) {
	now, err := c.shoot()
	if err != nil {
		return nil, err
	}
	drawings := make([]Drawing, len(c.subjects))
	for i, s := range c.subjects {
		drawings[i] = Drawing{now.drawings[i], s.show.Kind.Name, s.view.Name, panelOf(c.subjects, i), s.bounds}
	}
	return drawings, nil
}

// Rewind forgets what was observed of the present step and those after it. Call
// it once the run has gone back. Colour scales stay as wide as they have grown.
func (c *Camera) Rewind() {
	c.unseen = c.run.Steps()
	c.frames.cut(c.unseen)
	for _, s := range c.subjects {
		if s.history != nil {
			s.history.cut(c.unseen)
		}
	}
}

// Recall takes over what another camera, which may be nil, has observed of the same
// past: that of a fork, or of a run whose rules have changed. Shows that differ start afresh.
func (c *Camera) Recall(other *Camera) {
	if other == nil {
		return
	}
	same := 0
	for i, s := range c.subjects[:min(len(c.subjects), len(other.subjects))] {
		old := other.subjects[i]
		if s.show.Kind.Name != old.show.Kind.Name || s.view.Name != old.view.Name {
			continue
		}
		if same++; s.history != nil {
			s.history = old.history.clone()
		}
		if s.show.Decl == old.show.Decl {
			tint := *old.tint
			tint.texts, s.tint = maps.Clone(tint.texts), &tint
		}
	}
	if same == len(c.subjects) && same == len(other.subjects) {
		c.frames = other.frames.clone()
	}
}

func (c *Camera) shoot() (shot, error) {
	now := shot{step: c.run.Steps()}
	for _, s := range c.subjects {
		drawing, err := s.draw(c.resolution(), c.Contacts)
		if err != nil {
			return now, s.blame(err)
		}
		s.bounds = drawing.Bounds
		now.drawings, now.scales = append(now.drawings, drawing), append(now.scales, s.tint.scale)
	}
	stackPanels(c.subjects, now.drawings)
	return now, nil
}

// WritePNG writes a picture of the present step.
func (c *Camera) WritePNG(w io.Writer) error {
	now, err := c.shoot()
	if err != nil {
		return err
	}
	page, err := newPage(now.drawings, now.drawings)
	if err != nil {
		return err
	}
	return png.Encode(w, c.develop(page, now, now))
}

// WriteGIF writes the steps that were observed, and then the present one.
func (c *Camera) WriteGIF(w io.Writer) error {
	last, err := c.shoot()
	if err != nil {
		return err
	}
	shots := append(c.frames.before(last.step), last)
	var all []plugin.Drawing
	for _, s := range shots {
		all = append(all, s.drawings...)
	}
	page, err := newPage(all, last.drawings)
	if err != nil {
		return err
	}
	var film gif.GIF
	for _, s := range shots {
		film.Image = append(film.Image, quantize(c.develop(page, s, last)))
		film.Delay = append(film.Delay, frameDelay)
	}
	film.Delay[len(shots)-1] = lastFrameDelay
	return gif.EncodeAll(w, &film)
}

// develop draws a shot on the scales of the last one.
func (c *Camera) develop(p *page, s, last shot) *image.RGBA {
	var layers []plugin.Layer
	for i, drawing := range s.drawings {
		layers = append(layers, c.flatten(p, i, s, last)...)
		for _, layer := range drawing.Layers {
			layers = append(layers, repaint(layer, s.scales[i], last.scales[i]))
		}
	}
	return p.draw(layers, c.run.Program().Model.Title, fmt.Sprintf("step %d", s.step))
}
