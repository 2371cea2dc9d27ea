package nodes

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/orrery/orrery/internal/lang"
	"github.com/orrery/orrery/ir"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// graphOf reads a function, and sends its graph through JSON as the page does.
func graphOf(source, function string) (graph []*Node) {
	d := must(open(source))
	f := must(d.find(function))
	d.read(f)
	must(0, json.Unmarshal(must(json.Marshal(f.Graph)), &graph))
	return graph
}

func named(graph []*Node, op, name string) *Node {
	return graph[slices.IndexFunc(graph, func(n *Node) bool { return n.Op == op && n.Name == name })]
}

func respell(graph []*Node) []*Node {
	for _, n := range graph {
		n.Notes.Printed = ""
	}
	return graph
}

func meaning(t *testing.T, source string) *ir.Model {
	t.Helper()
	model, faults := lang.Compile("m.star", []byte(source), lang.Options{})
	if model == nil {
		t.Fatalf("%v\n%s", faults, source)
	}
	return model.Stripped()
}

func eachModel(t *testing.T, do func(t *testing.T, source string, functions []*Function)) {
	paths := slices.Concat(must(filepath.Glob("../../../models/*/*.star")), must(filepath.Glob("../testdata/*.star")),
		must(filepath.Glob("../testdata/tour/*.star")), []string{"testdata/awkward.star"})
	if len(paths) < 30 {
		t.Fatalf("found only %d models", len(paths))
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			source := string(must(os.ReadFile(path)))
			do(t, source, slices.DeleteFunc(must(Read(source)).Functions, func(f *Function) bool { return f.ReadOnly != "" }))
		})
	}
}

func TestEveryFunctionPrintedFromItsNodesGivesTheSameIRAndComments(t *testing.T) {
	eachModel(t, func(t *testing.T, original string, functions []*Function) {
		source := original
		for _, f := range functions {
			edited := must(Edit(source, f.ID, respell(f.Graph)))
			if source = edited.Source; !edited.Written {
				t.Fatalf("%s was not written: %s", f.ID, must(json.Marshal(edited.Graph)))
			}
		}
		if !reflect.DeepEqual(meaning(t, source), meaning(t, original)) {
			t.Errorf("the IR changed:\n%s", source)
		}
		if got, want := comments(source), comments(original); !slices.Equal(got, want) {
			t.Errorf("the comments are %q, want %q", got, want)
		}
	})
}

func TestAnUntouchedGraphWritesBackTheSameBytes(t *testing.T) {
	eachModel(t, func(t *testing.T, source string, functions []*Function) {
		for _, f := range functions {
			// Statements that share a line are given one each.
			crowded := f.ID == "short" || f.ID == "branches"
			if got := must(Edit(source, f.ID, f.Graph)).Source; got != source && !crowded {
				t.Errorf("%s became\n%s", f.ID, got)
			}
		}
	})
}

func TestNoWireOfASoundModelHasATypeThatItsPortRefuses(t *testing.T) {
	eachModel(t, func(t *testing.T, _ string, functions []*Function) {
		for _, f := range functions {
			for _, n := range f.Graph {
				for _, p := range n.Ports {
					base, _, _ := strings.Cut(string(p.Type), " ")
					if base != "" && p.Accepts != nil && !slices.Contains(p.Accepts, Type(base)) {
						t.Errorf("line %d: %s %s takes %v at %q, and gets %s", n.Span[0], n.Op, n.Name, p.Accepts, p.Name, p.Type)
					}
				}
			}
		}
	})
}

const sample = `model("Größe")  # the title
load("movement", "integrate")
LIMIT = 3
board = cells("board", grid(8, 8), alive = False, heat = 0.0)

def sow( me ):
	me.alive=chance( 0.5 )   # odd spacing

# About live.
def live(me):  # beside the def
    """A docstring."""
    # Count them.
    around = len([other for other in me.neighbors()  # all eight
                  if other.alive])

    if around == LIMIT:  # é birth
        me.alive = True
    # Otherwise.
    else:
        me.heat = me.heat*2  # warmer

setup(board, sow)
rule(board, live)
metric("hot", lambda: sum([c.heat for c in board]))  # a lambda
`

