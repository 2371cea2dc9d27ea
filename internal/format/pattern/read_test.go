package pattern

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/orrery/orrery/internal/testfiles"
	"github.com/orrery/orrery/plugin"
)

func readAs(extension, content string) (plugin.Data, error) {
	readers := Plugin().Readers
	i := slices.IndexFunc(readers, func(r plugin.Reader) bool { return slices.Contains(r.Extensions, extension) })
	return readers[i].Read([]byte(content))
}

// mustRead also checks that the content alone tells the format.
func mustRead(t *testing.T, extension, content string) *pattern {
	t.Helper()
	for _, r := range Plugin().Readers {
		if detected := r.Detect([]byte(content)); detected != slices.Contains(r.Extensions, extension) {
			t.Errorf("%.80q: detected as %s is %v", content, r.Name, detected)
		}
	}
	data, err := readAs(extension, content)
	if err != nil {
		t.Fatalf("%.80q: %v", content, err)
	}
	return data.(*pattern)
}

func mustOpen(t *testing.T, path string) *pattern {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return mustRead(t, filepath.Ext(path), string(content))
}

// drawn shows a raster with a digit a cell, and / between rows.
func drawn(r *plugin.Raster) string {
	rows := make([]string, r.Height)
	for y := range rows {
		rows[y] = strings.Repeat(".", r.Width)
	}
	for run := range r.Runs {
		row := rows[run.Y]
		rows[run.Y] = row[:run.X] + strings.Repeat(fmt.Sprint(int(run.Value)%10), run.Length) + row[run.X+run.Length:]
	}
	return strings.Join(rows, "/")
}

func TestPublicPatternsHaveTheirRuleAndPopulation(t *testing.T) {
	for _, row := range testfiles.Rows(t, testfiles.Public(t, "patterns/expected.tsv")) {
		p := mustOpen(t, testfiles.Public(t, "patterns/"+row["file"]))
		if got, want := fmt.Sprint(p.Facts()[:2]), fmt.Sprintf("[{rule %s} {population %s}]", row["rule"], row["pop_start"]); got != want {
			t.Errorf("%s: got %s, want %s", row["file"], got, want)
		}
		if _, err := p.Model("", nil); err != nil {
			t.Errorf("%s: %v", row["file"], err)
		}
	}
}

