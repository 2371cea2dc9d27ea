package cli

import (
	"os"
	"strings"
	"testing"
)

func TestThePlotFlagDrawsWhatPlotDrawsOfTheTable(t *testing.T) {
	enter(t)
	for _, line := range []string{
		"run sir --set count=200 --out t.csv",
		"run queue --out t.jsonl",
		"run counter.star --steps 3 --out t.csv",
		"sweep counter.star --steps 3 --vary fails=2,5,9 --replicates 2 --out a.parquet",
		"sweep sir --set count=200 --vary r0=1,3 --replicates 3 --every 2 --out b.csv",
	} {
		answered(t, exitOK, line+" --plot at-once.svg")
		answered(t, exitOK, "plot -o later.svg "+line[strings.LastIndex(line, " ")+1:])
		if content(t, "at-once.svg") != content(t, "later.svg") {
			t.Errorf("%s: the figures differ", line)
		}
	}
}

func TestPlotNamesItsFigureAfterTheTableButReplacesNothing(t *testing.T) {
	enter(t, "t.csv", "x,y\n1,2\n2,3\n")
	if answered(t, exitOK, "plot t.csv"); !strings.HasPrefix(content(t, "t.png"), "\x89PNG") {
		t.Error("t.png is no PNG")
	}
	answered(t, exitRefused, "plot t.csv")
}

func TestABadFigureIsRefusedBeforeAnyRun(t *testing.T) {
	enter(t, "t.svg", "x,y\n1,2\n")
	for line, want := range map[string]string{
		"sweep sir --out new.csv --plot f.png --y infectd":          `did you mean "infected"?`,
		"sweep sir --out new.csv --plot f.png --reference gone.csv": "cannot read gone.csv",
		"run sir --out new.csv --plot f.jpg":                        ".png, .svg or .pdf",
		"plot t.svg -o t.svg":                                       "would overwrite",
	} {
		got := answered(t, exitRefused, line)["error"].(string)
		if _, err := os.Stat("new.csv"); err == nil || !strings.Contains(got, want) {
			t.Errorf("%s: got %q, want %q and no file", line, got, want)
		}
	}
	for _, line := range []string{"plot t.svg -o f.png --size 800x600", "sweep sir --title T"} {
		answered(t, exitUsage, line)
	}
}
