package ir

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"unicode/utf8"

	"github.com/orrery/orrery/internal/suggest"
)

// Validate checks the shape of a model: that every node is of a known sort and
// has just the parts that its sort takes, that no literal is NaN, and that the
// model is within the limits. A model that passes is finite, so it is safe to
// walk by recursion. Names and types are for the analyser to check.
func (m *Model) Validate() error {
	if m == nil {
		return errors.New("there is no model")
	}
	return new(validator).value(reflect.ValueOf(m))
}

type validator struct{ tally }

func (c *validator) value(v reflect.Value) error {
	switch v.Kind() {
	case reflect.Pointer:
		if v.IsNil() {
			return errors.New("a node is missing here")
		}
		return c.value(v.Elem())
	case reflect.Slice:
		for i := range v.Len() {
			if err := c.value(v.Index(i)); err != nil {
				return under(fmt.Sprintf("[%d]", i), err)
			}
		}
	case reflect.Struct:
		if v.Type() == valueType {
			return checkLiteral(v.Addr().Interface().(*Value))
		}
		return c.node(v)
	}
	return nil
}

func (c *validator) node(v reflect.Value) error {
	if err := c.enter(v.Type()); err != nil {
		return err
	}
	defer c.leave(v.Type())
	for _, m := range members(v.Type()) {
		if field := v.FieldByIndex(m.index); !m.optional || !isEmpty(field) {
			if err := c.value(field); err != nil {
				return under("."+m.key, err)
			}
		}
	}
	// The parts come first, so that the checks below meet no nil and no cycle.
	return checkShape(v.Addr().Interface())
}

func checkLiteral(v *Value) error {
	switch {
	case math.IsNaN(v.Float()):
		return errors.New("a literal cannot be NaN")
	case !utf8.ValidString(v.text):
		return fmt.Errorf("the text %.40q is not valid UTF-8", v.text)
	}
	return nil
}

func checkShape(node any) error {
	switch n := node.(type) {
	case *Expr:
		return checkExpr(n)
	case *Stmt:
		return checkStmt(n)
	case *Clause:
		return checkTarget(n.Target)
	case *Space:
		return checkGiven("option", n.Options)
	case *Kind:
		return oneOf("form", n.Form, Cells, Agents)
	case *Field:
		if n.Type != Inferred {
			return oneOf("field type", n.Type, U8, I32, F32, Choice, Ref, ResourceField)
		}
	case *Rule:
		return oneOf("order", n.Order, Sync, Random, Fixed)
	case *Record:
		if n.At != "" {
			return oneOf("moment", n.At, "end", "removal")
		}
	case *Probe:
		if n.Over != "" {
			return oneOf("mean", n.Over, OverTime)
		}
	case *Pos:
		if min(n.Line, n.Column, n.File) < 0 {
			return errors.New("a position cannot be negative")
		}
	}
	return nil
}

func oneOf[T ~string](what string, got T, known ...T) error {
	if slices.Contains(known, got) {
		return nil
	}
	names := make([]string, len(known))
	for i, name := range known {
		names[i] = string(name)
	}
	return fmt.Errorf("unknown %s %.40q: %s", what, got, suggest.Fix(string(got), names))
}

func checkGiven(what string, list []Named) error {
	for _, named := range list {
		if named.Value == nil {
			return fmt.Errorf("the %s %.40q has no value", what, named.Name)
		}
	}
	return nil
}
