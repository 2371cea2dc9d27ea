package catalog

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/gofrs/flock"

	"github.com/orrery/orrery/internal/world/verb"
)

// writerVariable names a folder, to which the test program then adds verbs until it is killed.
const writerVariable = "ORRERY_TEST_CATALOG"

func TestMain(m *testing.M) {
	for i := 0; os.Getenv(writerVariable) != ""; i++ {
		name := fmt.Sprintf("v%d-%d", os.Getpid(), i)
		if err := Admit(context.Background(), os.Getenv(writerVariable), draft(name)); err != nil {
			panic(err)
		}
		fmt.Println(name)
	}
	m.Run()
}

func draft(name string) verb.Verb {
	v := verb.Builtins()[0]
	v.Name, v.Speed = name, 2
	return v
}

func offered(t *testing.T, folder string) (names []string) {
	t.Helper()
	c, err := Open(folder)
	if err != nil {
		t.Fatal(err)
	}
	for _, v := range c.Verbs() {
		names = append(names, v.Name)
	}
	return names
}

func TestTheSampleOfVersion1StillReadsAndIsWrittenAlike(t *testing.T) {
	c, err := Open("testdata/v1")
	if err != nil {
		t.Fatal(err)
	}
	if got := fmt.Sprint(offered(t, "testdata/v1")); got != "[move climb pick-up drop use dash]" || !c.Listed(c.worlds[0].Hash) || c.Listed("") {
		t.Errorf("%s, %v", got, c.worlds)
	}
	if sample, _ := os.ReadFile("testdata/v1/catalog.json"); string(c.encode()) != strings.ReplaceAll(string(sample), "\r", "") {
		t.Errorf("it is written as %s", c.encode())
	}
}

func TestANameIsFreeAgainOnceItIsRetired(t *testing.T) {
	ctx, folder := t.Context(), t.TempDir()
	if Admit(ctx, folder, draft("move")) == nil {
		t.Fatal("a draft replaces a verb on offer")
	}
	if err := List(ctx, folder, World{"ab", "room", []string{"move"}}, verb.Builtins()); err != nil {
		t.Fatal(err)
	}
	if relying, err := Retire(ctx, folder, "move"); err != nil || len(relying) != 1 || slices.Contains(offered(t, folder), "move") {
		t.Fatal(relying, err)
	}
	if err := Admit(ctx, folder, draft("move")); err != nil {
		t.Fatal(err)
	}
	if c, _ := Open(folder); len(c.Verbs()) != 6 || c.Verbs()[5] != draft("move") {
		t.Error(c.Verbs())
	}
	if err := List(ctx, folder, World{Hash: "cd"}, verb.Builtins()); err == nil {
		t.Error("a world is listed that was swept with other verbs")
	}
}

func TestARefusalDoesNotCreateTheFolder(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "catalog")
	_, unknown := Retire(t.Context(), folder, "mvoe")
	taken, same := Admit(t.Context(), folder, draft("move")), Admit(t.Context(), folder, verb.Builtins()[0])
	if _, err := os.Stat(folder); !errors.Is(err, fs.ErrNotExist) || !strings.Contains(fmt.Sprint(unknown), "move") || taken == nil || same != nil {
		t.Error(err, unknown, taken, same)
	}
}

func TestAFileThatCannotBeReadIsNeverReplaced(t *testing.T) {
	for content, want := range map[string]string{
		`{"orrery": "catalog", "version": 2, "worlds": 7}`: "use a newer one", `{"orrery": "cat`: "damaged", `{}`: "some other file",
		`{"orrery": "catalog", "version": 1, "admitted": [{"verb": "x"}]}`: "a verb is damaged",
	} {
		folder := t.TempDir()
		if err := os.WriteFile(filepath.Join(folder, fileName), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		err := Admit(t.Context(), folder, draft("dash"))
		if after, _ := os.ReadFile(filepath.Join(folder, fileName)); !strings.Contains(fmt.Sprint(err), want) || string(after) != content {
			t.Errorf("%s: %v", content, err)
		}
	}
}

func TestWaitingForTheLockCanBeInterrupted(t *testing.T) {
	folder := t.TempDir()
	held := flock.New(filepath.Join(folder, lockName))
	if err := held.Lock(); err != nil {
		t.Fatal(err)
	}
	defer func() { _ = held.Close() }()
	ctx, cancel := context.WithCancel(t.Context())
	go cancel()
	if err := Admit(ctx, folder, draft("dash")); !errors.Is(err, context.Canceled) || len(offered(t, folder)) != 6 {
		t.Error(err)
	}
}

func TestWritersThatRaceAndAreKilledLoseNothingThatTheyReported(t *testing.T) {
	folder := t.TempDir()
	var writers sync.WaitGroup
	reported := make([][]string, 4)
	for i := range reported {
		writer := exec.CommandContext(t.Context(), os.Args[0])
		writer.Env = append(os.Environ(), writerVariable+"="+folder)
		out, err := writer.StdoutPipe()
		if err = errors.Join(err, writer.Start()); err != nil {
			t.Fatal(err)
		}
		writers.Go(func() {
			for range 5 {
				var name string
				if _, err := fmt.Fscanln(out, &name); err != nil {
					t.Error(err)
				}
				reported[i] = append(reported[i], name)
			}
			_, _ = writer.Process.Kill(), writer.Wait()
		})
	}
	writers.Wait()
	if err := Admit(t.Context(), folder, draft("last")); err != nil {
		t.Fatal(err)
	}
	names := offered(t, folder)
	for _, name := range slices.Concat(reported...) {
		if !slices.Contains(names, name) {
			t.Errorf("%s is lost", name)
		}
	}
}
