// Package sandbox compiles a model within limits of time and memory.
//
// Starlark counts steps, but one step can take any time or memory, as in
// "x" * 1000000000, and Go can stop neither within a process. So [Compile] runs
// the compiler in a second copy of this program. In a browser there is no such
// thing, and only the step limit holds.
package sandbox

import (
	"context"
	"fmt"
	"runtime"
	"time"

	"github.com/orrery/orrery/internal/lang"
	"github.com/orrery/orrery/ir"
)

// limits bound the top level of a model.
type limits struct {
	Time  time.Duration
	Bytes int64
}

var standard = limits{Time: 5 * time.Second, Bytes: 512 << 20}

// Compile is [lang.Compile] within 5 seconds and 512 MiB. A model that passes a
// limit gets a diagnostic, like any other mistake. The error is for a failure
// that is not the model's, or the end of ctx.
//
// Only a program that has called [Serve] can be its own child. Any other, such
// as one that uses Orrery as a library, compiles in its own process.
func Compile(ctx context.Context, name string, source []byte, opts lang.Options) (*ir.Model, ir.Diagnostics, error) {
	return compile(ctx, name, source, opts, standard)
}

func compile(ctx context.Context, name string, source []byte, opts lang.Options, within limits) (*ir.Model, ir.Diagnostics, error) {
	if err := ctx.Err(); err != nil {
		return nil, nil, err
	}
	text, unreadable := lang.Text(source)
	if unreadable != nil || runtime.GOARCH == "wasm" || !serving.Load() {
		m, problems := lang.Compile(name, source, opts)
		return m, problems, nil
	}
	out, err := run(ctx, request{Name: name, Text: text, Params: opts.Params, Limits: within}, opts)
	switch {
	case ctx.Err() != nil:
		return nil, nil, ctx.Err()
	case err != nil:
		return nil, nil, fmt.Errorf("cannot compile %s: %w", name, err)
	case out.passed != "":
		return nil, ir.Diagnostics{refusal(out.passed, within).At([]ir.File{{Name: name, Text: text}}, out.pos)}, nil
	case out.result.Diagnostics.Failed():
		return nil, out.result.Diagnostics, nil
	}
	m, err := ir.Decode(out.result.Model)
	if err != nil {
		return nil, nil, fmt.Errorf("cannot compile %s: %w", name, err)
	}
	return m, out.result.Diagnostics, nil
}

// A limit names one of the limits.
type limit string

const (
	timeLimit   limit = "time"
	memoryLimit limit = "memory"
)

func refusal(passed limit, within limits) ir.Diagnostic {
	d := ir.Diagnostic{Code: "limit", Severity: ir.Error}
	if passed == timeLimit {
		d.Message = fmt.Sprintf("the top level is still running after the limit of %g s", within.Time.Seconds())
		d.Fix = "do less here; work on the model's state belongs in setup(...) or a rule"
	} else {
		d.Message = fmt.Sprintf("the top level needs more than the limit of %d MiB of memory", within.Bytes>>20)
		d.Fix = "make this value smaller; large data belongs in fields, filled by setup(...) or from an input(...)"
	}
	return d
}
