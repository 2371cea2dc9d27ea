// Package randommodel writes random source for tests. A seed always gives the
// same text. A model needs no inputs, takes little time a step, and now and then
// faults on purpose.
package randommodel

import "fmt"

// Source returns a model of any sort: [Agents] for two seeds in three, else [Cellular].
func Source(seed int) string {
	if seed%3 == 2 {
		return Cellular(seed)
	}
	return Agents(seed)
}

// Agents returns a model of two kinds of agents over cells, in any space, with
// tick rules, events and processes, alone or mixed.
func Agents(seed int) string { return newWriter(seed).agents() }

// Cellular returns a model of rules on a small grid of an awkward size.
func Cellular(seed int) string {
	w := newWriter(seed)
	return w.cellular([]Style{AnyRules, LaneRules, AnyRules, LaneRules, BitRules}[seed%5], oneOf(w, awkwardSizes...))
}

// Grid returns a model of rules of one style, on a grid of about the given size.
func Grid(seed int, aim Style, width, height int) string {
	return newWriter(seed).cellular(aim, size{width, height})
}

// FunctionCount is how many functions [Functions] writes.
const FunctionCount = 6

// Functions returns source that is plain Starlark. Each f0, f1… takes an
// integer and a float.
func Functions(seed int) string {
	w := newWriter(seed)
	w.WriteString(table)
	s := w.helpers(plainScope().allow("scalar"))
	if w.oneIn(4) {
		s = s.allow("risky")
	}
	s = s.with("intVar", "n").with("floatVar", "x").with("result", "n + x")
	for i := range FunctionCount {
		result := oneOf(w, "{int} + x", "{float} + n", "(n if {truth} else -n) + x")
		w.line(s, 3, fmt.Sprintf("def f%d(n, x):\n    {block}\n    return %s", i, result))
	}
	return w.String()
}

const naps = `def nap(n):
    wait(n % 2)
    return n + 1
def naps(items):
    wait(1)
    doubled = [2 * item for item in items]
    wait(1)
    return doubled
`

// Process returns source that is plain Starlark but for while and wait. Its
// function body takes an integer and a float, and returns an integer.
func Process(seed int) string { return newWriter(seed).process() }

func (w *writer) process() string {
	w.WriteString(table + naps)
	s := plainScope().allow("scalar waits").with("intVar", "n").with("floatVar", "x").with("result", "n")
	for range w.below(3) {
		name, inside := w.fresh("helper"), s
		inside.loops = 1
		w.line(inside, 1, "def "+name+"(n, x):\n    {block}\n    return n % 1009")
		s = s.with("intFunc", name)
	}
	w.line(s, 3, "def body(n, x):\n    {block}\n    {block}\n    return n + int(clamp(x, -1e3, 1e3) * 64)")
	return w.String()
}
