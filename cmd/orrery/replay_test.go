//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/orrery/orrery"
)

type result struct {
	Hash, Stopped, Error string
	Steps                int64
}

// answer runs the program, which must exit with that code.
func answer(t *testing.T, code int, format string, args ...any) result {
	t.Helper()
	return finish(t, code, exec.Command(binary, strings.Fields(fmt.Sprintf(format, args...)+" --json")...))
}

func finish(t *testing.T, code int, command *exec.Cmd) (r result) {
	t.Helper()
	output, _ := command.Output() // the exit code says it
	if err := json.Unmarshal(output, &r); err != nil || command.ProcessState.ExitCode() != code {
		t.Fatalf("%s: exit %d: %s", command, command.ProcessState.ExitCode(), output)
	}
	return r
}

// small shrinks the models whose defaults are slow in the interpreter.
var small = map[string]map[string]any{
	"life": {"size": 40}, "brians-brain": {"size": 40}, "cyclic": {"size": 40}, "forest-fire": {"size": 40},
	"percolation": {"size": 40}, "ising": {"size": 40}, "heat": {"size": 40}, "gray-scott": {"size": 40},
	"boids": {"count": 100}, "schelling": {"size": 30}, "n-body": {"count": 30}, "sir": {"count": 500}, "ants": {"size": 41},
}

func TestEveryBuiltInGoesOnFromASaveInAFreshProcessOnTheOtherBackEnd(t *testing.T) {
	t.Chdir(t.TempDir())
	random := rand.New(rand.NewPCG(4, 2))
	for _, listed := range orrery.Registry().Models() {
		model, err := orrery.Load(listed.Name)
		if err != nil {
			t.Fatal(err)
		}
		backend, other := orrery.Compiled, "reference"
		if random.IntN(2) == 0 {
			backend, other = orrery.Reference, "compiled"
		}
		sim, err := model.Start(t.Context(), orrery.Options{Seed: random.Uint64N(1000), Params: small[listed.Name], Backend: backend})
		if err != nil {
			t.Fatal(err)
		}
		const more = 8
		var save strings.Builder
		if sim.Run(t.Context(), 1+random.Int64N(20)) != nil || sim.Save(&save) != nil || sim.Run(t.Context(), more) != nil ||
			os.WriteFile("s.save", []byte(save.String()), 0o666) != nil {
			t.Fatalf("%s was not run and saved", listed.Name)
		}
		if got := answer(t, 0, "run --from s.save --steps %d --backend %s", more, other); got.Hash != fmt.Sprintf("%016x", sim.Hash()) {
			t.Errorf("%s: got %+v, want %016x at step %d", listed.Name, got, sim.Hash(), sim.Steps())
		}
		sim.Close()
	}
}

const endless = "run forest-fire --set size=8 --steps 1e15 --log r.log --save r.save --save-every 50ms"

// signalWhen starts the endless run, and signals it once some files have content.
func signalWhen(t *testing.T, signal os.Signal, files ...string) {
	t.Helper()
	t.Chdir(t.TempDir())
	command := exec.CommandContext(t.Context(), binary, strings.Fields(endless)...)
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	for tries := 0; len(files) > 0 && tries < 6000; tries++ {
		if info, err := os.Stat(files[0]); err == nil && info.Size() > 0 {
			files = files[1:]
		}
		time.Sleep(10 * time.Millisecond)
	}
	if err := command.Process.Signal(signal); err != nil {
		t.Fatal(err)
	}
	_ = command.Wait() // the files say it
}

func TestAKillLeavesALogThatReplaysAndACheckpointThatOpens(t *testing.T) {
	signalWhen(t, os.Kill, "r.save", "r.log")
	replayed := answer(t, 0, "replay r.log")
	if replayed.Steps == 0 || replayed.Stopped != "torn" {
		t.Errorf("got %+v", replayed)
	}
	if resumed := answer(t, 0, "run --from r.save --steps 1"); resumed.Steps < 2 {
		t.Errorf("got %+v", resumed)
	}
}

func TestCtrlCEndsTheLogAndSavesTheSameStep(t *testing.T) {
	signalWhen(t, os.Interrupt, "r.save")
	replayed, saved := answer(t, 0, "replay r.log"), answer(t, 0, "inspect r.save")
	if replayed.Stopped != "interrupted" || replayed.Steps != saved.Steps || replayed.Hash != saved.Hash {
		t.Errorf("the log ends at %+v, and the save is at %+v", replayed, saved)
	}
}

func TestAFullDiskEndsTheRunAndSpoilsNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	limited := func(blocks int, line string) result {
		return finish(t, 1, exec.Command("sh", "-c", fmt.Sprintf(`ulimit -f %d && exec "$0" %s --json`, blocks, line), binary))
	}
	if got := limited(40, endless); !strings.Contains(got.Error, "r.log") {
		t.Errorf("got %+v", got)
	}
	replayed, saved := answer(t, 0, "replay r.log"), answer(t, 0, "inspect r.save")
	if replayed.Stopped != "torn" || replayed.Steps == 0 || saved.Steps < replayed.Steps {
		t.Errorf("the log ends at %+v, and the save is at %+v", replayed, saved)
	}
	limited(1, "run life --steps 1 --save r.save")
	if left, _ := filepath.Glob("*"); answer(t, 0, "inspect r.save") != saved || len(left) != 2 {
		t.Errorf("the old save is gone, or the folder holds %v", left)
	}
}
