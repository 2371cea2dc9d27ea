package ir

import (
	"math"
	"strconv"
	"strings"
)

// Type is the type of a literal.
type Type uint8

// The types of a literal.
const (
	NoneType Type = iota
	BoolType
	IntType
	FloatType
	TextType
)

func (t Type) String() string {
	return [...]string{"None", "truth value", "integer", "float", "text"}[t]
}

// A Value is a literal. The zero value is None, and values compare with ==.
type Value struct {
	typ  Type
	bits uint64
	text string
}

// Bool returns True or False.
func Bool(b bool) Value {
	if b {
		return Value{typ: BoolType, bits: 1}
	}
	return Value{typ: BoolType}
}

// Int returns a 64-bit integer.
func Int(i int64) Value { return Value{typ: IntType, bits: uint64(i)} }

// Float returns a 64-bit float. It treats -0 as 0, as the whole language does.
func Float(f float64) Value {
	if f == 0 {
		f = 0
	}
	return Value{typ: FloatType, bits: math.Float64bits(f)}
}

// Text returns a piece of text.
func Text(s string) Value { return Value{typ: TextType, text: s} }

// Type returns the type of v.
func (v Value) Type() Type { return v.typ }

// Bool reports whether v is true in Python's sense.
func (v Value) Bool() bool { return v.bits != 0 || v.text != "" }

// Int returns an integer, or a truth value as 0 or 1. Other types give 0.
func (v Value) Int() int64 {
	if v.typ == FloatType {
		return 0
	}
	return int64(v.bits)
}

// Float returns any number as a float. Other types give 0.
func (v Value) Float() float64 {
	if v.typ == FloatType {
		return math.Float64frombits(v.bits)
	}
	return float64(int64(v.bits))
}

// Text returns text as it is. Other types give "".
func (v Value) Text() string { return v.text }

// Any returns v as nil, a bool, an int64, a float64 or a string.
func (v Value) Any() any {
	return [...]any{nil, v.Bool(), v.Int(), v.Float(), v.text}[v.typ]
}

// String returns v as the language spells it.
func (v Value) String() string {
	switch v.typ {
	case BoolType:
		return [...]string{"False", "True"}[v.bits]
	case IntType:
		return strconv.FormatInt(v.Int(), 10)
	case FloatType:
		return formatFloat(v.Float())
	case TextType:
		return strconv.Quote(v.text)
	}
	return "None"
}

func formatFloat(f float64) string {
	switch {
	case math.IsInf(f, 1):
		return "inf"
	case math.IsInf(f, -1):
		return "-inf"
	case math.IsNaN(f):
		return "nan"
	}
	form := byte('f')
	if size := math.Abs(f); size != 0 && (size < 1e-4 || size >= 1e16) {
		form = 'e'
	}
	s := strconv.FormatFloat(f, form, -1, 64)
	if !strings.ContainsAny(s, ".e") {
		s += ".0"
	}
	return s
}
