package ir

import (
	"fmt"
	"reflect"
	"strconv"
	"strings"
)

// Format is the value of "format" in the JSON form.
const Format = "orrery-ir"

// document is the JSON form: a model under its format and version.
type document struct {
	Schema  string `json:"$schema,omitempty"` // for editors; read and ignored
	Format  string `json:"format"`
	Version int    `json:"version"`
	Model
}

// Encode returns the JSON form of a valid model. Equal models give equal bytes,
// laid out for people to read and for tools to compare line by line.
func Encode(m *Model) ([]byte, error) {
	if err := m.Validate(); err != nil {
		return nil, err
	}
	tree := outlineOf(reflect.ValueOf(document{Format: Format, Version: Version, Model: *m}))
	out := tree.appendLines(nil, 0)
	if len(out) >= MaxBytes {
		out = tree.appendFlat(out[:0])
	}
	if len(out) >= MaxBytes {
		return nil, fmt.Errorf("the model's JSON would pass the limit of %d MiB: put big tables in an input file", MaxBytes>>20)
	}
	return append(out, '\n'), nil
}

// An outline is a JSON value whose line breaks are yet to be chosen.
type outline struct {
	label      string // `"key": `, in an object
	start, end string // brackets, or a whole scalar and nothing
	items      []outline
	width      int // on one line, without the label
}

func outlineOf(v reflect.Value) outline {
	v = reflect.Indirect(v)
	var o outline
	switch {
	case v.Type() == valueType:
		o.start = v.Interface().(Value).json()
	case v.Kind() == reflect.Struct:
		o.start, o.end = "{", "}"
		for _, m := range members(v.Type()) {
			if field := v.FieldByIndex(m.index); !m.optional || !isEmpty(field) {
				item := outlineOf(field)
				item.label = `"` + m.key + `": `
				o.items = append(o.items, item)
			}
		}
	case v.Kind() == reflect.Slice:
		o.start, o.end = "[", "]"
		for i := range v.Len() {
			o.items = append(o.items, outlineOf(v.Index(i)))
		}
	case v.Kind() == reflect.String:
		o.start = quote(v.String())
	case v.Kind() == reflect.Bool:
		o.start = strconv.FormatBool(v.Bool())
	default:
		o.start = strconv.FormatInt(v.Int(), 10)
	}
	o.width = len(o.start) + len(o.end) + len(", ")*max(len(o.items)-1, 0)
	for _, item := range o.items {
		o.width += len(item.label) + item.width
	}
	return o
}

func isEmpty(v reflect.Value) bool {
	return v.IsZero() || v.Kind() == reflect.Slice && v.Len() == 0
}

func (o outline) appendFlat(out []byte) []byte {
	out = append(append(out, o.label...), o.start...)
	for i, item := range o.items {
		if i > 0 {
			out = append(out, ", "...)
		}
		out = item.appendFlat(out)
	}
	return append(out, o.end...)
}

// appendLines keeps what is short on one line. It gives up past MaxBytes.
func (o outline) appendLines(out []byte, depth int) []byte {
	const short = 100
	if len(o.items) == 0 || depth > 0 && len(o.label)+o.width <= short {
		return o.appendFlat(out)
	}
	newline := "\n" + strings.Repeat("  ", depth)
	out = append(append(out, o.label...), o.start...)
	for i, item := range o.items {
		if len(out) >= MaxBytes {
			return out
		}
		if i > 0 {
			out = append(out, ',')
		}
		out = item.appendLines(append(append(out, newline...), "  "...), depth+1)
	}
	return append(append(out, newline...), o.end...)
}
