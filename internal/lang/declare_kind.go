package lang

import (
	"slices"

	"go.starlark.net/starlark"

	"github.com/orrery/orrery/internal/suggest"
	"github.com/orrery/orrery/ir"
)

func (a *call) declareKind() starlark.Value {
	k := &kind{handle: handle{"kind"}, Kind: ir.Kind{Name: a.label("name"), Form: ir.Form(a.name), Pos: a.start}}
	a.claim("kind", k.Name)
	k.space = argument[*space](a, "space", "a space, such as grid(w, h)")
	if a.name == "bodies" {
		if k.Form = ir.Agents; k.space != nil && k.space.Space.Type != "physics" {
			a.misuse("space", "bodies need a space made by physics(), not a %s", k.space.Space.Type)
		}
	}
	if k.Form == ir.Agents {
		k.Count, k.Source = a.number("count"), a.input("source")
	}
	k.Fields = a.fields()
	a.kinds = append(a.kinds, k)
	return k
}

func (a *call) declareState() starlark.Value {
	s := &state{handle{"state"}, ir.State{Fields: a.fields(), Pos: a.start}}
	if len(s.Fields) == 0 {
		a.misuse("", "a state needs at least one field")
	}
	a.states = append(a.states, s)
	return s
}

func (a *call) declareResource() starlark.Value {
	r := &resource{handle: handle{"resource"}, Resource: ir.Resource{Name: a.label("name"), Capacity: a.number("capacity"), Pos: a.start}}
	if r.Capacity == nil {
		r.Capacity = literal(ir.Int(1), a.start)
	}
	a.resources = append(a.resources, r)
	return r
}

// fields reads the keywords that the call has no other use for.
func (a *call) fields() (fields []ir.Field) {
	for _, name := range a.keywords {
		field := a.field(name, a.args[name])
		field.Name = name
		fields = append(fields, field)
	}
	return fields
}

// field reads a default or a type, given in the argument name.
func (a *call) field(name string, v starlark.Value) ir.Field {
	field := ir.Field{Pos: a.place(name)}
	fix := "start it as False, 0, 0.0, vec(0, 0), choice(...), ref(...) or array(...)"
	switch v := v.(type) {
	case starlark.Bool, starlark.Int, starlark.Float, *symbolic:
		var f *fault
		field.Default, f = a.constant(v, field.Pos, 1, outside)
		a.fail(name, f)
		return field
	case *fieldType:
		field = v.field
		field.Default, field.Length, field.Pos = a.copy(name, field.Default), a.copy(name, field.Length), a.place(name)
		return field
	case *resource:
		v.isField = true
		field.Type, field.Default = ir.ResourceField, a.copy(name, v.Capacity)
		return field
	case starlark.String:
		if a.name == "bodies" { // the default of a choice that its system adds
			field.Default = a.expr(name)
			return field
		}
		fix = `list the values that it can take: choice("a", "b")`
	case starlark.NoneType, *kind:
		fix = `write ref("kind") for a field that holds an entity or None`
	case *starlark.List, starlark.Tuple:
		fix = "write array(n, default), or vec(x, y) for a vector"
	case *input:
		fix = `write column(input, "name", default) to fill it from a file`
	case *starlark.Builtin:
		fix = "give a value: 0 for an integer, 0.0 for a float, False for a truth value, or a call such as u8()"
	}
	a.fail(name, faultf("bad-field", "a field cannot start as %s", describe(v)).fix(fix))
	return field
}

// copy keeps the model a tree when one type serves several fields.
func (a *call) copy(name string, e *ir.Expr) *ir.Expr {
	if e == nil {
		return nil
	}
	copied, f := a.clone(e, 1)
	a.fail(name, f)
	return copied
}

func newFieldType(field ir.Field) starlark.Value { return &fieldType{handle{"field type"}, field} }

func (a *call) describeNarrow() starlark.Value {
	return newFieldType(ir.Field{Type: ir.FieldType(a.name), Default: a.number("default")})
}

func (a *call) describeChoice() starlark.Value {
	var names starlark.Value = a.rest
	if len(a.rest) == 1 {
		if list, ok := a.rest[0].(starlark.Sequence); ok {
			names = list
		}
	}
	field := ir.Field{Type: ir.Choice, Choices: a.texts("each name", names), Default: a.expr("default")}
	if len(field.Choices) == 0 {
		a.misuse("", "choice needs at least one name")
	}
	seen := map[string]bool{}
	for _, name := range field.Choices {
		if seen[name] {
			a.fail("", faultf("duplicate", "choice lists %q twice", name).fix("list each name once"))
		}
		seen[name] = true
	}
	if a.has("default") && !isSymbolic(a.args["default"]) {
		if text := a.text("default"); !slices.Contains(field.Choices, text) {
			a.fail("default", faultf("bad-argument", "the default %q is not one of the choices", text).fix(suggest.Fix(text, field.Choices)))
		}
	}
	return newFieldType(field)
}

func (a *call) describeRef() starlark.Value {
	if k, ok := a.args["kind"].(*kind); ok {
		return newFieldType(ir.Field{Type: ir.Ref, Kind: k.Name})
	}
	return newFieldType(ir.Field{Type: ir.Ref, Kind: a.label("kind")})
}

func (a *call) describeArray() starlark.Value {
	field := a.field("default", a.args["default"])
	if field.Length != nil {
		a.fail("default", faultf("bad-field", "an array cannot hold arrays").fix("use one array of rows * columns, indexed by row * columns + column"))
	}
	field.Length = a.number("n")
	return newFieldType(field)
}

func (a *call) describeColumn() starlark.Value {
	field := a.field("default", a.args["default"])
	field.Input, field.Column = a.input("input"), a.label("name")
	return newFieldType(field)
}
