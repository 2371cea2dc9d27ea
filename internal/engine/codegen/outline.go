package codegen

import (
	"slices"

	"github.com/orrery/orrery/internal/engine/codegen/wasm"
	"github.com/orrery/orrery/internal/plan"
)

// wazero's time to compile a function grows faster than its branches. A function
// heavier than mostWeight therefore keeps its variables in memory, and is cut
// into parts of up to partWeight.
const (
	mostBranches = 1000
	mostWeight   = 1000
	partWeight   = 250
)

// A frame is the memory that holds the variables of a function in parts.
type frame struct{ size uint32 }

// weigh estimates the branches that statements will need.
func weigh(body []plan.Stmt) int {
	weight := 0
	plan.Walk(body, func(s plan.Stmt) {
		if _, plain := s.(*plan.Assign); !plain {
			weight += 2
		}
	})
	nodes := 0
	plan.WalkExprs(body, func(e plan.Expr) {
		switch nodes++; e.(type) {
		case *plan.Select, *plan.Load, *plan.Ask, *plan.Item, *plan.Lookup:
			weight++
		}
	})
	return weight + nodes/16
}

// outline writes light statements as calls of parts, and heavy ones in place.
func (c *function) outline(body []plan.Stmt) {
	for len(body) > 0 {
		count, weight := 0, 0
		for ; count < len(body); count++ {
			if weight += max(weigh(body[count:count+1]), 1); weight > partWeight {
				break
			}
		}
		if count == 0 && len(plan.Bodies(body[0])) > 0 {
			c.stmt(body[0])
			body = body[1:]
			continue
		}
		count = max(count, 1)
		c.callPart(body[:count])
		body = body[count:]
	}
}

// callPart writes statements as a function of their own. It returns 0, or the
// number of the block that they leave.
func (c *function) callPart(body []plan.Stmt) {
	outer := c.part
	f := c.wasm.Func("part", []wasm.Type{wasm.I32}, []wasm.Type{wasm.I32})
	c.open(f)
	for _, s := range body {
		c.stmt(s)
	}
	f.I32(0)
	escapes := c.escapes
	c.part = outer
	c.values.forgetChanges(body)
	c.f.Get(c.thread).Call(f)
	left := c.keep(wasm.I32)
	for i, block := range escapes {
		c.f.Get(left).I32(int32(i + 1)).Op(wasm.I32Eq).If()
		c.leave(block)
		c.f.End()
	}
}

func (c *function) leave(block *plan.Block) {
	if label, ok := c.blocks[block]; ok {
		c.f.Br(label)
		return
	}
	if !slices.Contains(c.escapes, block) {
		c.escapes = append(c.escapes, block)
	}
	c.f.I32(int32(slices.Index(c.escapes, block) + 1)).Return()
}
