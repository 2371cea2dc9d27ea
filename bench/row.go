package main

import (
	"errors"
	"fmt"
	"math"
	"runtime"
	"time"
)

// A row is one claim about speed or size.
type row struct {
	name      string
	work      string
	yardstick string // empty if the goal is a plain limit
	goal      goal
	measure   func() (figures, error)
}

// figures are in the unit of the row's goal. Less is better.
type figures struct {
	ours, theirs float64
	note         string // shown beside ours
}

// errSkipped marks a row that this machine cannot measure.
var errSkipped = errors.New("skipped")

// A goal judges figures, and says how to print them.
type goal struct {
	text  string
	unit  string
	judge func(figures) (ratio string, met bool)
}

// faster asks for at least that many times the yardstick's speed.
func faster(times float64) goal {
	return goal{fmt.Sprintf("%g× as fast", times), "ms", func(f figures) (string, bool) {
		return fmt.Sprintf("%.2f× as fast", f.theirs/f.ours), f.theirs >= times*f.ours
	}}
}

// within asks for at most that many times the yardstick's time.
func within(times float64) goal {
	return goal{fmt.Sprintf("within %g×", times), "ms", func(f figures) (string, bool) {
		return fmt.Sprintf("%.2f× the time", f.ours/f.theirs), f.ours <= times*f.theirs
	}}
}

// under asks for less than a limit.
func under(limit float64, unit string) goal {
	return goal{fmt.Sprintf("under %g %s", limit, unit), unit, func(f figures) (string, bool) {
		return fmt.Sprintf("%.2f of the limit", f.ours/limit), f.ours < limit
	}}
}

// A side does the work once, from nothing, and checks the outcome. It returns the time of the work alone.
type side func() (time.Duration, error)

// Quick work gets more rounds, as noise is a larger share of it.
const (
	minRounds, maxRounds = 3, 15
	enoughTime           = 2 * time.Second
)

// race runs two sides in turn, and keeps the best time of each.
func race(ours, theirs side) (figures, error) {
	best := [2]float64{math.Inf(1), math.Inf(1)}
	began := time.Now()
	for round := 0; round < minRounds || round < maxRounds && time.Since(began) < enoughTime; round++ {
		for i, run := range []side{ours, theirs} {
			runtime.GC() // neither side pays for the other's garbage
			took, err := run()
			if err != nil {
				return figures{}, fmt.Errorf("%s: %w", []string{"ours", "the yardstick"}[i], err)
			}
			best[i] = min(best[i], milliseconds(took))
		}
	}
	return figures{ours: best[0], theirs: best[1]}, nil
}

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }

// byHand makes a side of plain Go, which returns its outcome.
func byHand(healthy band, work func() float64) side {
	return func() (time.Duration, error) {
		began := time.Now()
		outcome := work()
		return time.Since(began), healthy.check(outcome)
	}
}

// A band is where an outcome lies if the model is alive and well.
type band struct{ low, high float64 }

// perCell makes a band for a sum over a square, from one for its mean.
func perCell(side int, low, high float64) band {
	cells := float64(side * side)
	return band{low * cells, high * cells}
}

func (b band) check(outcome float64) error {
	if outcome >= b.low && outcome <= b.high {
		return nil
	}
	return fmt.Errorf("the outcome is %g, outside %g to %g: the model has died or gone wrong", outcome, b.low, b.high)
}
