package studio

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

const workPrefix = "building-"

// cacheOf returns the folder for one version of something that is built on first use.
func cacheOf(what, key string) (string, error) {
	cache, err := os.UserCacheDir()
	return filepath.Join(cache, "orrery", what, key), err
}

// fillOnce has build make the folder out, with the file wanted in it, inside an empty folder work.
// It ends by renaming out to dir, so dir is whole or absent, whatever is killed and however many build at once.
func fillOnce(dir, wanted string, build func(work, out string) error) error {
	parent := filepath.Dir(dir)
	if err := os.MkdirAll(parent, 0o750); err != nil {
		return err
	}
	removeAbandoned(parent)
	work, err := os.MkdirTemp(parent, workPrefix)
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(work) }() // a later build removes what is left
	out := filepath.Join(work, "dist")
	if err := build(work, out); err != nil {
		return err
	}
	err = os.Rename(out, dir)
	if isFile(folder(dir), wanted) {
		return nil // ours, or that of a build that ended first
	}
	return errors.Join(fmt.Errorf("%s has no %s: remove that folder, and try again", dir, wanted), err)
}

// removeAbandoned clears away the work of builds that were killed.
func removeAbandoned(parent string) {
	entries, _ := os.ReadDir(parent)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && strings.HasPrefix(entry.Name(), workPrefix) && time.Since(info.ModTime()) > 24*time.Hour {
			_ = os.RemoveAll(filepath.Join(parent, entry.Name()))
		}
	}
}

// interruptible ends a tool by an interrupt, which it passes on to the children that a kill would leave running.
func interruptible(ctx context.Context, dir, tool string, args ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, tool, args...)
	command.Dir = dir
	command.Cancel = func() error { return command.Process.Signal(os.Interrupt) }
	command.WaitDelay = 2 * time.Second
	return command
}

// lastOf is as much of what a failed tool said as an error shows.
func lastOf(said []byte) []byte {
	const shownBytes = 2000
	return bytes.TrimSpace(said[max(0, len(said)-shownBytes):])
}