func TestFilesThatTripOtherReadersHaveTheirFacts(t *testing.T) {
	for name, want := range map[string]string{
		"row_count.rle":      "[{rule B3/S23} {population 6} {width 3} {height 5}]",
		"tight_header.rle":   "[{rule B3/S23} {population 5} {width 3} {height 3}]",
		"empty_survival.rle": "[{rule B2/S} {population 2} {width 2} {height 1}]",
	} {
		if got := fmt.Sprint(mustOpen(t, "testdata/"+name).Facts()); got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}

func TestEveryWayToWriteAGliderReadsTheSame(t *testing.T) {
	for content, extension := range map[string]string{
		"x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n":                     ".rle",
		"\uFEFF#N Glider\r\n\r\n  X=3,Y=3\r\n  bob$2b\r\no$3\r\no!\x1a": ".rle",
		"bo$2bo$3o!":              ".rle",
		"x = 3, y = 3\nbo$2bo$3o": ".rle",
		"x = 0, y = 0\n2$ 4bo $\n#C a remark\n5bo$3b3o!":                     ".rle",
		"x = 3, y = 3\n.A$2.A$3A! and then\nx = 1, y = 1\n?!":                ".rle",
		"x = 3, y = 3\nbx$2by$zox!":                                          ".rle",
		"#CXRLE Pos=-99999999999999999999,7 Gen=3\nx = 3, y = 3\nbo$2bo$3o!": ".rle",
		"!Name: Glider\n!\n\n.O\n..O  \nOOO\n\n":                             ".cells",
		"  .*.\r  ..*\r  ***":                                                ".cells",
		"#Life 1.06\n1 1\n0 -1\n1\t0\n-1 1\n0 1\n1 1\n":                      ".lif",
	} {
		p := mustRead(t, extension, content)
		if got := fmt.Sprint(drawn(p.Raster), p.Facts()); got != ".1./..1/111[{rule B3/S23} {population 5} {width 3} {height 3}]" {
			t.Errorf("%q: got %s", content, got)
		}
	}
}

func TestTheRuleMayBeInAComment(t *testing.T) {
	for content, extension := range map[string]string{"#r 23/36\n#R -1 -1\nx = 1, y = 1\no!": ".rle", "!Rule: 23/36\nO": ".cells"} {
		if got := mustRead(t, extension, content).rule; got != "23/36" {
			t.Errorf("%q: got %s", content, got)
		}
	}
}

func TestRandomRunsOfEveryStateSurviveAnyLineBreaks(t *testing.T) {
	luck := rand.New(rand.NewPCG(1, 1))
	var want []plugin.Run
	var body strings.Builder
	for state, x, y := 1, 0, 0; state < 256; state++ {
		run, gap := plugin.Run{X: x, Y: y, Length: 1 + luck.IntN(200), Value: float64(state)}, 1+luck.IntN(20)
		prefix := []string{"", "p", "q", "r", "s", "t", "u", "v", "w", "x", "y"}[(state-1)/24]
		fmt.Fprintf(&body, "%d%s%c%d", run.Length, prefix, 'A'+(state-1)%24, gap)
		if want = append(want, run); luck.IntN(4) == 0 {
			x, y = 0, y+gap
			body.WriteByte('$')
		} else {
			x += run.Length + gap
			body.WriteByte('.')
		}
	}
	content := "x = 0, y = 0, rule = /2/256\n"
	for line := range slices.Chunk([]byte(body.String()+"!"), 7) {
		content += string(line) + "\n"
	}
	if got := slices.Collect(mustRead(t, ".rle", content).Runs); !slices.Equal(got, want) {
		t.Errorf("got %v\nwant %v", got, want)
	}
}

func TestABoundedGridKeepsThePatternsPlace(t *testing.T) {
	for content, want := range map[string]string{
		"x = 5, y = 1, rule = B3/S23\no!":                        "1",
		"x = 5, y = 1, rule = B3/S23:P9,1\no!":                   "1....",
		"x = 2, y = 1, rule = B3/S23:P5,1\n2o!":                  "11.",
		"x = 1, y = 1, rule = B3/S23:P4,1\no!":                   ".1",
		"x = 0, y = 0, rule = B3/S23:P3,2\no!":                   "1../...",
		"#CXRLE Pos=1,-1\nx = 1, y = 1, rule = B3/S23:P4,3\no!":  "...1/..../....",
		"#CXRLE Pos=3,0\nx = 1, y = 1, rule = B3/S23:P4,1\no!":   ".......1", // wider than the grid, so refused by it
		"#CXRLE Pos=30,0\nx = 1, y = 1, rule = B3/S23:T4,1\no!":  "1",
		"#CXRLE Pos=30,-1\nx = 1, y = 1, rule = B3/S23:P0,3\no!": "1/./.",
	} {
		if got := drawn(mustRead(t, ".rle", content).Raster); got != want {
			t.Errorf("%q: got %s, want %s", content, got, want)
		}
	}
}

func TestAHugePatternInASmallFileCostsNothing(t *testing.T) {
	p := mustRead(t, ".rle", "x = 999999999, y = 999999999\n999999999o999999998$o!")
	if got := fmt.Sprint(p.Facts()[1:]); got != "[{population 1000000000} {width 999999999} {height 999999999}]" {
		t.Error(got)
	}
}

func TestBadFilesAreRefusedWithTheLine(t *testing.T) {
	for _, c := range [][3]string{
		{".rle", " \n", "empty"},
		{".rle", "\x89PNG\x00\x01\x02", "binary"},
		{".rle", "<html>", `line 1: '<' has no meaning`},
		{".rle", "#C only\n#C remarks\n", "line 2: the file ends before its cells"},
		{".rle", "x = 3, y = 3\n", "line 1: the file ends before its cells"},
		{".rle", "#N\nx = 3, y = 3\nbo$\n2bo$\n", "line 4: the pattern ends after 2 of its 3 rows"},
		{".rle", "x = 3, y = 3\nbo$2bo$o2", "line 2: the pattern ends in the middle of a run"},
		{".rle", "bo$2bo", "line 1: there is neither a header nor"},
		{".rle", "\nx = -3, y = 3\no!", "line 2: the header"},
		{".rle", "x = 99999999999999999999, y = 1\no!", "line 1: the header claims"},
		{".rle", "x = 1, y = 1\n99999999999999999999o!", "line 2: the pattern is over the limit"},
		{".rle", "x = 1, y = 1\n999999999$999999999$o!", "line 2: the pattern is over the limit"},
		{".rle", "x = 1, y = 1\nyP!", "line 2: a cell's state is over 255"},
		{".cells", "!Name\n.O\n.#\n", "line 3: '#' has no meaning"},
		{".cells", "!Name\n", "line 1: the file ends before its cells"},
		{".lif", "#Life 1.05\n#P 0 0\n**\n", "line 1: this is Life 1.05"},
		{".lif", "#Life 1.06\n0 0\n1\n", `line 3: "1" should be the x and y`},
		{".lif", "#Life 1.06\n0 99999999999\n", "line 2:"},
		{".lif", "# notes\n", "neither a #Life 1.06 header nor a cell"},
	} {
		if _, err := readAs(c[0], c[1]); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%q: got %v, want %s", c[1], err, c[2])
		}
	}
}
