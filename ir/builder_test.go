package ir_test

import (
	"fmt"
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/orrery/orrery/ir"
)

func ExampleBuilder() {
	b := ir.NewBuilder("Life")
	size := b.Param("size", 256)
	board := b.Cells("board", b.Grid(size, size, true), ir.NewField("alive", false))

	me, other, around := ir.Local("me"), ir.Local("other"), ir.Local("around")
	alive := me.Attr("alive")
	b.Setup(board, b.Func("sow", "me").Does(ir.Assign(alive, ir.Call("chance", 0.5))))
	b.Rule(board, b.Func("live", "me").Does(
		ir.Assign(around, ir.Call("sum", ir.Each(other.Attr("alive"), other, me.Method("neighbors")))),
		ir.Assign(alive, around.Eq(3).Or(alive.And(around.Eq(2)))),
	))

	model, err := b.Model()
	if err != nil {
		fmt.Println(err)
		return
	}
	rule := model.Rules[0]
	fmt.Println(model.Title, "runs", rule.Func, "on", rule.Kind, "in", rule.Order, "order")
	// Output: Life runs live on board in sync order
}

// everything uses every op, verb and key. It is not a model that would run.
func everything(t *testing.T) *ir.Model {
	t.Helper()
	b := ir.NewBuilder("Everything")
	b.About, b.Dt, b.Steps, b.Until = "Each <part> & sort of a model, é.", ir.Of(0.0), ir.Of(int64(math.MaxInt64)), ir.Of(math.Inf(1))
	b.Warmup = ir.Of(2.5)
	size := b.Param("size", 8)
	size.Min, size.Max, size.About = new(ir.Int(1)), new(ir.Int(99)), "A side."
	mode := b.Param("mode", "a")
	mode.Choices, mode.Fixed = []ir.Value{ir.Text("a"), ir.Text("b")}, true
	file := b.Input("map")
	file.Default = "map.asc"
	roads := b.Space("graph", ir.Key("source", file))
	roads.EdgeFields = []ir.Field{ir.NewField("toll", 0.5)}
	land := b.Cells("land", b.Grid(size, size, true), ir.Field{Name: "height", Type: ir.F32, Input: "map", Column: "value"})
	cars := b.Agents("cars", roads, size,
		ir.NewField("vel", ir.Call("vec", 0, 0)),
		ir.Field{Name: "mood", Type: ir.Choice, Choices: []string{"calm", "cross"}},
		ir.Field{Name: "seen", Type: ir.Ref, Kind: "land", Length: ir.Of(4)})
	b.Agents("people", nil, nil).Source = "map"
	world, pump := b.State("world", ir.NewField("served", 0)), b.Resource("pump", 2)

	me, i, j := ir.Local("me"), ir.Local("i"), ir.Local("j")
	ready := b.Func("ready", "me").Does(ir.Return(ir.Unary("not", me.Attr("id").In(1, 2))))
	ready.Origin, ready.Doc = "lambda", "Whether it may go."
	drive := b.Func("drive", "me").Does(
		ir.Assign(ir.Tuple(i, j), ir.Tuple(ir.Dict("a", 1).Index(mode), nil)),
		ir.Update(ir.Of(world).Attr("served"), "+", ir.Cond(ir.Of(ready).Call(me), i.Add(1).Sub(2), i.Mul(3).Div(4))),
		ir.For(i, ir.Each(j, j, land).If(true).For(i, []int{1, 2}), ir.If(i, ir.Do(ir.DoBreak)).Otherwise(ir.Do(ir.DoContinue))),
		ir.While(ir.Call("acquire", pump), ir.Do(ir.DoPass)),
		ir.Eval(ir.Call("min", cars, ir.Key("key", ir.Lambda(i.Attr("id"), "i")))),
		ir.Do(ir.DoReturn),
	)
	b.Setup(cars, drive)
	rule := b.Rule(cars, drive)
	rule.Order, rule.When, rule.Every, rule.Priority = ir.Random, ready.Name, ir.Of(2), -1
	action := b.Action("go", drive, ir.Arg{Name: "way", Choices: []ir.Value{ir.Int(-1), {}}})
	action.Requires, action.Key = ready.Name, "g"
	b.Goal(ready)
	b.Metric("m", ready).Over = ir.OverTime
	b.Invariant("i", ready)
	b.StopWhen(ready)
	b.Record("trips", cars, "mood").At = "removal"
	b.Record("maps", land, "height").Every = ir.Of(10)
	show := b.Show(cars, "mood", "#000000", "#ffffff")
	show.View, show.Size, show.Heading = "graph", ir.Of(1.5), ir.Of(ready)
	m, err := b.Model()
	if err != nil {
		t.Fatal(err)
	}
	m.Files = []ir.File{{Name: "a.star", Text: "line\n"}, {Name: "b.star"}}
	m.Rules[0].Pos = ir.Pos{Line: 1, Column: 2, File: 1}
	m.Funcs[0].Body[0].Value.Pos = ir.Pos{Line: 3, Column: 4}
	return m
}

func TestCallsAreBuiltAsTheLanguageLowersThem(t *testing.T) {
	three := &ir.Expr{Op: ir.OpLiteral, Value: new(ir.Int(3))}
	me := &ir.Expr{Op: ir.OpLocal, Name: "me"}
	method := &ir.Expr{Op: ir.OpCall, Args: []*ir.Expr{{Op: ir.OpAttr, Name: "neighbors", Args: []*ir.Expr{me}}}, Named: []ir.Named{{Name: "radius", Value: three}}}
	want := &ir.Expr{Op: ir.OpCall, Args: []*ir.Expr{{Op: ir.OpBuiltin, Name: "len"}, method}}
	if got := ir.Call("len", ir.Local("me").Method("neighbors", ir.Key("radius", 3))); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestTheBuilderRefusesGoValuesThatAreNoLiterals(t *testing.T) {
	b := ir.NewBuilder("")
	b.Steps = ir.Of(struct{}{})
	if _, err := b.Model(); err == nil || !strings.Contains(err.Error(), `steps: unknown op "Go's struct {}"`) {
		t.Errorf("got %v", err)
	}
	b.Param("p", []int{1})
	if _, err := b.Model(); err == nil || !strings.Contains(err.Error(), "param p must be a literal") {
		t.Errorf("got %v", err)
	}
}

func TestStrippedIsACopyWithoutPlaces(t *testing.T) {
	m := everything(t)
	stripped := m.Stripped()
	want := everything(t)
	want.Files, want.Rules[0].Pos, want.Funcs[0].Body[0].Value.Pos = nil, ir.Pos{}, ir.Pos{}
	if !reflect.DeepEqual(stripped, want) {
		t.Error("stripping changed more or less than the places")
	}
	stripped.Funcs[0].Body[0].Value.Name, *stripped.Params[0].Min, stripped.Shows[0].Palette[0] = "-", ir.Int(7), "red"
	if !reflect.DeepEqual(m, everything(t)) {
		t.Error("the copy shares memory with the original")
	}
}
