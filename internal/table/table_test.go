//go:build !js

package table

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"math"
	"math/rand/v2"
	"os"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"

	"github.com/orrery/orrery/ir"
)

var mixed = []Column{{"z", ir.IntType}, {"y", ir.FloatType}, {"b", ir.BoolType}, {"a", ir.TextType}}

var mixedRows = [][]ir.Value{
	{ir.Int(math.MinInt64), ir.Float(2), ir.Bool(true), ir.Text("a,\"b\"\né")},
	{{}, ir.Float(math.Inf(1)), {}, {}},
	{ir.Int(0), ir.Float(1e-7), ir.Bool(false), ir.Text("=1+1")},
}

func written(t *testing.T, format Format, columns []Column, rows [][]ir.Value) []byte {
	t.Helper()
	var file bytes.Buffer
	err := WriteAll(&file, format, columns, func(yield func([]ir.Value, error) bool) {
		for _, row := range rows {
			yield(row, nil)
		}
	})
	if err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func TestTextFormatsKeepOrderAndLeaveMissingValuesEmpty(t *testing.T) {
	for format, want := range map[Format]string{
		CSV: "z,y,b,a\n-9223372036854775808,2.0,true,\"a,\"\"b\"\"\né\"\n,,,\n0,1e-07,false,'=1+1\n",
		JSONLines: `{"z":-9223372036854775808,"y":2.0,"b":true,"a":"a,\"b\"\né"}` + "\n" +
			`{"z":null,"y":null,"b":null,"a":null}` + "\n" + `{"z":0,"y":1e-07,"b":false,"a":"=1+1"}` + "\n",
	} {
		if got := written(t, format, mixed, mixedRows); string(got) != want {
			t.Errorf("got\n%swant\n%s", got, want)
		}
	}
}

func TestParquetKeepsOrderTypesAndNulls(t *testing.T) {
	type row struct {
		Z *int64   `parquet:"z"`
		Y *float64 `parquet:"y"`
		B *bool    `parquet:"b"`
		A *string  `parquet:"a"`
	}
	file := bytes.NewReader(written(t, Parquet, mixed, mixedRows))
	got, err := parquet.Read[row](file, file.Size())
	want := []row{
		{new(int64(math.MinInt64)), new(2.0), new(true), new("a,\"b\"\né")},
		{},
		{new(int64(0)), new(1e-7), new(false), new("=1+1")},
	}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Fatalf("got %v, %v", got, err)
	}
	opened, _ := parquet.OpenFile(file, file.Size())
	if order := opened.Schema().Columns(); !reflect.DeepEqual(order, [][]string{{"z"}, {"y"}, {"b"}, {"a"}}) {
		t.Errorf("the columns are %v", order)
	}
}

func TestFloatsReadBackWithTheSameBits(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var rows [][]ir.Value
	for len(rows) < 4000 {
		for _, x := range []float64{math.Float64frombits(random.Uint64()), random.NormFloat64() * 1000} {
			if !Missing(ir.Float(x)) {
				rows = append(rows, []ir.Value{ir.Float(x)})
			}
		}
	}
	type row struct {
		X float64 `parquet:"x,optional"`
	}
	columns := []Column{{"x", ir.FloatType}}
	cells, _ := csv.NewReader(bytes.NewReader(written(t, CSV, columns, rows))).ReadAll()
	lines := json.NewDecoder(bytes.NewReader(written(t, JSONLines, columns, rows)))
	file := bytes.NewReader(written(t, Parquet, columns, rows))
	stored, _ := parquet.Read[row](file, file.Size())
	for i, want := range rows {
		var line row
		cell, _ := strconv.ParseFloat(cells[i+1][0], 64)
		if err := lines.Decode(&line); err != nil || cell != want[0].Float() || line.X != cell || stored[i].X != cell {
			t.Fatalf("%v became %v, %v and %v (%v)", want[0], cell, line.X, stored[i].X, err)
		}
	}
}

func TestTextThatASpreadsheetWouldComputeStaysText(t *testing.T) {
	for text, want := range map[string]string{
		"=A1": "'=A1", "+A1": "'+A1", "-2+3": "'-2+3", "@SUM": "'@SUM", "\t=A1": "\"'\t=A1\"", "-inf": "'-inf",
		"a;=A1": `"a;=A1"`, "-5": "-5", "a=b": "a=b", "": `""`,
	} {
		got := written(t, CSV, []Column{{text, ir.TextType}}, [][]ir.Value{{ir.Text(text)}})
		if string(got) != strings.Repeat(want+"\n", 2) {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestAClashingColumnIsRenamedAndNoOtherIs(t *testing.T) {
	got := written(t, CSV, []Column{{Name: "time"}, {Name: "time"}, {Name: "time_2"}}, nil)
	if string(got) != "time,time_3,time_2\n" {
		t.Errorf("got %s", got)
	}
}

func TestParquetLeavesMemoryAsItGrows(t *testing.T) {
	var file bytes.Buffer
	columns, row := make([]Column, 64), make([]ir.Value, 64)
	table, _ := New(&file, Parquet, columns)
	for i := range 2 * valuesPerGroup / len(columns) {
		for j := range row {
			row[j] = ir.Float(float64(i * j))
		}
		if err := table.Write(row); err != nil {
			t.Fatal(err)
		}
	}
	if file.Len() < valuesPerGroup {
		t.Errorf("only %d bytes were written before Close", file.Len())
	}
}

func TestParquetHasASpoolUntilItIsClosedAndSparesAnOldOne(t *testing.T) {
	t.Chdir(t.TempDir())
	names := func() (list []string) {
		entries, _ := os.ReadDir(".")
		for _, e := range entries {
			if !strings.HasPrefix(e.Name(), ".") {
				list = append(list, e.Name())
			}
		}
		return list
	}
	if err := os.WriteFile("m.parquet.partial.csv", nil, 0o666); err != nil {
		t.Fatal(err)
	}
	table, err := Start("m.parquet", Parquet, mixed)
	if err != nil || table.Write(mixedRows[0]) != nil {
		t.Fatal(err)
	}
	if got := names(); !reflect.DeepEqual(got, []string{"m.parquet.partial-2.csv", "m.parquet.partial.csv"}) {
		t.Errorf("while open: %v", got)
	}
	if err := table.Close(); err != nil || !reflect.DeepEqual(names(), []string{"m.parquet", "m.parquet.partial.csv"}) {
		t.Errorf("once closed: %v, %v", names(), err)
	}
}
