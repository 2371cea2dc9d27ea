package sandbox

import (
	"encoding/json"

	"github.com/orrery/orrery/ir"
)

// childVariable is set in the environment of the child.
const childVariable = "ORRERY_COMPILER_CHILD"

// A request is the child's input. The parent then keeps that pipe open, so its
// end tells the child, on any system, that the parent has died.
type request struct {
	Name, Text string
	Params     map[string]string
	Limits     limits
}

// A message is one line of the child's output.
type message struct {
	Pos    ir.Pos  `json:",omitzero"` // where the top level has got to
	Print  *string `json:",omitempty"`
	Passed limit   `json:",omitempty"`
	Result *result `json:",omitempty"`
}

type result struct {
	Model       json.RawMessage `json:",omitempty"`
	Diagnostics ir.Diagnostics
}
