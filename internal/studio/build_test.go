//go:build unix

package studio

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"time"
)

const workingNPM = `if [ "$1" = ci ]; then mkdir node_modules; else test -d node_modules && mkdir dist && cp index.html dist/; fi`

func sourcesOf(page string) fs.FS { return fstest.MapFS{indexPage: {Data: []byte(page)}} }

// emptyCache returns the folder that builds will go into.
func emptyCache(t *testing.T) string {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CACHE_HOME", "")
	return filepath.Join(must(os.UserCacheDir()), "orrery", "studio")
}

func fakeTool(t *testing.T, name, script string) {
	dir := t.TempDir()
	put(t, filepath.Join(dir, name), "#!/bin/sh\nPATH=/usr/bin:/bin\n"+script+"\n")
	if err := os.Chmod(filepath.Join(dir, name), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", dir)
}

// buildPage returns the page that is served for a source, and the notes on the way.
func buildPage(ctx context.Context, source string, built fstest.MapFS) (page, notes string, err error) {
	pages, err := Build(ctx, sourcesOf(source), built, func(line string) { notes += line })
	if err != nil {
		return "", notes, err
	}
	content, err := fs.ReadFile(pages, indexPage)
	return string(content), notes, err
}

func TestTheFirstUseBuildsThePagesOnceForEachSource(t *testing.T) {
	emptyCache(t)
	fakeTool(t, "npm", workingNPM)
	for _, c := range []struct {
		source string
		builds bool
	}{{"one", true}, {"one", false}, {"two", true}, {"one", false}} {
		if page, notes, err := buildPage(t.Context(), c.source, nil); page != c.source || strings.Contains(notes, "npm") != c.builds {
			t.Errorf("%+v: page %q, notes %q, %v", c, page, notes, err)
		}
	}
}

func TestWithoutNPMOnlyPagesBuiltFromTheSameSourcesWillDo(t *testing.T) {
	emptyCache(t)
	t.Setenv("PATH", t.TempDir())
	built := fstest.MapFS{
		indexPage:   {Data: []byte("built")},
		sourcesList: {Data: fmt.Appendf(nil, `{"index.html": "%x"}`, sha256.Sum256([]byte("one")))},
	}
	if page, notes, err := buildPage(t.Context(), "one", built); page != "built" || notes != "" {
		t.Errorf("page %q, notes %q, %v", page, notes, err)
	}
	if _, _, err := buildPage(t.Context(), "two", built); err == nil || !strings.Contains(err.Error(), "install Node.js") {
		t.Errorf("stale pages: %v", err)
	}
}

func TestABuildThatFailsOrIsInterruptedLeavesNothing(t *testing.T) {
	cache := emptyCache(t)
	killed := filepath.Join(cache, workPrefix+"1")
	put(t, filepath.Join(killed, "dist", indexPage), "half")
	if err := os.Chtimes(killed, time.Time{}, time.Now().Add(-48*time.Hour)); err != nil {
		t.Fatal(err)
	}
	fakeTool(t, "npm", "mkdir dist; echo half > dist/index.html; echo the disk is full >&2; exit 1")
	if _, _, err := buildPage(t.Context(), "one", nil); err == nil || !strings.Contains(err.Error(), "the disk is full") {
		t.Errorf("a failure: %v", err)
	}
	fakeTool(t, "npm", "mkdir dist; echo half > dist/index.html; exec sleep 600")
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	if _, _, err := buildPage(ctx, "one", nil); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("an interruption: %v", err)
	}
	if left := must(os.ReadDir(cache)); len(left) > 0 {
		t.Errorf("left %v", left)
	}
}

func TestTwoBuildsAtOnceBothSucceed(t *testing.T) {
	cache := emptyCache(t)
	// Neither goes on until both have started.
	fakeTool(t, "npm", `touch "$HOME/started$$"; until [ $(ls "$HOME" | grep -c started) -ge 2 ]; do sleep 0.01; done; `+workingNPM)
	var builds sync.WaitGroup
	for range 2 {
		builds.Go(func() {
			if page, _, err := buildPage(t.Context(), "one", nil); page != "one" {
				t.Errorf("page %q, %v", page, err)
			}
		})
	}
	builds.Wait()
	if left := must(os.ReadDir(cache)); len(left) != 1 {
		t.Errorf("left %v", left)
	}
}
