package lang

import (
	"math"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/orrery/orrery/ir"
)

// reread returns the source of m, and what that compiles to.
func reread(t *testing.T, m *ir.Model) (string, *ir.Model) {
	t.Helper()
	source, err := Source(m)
	if err != nil {
		t.Fatal(err)
	}
	return string(source), mustCompile(t, string(source))
}

func checkFixedPoint(t *testing.T, m *ir.Model) {
	t.Helper()
	first, again := reread(t, m)
	second, _ := reread(t, again)
	if first != second {
		t.Fatalf("the source changed from:\n%s\nto:\n%s", first, second)
	}
	if !reflect.DeepEqual(m.Stripped(), again.Stripped()) {
		t.Fatalf("the model changed on its way through:\n%s", first)
	}
}

func TestSourceAndCompileAreAFixedPoint(t *testing.T) {
	for name, source := range examples(t) {
		t.Run(name, func(t *testing.T) { checkFixedPoint(t, mustCompile(t, source)) })
	}
}

func TestSourceReadsAsAPersonWroteIt(t *testing.T) {
	for _, name := range []string{"life.star", "heat.star"} {
		written := examples(t)[name]
		got, _ := reread(t, mustCompile(t, written))
		if want := strings.Replace(written, "(me.alive and around == 2)", "me.alive and around == 2", 1); got != want {
			t.Errorf("%s came back as:\n%s", name, got)
		}
	}
}

func TestSourceHasOnlyTheBracketsThatItNeeds(t *testing.T) {
	for _, text := range []string{
		"a - (b - c)", "a - b - c", "(a + b) * -c", "-a.x", "(-a).x", "(1).x", "not a == b", "(not a) == b", "(a < b) < c",
		"a | b == c", "a if b else c if a else b", "(a if b else c) if a else b", "(lambda: a)()", "a[b, c]", "(a,)",
		"[x for x, y in a if (b if c else a)]",
	} {
		got, _ := reread(t, mustCompile(t, "setup(lambda a, b, c: "+text+")"))
		if !strings.HasSuffix(got, ": "+text+")\n") {
			t.Errorf("%s came back as:\n%s", text, got)
		}
	}
}

// A grower makes random trees, over names chosen to clash with each other.
type grower struct {
	*rand.Rand
	locals []string
}

func oneOf[T any](g grower, choices ...T) T { return choices[g.IntN(len(choices))] }

func several[T any](g grower, least int, grow func() T) (all []T) {
	for range least + g.IntN(3) {
		all = append(all, grow())
	}
	return all
}

func (g grower) leaf() *ir.Expr {
	named := func(op ir.Op, names ...string) *ir.Expr { return &ir.Expr{Op: op, Name: oneOf(g, names...)} }
	return oneOf(g,
		literal(oneOf(g, ir.Value{}, ir.Bool(true), ir.Int(-3), ir.Int(math.MinInt64), ir.Int(g.Int64()), ir.Float(g.NormFloat64()*1e20),
			ir.Float(math.Inf(-1)), ir.Float(math.Pi), ir.Float(5e-324), ir.Text("a\"\\\n\r\x00é\u2028\ufeff")), ir.Pos{}),
		named(ir.OpLocal, g.locals...), named(ir.OpBuiltin, "sqrt", "len", "chance", "plugin"),
		named(ir.OpParam, "a", "len", "two words"), named(ir.OpKind, "a", "for"), named(ir.OpState, "sqrt"), named(ir.OpFunc, "rule"))
}

func (g grower) target() *ir.Expr {
	local := func() *ir.Expr { return &ir.Expr{Op: ir.OpLocal, Name: oneOf(g, g.locals...)} }
	return oneOf(g, local(), &ir.Expr{Op: ir.OpTuple, Args: several(g, 1, local)})
}

func (g grower) expr(depth int) *ir.Expr {
	if depth == 0 || g.IntN(5) == 0 {
		return g.leaf()
	}
	sub := func() *ir.Expr { return g.expr(depth - 1) }
	switch g.IntN(11) {
	case 0:
		e := &ir.Expr{Op: ir.OpUnary, Name: oneOf(g, "-", "+", "~", "not"), Args: []*ir.Expr{sub()}}
		if e.Name == "-" && e.Args[0].Op == ir.OpLiteral { // Compile would fold it
			return e.Args[0]
		}
		return e
	case 1:
		return &ir.Expr{Op: ir.OpCond, Args: []*ir.Expr{sub(), sub(), sub()}}
	case 2:
		return &ir.Expr{Op: ir.OpAttr, Name: oneOf(g, "x", "e5", "in", "a b"), Args: []*ir.Expr{sub()}}
	case 3:
		return &ir.Expr{Op: oneOf(g, ir.OpIndex, ir.OpDict), Args: []*ir.Expr{sub(), sub()}}
	case 4:
		return &ir.Expr{Op: ir.OpCall, Args: several(g, 1, sub), Named: []ir.Named{{Name: oneOf(g, "key", "if"), Value: sub()}}[:g.IntN(2)]}
	case 5:
		return &ir.Expr{Op: oneOf(g, ir.OpList, ir.OpTuple), Args: several(g, 0, sub)}
	case 6:
		more := several(g, 0, func() ir.Clause { return ir.Clause{Target: oneOf(g, nil, g.target()), Value: sub()} })
		return &ir.Expr{Op: ir.OpEach, Args: []*ir.Expr{sub()}, Clauses: append([]ir.Clause{{Target: g.target(), Value: sub()}}, more...)}
	case 7:
		return &ir.Expr{Op: ir.OpLambda, Args: []*ir.Expr{sub()}, Named: []ir.Named{{Name: oneOf(g, "len", "rule", "pi"), Value: oneOf(g, nil, sub())}}[:g.IntN(2)]}
	}
	operators := append(strings.Fields("+ - * / // % & | ^ << >> == != < <= > >= and or in"), "not in")
	return &ir.Expr{Op: ir.OpBinary, Name: oneOf(g, operators...), Args: []*ir.Expr{sub(), sub()}}
}

