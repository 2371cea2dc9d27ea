package character

import "github.com/orrery/orrery/internal/physics/geom"

const (
	// slides is the most surfaces that one move is turned by.
	slides = 6
	// looseStep is the highest step onto a loose body. A higher one is pushed instead.
	looseStep = 0.05
	// rounding is a length too short to matter.
	rounding = 1e-7
)

// walk takes one pace on the level. Slopes lift it without shortening it, and walls turn it.
func (m *mover) walk(pace geom.Vec) {
	var wall geom.Vec
	rest, floor := pace, geom.Vec{Y: 1}
	for range slides {
		if rest.Len() < rounding {
			return
		}
		motion := rest
		motion.Y = max(-rest.Dot(floor)/floor.Y, 0)
		c, ok := m.advance(motion)
		if !ok {
			return
		}
		rest = rest.Scale(1 - c.Fraction)
		if c.Normal.Y >= steepest {
			floor = c.Normal
			continue
		}
		if done := m.stepUp(rest); done > 0 {
			rest, floor = rest.Scale(1-done), geom.Vec{Y: 1}
			continue
		}
		// Even a wall that leans is taken as upright, or sliding would climb it.
		facing := level(c.Normal).Unit()
		rest = rest.AddScaled(-min(rest.Dot(facing), 0), facing)
		if rest.Dot(wall) < -rounding || rest.Dot(pace) <= 0 {
			return // in a corner
		}
		wall = facing
	}
}

// stepUp tries to go up, along and down onto something higher. It returns the fraction of the way that it went.
func (m *mover) stepUp(way geom.Vec) float64 {
	start := m.pose.Pos
	if !m.grounded {
		return 0
	}
	base := max(m.foothold(start, &m.ground), start.Y-m.sole-Skin)
	m.advance(geom.Vec{Y: StepHeight + Skin})
	lift := m.pose.Pos.Y - start.Y
	if ahead, _ := m.advance(way); ahead.Fraction*way.Len() > rounding {
		c, ok := m.advance(geom.Vec{Y: -lift})
		if !ok {
			return ahead.Fraction // it cleared a sill, or only came nearer
		}
		limit := StepHeight
		if m.loose(c.thing) {
			limit = looseStep
		}
		if m.bears(m.pose.Pos, &c) && m.foothold(m.pose.Pos, &c)-base <= limit+Skin+rounding {
			m.ground = c
			return ahead.Fraction
		}
	}
	m.pose.Pos = start
	return 0
}
