package ir

import _ "embed" // for the schema

//go:embed schema.json
var schema string

// Schema returns the JSON Schema (draft 2020-12) of the JSON form. [Decode]
// holds a model to it, and to what a schema cannot say: the limits, the range
// of a number, and that a dict's args come in pairs.
func Schema() []byte { return []byte(schema) }
