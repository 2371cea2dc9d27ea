package engine

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/orrery/orrery/exact"
	"github.com/orrery/orrery/internal/engine/state"
	"github.com/orrery/orrery/internal/plan"
	"github.com/orrery/orrery/plugin"
)

func (y *system) Space() plugin.Space        { return y.sim.Space(y.plan.Space) }
func (y *system) Options() plugin.Options    { return y.sim.spaces[y.plan.Space.Index].options }
func (y *system) Kinds() []plugin.Population { return y.kinds }
func (y *system) Tick() int64                { return y.sim.root.Tick }
func (y *system) Dt() float64                { return y.sim.dt }
func (y *system) Threads() int               { return y.sim.config.Threads }
func (y *system) Memory() int64              { return y.sim.config.MaxMemory }

func (y *system) System(name string) plugin.System {
	for _, other := range y.sim.systems {
		if other.plan.Space == y.plan.Space && other.plan.Type.Name == name {
			return other.made
		}
	}
	return nil
}

func (y *system) Hears(signal, kind int) bool {
	return slices.ContainsFunc(y.plan.Handlers, func(h *plan.Handler) bool { return h.Signal == signal && h.Kind == y.plan.Kinds[kind] })
}

func (y *system) Raise(signal int, self plugin.Entity, args []plugin.Value) {
	s, params, kinds := y.sim, y.plan.Type.Signals[signal].Params, y.plan.Kinds
	other := len(kinds)
	for i, p := range params {
		if p.Type == plugin.EntityType && !args[i].None {
			other = args[i].Entity.Kind
		}
	}
	for i, h := range y.plan.Handlers {
		event := h.Events[other]
		if h.Signal != signal || h.Kind != kinds[self.Kind] || event == nil {
			continue
		}
		y.words = append(y.words[:0], y.ref(self, h.Kind))
		for j, p := range params[:h.Params] {
			y.words = y.encode(y.words, p.Type, &args[j], kinds[other%len(kinds)])
		}
		for j, slot := range event.Points[0].Slots {
			if slot.Type == plan.Handle {
				y.words[j] = s.pack(slot.Kind, y.words[j])
			}
		}
		luck := exact.At(uint64(exact.Open(y.keys[i], s.steps, s.acts)), s.raised)
		s.raised++
		record := s.mem.Emit(uint32(event.Index), s.Owner(event), s.root.Now, 0, luck)
		copy(state.Words(record).Slice(s.mem, uint32(len(y.words))), y.words)
	}
}

// ref returns an entity as a Ref of a kind, and None unless it is alive and of that kind.
func (y *system) ref(e plugin.Entity, of *plan.Kind) uint64 {
	if y.plan.Kinds[e.Kind] != of {
		return plan.None
	}
	return uint64(int64(y.kinds[e.Kind].Slot(e.ID)))
}

// encode appends the words of a value.
func (y *system) encode(words []uint64, t plugin.Type, v *plugin.Value, of *plan.Kind) []uint64 {
	if t == plugin.EntityType || t == plugin.HitType {
		if words = append(words, plan.None); !v.None {
			words[len(words)-1] = y.ref(v.Entity, of)
		}
	}
	if t == plugin.FloatType || t == plugin.HitType {
		words = append(words, math.Float64bits(v.Float))
	}
	switch t {
	case plugin.BoolType:
		words = append(words, uint64(state.B(v.Bool)))
	case plugin.IntType:
		words = append(words, uint64(v.Int))
	case plugin.TextType:
		words = append(words, y.sim.texts.intern(v.Text))
	case plugin.VectorType, plugin.HitType:
		words = append(words, math.Float64bits(v.Vector[0]), math.Float64bits(v.Vector[1]), math.Float64bits(v.Vector[2]))
	}
	return words
}

// invoke carries out a call of a system.
func (t *Thread) invoke(stmt *plan.Invoke, args []uint64) {
	y, method := t.Sim.systems[stmt.System.Index], stmt.Called()
	t.checkNumbers(args, func(i int) plan.Type { return stmt.Args[i].Type() })
	if args[0] == plan.None && method.Name != plugin.Raycast {
		t.Fail(state.NoEntity, 0)
	}
	result := plugin.Value{None: true}
	if self, alive := y.entity(stmt.Kinds[0], args[0]); t.decode(y, stmt, args[1:]) && (alive || !method.Changes) {
		var err error
		if result, err = y.caller.Call(stmt.Method, self, t.values); err != nil {
			panic(&state.Abort{Err: y.worded(err)})
		}
	}
	if stmt.List != nil {
		item := [6]uint64{uint64(state.B(!result.None))}
		t.List(stmt.List.Index).Len = 0
		t.Push(stmt.List, y.encode(item[:1], method.Gives.Type, &result, stmt.Of)...)
	}
}

