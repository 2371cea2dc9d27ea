package codegen

import (
	"errors"
	"fmt"
	"math"
	"sync"
	"syscall/js"
	"unsafe"

	"github.com/orrery/orrery/internal/engine"
	"github.com/orrery/orrery/internal/engine/codegen/wasm"
	"github.com/orrery/orrery/internal/engine/state"
)

// In a browser, kernels are compiled by the engine that runs Go itself. They
// import Go's memory, and call Go's exports with no JavaScript in between.

// Available reports whether the browser will compile kernels.
func Available() bool { return !kernelImports().IsUndefined() }

// base returns where a run's memory starts within a kernel's.
func base(sim *engine.Sim) uint32 {
	return uint32(uintptr(unsafe.Pointer(unsafe.SliceData(sim.Arena().Bytes()))))
}

// hasVectors reports whether the browser has 128-bit instructions.
var hasVectors = sync.OnceValue(func() bool {
	m := wasm.NewModule(0)
	m.Func("probe", nil, nil).V128([16]byte{}).Op(wasm.Drop)
	return js.Global().Get("WebAssembly").Call("validate", byteArray(m.Encode())).Bool()
})

// kernelImports is what every kernel is linked to, or undefined if none can be.
var kernelImports = sync.OnceValue(func() js.Value {
	var linked js.Value
	err := catch(func() {
		own := ownExports()
		memory := map[string]any{wasm.MemoryName: own.Get("mem")}
		relay := instantiate(relayModule(), js.ValueOf(map[string]any{wasm.MemoryModule: memory, wasm.HostModule: own}))
		linked = js.ValueOf(map[string]any{wasm.MemoryModule: memory, wasm.HostModule: relay})
	})
	if err != nil {
		warn("every rule", err)
	}
	return linked
})

// ownExports returns the exports of this very program. Package js has no name
// for the loader that holds them, but wasm_exec.js lists it next after the
// global object, and a js.Value starts with its place in that list.
func ownExports() js.Value {
	loader := js.Global()
	*(*uint64)(unsafe.Pointer(&loader))++
	return loader.Get("_inst").Get("exports")
}

// relayModule returns a module that passes host calls on to Go, and traps if Go
// says to stop. Go cannot panic through a kernel's frames, but a trap drops them.
func relayModule() []byte {
	m := wasm.NewModule(0)
	relay := func(name, export string, params ...wasm.Type) {
		f := m.Func(name, params, nil)
		for i := range params {
			f.Get(f.Param(i))
		}
		f.Call(m.Import(export, params, []wasm.Type{wasm.I32})).If()
		f.Op(wasm.Unreachable).End()
		m.Export(f)
	}
	relay(serveName, "orrery_serve", wasm.I32, wasm.I64, wasm.I64)
	relay(performName, "orrery_perform", wasm.I32)
	return m.Encode()
}

// instantiate compiles a module there and then, and returns its exports.
func instantiate(code []byte, imports js.Value) js.Value {
	api := js.Global().Get("WebAssembly")
	return api.Get("Instance").New(api.Get("Module").New(byteArray(code)), imports).Get("exports")
}

func byteArray(bytes []byte) js.Value {
	array := js.Global().Get("Uint8Array").New(len(bytes))
	js.CopyBytesToJS(array, bytes)
	return array
}

// catch returns what JavaScript throws during work.
func catch(work func()) (err error) {
	defer func() {
		switch thrown := recover().(type) {
		case nil:
		case js.Error:
			err = thrown
		case *js.ValueError:
			err = thrown
		default:
			panic(thrown)
		}
	}()
	work()
	return nil
}

// A host loads a run's kernels.
type host struct{}

func newHost(*engine.Sim) (*host, error) { return &host{}, nil }

func (*host) close() {}

// kernelEntries holds the kernels compiled so far. They keep no state, and a run
// takes over the memory of a closed one, so a restart compiles nothing.
var kernelEntries = kernelCache[js.Value]{}

var errRefused = errors.New("the browser refuses to compile it")

type instance struct {
	kernel *kernel
	entry  js.Value
}

func (*host) load(k *kernel) (*instance, error) {
	entry, err := kernelEntries.get(k.code, func() (entry js.Value, err error) {
		err = catch(func() { entry = instantiate(k.code, kernelImports()).Get(entryName) })
		return entry, err
	}, func(js.Value) {})
	if err != nil {
		warn(k.Name, err)
		return nil, fmt.Errorf("%s: %w", k.Name, errRefused)
	}
	return &instance{k, entry}, nil
}

func (*instance) close() {}

// An activeCall is a call of a kernel that has not returned.
type activeCall struct {
	kernel *kernel
	thread *engine.Thread
	// failure is what a host call panicked with.
	failure any
}

// Goroutines can change places inside a host call, but the browser has one
// stack for all their kernels. So a run holds it until its outermost call
// returns, and no host call may wait for JavaScript's event loop.
var (
	browserStack sync.Mutex
	innermost    activeCall
)

func (i *instance) call(t *engine.Thread, a, b uint32, x uint64) *state.Abort {
	if innermost.thread == nil || innermost.thread.Sim != t.Sim {
		browserStack.Lock()
		defer browserStack.Unlock()
	}
	outer := innermost
	innermost = activeCall{kernel: i.kernel, thread: t}
	err := catch(func() { i.entry.Invoke(t.Address, a, b, math.Float64frombits(x)) })
	failure := innermost.failure
	innermost = outer
	switch abort, aborted := failure.(*state.Abort); {
	case aborted:
		return abort
	case failure != nil:
		panic(failure)
	case err != nil:
		panic(err) // kernels check before they can trap
	}
	return nil
}

//go:wasmexport orrery_serve
func serveExport(service uint32, a, b uint64) (stop bool) {
	defer stopOnPanic(&stop)
	innermost.thread.Sim.Mem().Serve(state.Service(service), a, b)
	return false
}

//go:wasmexport orrery_perform
func performExport(operands uint32) (stop bool) {
	defer stopOnPanic(&stop)
	innermost.kernel.perform(innermost.thread, operands)
	return false
}

func stopOnPanic(stop *bool) {
	if failure := recover(); failure != nil {
		innermost.failure, *stop = failure, true
	}
}
