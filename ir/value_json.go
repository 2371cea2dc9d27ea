package ir

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
)

const literalForms = `write true, false, "text", {"int": "1"}, {"float": "1.0"} or {"none": true}`

var (
	intSpelling   = regexp.MustCompile(`^-?(0|[1-9][0-9]*)$`)
	floatSpelling = regexp.MustCompile(`^-?(inf|[0-9]+(\.[0-9]+)?([eE][-+]?[0-9]+)?)$`)
)

// MarshalJSON writes a truth value or text as itself, and the rest as
// {"int": "1"}, {"float": "1.0"} or {"none": true}. Numbers travel as text, so
// that no JSON library can round them, lose inf or turn 0.0 into 0.
func (v Value) MarshalJSON() ([]byte, error) {
	if math.IsNaN(v.Float()) {
		return nil, errors.New("a value cannot be NaN")
	}
	return []byte(v.json()), nil
}

func (v Value) json() string {
	switch v.typ {
	case BoolType:
		return strconv.FormatBool(v.Bool())
	case IntType:
		return `{"int": "` + v.String() + `"}`
	case FloatType:
		return `{"float": "` + v.String() + `"}`
	case TextType:
		return quote(v.text)
	}
	return `{"none": true}`
}

// UnmarshalJSON reads what MarshalJSON writes. For messages written by hand it
// also takes null, and a bare number, typed by its spelling; [Decode] does not.
func (v *Value) UnmarshalJSON(data []byte) error {
	tokens := json.NewDecoder(bytes.NewReader(data))
	tokens.UseNumber()
	first, err := tokens.Token()
	if err != nil {
		return err
	}
	var read Value
	switch first := first.(type) {
	case nil:
	case json.Number:
		if read, err = parseTagged("int", string(first)); err != nil {
			read, err = parseTagged("float", string(first))
		}
	default:
		read, err = readValue(first, tokens)
	}
	if err == nil {
		*v = read
	}
	return err
}

// readValue reads the rest of the literal that begins with first.
func readValue(first json.Token, tokens *json.Decoder) (Value, error) {
	switch first := first.(type) {
	case bool:
		return Bool(first), nil
	case string:
		return Text(first), nil
	case json.Number:
		return Value{}, fmt.Errorf("a bare number has no type: %s", literalForms)
	}
	malformed := fmt.Errorf("this is not a literal: %s", literalForms)
	if first != json.Delim('{') {
		return Value{}, malformed
	}
	var parts [3]json.Token
	for i := range parts {
		var err error
		if parts[i], err = tokens.Token(); err != nil || (parts[i] == json.Delim('}')) != (i == 2) {
			return Value{}, malformed
		}
	}
	tag, _ := parts[0].(string)
	if tag == "none" && parts[1] == json.Token(true) {
		return Value{}, nil
	}
	if text, ok := parts[1].(string); ok && (tag == "int" || tag == "float") {
		return parseTagged(tag, text)
	}
	return Value{}, malformed
}

func parseTagged(tag, text string) (Value, error) {
	if tag == "int" {
		i, err := strconv.ParseInt(text, 10, 64)
		if err != nil || !intSpelling.MatchString(text) {
			return Value{}, fmt.Errorf("%.40q is not a 64-bit integer", text)
		}
		return Int(i), nil
	}
	f, err := strconv.ParseFloat(text, 64)
	if err != nil || !floatSpelling.MatchString(text) {
		return Value{}, fmt.Errorf("%.40q is not a 64-bit float", text)
	}
	return Float(f), nil
}

// quote returns text as a JSON string, with <, > and & left readable.
func quote(text string) string {
	var b bytes.Buffer
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // a string always encodes, and a buffer never fails
	return string(b.Bytes()[:b.Len()-1])
}
