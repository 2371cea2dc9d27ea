package lang

import (
	"cmp"
	"strconv"

	"go.starlark.net/starlark"

	"github.com/orrery/orrery/ir"
)

// A handover is a function that a declaration needs. It is lowered once the top
// level has ended, when the variables that it reads have their last values.
type handover struct {
	role  role
	fn    *starlark.Function
	store func(name string)
}

// A role is a place in the model that holds a function.
type role struct {
	call  string // the declaration
	index int    // among those of its call
	arg   string
}

// lambdaName is what a lambda in this role is called, if no variable names it.
func (r role) lambdaName() string {
	name := r.call + "_" + strconv.Itoa(r.index+1)
	if r.arg != "fn" {
		name += "_" + r.arg
	}
	return name
}

// handOver takes the function in the argument name, if there is one.
func (a *call) handOver(name string, index int, store func(string)) *starlark.Function {
	fn, ok := a.args[name].(*starlark.Function)
	switch {
	case ok:
		a.handovers = append(a.handovers, handover{role{a.name, index, name}, fn, store})
	case a.has(name):
		a.fail(name, faultf("bad-argument", "%s needs a function here, and got %s", a.name, describe(a.args[name])).
			fix("give the name of a function without calling it, or write lambda: before an expression"))
	case name == "fn":
		a.fail("", faultf("bad-argument", "%s needs a function", a.name).
			fix("write "+a.name+"(kind, function), with the function's name and no brackets after it"))
	}
	return fn
}

// optionalKind reads the start of both setup(kind, fn) and setup(fn).
func (a *call) optionalKind() string {
	if _, isKind := a.args["kind"].(*kind); !isKind && a.has("kind") && !a.has("fn") {
		a.args["fn"], a.places["fn"] = a.args["kind"], a.place("kind")
		return ""
	}
	return a.kind("kind")
}

func (a *call) declareSetup() starlark.Value {
	m, i := a.model, len(a.model.Setups)
	m.Setups = append(m.Setups, ir.Setup{Kind: a.optionalKind(), Pos: a.start})
	a.handOver("fn", i, func(name string) { m.Setups[i].Func = name })
	return starlark.None
}

func (a *call) declareRule() starlark.Value {
	m, i := a.model, len(a.model.Rules)
	r := ir.Rule{Kind: a.optionalKind(), Name: a.label("name"), Every: a.number("every"), Pos: a.start}
	r.Order = cmp.Or(ir.Order(a.oneOf("order", string(ir.Sync), string(ir.Random), string(ir.Fixed))), ir.Sync)
	if a.has("priority") {
		var err error
		if argument[starlark.Int](a, "priority", "an integer"); a.fault == nil {
			r.Priority, err = starlark.AsInt32(a.args["priority"])
		}
		if err != nil {
			a.misuse("priority", "priority of rule must fit in 32 bits")
		}
	}
	if fn := a.handOver("fn", i, func(name string) { m.Rules[i].Func = name }); fn != nil {
		r.Name = cmp.Or(r.Name, fn.Name())
	}
	a.handOver("when", i, func(name string) { m.Rules[i].When = name })
	m.Rules = append(m.Rules, r)
	return starlark.None
}

func (a *call) declareAction() starlark.Value {
	m, i := a.model, len(a.model.Actions)
	action := ir.Action{Name: a.label("name"), Key: a.text("key"), Pos: a.start}
	a.claim("action", action.Name)
	if table := argument[*starlark.Dict](a, "args", "a table of names and their choices"); table != nil {
		for _, item := range table.Items() {
			name, ok := item[0].(starlark.String)
			if !ok {
				a.reject("args", item[0], "keyed by text")
			}
			arg := ir.Arg{Name: string(name), Choices: a.literals("args", item[1])}
			if len(arg.Choices) == 0 {
				a.misuse("args", "the argument %q has no choices", arg.Name)
			}
			action.Args = append(action.Args, arg)
		}
	}
	m.Actions = append(m.Actions, action)
	a.handOver("fn", i, func(name string) { m.Actions[i].Func = name })
	a.handOver("requires", i, func(name string) { m.Actions[i].Requires = name })
	return starlark.None
}

// probeCalls are the declarations that make a probe.
var probeCalls = []string{"goal", "metric", "invariant", "stop_when"}

func probesOf(m *ir.Model, call string) *[]ir.Probe {
	return map[string]*[]ir.Probe{"goal": &m.Goals, "metric": &m.Metrics, "invariant": &m.Invariants, "stop_when": &m.Stops}[call]
}

func (a *call) declareProbe() starlark.Value {
	list := probesOf(a.model, a.name)
	i, probe := len(*list), ir.Probe{Name: a.label("name"), Over: a.oneOf("over", ir.OverTime), Pos: a.start}
	if probe.Name != "" {
		a.claim(a.name, probe.Name)
	}
	*list = append(*list, probe)
	a.handOver("fn", i, func(name string) { (*list)[i].Func = name })
	return starlark.None
}

func (a *call) declareRecord() starlark.Value {
	r := ir.Record{
		Name: a.label("name"), Kind: a.kind("kind"), Fields: a.oneOrMore("fields"),
		Every: a.number("every"), At: a.oneOf("at", "end", "removal"), Pos: a.start,
	}
	a.claim("record", r.Name)
	if len(r.Fields) == 0 {
		a.misuse("fields", "a record needs at least one field")
	}
	if r.Every != nil && r.At != "" {
		a.fail("at", faultf("bad-argument", "a record is taken either at intervals or at one moment").fix("leave out every or at"))
	}
	a.model.Records = append(a.model.Records, r)
	return starlark.None
}

// oneOrMore reads a list of text, or one piece.
func (a *call) oneOrMore(name string) []string {
	if text, ok := a.args[name].(starlark.String); ok {
		return []string{string(text)}
	}
	return a.texts(name, a.args[name])
}

// looks are the arguments of show that may be functions.
var looks = []string{"color", "size", "heading"}

func lookOf(s *ir.Show, name string) **ir.Expr {
	return map[string]**ir.Expr{"color": &s.Color, "size": &s.Size, "heading": &s.Heading}[name]
}

func (a *call) declareShow() starlark.Value {
	show := ir.Show{Kind: a.kind("kind"), View: a.text("view"), Palette: a.oneOrMore("palette"), Pos: a.start}
	for _, name := range looks {
		if _, ok := a.args[name].(*starlark.Function); !ok {
			*lookOf(&show, name) = a.expr(name)
			continue
		}
		e := &ir.Expr{Op: ir.OpFunc, Pos: a.place(name)}
		*lookOf(&show, name) = e
		a.handOver(name, len(a.model.Shows), func(name string) { e.Name = name })
	}
	a.model.Shows = append(a.model.Shows, show)
	return starlark.None
}
