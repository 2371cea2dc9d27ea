// Package ir is a model as data. It holds no code to run: functions are trees
// that the analyser checks and the back ends carry out, so a model from a
// stranger is as safe to open as a picture.
//
// The JSON form is versioned, and [Schema] describes it.
package ir

// Version is the version of the JSON form that this package writes.
const Version = 1

// A Model declares everything about a simulation but its seed and intents.
//
// Expressions outside functions are constant: literals, params, arithmetic and
// maths. They are evaluated once, when a run binds its params.
type Model struct {
	Title string `json:"title"`
	About string `json:"about,omitempty"`
	// Files holds the text that positions refer to. It is only ever shown.
	Files []File `json:"files,omitempty"`

	Dt    *Expr `json:"dt,omitempty"` // length of a tick; 1 if nil
	Steps *Expr `json:"steps,omitempty"`
	Until *Expr `json:"until,omitempty"`
	// Warmup is the time from which metrics over time and the gauges of resources count.
	Warmup *Expr `json:"warmup,omitempty"`

	Params    []Param    `json:"params,omitempty"`
	Inputs    []Input    `json:"inputs,omitempty"`
	Spaces    []Space    `json:"spaces,omitempty"`
	Kinds     []Kind     `json:"kinds,omitempty"`
	States    []State    `json:"states,omitempty"`
	Resources []Resource `json:"resources,omitempty"`
	Funcs     []Func     `json:"funcs,omitempty"`

	Setups     []Setup   `json:"setups,omitempty"`
	Rules      []Rule    `json:"rules,omitempty"`
	Handlers   []Handler `json:"handlers,omitempty"`
	Actions    []Action  `json:"actions,omitempty"`
	Goals      []Probe   `json:"goals,omitempty"`
	Metrics    []Probe   `json:"metrics,omitempty"`
	Invariants []Probe   `json:"invariants,omitempty"`
	Stops      []Probe   `json:"stops,omitempty"`
	Records    []Record  `json:"records,omitempty"`
	Shows      []Show    `json:"shows,omitempty"`
}

// A File is a source file that a model was made from.
type File struct {
	Name string `json:"name"`
	Text string `json:"text,omitempty"`
}

// A Pos is a place in a source file. The zero value means that no source made
// the node. Lines and columns count from 1, columns in runes.
type Pos struct {
	Line   int `json:"line"`
	Column int `json:"column"`
	File   int `json:"file,omitempty"` // index into Model.Files
}

// A Param is a value that a run may change. Its type is its default's.
type Param struct {
	Name    string  `json:"name"`
	Default Value   `json:"default"`
	Min     *Value  `json:"min,omitempty"`
	Max     *Value  `json:"max,omitempty"`
	Choices []Value `json:"choices,omitempty"`
	About   string  `json:"about,omitempty"`
	// Fixed says that the value is already part of the model, and Default is
	// that value: only the source can make a model with another.
	Fixed bool `json:"fixed,omitempty"`
	Pos   Pos  `json:"pos,omitzero"`
}

// An Input is a file that the run supplies.
type Input struct {
	Name    string `json:"name"`
	Default string `json:"default,omitempty"` // a path, relative to the model's file
	Pos     Pos    `json:"pos,omitzero"`
}

// A Space is an instance of a registered type of space.
type Space struct {
	Name string `json:"name"`
	Type string `json:"type"`
	// Options are constants, inputs, lists and tuples of them, or a call with
	// constant arguments, which names a generator such as maze(w, h, walls).
	Options []Named `json:"options,omitempty"`
	// EdgeFields are the fields of each edge, in a space that has edges.
	EdgeFields []Field `json:"edge_fields,omitempty"`
	Pos        Pos     `json:"pos,omitzero"`
}

// Form says how the entities of a kind come to be.
type Form string

// The forms of a kind.
const (
	Cells  Form = "cells"  // one at each site of a space
	Agents Form = "agents" // they move, are born and die
)

// A Kind is a set of entities with the same fields.
type Kind struct {
	Name   string  `json:"name"`
	Form   Form    `json:"form"`
	Space  string  `json:"space,omitempty"`
	Count  *Expr   `json:"count,omitempty"`
	Source string  `json:"source,omitempty"` // an input: one agent for each row
	Fields []Field `json:"fields,omitempty"`
	Pos    Pos     `json:"pos,omitzero"`
}

// FieldType is the type of a field.
type FieldType string

// The types of a field.
const (
	// Inferred takes the type of Default: truth value, integer, float or vector.
	Inferred      FieldType = ""
	U8            FieldType = "u8"
	I32           FieldType = "i32"
	F32           FieldType = "f32"
	Choice        FieldType = "choice"
	Ref           FieldType = "ref"
	ResourceField FieldType = "resource" // Default is the capacity
)

