package ir

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/orrery/orrery/internal/suggest"
)

// Decode reads the JSON form, and returns a model that passes [Model.Validate].
// It takes nothing on trust and skips nothing: an error names the place of the
// first thing that it does not understand.
func Decode(data []byte) (*Model, error) {
	if len(data) > MaxBytes {
		return nil, fmt.Errorf("the file is over the limit of %d MiB for a model: put big tables in an input file", MaxBytes>>20)
	}
	data = bytes.TrimPrefix(data, []byte("\uFEFF"))
	if err := checkEnvelope(data); err != nil {
		return nil, err
	}
	d := decoder{tokens: json.NewDecoder(bytes.NewReader(data))}
	d.tokens.UseNumber()
	var doc document
	if err := d.value(reflect.ValueOf(&doc).Elem()); err != nil {
		return nil, fmt.Errorf("%s: %w", place(data, d.tokens.InputOffset()), err)
	}
	if err := doc.Validate(); err != nil {
		return nil, err
	}
	return &doc.Model, nil
}

// checkEnvelope comes first so that a foreign or newer file is called that, and
// not faulted for its first strange key.
func checkEnvelope(data []byte) error {
	if len(bytes.TrimSpace(data)) == 0 {
		return errors.New("the file is empty")
	}
	var top map[string]json.RawMessage
	var syntax *json.SyntaxError
	if err := json.Unmarshal(data, &top); errors.As(err, &syntax) {
		cause := "this is not JSON: " + err.Error()
		switch {
		case strings.Contains(cause, "max depth"):
			cause = errTooDeep.Error()
		case strings.Contains(cause, "unexpected end") || syntax.Offset == int64(len(data)) && strings.Contains(cause, "' '"):
			cause = "the file ends in the middle of the model: it was cut short"
		}
		return fmt.Errorf("%s: %s", place(data, syntax.Offset), cause)
	}
	var format string
	if json.Unmarshal(top["format"], &format) != nil || format != Format {
		return fmt.Errorf(`this JSON is not a model: it lacks "format": %q`, Format)
	}
	version, err := strconv.Atoi(string(top["version"]))
	switch {
	case err != nil || version < 1:
		return fmt.Errorf(`"version" must be a whole number, without quotes or a point, such as %d`, Version)
	case version > Version:
		return fmt.Errorf("the model is in version %d of the format, and this release reads up to %d: update Orrery", version, Version)
	case !utf8.Valid(data):
		return errors.New("the file is not in UTF-8: save it as that")
	}
	return nil
}

// place names the last byte before offset.
func place(data []byte, offset int64) string {
	before := data[:max(min(offset, int64(len(data)))-1, 0)]
	line := before[bytes.LastIndexByte(before, '\n')+1:]
	return fmt.Sprintf("line %d, column %d", bytes.Count(before, []byte("\n"))+1, utf8.RuneCount(line)+1)
}

// A decoder fills structs from JSON whose syntax is known to be good. Unlike
// encoding/json it minds case, repeated keys, missing keys and the limits.
type decoder struct {
	tokens *json.Decoder
	tally
}

func (d *decoder) value(v reflect.Value) error {
	token, err := d.tokens.Token()
	if err != nil {
		return err
	}
	if v.Kind() == reflect.Pointer {
		v.Set(reflect.New(v.Type().Elem()))
		v = v.Elem()
	}
	switch {
	case v.Type() == valueType:
		literal, err := readValue(token, d.tokens)
		v.Set(reflect.ValueOf(literal))
		return err
	case v.Kind() == reflect.Struct && token == json.Delim('{'):
		return d.object(v)
	case v.Kind() == reflect.Slice && token == json.Delim('['):
		return d.array(v)
	case setScalar(v, token):
		return nil
	}
	wanted := map[reflect.Kind]string{
		reflect.Struct: "an object", reflect.Slice: "an array", reflect.String: "text",
		reflect.Bool: "true or false", reflect.Int: "a whole number",
	}
	return fmt.Errorf("expected %s, found %s", wanted[v.Kind()], describeToken(token))
}

func setScalar(v reflect.Value, token json.Token) bool {
	switch token := token.(type) {
	case string:
		if v.Kind() == reflect.String {
			v.SetString(token)
			return true
		}
	case bool:
		if v.Kind() == reflect.Bool {
			v.SetBool(token)
			return true
		}
	case json.Number:
		if i, err := strconv.Atoi(string(token)); err == nil && v.Kind() == reflect.Int {
			v.SetInt(int64(i))
			return true
		}
	}
	return false
}

func describeToken(token json.Token) string {
	switch token {
	case nil:
		return "null"
	case json.Delim('{'):
		return "an object"
	case json.Delim('['):
		return "an array"
	}
	if text, ok := token.(string); ok {
		return fmt.Sprintf("%.40q", text)
	}
	return fmt.Sprintf("%.40s", fmt.Sprint(token))
}

func (d *decoder) object(v reflect.Value) error {
	if err := d.enter(v.Type()); err != nil {
		return err
	}
	defer d.leave(v.Type())
	known := members(v.Type())
	seen := make([]bool, len(known))
	for d.tokens.More() {
		token, err := d.tokens.Token()
		if err != nil {
			return err
		}
		key, _ := token.(string)
		i := slices.IndexFunc(known, func(m member) bool { return m.key == key })
		switch {
		case i < 0:
			return unknownKey(key, known)
		case seen[i]:
			return fmt.Errorf("the key %q appears twice: keep one", key)
		}
		seen[i] = true
		if err := d.value(v.FieldByIndex(known[i].index)); err != nil {
			return under("."+key, err)
		}
	}
	_, err := d.tokens.Token()
	for i, m := range known {
		if !seen[i] && !m.optional {
			return fmt.Errorf("the key %q is missing", m.key)
		}
	}
	return err
}

func unknownKey(key string, known []member) error {
	keys := make([]string, len(known))
	for i, m := range known {
		keys[i] = m.key
	}
	return fmt.Errorf("unknown key %.40q: %s", key, suggest.Fix(key, keys))
}

func (d *decoder) array(v reflect.Value) error {
	for i := 0; d.tokens.More(); i++ {
		v.Grow(1)
		v.SetLen(i + 1)
		if err := d.value(v.Index(i)); err != nil {
			return under(fmt.Sprintf("[%d]", i), err)
		}
	}
	_, err := d.tokens.Token()
	return err
}
