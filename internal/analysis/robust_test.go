package analysis_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/orrery/orrery/internal/analysis"
	"github.com/orrery/orrery/ir"
)

// nodes lists every addressable value of type T in a model.
func nodes[T any](v reflect.Value) (found []*T) {
	if v.CanAddr() && v.CanInterface() {
		if node, ok := v.Addr().Interface().(*T); ok {
			found = append(found, node)
		}
	}
	switch v.Kind() {
	case reflect.Pointer:
		if !v.IsNil() {
			found = append(found, nodes[T](v.Elem())...)
		}
	case reflect.Slice:
		for i := range v.Len() {
			found = append(found, nodes[T](v.Index(i))...)
		}
	case reflect.Struct:
		for i := range v.NumField() {
			found = append(found, nodes[T](v.Field(i))...)
		}
	}
	return found
}

// Swapping the parts of working models reaches mistakes that nobody would think
// of writing. Each must give a sound plan or a proper error.
func TestAScrambledModelIsRefusedOrLoweredSoundly(t *testing.T) {
	const rounds = 100
	scripts := read(t, "m*/*.star")
	luck := rand.New(rand.NewPCG(1, 2))
	calls := analysis.Builtins()
	accepted := 0
	for _, name := range slices.Sorted(maps.Keys(scripts)) {
		if strings.Contains(scripts[name], "### unbounded-loop") {
			continue // its parts share a prelude
		}
		for script := range strings.SplitSeq(scripts[name], "# ---\n") {
			source, _ := instrument(script)
			model := compile(t, source)
			exprs, names := nodes[*ir.Expr](reflect.ValueOf(model)), nodes[string](reflect.ValueOf(model))
			exprs = slices.DeleteFunc(exprs, func(e **ir.Expr) bool { return *e == nil })
			for range rounds {
				at, word := exprs[luck.IntN(len(exprs))], names[luck.IntN(len(names))]
				expr, text := *at, *word
				switch luck.IntN(6) {
				case 0:
					*word = *names[luck.IntN(len(names))]
				case 1, 2:
					*at = &ir.Expr{Op: ir.OpCall, Args: []*ir.Expr{{Op: ir.OpBuiltin, Name: calls[luck.IntN(len(calls))].Name}, expr}}
				default:
					*at = *exprs[luck.IntN(len(exprs))]
				}
				program, diagnostics := analysis.Analyze(model, registry)
				if slices.ContainsFunc(diagnostics, func(d ir.Diagnostic) bool { return d.Code == "internal" || d.Fix == "" }) {
					t.Fatalf("in %s: %v", name, diagnostics)
				}
				if program != nil {
					accepted++
					verify(t, program)
				}
				*at, *word = expr, text
			}
		}
	}
	if accepted < rounds {
		t.Errorf("only %d scrambled models were accepted, so the plans went untested", accepted)
	}
}

func TestBrokenIRIsRefusedWithACode(t *testing.T) {
	cycle := &ir.Expr{Op: ir.OpUnary, Name: "-"}
	cycle.Args = []*ir.Expr{cycle}
	calling := func(body ...*ir.Stmt) *ir.Model {
		return &ir.Model{Funcs: []ir.Func{{Name: "f", Body: body}}, Setups: []ir.Setup{{Func: "f"}}}
	}
	for i, c := range []struct {
		code  string
		model *ir.Model
	}{
		{"invalid-ir", nil},
		{"invalid-ir", &ir.Model{Dt: cycle}},
		{"invalid-ir", calling(nil)},
		{"invalid-ir", calling(&ir.Stmt{Do: ir.DoBreak})},
		{"unknown-name", calling(&ir.Stmt{Do: ir.DoEval, Value: &ir.Expr{Op: ir.OpKind, Name: "gone"}})},
		{"unknown-name", &ir.Model{Setups: []ir.Setup{{Func: "gone"}}}},
		{"unknown-name", &ir.Model{Spaces: []ir.Space{{Name: "s", Type: "gird"}}, Kinds: []ir.Kind{{Name: "k", Form: ir.Cells, Space: "s"}}}},
		{"duplicate-name", &ir.Model{Kinds: []ir.Kind{{Name: "k", Form: ir.Agents}, {Name: "k", Form: ir.Agents}}}},
		{"not-constant", &ir.Model{Dt: &ir.Expr{Op: ir.OpCall, Args: []*ir.Expr{{Op: ir.OpBuiltin, Name: "max"}, {Op: ir.OpList}}}}},
		{"not-constant", &ir.Model{Dt: &ir.Expr{Op: ir.OpCall, Args: []*ir.Expr{{Op: ir.OpBuiltin, Name: "now"}}}}},
	} {
		if program, diagnostics := analysis.Analyze(c.model, registry); program != nil || len(diagnostics) != 1 || diagnostics[0].Code != c.code {
			t.Errorf("case %d: want one %s, got %v", i, c.code, diagnostics)
		}
	}
}

func TestAModelThatBlowsUpWhenInlinedIsRefused(t *testing.T) {
	for name, layer := range map[string]string{
		"calls":  "return f%d(x) + f%[1]d(x + 1)",
		"tuples": "return f%d((x, x))",
	} {
		source := "world = state(n = 0)\ndef f0(x):\n    return world.n\n"
		for i := range 60 {
			source += fmt.Sprintf("def f%d(x):\n    %s\n", i+1, fmt.Sprintf(layer, i))
		}
		_, diagnostics := analysis.Analyze(compile(t, source+"metric('m', lambda: f60(world.n))\n"), registry)
		if len(diagnostics) != 1 || diagnostics[0].Code != "too-big" {
			t.Errorf("%s: got %v", name, diagnostics)
		}
	}
}
