package ir_test

import (
	"bytes"
	"encoding/json"
	"math"
	"math/rand/v2"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/orrery/orrery/ir"
)

const sample = "testdata/version1.json"

func encode(t *testing.T, m *ir.Model) []byte {
	t.Helper()
	data, err := ir.Encode(m)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// throughBrowser does what JSON.parse and JSON.stringify do: every number
// becomes a float, and the layout is lost.
func throughBrowser(t *testing.T, data []byte) []byte {
	t.Helper()
	var parsed any
	if err := json.Unmarshal(data, &parsed); err != nil {
		t.Fatal(err)
	}
	data, err := json.Marshal(parsed)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// The sample is never rewritten: every release must read it.
func TestVersion1ReadsAndWritesAsItAlwaysHas(t *testing.T) {
	data, err := os.ReadFile(sample)
	if err != nil {
		t.Fatal(err)
	}
	for name, form := range map[string][]byte{
		"as written":        data,
		"through a browser": throughBrowser(t, data),
		"from Notepad":      append([]byte("\uFEFF"), bytes.ReplaceAll(data, []byte("\n"), []byte("\r\n"))...),
	} {
		if m, err := ir.Decode(form); err != nil || !reflect.DeepEqual(m, everything(t)) {
			t.Errorf("%s: another model, or %v", name, err)
		}
	}
	if !bytes.Equal(encode(t, everything(t)), bytes.ReplaceAll(data, []byte("\r"), nil)) {
		t.Error("the encoding has changed")
	}
}

func TestLiteralsKeepTheirTypeAndBitsThroughABrowser(t *testing.T) {
	values := []ir.Value{
		{}, ir.Bool(false), ir.Text(""), ir.Text("1"), ir.Text("\"\x00\u2028"), ir.Int(0), ir.Int(1<<53 + 1), ir.Int(math.MinInt64),
		ir.Float(0), ir.Float(1e300), ir.Float(5e-324), ir.Float(math.Inf(1)), ir.Float(math.Inf(-1)),
	}
	luck := rand.New(rand.NewPCG(1, 2))
	for range 1000 {
		if f := math.Float64frombits(luck.Uint64()); !math.IsNaN(f) {
			values = append(values, ir.Float(f), ir.Int(int64(luck.Uint64())))
		}
	}
	data, err := json.Marshal(values)
	if err != nil {
		t.Fatal(err)
	}
	var back []ir.Value
	if err := json.Unmarshal(throughBrowser(t, data), &back); err != nil || !reflect.DeepEqual(back, values) {
		t.Errorf("the values changed, or %v", err)
	}
	if _, err := json.Marshal(ir.Float(math.NaN())); err == nil {
		t.Error("NaN was written")
	}
}

func TestAValueOutsideAModelMayBeBare(t *testing.T) {
	var got []ir.Value
	want := []ir.Value{ir.Int(3), ir.Float(3), {}}
	if err := json.Unmarshal([]byte(`[3, 3.0, null]`), &got); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, %v", got, err)
	}
}

func modelWith(keys string) string {
	return "{\"format\": \"orrery-ir\", \"version\": 1, \"title\": \"t\",\n" + keys + "}"
}

func nested(depth int) string {
	return modelWith(`"dt": ` + strings.Repeat(`{"op": "list", "args": [`, depth) + strings.Repeat("]}", depth))
}

// malformed holds what both Decode and the schema must refuse, with Decode's words.
var malformed = map[string]string{
	`[1]`:                                   "not a model",
	`{"name": "a-package", "version": "1"}`: "not a model",
	`{"format": "orrery-ir", "version": 2, "novelty": 1}`: "version 2 of the format, and this release reads up to 1",
	`{"format": "orrery-ir", "title": ""}`:                `"version" must be`,
	`{"format": "orrery-ir", "version": 1}`:               `the key "title" is missing`,

	modelWith(`"rulez": []`):         `line 2, column 7: unknown key "rulez": did you mean "rules"?`,
	modelWith(`"Rules": []`):         `unknown key "Rules"`,
	modelWith(`"about": 3`):          "about: expected text, found 3",
	modelWith(`"funcs": {}`):         "funcs: expected an array, found an object",
	modelWith(`"dt": {}`):            `dt: the key "op" is missing`,
	modelWith(`"dt": {"op": "lst"}`): `dt: unknown op "lst": did you mean "list"?`,

	modelWith(`"dt": {"op": "list", "args": [null]}`):                             "dt.args[0]: expected an object, found null",
	modelWith(`"dt": {"op": "literal"}`):                                          `"literal" needs "value"`,
	modelWith(`"dt": {"op": "literal", "value": 0}`):                              "a bare number has no type",
	modelWith(`"dt": {"op": "literal", "value": {"float": "nan"}}`):               "not a 64-bit float",
	modelWith(`"dt": {"op": "literal", "value": {"int": 1}}`):                     "not a literal",
	modelWith(`"dt": {"op": "literal", "value": {"int": "1", "none": true}}`):     "not a literal",
	modelWith(`"dt": {"op": "local", "name": "a", "value": true}`):                `"local" takes no "value"`,
	modelWith(`"dt": {"op": "cond", "args": [{"op": "list"}]}`):                   `"cond" takes 3 args, not 1`,
	modelWith(`"dt": {"op": "unary", "name": "!", "args": [{"op": "list"}]}`):     `unknown unary operator "!"`,
	modelWith(`"kinds": [{"name": "k", "form": "cell"}]`):                         `kinds[0]: unknown form "cell"`,
	modelWith(`"rules": [{"name": "r", "func": "f", "order": ""}]`):               `unknown order ""`,
	modelWith(`"funcs": [{"name": "f", "body": [{"do": "goto"}]}]`):               `funcs[0].body[0]: unknown verb "goto"`,
	modelWith(`"inputs": [{"name": "i", "pos": {"line": -1, "column": 1}}]`):      "cannot be negative",
	modelWith(`"spaces": [{"name": "", "type": "", "options": [{"name": "w"}]}]`): `the option "w" has no value`,

	modelWith(`"funcs": [{"name": "f", "body": [{"do": "for", "target": {"op": "list"}, "value": {"op": "list"}}]}]`): "a target must be",
	modelWith(`"dt": {"op": "each", "args": [{"op": "list"}], "clauses": [{"value": {"op": "list"}}]}`):               "needs a target",
}

func checkRefusals(t *testing.T, cases map[string]string) {
	t.Helper()
	for data, want := range cases {
		if _, err := ir.Decode([]byte(data)); err == nil || !strings.Contains(err.Error(), want) || len(err.Error()) > 400 {
			t.Errorf("%.200s\n got: %v\nwant: %s", data, err, want)
		}
	}
}

func TestDecodeNamesThePlaceAndTheCause(t *testing.T) {
	checkRefusals(t, malformed)
	checkRefusals(t, map[string]string{
		" \n":                            "empty",
		"x = 3, y = 3":                   "line 1, column 1: this is not JSON",
		modelWith(`"about": ""`) + "{}":  "line 2, column 13: this is not JSON",
		modelWith(`"title": "u"`):        `"title" appears twice`,
		modelWith("\"about\": \"\xe9\""): "not in UTF-8",
		modelWith(`"dt": {"op": "dict", "args": [{"op": "list"}]}`):                   "has no value",
		modelWith(`"dt": {"op": "literal", "value": {"int": "9223372036854775808"}}`): "not a 64-bit integer",
	})
}

func TestDecodeHoldsToItsLimits(t *testing.T) {
	checkRefusals(t, map[string]string{
		nested(ir.MaxNesting + 1): "nested more than 200 deep",
		nested(100_000):           "nested more than 200 deep",
		modelWith(`"about": "` + strings.Repeat("a", ir.MaxBytes) + `"`): "limit of 16 MiB",
	})
	if _, err := ir.Decode([]byte(nested(ir.MaxNesting))); err != nil {
		t.Error(err)
	}
}

func TestEveryTruncationIsCalledThat(t *testing.T) {
	data := bytes.TrimSpace(encode(t, everything(t)))
	for size := 1; size < len(data); size += 7 {
		if _, err := ir.Decode(data[:size]); err == nil || !strings.Contains(err.Error(), "cut short") {
			t.Fatalf("at %d bytes: %v", size, err)
		}
	}
}

func TestValidateRefusesWhatOnlyGoCanMake(t *testing.T) {
	cycle, loop, doubling := ir.List(), ir.If(true), ir.List()
	cycle.Args, loop.Body = []*ir.Expr{cycle, cycle}, []*ir.Stmt{loop}
	for range 100 {
		doubling = ir.List(doubling, doubling)
	}
	for _, c := range []struct {
		model *ir.Model
		want  string
	}{
		{nil, "no model"},
		{&ir.Model{Dt: cycle}, "nested more than 200"},
		{&ir.Model{Funcs: []ir.Func{{Body: []*ir.Stmt{loop}}}}, "nested more than 200"},
		{&ir.Model{Dt: doubling}, "more than 1000000 nodes"},
		{&ir.Model{Funcs: []ir.Func{{Body: []*ir.Stmt{nil}}}}, "funcs[0].body[0]: a node is missing"},
		{&ir.Model{Resources: []ir.Resource{{}}}, "resources[0].capacity: a node is missing"},
		{&ir.Model{Params: []ir.Param{{Default: ir.Float(math.NaN())}}}, "params[0].default: a literal cannot be NaN"},
		{&ir.Model{Dt: ir.Of("\xff")}, "not valid UTF-8"},
		{&ir.Model{About: strings.Repeat("a", ir.MaxBytes)}, "limit of 16 MiB"},
	} {
		if _, err := ir.Encode(c.model); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %s", err, c.want)
		}
	}
}
