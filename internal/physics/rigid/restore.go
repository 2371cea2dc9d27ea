package rigid

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"

	"github.com/orrery/orrery/internal/physics/collide"
	"github.com/orrery/orrery/internal/physics/geom"
)

// Restore makes the world what it was when AppendState gave a state, given the same Config.
// A state that is refused changes nothing.
func (w *World) Restore(state []byte) error {
	r := reader{rest: state, world: w}
	if version := r.byte(); !r.bad && version != stateVersion {
		return fmt.Errorf("the physics state has version %d, and this release reads version %d", version, stateVersion)
	}
	if statics := r.word(); !r.bad && statics != int64(len(w.statics)) {
		return fmt.Errorf("the physics state is of a world with %d statics, and this one has %d", statics, len(w.statics))
	}
	const leastBodyBytes, touchBytes = 268, 96
	nextID, bodies := ID(r.word()), r.count(leastBodyBytes)
	began := make([]Touch, r.count(touchBytes))
	for i := range began {
		began[i] = Touch{r.thing(nextID), r.thing(nextID), r.vec(), r.vec(), r.float(), r.float()}
	}
	r.bodies = make([]*body, 0, bodies)
	for last := ID(-1); len(r.bodies) < bodies && !r.bad; {
		b := r.body()
		r.need(last < b.id && b.id < nextID)
		r.bodies, last = append(r.bodies, b), b.id
	}
	if r.bad || len(r.rest) > 0 || nextID < 0 {
		return errors.New("the physics state is damaged")
	}
	w.adopt(r.bodies)
	w.nextID, w.began, w.moved, w.contactBytes = nextID, began, w.moved[:0], r.contactBytes
	return nil
}

// adopt swaps the world's bodies for others.
func (w *World) adopt(bodies []*body) {
	for _, b := range w.bodies {
		for _, e := range b.edges {
			if e.other.id < b.id {
				w.spare = append(w.spare, e.contact)
			}
		}
	}
	w.bodies, w.removed, w.awake, w.stale = bodies, 0, w.awake[:0], w.stale[:0]
	w.movers.clear()
	for _, b := range bodies {
		if b.Mode != Carried {
			b.leaf = w.movers.insert(b, &b.fat)
		}
		if b.awake {
			w.awake = append(w.awake, b)
		}
		if b.stale {
			w.stale = append(w.stale, b)
		}
	}
}

// A reader gives zeros past the end of its bytes, and remembers that anything was amiss.
type reader struct {
	rest         []byte
	bad          bool
	world        *World
	bodies       []*body
	contactBytes int64
}

func (r *reader) body() *body {
	b := &body{id: ID(r.word())}
	b.Shape.Form, b.Mode, b.calm = collide.Form(r.byte()), Mode(r.byte()), r.byte()
	bits := r.byte()
	b.awake, b.stale = bits&1 != 0, bits&2 != 0
	b.Asleep = !b.awake && b.Mode == Dynamic
	b.Shape.Half, b.Density, b.Friction, b.Restitution = r.vec(), r.float(), r.float(), r.float()
	b.Pose, b.Vel, b.Spin = geom.Pose{Pos: r.vec(), Rot: r.quat()}, r.vec(), r.vec()
	b.force, b.torque, b.fat = r.vec(), r.vec(), geom.Bounds{Min: r.vec(), Max: r.vec()}
	b.derive()
	r.need(b.fault == "" && b.id >= 0 && bits < 4 && b.calm <= calmSteps && (r.world.config.Sleep || !b.Asleep))
	r.need(b.Mode == Carried || b.fat.Holds(b.bounds))
	const leastContactBytes = 13
	contacts := r.count(leastContactBytes)
	b.edges = make([]edge, 0, 2*contacts+4)
	statics := r.world.statics
	for last := ID(-len(statics) - 1); len(b.edges) < contacts && !r.bad; {
		id := ID(r.word())
		a := search(r.bodies, id)
		if id < 0 && id > last {
			a = &statics[int(id)+len(statics)]
		}
		r.need(a != nil && last < id && id < b.id && a.Mode != Carried && b.Mode != Carried && (a.Mode == Dynamic || b.Mode == Dynamic))
		if !r.bad {
			r.contact(r.world.join(a, b))
		}
		last = id
	}
	return b
}

func (r *reader) contact(c *contact) {
	r.contactBytes += c.bytes()
	c.cache = collide.Cache{Axis: r.byte(), A: r.byte(), B: r.byte()}
	bits, patches := r.byte(), int(r.byte())
	c.fresh, c.placed, c.touching = bits&1 != 0, bits&2 != 0, bits&4 != 0
	r.need(bits < 8 && (patches > 0 || !c.touching) && (patches <= 1 || c.a.mesh != nil && patches <= collide.MaxPatches))
	if c.placed || patches > 0 {
		c.offset, c.rotA, c.rotB = r.vec(), r.quat(), r.quat()
	}
	for len(c.patches) < patches && !r.bad {
		c.patches = append(c.patches, patch{count: int(r.byte())})
		p := &c.patches[len(c.patches)-1]
		p.normal, p.friction, p.twist, p.speed, p.total = r.vec(), r.vec(), r.float(), r.float(), r.float()
		r.need(p.count >= 1 && p.count <= len(p.points))
		for j := range min(p.count, len(p.points)) {
			pt := &p.points[j]
			pt.id = binary.LittleEndian.Uint32(r.take(4))
			pt.anchor, pt.found, pt.separation, pt.impulse = r.vec(), r.float(), r.float(), r.float()
		}
	}
}

func (r *reader) need(ok bool) { r.bad = r.bad || !ok }

var zeros [24]byte

func (r *reader) take(n int) []byte {
	if len(r.rest) < n {
		r.bad = true
		return zeros[:n]
	}
	taken := r.rest[:n]
	r.rest = r.rest[n:]
	return taken
}

func (r *reader) byte() byte  { return r.take(1)[0] }
func (r *reader) word() int64 { return int64(binary.LittleEndian.Uint64(r.take(8))) }

// count reads a number of items, which the bytes that are left must have room for.
func (r *reader) count(bytesEach int) int {
	n := r.word()
	if r.need(n >= 0 && n <= int64(len(r.rest)/bytesEach)); r.bad {
		return 0
	}
	return int(n)
}

func floatIn(bytes []byte) float64 { return math.Float64frombits(binary.LittleEndian.Uint64(bytes)) }

func (r *reader) float() float64 {
	x := floatIn(r.take(8))
	r.need(math.Abs(x) <= math.MaxFloat64)
	return x
}

func (r *reader) vec() geom.Vec {
	bytes := r.take(24)
	v := geom.Vec{X: floatIn(bytes), Y: floatIn(bytes[8:]), Z: floatIn(bytes[16:])}
	r.need(v.Finite())
	return v
}

func (r *reader) quat() geom.Quat {
	v := r.vec()
	return geom.Quat{X: v.X, Y: v.Y, Z: v.Z, W: r.float()}
}

func (r *reader) thing(nextID ID) Thing {
	id, index := ID(r.word()), r.word()
	r.need(id >= 0 && id < nextID && index == 0 || id == -1 && index >= 0 && index < int64(len(r.world.statics)))
	return Thing{id, int(index)}
}
