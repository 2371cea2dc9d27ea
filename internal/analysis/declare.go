package analysis

import (
	"slices"

	"github.com/orrery/orrery/internal/plan"
	"github.com/orrery/orrery/ir"
)

var axisNames = []string{"x", "y", "z"}

// declare resolves everything that functions can refer to.
func (a *analyzer) declare() {
	m := a.model
	for i := range m.Funcs {
		a.pos = m.Funcs[i].Pos
		define(a, &a.funcs, "function", m.Funcs[i].Name, &m.Funcs[i])
	}
	for i, p := range m.Params {
		a.pos = p.Pos
		define(a, &a.params, "param", p.Name, a.param(i, p))
	}
	for _, input := range m.Inputs {
		a.pos = input.Pos
		define(a, &a.inputs, "input", input.Name, true)
	}
	a.pos = ir.Pos{}
	a.program.Dt = a.constant(m.Dt, plan.Float, "dt", plan.FloatConst(1))
	a.program.Steps = a.constant(m.Steps, plan.Int, "steps", nil)
	a.program.Until = a.constant(m.Until, plan.Float, "until", nil)
	a.program.Warmup = a.constant(m.Warmup, plan.Float, "warmup", nil)

	for i := range m.Spaces {
		a.pos = m.Spaces[i].Pos
		define(a, &a.spaces, "space", m.Spaces[i].Name, a.declareSpace(&m.Spaces[i]))
	}
	world := a.addKind(&plan.Kind{Name: "world", Form: plan.World})
	for i := range m.Kinds {
		a.pos = m.Kinds[i].Pos
		define(a, &a.kinds, "kind", m.Kinds[i].Name, a.declareKind(&m.Kinds[i]))
	}
	a.implyKinds()
	a.declareSystems()
	for _, kind := range a.program.Kinds[1:] {
		a.declareColumns(kind)
	}
	a.declareWorld(world)
}

func (a *analyzer) param(index int, p ir.Param) *value {
	v := a.literal(p.Default)
	switch {
	case p.Fixed:
		return v
	case v.sort == sortNone:
		return a.mismatch("give it a number, a truth value or text", "the param %q takes its type from its default, which is None", p.Name)
	}
	return scalar(&plan.Param{T: v.word.Type(), Index: index})
}

// evalConstant evaluates an expression outside any function.
func (a *analyzer) evalConstant(e *ir.Expr, what string, convert func(*lowerer, *value) *value) *value {
	f := a.newLowerer(what, nil)
	f.constant = true
	defer a.at(e.Pos)()
	before := len(a.problems)
	v := f.eval(e)
	if convert != nil {
		v = convert(f, v)
	}
	if len(a.problems) > before {
		return bad
	}
	if len(f.out) > 0 || v.sort == sortLazy {
		return f.notConstant()
	}
	if v.isBad() && before == 0 {
		return f.notConstant() // such as the maximum of nothing, which only faults
	}
	for _, x := range f.exprs(v) {
		if a.measure(x); !fixedByParams(x, maxNodes) {
			return f.notConstant()
		}
	}
	return v
}

func (f *lowerer) notConstant() *value {
	return f.fail("not-constant", "use numbers, params, arithmetic and maths here, and work out the rest in setup()",
		"%s must be known before the run", f.fn.Name)
}

// constant returns a constant Int or Float, or otherwise if e is nil or wrong.
func (a *analyzer) constant(e *ir.Expr, t plan.Type, what string, otherwise plan.Expr) plan.Expr {
	if e == nil {
		return otherwise
	}
	v := a.evalConstant(e, what, func(f *lowerer, v *value) *value {
		if t == plan.Int {
			return scalar(f.integer(v, what))
		}
		return scalar(f.float(v, what))
	})
	if v.sort == sortBad {
		return otherwise
	}
	return v.word
}

func (a *analyzer) declareSpace(decl *ir.Space) *plan.Space {
	typ, ok := a.registry.Space(decl.Type)
	if !ok {
		var known []string
		for _, t := range a.registry.Spaces() {
			known = append(known, t.Name)
		}
		a.unknown("type of space", decl.Type, known)
		return nil
	}
	space := &plan.Space{Index: len(a.program.Spaces), Decl: decl, Type: typ}
	var given table[bool]
	options := a.optionsOf(typ)
	for _, option := range decl.Options {
		if !slices.Contains(options, option.Name) {
			a.unknown(typ.Name+" option", option.Name, options)
		} else if define(a, &given, "option", option.Name, true) {
			space.Options = append(space.Options, a.option(option.Name, option.Value))
		}
	}
	if typ.Traits != nil {
		space.Traits = typ.Traits(*decl)
	}
	if axes := space.Traits.Axes; axes != 2 && axes != 3 && (axes != 0 || space.Traits.Continuous) {
		a.unsupported("correct the Traits of its plugin", "a %s space claims %d axes, not 2 or 3", typ.Name, axes)
		return nil
	}
	if len(decl.EdgeFields) > 0 && !space.Traits.Edges {
		a.unsupported("use a graph, or leave the edge fields out", "a %s space has no edges to hold fields", typ.Name)
	}
	a.program.Spaces = append(a.program.Spaces, space)
	return space
}

