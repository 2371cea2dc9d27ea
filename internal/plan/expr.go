package plan

import "github.com/orrery/orrery/ir"

// Type is the type of a word.
type Type uint8

// The types of a word.
const (
	Bool  Type = iota // 0 or 1
	Int               // two's complement
	Float             // IEEE 754 bits
	Text              // see Program.Texts
	// Ref is the slot of an entity, or None (-1). A slot is not used again until
	// the call that removed its entity has ended, so a Ref is good for one call.
	Ref
	// Handle is a Ref that can outlive the call: see Pack. 0 is None.
	Handle
)

// None is the Ref of no entity.
const None = ^uint64(0)

// An Expr gives a word and changes nothing, though it may fault. Operands are
// evaluated from left to right. Nodes may be shared, and are never changed.
type Expr interface{ Type() Type }

// A Const is a constant.
type Const struct {
	T    Type
	Bits uint64
}

// A Param is the value of Model.Params[Index].
type Param struct {
	T     Type
	Index int
}

// A Local is a variable of a Func, and the expression that reads it.
type Local struct {
	T     Type
	Index int
	Name  string
	// Owner marks the Ref of an event's owner, which is alive when a call begins.
	Owner bool
}

// IsMe reports whether e is Self or an event's owner, and so is known to be an
// entity that can be read until the call ends.
func IsMe(e Expr) bool {
	local, ok := e.(*Local)
	return e == Self{} || ok && local.Owner
}

// Self is the Ref of the entity whose turn it is. Its fields stay readable
// until the turn ends, even if it is removed.
type Self struct{}

// A Unary applies an operator to one operand.
type Unary struct {
	Op  Op
	X   Expr
	Pos ir.Pos
}

// A Binary applies an operator to two operands of one type.
type Binary struct {
	Op   Op
	X, Y Expr
	Pos  ir.Pos
}

// A Select evaluates Cond, and then only one of Then and Else.
type Select struct{ Cond, Then, Else Expr }

// A Load reads a column. Entity is nil in the world, and Index is nil unless
// the column is an array, where a negative one counts from the end. It faults
// on an entity that is None or removed, and on an index out of range.
type Load struct {
	Column        *Column
	Entity, Index Expr
	Pos           ir.Pos
}

// A Lookup is Values[Index] of a constant table; a negative index counts from
// the end, and one out of range faults.
type Lookup struct {
	T      Type
	Values []uint64
	Index  Expr
	Pos    ir.Pos
}

// Len is the number of items in a list.
type Len struct{ List *List }

// An Item is one part of an item of a list; a negative index counts from the
// end, and one out of range faults.
type Item struct {
	List  *List
	Index Expr
	Part  int
	Pos   ir.Pos
}

// A Word reads a slot of the running event's record.
type Word struct {
	T    Type
	Slot int
}

// An Ask is a question to the engine. The comment on each [Question] gives its
// arguments.
type Ask struct {
	What   Question
	Kind   *Kind
	Column *Column // of ArrayLen, and of the questions about a resource
	Axis   int
	Args   []Expr
	Pos    ir.Pos
}

// A Question is what an [Ask] asks. "entity" is a Ref of Ask.Kind, and one
// that is None or removed faults unless the question says otherwise.
type Question uint8

// The questions, as (arguments) result.
const (
	Now      Question = iota // () Float
	Tick                     // () Int
	Count                    // () Int: the living of Kind
	ArrayLen                 // () Int: the length of Column
	ID                       // (entity) Int
	Label                    // (entity) Text: from its file, else its id in decimal
	Alive                    // (entity or None) Ref: None if it is removed. Compare only these
	Pack                     // (entity or None) Handle
	Unpack                   // (Handle) Ref: None if it is removed
	ByID                     // (Int) Ref: None if that one is removed; faults if there never was one
	ByLabel                  // (Text) Ref: likewise

	// In these, Kind is the cells of a space with axes.

	Coordinate // (cell) Int: its column, row or layer, by Axis
	Centre     // (cell) Float: along Axis
	Extent     // () Float: the size of the frame along Axis
	Wraps      // () Bool
	Gap        // (from, to Float) Float: along Axis, the short way on a torus
	At         // (an Int for each axis) Ref: wraps on a torus, else None outside
	Under      // (a Float for each axis) Ref: the unit square that holds a point of continuous space

	// Directed takes the edges of a space as Kind.

	Directed // () Bool

	// These take the resource as Acquire does: (entity, Int index), of Kind.

	Queued      // Int
	Busy        // Int
	Capacity    // Int
	MeanWait    // Float
	Utilization // Float

	// These are about the running event.

	Resumed // () Int: its point
	Granted // () Bool: whether the Acquire that it resumes from succeeded
	Left    // () Float: the time left of the Wait that it resumes from
)

// Type implements [Expr].
func (e *Const) Type() Type { return e.T }

// Type implements [Expr].
func (e *Param) Type() Type { return e.T }

// Type implements [Expr].
func (e *Local) Type() Type { return e.T }

// Type implements [Expr].
func (Self) Type() Type { return Ref }

// Type implements [Expr].
func (e *Unary) Type() Type { return e.Op.Result() }

// Type implements [Expr].
func (e *Binary) Type() Type { return e.Op.Result() }

// Type implements [Expr].
func (e *Select) Type() Type { return e.Then.Type() }

// Type implements [Expr].
func (e *Load) Type() Type { return e.Column.Type() }

// Type implements [Expr].
func (e *Lookup) Type() Type { return e.T }

// Type implements [Expr].
func (*Len) Type() Type { return Int }

// Type implements [Expr].
func (e *Item) Type() Type { return e.List.Parts[e.Part] }

// Type implements [Expr].
func (e *Word) Type() Type { return e.T }

// Type implements [Expr].
func (e *Ask) Type() Type {
	switch e.What {
	case Now, Centre, Extent, Gap, MeanWait, Utilization, Left:
		return Float
	case Label:
		return Text
	case Alive, Unpack, ByID, ByLabel, At, Under:
		return Ref
	case Pack:
		return Handle
	case Wraps, Directed, Granted:
		return Bool
	}
	return Int
}
