package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"time"
)

// A workshop is a temporary folder for the built command and the peers' files.
type workshop struct {
	folder  string
	command func() (path string, err error) // builds it on first use
}

func newWorkshop() (*workshop, error) {
	folder, err := os.MkdirTemp("", "orrery-bench")
	if err != nil {
		return nil, err
	}
	w := &workshop{folder: folder}
	w.command = sync.OnceValues(func() (string, error) {
		path := w.path("orrery.exe") // Windows needs the ending, and the others ignore it
		_, err := execute("go", "build", "-o", path, "github.com/orrery/orrery/cmd/orrery")
		return path, err
	})
	return w, nil
}

func (w *workshop) path(name string) string { return filepath.Join(w.folder, name) }

func (w *workshop) close() { os.RemoveAll(w.folder) }

// finished describes a program that has run.
type finished struct {
	output []byte
	took   time.Duration
	state  *os.ProcessState
}

func execute(program string, args ...string) (finished, error) {
	var complaints bytes.Buffer
	cmd := exec.Command(program, args...)
	cmd.Stderr = &complaints
	began := time.Now()
	output, err := cmd.Output()
	if err != nil {
		return finished{}, fmt.Errorf("%s: %w\n%s%s", strings.Join(cmd.Args, " "), err, output, &complaints)
	}
	return finished{output, time.Since(began), cmd.ProcessState}, nil
}

// needDebian makes sure of a peer's program. Only root can install its package; others are told how.
func needDebian(program, pkg string) error {
	if _, err := exec.LookPath(program); err == nil {
		return nil
	}
	missing := fmt.Errorf("%w: %s is missing: install the package %s (on Debian, apt-get install %[3]s)", errSkipped, program, pkg)
	if _, err := exec.LookPath("apt-get"); err != nil || os.Geteuid() != 0 {
		return missing
	}
	fmt.Fprintln(os.Stderr, "installing", pkg)
	for _, args := range [][]string{{"update"}, {"install", "--yes", "--no-install-recommends", pkg}} {
		if _, err := execute("apt-get", args...); err != nil {
			return fmt.Errorf("%w\n%w", missing, err)
		}
	}
	if _, err := exec.LookPath(program); err != nil {
		return fmt.Errorf("%w: %s is installed: add the folder of %s to PATH", errSkipped, pkg, program)
	}
	return nil
}
