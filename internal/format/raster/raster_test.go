package raster

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/orrery/orrery/internal/testfiles"
	"github.com/orrery/orrery/plugin"
)

func mustRead(t *testing.T, content string) *plugin.Raster {
	t.Helper()
	data, err := read([]byte(content))
	if err != nil || !detect([]byte(content)) {
		t.Fatalf("%.200q: not detected, or %v", content, err)
	}
	return data.(*plugin.Raster)
}

func checkFacts(t *testing.T, path string, want map[string]string) {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	got := map[string]string{}
	for _, fact := range mustRead(t, string(content)).Facts() {
		got[fact.Name] = fmt.Sprint(fact.Value)
		if f, ok := fact.Value.(float64); ok {
			got[fact.Name] = strconv.FormatFloat(f, 'f', -1, 64)
		}
	}
	if fmt.Sprint(got) != fmt.Sprint(want) {
		t.Errorf("%s: got %v, want %v", path, got, want)
	}
}

func TestPublicRastersHaveTheirPublishedFacts(t *testing.T) {
	for _, row := range testfiles.Rows(t, testfiles.Public(t, "rasters/expected.tsv")) {
		checkFacts(t, testfiles.Public(t, "rasters/"+row["file"]), map[string]string{
			"width": row["ncols"], "height": row["nrows"], "nodata": row["nodata_cells"], "sum": row["sum"], "min": row["min"], "max": row["max"],
		})
	}
}

func TestAHeaderWithoutNoDataDoesNotEatTheFirstRow(t *testing.T) {
	checkFacts(t, "testdata/no_nodata.asc", map[string]string{"width": "2", "height": "2", "nodata": "0", "sum": "10", "min": "1", "max": "4"})
}

func TestEveryWayToWriteARasterReadsTheSame(t *testing.T) {
	const size = "ncols 3\nnrows 2\n"
	want := []plugin.Run{{X: 1, Length: 2, Value: 1.5}, {Y: 1, Length: 1}, {X: 2, Y: 1, Length: 1, Value: -2}}
	for _, content := range []string{
		size + "xllcorner 0\nyllcorner 0\ncellsize 1\nNODATA_value -9999\n-9999 1.5 1.5\n0 -9999.0 -2\n",
		"\uFEFFNROWS\t2\r\nNCOLS  3\r\nXLLCENTER 0.5\r\nYLLCENTER 0.5\r\nDX 1\r\nDY 2\r\n\r\n nan 1.5 15e-1 \r\n 0 -NaN -2",
		size + "nodata_value 7\n7 1.5\n1.5 0\n7 -2\n",
		size + "nodata_value 7\n7 1.5 1.5 0 7 -2\n",
		size + "cellsize 0,25\nNODATA_value -9999,0\n-9999 1,5 1,5\n0 -9999 -2\n",
		size + "NODATA_value nan\nnan 1.5 1.5\n0 nan -2\n",
		size + "NODATA_value -3.40282e+38\n-3.4028234663852886e+38 1.5 1.5\n0 -3.402823e+38 -2\n",
	} {
		raster := mustRead(t, content)
		if got := slices.Collect(raster.Runs); !slices.Equal(got, want) {
			t.Errorf("%q: got %v", content, got)
		}
		if got := fmt.Sprint(raster.Facts()); got != "[{width 3} {height 2} {sum 1} {min -2} {max 1.5} {nodata 2}]" {
			t.Errorf("%q: got %v", content, got)
		}
	}
}

func TestARasterWithNoDataAtAllHasNoLeastValue(t *testing.T) {
	if got := fmt.Sprint(mustRead(t, "ncols 1\nnrows 1\nnan").Facts()[2:]); got != "[{sum 0} {min <nil>} {max <nil>} {nodata 1}]" {
		t.Error(got)
	}
}

func TestBadRastersAreRefusedWithTheLine(t *testing.T) {
	const size = "ncols 2\nnrows 2\n"
	for content, want := range map[string]string{
		"":                                      "empty",
		"-----BEGIN PGP SIGNATURE-----\n":       "line 1: the header has no ncols",
		"ncols 2\n1 2\n":                        "line 2: the header has no nrows",
		"ncol 2\n":                              `line 1: "ncol" is not a key of an ESRI ASCII raster: did you mean "ncols"?`,
		"ncols 0\n":                             "line 1: ncols must be a whole number",
		"ncols nan\n":                           "line 1: ncols must be a whole number",
		size + "ncols 3\n":                      "line 3: the header gives ncols twice",
		size:                                    "line 2: the file ends after 0 of its 2×2 values",
		size + "1 2\n":                          "line 3: the file ends after 2 of its 2×2 values",
		size + "1 2\n3\n":                       "line 4: the row has 1 values, and ncols is 2",
		size + "1 2 3\n4\n":                     "line 3: the row has 3 values",
		size + "1 2\n3 4\n5 6\n":                "line 5: the file has 6 values",
		size + "1 2\n3 x\n":                     `line 4: "x" is not a number`,
		size + "1 2\n3 inf\n":                   "line 4: \"inf\" is not a finite number",
		size + "1.5 2\n1,000 4\n":               "line 4: at \"1,000\" the values have used both",
		"ncols 999999999\nnrows 999999999\n1\n": "line 3: the file ends after 1 of",
	} {
		if _, err := read([]byte(content)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", content, err, want)
		}
	}
}