// A Field is a variable of each entity of a kind, or of the whole model.
type Field struct {
	Name    string    `json:"name"`
	Type    FieldType `json:"type,omitempty"`
	Default *Expr     `json:"default,omitempty"` // zero, or the first choice, if nil
	Choices []string  `json:"choices,omitempty"`
	Kind    string    `json:"kind,omitempty"`   // what a Ref refers to
	Length  *Expr     `json:"length,omitempty"` // makes the field an array of its type
	// Input and Column fill the field from a file.
	Input  string `json:"input,omitempty"`
	Column string `json:"column,omitempty"`
	Pos    Pos    `json:"pos,omitzero"`
}

// A State is a group of variables of the whole model.
type State struct {
	Name   string  `json:"name"`
	Fields []Field `json:"fields"`
	Pos    Pos     `json:"pos,omitzero"`
}

// A Resource is something of the whole model that processes queue for.
type Resource struct {
	Name     string `json:"name"`
	Capacity *Expr  `json:"capacity"`
	Pos      Pos    `json:"pos,omitzero"`
}

// A Func is a function of the model. It has no free variables and no declared
// types: the analyser types it anew at each call.
type Func struct {
	Name string `json:"name"` // unique in the model
	// Origin is the name that the source gave it, where Name differs: "lambda",
	// or the name that several closures share.
	Origin string  `json:"origin,omitempty"`
	Doc    string  `json:"doc,omitempty"`
	Params []Named `json:"params,omitempty"` // each with its default, or nil
	Body   []*Stmt `json:"body"`
	Pos    Pos     `json:"pos,omitzero"`
}

// A Setup runs before step 1, for each entity of Kind, or once without one.
type Setup struct {
	Kind string `json:"kind,omitempty"`
	Func string `json:"func"`
	Pos  Pos    `json:"pos,omitzero"`
}

// Order says how the entities of a kind take their turns in a rule.
type Order string

// The orders of a rule.
const (
	Sync   Order = "sync"
	Random Order = "random"
	Fixed  Order = "fixed"
)

// A Rule runs at ticks, for each entity of Kind, or once without one.
type Rule struct {
	// Name keys the rule's random draws, with its kind and its occurrence.
	Name     string `json:"name"`
	Kind     string `json:"kind,omitempty"`
	Func     string `json:"func"`
	Order    Order  `json:"order"`
	When     string `json:"when,omitempty"`     // a function that tests each entity
	Every    *Expr  `json:"every,omitempty"`    // 1 if nil
	Priority int    `json:"priority,omitempty"` // lowest first
	Pos      Pos    `json:"pos,omitzero"`
}

// A Handler runs a function as an event when a system raises a signal, such as
// "contact", for an entity of Kind.
type Handler struct {
	Signal string `json:"signal"`
	Kind   string `json:"kind"`
	Func   string `json:"func"`
	Of     string `json:"of,omitempty"` // only if the signal names an entity of this kind
	Pos    Pos    `json:"pos,omitzero"`
}

// An Action is an input from outside, admitted if Requires holds.
type Action struct {
	Name     string `json:"name"`
	Func     string `json:"func"`
	Args     []Arg  `json:"args,omitempty"`
	Requires string `json:"requires,omitempty"`
	Key      string `json:"key,omitempty"`
	Pos      Pos    `json:"pos,omitzero"`
}

// An Arg is an argument of an action, and the values that it may take.
type Arg struct {
	Name    string  `json:"name"`
	Choices []Value `json:"choices"`
}

// A Probe is a function that only reads: a metric, an invariant, a goal or a
// condition to stop on. The last two need no name.
type Probe struct {
	Name string `json:"name,omitempty"`
	Func string `json:"func"`
	// Over is [OverTime] for a metric that is the time-weighted mean of its function, and otherwise empty.
	Over string `json:"over,omitempty"`
	Pos  Pos    `json:"pos,omitzero"`
}

// OverTime is the one value of [Probe.Over].
const OverTime = "time"

// A Record is a table of entities that a run can write out.
type Record struct {
	Name   string   `json:"name"`
	Kind   string   `json:"kind"`
	Fields []string `json:"fields"`
	Every  *Expr    `json:"every,omitempty"` // an interval of simulated time
	At     string   `json:"at,omitempty"`    // without Every: "end" (if empty) or "removal"
	Pos    Pos      `json:"pos,omitzero"`
}

// A Show says how to draw a kind. It is never part of the hash.
type Show struct {
	Kind string `json:"kind"`
	View string `json:"view,omitempty"`
	// Color, Size and Heading are each a field's name as text, a constant, or a
	// function of the entity.
	Color   *Expr `json:"color,omitempty"`
	Size    *Expr `json:"size,omitempty"`
	Heading *Expr `json:"heading,omitempty"`
	// Palette lists colours, or holds the name of one built-in palette.
	Palette []string `json:"palette,omitempty"`
	Pos     Pos      `json:"pos,omitzero"`
}
