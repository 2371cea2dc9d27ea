package engine

import (
	"math"
	"slices"
	"sync"
	"unsafe"

	"github.com/orrery/orrery/internal/engine/state"
	"github.com/orrery/orrery/internal/plan"
	"github.com/orrery/orrery/ir"
	"github.com/orrery/orrery/plugin"
)

// A kind is a plan.Kind, laid out.
type kind struct {
	plan  *plan.Kind
	state *state.Kind
	space *space

	picked   bool // some function draws one of them
	sparse   bool // it was restored with some ids missing
	requests bool // their processes ask for resources

	labels  []string // by id, for those that a file named
	byLabel func() map[string]int64
	// labeller, if not nil, has this kind at the place labelledAs among its own.
	labeller   plugin.Labeller
	labelledAs int

	removals []removal
}

// numbered reports whether entities of a kind have ids apart from their slots.
func numbered(k *plan.Kind) bool { return k.Form == plan.Agents || k.Form == plan.Edges }

// Mortal reports whether a kind may lack some of the entities that it has had.
// If not, each one's slot is its id, and its generation is the first.
func (s *Sim) Mortal(k *plan.Kind) bool { return k.Mortal || s.kinds[k.Index].sparse }

// Kind returns the state of a kind.
func (s *Sim) Kind(k *plan.Kind) *state.Kind { return s.kinds[k.Index].state }

// Column returns the state of a column.
func (s *Sim) Column(c *plan.Column) *state.Column {
	return s.Kind(c.Kind).Columns.At(s.mem, uint32(c.Index))
}

// Owner returns the kind whose removals drop an event, or 0 if nothing can.
func (s *Sim) Owner(event *plan.Event) state.Array[state.Kind] {
	if event.Owner == nil || !numbered(event.Owner) {
		return 0
	}
	return state.Array[state.Kind](state.Address(s.mem, s.Kind(event.Owner)))
}

func (s *Sim) layRoot() {
	s.root = state.Make[state.Root](s.arena, "the clock", 1).At(s.mem, 0)
	s.root.MaxInstant = max(s.config.MaxWork/10, 1)
	slots := 1
	for _, event := range s.program.Events {
		for _, point := range event.Points {
			slots = max(slots, len(point.Slots))
		}
	}
	s.root.Records.Size = state.RecordSize + 8*uint32(slots)
	s.root.Requests.Size = uint32(unsafe.Sizeof(state.Request{}))
	s.root.Resources.Size = uint32(unsafe.Sizeof(state.Resource{}))
}

// layKinds places every header before any buffer, so that the addresses which
// kernels hold do not depend on sizes.
func (s *Sim) layKinds() {
	s.root.KindCount = uint32(len(s.kinds))
	s.root.Kinds = state.Make[state.Kind](s.arena, "the kinds", int64(len(s.kinds)))
	for i, declared := range s.program.Kinds {
		k := &s.kinds[i]
		k.plan, k.state = declared, s.root.Kinds.At(s.mem, uint32(i))
		k.byLabel = sync.OnceValue(k.indexLabels)
		k.state.ColumnCount = uint32(len(declared.Columns))
		k.state.Columns = state.Make[state.Column](s.arena, "the fields", int64(len(declared.Columns)))
		if declared.Space != nil {
			k.space = &s.spaces[declared.Space.Index]
			k.state.Sites, k.state.Frame = uint32(k.space.Sites()), k.space.address
		}
		for _, c := range declared.Columns {
			s.layColumn(c)
		}
	}
	for i := range s.kinds {
		if k := &s.kinds[i]; numbered(k.plan) {
			s.layAgents(k)
		} else {
			s.layCells(k)
		}
	}
}

func (s *Sim) layColumn(c *plan.Column) {
	header := s.Column(c)
	header.Length = 1
	if c.Length != nil {
		header.Length = uint32(s.count(c.Length, 1, 1<<27, c.Pos, "the length of "+c.Name))
	}
	switch c.Storage {
	case plan.Truth:
		header.Size = state.B(c.Kind.Form != plan.Cells || c.Length != nil)
	case plan.U8, plan.Choice:
		header.Size = 1
	case plan.I32, plan.F32, plan.Site, plan.Resource:
		header.Size = 4
	default:
		header.Size = 8
	}
	s.bindDefault(c)
}

