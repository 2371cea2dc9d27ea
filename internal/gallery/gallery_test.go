//go:build !js

package gallery

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"log/slog"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/orrery/orrery/internal/gallery/api"
)

const childDatabase = "ORRERY_TEST_GALLERY"

// TestMain doubles as a server to be killed. It also ends with its parent, which holds its input open.
func TestMain(m *testing.M) {
	if path := os.Getenv(childDatabase); path != "" {
		fmt.Println(httptest.NewServer(must(Open(path, Options{WritesPerMinute: -1})).Handler()).URL)
		must(io.Copy(io.Discard, os.Stdin))
		return
	}
	m.Run()
}

func TestAKillUnderLoadLosesNoAcknowledgedWrite(t *testing.T) {
	path := filepath.Join(t.TempDir(), "gallery.db")
	var saved []api.Summary
	for round := 1; round <= 3; round++ {
		child := exec.CommandContext(t.Context(), must(os.Executable()))
		child.Env, child.Stderr = append(os.Environ(), childDatabase+"="+path), os.Stderr
		input, output := must(child.StdinPipe()), bufio.NewReader(must(child.StdoutPipe()))
		same(t, "start", child.Start(), nil)
		client := api.Client{Base: strings.TrimSpace(must(output.ReadString('\n'))), Token: api.NewToken()}
		acknowledged := make(chan api.Summary)
		var writers sync.WaitGroup
		for range 6 {
			writers.Go(func() {
				d := draft("load", "tag")
				d.Content.Source = strings.Repeat("#", 50_000) // the log passes a checkpoint
				for last, err := client.Create(t.Context(), d); err == nil; {
					acknowledged <- last
					if last.Version < 3 {
						last, err = client.Update(t.Context(), last.ID, replacing(last.Version, d))
					} else {
						last, err = client.Create(t.Context(), d)
					}
				}
			})
		}
		go func() { writers.Wait(); close(acknowledged) }()
		for write := range acknowledged {
			if saved = append(saved, write); len(saved) == 70*round {
				same(t, "kill", child.Process.Kill(), nil)
			}
		}
		input.Close()
		if child.Wait() == nil {
			t.Fatal("the writes stopped before the kill")
		}
	}
	s := siteAt(t, path, Options{})
	for _, write := range saved {
		same(t, "source", len(s.get(write.ID, write.Version).Content.Source), 50_000)
	}
	same(t, "integrity", s.pragma("integrity_check"), "ok")
	// A kill leaves the system's cache alone. These are what a power cut needs.
	same(t, "journal and syncing", []string{s.pragma("journal_mode"), s.pragma("synchronous")}, []string{"wal", "2"})
}

func (s site) pragma(name string) (value string) {
	same(s.t, name, s.writer.QueryRow("PRAGMA "+name).Scan(&value), nil)
	return value
}

func TestNeitherTheFilesNorTheLogHoldAToken(t *testing.T) {
	var log bytes.Buffer
	s := newSite(t, Options{Log: slog.New(slog.NewJSONHandler(&log, nil))})
	token := s.author.Token
	s.raw("POST", entries, asJSON(draft("title")))
	for _, path := range []string{entries + "?mine=true&token=" + token, entries + "/" + token, "/" + token} {
		s.raw("GET", path, "")
	}
	same(t, "backup", s.Backup(s.path+".copy"), nil)
	var stored []byte
	for _, ending := range []string{"", "-wal", ".copy"} {
		stored = append(stored, must(os.ReadFile(s.path+ending))...)
	}
	sum := sha256.Sum256([]byte(token))
	same(t, "the hash is stored", bytes.Contains(stored, sum[:]), true)
	same(t, "the token is stored", bytes.Contains(bytes.ToLower(stored), []byte(strings.ToLower(token[:12]))), false)
	same(t, "the token is logged", strings.Contains(log.String(), token[:12]), false)
	same(t, "lines, and creations", []int{strings.Count(log.String(), "\n"), strings.Count(log.String(), `"status":201`)}, []int{4, 1})
}

func TestABackupTakenWhileServingIsAGallery(t *testing.T) {
	s, path := newSite(t, Options{}), filepath.Join(t.TempDir(), "backup.db")
	same(t, "an earlier backup", s.Backup(path), nil)
	id := s.publish(fullDraft())
	same(t, "a write left open", s.write(func(c *change) error {
		must(c.create(owner("x"), draft("uncommitted")))
		return s.Backup(path)
	}), nil)
	restored := siteAt(t, path, Options{})
	restored.author.Token = s.author.Token
	same(t, "entry", restored.get(id, 0), s.get(id, 0))
	same(t, "entries", restored.titles(restored.anyone, api.Query{}), restored.titles(restored.author, api.Query{Words: "cafe", Mine: true}))
	for target, reason := range map[string]string{s.path: "itself", s.path + "-wal": "itself", path: "in use", t.TempDir(): "not a plain file"} {
		if err := s.Backup(target); err == nil || !strings.Contains(err.Error(), reason) {
			t.Errorf("%s: got %v", target, err)
		}
	}
}

func TestHealthFailsWithTheDatabase(t *testing.T) {
	s := newSite(t, Options{})
	same(t, "open", s.raw("GET", "/healthz", "").Code, 200)
	s.Close()
	same(t, "closed", s.raw("GET", "/healthz", "").Code, 500)
}

func fromSQL(t *testing.T, script string) string {
	path := filepath.Join(t.TempDir(), "gallery.db")
	db := must(connect(path, 1, ""))
	defer db.Close()
	must(db.Exec(script))
	return path
}

func TestAFileThatIsNotOursToReadIsRefusedUntouched(t *testing.T) {
	text := filepath.Join(t.TempDir(), "notes.txt")
	same(t, "write", os.WriteFile(text, bytes.Repeat([]byte("notes\n"), 99), 0o600), nil)
	for path, reason := range map[string]string{
		text:                             "not a database",
		fromSQL(t, "CREATE TABLE t (x)"): "another program",
		fromSQL(t, fmt.Sprintf("PRAGMA application_id = %d; PRAGMA user_version = 999", applicationID)): "newer release",
	} {
		before := must(os.ReadFile(path))
		if _, err := Open(path, Options{}); err == nil || !strings.Contains(err.Error(), reason) {
			t.Errorf("got %v, want %q", err, reason)
		}
		same(t, "untouched", bytes.Equal(must(os.ReadFile(path)), before), true)
	}
}

func TestAGalleryOfFormat1StillWorks(t *testing.T) {
	s := siteAt(t, fromSQL(t, string(must(os.ReadFile("testdata/format-1.sql")))), Options{})
	s.author.Token = strings.Repeat("sample", 6)
	found := must(s.author.List(t.Context(), api.Query{Words: "cafe 生命", Tag: "life", Mine: true})).Entries
	if len(found) != 1 {
		t.Fatalf("found %v", found)
	}
	id := found[0].ID
	same(t, "content", s.get(id, 2).Content, fullDraft().Content)
	same(t, "its parent is deleted", must(s.anyone.Lineage(t.Context(), id))[0].Deleted, true)
	must(s.author.Update(t.Context(), id, replacing(2, draft("third"))))
	same(t, "the old title's matches", s.titles(s.anyone, api.Query{Words: "cafe"}), nil)
}
