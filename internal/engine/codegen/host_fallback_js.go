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
	reference engine.Runner
	chosen    []engine.Runner // by Func.Index
	forEvents engine.Runner
}

func withFallback(r *runner) (engine.Runner, error) {
	reference, err := interp.Backend(r.sim)
	return &fallback{runner: r, reference: reference, chosen: make([]engine.Runner, len(r.kernels))}, err
}

func (f *fallback) Prepare(fn *plan.Func) (grain int) {
	if f.choose(&f.chosen[fn.Index], func() { grain = f.runner.Prepare(fn) }) == f.reference {
		return f.reference.Prepare(fn)
	}
	return grain
}

func (f *fallback) Turns(t *engine.Thread, fn *plan.Func, from, to int) {
	f.chosen[fn.Index].Turns(t, fn, from, to)
}

func (f *fallback) Call(t *engine.Thread, fn *plan.Func) { f.chosen[fn.Index].Call(t, fn) }

func (f *fallback) Events(t *engine.Thread, most int, until float64) {
	f.choose(&f.forEvents, func() { f.ready(&f.events, f.compileEvents) }).Events(t, most, until)
}

func (f *fallback) Close() {
	f.runner.Close()
	f.reference.Close()
}

// choose tries to load a kernel, unless it has been refused before.
func (f *fallback) choose(choice *engine.Runner, load func()) engine.Runner {
	if *choice != f.reference {
		if *choice = f.runner; refuses(load) {
			*choice = f.reference
		}
	}
	return *choice
}

func refuses(load func()) (refused bool) {
	defer func() {
		failure := recover()
		abort, ok := failure.(*state.Abort)
		if refused = ok && errors.Is(abort.Err, errRefused); failure != nil && !refused {
			panic(failure)
		}
	}()
	load()
	return false
}

func warn(what string, cause error) {
	js.Global().Get("console").Call("warn", fmt.Sprintf("orrery: %s will be interpreted, which is slower (%v)", what, cause))
}
