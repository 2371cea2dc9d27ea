package cli

import (
	"cmp"
	"context"
	"math"
	"time"

	"github.com/orrery/orrery/internal/engine"
	"github.com/orrery/orrery/internal/load"
)

// An observer looks at a run now and then. Between the moments that observers
// ask for, the engine runs undisturbed, and none of them can change a result.
type observer interface {
	// next says when it wants to see the run: at a step or at a time, or never.
	next() engine.Limit
	// observe is called at that moment, and must move it on.
	observe(ctx context.Context) error
	// finish is called once. complete says that the run reached its end; if not,
	// the state may be half a step, and only what was recorded is to be kept.
	finish(ctx context.Context, complete bool) error
}

var never = engine.Limit{Steps: -1, Until: math.Inf(1)}

func atStep(step int64) engine.Limit { return engine.Limit{Steps: step, Until: math.Inf(1)} }
func atTime(t float64) engine.Limit  { return engine.Limit{Steps: -1, Until: t} }

func sooner(a, b engine.Limit) engine.Limit {
	if a.Steps < 0 || b.Steps >= 0 && b.Steps < a.Steps {
		a.Steps = b.Steps
	}
	a.Until = min(a.Until, b.Until)
	return a
}

// A course is a run on the way to its end.
type course struct {
	sim *engine.Sim
	// end is in steps alone for a tick model.
	end engine.Limit
	// why is the limit that end.Steps came from.
	why      string
	stopped  string // why the run ended, once it has
	stepping time.Duration
}

func newCourse(sim *engine.Sim, end load.End) *course {
	return &course{sim: sim, end: end.Limit, why: end.Why}
}

// drive takes the run to its end. Whatever happens, it finishes every observer.
func (c *course) drive(ctx context.Context, observers []observer) error {
	err := c.advance(ctx, observers)
	complete := err == nil
	for _, o := range observers {
		err = cmp.Or(err, o.finish(ctx, complete))
	}
	return err
}

func (c *course) advance(ctx context.Context, observers []observer) error {
	for c.stopped == "" {
		goal := c.end
		for _, o := range observers {
			goal = sooner(goal, o.next())
		}
		began := time.Now()
		err := c.sim.Run(ctx, goal)
		if c.stepping += time.Since(began); err != nil {
			return err
		}
		// A stop at a count of steps may leave more events at the same instant.
		settled := c.sim.Steps() != goal.Steps
		c.stopped = c.whyStopped(settled)
		for _, o := range observers {
			for c.reached(o.next(), settled || c.stopped != "") {
				if err := cmp.Or(o.observe(ctx), ctx.Err()); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func (c *course) reached(moment engine.Limit, settled bool) bool {
	return moment.Steps >= 0 && c.sim.Steps() >= moment.Steps ||
		c.sim.Time() > moment.Until || settled && c.sim.Time() == moment.Until
}

func (c *course) whyStopped(settled bool) string {
	switch {
	case c.sim.Stopped() != "":
		return c.sim.Stopped()
	case c.reached(atStep(c.end.Steps), settled):
		return c.why
	case c.reached(atTime(c.end.Until), settled):
		return "until"
	}
	return ""
}
