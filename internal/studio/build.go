package studio

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
)

const (
	// sourcesList is the file in which a build gives the SHA-256 of each of its sources.
	sourcesList = ".sources"
	needsNode   = "Node.js 20.19 or later, with npm (https://nodejs.org)"
)

// Build returns the pages of some sources: built, if it was made from them, or else
// those in the user's cache, where it builds them on first use, with a note.
func Build(ctx context.Context, sources, built fs.FS, note func(string)) (fs.FS, error) {
	if madeFrom(built, sources) {
		return built, nil
	}
	key, err := digest(sources)
	if err != nil {
		return nil, err
	}
	dir, err := cacheOf("studio", key)
	if err != nil {
		return nil, fmt.Errorf("there is nowhere to build the studio: %w", err)
	}
	if isFile(folder(dir), indexPage) {
		return folder(dir), nil
	}
	npm, err := exec.LookPath("npm")
	if err != nil {
		return nil, errors.New("this program holds the studio as source, which it must build once: install " + needsNode + ", and try again")
	}
	note("This program holds the studio as source. Building it once with npm, into " + dir)
	if err := fillOnce(dir, indexPage, func(work, _ string) error { return buildPages(ctx, work, npm, sources) }); err != nil {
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

func buildPages(ctx context.Context, work, npm string, sources fs.FS) error {
	if err := os.CopyFS(work, sources); err != nil {
		return err
	}
	if err := runNPM(ctx, work, npm, "ci", "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund"); err != nil {
		return err
	}
	return runNPM(ctx, work, npm, "run", "build")
}

func runNPM(ctx context.Context, dir, npm string, args ...string) error {
	said, err := interruptible(ctx, dir, npm, args...).CombinedOutput()
	if err == nil || ctx.Err() != nil {
		return ctx.Err()
	}
	return fmt.Errorf("`npm %s` failed (%w); it needs the npm registry and %s\n%s", args[0], err, needsNode, lastOf(said))
}