func TestAnEditChangesOnlyItsStatement(t *testing.T) {
	for _, c := range []struct {
		function, from, to string
		edit               func(graph []*Node)
	}{
		{"live", "", "", func([]*Node) {}},
		{"sow", "me.alive=chance( 0.5 )", "me.alive = chance(0.25)", func(g []*Node) { named(g, "call", "chance").Ports[0].Text = "0.25" }},
		{"live", "== LIMIT", ">= LIMIT", func(g []*Node) { named(g, "binary", "==").Name = ">=" }},
		{"live", "me.heat*2", "me.heat * (1 + LIMIT)", func(g []*Node) { named(g, "binary", "*").Ports[1].Text = "1 + LIMIT" }},
		{"metric hot", "sum(", "mean(", func(g []*Node) { named(g, "call", "sum").Name = "mean" }},
		{
			"live", "around = len([other for other in me.neighbors()  # all eight\n                  if other.alive])",
			"# all eight\n    around = len([other for other in me.neighbors()])",
			func(g []*Node) { named(g, "each", "").Ports[1].Text = "" },
		},
	} {
		for _, ending := range []string{"\n", "\r\n"} {
			source := strings.ReplaceAll(sample, "\n", ending)
			graph := graphOf(source, c.function)
			c.edit(graph)
			want := strings.ReplaceAll(strings.Replace(sample, c.from, c.to, 1), "\n", ending)
			if got := must(Edit(source, c.function, graph)).Source; got != want {
				t.Errorf("%q: got\n%s", c.to, got)
			}
		}
	}
}

func TestSpansFollowAnEdit(t *testing.T) {
	graph := graphOf(sample, "live")
	named(graph, "binary", "*").Ports[0].Text = "me.alive"
	edited := must(Edit(sample, "live", graph))
	span := named(edited.Graph, "binary", "*").Span
	if got := strings.Split(edited.Source, "\n")[span[0]-1][span[1]-1 : span[3]-1]; got != "me.alive * 2" {
		t.Errorf("the span holds %q", got)
	}
}

