package sandbox

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/orrery/orrery/internal/lang"
	"github.com/orrery/orrery/ir"
)

// An outcome is what came of a child: a result, or the limit that it passed.
type outcome struct {
	result *result
	passed limit
	pos    ir.Pos
}

func run(ctx context.Context, req request, opts lang.Options) (outcome, error) {
	// The child times itself, and knows its line. This is for when it cannot.
	const grace = time.Second
	ctx, cancel := context.WithTimeout(ctx, req.Limits.Time+grace)
	defer cancel()
	var complaint bytes.Buffer
	child, in, out, err := start(ctx, &complaint)
	if err != nil {
		return outcome{}, err
	}
	_ = json.NewEncoder(in).Encode(req) // if the child is gone, Wait says why
	o := listen(out, opts)
	late := ctx.Err() != nil
	if o.result != nil || o.passed != "" {
		cancel()
		go func() { _ = child.Wait() }() // its work is done, and freeing its memory can take a while
		return o, nil
	}
	died := child.Wait()
	switch {
	case late:
		o.passed = timeLimit
	case outOfMemory(complaint.String()) || peakSize(child.ProcessState) > req.Limits.Bytes:
		o.passed = memoryLimit
	default:
		cause, _, _ := strings.Cut(complaint.String(), "\n")
		return o, errors.New(strings.TrimSuffix(fmt.Sprintf("the compiler's process ended early (%v): %.200s", died, cause), ": "))
	}
	return o, nil
}

func start(ctx context.Context, stderr io.Writer) (child *exec.Cmd, in io.Writer, out io.Reader, err error) {
	program, err := ownProgram()
	if err != nil {
		return nil, nil, nil, err
	}
	child = exec.CommandContext(ctx, program)
	// Two threads: one compiles, and one watches. More would count against its memory.
	child.Env = append(os.Environ(), childVariable+"=1", "GOMAXPROCS=2", "GOTRACEBACK=none")
	child.Stderr = stderr
	if in, err = child.StdinPipe(); err != nil {
		return nil, nil, nil, err
	}
	if out, err = child.StdoutPipe(); err != nil {
		return nil, nil, nil, err
	}
	return child, in, out, child.Start()
}

// ownProgram prefers the path that still means this build after an upgrade has
// replaced the file under a running server.
func ownProgram() (string, error) {
	const running = "/proc/self/exe"
	if _, err := os.Stat(running); err == nil {
		return running, nil
	}
	return os.Executable()
}

// listen reads the child's messages until the last.
func listen(out io.Reader, opts lang.Options) outcome {
	o := outcome{pos: ir.Pos{Line: 1, Column: 1}}
	for messages := json.NewDecoder(out); o.result == nil && o.passed == ""; {
		var m message
		if messages.Decode(&m) != nil {
			break
		}
		if m.Pos.Line > 0 {
			if o.pos = m.Pos; opts.Trace != nil {
				opts.Trace(m.Pos)
			}
		}
		if m.Print != nil && opts.Print != nil {
			opts.Print(*m.Print)
		}
		o.result, o.passed = m.Result, m.Passed
	}
	return o
}

// outOfMemory recognises the ways in which Go dies for want of memory. One is a
// fault inside the runtime, which does not check each of its own allocations;
// a fault in our code would start with "panic".
func outOfMemory(complaint string) bool {
	signs := []string{"out of memory", "cannot allocate memory", "stack overflow", "stack exceeds", "failed to allocate", "makeslice", "pthread_create failed"}
	return strings.HasPrefix(complaint, "SIGSEGV") || slices.ContainsFunc(signs, func(sign string) bool { return strings.Contains(complaint, sign) })
}
