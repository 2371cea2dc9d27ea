package codegen

import (
	"errors"
	"fmt"
	"syscall/js"

	"github.com/orrery/orrery/internal/engine"
	"github.com/orrery/orrery/internal/engine/interp"
	"github.com/orrery/orrery/internal/engine/state"
	"github.com/orrery/orrery/internal/plan"
)

// A fallback hands the interpreter each function that the browser refuses, as
// a page's main thread may for its size. Both work on the same state.
type fallback struct {
	*runner
	reference     engine.Runner
	refused       []bool // by Func.Index
	refusedEvents bool
}

func withFallback(r *runner) (engine.Runner, error) {
	reference, err := interp.Backend(r.sim)
	return &fallback{runner: r, reference: reference, refused: make([]bool, len(r.kernels))}, err
}

func (f *fallback) Prepare(fn *plan.Func) (grain int) {
	if tryKernel(&f.refused[fn.Index], func() { grain = f.runner.Prepare(fn) }) {
		return grain
	}
	return f.reference.Prepare(fn)
}

func (f *fallback) Turns(t *engine.Thread, fn *plan.Func, from, to int) {
	f.runnerOf(fn).Turns(t, fn, from, to)
}

func (f *fallback) Call(t *engine.Thread, fn *plan.Func) { f.runnerOf(fn).Call(t, fn) }

func (f *fallback) runnerOf(fn *plan.Func) engine.Runner {
	if f.refused[fn.Index] {
		return f.reference
	}
	return f.runner
}

func (f *fallback) Events(t *engine.Thread, most int, until float64) {
	if tryKernel(&f.refusedEvents, func() { f.ready(&f.events, nil) }) {
		f.runner.Events(t, most, until)
	} else {
		f.reference.Events(t, most, until)
	}
}

func (f *fallback) Close() {
	f.runner.Close()
	f.reference.Close()
}

// tryKernel loads a kernel, unless the browser has refused it or does so now.
func tryKernel(refused *bool, load func()) (loaded bool) {
	if *refused {
		return false
	}
	defer func() {
		failure := recover()
		abort, ok := failure.(*state.Abort)
		if *refused = ok && errors.Is(abort.Err, errRefused); failure != nil && !*refused {
			panic(failure)
		}
	}()
	load()
	return true
}

func warn(what string, cause error) {
	js.Global().Get("console").Call("warn", fmt.Sprintf("orrery: %s will be interpreted, which is slower (%v)", what, cause))
}
