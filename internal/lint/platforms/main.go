// Platforms checks that every pinned run gives the same bits on each CPU setting,
// under an emulator and in three JavaScript engines. Run it through make:
//
//	make platforms [ONLY=NAME]
//
// It builds itself for each platform, and there acts as a probe. Where a pin does
// not hold, it names the first step, entity and field that differ from this machine's.
package main

import (
	"archive/zip"
	"bytes"
	"cmp"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"
)

const (
	self      = "github.com/orrery/orrery/internal/lint/platforms"
	probeWord = "probe"
)

func main() {
	var err error
	if len(os.Args) > 1 && os.Args[1] == probeWord {
		err = probe(os.Args[2:], os.Stdin, os.Stdout)
	} else {
		pins := flag.String("pins", "testdata/golden", "the `folder` of pins")
		engine := flag.String("engine", "bin/orrery.wasm", "the browser build's `file`")
		only := flag.String("only", "", "check only the platforms whose names contain this `text`")
		flag.Parse()
		err = run(os.DirFS(*pins), *engine, *only)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "platforms:", err)
		os.Exit(1)
	}
}

// A check is one line of the output. It returns what it found to be well.
type check struct {
	name string
	run  func() (string, error)
}

func run(pins fs.FS, engine, only string) error {
	folder, err := os.MkdirTemp("", "orrery-platforms")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	w, err := newWorkshop(folder, pins)
	if err != nil {
		return err
	}
	var checks []check
	for _, p := range platforms {
		checks = append(checks, check{p.name, func() (string, error) { return w.hold(p) }})
	}
	browsers := slices.DeleteFunc(slices.Clone(platforms), func(p platform) bool { return !p.isBrowser() || p.scalar || p.largestModule > 0 })
	for _, p := range browsers {
		checks = append(checks, check{"orrery.wasm on " + p.name, func() (string, error) { return w.tryEngine(p, engine) }})
	}
	checks = append(checks, check{"a flipped bit on " + browsers[0].name, func() (string, error) { return w.findPlanted(browsers[0]) }})
	if checks = slices.DeleteFunc(checks, func(c check) bool { return !strings.Contains(c.name, only) }); len(checks) == 0 {
		return fmt.Errorf("no platform is named like %q", only)
	}
	return runAll(checks)
}

func newWorkshop(folder string, pins fs.FS) (*workshop, error) {
	var archive bytes.Buffer
	writer := zip.NewWriter(&archive)
	if err := cmp.Or(writer.AddFS(pins), writer.Close()); err != nil {
		return nil, fmt.Errorf("cannot read the pins: %w", err)
	}
	w := &workshop{folder: folder, pins: archive.Bytes(), pinsPath: filepath.Join(folder, "pins.zip")}
	return w, os.WriteFile(w.pinsPath, w.pins, 0o644)
}

// runAll runs the checks two at a time, and prints each as it ends.
func runAll(checks []check) error {
	var all sync.WaitGroup
	free := make(chan struct{}, 2)
	failures := make([]error, len(checks))
	for i, c := range checks {
		free <- struct{}{}
		all.Go(func() {
			defer func() { <-free }()
			began, status := time.Now(), "ok"
			found, err := c.run()
			if err != nil {
				status, found, failures[i] = "FAILED", "\n"+err.Error(), errors.New(c.name+" failed")
			}
			fmt.Printf("%-6s %-31s %3.0f s  %s\n", status, c.name, time.Since(began).Seconds(), strings.ReplaceAll(found, "\n", "\n    "))
		})
	}
	all.Wait()
	return errors.Join(failures...)
}
