package codegen

const mostCompiled = 256

// A kernelCache holds the modules that were compiled last, by their bytes.
type kernelCache[T any] struct {
	compiled map[string]T
	order    []string
}

// get compiles a module unless it is held. The oldest makes room, through drop.
func (c *kernelCache[T]) get(code []byte, compile func() (T, error), drop func(T)) (T, error) {
	if module, ok := c.compiled[string(code)]; ok {
		return module, nil
	}
	module, err := compile()
	if err != nil {
		return module, err
	}
	if c.compiled == nil {
		c.compiled = map[string]T{}
	}
	if len(c.order) == mostCompiled {
		drop(c.compiled[c.order[0]])
		delete(c.compiled, c.order[0])
		c.order = c.order[1:]
	}
	key := string(code)
	c.compiled[key], c.order = module, append(c.order, key)
	return module, nil
}
