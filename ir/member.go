package ir

import (
	"fmt"
	"reflect"
	"strings"
	"sync"
)

// The limits of a model.
const (
	MaxBytes   = 16 << 20  // of its JSON form
	MaxNodes   = 1_000_000 // expressions, statements and declarations
	MaxNesting = 200       // of expressions and statements in each other
)

var (
	errTooManyNodes = fmt.Errorf("the model has more than %d nodes: put big tables in an input file", MaxNodes)
	errTooDeep      = fmt.Errorf("code is nested more than %d deep: split it into functions", MaxNesting)

	valueType = reflect.TypeFor[Value]()
	posType   = reflect.TypeFor[Pos]()
	exprType  = reflect.TypeFor[Expr]()
	stmtType  = reflect.TypeFor[Stmt]()
)

// A member is a field of one of this package's structs, as JSON has it.
// Encoding, decoding, validating and copying all follow the struct tags, so
// none of them can forget a field.
type member struct {
	key      string
	index    []int
	optional bool
}

var memberCache sync.Map // reflect.Type to []member

func members(t reflect.Type) []member {
	if known, ok := memberCache.Load(t); ok {
		return known.([]member)
	}
	var list []member
	for _, field := range reflect.VisibleFields(t) {
		if !field.Anonymous {
			key, _, optional := strings.Cut(field.Tag.Get("json"), ",")
			list = append(list, member{key, field.Index, optional})
		}
	}
	memberCache.Store(t, list)
	return list
}

// A tally counts the nodes met in a walk, and how deep in code the walk is.
type tally struct{ nodes, depth int }

func (t *tally) enter(node reflect.Type) error {
	if node == exprType || node == stmtType {
		t.depth++
	}
	if node != posType {
		t.nodes++
	}
	switch {
	case t.depth > MaxNesting:
		return errTooDeep
	case t.nodes > MaxNodes:
		return errTooManyNodes
	}
	return nil
}

func (t *tally) leave(node reflect.Type) {
	if node == exprType || node == stmtType {
		t.depth--
	}
}

// A pathError is a fault at a place such as funcs[0].body[2].value.
type pathError struct {
	steps []string // innermost first
	cause error
}

// under returns err as seen from one step further out.
func under(step string, err error) error {
	placed, ok := err.(*pathError) //nolint:errorlint // never wrapped on the way out
	if !ok {
		placed = &pathError{cause: err}
	}
	placed.steps = append(placed.steps, step)
	return placed
}

func (e *pathError) Unwrap() error { return e.cause }

func (e *pathError) Error() string {
	const ends = 8 // steps shown at each end of a long path
	var b strings.Builder
	for i := len(e.steps) - 1; i >= 0; i-- {
		if i >= ends && i < len(e.steps)-ends {
			b.WriteString("…")
			i = ends - 1
		}
		b.WriteString(e.steps[i])
	}
	return strings.TrimPrefix(b.String(), ".") + ": " + e.cause.Error()
}
