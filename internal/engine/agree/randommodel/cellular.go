package randommodel

import (
	"fmt"
	"strings"
)

// A Style is the sort of kernel that a random model aims for.
type Style int

// The styles.
const (
	AnyRules Style = iota
	LaneRules
	BitRules
	LongRule
)

type size struct{ w, h int }

var awkwardSizes = []size{
	{1, 1}, {1, 7}, {9, 1}, {2, 2}, {2, 3}, {3, 2}, {5, 4}, {8, 8}, {17, 6}, {63, 3}, {64, 2}, {65, 4}, {3, 65}, {127, 2}, {129, 4},
}

// A field is a declaration, the sorts of name that it is, and its first value.
type field struct{ name, declaration, sorts, first string }

var (
	bitFields = []field{
		{"alive", "False", "truthField", "chance(0.5)"},
		{"marked", "True", "truthField", "chance(0.3)"},
	}
	numberFields = []field{
		{"total", "0", "intField wide", "randint(-300, 300)"},
		{"age", "u8()", "intField u8", "randint(0, 255)"},
		{"mass", "i32(5)", "intField i32", "randint(-70000, 70000)"},
		{"heat", "0.0", "floatField", "uniform(-4, 4)"},
		{"light", "f32()", "floatField", "random()"},
		{"phase", `choice("a", "b", "c")`, "choice", `"b" if chance(0.4) else "c" if chance(0.5) else "a"`},
	}
	otherFields = []field{
		{"flow", "vec(0, 0)", "vecField", "vec(random(), -1)"},
		{"friend", `ref("board")`, "ref", "pick(me.neighbors())"},
		{"slots", "array(3, 0)", "array", ""},
	}
)

const table = "TABLE = [3, -1, 4, 1, -5]\n"

// plainScope holds the names that Starlark itself understands.
func plainScope() scope {
	return scope{loops: 2}.
		with("compare", "==", "!=", "<", "<=", ">", ">=").
		with("divisor", "1", "2", "3", "8", "10", "(-1)", "(-4)", "(-7)").
		with("shift", "0", "1", "7", "8", "31", "32", "63", "64", "70")
}

// cellular returns the source of a model on a grid of about the given size.
func (w *writer) cellular(aim Style, area size) string {
	s := w.space(area)
	if area.w*area.h > 64 {
		s.loops = 1
	}
	if w.oneIn(5) {
		s = s.allow("risky")
	}
	s = w.board(s, aim)
	switch aim {
	case AnyRules:
		s = w.helpers(s.allow("scalar"))
		w.mixedRules(s)
	case LaneRules:
		for range 1 + w.below(2) {
			w.rule(s.with("own", "me"), "board", "sync", "{write}\n    {block}")
		}
	case BitRules:
		w.rule(s, "board", "sync", "me.alive = {bit}"+oneOf(w, "", "\n    me.{@truthField} = {bit}", "\n    if {bit}:\n        me.marked = {bit}"))
	case LongRule:
		w.longRule(s.allow("scalar draws"))
	}
	w.probes(s)
	return w.String()
}

func (w *writer) space(area size) scope {
	s := plainScope().allow("orrery").with("int", "gain").with("float", "rate").with("truth", "switch").
		with("few", "0", "1", "2", "3", "4").with("radius", "0", "1", "1", "2", "3").
		with("option", `"a"`, `"b"`, `"c"`).with("shape", `"moore"`, `"von_neumann"`, `"circle"`)
	grid, wrap := oneOf(w, "grid", "grid", "hex_grid"), oneOf(w, "True", "False")
	if grid == "grid" {
		s = s.with("shape", `"axes"`)
	} else if wrap == "True" {
		area.h += area.h % 2
	}
	fmt.Fprintf(w, "model(\"Random\", dt = %s)\n%sW, H = %d, %d\nland = %s(W, H, wrap = %s)\n", oneOf(w, "1", "0.5"), table, area.w, area.h, grid, wrap)
	fmt.Fprintf(w, "gain = param(\"gain\", %d)\nrate = param(\"rate\", %s)\nswitch = param(\"switch\", %s)\n",
		w.below(9)-3, oneOf(w, "0.25", "-1.5", "0.1"), oneOf(w, "True", "False"))
	w.WriteString("world = state(count = 1, level = 0.5, flag = False)\n")
	return s
}

