package live

import (
	"context"
	"fmt"
	"time"

	"github.com/orrery/orrery/internal/picture"
	"github.com/orrery/orrery/internal/plan"
	"github.com/orrery/orrery/internal/record"
	"github.com/orrery/orrery/plugin"
)

// A lens is a [record.Observer] that keeps a camera on a run, through seeks and
// changes of rules.
type lens struct {
	run    *record.Run
	camera *picture.Camera // nil if the model cannot be drawn
	// program is what the camera was made for.
	program *plan.Program
	// steps is the planned length of a film, or negative for a live view.
	steps int64
	// err is why there is no picture. It stands until the run jumps, or if it was
	// slow to come, until the rules change: a show that hangs would do so again.
	err  error
	slow bool
	// last is what was last drawn.
	last []picture.Drawing
}

func newLens(run *record.Run, earlier *lens) *lens {
	l := &lens{run: run, steps: -1}
	if earlier != nil {
		l.camera = earlier.camera // for its own to recall
		l.Rewritten(0)
	}
	return l
}

// focus makes the camera anew if the rules have changed, and reports whether it works.
func (l *lens) focus() bool {
	if sim := l.run.Sim(); sim.Program() != l.program {
		earlier := l.camera
		l.program, l.last, l.slow = sim.Program(), nil, false
		l.camera, l.err = safely(func() (*picture.Camera, error) {
			return picture.New(present{l.run}, sim.Model.Registry(), l.steps)
		})
		if l.err == nil {
			l.camera.Animate = l.steps >= 0
			l.camera.Recall(earlier)
		}
	}
	return l.err == nil
}

func (l *lens) Next(int64) int64 {
	if !l.focus() {
		return record.Never
	}
	return l.camera.Next()
}

func (l *lens) Observe(record.View) {
	l.try(func() error { return l.camera.Observe() })
}

func (l *lens) try(do func() error) {
	if l.focus() {
		began := time.Now()
		l.err = attempt(do)
		l.slow = l.err != nil && time.Since(began) > grace
	}
}

func (l *lens) Admitted(record.Entry) {}

// Moved forgets nothing: a camera leaves out what is after the present, and a seek
// forward wants it again.
func (l *lens) Moved(int64) {
	if l.camera != nil && !l.slow {
		l.err = nil
	}
}

func (l *lens) Rewritten(int64) {
	if l.focus() {
		l.camera.Rewind()
		l.Observe(nil)
	}
}

func (l *lens) draw(resolution int, contacts bool) ([]picture.Drawing, error) {
	l.try(func() (err error) {
		l.camera.Resolution, l.camera.Contacts = resolution, contacts
		l.last, err = l.camera.Drawings()
		return err
	})
	return l.last, l.err
}

// present is a [picture.Run] that outlasts the simulations of a run.
type present struct{ run *record.Run }

func (p present) Steps() int64           { return p.run.Sim().Steps() }
func (p present) Time() float64          { return p.run.Sim().Time() }
func (p present) Kinds() []plugin.Kind   { return p.run.Sim().Kinds() }
func (p present) Program() *plan.Program { return p.run.Sim().Program() }
func (p present) Text(index int) string  { return p.run.Sim().Text(index) }

func (p present) Channel(c *plan.Channel) ([][]float64, error) {
	ctx := within(context.Background(), patience)
	defer p.run.Sim().Heed(ctx)()
	values, err := p.run.Sim().Channel(c)
	if err != nil && ctx.Err() != nil {
		err = errSlowShow
	}
	return values, err
}

var errSlowShow = fmt.Errorf("its show takes over %v", patience)
