package movingai

import (
	"fmt"
	"strings"
	"testing"

	"github.com/orrery/orrery/internal/load"
	"github.com/orrery/orrery/internal/testfiles"
	"github.com/orrery/orrery/plugin"
)

var registry = plugin.NewRegistry(Plugin())

// draw returns the rows of a map, from its runs.
func draw(raster *plugin.Raster) []string {
	rows := make([]string, raster.Height)
	for run := range raster.Runs {
		rows[run.Y] = rows[run.Y][:run.X] + strings.Repeat(raster.Symbols[int(run.Value)], run.Length)
	}
	return rows
}

func TestPublicMapsAndScenariosHaveTheirPublishedFacts(t *testing.T) {
	read := func(name string) plugin.Data {
		file, err := load.ReadFile(registry, testfiles.Public(t, "maps/"+name))
		if err != nil {
			t.Fatal(err)
		}
		return file.Data
	}
	for _, row := range testfiles.Rows(t, testfiles.Public(t, "maps/expected.tsv")) {
		raster, table := read(row["file"]).(*plugin.Raster), read(row["file"]+".scen").(*plugin.Table)
		rows, sum := draw(raster), 0.0
		for i, line := range table.Lines {
			at := func(column int) int64 { return table.Columns[column].Values[i].Int() }
			if rows[at(5)][at(4)] != '.' || rows[at(7)][at(6)] != '.' {
				t.Errorf("%s, line %d: an end is not on open ground", row["file"], line)
			}
			sum += table.Columns[lengthAt].Values[i].Float()
		}
		want := fmt.Sprintf("[{width %s} {height %s} {passable %s}] %s %s", row["width"], row["height"], row["passable_cells"], row["scen_rows"], row["sum_published_lengths"])
		if got := fmt.Sprintf("%v %d %.5f", raster.Facts(), len(table.Lines), sum); got != want {
			t.Errorf("%s: got %s, want %s", row["file"], got, want)
		}
	}
}

func TestAMapKeepsItsCharacters(t *testing.T) {
	file, err := load.ParseFile(registry, "nameless", []byte("\uFEFFtype octile\r\nwidth 4\r\nheight\t2\r\nmap\r\n..GS \r\n@OTW\r\n\r\n"))
	if err != nil {
		t.Fatal(err)
	}
	if got := fmt.Sprint(draw(file.Data.(*plugin.Raster)), file.Data.Facts()); got != "[..GS @OTW] [{width 4} {height 2} {passable 4}]" {
		t.Error(got)
	}
}

func TestScenariosArePartedByTabsOrSpaces(t *testing.T) {
	file, err := load.ParseFile(registry, "nameless", []byte("version 1.0\n0 a.map 9 5 8 1 2 3 4.5\n\n1\tmy a.map\t9\t5\t0\t0\t0\t4\t4\n"))
	if err != nil {
		t.Fatal(err)
	}
	table := file.Data.(*plugin.Table)
	got := fmt.Sprint(table.Lines)
	for _, c := range table.Columns {
		got += fmt.Sprint(" ", c.Name, c.Values)
	}
	if got != `[2 4] bucket[0 1] map["a.map" "my a.map"] width[9 9] height[5 5] start_x[8 0] start_y[1 0] goal_x[2 0] goal_y[3 4] length[4.5 4.0]` {
		t.Error(got)
	}
}

func TestBadFilesAreRefusedWithTheLine(t *testing.T) {
	const header = "type octile\nheight 2\nwidth 2\nmap\n"
	for _, c := range [][3]string{
		{"map", "", "empty"},
		{"map", "{}", "line 1: a Moving AI map begins with"},
		{"map", "type octile\n", "line 1: the file ends before"},
		{"map", "type octile\nheight -1\n", "line 2: the height must be"},
		{"map", "type octile\nheight 1\nmap\n", "line 3: the height and the width must"},
		{"map", "height 999999999999\nwidth 1\nmap\n.\n", "line 4: the file ends after 1 of"},
		{"map", header + "..\n.\n", "line 6: the row has 1 cells"},
		{"map", header + "..\n.#\n", "line 6: '#' in column 2 is no terrain"},
		{"map", header + "..\n..\n..\n", "line 7: this row is one more"},
		{"scen", "version 1\n0 m 9 5 1 1 2 2\n", "line 2: the row has 8 values"},
		{"scen", "version 1\n0 m 9 5 1 x 2 2 1\n", "line 2: start_y must be a whole number"},
		{"scen", "version 1\n0 m 9 5 1 1 2 5 1\n", "line 2: goal_y is 5, which is outside a map of height 5"},
		{"scen", "version 1\n0 m 9 5 1 1 2 2 far\n", "line 2: length must be a number"},
	} {
		if _, err := load.ParseFile(registry, "bad."+c[0], []byte(c[1])); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%q: got %v, want %s", c[1], err, c[2])
		}
	}
}
