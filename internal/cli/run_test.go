package cli

import (
	"fmt"
	"image/gif"
	"image/png"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"

	"github.com/orrery/orrery"
)

func column(t *testing.T, path string, index int) string {
	t.Helper()
	var cells []string
	for _, row := range records(t, path)[1:] {
		cells = append(cells, row[index])
	}
	return strings.Join(cells, " ")
}

func TestARunEndsAtItsFlagsElseItsOwnLengthElseItsStopElse100(t *testing.T) {
	enter(t, "own.star", strings.Replace(counter, "dt = 0.1", "steps = 7", 1), "when.star", counter+"stop_when(lambda: w.n == 150)\n",
		"stop.star", counter+"def end():\n    if w.n == 120:\n        stop()\nrule(end)\n")
	for args, want := range map[string]string{
		"counter.star":                     "100 steps",
		"counter.star --steps 0":           "0 steps",
		"counter.star --until 0.3":         "3 until",
		"counter.star --until 0.39":        "3 until",
		"counter.star --until 9 --steps 5": "5 steps",
		"own.star":                         "7 steps",
		"own.star --until 12":              "12 until",
		"when.star":                        "150 stop_when",
		"stop.star":                        "120 stop",
	} {
		if got := answered(t, exitOK, "run "+args); fmt.Sprint(got["steps"], " ", got["stopped"]) != want {
			t.Errorf("orrery run %s: got %v, want %s", args, got, want)
		}
	}
}

func TestTheResultHasTheHashOfTheGoAPIAndNullForInfinity(t *testing.T) {
	enter(t)
	got := answered(t, exitOK, "run counter.star --steps 3")
	if !reflect.DeepEqual(got["metrics"], map[string]any{"n": 3.0, "time": nil}) || got["seed"] != 1.0 || got["model"] != "counter.star" {
		t.Errorf("got %v", got)
	}
	model, _ := orrery.Load("life")
	sim, err := model.Start(t.Context(), orrery.Options{Seed: 9, Params: map[string]any{"size": 16}})
	if err != nil || sim.Run(t.Context(), 5) != nil {
		t.Fatal(err)
	}
	defer sim.Close()
	if hash := answered(t, exitOK, "run life --seed 9 --set size=16 --steps 5")["hash"]; hash != fmt.Sprintf("%016x", sim.Hash()) {
		t.Errorf("the hash is %v, want %016x", hash, sim.Hash())
	}
}

func TestTheClockDoesNotDrift(t *testing.T) {
	enter(t)
	for _, every := range []string{"", "--every 0.1"} {
		answered(t, exitOK, "run counter.star --until 1000 --out m.csv "+every)
		rows := records(t, "m.csv")
		if len(rows) != 1+10_001 || !slices.Equal(rows[0], []string{"step", "time", "n", "time_2"}) ||
			!slices.Equal(rows[len(rows)-1], []string{"10000", "1000.0", "10000", ""}) {
			t.Errorf("%d lines, from %v to %v", len(rows), rows[0], rows[len(rows)-1])
		}
	}
}

func TestARowBetweenTicksShowsTheEarlierAndNonePassesTheEnd(t *testing.T) {
	enter(t)
	for flags, want := range map[string]string{
		"--steps 10 --every 0.3":  "0 3 6 9",
		"--steps 10 --every 0.25": "0 2 5 7 10",
		"--steps 2 --every 0.05":  "0 0 1 1 2",
		"--steps 0":               "0",
	} {
		answered(t, exitOK, "run counter.star --out m.csv "+flags)
		if got := column(t, "m.csv", 2); got != want {
			t.Errorf("%s: the counts are %s, want %s", flags, got, want)
		}
	}
}

// bell rings twice at each of the times 0, gap, 2·gap and so on.
const bell = `model("Bell")
gap = param("gap", 1.0)
rounds = param("rounds", 4)
w = state(rings = 0)
def echo():
    w.rings += 1
def ring():
    w.rings += 1
    emit(echo)
    if w.rings < 2 * rounds - 1:
        emit(ring, after = gap)
setup(lambda: emit(ring))
metric("rings", lambda: w.rings)
`

func TestRowsOfAnEventModelHoldEveryEventUpToTheirTime(t *testing.T) {
	enter(t, "bell.star", bell)
	for flags, want := range map[string][2]string{
		"--every 0.1 --until 0.3": {"0.0 0.1 0.2 0.3", "2 2 2 2"},
		"--every 1.5":             {"0.0 1.5 3.0", "2 4 8"},
		"--every 2":               {"0.0 2.0", "2 6"},
		"--steps 3":               {"0.0 1.0", "2 3"},
		"--set gap=0.5":           {"0.0 1.0 1.5", "2 6 8"},
		"--until 0":               {"0.0", "2"},
	} {
		watched := answered(t, exitOK, "run bell.star --out m.csv "+flags)
		if got := [2]string{column(t, "m.csv", 1), column(t, "m.csv", 2)}; got != want {
			t.Errorf("%s: times and rings are %q, want %q", flags, got, want)
		}
		alone := answered(t, exitOK, "run bell.star "+regexp.MustCompile(`--every \S+`).ReplaceAllString(flags, ""))
		if alone["hash"] != watched["hash"] || alone["stopped"] != watched["stopped"] {
			t.Errorf("%s: recording changed %v to %v", flags, alone, watched)
		}
	}
}

