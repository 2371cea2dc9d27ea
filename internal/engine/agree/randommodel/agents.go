package randommodel

import (
	"fmt"
	"strings"
)

// agentPrelude takes the capacity of the pool, and the counts of ants and bees.
const agentPrelude = `gate = resource("gate", 1)
pool = resource("pool", %d)
world = state(count = 1, level = 0.5, fuel = 150, first_ant = ref("ants"), first_bee = ref("bees"))
board = cells("board", land, grass = 0, last_ant = ref("ants"), last_bee = ref("bees"), stall = resource("stall", 1))
ants = agents("ants", land, count = %d, food = 0, mass = 1.0, radius = 0.3,
    mate = ref("ants"), rival = ref("bees"), home = ref("board"), desk = resource("desk", 1))
bees = agents("bees", land, count = %d, food = i32(2), mass = f32(), radius = 0.7,
    mate = ref("bees"), rival = ref("ants"), home = ref("board"), desk = resource("desk", 2))
def food(a):
    return -1 if a == None else a.food + a.id
def grass(c):
    return c.grass + c.id if c else -1
def toll(e):
    return -1 if e == None else e.toll + e.to.id
def reach(hit):
    return hit.distance + hit.normal.x + hit.entity.id if hit else -1.0
def struck(hit):
    return hit.entity if hit else None
def note(n):
    world.count = (world.count * 31 + n) %% 1000003
def use(r, time):
    acquire(r)
    left = wait(time)
    release(r)
    return int(left * 8)
def sow(me):
    me.grass = randint(0, 9)
def hatch(me):
    me.food = randint(0, 9)
def spread(me):
    me.move_to(pick_empty(ants) or me.cell)
setup(board, sow)
setup(ants, hatch)
setup(bees, hatch)
`

// crowd is more agents than one thread takes alone.
const crowd = 600

func (w *writer) agents() string {
	w.grammar = agentGrammar
	ants, bees, area := w.below(14), w.below(8), oneOf(w, size{1, 2}, size{3, 2}, size{5, 4}, size{8, 8}, size{12, 10})
	s := scope{loops: 2}
	if w.oneIn(6) {
		ants, bees, area, s.loops = crowd+w.below(crowd), oneOf(w, 9, crowd), oneOf(w, size{24, 20}, size{41, 36}), 1
	}
	fmt.Fprintf(w, "model(\"Agents\", dt = %s)\nMOST = %d\n", oneOf(w, "1", "1", "0.5", "2"), ants+12)
	if s = oneOf(w, w.onGrid, w.onGrid, w.inContinuum, w.onGraph)(s, area); w.oneIn(6) {
		s = s.allow("risky")
	}
	fmt.Fprintf(w, agentPrelude, 1+w.below(3), ants, bees)
	if ants > 0 {
		s = s.with("antCount", fmt.Sprint(ants))
	}
	if bees > 0 {
		s = s.with("beeCount", fmt.Sprint(bees))
	}
	if w.oneIn(2) {
		w.WriteString("setup(ants, spread)\n")
	}
	ticks, events := true, true
	switch w.below(4) {
	case 0:
		ticks = false
	case 1:
		events = false
	}
	if events {
		s = w.events(s)
	}
	for i := 1 + w.below(3); ticks && i > 0; i-- {
		w.agentRule(s, oneOf(w, "ants", "ants", "bees", "board"))
	}
	if ticks && s.meets("lattice") {
		w.census(s)
	}
	if ticks && w.oneIn(3) {
		s.loops = 1
		w.line(actor(s, "").allow("draws free whole"), 2, "def govern():\n    {turn}\nrule(govern)")
	}
	s.loops = 1
	w.line(s.with("ant", "a"), 2, `metric("ants", lambda: sum([{float} + {int} for a in ants]))`)
	w.line(s.allow("whole"), 3, `metric("other", lambda: {int})`)
	return w.String()
}

// directions declares heading, and spot: a point of the space, often on the edge of a square.
func (w *writer) directions(area size, depth int) {
	along, at := "", ""
	if depth > 0 {
		along, at = ", n % 2 * 0.5", fmt.Sprintf(", n %% %d / 2", 2*depth)
	}
	fmt.Fprintf(w, "def heading(n):\n    return vec(n %% 5 - 2, n %% 3 - 0.75 * (n %% 4)%s)\n", along)
	fmt.Fprintf(w, "def spot(n):\n    return vec(n * 7 %% %d / 4, n * 3 %% %d / 2%s)\n", 4*area.w, 2*area.h, at)
}

func (w *writer) onGrid(s scope, area size) scope {
	grid := oneOf(w, "grid", "grid", "grid", "hex_grid")
	if grid == "grid" {
		s = s.allow("rays").with("shape", `"axes"`)
	}
	fmt.Fprintf(w, "land = %s(%d, %d, wrap = %s)\n", grid, area.w, area.h, oneOf(w, "True", "False"))
	w.directions(area, 0)
	return s.allow("sites lattice frame").with("radius", "0", "1", "1", "2").with("shape", `"moore"`, `"von_neumann"`, `"circle"`)
}

