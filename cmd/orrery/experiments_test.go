//go:build unix

package main

import (
	"encoding/csv"
	"fmt"
	"image/png"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// meansOf returns the mean of a table's metric at each point, which is named as "0.5 16".
func meansOf(t *testing.T, path, metric string, params []string) map[string]float64 {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	rows, err := csv.NewReader(strings.NewReader(string(text))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	means, counts := map[string]float64{}, map[string]float64{}
	for _, row := range rows[1:] {
		number := func(name string) float64 {
			x, err := strconv.ParseFloat(row[slices.Index(rows[0], name)], 64)
			if err != nil {
				t.Fatal(err)
			}
			return x
		}
		var values []string
		for _, param := range params {
			values = append(values, fmt.Sprint(number(param)))
		}
		point := strings.Join(values, " ")
		counts[point]++
		means[point] += (number(metric) - means[point]) / counts[point]
	}
	return means
}

// experiment runs an example's script with flags that make it smaller, and returns the
// means of its runs and the values of its formula.
func experiment(t *testing.T, name, flags, metric string, params ...string) (runs, theory func() map[string]float64) {
	t.Helper()
	script, err := filepath.Abs("../../examples/experiments/" + name + ".sh")
	if err != nil {
		t.Fatal(err)
	}
	command := exec.Command("sh", append([]string{script}, strings.Fields(flags)...)...)
	command.Dir, command.Env = t.TempDir(), append(os.Environ(), "PATH="+filepath.Dir(binary)+":"+os.Getenv("PATH"))
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	stem := filepath.Join(command.Dir, name)
	figure, err := os.ReadFile(stem + ".png")
	if _, invalid := png.DecodeConfig(strings.NewReader(string(figure))); err != nil || invalid != nil {
		t.Fatalf("there is no figure: %v, %v", err, invalid)
	}
	return func() map[string]float64 { return meansOf(t, stem+".csv", metric, params) },
		func() map[string]float64 { return meansOf(t, stem+"-theory.csv", metric, params) }
}

func near(t *testing.T, what string, got, want, share float64) {
	t.Helper()
	if !(math.Abs(got-want) <= share*want) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func TestThePercolationExampleFindsTheThreshold(t *testing.T) {
	runs, _ := experiment(t, "percolation", "--replicates 25", "spans", "p", "size")
	// The area over a curve that climbs from 0 to 1 is the mean place of the climb.
	threshold := 0.495
	for point, chance := range runs() {
		if strings.HasSuffix(point, " 64") {
			threshold += 0.01 * (1 - chance)
		}
	}
	near(t, "the threshold", threshold, 0.592746, 0.02)
}

func TestTheIsingExampleFollowsTheExactCurve(t *testing.T) {
	runs, theory := experiment(t, "ising", "--steps 60 --replicates 3", "magnetization", "temperature")
	for point, want := range map[string]float64{"1.5": 0.98650, "2": 0.91132} {
		near(t, "the formula at "+point, theory()[point], want, 1e-5)
		near(t, "the runs at "+point, runs()[point], want, 0.02)
	}
	if hot := runs()["3.5"]; hot > 0.1 {
		t.Errorf("a hot magnet keeps %v", hot)
	}
}

func TestTheTrafficExampleFollowsTheExactFlow(t *testing.T) {
	runs, theory := experiment(t, "traffic", "--set size=2000 --steps 80 --replicates 6", "flow", "density", "p")
	exact, got, want := theory(), 0.0, 0.0
	near(t, "the formula", exact["0.5 0.5"], 0.14645, 1e-4)
	for point, flow := range runs() {
		if math.Abs(flow-exact[point]) > 0.025 { // each is six counts of a few hundred cars
			t.Errorf("%s: got %v, want %v", point, flow, exact[point])
		}
		got, want = got+flow, want+exact[point]
	}
	near(t, "all the flows", got, want, 0.02) // about two standard errors
}

func TestTheQueueExampleFollowsErlang(t *testing.T) {
	runs, theory := experiment(t, "queue", "--set customers=40000 --replicates 4", "mean_wait", "arrival_rate", "servers")
	exact, waits := theory(), runs()
	near(t, "the formula", exact["1.6 2"], 1.7778, 1e-4)
	for _, point := range []string{"1 2", "1.6 2", "1.8 3", "1.8 4"} {
		near(t, point, waits[point], exact[point], 0.08) // about three standard errors
	}
}