func (s *Sim) bindDefault(c *plan.Column) {
	switch {
	case c.Storage == plan.Resource:
		s.capacity(c)
		s.Kind(c.Kind).Hooked = true
	case c.Default != nil && c.Type() != plan.Ref:
		word := s.constant(c.Default, c.Pos, "the default of "+c.Name)
		stored, trouble := narrow(c.Storage, word)
		if trouble != 0 {
			s.refuse(c.Pos, "overflow", "give the field a wider type", "%s does not fit the field %s", s.value(c.Type(), word), c.Name)
		}
		s.Column(c).Default = stored
	}
}

func (s *Sim) capacity(c *plan.Column) int64 {
	if c.Default == nil {
		return 1
	}
	return s.count(c.Default, 0, math.MaxInt64, c.Pos, "the capacity of "+c.Name)
}

// doubled reports whether a column needs a second buffer.
func (s *Sim) doubled(c *plan.Column) bool {
	return slices.ContainsFunc(s.program.Funcs, func(fn *plan.Func) bool { return fn.Sync && slices.Contains(fn.Writes, c) })
}

func (s *Sim) layCells(k *kind) {
	count, what := int64(max(k.state.Sites, 1)), "the fields of "+k.plan.Name
	k.state.Live, k.state.Listed, k.state.NextID = uint32(count), uint32(count), count
	need := int64(0)
	for _, c := range k.plan.Columns {
		need += s.Column(c).Bytes(count) * int64(1+state.B(s.doubled(c)))
	}
	s.arena.Check(what, need)
	for _, c := range k.plan.Columns {
		header := s.Column(c)
		header.Front = s.arena.Alloc(what, header.Bytes(count))
		if s.doubled(c) {
			header.Back = s.arena.Alloc(what, header.Bytes(count))
		}
		for i := uint32(0); header.Default != 0 && i < uint32(count)*header.Length; i++ {
			s.put(header, header.Front, i, header.Default)
		}
	}
	for slot := uint32(0); k.state.Hooked && slot < uint32(count); slot++ {
		s.openResources(k, slot)
	}
}

// layAgents gives a kind the optional arrays that it needs, for Grow to size.
func (s *Sim) layAgents(k *kind) {
	what := "the fields of " + k.plan.Name
	for _, c := range k.plan.Columns {
		if s.doubled(c) {
			s.Column(c).Back = s.arena.Alloc(what, 1)
		}
	}
	if k.picked {
		k.state.Gaps = state.Make[uint32](s.arena, what, 1)
	}
	if k.requests {
		k.state.Requests = state.Make[state.Array[state.Request]](s.arena, what, 1)
	}
	if s.config.Removal != nil && len(s.removalRecords(k.plan)) > 0 {
		k.state.Hooked = true
	}
	if k.plan.Form == plan.Agents && k.space != nil && k.plan.Space.Traits.Continuous {
		k.state.Axes = uint32(k.plan.Space.Traits.Axes)
		s.arena.SetLevel(k.state, 0)
	}
}

func (s *Sim) layThreads() {
	lists := 0
	for _, fn := range s.program.Funcs {
		lists = max(lists, len(fn.Lists))
	}
	for i := range s.config.Threads {
		// The padding keeps two threads off one cache line.
		address := s.arena.Alloc("the threads", int64(s.ListOffset(lists+spareLists))+128)
		t := &Thread{Thread: state.Array[state.Thread](address).At(s.mem, 0), Sim: s, Index: i, Address: address}
		t.Words = state.Array[uint64](address+WordsOffset).Slice(s.mem, s.wordCount)
		t.spare, s.lists = t.List(lists), lists
		t.Work = -s.config.MaxWork - 1
		s.threads = append(s.threads, t)
	}
}

// WordsOffset is where a thread's words lie, from its address.
const WordsOffset = uint32(unsafe.Sizeof(state.Thread{}))

// spareLists follow a function's own: one for the engine, and two for kernels.
const spareLists = 3

// ListOffset returns where the i-th list of a thread lies, from its address.
func (s *Sim) ListOffset(i int) uint32 {
	return WordsOffset + 8*s.wordCount + uint32(i)*uint32(unsafe.Sizeof(state.List{}))
}