func TestAnEventModelHasAtMost10000EvenRowsByDefault(t *testing.T) {
	enter(t, "bell.star", bell)
	for flags, end := range map[string]string{"": "99999.0", "--until 9999": "9999.0", "--until 0.001": "0.001"} {
		answered(t, exitOK, "run bell.star --set gap=33.333 --set rounds=3001 --out m.csv "+flags)
		rows := records(t, "m.csv")[1:]
		number := func(row int) float64 { x, _ := strconv.ParseFloat(rows[row][1], 64); return x }
		last, _ := strconv.ParseFloat(end, 64)
		if n := len(rows); n > 10_000 || n < 4_000 || number(n-1)/last < 0.999999 || number(1000)/number(1) < 999.99 || number(1000)/number(1) > 1000.01 {
			t.Errorf("%q: %d rows, at %v, %v … %v", flags, n, rows[0], rows[1], rows[n-1])
		}
	}
}

func TestObserversThreadsAndBackEndsLeaveTheHashAlone(t *testing.T) {
	enter(t)
	const line = "run forest-fire --set size=33 --steps 20 "
	want := answered(t, exitOK, line)["hash"]
	for _, flags := range []string{"--out m.jsonl --state s.csv --picture p.gif", "--picture p.png --threads 1", "--backend reference"} {
		if got := answered(t, exitOK, line+flags)["hash"]; got != want {
			t.Errorf("%s: the hash is %v, want %v", flags, got, want)
		}
	}
	if film, err := gif.DecodeAll(strings.NewReader(content(t, "p.gif"))); err != nil || len(film.Image) != 21 {
		t.Errorf("the GIF does not hold 21 frames: %v", err)
	}
	if _, err := png.Decode(strings.NewReader(content(t, "p.png"))); err != nil {
		t.Error(err)
	}
}

func TestStateAndMetricsReadBackFromParquet(t *testing.T) {
	enter(t)
	answered(t, exitOK, "run terrain.star --input heights=hill.asc --out m.parquet --state land=s.parquet")
	type metrics struct {
		Step   int64   `parquet:"step,optional"`
		Time   float64 `parquet:"time,optional"`
		Volume float64 `parquet:"volume,optional"`
	}
	type cell struct {
		ID     int64   `parquet:"id,optional"`
		Height float64 `parquet:"height,optional"`
	}
	if got, err := parquet.ReadFile[metrics]("m.parquet"); !slices.Equal(got, []metrics{{0, 0, 7}, {1, 1, 3.5}}) {
		t.Errorf("got %v, %v", got, err)
	}
	if got, err := parquet.ReadFile[cell]("s.parquet"); !slices.Equal(got, []cell{{0, 1.5}, {1, 2}}) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestATableOnStandardOutputHasItToItself(t *testing.T) {
	enter(t)
	got := typed(t.Context(), "run terrain.star --input heights=hill.asc --state -")
	if got.stdout != "id,height,wet\n0,1.5,false\n1,2.0,false\n" || !strings.Contains(got.stderr, "volume") {
		t.Errorf("%+v", got)
	}
}

func TestAFaultKeepsTheRowsBeforeIt(t *testing.T) {
	enter(t)
	got := answered(t, exitRefused, "run counter.star --set fails=4 --out m.csv")
	if !strings.Contains(got["error"].(string), "counter.star:6:") || column(t, "m.csv", 2) != "0 1 2 3" {
		t.Errorf("got %v, with the rows %v", got, records(t, "m.csv"))
	}
}

func TestTheSeamWarningGivesTheFirstStepWithALiveCellOnTheBorder(t *testing.T) {
	enter(t, "up.rle", "x = 3, y = 3\n3o$o$bo!\n", "left.rle", "x = 5, y = 4\nbo2bo$o$o3bo$4o!\n", "right.rle", "x = 5, y = 4\no2bo$4bo$o3bo$b4o!\n",
		"brain.rle", "x = 2, y = 2, rule = /2/3\nBA$BA!\n", "torus.rle", strings.Replace(glider, "S23", "S23:T8,8", 1))
	for _, file := range []string{"glider.rle", "up.rle", "left.rle", "right.rle", "brain.rle"} {
		want := fmt.Sprintf("at step %d,", firstOnBorder(t, file))
		if got := typed(t.Context(), "run --steps 3000 "+file); got.code != exitOK || !strings.Contains(got.stderr, want) {
			t.Errorf("%s: got %q, want a warning %s", file, got.stderr, want)
		}
	}
	for _, args := range []string{"glider.rle --steps 20", "torus.rle", "glider.rle --set width=8 --set height=8"} {
		if got := typed(t.Context(), "run "+args); got.code != exitOK || got.stderr != "" {
			t.Errorf("%s: %+v", args, got)
		}
	}
}

func TestAPatternsStatesAreWrittenAsNumbersUnderAnyRule(t *testing.T) {
	enter(t, "row.rle", "x = 3, y = 1, rule = B3/S23:P3,1\nobo!\n")
	for _, rule := range []string{"B3/S23", "345/2/4"} {
		if got := typed(t.Context(), "run row.rle --steps 0 --state - --set rule="+rule); got.stdout != "id,state\n0,1\n1,0\n2,1\n" {
			t.Errorf("%s: %+v", rule, got)
		}
	}
}

// firstOnBorder looks at the whole border at every step.
func firstOnBorder(t *testing.T, file string) int64 {
	t.Helper()
	model, err := orrery.Load(file)
	if err != nil {
		t.Fatal(err)
	}
	sim, err := model.Start(t.Context(), orrery.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer sim.Close()
	for sim.Steps() < 3000 && sim.Step(t.Context()) == nil {
		cells := sim.Kind("cells")
		state, width := cells.Fields()[0].Value, int(cells.Point(cells.Len() - 1)[0])+1
		for x := range width {
			if state(x).Float()+state(cells.Len()-1-x).Float() > 0 {
				return sim.Steps()
			}
		}
		for row := 0; row < cells.Len(); row += width {
			if state(row).Float()+state(row+width-1).Float() > 0 {
				return sim.Steps()
			}
		}
	}
	t.Fatalf("%s never reached the border", file)
	return 0
}
