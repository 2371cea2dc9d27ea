package rigid

import "github.com/orrery/orrery/internal/physics/geom"

// A Thing is a body or a static.
type Thing struct {
	Body   ID  // -1 for a static
	Static int // its index in Config.Statics; 0 for a body
}

// A Touch is a contact that has closed or pushed. It lasts until the surfaces are 2 cm apart.
type Touch struct {
	A, B       Thing    // a static comes before a body, and a lower id before a higher
	At, Normal geom.Vec // the normal points from A to B
	Speed      float64  // of approach, before the step
	Impulse    float64  // along the normal, over the step
}

// Began lists the touches that began in the last step, in an order that follows from the state.
// The list is good until the next Step or Restore.
func (w *World) Began() []Touch { return w.began }

// Touches yields every touch, of sleepers too, in order of B and then A.
func (w *World) Touches(yield func(Touch) bool) {
	for _, b := range w.bodies {
		for _, e := range b.edges {
			if c := e.contact; c.b == b && c.touching && !yield(w.touch(c)) {
				return
			}
		}
	}
}

func (w *World) noteTouches() {
	for _, v := range w.visits {
		if v.patches > 0 && !v.touching && v.contact.closed() {
			v.contact.touching = true
			w.began = append(w.began, w.touch(v.contact))
		}
	}
}

func (c *contact) closed() bool {
	for i := range c.patches {
		if p := &c.patches[i]; p.total > 0 || p.deepest() < slop {
			return true
		}
	}
	return false
}

func (p *patch) deepest() float64 {
	least := p.points[0].separation
	for j := 1; j < p.count; j++ {
		least = min(least, p.points[j].separation)
	}
	return least
}

// touch describes a contact by the patch that pushed hardest.
func (w *World) touch(c *contact) Touch {
	t := Touch{A: w.thing(c.a), B: w.thing(c.b)}
	main := &c.patches[0]
	for i := range c.patches {
		p := &c.patches[i]
		if p.total > main.total {
			main = p
		}
		t.Speed, t.Impulse = max(t.Speed, p.speed), t.Impulse+p.total
	}
	t.At, t.Normal = c.a.Pose.Pos.Add(c.offset).Add(main.centre()), main.normal
	return t
}

// centre is the mean of the anchors, in which a point counts for less as it lifts off.
func (p *patch) centre() geom.Vec {
	var sum geom.Vec
	var weights float64
	for j := range p.count {
		pt := &p.points[j]
		weight := 1.0
		if pt.separation > slop {
			weight = max(1e-3, (margin-pt.separation)/(margin-slop))
		}
		sum, weights = sum.AddScaled(weight, pt.anchor), weights+weight
	}
	return sum.Scale(1 / weights)
}

func (w *World) thing(b *body) Thing {
	if b.id < 0 {
		return Thing{Body: -1, Static: int(b.id) + len(w.statics)}
	}
	return Thing{Body: b.id}
}
