package plan

import (
	"github.com/orrery/orrery/ir"
	"github.com/orrery/orrery/plugin"
)

// A System is a plugin's system in one space.
type System struct {
	Index int
	// Name is its type's, and in all but the first such space "type@space".
	Name  string
	Type  plugin.SystemType
	Space *Space
	// Kinds holds the kinds of agents in the space.
	Kinds    []*Kind
	Handlers []*Handler
}

// A Handler is the events that a signal makes, for the entities of a kind.
type Handler struct {
	Signal int
	Kind   *Kind
	// Key is unique, and keys the events' draws.
	Key string
	// Params counts those of the signal's that its function takes.
	Params int
	// Events is by the kind of the signal's entity, as System.Kinds is, and then
	// for none. It holds nil for what is not listened for.
	Events []*Event
}

// Invoke calls a method of a system. In a Sync function, one that Changes gives
// no result and takes effect afterwards, as a Spawn does.
type Invoke struct {
	System *System
	Method int
	// Args holds the Ref of the entity. Then for each parameter it holds a Bool that
	// says whether it is given, and its words: three for a vector, else one.
	Args []Expr
	// Kinds holds the kind of each Ref among Args.
	Kinds []*Kind
	// List, if not nil, receives one item: a Bool that says whether there is a
	// result, and its words. Those of a hit are a Ref, the distance and the normal.
	List *List
	Of   *Kind // of a Ref in the result
	Pos  ir.Pos
}

func (*Invoke) stmt() {}

// Called returns the method.
func (s *Invoke) Called() *plugin.Method { return &s.System.Type.Methods[s.Method] }

// Ticking reports whether a step is a tick. Otherwise it is an event.
func (p *Program) Ticking() bool { return len(p.Rules)+len(p.Systems) > 0 }
