package main

import (
	"embed"
	"encoding/binary"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"time"
)

//go:embed peers/*.py
var scripts embed.FS

// python finds an interpreter that has the peers, or installs one in the user's cache folder.
var python = sync.OnceValues(func() (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("%w: %w", errSkipped, err)
	}
	folder := filepath.Join(cache, "orrery", "peers")
	find := func() string {
		for _, program := range []string{filepath.Join(folder, "bin", "python"), filepath.Join(folder, "python.exe"), "python3"} {
			if _, err := execute(program, "-c", "import mesa.discrete_space, simpy, scipy"); err == nil {
				return program
			}
		}
		return ""
	}
	if program := find(); program != "" {
		return program, nil
	}
	install := []string{"create", "-y", "-p", folder, "-c", "conda-forge", "mesa", "simpy", "scipy"}
	missing := fmt.Errorf("%w: Mesa, SimPy or SciPy is missing: install them for python3, or run micromamba %s", errSkipped, strings.Join(install, " "))
	if _, err := exec.LookPath("micromamba"); err != nil {
		return "", missing
	}
	fmt.Fprintln(os.Stderr, "installing mesa, simpy and scipy in", folder)
	if _, err := execute("micromamba", install...); err != nil {
		return "", fmt.Errorf("%w\n%w", missing, err)
	}
	if program := find(); program != "" {
		return program, nil
	}
	return "", missing
})

// racePython races a script of peers/. The script times itself, so Python's start and
// its imports are free. It prints the seconds, and then an outcome for each band.
func racePython(ours side, healthy []band, script string, args ...string) (figures, error) {
	program, err := python()
	if err != nil {
		return figures{}, err
	}
	source, err := scripts.ReadFile("peers/" + script)
	if err != nil {
		return figures{}, err
	}
	return race(ours, func() (time.Duration, error) {
		done, err := execute(program, append([]string{"-c", string(source)}, args...)...)
		if err != nil {
			return 0, err
		}
		return readReport(string(done.output), healthy)
	})
}

func readReport(report string, healthy []band) (time.Duration, error) {
	words := strings.Fields(report)
	if len(words) != 1+len(healthy) {
		return 0, fmt.Errorf("it printed %q, and not a time and %d outcomes", report, len(healthy))
	}
	for i, b := range healthy {
		outcome, err := strconv.ParseFloat(words[1+i], 64)
		if err == nil {
			err = b.check(outcome)
		}
		if err != nil {
			return 0, err
		}
	}
	seconds, err := strconv.ParseFloat(words[0], 64)
	return time.Duration(seconds * float64(time.Second)), err
}

// about is the band of an outcome that may differ from another only by rounding.
func about(outcome float64) band {
	slack := 1e-9 * math.Abs(outcome)
	return band{outcome - slack, outcome + slack}
}

// share writes structs of numbers to a file, little-endian, for a peer to read.
func (w *workshop) share(name string, data any) (path string, err error) {
	bytes, err := binary.Append(nil, binary.LittleEndian, data)
	if err != nil {
		return "", err
	}
	return w.path(name), os.WriteFile(w.path(name), bytes, 0o600)
}