func (w *writer) board(s scope, aim Style) scope {
	fields := []field{bitFields[0], bitFields[1]}
	for _, f := range numberFields {
		if aim != BitRules && w.oneIn(2) {
			fields = append(fields, f)
		}
	}
	for _, f := range otherFields {
		if (aim == AnyRules || aim == LongRule) && w.oneIn(2) {
			fields = append(fields, f)
		}
	}
	declarations, sowing := "", ""
	for _, f := range fields {
		declarations += fmt.Sprintf(", %s = %s", f.name, f.declaration)
		if f.first != "" {
			sowing += fmt.Sprintf("    me.%s = %s\n", f.name, f.first)
		}
		for sort := range strings.FieldsSeq(f.sorts) {
			s = s.with(sort, f.name)
		}
	}
	fmt.Fprintf(w, "board = cells(\"board\", land%s)\ndef sow(me):\n%ssetup(board, sow)\n", declarations, sowing)
	return s
}

// helpers declares functions that later ones may call.
func (w *writer) helpers(s scope) scope {
	for range w.below(3) {
		sort := oneOf(w, "int", "float")
		name, inside := w.fresh("helper"), s.with("int", "n").with("float", "x")
		inside.loops = 0
		w.line(inside.with("result", map[string]string{"int": "n", "float": "x"}[sort]), 2, "def "+name+"(n, x):\n    {block}\n    return {"+sort+"}")
		s = s.with(sort+"Func", name)
	}
	return s
}

func (w *writer) mixedRules(s scope) {
	w.WriteString("def later(cell, n):\n    cell.alive = n % 2 == 0\n    world.count += n\n")
	if w.oneIn(3) {
		fmt.Fprintf(w, "ants = agents(\"ants\", land, count = %d, food = 0)\n", w.below(12))
		s = s.allow("ants")
		w.rule(s.allow("draws"), "ants", oneOf(w, "sync", "random", "fixed"), "{write}\n    {block}")
	}
	if w.oneIn(4) {
		w.line(s.allow("draws free void").with("cell", "me").with("own", "me"), 2, "def prepare(me):\n    {block}\nsetup(board, prepare)")
	}
	for range 1 + w.below(2) {
		w.rule(s.allow("draws").with("own", "me"), "board", oneOf(w, "sync", "sync", "random", "fixed"), "{write}\n    {block}")
	}
	if w.oneIn(4) {
		s.loops = 1
		w.line(s.allow("draws free void whole"), 3, "def govern():\n    {block}\nrule(govern)")
	}
}

func (w *writer) rule(s scope, kind, order, body string) {
	if kind == "ants" {
		s = s.with("ant", "me").with("ownAnt", "me").with("mortal", "me")
	} else {
		s = s.with("cell", "me").with("me", "me")
	}
	name, options := w.fresh("rule"), ""
	if w.oneIn(5) {
		options += w.fill(s, 1, ", when = lambda me: {truth}")
	}
	options += oneOf(w, "", "", "", "", ", every = 2", ", priority = -1", ", priority = 3")
	if order != "sync" {
		s = s.allow("free")
	}
	w.line(s.allow("void"), 3+w.below(2), "def "+name+"(me):\n    "+body)
	fmt.Fprintf(w, "rule(%s, %s, order = %q%s)\n", kind, name, order, options)
}

// longRule writes over 1,000 branches, with variables and exits that cross the
// parts into which the compiler cuts them.
func (w *writer) longRule(s scope) {
	s = s.with("cell", "me").with("me", "me").with("own", "me").with("intVar", "n").with("floatVar", "x").with("int", "turn")
	s.loops = 0
	w.WriteString("def long(me):\n    n, x = me.id, 0.5\n    for turn in range(2):\n")
	for i := range 280 {
		w.line(s, 1, fmt.Sprintf("        if (n + me.id) %% 7 != %d:\n            {write}", i%7))
		if i%40 == 39 {
			w.line(s, 1, "        if ({int} + me.id + tick()) % 11 == 0:\n            "+oneOf(w, "break", "continue", "return"))
		}
	}
	fmt.Fprintf(w, "    me.alive = (n %% 2 == 0) != (x > 0)\nrule(board, long, order = %q)\n", oneOf(w, "sync", "random"))
}

func (w *writer) probes(s scope) {
	s.loops = 1
	w.line(s.with("cell", "c").with("me", "c"), 2, `metric("sum", lambda: sum([{`+oneOf(w, "int", "float", "truth")+`} for c in board]))`)
	w.line(s.allow("scalar whole"), 3, `metric("other", lambda: {`+oneOf(w, "int", "float")+`})`)
	if w.oneIn(6) {
		excuse := "len(board) > 0"
		if s.meets("risky") {
			excuse = "tick() < 2"
		}
		w.line(s.allow("scalar whole"), 2, `invariant("holds", lambda: {truth} or `+excuse+")")
	}
}
