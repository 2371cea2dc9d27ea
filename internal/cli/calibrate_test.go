package cli

import (
	"math"
	"os"
	"strings"
	"testing"
)

// slope fails above a rate of 3, and otherwise has n = start + rate × step.
const slope = `model("Slope", dt = 0.5, steps = 10)
rate = param("rate", 1.0)
start = param("start", 0)
w = state(n = 0.0, check = 0)
def begin():
    w.n = float(start)
def grow():
    w.n += rate
    w.check = 1 // int(rate <= 3)
setup(begin)
rule(grow)
metric("n", lambda: w.n)
`

func fitted(result map[string]any, name string) float64 {
	return result["params"].(map[string]any)[name].(float64)
}

func TestCalibrationRecoversPlantedSIRParams(t *testing.T) {
	enter(t)
	const town = " --set count=2000 --set cases=100"
	answered(t, exitOK, "run sir --set r0=2.5 --set duration=5 --seed 99 --every 2 --out seen.csv"+town)
	got := answered(t, exitOK, "calibrate sir --vary r0=1:5 --vary duration=2:12 --observed seen.csv --replicates 2 --budget 130 --plot fit.svg"+town)
	if math.Abs(fitted(got, "r0")-2.5) > 0.2 || fitted(got, "duration") != 5 {
		t.Errorf("got %v", got)
	}
	if figure := content(t, "fit.svg"); !strings.Contains(figure, ">observed<") || !strings.Contains(figure, "duration=5") {
		t.Error("the figure lacks the data or the fit")
	}
}

func TestCalibrationIsTheSameOnAnyThreadsAndRanksFailuresLast(t *testing.T) {
	enter(t, "slope.star", slope)
	const line = "calibrate slope.star --vary rate=0:6 --target n=25 --replicates 2 --plot fit.svg"
	got := answered(t, exitOK, line+" --threads 1 --out one.csv")
	answered(t, exitOK, line+" --threads 3 --out three.csv")
	if math.Abs(fitted(got, "rate")-2.5) > 0.005 || got["failed"].(float64) == 0 {
		t.Errorf("got %v", got)
	}
	if content(t, "one.csv") != content(t, "three.csv") || len(records(t, "one.csv")) != int(got["evaluations"].(float64))+1 {
		t.Error("the tables differ, or lack a row")
	}
}

func TestCalibrationReadsASpreadsheetBySteps(t *testing.T) {
	enter(t, "slope.star", slope, "seen.csv", "\ufeffMy counts\r\n\r\nStep;n;notes\r\n2;9,5;x\r\n;;\r\n3;;\r\n16;27;\r\n")
	got := answered(t, exitOK, "calibrate slope.star --vary rate=0:3 --vary start=0:20 --observed seen.csv --replicates 1")
	if math.Abs(fitted(got, "rate")-1.25) > 0.005 || fitted(got, "start") != 7 {
		t.Errorf("got %v", got)
	}
}

func TestCalibrationRefusesBeforeItWrites(t *testing.T) {
	enter(t, "slope.star", slope, "seen.csv", "time,n\n1,2\n9,3\n", "dates.csv", "time,n\n1,2\nMay,3\n", "other.csv", "time,m\n1,2\n")
	for flags, want := range map[string]string{
		"--target n=1":                                     "--vary name=low:high",
		"--vary rate=0:1":                                  "--target metric=value",
		"--vary rat=0:1 --target n=1":                      `did you mean "rate"?`,
		"--vary rate=1:0 --target n=1":                     "below its high end",
		"--vary rate=0:1 --target m=1":                     `no metric "m"`,
		"--vary rate=0:1 --target n=inf":                   "finite",
		"--vary rate=0:1 --observed dates.csv":             "line 3",
		"--vary rate=0:1 --observed other.csv":             `"m" is no metric`,
		"--vary rate=0:1 --observed seen.csv --steps 4":    "before the last observation",
		"--vary rate=0:1 --observed seen.csv --plot a.gif": ".png, .svg or .pdf",
	} {
		got := answered(t, exitRefused, "calibrate slope.star --out tried.csv "+flags)["error"].(string)
		if _, err := os.Stat("tried.csv"); err == nil || !strings.Contains(got, want) {
			t.Errorf("%s: got %q, want %q and no file", flags, got, want)
		}
	}
	if got := answered(t, exitRefused, "calibrate slope.star --vary rate=4:5 --target n=1")["error"].(string); !strings.Contains(got, "every point failed") {
		t.Errorf("got %q", got)
	}
}