func TestTypesComeFromFieldsAndCalls(t *testing.T) {
	graph := graphOf(sample, "live")
	got := fmt.Sprintf("%s, %s, %s, %s, %s", named(graph, "each", "").Type, named(graph, "each", "").Ports[1].Type,
		named(graph, "call", "len").Type, named(graph, "binary", "==").Ports[0].Type, named(graph, "binary", "*").Type)
	if want := "list of entity, truth, integer, integer, float"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestAHalfWiredGraphLeavesTheSourceAlone(t *testing.T) {
	for _, text := range []string{"", "1 +", "1 # note", "1\nstop()"} {
		graph := graphOf(sample, "sow")
		named(graph, "call", "chance").Ports[0].Text = text
		edited := must(Edit(sample, "sow", graph))
		if edited.Written || edited.Source != sample || !strings.HasPrefix(named(graph, "call", "chance").Problem, "p ") {
			t.Errorf("%q: got %s", text, must(json.Marshal(edited)))
		}
	}
}

func TestEveryNodeOfThePaletteCanLieLooseAndCanBeWritten(t *testing.T) {
	for _, item := range must(Read(sample)).Palette {
		n := item.Node
		n.ID = "new"
		graph := append(graphOf(sample, "sow"), n)
		if edited := must(Edit(sample, "sow", graph)); !edited.Written || edited.Source != sample || !n.Loose {
			t.Errorf("%s, loose, changed the source", item.Title)
		}
		for i := range n.Ports {
			n.Ports[i].Text = "me"
		}
		if n.Op == "field" {
			n.Name = "heat"
		}
		if set := named(graph, "assign", "="); len(n.Flows) > 0 {
			set.Flows[0].To = n.ID
		} else {
			set.Ports[1].From = n.ID
		}
		if edited := must(Edit(sample, "sow", graph)); !edited.Written || edited.Source == sample {
			t.Errorf("%s, wired, was not written: %s", item.Title, n.Problem)
		}
	}
}

func TestClosuresAndFunctionsOfLoopsAreReadOnly(t *testing.T) {
	source := "def make(k):\n    def scale(me):\n        me.v *= k\n    return scale\n\nfor i in [1]:\n    rule(lambda: stop())\n"
	for id, why := range map[string]string{"scale": "closure", "rule": "loop on line 6"} {
		if _, err := Edit(source, id, graphOf(source, id)); err == nil || !strings.Contains(err.Error(), why) {
			t.Errorf("%s: got %v", id, err)
		}
	}
}

func TestMalformedGraphsAreRefused(t *testing.T) {
	for want, spoil := range map[string]func(g []*Node) []*Node{
		"needs its start": func([]*Node) []*Node { return nil },
		"one start":       func(g []*Node) []*Node { return g[1:] },
		"id of its own":   func(g []*Node) []*Node { return append(g, nil) },
		"no op":           func(g []*Node) []*Node { g[1].Op = "goto"; return g },
		"0 ports":         func(g []*Node) []*Node { g[1].Ports = nil; return g },
		"cannot be named": func(g []*Node) []*Node { g[2].Name = "a b"; return g },
		"no wire":         func(g []*Node) []*Node { g[1].Ports[1].From = "gone"; return g },
		"two places":      func(g []*Node) []*Node { g[1].Ports[0].From = g[2].ID; return g },
		"starts with #":   func(g []*Node) []*Node { g[1].Notes.Above = []string{"stop()"}; return g },
		"takes a value":   func(g []*Node) []*Node { g[1].Ports[1].From, g[1].Flows[0].To = "", g[2].ID; return g },
		"cycle":           func(g []*Node) []*Node { g[1].Ports[1].From, g[2].Ports[0].From = "", g[2].ID; return g },
	} {
		if _, err := Edit(sample, "sow", spoil(graphOf(sample, "sow"))); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestRandomDamageNeverSpoilsTheRestOfTheSource(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	ops := strings.Fields("start assign if for while return word code value call method field index unary binary choose list tuple each lambda")
	before, after := sample[:strings.Index(sample, "\n    # Count")], sample[strings.Index(sample, "\n\nsetup("):]
	written := 0
	for range 600 {
		graph := graphOf(sample, "live")
		n, other := graph[random.IntN(len(graph))], graph[random.IntN(len(graph))]
		switch random.IntN(5) {
		case 0:
			n.Op = ops[random.IntN(len(ops))]
		case 1:
			n.Ports, other.Ports = other.Ports, n.Ports
		case 2:
			n.Flows, other.Flows = other.Flows, n.Flows
		case 3:
			n.Name = other.Name
		case 4:
			n.Ports = append(n.Ports, Port{Text: other.Name, Keyword: random.IntN(2) == 0, Name: "k"})
		}
		if edited, err := Edit(sample, "live", graph); err == nil {
			written++
			if must(parse(edited.Source)); !strings.HasPrefix(edited.Source, before) || !strings.HasSuffix(edited.Source, after) {
				t.Fatalf("got\n%s", edited.Source)
			}
		}
	}
	if written < 100 {
		t.Errorf("only %d graphs were accepted", written)
	}
}

func TestAddDeclaresTheNewFunction(t *testing.T) {
	model := meaning(t, must(Add(must(Add(sample, "cool", "rule", "board")), "zero", "metric", "")))
	if rule := model.Rules[1]; rule.Func != "cool" || rule.Kind != "board" || model.Metrics[1].Name != "zero" {
		t.Errorf("got %v and %v", model.Rules, model.Metrics)
	}
	for _, name := range []string{"", "live", "LIMIT", "len", "if", "a b"} {
		if _, err := Add(sample, name, "rule", ""); err == nil {
			t.Errorf("%q was taken as a name", name)
		}
	}
}
