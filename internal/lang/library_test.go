package lang

import (
	"maps"
	"math"
	"testing"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"
)

// The library is also plain Starlark. With the vectors and the agent below,
// Starlark itself can run it, with no help from our compiler or engine.

type vector struct {
	handle
	parts [3]float64
}

func vectorOf(parts ...float64) (v vector) {
	copy(v.parts[:], parts)
	return v
}

func (v vector) plus(w vector, times float64) vector {
	for i := range v.parts {
		v.parts[i] += float64(w.parts[i] * times)
	}
	return v
}

func (v vector) dot(w vector) float64 {
	return v.parts[0]*w.parts[0] + v.parts[1]*w.parts[1] + v.parts[2]*w.parts[2]
}

func (v vector) Binary(op syntax.Token, other starlark.Value, _ starlark.Side) (starlark.Value, error) {
	if factor, ok := starlark.AsFloat(other); ok && op == syntax.STAR {
		return vector{}.plus(v, factor), nil
	}
	return v.plus(other.(vector), map[syntax.Token]float64{syntax.PLUS: 1, syntax.MINUS: -1}[op]), nil
}

// A syncAgent does not see its own move, as in a sync rule.
type syncAgent struct {
	handle
	fields starlark.StringDict
}

func (a *syncAgent) AttrNames() []string                      { return a.fields.Keys() }
func (a *syncAgent) Attr(name string) (starlark.Value, error) { return a.fields[name], nil }
func (a *syncAgent) SetField(name string, v starlark.Value) error {
	a.fields[name] = v
	return nil
}

func builtin(f func(args starlark.Tuple) starlark.Value) starlark.Value {
	return starlark.NewBuiltin("", func(_ *starlark.Thread, _ *starlark.Builtin, args starlark.Tuple, _ []starlark.Tuple) (starlark.Value, error) {
		return f(args), nil
	})
}

func movementInStarlark(t *testing.T) starlark.StringDict {
	t.Helper()
	length := func(v vector) float64 { return math.Sqrt(v.dot(v)) }
	number := func(v starlark.Value) float64 { x, _ := starlark.AsFloat(v); return x }
	names := starlark.StringDict{
		"vec": builtin(func(a starlark.Tuple) starlark.Value {
			return vectorOf(number(a[0]), number(a[1]), number(append(a[:len(a):len(a)], starlark.Float(0))[2]))
		}),
		"dot":    builtin(func(a starlark.Tuple) starlark.Value { return starlark.Float(a[0].(vector).dot(a[1].(vector))) }),
		"length": builtin(func(a starlark.Tuple) starlark.Value { return starlark.Float(length(a[0].(vector))) }),
		"unit":   builtin(func(a starlark.Tuple) starlark.Value { return vector{}.plus(a[0].(vector), 1/length(a[0].(vector))) }),
		"offset": builtin(func(a starlark.Tuple) starlark.Value {
			return a[1].(vector).plus(a[0].(*syncAgent).fields["pos"].(vector), -1)
		}),
		"clamp": builtin(func(a starlark.Tuple) starlark.Value {
			return starlark.Float(min(max(number(a[0]), number(a[1])), number(a[2])))
		}),
	}
	text, _ := libraries.ReadFile("library/movement.star")
	globals, err := starlark.ExecFileOptions(dialect, &starlark.Thread{}, "movement.star", text, names)
	if err != nil {
		t.Fatal(err)
	}
	maps.Copy(names, globals)
	return names
}

func TestMovementAgreesWithSumsDoneByHand(t *testing.T) {
	names := movementInStarlark(t)
	for _, c := range []struct {
		call, field string
		want        vector
	}{
		{"clear_forces(me)", "force", vectorOf(0, 0)},
		{"gravity(me, vec(0, 0, -10), mass = 2)", "force", vectorOf(2, 0, -20)},
		{"drag(me, 0.5)", "force", vectorOf(0.5, 2)},
		{"seek(me, vec(11, 5), 10)", "force", vectorOf(8, 8)},
		{"flee(me, vec(11, 5), 10)", "force", vectorOf(-4, -8)},
		{"spring_to(me, vec(8, 6), 2, rest = 1, damping = 0.5)", "force", vectorOf(2, 10)},
		{"spring_to(me, vec(8, 6), 2, rest = 1, damping = 0.5, anchor_vel = vec(7, -4))", "force", vectorOf(2, 8)},
		{"clamp_speed(me, 2.5)", "vel", vectorOf(1.5, -2)},
		{"clamp_speed(me, 6)", "vel", vectorOf(3, -4)},
		{"integrate(me, dt = 0.5, mass = 2)", "moved", vectorOf(9.75, -1)},
		{"integrate(me, move = False)", "vel", vectorOf(5, -4)},
		{"bounce_bounds(me, vec(10, 10))", "moved", vectorOf(9, 3)},
		{"bounce_bounds(me, vec(20, 10, 5), restitution = 0.5, axes = XYZ)", "vel", vectorOf(3, 2)},
		{"wrap_bounds(me, vec(10, 10, 5), axes = XYZ)", "moved", vectorOf(1, 7)},
		{"bounce_bounds(me, vec(11, 10))", "moved", vectorOf(math.Nextafter(11, 0), 3)},
	} {
		me := &syncAgent{fields: starlark.StringDict{"pos": vectorOf(8, 1), "vel": vectorOf(3, -4), "force": vectorOf(2, 0)}}
		me.fields["move_to"] = builtin(func(a starlark.Tuple) starlark.Value { me.fields["moved"] = a[0]; return starlark.None })
		names["me"] = me
		if _, err := starlark.EvalOptions(dialect, &starlark.Thread{}, "call", c.call, names); err != nil {
			t.Fatal(err)
		}
		got := me.fields[c.field].(vector)
		if miss := got.plus(c.want, -1); miss.dot(miss) > 1e-24 || c.field == "moved" && got.parts[0] >= 11 {
			t.Errorf("%s: %s is %v, want %v", c.call, c.field, got.parts, c.want.parts)
		}
	}
}
