package agree

import (
	"math"
	"slices"
	"testing"

	"github.com/orrery/orrery"
	"github.com/orrery/orrery/internal/load"
	"github.com/orrery/orrery/ir"
)

var me, other = ir.Local("me"), ir.Local("other")

func do(name string, args ...any) *ir.Stmt { return ir.Eval(ir.Call(name, args...)) }

const lifeSource = `size = param("size", 20)
board = cells("board", grid(size, size, wrap = True), alive = False)
def sow(me):
    me.alive = chance(0.4)
def live(me):
    around = len([other for other in me.neighbors() if other.alive])
    me.alive = around == 3 or (me.alive and around == 2)
setup(board, sow)
rule(board, live)
metric("population", lambda: sum([other.alive for other in board]))
`

func buildLife(b *ir.Builder) {
	size, alive, around := b.Param("size", 20), me.Attr("alive"), ir.Local("around")
	board := b.Cells("board", b.Grid(size, size, true), ir.NewField("alive", false))
	b.Setup(board, b.Func("sow", "me").Does(ir.Assign(alive, ir.Call("chance", 0.4))))
	b.Rule(board, b.Func("live", "me").Does(
		ir.Assign(around, ir.Call("len", ir.Each(other, other, me.Method("neighbors")).If(other.Attr("alive")))),
		ir.Assign(alive, around.Eq(3).Or(alive.And(around.Eq(2)))),
	))
	b.Metric("population", b.Func("population").Does(ir.Return(ir.Call("sum", ir.Each(other.Attr("alive"), other, board)))))
}

const heatSource = `rate = param("rate", 0.2)
plate = cells("plate", grid(19, 12), heat = 0.0)
def warm(me):
    me.heat = random()
def diffuse(me):
    me.heat += rate * sum([other.heat - me.heat for other in me.neighbors(shape = "von_neumann")])
setup(plate, warm)
rule(plate, diffuse)
`

func buildHeat(b *ir.Builder) {
	rate, heat := b.Param("rate", 0.2), me.Attr("heat")
	plate := b.Cells("plate", b.Grid(19, 12, false), ir.NewField("heat", 0.0))
	flows := ir.Each(other.Attr("heat").Sub(heat), other, me.Method("neighbors", ir.Key("shape", "von_neumann")))
	b.Setup(plate, b.Func("warm", "me").Does(ir.Assign(heat, ir.Call("random"))))
	b.Rule(plate, b.Func("diffuse", "me").Does(ir.Update(heat, "+", ir.Of(rate).Mul(ir.Call("sum", flows)))))
}

const schellingSource = `people = agents("people", grid(16, 16), count = 190, group = choice("red", "blue"))
def arrive(me):
    me.group = "red" if me.id % 2 == 0 else "blue"
    me.move_to(pick_empty(people))
def judge(me):
    if len([other for other in me.neighbors() if other.group == me.group]) < 5:
        me.move_to(pick_empty(people))
setup(people, arrive)
rule(people, judge, order = "random")
`

func buildSchelling(b *ir.Builder) {
	people := b.Agents("people", b.Grid(16, 16, false), 190, ir.Field{Name: "group", Type: ir.Choice, Choices: []string{"red", "blue"}})
	group, move := me.Attr("group"), ir.Eval(me.Method("move_to", ir.Call("pick_empty", people)))
	alike := ir.Call("len", ir.Each(other, other, me.Method("neighbors")).If(other.Attr("group").Eq(group)))
	b.Setup(people, b.Func("arrive", "me").Does(ir.Assign(group, ir.Cond(ir.Binary(me.Attr("id"), "%", 2).Eq(0), "red", "blue")), move))
	b.Rule(people, b.Func("judge", "me").Does(ir.If(ir.Binary(alike, "<", 5), move))).Order = ir.Random
}

const boidsSource = `birds = agents("birds", continuous(20, 20, wrap = True), count = 100, vel = vec(0, 0))
def launch(me):
    me.vel = random_direction()
def flock(me):
    for other in me.neighbors(3.0):
        me.vel += offset(me, other) * 0.03 + other.vel * 0.05
    me.move_to(me.pos + unit(me.vel))
setup(birds, launch)
rule(birds, flock)
`

