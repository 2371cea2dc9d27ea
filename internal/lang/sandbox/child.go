package sandbox

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"sync/atomic"
	"time"

	"github.com/orrery/orrery/internal/lang"
	"github.com/orrery/orrery/ir"
)

var serving atomic.Bool

// Serve must be the first call in main, and in TestMain. In the child that
// [Compile] starts, it compiles and exits. Anywhere else it returns at once.
func Serve() {
	if os.Getenv(childVariable) == "" {
		serving.Store(true)
		return
	}
	var req request
	if err := json.NewDecoder(os.Stdin).Decode(&req); err != nil {
		fmt.Fprintf(os.Stderr, "no model came to compile: unset %s\n", childVariable)
		os.Exit(1)
	}
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin) // ends when the parent does
		os.Exit(1)
	}()
	c := &child{limits: req.Limits, out: json.NewEncoder(os.Stdout), reported: map[int]bool{}}
	c.restrict()
	c.finish(c.compile(req))
}

// A child is the state of the compiling process.
type child struct {
	limits limits

	mu       sync.Mutex
	out      *json.Encoder
	pos      ir.Pos
	moves    int
	reported map[int]bool // lines
	printed  int          // bytes
}

func (c *child) restrict() {
	debug.SetMemoryLimit(c.limits.Bytes * 3 / 4) // so that garbage alone never passes the limit
	debug.SetMaxStack(int(c.limits.Bytes / 4))
	limitMemory(c.limits.Bytes)
	time.AfterFunc(c.limits.Time, func() { c.finish(message{Passed: timeLimit}) })
	go func() {
		for range time.Tick(10 * time.Millisecond) {
			if c.tooBig() {
				c.finish(message{Passed: memoryLimit})
			}
		}
	}()
}

// tooBig stands in for the system's limit where there is none.
func (c *child) tooBig() bool {
	samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	metrics.Read(samples)
	return int64(samples[0].Value.Uint64()-samples[1].Value.Uint64()) > c.limits.Bytes
}

func (c *child) compile(req request) message {
	m, problems := lang.Compile(req.Name, []byte(req.Text), lang.Options{Params: req.Params, Print: c.print, Trace: c.trace})
	if c.tooBig() {
		return message{Passed: memoryLimit}
	}
	r := &result{Diagnostics: problems}
	if m != nil {
		var err error
		if r.Model, err = ir.Encode(m); err != nil {
			d := ir.Diagnostic{Code: "limit", Severity: ir.Error, Message: err.Error(), Fix: "read large data from a file with input(...)"}
			r.Diagnostics = ir.Diagnostics{d.At(m.Files, ir.Pos{Line: 1, Column: 1})}
		}
	}
	return message{Result: r}
}

// trace tells the parent where we are before the fact, since a process that
// runs out of memory cannot say so after. In a long run only new lines are told.
func (c *child) trace(pos ir.Pos) {
	const chatty = 2000
	c.mu.Lock()
	defer c.mu.Unlock()
	if pos == c.pos {
		return
	}
	if c.pos, c.moves = pos, c.moves+1; c.moves < chatty || !c.reported[pos.Line] {
		c.reported[pos.Line] = true
		_ = c.out.Encode(message{Pos: pos}) // with no parent to read it, we are about to exit
	}
}

func (c *child) print(line string) {
	const most = 1 << 20
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.printed > most {
		return
	}
	if c.printed += len(line) + 1; c.printed > most {
		line = "… the rest of what the top level prints is left out, after 1 MiB"
	}
	_ = c.out.Encode(message{Print: &line})
}

// finish sends the last message and exits.
func (c *child) finish(last message) {
	c.mu.Lock() // never unlocked: nothing may follow
	last.Pos = c.pos
	_ = c.out.Encode(last)
	os.Exit(0)
}