// worded puts the entity of a call's fault into its message, as that may not be the
// one whose turn it is.
func (y *system) worded(err error) error {
	fault, ok := errors.AsType[*plugin.Fault](err)
	if !ok || fault.Entity == nil {
		return err
	}
	message := fmt.Sprintf("%s[%d]: %s", y.kinds[fault.Entity.Kind].Name(), fault.Entity.ID, fault.Message)
	return &plugin.Fault{Code: fault.Code, Message: message, Fix: fault.Fix}
}

func (y *system) entity(k *plan.Kind, word uint64) (e plugin.Entity, alive bool) {
	e = plugin.Entity{Kind: slices.Index(y.plan.Kinds, k), ID: y.sim.id(k, uint32(word))}
	return e, y.sim.pack(k, word) != 0
}

// decode fills t.values, and reports whether every entity that the call needs is alive.
func (t *Thread) decode(y *system, stmt *plan.Invoke, words []uint64) bool {
	t.values = t.values[:0]
	kinds, whole := stmt.Kinds[1:], true
	for _, p := range stmt.Called().Params {
		v, word, size := plugin.Value{None: words[0] == 0}, words[1], 2
		switch p.Type {
		case plugin.BoolType:
			v.Bool = word != 0
		case plugin.IntType:
			v.Int = int64(word)
		case plugin.FloatType:
			v.Float = math.Float64frombits(word) + 0 // which turns -0 into 0
		case plugin.TextType:
			v.Text = t.Sim.Text(int(word))
		case plugin.VectorType:
			for axis := range v.Vector {
				v.Vector[axis] = math.Float64frombits(words[1+axis]) + 0
			}
			size = 4
		default:
			if word == plan.None && !p.Optional {
				t.Fail(state.NoEntity, 0)
			}
			e, alive := y.entity(kinds[0], word)
			v.Entity, v.None, whole, kinds = e, !alive, whole && (alive || p.Optional), kinds[1:]
		}
		t.values, words = append(t.values, v), words[size:]
	}
	return whole
}

// population implements [plugin.Population].
type population struct {
	sim     *Sim
	kind    *kind
	written bool
	// live and nextID are as they were when its system last caught up.
	live   uint32
	nextID int64
}

func (p *population) changed() bool {
	return p.written || p.live != p.kind.state.Live || p.nextID != p.kind.state.NextID
}

func (p *population) caughtUp() {
	p.written, p.live, p.nextID = false, p.kind.state.Live, p.kind.state.NextID
}

func (p *population) Name() string          { return p.kind.plan.Name }
func (p *population) Len() int              { return int(p.kind.state.Live) }
func (p *population) NextID() int64         { return p.kind.state.NextID }
func (p *population) Label(id int64) string { return p.kind.label(id) }
func (p *population) Written() bool         { return p.written }

func (p *population) Labelled(label string) int64 { return p.kind.withLabel(label) }

func (p *population) Spawn() int64 {
	p.sim.mem.Tidy()
	p.sim.mem.Spawn(p.kind.state)
	return p.NextID() - 1
}

func (p *population) Slot(id int64) int {
	if id < 0 || id >= p.NextID() {
		return -1
	}
	return int(int32(p.sim.find(p.kind.plan, id)))
}

func (p *population) Column(name string) plugin.Values {
	for _, c := range p.kind.plan.Columns {
		if c.Name == name {
			return &values{p.sim.mem, p.kind.state, p.sim.Column(c), c.Storage}
		}
	}
	return nil
}

// values implements [plugin.Values].
type values struct {
	mem     state.Mem
	kind    *state.Kind
	header  *state.Column
	storage plan.Storage
}

func sliceOf[T any](v *values, fits bool) []T {
	if !fits {
		return nil
	}
	return state.Array[T](v.header.Front).Slice(v.mem, v.kind.Slots*v.header.Length)
}

func (v *values) Floats() []float64 { return sliceOf[float64](v, v.storage == plan.F64) }
func (v *values) Ints() []int64     { return sliceOf[int64](v, v.storage == plan.I64) }
func (v *values) Bytes() []uint8    { return sliceOf[uint8](v, v.header.Size == 1) }
