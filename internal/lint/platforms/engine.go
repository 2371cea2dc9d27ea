package main

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"

	"github.com/orrery/orrery"
	"github.com/orrery/orrery/internal/live/batch"
)

// A call is one to globalThis.orrery.
type call struct {
	Method  string         `json:"method"`
	Request map[string]any `json:"request"`
	// shows is part of the right answer.
	shows string
}

//go:embed stray.star
var stray string

// calls covers what no pin can: the ways for a kernel to fail. The good runs come
// last, to show that the failures have left Go's memory and stack unharmed.
func calls() []call {
	var all []call
	for _, way := range [][2]string{
		{"past an array", "index-out-of-range"},
		{"before an array", "index-out-of-range"},
		{"past a list", "index-out-of-range"},
		{"past a table", "index-out-of-range"},
		{"past the cells", "index-out-of-range"},
		{"through none", "field-of-none"},
		{"for ever", "too-much-work"},
		{"out of memory", "--max-memory"},
	} {
		request := map[string]any{"source": stray, "params": map[string]any{"way": way[0]}, "max_work": 3_000_000, "max_memory": 1 << 20}
		all = append(all, call{"run", request, way[1]})
	}
	return append(all,
		call{"run", map[string]any{"source": "model(\"Größe\")\nrule(nothing)\n"}, "diagnostics"},
		call{"run", map[string]any{"model": "wolf-sheep", "seed": 7, "steps": 20}, `"hash"`},
		call{"trace", map[string]any{"model": "queue", "steps": 50}, `{"end":true}`})
}

var seconds = regexp.MustCompile(`,"seconds":[^,}]*`)

// tryEngine checks that the browser build, called from JavaScript, answers as this machine does.
func (w *workshop) tryEngine(p platform, path string) (string, error) {
	all := calls()
	cmd, err := w.script(p, launch{Program: path, Calls: all})
	if err != nil {
		return "", err
	}
	var answers []string
	if warnings, err := executeInto(cmd, &answers); err != nil {
		return "", err
	} else if warnings != "" {
		return "", fmt.Errorf("it did not compile every kernel:\n%s", warnings)
	}
	for i, c := range all {
		if got, want := seconds.ReplaceAllString(answers[i], ""), c.answer(); got != want || !strings.Contains(got, c.shows) {
			return "", fmt.Errorf("call %d must show %s, and answered\n%s\nwhere %s answers\n%s", i, c.shows, got, native.name, want)
		}
	}
	return fmt.Sprintf("%d answers match", len(all)), nil
}

// answer makes the call on this machine.
func (c call) answer() string {
	request, _ := json.Marshal(c.Request) // it has only text and numbers
	method := batch.Run
	if c.Method == "trace" {
		method = batch.Trace
	}
	return seconds.ReplaceAllString(string(method(context.Background(), orrery.Registry(), request)), "")
}
