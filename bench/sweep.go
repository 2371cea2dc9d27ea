package main

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"time"
)

const (
	coins      = "bench/models/coins.star"
	sixMillion = coins + " --vary bias=0:1 --vary prize=0:2 --sample lhs --points 3e6 --replicates 2 --out -"
)

// sweepRows measure the built command.
func sweepRows(w *workshop) []row {
	return []row{
		{"sweep-overhead", "A run of a sweep, with its row of CSV, over 20,000 runs of 10 ticks", "", under(300, "µs"), w.sweepOverhead},
		{"sweep-threads", "A sweep of 200 runs of Schelling on two threads", "one thread", faster(1.8), w.sweepThreads},
		{"sweep-start", "Start to the first row of a sweep of 6 million runs", "", under(100, "ms"), w.sweepStart},
		{"sweep-memory", "Growth in that sweep's peak memory, from 10,000 runs to 100,000", "", under(4, "MiB"), w.sweepGrowth},
	}
}

// sweep makes a side of a whole sweep, which checks a metric's mean and shows keep the table.
func (w *workshop) sweep(flags, metric string, healthy band, keep func(table string) error) side {
	return func() (time.Duration, error) {
		command, err := w.command()
		if err != nil {
			return 0, err
		}
		out := w.path("sweep.csv")
		done, err := execute(command, append(strings.Fields("sweep --json "+flags), "--out", out)...)
		if err != nil {
			return 0, err
		}
		var summary struct {
			Failed  int
			Overall map[string]struct{ Mean float64 }
		}
		table, err := os.ReadFile(out)
		if err = cmp.Or(err, json.Unmarshal(done.output, &summary)); err == nil && summary.Failed > 0 {
			err = fmt.Errorf("%d runs failed", summary.Failed)
		}
		return done.took, cmp.Or(err, healthy.check(summary.Overall[metric].Mean), keep(string(table)))
	}
}

// sameTables returns a check that every table is the same as the first.
func sameTables() func(string) error {
	tables := map[string]bool{}
	return func(table string) error {
		if tables[table] = true; len(tables) > 1 {
			return errors.New("the table is not that of the sweep before")
		}
		return nil
	}
}

func bestOf(run side) (best float64, err error) {
	best = math.Inf(1)
	for range minRounds {
		took, err := run()
		if err != nil {
			return 0, err
		}
		best = min(best, milliseconds(took))
	}
	return best, nil
}

func (w *workshop) sweepOverhead() (figures, error) {
	const runs = 20_000
	flags := fmt.Sprint(coins, " --vary bias=0:1 --sample halton --threads 1 --points ", runs/2, " --replicates 2")
	best, err := bestOf(w.sweep(flags, "won", band{1, 12}, sameTables()))
	return figures{ours: 1000 * best / runs}, err
}

func (w *workshop) sweepThreads() (figures, error) {
	if runtime.NumCPU() < 2 {
		return figures{}, fmt.Errorf("%w: this needs two cores", errSkipped)
	}
	const flags = "bench/models/schelling.star --replicates 200 --threads "
	same, healthy := sameTables(), band{0.99, 1}
	return race(w.sweep(flags+"2", "happy", healthy, same), w.sweep(flags+"1", "happy", healthy, same))
}

// firstRows starts the sweep of six million runs, and ends it after so many rows.
func (w *workshop) firstRows(rows int) (finished, error) {
	command, err := w.command()
	if err != nil {
		return finished{}, err
	}
	cmd := exec.Command(command, strings.Fields("sweep "+sixMillion)...)
	output, err := cmd.StdoutPipe()
	if err != nil {
		return finished{}, err
	}
	began := time.Now()
	if err := cmd.Start(); err != nil {
		return finished{}, err
	}
	lines, read := bufio.NewScanner(output), 0
	for read <= rows && lines.Scan() {
		read++
	}
	took := time.Since(began)
	_, _ = cmd.Process.Kill(), cmd.Wait() // it would go on for minutes
	if last := lines.Text(); !strings.HasPrefix(last, fmt.Sprint(rows-1, ",")) || !strings.Contains(last, ",10,steps,") {
		return finished{}, fmt.Errorf("row %d of the sweep is %q", rows, last)
	}
	return finished{took: took, state: cmd.ProcessState}, nil
}

func (w *workshop) sweepStart() (figures, error) {
	best, err := bestOf(func() (time.Duration, error) {
		done, err := w.firstRows(1)
		return done.took, err
	})
	return figures{ours: best}, err
}

func (w *workshop) sweepGrowth() (figures, error) {
	var peaks []float64
	for _, rows := range []int{10_000, 100_000} {
		if err := resetPeak(); err != nil {
			return figures{}, err
		}
		done, err := w.firstRows(rows)
		if err != nil {
			return figures{}, err
		}
		peaks = append(peaks, peakMiB(done.state))
	}
	return figures{ours: max(peaks[1]-peaks[0], 0), note: fmt.Sprintf("of %.0f MiB", peaks[1])}, nil
}