func buildBoids(b *ir.Builder) {
	sky, vel := b.Space("continuous", ir.Key("w", 20), ir.Key("h", 20), ir.Key("wrap", true)), me.Attr("vel")
	birds := b.Agents("birds", sky, 100, ir.NewField("vel", ir.Call("vec", 0, 0)))
	b.Setup(birds, b.Func("launch", "me").Does(ir.Assign(vel, ir.Call("random_direction"))))
	b.Rule(birds, b.Func("flock", "me").Does(
		ir.For(other, me.Method("neighbors", 3.0), ir.Update(vel, "+", ir.Call("offset", me, other).Mul(0.03).Add(other.Attr("vel").Mul(0.05)))),
		ir.Eval(me.Method("move_to", me.Attr("pos").Add(ir.Call("unit", vel)))),
	))
}

const bankSource = `tellers = resource("tellers", capacity = 2)
customers = agents("customers")
world = state(served = 0)
def visit(me):
    acquire(tellers)
    wait(exponential(2.0))
    release(tellers)
    world.served += 1
    remove(me)
def admit():
    while True:
        wait(exponential(1.0))
        emit(visit, spawn(customers))
def begin():
    emit(admit)
setup(begin)
metric("utilization", lambda: tellers.utilization)
`

func buildBank(b *ir.Builder) {
	tellers, customers, world := b.Resource("tellers", 2), b.Agents("customers", nil, nil), b.State("world", ir.NewField("served", 0))
	visit := b.Func("visit", "me").Does(
		do("acquire", tellers),
		do("wait", ir.Call("exponential", 2.0)),
		do("release", tellers),
		ir.Update(ir.Of(world).Attr("served"), "+", 1),
		do("remove", me),
	)
	admit := b.Func("admit").Does(ir.While(true, do("wait", ir.Call("exponential", 1.0)), do("emit", visit, ir.Call("spawn", customers))))
	b.Setup(nil, b.Func("begin").Does(do("emit", admit)))
	b.Metric("utilization", b.Func("utilization").Does(ir.Return(ir.Of(tellers).Attr("utilization"))))
}

const pathsSource = `towns = cells("towns", graph(watts_strogatz(150, 4, 0.2)), dist = inf)
def reach(me):
    if now() < me.dist:
        me.dist = now()
        for other in me.edges():
            emit(reach, other.to, after = other.weight)
def begin():
    emit(reach, towns[0])
setup(begin)
`

func buildPaths(b *ir.Builder) {
	roads, dist, now := b.Space("graph", ir.Key("source", ir.Call("watts_strogatz", 150, 4, 0.2))), me.Attr("dist"), ir.Call("now")
	towns, reach := b.Cells("towns", roads, ir.NewField("dist", math.Inf(1))), b.Func("reach", "me")
	reach.Does(ir.If(ir.Binary(now, "<", dist),
		ir.Assign(dist, now),
		ir.For(other, me.Method("edges"), do("emit", reach, other.Attr("to"), ir.Key("after", other.Attr("weight")))),
	))
	b.Setup(nil, b.Func("begin").Does(do("emit", reach, ir.Of(towns).Index(0))))
}

func TestAModelBuiltInGoRunsAsItsTwinInSource(t *testing.T) {
	for _, twins := range []struct {
		name, source string
		build        func(*ir.Builder)
	}{
		{"life", lifeSource, buildLife},
		{"heat", heatSource, buildHeat},
		{"schelling", schellingSource, buildSchelling},
		{"boids", boidsSource, buildBoids},
		{"bank", bankSource, buildBank},
		{"paths", pathsSource, buildPaths},
	} {
		t.Run(twins.name, func(t *testing.T) {
			b := ir.NewBuilder("Twin")
			twins.build(b)
			data, err := b.Model()
			if err != nil {
				t.Fatal(err)
			}
			built, err := load.Loader{Registry: orrery.Registry()}.IR(t.Context(), data)
			if err != nil {
				t.Fatal(err)
			}
			steps := 2 * stepsFor(built)
			want := follow(t, open(t, "model(\"Twin\")\n"+twins.source), compiled, steps)
			if want.err != nil || len(slices.Compact(slices.Clone(want.steps))) != len(want.steps) {
				t.Fatalf("the source stands still, or faults: %v", want.err)
			}
			for step, got := range agree(t, built, steps, reference, compiled).lines() {
				if want := want.lines()[step]; got != want {
					t.Fatalf("step %d is %s, but from source %s", step, got, want)
				}
			}
		})
	}
}
