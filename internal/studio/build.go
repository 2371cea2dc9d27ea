package studio

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

const (
	// sourcesList is the file in which a build gives the SHA-256 of each of its sources.
	sourcesList = ".sources"
	workPrefix  = "building-"
	needsNode   = "Node.js 20.19 or later, with npm (https://nodejs.org)"
)

// Build returns the pages of some sources: built, if it was made from them, or else
// those in the user's cache, where it builds them on first use, with a note.
func Build(ctx context.Context, sources, built fs.FS, note func(string)) (fs.FS, error) {
	if madeFrom(built, sources) {
		return built, nil
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return nil, fmt.Errorf("there is nowhere to build the studio: %w", err)
	}
	key, err := digest(sources)
	if err != nil {
		return nil, err
	}
	dir := filepath.Join(cache, "orrery", "studio", key)
	if isFile(folder(dir), indexPage) {
		return folder(dir), nil
	}
	npm, err := exec.LookPath("npm")
	if err != nil {
		return nil, errors.New("this program holds the studio as source, which it must build once: install " + needsNode + ", and try again")
	}
	note("This program holds the studio as source. Building it once with npm, into " + dir)
	if err := buildInto(ctx, dir, npm, sources); err != nil {
		return nil, fmt.Errorf("cannot build the studio: %w", err)
	}
	return folder(dir), nil
}

func madeFrom(built, sources fs.FS) bool {
	var sums map[string]string
	list, err := fs.ReadFile(built, sourcesList)
	if err != nil || json.Unmarshal(list, &sums) != nil {
		return false
	}
	for name, sum := range sums {
		if content, err := fs.ReadFile(sources, name); err != nil || fmt.Sprintf("%x", sha256.Sum256(content)) != sum {
			return false
		}
	}
	return isFile(built, indexPage)
}

func digest(files fs.FS) (string, error) {
	var sums []byte
	err := fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(files, name)
		sums = fmt.Appendf(sums, "%x %q\n", sha256.Sum256(content), name)
		return err
	})
	return fmt.Sprintf("%.12x", sha256.Sum256(sums)), err
}

// buildInto works beside dir and ends with a rename, so dir is whole or absent,
// whatever is killed and however many build at once.
func buildInto(ctx context.Context, dir, npm string, sources fs.FS) error {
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
	if err := os.CopyFS(work, sources); err != nil {
		return err
	}
	if err := runIn(ctx, work, npm, "ci", "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund"); err != nil {
		return err
	}
	if err := runIn(ctx, work, npm, "run", "build"); err != nil {
		return err
	}
	err = os.Rename(filepath.Join(work, "dist"), dir)
	if isFile(folder(dir), indexPage) {
		return nil // ours, or that of a build that ended first
	}
	return errors.Join(fmt.Errorf("%s has no %s: remove that folder, and try again", dir, indexPage), err)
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

func runIn(ctx context.Context, dir, npm string, args ...string) error {
	const shownBytes = 2000
	command := exec.CommandContext(ctx, npm, args...)
	command.Dir = dir
	// npm passes an interrupt on to its children, which a kill would leave running.
	command.Cancel = func() error { return command.Process.Signal(os.Interrupt) }
	command.WaitDelay = 2 * time.Second
	said, err := command.CombinedOutput()
	if err == nil || ctx.Err() != nil {
		return ctx.Err()
	}
	said = bytes.TrimSpace(said[max(0, len(said)-shownBytes):])
	return fmt.Errorf("`npm %s` failed (%w); it needs the npm registry and %s\n%s", args[0], err, needsNode, said)
}
