package studio

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/orrery/orrery/internal/lang"
	"github.com/orrery/orrery/internal/live"
)

func followed(t *testing.T, content string) *File {
	file := Follow(filepath.Join(t.TempDir(), "m.star"))
	file.every = 5 * time.Millisecond
	put(t, file.path, content)
	return file
}

func serveFile(t *testing.T, file *File) string {
	_, url := serve(t, func(ctx context.Context) *live.Session { return file.Session(ctx, live.Config{}) }, usualLimits)
	return url
}

func replace(t *testing.T, path, content string) {
	t.Helper()
	put(t, path+"~", content)
	if err := os.Rename(path+"~", path); err != nil {
		t.Fatal(err)
	}
}

func TestAFileIsFollowedThroughRenamesAndAbsences(t *testing.T) {
	file := followed(t, "a = 1\n")
	c := dial(t, serveFile(t, file))
	if got := c.hello.Data.File; got.Name != "m.star" || got.Source != "a = 1\n" {
		t.Fatalf("%+v", got)
	}
	replace(t, file.path, "a = 2\n")
	second := c.await("file").Data
	if err := os.Remove(file.path); err != nil {
		t.Fatal(err)
	}
	if m := c.ask("write", args{"source": "mine", "revision": second.Revision}); m.Error == nil || m.Error.Code != "conflict" {
		t.Errorf("writing a file that is gone: %+v", m)
	}
	replace(t, file.path, "a = (\n")
	if third := c.await("file").Data; second.Source != "a = 2\n" || third.Source != "a = (\n" {
		t.Errorf("%q, then %q", second.Source, third.Source)
	}
}

func TestAWriteReachesOtherSessionsAndAStaleOneIsRefused(t *testing.T) {
	file := followed(t, "old")
	url := serveFile(t, file)
	a, b := dial(t, url+"a"), dial(t, url+"b")
	revision := a.hello.Data.File.Revision
	written := a.ask("write", args{"source": "from a", "revision": revision}).Result.Revision
	if heard := b.await("file").Data; heard.Source != "from a" || heard.Revision != written {
		t.Errorf("the other session heard %+v", heard)
	}
	if m := b.ask("write", args{"source": "from b", "revision": revision}); m.Error == nil || m.Error.Code != "conflict" {
		t.Errorf("a stale write: %+v", m)
	}
	if got := string(must(os.ReadFile(file.path))); got != "from a" || !file.Edited() {
		t.Errorf("the file holds %q", got)
	}
	replace(t, file.path, "outside")
	if heard := a.await("file").Data; heard.Source != "outside" {
		t.Errorf("the writer heard %q", heard.Source)
	}
}

func TestAWriteKeepsTheFormOfTheFile(t *testing.T) {
	for _, c := range []struct{ name, old, text, want string }{
		{"plain", "a\n", "é\nb\n", "é\nb\n"},
		{"marked, with CRLF", "\ufeffa\r\n", "é\nb\r\n", "\ufeffé\r\nb\r\n"},
		{"CR", "a\r", "b\n", "b\r"},
		{"UTF-16", "\xff\xfea\x00\r\x00\n\x00", "é\n", "\xff\xfe\xe9\x00\r\x00\n\x00"},
		{"Windows-1252", "#\xe9\n", "#è\n", "#\xe8\n"},
		{"beyond Windows-1252", "#\xe9\n", "#λ\n", "#λ\n"},
	} {
		file := followed(t, c.old)
		before := must(os.Stat(file.path))
		old, _, _ := file.read()
		written := must(file.write(c.text, old.Revision))
		now, stored, _ := file.read()
		if string(stored) != c.want || now != written || must(os.Stat(file.path)).Mode() != before.Mode() {
			t.Errorf("%s: wrote %q", c.name, stored)
		}
	}
}

func TestTextThatCouldNotBeReadBackIsNotWritten(t *testing.T) {
	file := followed(t, "old")
	old, _, _ := file.read()
	for _, text := range []string{"a\x00b", strings.Repeat("#", lang.MaxSource+1)} {
		if _, err := file.write(text, old.Revision); err == nil || errors.Is(err, live.ErrConflict) {
			t.Errorf("%.10q: %v", text, err)
		}
	}
	if now, _, _ := file.read(); now != old {
		t.Errorf("the file holds %.10q", now.Source)
	}
}