func (g grower) block(depth int, inLoop bool) []*ir.Stmt {
	return several(g, 1, func() *ir.Stmt {
		switch choice := g.IntN(5 + 3*min(depth, 1)); choice {
		case 0:
			return &ir.Stmt{Do: ir.DoAssign, Target: g.target(), Value: g.expr(4)}
		case 1:
			field := &ir.Expr{Op: ir.OpAttr, Name: "x", Args: []*ir.Expr{g.expr(1)}}
			return &ir.Stmt{Do: ir.DoAssign, Target: field, Operator: oneOf(g, "", "+", "//", "<<"), Value: g.expr(2)}
		case 2:
			return &ir.Stmt{Do: ir.DoEval, Value: g.expr(3)}
		case 3:
			return &ir.Stmt{Do: ir.DoReturn, Value: oneOf(g, nil, g.expr(3))}
		case 4:
			if inLoop {
				return &ir.Stmt{Do: oneOf(g, ir.DoBreak, ir.DoContinue)}
			}
			return &ir.Stmt{Do: ir.DoPass}
		case 5:
			return &ir.Stmt{Do: ir.DoIf, Value: g.expr(2), Body: g.block(depth-1, inLoop), Else: oneOf(g, nil, g.block(depth-1, inLoop))}
		case 6:
			return &ir.Stmt{Do: ir.DoFor, Target: g.target(), Value: g.expr(2), Body: g.block(depth-1, true)}
		}
		return &ir.Stmt{Do: ir.DoWhile, Value: g.expr(2), Body: g.block(depth-1, true)}
	})
}

func (g grower) model() *ir.Model {
	fn := ir.Func{Name: "rule", Origin: oneOf(g, "", "a", "chance"), Doc: oneOf(g, "", "One.\n\nTwo.", `Say """, \ or "`), Body: g.block(2, false)}
	for _, name := range g.locals {
		fn.Params = append(fn.Params, ir.Named{Name: name})
	}
	return &ir.Model{
		Params: []ir.Param{{Name: "a", Default: ir.Int(1)}, {Name: "len", Default: ir.Bool(true)}, {Name: "two words", Default: ir.Text("")}},
		Kinds:  []ir.Kind{{Name: "a", Form: ir.Agents}, {Name: "for", Form: ir.Agents}},
		States: []ir.State{{Name: "sqrt", Fields: []ir.Field{{Name: "not", Default: literal(ir.Int(0), ir.Pos{})}}}},
		Funcs:  []ir.Func{fn},
		Rules:  []ir.Rule{{Name: oneOf(g, "rule", "a", "a rule"), Func: "rule", Order: ir.Sync}},
	}
}

func TestRandomTreesSurviveTheirSource(t *testing.T) {
	for seed := range uint64(400) {
		locals := []string{"me", "a", "sqrt", "inf", "None", "rule", "getattr"}
		checkFixedPoint(t, grower{rand.New(rand.NewPCG(seed, 0)), locals[:1+int(seed)%len(locals)]}.model())
	}
}

func TestLocalsThatSourceCannotNameAreRenamed(t *testing.T) {
	for seed := range uint64(50) {
		_, renamed := reread(t, grower{rand.New(rand.NewPCG(seed, 0)), []string{"my local", "def", "plugin"}}.model())
		_, plain := reread(t, grower{rand.New(rand.NewPCG(seed, 0)), []string{"my_local", "def_", renamed.Funcs[0].Params[2].Name}}.model())
		if !reflect.DeepEqual(renamed.Stripped(), plain.Stripped()) {
			t.Fatalf("seed %d: renaming changed more than names", seed)
		}
	}
}

func TestSourceRefusesWhatTheLanguageCannotSay(t *testing.T) {
	binary := func(op string, x *ir.Expr) *ir.Expr {
		return &ir.Expr{Op: ir.OpBinary, Name: op, Args: []*ir.Expr{x, literal(ir.Int(1e9), ir.Pos{})}}
	}
	params := []ir.Param{{Name: "p", Default: ir.Int(1)}}
	for says, m := range map[string]*ir.Model{
		"value of param":     {Params: params, Steps: binary("<", &ir.Expr{Op: ir.OpParam, Name: "p"})},
		"must be a constant": {Steps: binary("*", literal(ir.Text("x"), ir.Pos{}))},
		"does not declare":   {Setups: []ir.Setup{{Func: "missing"}}},
		`called "count"`:     {Kinds: []ir.Kind{{Name: "k", Form: ir.Agents, Fields: []ir.Field{{Name: "count"}}}}},
		"unknown op":         {Steps: &ir.Expr{Op: "what"}},
	} {
		if _, err := Source(m); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("got %v, want %q", err, says)
		}
	}
}
