package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/orrery/orrery"
	"github.com/orrery/orrery/internal/cli"
	"github.com/orrery/orrery/internal/lang/sandbox"
)

func TestMain(m *testing.M) {
	sandbox.Serve()
	os.Exit(m.Run())
}

func TestThePlayerSolvesTheCratePuzzleAndItsLogReplays(t *testing.T) {
	log := filepath.Join(t.TempDir(), "game.log")
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	printed, stdout := io.Pipe()
	ended := make(chan int, 1)
	var said, played, replayed strings.Builder
	go func() {
		ended <- cli.Main(ctx, orrery.Registry(), []string{"host", "crate-puzzle", "--no-open", "--port", "0", "--log", log}, stdout, &said)
		_ = stdout.Close()
	}()
	url, _ := bufio.NewReader(printed).ReadString('\n')
	err := play(ctx, strings.TrimSpace(url), "../../models/worlds/testdata/crate-puzzle.json", &played)
	if interrupt(); <-ended != 0 || err != nil {
		t.Fatal(err, &said)
	}
	var step, hash string
	if _, err := fmt.Sscanf(played.String(), "step %s hash %s goal true\n", &step, &hash); err != nil {
		t.Fatalf("it printed %q", &played)
	}
	for _, args := range [][]string{{"replay", log}, {"replay", log, "--to", step}} {
		replayed.Reset()
		if code := cli.Main(t.Context(), orrery.Registry(), args, &replayed, &replayed); code != 0 {
			t.Fatalf("%v: %s", args, &replayed)
		}
	}
	if !strings.Contains(replayed.String(), hash) {
		t.Errorf("the player saw %s at step %s, and the replay gives\n%s", hash, step, &replayed)
	}
}