func (w *writer) inContinuum(s scope, area size) scope {
	depth, options := oneOf(w, 0, 0, 1, 3), ""
	if depth > 0 {
		options = fmt.Sprintf(", depth = %d", depth)
	}
	if w.oneIn(2) {
		s, options = s.allow("torus"), options+", wrap = True"
	}
	fmt.Fprintf(w, "land = continuous(%d%s, %d%s)\n", area.w, oneOf(w, "", ".5"), area.h, options)
	w.directions(area, depth)
	return s.allow("plane frame rays").with("radius", "0", "0.5", "1", "2.25")
}

func (w *writer) onGraph(s scope, area size) scope {
	nodes := max(6, area.w*area.h)
	source := oneOf(w,
		fmt.Sprintf("lattice(%d, %d)", area.w, area.h),
		fmt.Sprintf("maze(%d, %d, 0.2)", area.w+2, area.h+2),
		fmt.Sprintf("erdos_renyi(%d, 3 / %[1]d)", nodes),
		fmt.Sprintf("watts_strogatz(%d, 4, 0.3)", nodes),
		fmt.Sprintf("barabasi_albert(%d, 2)", nodes),
		fmt.Sprintf("[(i, i * i %% %d, i %% 3 / 2) for i in range(%[1]d)] + [(0, 1, 1.0), (0, 1, 2.0)]", nodes))
	fmt.Fprintf(w, "land = graph(%s, directed = %s, toll = 1)\n", source, oneOf(w, "True", "False"))
	return s.allow("sites graph").with("radius", "0", "1", "1", "2")
}

// actor returns the scope of a function whose argument me is of a kind, or that has none.
func actor(s scope, kind string) scope {
	selves := map[string]string{"ants": "None", "bees": "None", kind: "me"}
	s = s.with("selfAnt", selves["ants"]).with("selfBee", selves["bees"])
	sorts := map[string]string{"ants": "ant ownAnt mortal", "bees": "bee ownBee mortal", "board": "cell ownCell"}[kind]
	for sort := range strings.FieldsSeq(sorts) {
		s = s.with(sort, "me")
	}
	return s
}

// events declares and starts events and processes, which may emit themselves and each other.
func (w *writer) events(s scope) scope {
	type family struct{ sort, kind, params, otherSort, start string }
	families := []family{
		{"antEvent", "ants", "me, other", "maybeBee", "setup(ants, lambda me: emit(%s, me, pick(bees), {when}))"},
		{"beeEvent", "bees", "me, other", "maybeAnt", "setup(bees, lambda me: emit(%s, me, pick(ants), {when}))"},
		{"cellEvent", "board", "me, other", "int", "setup(ants, lambda me: emit(%s, me.cell, me.id, {when}))"},
		{"plainEvent", "", "other", "int", "setup(lambda: emit(%s, 3, {when}))"},
	}
	chosen, names := []family{families[0]}, []string{}
	for range w.below(3) {
		chosen = append(chosen, oneOf(w, families...))
	}
	for _, f := range chosen {
		names = append(names, w.fresh("event"))
		s = s.with(f.sort, names[len(names)-1])
	}
	inside := s.allow("draws free")
	if inside.loops--; s.loops > 1 && w.oneIn(2) {
		inside = inside.allow("whole")
	}
	if w.oneIn(2) {
		w.line(actor(inside, "").allow("waits").with("int", "n"), 1, "def routine(n):\n    {turn}\n    wait({delay})\n    note(n)")
		inside = inside.with("routine", "routine")
	}
	for i, f := range chosen {
		body := actor(inside, f.kind).with(f.otherSort, "other").allow(oneOf(w, "", "waits", "waits"))
		w.line(body, 2, fmt.Sprintf("def %s(%s):\n    {turn}\n    {turn}", names[i], f.params))
		w.line(s.allow("draws"), 1, fmt.Sprintf(f.start, names[i]))
	}
	return s
}

// census writes a rule short enough for its loop over neighbours to be unrolled,
// in which ants come to share sites and cease to.
func (w *writer) census(s scope) {
	count := oneOf(w, "len([n for n in me.neighbors() if n.food % 3 > 0])", "sum([n.id + 1 for n in me.neighbors(shape = {@shape})])")
	place := oneOf(w, "pick_empty(ants)", "pick_empty(ants)", "pick(me.cell.neighbors())")
	w.line(s, 0, "def census(me):\n    me.food += "+count+"\n    me.move_to("+place+" or me.cell)")
	fmt.Fprintf(w, "rule(ants, census, order = %q)\n", oneOf(w, "sync", "random", "fixed"))
}

func (w *writer) agentRule(s scope, kind string) {
	name, order, options := w.fresh("rule"), oneOf(w, "sync", "sync", "random", "fixed"), ""
	if s = actor(s, kind).allow("draws"); w.oneIn(5) {
		options = w.fill(s, 1, ", when = lambda me: {truth}")
	}
	options += oneOf(w, "", "", "", "", ", every = 2", ", priority = -1")
	if order == "sync" {
		w.line(s.allow("sync"), 2, "def "+name+"(me):\n    {write}\n    {block}")
	} else {
		w.line(s.allow("free"), 2, "def "+name+"(me):\n    {turn}\n    {write}")
	}
	fmt.Fprintf(w, "rule(%s, %s, order = %q%s)\n", kind, name, order, options)
}