// narrow returns a word as a column keeps it, but for references.
func narrow(storage plan.Storage, word uint64) (uint64, state.Trouble) {
	f := math.Float64frombits(word)
	switch {
	case (storage == plan.F32 || storage == plan.F64) && math.IsNaN(f):
		return 0, state.NotANumber
	case storage == plan.U8 && word > math.MaxUint8, storage == plan.I32 && int64(word) != int64(int32(word)),
		storage == plan.F32 && math.Abs(f) >= Float32Overflow && !math.IsInf(f, 0):
		return 0, state.Overflow
	case storage == plan.F32:
		return uint64(math.Float32bits(float32(f))), 0
	}
	return word, 0
}

// Float32Overflow is the least magnitude that rounds to a 32-bit infinity.
const Float32Overflow = 0x1p128 - 0x1p103

// get returns the i-th value of a column's buffer, as stored.
func (s *Sim) get(c *state.Column, buffer, i uint32) uint64 {
	switch c.Size {
	case 0:
		return uint64(*state.Array[uint8](buffer).At(s.mem, i/8) >> (i % 8) & 1)
	case 1:
		return uint64(*state.Array[uint8](buffer).At(s.mem, i))
	case 4:
		return uint64(*state.Array[uint32](buffer).At(s.mem, i))
	}
	return *state.Array[uint64](buffer).At(s.mem, i)
}

func (s *Sim) put(c *state.Column, buffer, i uint32, stored uint64) {
	switch c.Size {
	case 0:
		bits := state.Array[uint8](buffer).At(s.mem, i/8)
		*bits = *bits&^(1<<(i%8)) | uint8(stored)<<(i%8)
	case 1:
		*state.Array[uint8](buffer).At(s.mem, i) = uint8(stored)
	case 4:
		*state.Array[uint32](buffer).At(s.mem, i) = uint32(stored)
	default:
		*state.Array[uint64](buffer).At(s.mem, i) = stored
	}
}

// widen returns a stored value as a word of the column's type.
func (s *Sim) widen(c *plan.Column, stored uint64) uint64 {
	if c.Storage == plan.Entity {
		return s.unpack(c.Target, stored)
	}
	return widenNumber(c.Storage, stored)
}

func widenNumber(storage plan.Storage, stored uint64) uint64 {
	switch storage {
	case plan.I32:
		return uint64(int32(stored))
	case plan.F32:
		return math.Float64bits(float64(math.Float32frombits(uint32(stored))))
	}
	return stored
}

// read returns one value of an entity, as a word.
func (s *Sim) read(c *plan.Column, slot, index uint32) uint64 {
	header := s.Column(c)
	return s.widen(c, s.get(header, header.Front, slot*header.Length+index))
}

// ref returns a slot as a word.
func ref(slot uint32) uint64 { return uint64(int32(slot)) }

// CellGeneration is the upper half of a cell's handle.
const CellGeneration = 1 << 32

func (s *Sim) pack(k *plan.Kind, entity uint64) uint64 {
	switch {
	case numbered(k):
		return s.mem.Pack(s.Kind(k), uint32(entity))
	case entity == plan.None:
		return 0
	}
	return CellGeneration | entity
}

func (s *Sim) unpack(k *plan.Kind, handle uint64) uint64 {
	switch {
	case numbered(k):
		return ref(s.mem.Unpack(s.Kind(k), handle))
	case handle == 0:
		return plan.None
	}
	return uint64(uint32(handle))
}

// id returns the id of the entity in a slot, and -1 for None.
func (s *Sim) id(k *plan.Kind, slot uint32) int64 {
	if slot == state.None || !numbered(k) {
		return int64(int32(slot))
	}
	return *s.Kind(k).IDs.At(s.mem, slot)
}

// shown returns a word of a column as users see it.
func (s *Sim) shown(c *plan.Column, word uint64) ir.Value {
	switch {
	case c.Storage == plan.Choice && word < uint64(len(c.Choices)): // a forged save's local can hold more
		return ir.Text(c.Choices[word])
	case c.Type() != plan.Ref:
		return s.value(c.Type(), word)
	case word == plan.None:
		return ir.Value{}
	}
	return ir.Int(s.id(c.Target, uint32(word)))
}
