package lang

import (
	"maps"
	"math"
	"slices"
	"strings"

	"go.starlark.net/starlark"
)

// ruleCalls are the calls that need a running model. The top level may pass
// them around, but not call them.
var ruleCalls = strings.Fields(`within pick_empty raycast link remove distance offset pick sample spawn
	random uniform randint chance normal exponential poisson random_direction now tick emit stop
	wait acquire release setattr`)

// predeclare returns every name that the top level starts with.
func (c *compiler) predeclare() starlark.StringDict {
	all := maps.Clone(starlark.Universe)
	delete(all, "set")
	all["pi"], all["inf"] = starlark.Float(math.Pi), starlark.Float(math.Inf(1))
	all["print"] = starlark.NewBuiltin("print", c.print)
	for _, name := range slices.Concat(calculations, slices.Sorted(maps.Keys(formulas))) {
		all[name] = starlark.NewBuiltin(name, c.calculate)
	}
	for _, name := range []string{"list", "tuple", "sorted", "reversed", "enumerate", "zip", "bytes"} {
		all[name] = starlark.NewBuiltin(name, collectWithinReason)
	}
	for _, name := range ruleCalls {
		all[name] = starlark.NewBuiltin(name, refuseAtTopLevel)
	}
	for _, d := range declarers {
		name, _, _ := strings.Cut(d.signature, "(")
		all[name] = starlark.NewBuiltin(name, func(_ *starlark.Thread, _ *starlark.Builtin, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
			return c.declare(d, args, kwargs)
		})
	}
	return all
}

// collectWithinReason guards a built-in that makes room for a whole range at
// once, which for a long one would crash the process.
func collectWithinReason(thread *starlark.Thread, b *starlark.Builtin, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	const most = 512 << 20 / 16 // an element takes 16 bytes
	fits := func(v starlark.Value) bool { return starlark.Len(v) <= most }
	if len(args) > 0 && !fits(args[0]) && (b.Name() != "zip" || !slices.ContainsFunc(args, fits)) {
		return nil, faultf("limit", "a list of %d values needs more than the limit of 512 MiB of memory", starlark.Len(args[0])).
			fix("loop over the range itself, or make it shorter")
	}
	return starlark.Call(thread, starlark.Universe[b.Name()], args, kwargs)
}

func refuseAtTopLevel(_ *starlark.Thread, b *starlark.Builtin, _ starlark.Tuple, _ []starlark.Tuple) (starlark.Value, error) {
	return nil, faultf("top-level", "%s needs a running model, and the top level runs before there is one", b.Name()).
		fix("call it in a function, and hand that over without calling it: setup(function)")
}

func (c *compiler) print(thread *starlark.Thread, _ *starlark.Builtin, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	c.printing = true
	defer func() { c.printing = false }()
	thread.Print = func(_ *starlark.Thread, line string) {
		if c.opts.Print != nil {
			c.opts.Print(line)
		}
	}
	return starlark.Call(thread, starlark.Universe["print"], args, kwargs)
}

// A declarer is a call that declares part of a model, or describes part of one.
type declarer struct {
	// signature is shown in errors and parsed to bind arguments: those with =
	// are optional, * takes other positional ones and ** other keywords.
	signature string
	run       func(*call) starlark.Value
}

var declarers = []declarer{
	{`model(title, about="", dt=1, steps=None, until=None)`, (*call).declareModel},
	{`param(name, default, min=None, max=None, choices=None, about="", fixed=False)`, (*call).declareParam},
	{`input(name, default=None)`, (*call).declareInput},

	{`grid(w, h=None, wrap=False)`, (*call).declareGrid},
	{`hex_grid(w, h=None, wrap=False)`, (*call).declareGrid},
	{`continuous(w, h, depth=None, wrap=False)`, (*call).declareContinuous},
	{`graph(source, directed=None, **edge_fields)`, (*call).declareGraph},
	{`space(type, edge_fields=None, **options)`, (*call).declareSpace},
	{`lattice(w, h)`, (*call).describeGenerator},
	{`maze(w, h, walls)`, (*call).describeGenerator},
	{`erdos_renyi(n, p)`, (*call).describeGenerator},
	{`watts_strogatz(n, k, p)`, (*call).describeGenerator},
	{`barabasi_albert(n, m)`, (*call).describeGenerator},

	{`cells(name, space, **fields)`, (*call).declareKind},
	{`agents(name, space=None, count=0, source=None, **fields)`, (*call).declareKind},
	{`state(**fields)`, (*call).declareState},
	{`resource(name, capacity=1)`, (*call).declareResource},
	{`u8(default=0)`, (*call).describeNarrow},
	{`i32(default=0)`, (*call).describeNarrow},
	{`f32(default=0.0)`, (*call).describeNarrow},
	{`choice(*names, default=None)`, (*call).describeChoice},
	{`ref(kind)`, (*call).describeRef},
	{`array(n, default)`, (*call).describeArray},
	{`column(input, name, default)`, (*call).describeColumn},

	{`setup(kind=None, fn=None)`, (*call).declareSetup},
	{`rule(kind=None, fn=None, order="sync", when=None, every=1, priority=0, name=None)`, (*call).declareRule},
	{`action(name, fn, args=None, requires=None, key=None)`, (*call).declareAction},
	{`goal(fn, name=None)`, (*call).declareProbe},
	{`metric(name, fn)`, (*call).declareProbe},
	{`invariant(name, fn)`, (*call).declareProbe},
	{`stop_when(fn, name=None)`, (*call).declareProbe},
	{`record(name, kind, fields, every=None, at="end")`, (*call).declareRecord},
	{`show(kind, color=None, size=None, heading=None, palette=None, view=None)`, (*call).declareShow},
}
