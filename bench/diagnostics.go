package main

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"math"
	"time"

	"github.com/orrery/orrery"
	"github.com/orrery/orrery/internal/lang/sandbox"
	"github.com/orrery/orrery/internal/live"
	"github.com/orrery/orrery/internal/load"
	"github.com/orrery/orrery/ir"
)

func diagnosticsRows() []row {
	return []row{{"diagnostics", "From an edit to its diagnostics, longest built-in", "", under(100, "ms"), timeDiagnostics}}
}

// timeDiagnostics sends the studio's check command, which compiles in a second process.
// The mistake is one that only the analyser finds, so every stage runs.
func timeDiagnostics() (figures, error) {
	const rounds, mistake = 15, "\nmetric(\"slip\", lambda: vec(0, 0).w)\n"
	name, source, err := longestBuiltIn()
	if err != nil {
		return figures{}, err
	}
	command, err := json.Marshal(map[string]any{"id": 1, "op": "check", "args": map[string]string{"source": string(source) + mistake}})
	if err != nil {
		return figures{}, err
	}
	session := live.NewSession(live.Config{Loader: load.Loader{Registry: orrery.Registry(), Compile: sandbox.Compile}})
	defer session.Close()
	replies := make(chan ir.Diagnostics)
	session.Attach(func(message []byte, _ bool) {
		var reply struct {
			ID     int
			Result struct{ Diagnostics ir.Diagnostics }
		}
		if json.Unmarshal(message, &reply) == nil && reply.ID == 1 {
			replies <- reply.Result.Diagnostics
		}
	})
	best := math.Inf(1)
	for range rounds {
		began := time.Now()
		session.Handle(command)
		found := <-replies
		best = min(best, milliseconds(time.Since(began)))
		if len(found) != 1 || found[0].Code != "unknown-name" {
			return figures{}, fmt.Errorf("%s has one unknown name, and the check found %q", name, found.Error())
		}
	}
	return figures{ours: best, note: name}, nil
}

func longestBuiltIn() (name string, longest []byte, err error) {
	for _, model := range orrery.Registry().Models() {
		source, err := fs.ReadFile(model.Files, model.Name+".star")
		if err != nil {
			return "", nil, err
		}
		if len(source) > len(longest) {
			name, longest = model.Name, source
		}
	}
	return name, longest, nil
}
