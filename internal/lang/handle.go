package lang

import (
	"go.starlark.net/starlark"

	"github.com/orrery/orrery/ir"
)

// A handle is the part common to what declarations return. Such a value can
// be passed on, compared by identity and used as a key, and nothing else.
type handle struct{ what string }

func (h handle) String() string        { return "<" + h.what + ">" }
func (h handle) Type() string          { return h.what }
func (h handle) Freeze()               {}
func (h handle) Truth() starlark.Bool  { return true }
func (h handle) Hash() (uint32, error) { return starlark.String(h.what).Hash() }

type input struct {
	handle
	name string
}

type space struct {
	handle
	ir.Space
}

// A generator is a call such as maze(w, h, walls), which the run carries out.
type generator struct {
	handle
	expr *ir.Expr
}

type kind struct {
	handle
	ir.Kind
	space *space
}

type state struct {
	handle
	ir.State
}

// A resource belongs to the whole model unless it is used as a field.
type resource struct {
	handle
	ir.Resource
	isField bool
}

// A fieldType is a field that has no name yet, such as u8() or array(3, 0.0).
type fieldType struct {
	handle
	field ir.Field
}

// Type settles the clash between the handle's method and the field of ir.Space.
func (s *space) Type() string { return s.what }
