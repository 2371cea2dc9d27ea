package safefile

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func text(s string) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := io.WriteString(w, s)
		return err
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func holds(t *testing.T, path, want string) {
	t.Helper()
	got, err := os.ReadFile(path)
	if err != nil || string(got) != want {
		t.Errorf("%s holds %.60q (%v), want %.60q", path, got, err, want)
	}
}

func TestAFailedWriteKeepsTheOldFileAndLeavesNothingBehind(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, Write("out", text("old")))
	must(t, Check("out"))
	must(t, Check("other"))
	broken := errors.New("broken")
	err := Write("out", func(w io.Writer) error {
		must(t, text(strings.Repeat("new", bufferBytes))(w))
		holds(t, "out", "old")
		return broken
	})
	if !errors.Is(err, broken) {
		t.Errorf("got %v", err)
	}
	holds(t, "out", "old")
	if left, _ := os.ReadDir("."); len(left) != 1 {
		t.Errorf("the folder holds %v", left)
	}
}

func TestCheckNamesThePathAndTheCause(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.Mkdir("folder", 0o777))
	for path, want := range map[string]string{
		"folder":     "cannot write folder: it is a folder",
		"absent/out": "cannot write absent/out: there is no folder absent",
		"absent/":    "cannot write absent/: there is no folder absent",
	} {
		if err := Check(path); err == nil || err.Error() != want {
			t.Errorf("Check(%q) = %v, want %s", path, err, want)
		}
	}
}

func TestWriteNewNeverOverwrites(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, WriteNew("out", []byte("first")))
	if err := WriteNew("out", []byte("second")); !errors.Is(err, os.ErrExist) {
		t.Errorf("got %v", err)
	}
	holds(t, "out", "first")
}

func TestAJournalOnDiskAlwaysEndsWithAWholeRecord(t *testing.T) {
	path := filepath.Join(t.TempDir(), "rows")
	journal, err := Start(path)
	must(t, err)
	const record, count = "1234567,89\n", 20_000
	for range count {
		must(t, text(record)(journal))
	}
	if info, _ := os.Stat(path); info.Size() == 0 || info.Size()%int64(len(record)) != 0 {
		t.Errorf("%d bytes are on disk", info.Size())
	}
	journal.syncLate()
	holds(t, path, strings.Repeat(record, count))
	must(t, journal.Close())
}
