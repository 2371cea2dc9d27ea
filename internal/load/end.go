package load

import (
	"math"

	"github.com/orrery/orrery/internal/engine"
	"github.com/orrery/orrery/internal/plan"
)

// An End is where a run ends, unless it stops by itself before. For a tick
// model it is in steps alone.
type End struct {
	engine.Limit
	// Why is the limit that Steps came from: "steps" or "until".
	Why string
}

// End returns the end that was asked for, or if both limits are negative, the
// model's own. A tick model that has none and cannot stop gets 100 steps.
func (r *Run) End(steps int64, until float64) End {
	const defaultTicks = 100
	end := End{engine.Limit{Steps: steps, Until: math.Inf(1)}, "steps"}
	if until >= 0 {
		end.Until = until
	} else if steps < 0 {
		end.Limit = r.Length()
	}
	switch {
	case !r.Ticking():
	case !math.IsInf(end.Until, 1):
		if last, _ := TickAt(end.Until, r.Dt()); end.Steps < 0 || last < end.Steps {
			end.Steps, end.Why = last, "until"
		}
		end.Until = math.Inf(1)
	case end.Steps < 0 && until < 0 && !canStop(r.Program()):
		end.Steps = defaultTicks
	}
	return end
}

func canStop(program *plan.Program) bool {
	found := len(program.Stops) > 0
	for _, f := range program.Funcs {
		plan.Walk(f.Body, func(s plan.Stmt) {
			if _, ok := s.(*plan.Stop); ok {
				found = true
			}
		})
	}
	return found
}

// TickAt returns the last tick that is not after t, and whether it falls on t.
// It forgives rounding: 0.3 / 0.1 is just under 3.
func TickAt(t, dt float64) (tick int64, exactly bool) {
	ticks := min(max(t/dt, 0), 1<<62)
	if nearest := math.Round(ticks); math.Abs(ticks-nearest) <= 1e-9+float64(0x1p-50*nearest) {
		return int64(nearest), true
	}
	return int64(ticks), false
}
