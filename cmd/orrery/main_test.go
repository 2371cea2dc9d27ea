//go:build unix

package main

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/parquet-go/parquet-go"
)

// binary is the program as a user has it.
var binary string

func TestMain(m *testing.M) {
	folder, err := os.MkdirTemp("", "orrery")
	if err != nil {
		panic(err)
	}
	defer func() { _ = os.RemoveAll(folder) }()
	binary = filepath.Join(folder, "orrery")
	if output, err := exec.Command("go", "build", "-o", binary, ".").CombinedOutput(); err != nil {
		panic(string(output))
	}
	m.Run()
}

func TestTwentyFreshProcessesGiveOneHash(t *testing.T) {
	hashes := map[string]bool{}
	for i := range 20 {
		output, err := exec.Command(binary, "run", "forest-fire", "--set", "size=96", "--steps", "20", "--json", "--threads", strconv.Itoa(1+i%2)).Output()
		var result struct{ Hash string }
		if err != nil || json.Unmarshal(output, &result) != nil || len(result.Hash) != 16 {
			t.Fatalf("%s: %v", output, err)
		}
		hashes[result.Hash] = true
	}
	if len(hashes) != 1 {
		t.Errorf("the hashes are %v", hashes)
	}
}

func TestAHugeTopLevelIsARefusalAndNotACrash(t *testing.T) {
	command := exec.Command(binary, "check", "/dev/stdin")
	command.Stdin = strings.NewReader("model('Huge')\nx = ['x' * 1000000000 for i in range(9)]\n")
	output, _ := command.CombinedOutput()
	if command.ProcessState.ExitCode() != 1 || !bytes.Contains(output, []byte("MiB")) || bytes.Contains(output, []byte("goroutine")) {
		t.Errorf("exit %d: %s", command.ProcessState.ExitCode(), output)
	}
}

// interrupt starts an endless run, and signals it once a file has rows in it.
func interrupt(t *testing.T, signal os.Signal, out, watched string) (code int, stdout []byte) {
	t.Helper()
	t.Chdir(t.TempDir())
	var output bytes.Buffer
	command := exec.CommandContext(t.Context(), binary, "run", "life", "--set", "size=8", "--steps", "1e15", "--json", "--out", out, "--state", "state.csv")
	command.Stdout = &output
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	for range 6000 {
		if info, err := os.Stat(watched); err == nil && info.Size() > 0 {
			break
		}
		time.Sleep(10 * time.Millisecond)
	}
	if err := command.Process.Signal(signal); err != nil {
		t.Fatal(err)
	}
	_ = command.Wait() // the exit code says it
	if _, err := os.Stat("state.csv"); err == nil {
		t.Error("a run that did not end wrote its final state")
	}
	return command.ProcessState.ExitCode(), output.Bytes()
}

func TestCtrlCKeepsEveryRow(t *testing.T) {
	code, stdout := interrupt(t, os.Interrupt, "m.parquet", "m.parquet.partial.csv")
	var result struct {
		Error string
		Steps int
	}
	if err := json.Unmarshal(stdout, &result); err != nil || code != 1 || !strings.Contains(result.Error, "interrupted") {
		t.Fatalf("exit %d: %s", code, stdout)
	}
	rows, err := parquet.ReadFile[struct {
		Step int64 `parquet:"step,optional"`
	}]("m.parquet")
	if err != nil || len(rows) < result.Steps || rows[len(rows)-1].Step != int64(len(rows)-1) {
		t.Errorf("%d rows after %d steps: %v", len(rows), result.Steps, err)
	}
	if left, _ := os.ReadDir("."); len(left) != 1 {
		t.Errorf("the folder holds %v", left)
	}
}

func TestAKillLeavesRowsThatCanBeRead(t *testing.T) {
	interrupt(t, os.Kill, "m.jsonl", "m.jsonl")
	text, _ := os.ReadFile("m.jsonl")
	lines := bytes.Split(text, []byte("\n"))
	if len(lines) < 2 {
		t.Fatalf("the file holds %q", text)
	}
	for i, line := range lines[:len(lines)-1] { // a kill can tear the last write
		var row struct{ Step int }
		if err := json.Unmarshal(line, &row); err != nil || row.Step != i {
			t.Fatalf("line %d is %s", i+1, line)
		}
	}
}