func (a *analyzer) unsupported(fix, format string, args ...any) *value {
	return a.fail("unsupported-query", fix, format, args...)
}

func (a *analyzer) option(name string, e *ir.Expr) plan.Option {
	option := plan.Option{Name: name}
	if a.spend(1); e == nil {
		return option
	}
	defer a.at(e.Pos)()
	items := e.Args
	switch {
	case e.Op == ir.OpInput:
		find(a, &a.inputs, "input", e.Name)
		option.Input = e.Name
		return option
	case e.Op == ir.OpCall && items[0].Op == ir.OpBuiltin && builtins.byName[items[0].Name] == nil:
		option.Call, items = items[0].Name, items[1:]
	case e.Op != ir.OpList && e.Op != ir.OpTuple:
		v := a.evalConstant(e, "an option of a space", func(f *lowerer, v *value) *value {
			if v.present != nil || v.sort > sortText && v.sort != sortVector {
				return f.mismatch("give a number, a truth value, text, an input or a list", "an option of a space cannot be %s", v)
			}
			return v
		})
		for _, part := range v.parts() {
			option.Items = append(option.Items, plan.Option{Value: part})
		}
		option.Value = v.word
		return option
	}
	option.Items = []plan.Option{}
	for _, item := range items {
		option.Items = append(option.Items, a.option("", item))
	}
	for _, named := range e.Named {
		option.Items = append(option.Items, a.option(named.Name, named.Value))
	}
	return option
}

func (a *analyzer) addKind(kind *plan.Kind) *plan.Kind {
	kind.Index = len(a.program.Kinds)
	a.program.Kinds = append(a.program.Kinds, kind)
	a.fields[kind] = &table[*field]{}
	return kind
}

func (a *analyzer) declareKind(decl *ir.Kind) *plan.Kind {
	kind := &plan.Kind{Name: decl.Name, Form: plan.Agents, Decl: decl}
	if decl.Space != "" {
		if kind.Space = find(a, &a.spaces, "space", decl.Space); kind.Space == nil {
			return nil
		}
	}
	if decl.Source != "" {
		find(a, &a.inputs, "input", decl.Source)
	}
	if kind.Space != nil && kind.Space.Traits.Open {
		kind.Space, kind.Open = nil, kind.Space
	}
	switch {
	case decl.Form != ir.Cells:
		kind.Count = a.constant(decl.Count, plan.Int, "the count of "+decl.Name, zero)
	case kind.Space == nil:
		a.mismatch("give them a grid, a graph or a continuous space", "the cells %q need a space", decl.Name)
		return nil
	case kind.Space.Cells != nil:
		a.fail("duplicate-name", "add the fields to "+kind.Space.Cells.Name+", or make a second space",
			"a space has one kind of cells, and this one has %q", kind.Space.Cells.Name)
		return nil
	default:
		kind.Form, kind.Space.Cells = plan.Cells, kind
	}
	return a.addKind(kind)
}

func (a *analyzer) implyKinds() {
	for _, space := range a.program.Spaces {
		if space.Cells == nil && !space.Traits.Open {
			space.Cells = a.addKind(&plan.Kind{Name: space.Decl.Name + ".cells", Form: plan.Cells, Space: space})
		}
		if space.Traits.Edges {
			space.Edges = a.addKind(&plan.Kind{Name: space.Decl.Name + ".edges", Form: plan.Edges, Space: space})
		}
	}
}

func (a *analyzer) declareWorld(world *plan.Kind) {
	for i := range a.model.States {
		state, fields := &a.model.States[i], &table[*field]{}
		a.pos = state.Pos
		if define(a, &a.states, "state", state.Name, fields) {
			a.declareFields(world, fields, state.Name+".", state.Fields)
		}
	}
	for _, r := range a.model.Resources {
		a.pos = r.Pos
		capacity := a.constant(r.Capacity, plan.Int, "the capacity of "+r.Name, one)
		column := addColumn(world, plan.Column{Name: r.Name, Storage: plan.Resource, Default: capacity, Pos: r.Pos})
		define(a, &a.resources, "resource", r.Name, column)
	}
}
