package lang

import (
	"cmp"
	"slices"

	"go.starlark.net/starlark"
)

// readVariables names functions, spaces and states after the first global that
// holds each. A function that still has its own name keeps that.
func (c *compiler) readVariables(globals starlark.StringDict) {
	for _, name := range c.globals {
		c.taken[name] = true
		switch v := globals[name].(type) {
		case *starlark.Function:
			if c.variables[v] == "" || v.Name() == name {
				c.variables[v] = name
			}
		case *space, *state:
			c.variables[v] = cmp.Or(c.variables[v], name)
		}
	}
}

// nameOf returns the variable that holds v, or else a new name.
func (c *compiler) nameOf(v starlark.Value, otherwise string) string {
	if name, ok := c.variables[v]; ok {
		return name
	}
	return c.taken.fresh(otherwise)
}

// handoverOrder makes the order of functions, and so the names that are made up
// for them, the same however the declarations are interleaved.
var handoverOrder = slices.Concat([]string{"setup", "rule", "on", "action"}, probeCalls, []string{"show"})

// assemble completes the model once the top level has ended.
func (c *compiler) assemble() error {
	c.assembleKinds()
	for _, s := range c.states {
		s.Name = c.nameOf(s, "world")
		c.model.States = append(c.model.States, s.State)
	}
	for _, r := range c.resources {
		if r.isField {
			continue
		}
		a := &call{compiler: c, start: r.Pos}
		if a.claim("resource", r.Name); a.fault != nil {
			return a.fault
		}
		c.model.Resources = append(c.model.Resources, r.Resource)
	}
	slices.SortStableFunc(c.handovers, func(a, b handover) int {
		return slices.Index(handoverOrder, a.role.call) - slices.Index(handoverOrder, b.role.call)
	})
	for _, h := range c.handovers {
		h.store(c.funcName(h.fn, h.role.lambdaName()))
		for len(c.queue) > 0 {
			fn := c.queue[0]
			c.queue = c.queue[1:]
			if f := c.lowerFunc(fn); f != nil {
				return f
			}
		}
	}
	return nil
}

// assembleKinds lists spaces in the order that kinds use them, then the rest.
func (c *compiler) assembleKinds() {
	add := func(s *space, otherwise string) {
		if s.Name == "" {
			s.Name = c.nameOf(s, otherwise)
			c.model.Spaces = append(c.model.Spaces, s.Space)
		}
	}
	for _, k := range c.kinds {
		if k.space != nil {
			add(k.space, spaceName(k.Name))
			k.Space = k.space.Name
		}
		c.model.Kinds = append(c.model.Kinds, k.Kind)
	}
	for _, s := range c.spaces {
		add(s, "unused_space")
	}
}

// funcName returns the name of fn in the model, and sees that it is lowered.
func (c *compiler) funcName(fn *starlark.Function, ifLambda string) string {
	if _, ok := c.funcs[fn]; !ok {
		name := fn.Name()
		if name == "lambda" {
			name = ifLambda
		}
		c.funcs[fn] = c.nameOf(fn, name)
		c.queue = append(c.queue, fn)
	}
	return c.funcs[fn]
}
