package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/orrery/orrery/internal/record"
)

// hold checks every pin on a platform, and that it ran them as it is meant to:
// a quiet fall back to the interpreter would give the same hashes.
func (w *workshop) hold(p platform, args ...string) (string, error) {
	got, warnings, err := w.ask(p, args...)
	switch {
	case err != nil:
		return "", err
	case len(got.Broken) > 0:
		return "", w.explain(p, got.Broken, args)
	case !got.Compiled || (warnings != "") != (p.largestModule > 0):
		return "", fmt.Errorf("it did not compile the kernels that it should:\n%s", warnings)
	case got.Vectors == p.scalar:
		return "", fmt.Errorf("whether its kernels use vectors is %t, and should be %t", got.Vectors, !p.scalar)
	}
	return fmt.Sprintf("%d pins hold", got.Pins), nil
}

// explain says how each pin broke, and where its run first parts from this machine's.
func (w *workshop) explain(p platform, pins []broken, args []string) error {
	const mostTraced = 3
	var lines []string
	for i, pin := range pins {
		if lines = append(lines, pin.Verdict); i >= mostTraced {
			continue
		}
		here, _, hereErr := w.ask(native, "-pin", pin.Name, "-trace")
		there, _, err := w.ask(p, slices.Concat(args, []string{"-pin", pin.Name, "-trace"})...)
		if err := errors.Join(hereErr, err); err != nil {
			lines = append(lines, "cannot trace it: "+err.Error())
		} else {
			lines = append(lines, firstDifference(here.Trace, there.Trace, p.name))
		}
	}
	return errors.New(strings.Join(lines, "\n"))
}

// findPlanted proves that hold can fail, and that it then names the right place.
func (w *workshop) findPlanted(p platform) (string, error) {
	_, err := w.hold(p, "-pin", planted.pin, "-plant")
	if err == nil {
		return "", errors.New("a flipped bit went unnoticed")
	}
	if !strings.Contains(err.Error(), planted.place()) {
		return "", fmt.Errorf("the report does not name %s:\n%w", planted.place(), err)
	}
	return "found " + planted.place(), nil
}

// firstDifference compares this machine's trace with another platform's.
func firstDifference(here, there, platform string) string {
	a, errA := record.OpenTrace(native.name, strings.NewReader(here))
	b, errB := record.OpenTrace(platform, strings.NewReader(there))
	var difference *record.Difference
	err := cmp.Or(errA, errB)
	if err == nil {
		difference, err = record.DiffTraces(context.Background(), a, b)
	}
	switch {
	case err != nil:
		return "cannot compare the traces: " + err.Error()
	case difference == nil:
		return "its states are the same as on " + native.name + ": a metric differs, or the pin is out of date"
	}
	return fmt.Sprintf("first difference, %s against %s: %s", native.name, platform, difference)
}
