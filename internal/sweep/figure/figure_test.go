package figure

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"image/color"
	"image/png"
	"io"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/orrery/orrery/internal/table"
	"github.com/orrery/orrery/ir"
	"github.com/orrery/orrery/plugin"
)

func read(t *testing.T, text string) *plugin.Table {
	t.Helper()
	data, err := ReadTable([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func made(t *testing.T, text string, o Options) *Figure {
	t.Helper()
	f, err := New(read(t, text), o)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func TestObservedPointsHaveTheColourOfTheirCurveInASharedPanel(t *testing.T) {
	f := made(t, "time,a,b\n0,1,2\n1,2,1\n", Options{Reference: read(t, "time,b\n0,2\n1,1\n"), Observed: true})
	if c := f.panels[0].curves; len(c) != 3 || c[2].ink != c[1].ink || c[2].ink == c[0].ink || f.legend[2].ink != black {
		t.Errorf("the curves are %+v", c)
	}
}

func written(t *testing.T, f *Figure, format Format) []byte {
	t.Helper()
	var file bytes.Buffer
	if err := f.Write(&file, format); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

// swept returns the table of a sweep of so many runs, whose metric m is a + 10b.
func swept(runs int, params func(run int) (a, b int)) string {
	text := "run,replicate,seed,a,b,steps,stopped,hash,m\n"
	for run := range runs {
		a, b := params(run)
		text += fmt.Sprintf("%d,0,1,%d,%d,5,steps,ab,%d\n", run, a, b, a+10*b)
	}
	return text
}

const timed = `run,replicate,seed,a,steps,time,stopped,hash,m
0,0,1,1,0,0,,,1
0,0,1,1,1,1,steps,ab,2
1,0,1,2,0,0,,,3
1,0,1,2,1,1,steps,ab,4
2,1,2,2,0,0,,,99
2,1,2,2,1,1,failed: line 3: no,,
`

func TestTheFigureSuitsTheTable(t *testing.T) {
	for want, text := range map[string]string{
		"series [time] [s i] [] []":  "step,time,s,i\n0,0,9,1\n1,1,7,3\n",
		"series [year] [rain] [] []": "year,town,rain\n2001,A,3\n2002,A,4\n",
		"means [town] [rain] [] []":  "town,rain\nA,3\nA,4\nB,4\n",
		"histogram [wait] [] [] []":  "wait\n1\n2\n",
		"histogram [m] [] [] []":     swept(9, func(int) (int, int) { return 1, 1 }),
		"means [a] [m] [] []":        swept(9, func(i int) (int, int) { return i, 1 }),
		"means [b] [m] [] [a]":       swept(27, func(i int) (int, int) { return i % 3, i / 3 }),
		"heat [a] [b] [m] []":        swept(81, func(i int) (int, int) { return i % 9, i / 9 }),
		"scatter [a b] [m] [] []":    swept(31, func(i int) (int, int) { return i, i * 7 % 31 }),
		"means [time] [m] [] [a]":    timed,
	} {
		if f := made(t, text, Options{}); fmt.Sprint(f.Kind, " ", f.X, f.Y, f.Z, f.By) != want {
			t.Errorf("got %s %v %v %v %v, want %s", f.Kind, f.X, f.Y, f.Z, f.By, want)
		}
	}
}

func TestABandIsStudentsInterval(t *testing.T) {
	// For 1 to 5 the standard error is √0.5, and tables give t = 2.776445 for 4 degrees of freedom.
	got := made(t, "x,y\n1,1\n1,2\n1,3\n1,4\n1,5\n2,7\n", Options{}).panels[0].curves[0].points
	if got[0].y != 3 || math.Abs(got[0].margin-2.776445*math.Sqrt(0.5)) > 1e-5 || got[1] != (estimate{2, 7, 0}) {
		t.Errorf("got %v", got)
	}
}

func TestFailedRunsAndMissingValuesAreCountedNotDrawn(t *testing.T) {
	f := made(t, timed, Options{X: []string{"a"}})
	if got := f.panels[0].curves[0].points; f.Failed != 2 || !slices.Equal(got, []estimate{{1, 2, 0}, {2, 4, 0}}) {
		t.Errorf("%d failed, and the ends of the rest are %v", f.Failed, got)
	}
	f = made(t, "x,y\n1,5\n2,\n3,NA\n4,0\n5,#DIV/0!\n6,7\n", Options{LogY: true})
	if got := f.panels[0].curves[0].points; f.Skipped != 4 || len(got) != 2 || !strings.Contains(f.Notes[0], "4 of 6") {
		t.Errorf("skipped %d, drew %v, and said %q", f.Skipped, got, f.Notes)
	}
}

func TestARunThatEndsEarlyStaysInTheMean(t *testing.T) {
	f := made(t, `run,replicate,seed,steps,time,stopped,hash,m
0,0,1,0,0,,,0
0,0,1,1,0.5,idle,ab,10
1,1,2,0,0,,,2
1,1,2,1,1,,,4
1,1,2,2,2,until,ab,6
`, Options{})
	var got []float64
	for _, e := range f.panels[0].curves[0].points {
		got = append(got, e.x, e.y)
	}
	if !slices.Equal(got, []float64{0, 1, 1, 7, 2, 8}) || len(f.Notes) != 1 {
		t.Errorf("got %v, with the notes %q", got, f.Notes)
	}
}

func TestEachCellOfAHeatMapHasItsOwnMean(t *testing.T) {
	h := made(t, "a,b,m\n1,10,1\n1,10,3\n4,10,5\n1,20,7\n", Options{Kind: Heat}).panels[0].heat
	if got := fmt.Sprint(h.xEdges, h.yEdges, h.cells); got != "[-0.5 2.5 5.5] [5 15 25] [2 5 7 NaN]" {
		t.Errorf("got %s", got)
	}
}

func TestAHistogramOfWholeNumbersCentresThem(t *testing.T) {
	got := made(t, "die\n1\n2\n2\n4\n", Options{}).panels[0].curves[0].points
	want := []estimate{{0.5, 1, 0}, {1.5, 1, 0}, {1.5, 2, 0}, {2.5, 2, 0}, {2.5, 0, 0}, {3.5, 0, 0}, {3.5, 1, 0}, {4.5, 1, 0}}
	if !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestAReferenceIsMatchedByTheNamesOfItsColumns(t *testing.T) {
	f := made(t, "x,y\n1,1\n2,4\n", Options{Reference: read(t, "exact;x\n4,5;2\n1,5;1\n")})
	if got := f.panels[0].curves[1].points; !slices.Equal(got, []estimate{{1, 1.5, 0}, {2, 4.5, 0}}) {
		t.Errorf("got %v", got)
	}
}

func TestEveryFormOfATableGivesOneFigure(t *testing.T) {
	want := written(t, made(t, "\ufeffMy results\r\n\r\nx;y\r\n1;0,5\r\n;\r\n2;\r\n3;1,25\r\n", Options{}), SVG)
	columns := []table.Column{{Name: "x", Type: ir.IntType}, {Name: "y", Type: ir.FloatType}}
	for _, format := range []table.Format{table.CSV, table.JSONLines, table.Parquet} {
		var file bytes.Buffer
		err := table.WriteAll(&file, format, columns, func(yield func([]ir.Value, error) bool) {
			for i, y := range []ir.Value{ir.Float(0.5), {}, ir.Float(1.25)} {
				yield([]ir.Value{ir.Int(int64(i + 1)), y}, nil)
			}
		})
		if err != nil || !bytes.Equal(written(t, made(t, file.String(), Options{}), SVG), want) {
			t.Errorf("format %d gives another figure (%v)", format, err)
		}
		if _, err := ReadTable(file.Bytes()[:file.Len()-3]); err == nil && format != table.CSV {
			t.Errorf("format %d reads although it is cut short", format)
		}
	}
}

func TestAFigureHasTheSameBytesEachTime(t *testing.T) {
	for _, format := range []Format{PNG, SVG, PDF} {
		o := Options{Title: "β and μ", Width: 144, Height: 144}
		first := written(t, made(t, timed, o), format)
		if !bytes.Equal(first, written(t, made(t, timed, o), format)) {
			t.Errorf("%s differs", format)
		}
		if format == PDF && (!bytes.Contains(first, []byte("/FontFile2")) || !bytes.Contains(first, []byte("D:19700101"))) {
			t.Error("the PDF lacks its font, or has the time in it")
		}
		if format == PNG {
			if picture, err := png.Decode(bytes.NewReader(first)); err != nil || picture.Bounds().Dx() != 600 {
				t.Errorf("two inches are not 600 pixels (%v)", err)
			}
		}
	}
}

func TestTextStaysTextInSVG(t *testing.T) {
	const title = `</text><script>alert("&")</script> $x^2$`
	decoder := xml.NewDecoder(bytes.NewReader(written(t, made(t, "a<b,y\n1,2\n2,3\n", Options{Title: title, YLabel: "\x01\xff"}), SVG)))
	var texts []string
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			t.Fatal(err)
		}
		if text, ok := token.(xml.CharData); ok {
			texts = append(texts, string(text))
		}
	}
	if !slices.Contains(texts, title) || !slices.Contains(texts, "a<b") {
		t.Error("the title or the label is not there as it was typed")
	}
}

func TestRefusalsSayWhatToDo(t *testing.T) {
	const text = "x,speed,town,none\n-1,2,A,\n-2,3,B,\n"
	for want, o := range map[string]Options{
		`did you mean "speed"?`:       {Y: []string{"sped"}},
		"holds text":                  {Y: []string{"town"}},
		"is empty":                    {Y: []string{"none"}},
		"log axis cannot show":        {LogX: true},
		"--z colours a heat map":      {Kind: Series, Z: []string{"speed"}},
		`reference has no column "x"`: {Reference: read(t, "z,speed\n1,2\n")},
	} {
		if _, err := New(read(t, text), o); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestTicksAreRound(t *testing.T) {
	for _, c := range []struct {
		axis
		want []string
	}{
		{axis{low: -0.21, high: 0.31}, []string{"−0.2", "−0.1", "0.0", "0.1", "0.2", "0.3"}},
		{axis{low: 0, high: 4.2e6}, []string{"0", "1e6", "2e6", "3e6", "4e6"}},
		{axis{low: -2.1, high: 1.2, log: true}, []string{"0.01", "0.1", "1", "10"}},
	} {
		var got []string
		for _, tick := range c.ticks(6) {
			if tick.label != "" {
				got = append(got, tick.label)
			}
		}
		if !reflect.DeepEqual(got, c.want) {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

// A page checks that all which is drawn lies on it.
type page struct {
	t             *rapid.T
	width, height float64
}

func (p page) check(points ...point) {
	for _, at := range points {
		if !(at.x >= 0 && at.x <= p.width && at.y >= 0 && at.y <= p.height) {
			p.t.Fatalf("%v is off the page", at)
		}
	}
}

func (p page) stroke(_ pen, line []point)          { p.check(line...) }
func (p page) fill(_ color.NRGBA, corners []point) { p.check(corners...) }
func (p page) text(_ caption, at point)            { p.check(at) }
func (page) write(io.Writer) error                 { return nil }

func TestAnyNumbersAreRefusedOrStayOnThePage(t *testing.T) {
	cell := rapid.OneOf(rapid.Map(rapid.Float64(), ir.Float), rapid.Map(rapid.Int64Range(-2, 3), ir.Int), rapid.Just(ir.Value{}))
	rapid.Check(t, func(t *rapid.T) {
		data, rows := &plugin.Table{}, rapid.IntRange(1, 12).Draw(t, "rows")
		for _, name := range []string{"a", "b", "c"} {
			data.Columns = append(data.Columns, plugin.Column{Name: name, Values: rapid.SliceOfN(cell, rows, rows).Draw(t, name)})
		}
		f, err := New(data, Options{
			Kind: rapid.SampledFrom([]string{Series, Means, Scatter, Heat, Histogram}).Draw(t, "kind"),
			LogX: rapid.Bool().Draw(t, "log x"), LogY: rapid.Bool().Draw(t, "log y"),
		})
		if err == nil {
			width, height := f.size()
			_ = f.draw(page{t, width, height}, width, height) // labels may be too long for it
		}
	})
}
