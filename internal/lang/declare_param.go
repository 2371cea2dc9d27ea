package lang

import (
	"fmt"
	"math"
	"slices"

	"go.starlark.net/starlark"

	"github.com/orrery/orrery/ir"
)

func (a *call) declareModel() starlark.Value {
	a.claim("model", "")
	m := a.model
	m.Title, m.About = a.text("title"), a.text("about")
	m.Dt, m.Steps, m.Until, m.Warmup = a.number("dt"), a.number("steps"), a.number("until"), a.number("warmup")
	return starlark.None
}

func (a *call) declareInput() starlark.Value {
	in := ir.Input{Name: a.label("name"), Default: a.text("default"), Pos: a.start}
	a.claim("input", in.Name)
	a.model.Inputs = append(a.model.Inputs, in)
	return &input{handle{"input"}, in.Name}
}

func (a *call) declareParam() starlark.Value {
	p := ir.Param{
		Name: a.label("name"), Default: a.literal("default", a.args["default"]), About: a.text("about"),
		Fixed: bool(argument[starlark.Bool](a, "fixed", "True or False")), Pos: a.start,
	}
	a.claim("param", p.Name)
	p.Min, p.Max = a.bound("min", p.Default), a.bound("max", p.Default)
	for _, choice := range a.literals("choices", a.args["choices"]) {
		p.Choices = append(p.Choices, a.like("choices", choice, p.Default))
	}
	a.checkDefault(p)
	if typed, ok := a.opts.Params[p.Name]; ok && p.Fixed && a.fault == nil {
		value, err := p.Parse(typed)
		if err != nil {
			a.fail("", faultf("bad-param", "%v", err).fix("set it to a value that this declaration allows"))
		}
		p.Default = value
	}
	a.model.Params = append(a.model.Params, p)
	if p.Fixed {
		return fromLiteral(p.Default)
	}
	return &symbolic{a.compiler, &ir.Expr{Op: ir.OpParam, Name: p.Name, Pos: a.start}, p.Name}
}

func (a *call) bound(name string, initial ir.Value) *ir.Value {
	if !a.has(name) {
		return nil
	}
	if initial.Type() != ir.IntType && initial.Type() != ir.FloatType {
		a.fail(name, faultf("bad-argument", "only a number can have a %s", name).fix("leave it out, or list the choices"))
	}
	value := a.like(name, a.literal(name, a.args[name]), initial)
	return &value
}

// like converts v to the type of a param's default, if that loses nothing.
func (a *call) like(name string, v, initial ir.Value) ir.Value {
	const exactly = 1 << 53
	fix := "write both in one type"
	switch from, to := v.Type(), initial.Type(); {
	case from == to:
		return v
	case from == ir.IntType && to == ir.FloatType:
		return ir.Float(v.Float())
	case from == ir.FloatType && to == ir.IntType:
		if x := v.Float(); x == math.Trunc(x) && math.Abs(x) <= exactly {
			return ir.Int(int64(x))
		}
		fix = fmt.Sprintf("write the default as %s to make the param a float", ir.Float(initial.Float()))
	}
	a.fail(name, faultf("type-mismatch", "%s has %s, which is not of the type of the default, %s", name, v, initial).fix(fix))
	return v
}

func (a *call) checkDefault(p ir.Param) {
	less := func(x, y ir.Value) bool { return x.Float() < y.Float() || x.Int() < y.Int() }
	refuse := func(why string, args ...any) {
		a.fail("default", faultf("bad-param", "the default of %q, %s, is %s", p.Name, p.Default, fmt.Sprintf(why, args...)).
			fix("change the default, or what the param allows"))
	}
	switch {
	case p.Min != nil && less(p.Default, *p.Min):
		refuse("below its min of %s", *p.Min)
	case p.Max != nil && less(*p.Max, p.Default):
		refuse("above its max of %s", *p.Max)
	case a.has("choices") && !slices.Contains(p.Choices, p.Default):
		refuse("not among its choices")
	}
}
