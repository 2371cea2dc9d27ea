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
	doc       string
}

var declarers = []declarer{
	{
		`model(title, about="", dt=1, steps=None, until=None, warmup=None)`, (*call).declareModel,
		"Names the model, and says how long a tick and a run last: a number of steps, or until a time. Means over time count from the time warmup.",
	},
	{
		`param(name, default, min=None, max=None, choices=None, about="", fixed=False)`, (*call).declareParam,
		"A value that a run can change, with the type of its default. Only a fixed one can be tested at the top level.",
	},
	{
		`input(name, default=None)`, (*call).declareInput,
		"A file that comes with the run: a pattern, map, raster, graph, table or mesh.",
	},

	{
		`grid(w, h=None, wrap=False)`, (*call).declareGrid,
		"A space of square sites, sized by numbers or by an input. With wrap, opposite edges meet.",
	},
	{
		`hex_grid(w, h=None, wrap=False)`, (*call).declareGrid,
		"A space of hexagonal sites.",
	},
	{
		`continuous(w, h, depth=None, wrap=False)`, (*call).declareContinuous,
		"A space of points from 0 up to each size. A depth makes it 3D.",
	},
	{
		`graph(source, directed=None, **edge_fields)`, (*call).declareGraph,
		"A space of nodes and edges, from an input, a generator or a list of (from, to, weight). Other keywords are fields of each edge.",
	},
	{
		`space(type, edge_fields=None, **options)`, (*call).declareSpace,
		"Any space by the name of its type, including one from a plugin.",
	},
	{
		`lattice(w, h)`, (*call).describeGenerator,
		"For a graph: h rows of w nodes, each joined to the next in its row and to the one below.",
	},
	{
		`maze(w, h, walls)`, (*call).describeGenerator,
		"For a graph: a lattice with the share walls of its edges taken out. It stays connected.",
	},
	{
		`erdos_renyi(n, p)`, (*call).describeGenerator,
		"For a graph: n nodes, each pair joined with chance p.",
	},
	{
		`watts_strogatz(n, k, p)`, (*call).describeGenerator,
		"For a graph: a ring in which each node joins its k nearest, and each edge gets a random far end with chance p.",
	},
	{
		`barabasi_albert(n, m)`, (*call).describeGenerator,
		"For a graph: n nodes, each joining m earlier ones, picked in proportion to their degree.",
	},

	{
		`physics(gravity=9.81, sleep=True, colliders=None, terrain=None, meshes=None, zones=None, world=None, **options)`, (*call).declarePhysics,
		"A 3D space with y up, in which bodies fall and collide.",
	},
	{
		`box(pos, size, rot=None, friction=0.5, restitution=0)`, (*call).describeShape,
		"For the colliders of physics: a fixed box, by its centre and half extents.",
	},
	{
		`sphere(pos, radius, friction=0.5, restitution=0)`, (*call).describeShape,
		"For the colliders of physics: a fixed ball.",
	},
	{
		`heightfield(heights, cell=1, scale=1, friction=0.5, restitution=0)`, (*call).describeShape,
		"For the terrain of physics: a raster input or rows of heights, centred on the origin.",
	},
	{
		`mesh(input, pos=None, rot=None, scale=1, friction=0.5, restitution=0)`, (*call).describeShape,
		"For the meshes of physics: the fixed triangles of an input.",
	},
	{
		`zone(name, low, high)`, (*call).describeShape,
		"For the zones of physics: a named box, by its corners.",
	},

	{
		`cells(name, space, **fields)`, (*call).declareKind,
		"A kind with one entity for each site of a space. Other keywords are fields, with the types of their defaults.",
	},
	{
		`agents(name, space=None, count=0, source=None, **fields)`, (*call).declareKind,
		"A kind whose entities move, are born and die. Other keywords are fields, with the types of their defaults.",
	},
	{
		`bodies(name, space, count=0, source=None, **fields)`, (*call).declareKind,
		"A kind of rigid bodies in a physics space. Other keywords are fields, or the defaults of those that every body has.",
	},
	{
		`state(**fields)`, (*call).declareState,
		"Variables of the whole model, one for each keyword.",
	},
	{
		`resource(name, capacity=1)`, (*call).declareResource,
		"Something that processes queue for. As a field, each entity has its own.",
	},
	{
		`u8(default=0)`, (*call).describeNarrow,
		"A field that holds an integer from 0 to 255.",
	},
	{
		`i32(default=0)`, (*call).describeNarrow,
		"A field that holds a 32-bit integer.",
	},
	{
		`f32(default=0.0)`, (*call).describeNarrow,
		"A field that holds a 32-bit float.",
	},
	{
		`choice(*names, default=None)`, (*call).describeChoice,
		"A field that holds one of these names. It starts as the first, or as default.",
	},
	{
		`ref(kind)`, (*call).describeRef,
		"A field that holds an entity of the kind with this name, or None.",
	},
	{
		`array(n, default)`, (*call).describeArray,
		"A field that holds n values of one type.",
	},
	{
		`column(input, name, default)`, (*call).describeColumn,
		`A field filled from an input: a column of a table, or the "value" of a raster, pattern or map.`,
	},

	{
		`setup(kind=None, fn=None)`, (*call).declareSetup,
		"Runs fn before the first step: for each entity of a kind, or with no kind, once.",
	},
	{
		`rule(kind=None, fn=None, order="sync", when=None, every=1, priority=0, name=None)`, (*call).declareRule,
		`Runs fn at each tick, for each entity that passes when. In "sync" order all act at once, and write only to themselves; in "random" or "fixed" order they take turns.`,
	},
	{
		`on_contact(kind, fn, of=None)`, (*call).declareHandler,
		"Runs fn(me, other, point, normal, speed) as an event when a body begins to touch something.",
	},
	{
		`on(signal, kind, fn, of=None)`, (*call).declareHandler,
		"Runs fn as an event when a system raises a signal for one of a kind, including a plugin's.",
	},
	{
		`action(name, fn, args=None, requires=None, key=None)`, (*call).declareAction,
		"An input from outside the run. args gives the choices of each argument, and key names a key of the keyboard.",
	},
	{
		`goal(fn, name=None)`, (*call).declareProbe,
		"A test of the state that a search of the actions looks for.",
	},
	{
		`metric(name, fn, over=None)`, (*call).declareProbe,
		`A number to record and plot. fn can neither write nor draw random numbers. With over="time" it is the time-weighted mean of fn.`,
	},
	{
		`invariant(name, fn)`, (*call).declareProbe,
		"A test made after set-up and after each step. If it is false, the run fails.",
	},
	{
		`stop_when(fn, name=None)`, (*call).declareProbe,
		"Ends the run as soon as fn is true.",
	},
	{
		`record(name, kind, fields, every=None, at="end")`, (*call).declareRecord,
		`A table of these fields of a kind: at intervals of time, at the "end", or at each one's "removal".`,
	},
	{
		`show(kind, color=None, size=None, heading=None, palette=None, view=None)`, (*call).declareShow,
		"How to draw a kind. color, size and heading take the name of a field, a constant or a function.",
	},
}
