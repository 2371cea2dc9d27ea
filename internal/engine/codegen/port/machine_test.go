package port_test

import (
	"bytes"
	"math"
	"math/rand/v2"
	"reflect"
	"testing"
	"testing/fstest"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"pgregory.net/rapid"

	"github.com/orrery/orrery/internal/engine/codegen/port"
	"github.com/orrery/orrery/internal/engine/codegen/port/testdata/sample"
	"github.com/orrery/orrery/internal/engine/codegen/wasm"
)

const (
	base        = 4096
	memoryBytes = 2048
	// onePage is a module that exports a memory of one page.
	onePage = "\x00asm\x01\x00\x00\x00\x05\x03\x01\x00\x01\x07\x0a\x01\x06memory\x02\x00"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func fromText(source string) *port.Library {
	files := fstest.MapFS{"p.go": {Data: []byte("package p\n" + source)}}
	return port.NewLibrary(port.Package{Path: "p", Source: files})
}

// start audits a module and loads it into wazero.
func start(t *testing.T, m *wasm.Module) api.Module {
	t.Helper()
	code, ctx := m.Encode(), t.Context()
	if err := wasm.Audit(code); err != nil {
		t.Fatal(err)
	}
	runtime := wazero.NewRuntime(ctx)
	t.Cleanup(func() { _ = runtime.Close(ctx) })
	must(runtime.InstantiateWithConfig(ctx, []byte(onePage), wazero.NewModuleConfig().WithName(wasm.MemoryModule)))
	must(runtime.NewHostModuleBuilder(wasm.HostModule).
		NewFunctionBuilder().WithFunc(sample.Mem{}.Digits).Export("sample.Mem.Digits").Instantiate(ctx))
	instance, err := runtime.Instantiate(ctx, code)
	if err != nil {
		t.Fatal(err)
	}
	return instance
}

// agree checks that each named function, called or inlined, does what the native one does.
func agree(t *testing.T, lib *port.Library, natives map[string]any) {
	m := wasm.NewModule(base)
	linker := lib.Link(m)
	for name := range natives {
		called := linker.Func(name)
		inlined := m.Func(name+" inlined", called.Params(), called.Results())
		for i := range called.Params() {
			inlined.Get(inlined.Param(i))
		}
		linker.Inline(inlined, name)
		m.Export(called)
		m.Export(inlined)
	}
	instance := start(t, m)
	for name, native := range natives {
		forms := []api.Function{instance.ExportedFunction(name), instance.ExportedFunction(name + " inlined")}
		t.Run(name, rapid.MakeCheck(func(t *rapid.T) {
			for _, form := range forms {
				compare(t, reflect.ValueOf(native), form, instance.Memory())
			}
		}))
	}
}

func compare(t *rapid.T, native reflect.Value, translated api.Function, memory api.Memory) {
	var mem sample.Mem
	var args []reflect.Value
	var stack []uint64
	for param := range native.Type().Ins() {
		if param == reflect.TypeOf(mem) {
			mem.Bytes = make([]byte, memoryBytes)
			_, _ = rand.NewChaCha8([32]byte{rapid.Byte().Draw(t, "memory")}).Read(mem.Bytes)
			memory.Write(base, mem.Bytes)
			args = append(args, reflect.ValueOf(mem))
			continue
		}
		arg := draw(t, param)
		args, stack = append(args, arg), append(stack, encode(arg))
	}
	got, err := translated.Call(t.Context(), stack...)
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range native.Call(args) {
		if want.Type().Size() <= 4 {
			got[i] = uint64(uint32(got[i]))
		}
		if got[i] != encode(want) && !bothNaN(got[i], want) {
			t.Fatalf("result %d for %v is %#x, and natively %#x", i, stack, got[i], encode(want))
		}
	}
	if after, _ := memory.Read(base, uint32(len(mem.Bytes))); !bytes.Equal(after, mem.Bytes) {
		t.Fatal("the memories differ")
	}
}

var (
	integers = rapid.OneOf(rapid.Int64(), rapid.Int64Range(-2, 66), rapid.SampledFrom([]int64{
		-1, math.MinInt8, math.MinInt16, math.MinInt32, math.MinInt64, math.MaxInt64, 1 << 32,
	}), rapid.Map(rapid.Int64(), func(v int64) int64 { return v * 0x1e3779b97f4a7c15 }))
	floats = rapid.OneOf(rapid.Float64(), rapid.Float64Range(-800, 800), rapid.SampledFrom([]float64{
		0, math.Copysign(0, -1), 1, -1, 0.5, 2.5, math.Inf(1), math.Inf(-1), math.NaN(), 5e-324, math.MaxFloat64,
	}))
)

func draw(t *rapid.T, of reflect.Type) reflect.Value {
	if reflect.Zero(of).CanFloat() {
		return reflect.ValueOf(floats.Draw(t, "float")).Convert(of)
	}
	return reflect.ValueOf(integers.Draw(t, "integer")).Convert(of)
}

// encode gives a value as wazero passes it.
func encode(v reflect.Value) uint64 {
	switch {
	case v.Kind() == reflect.Float32:
		return api.EncodeF32(float32(v.Float()))
	case v.CanFloat():
		return api.EncodeF64(v.Float())
	case v.CanUint():
		return v.Uint()
	case v.Kind() == reflect.Bool:
		return uint64(sample.B(v.Bool()))
	case v.Type().Size() <= 4:
		return uint64(uint32(v.Int()))
	}
	return uint64(v.Int())
}

func bothNaN(got uint64, want reflect.Value) bool {
	if want.Kind() == reflect.Float32 {
		got = api.EncodeF64(float64(api.DecodeF32(got)))
	}
	return want.CanFloat() && math.IsNaN(want.Float()) && math.IsNaN(api.DecodeF64(got))
}
