//go:build linux || darwin

package safefile

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"syscall"
	"testing"
)

func TestWritingThroughALinkKeepsTheLinkAndThePermissions(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.Mkdir("in", 0o777))
	must(t, os.Symlink("../actual", "in/link"))
	must(t, Write("in/link", text("first"))) // the link leads nowhere yet
	must(t, os.Chmod("actual", 0o640))
	must(t, Write("in/link", text("second")))
	holds(t, "actual", "second")
	if _, err := os.Readlink("in/link"); err != nil {
		t.Error(err)
	}
	if info, _ := os.Stat("actual"); info.Mode().Perm() != 0o640 {
		t.Errorf("the mode is %v", info.Mode())
	}
}

func TestAPipeIsWrittenInPlace(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, syscall.Mkfifo("pipe", 0o600))
	must(t, Check("pipe")) // with no reader, opening it would wait for ever
	read := make(chan []byte)
	go func() {
		content, _ := os.ReadFile("pipe")
		read <- content
	}()
	must(t, Write("pipe", text("through")))
	if got := <-read; string(got) != "through" {
		t.Errorf("read %q", got)
	}
}

func TestAFileBehindADescriptorIsAddedToAndNotReplaced(t *testing.T) {
	t.Chdir(t.TempDir())
	f, err := os.Create("redirected")
	must(t, err)
	must(t, text("before ")(f))
	must(t, Write(fmt.Sprintf("/dev/fd/%d", f.Fd()), text("after")))
	must(t, f.Close())
	holds(t, "redirected", "before after")
}

func TestSameSeesThroughLinksAndSpellings(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, Write("a", text("a")))
	must(t, Write("b", text("a")))
	must(t, errors.Join(os.Link("a", "hard"), os.Symlink("a", "soft"), os.Symlink("new", "dangling"), os.Symlink(".", "here")))
	for pair, want := range map[[2]string]bool{
		{"a", "./a"}: true, {"a", "hard"}: true, {"a", "soft"}: true, {"new", "dangling"}: true, {"new", "here/new"}: true,
		{"a", "b"}: false, {"a", "new"}: false, {"new", "newer"}: false, {os.DevNull, os.DevNull}: false,
	} {
		if got := Same(pair[0], pair[1]); got != want {
			t.Errorf("Same%q = %v", pair, got)
		}
	}
}

// A limit on the size of files fails a write part way, as a full disk does.
func TestAFullDiskKeepsWholeRecordsAndOldFiles(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, Write("whole", text("old")))
	var old syscall.Rlimit
	must(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &old))
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 1000, Max: old.Max}))
	journal, startErr := Start("rows")
	for range 200 {
		_, _ = io.WriteString(journal, "123456\n")
	}
	closeErr, writeErr := journal.Close(), Write("whole", text(strings.Repeat("new", 1000)))
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &old))

	if startErr != nil || closeErr == nil || writeErr == nil {
		t.Errorf("start: %v, close: %v, write: %v", startErr, closeErr, writeErr)
	}
	holds(t, "rows", strings.Repeat("123456\n", 1000/7))
	holds(t, "whole", "old")
}
