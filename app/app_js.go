package app

import (
	"context"
	"syscall/js"

	"github.com/orrery/orrery"
	"github.com/orrery/orrery/internal/live"
	"github.com/orrery/orrery/internal/live/batch"
	"github.com/orrery/orrery/internal/load"
	"github.com/orrery/orrery/plugin"
)

// Main sets globalThis.orrery, and then serves its calls for ever. It is there
// as soon as the loader's run has been called. docs/platforms.md lists the calls.
func Main(plugins ...plugin.Plugin) {
	registry := orrery.Registry(plugins...)
	js.Global().Set("orrery", map[string]any{
		"run":   answering(func(request []byte) []byte { return batch.Run(context.Background(), registry, request) }),
		"trace": answering(func(request []byte) []byte { return batch.Trace(context.Background(), registry, request) }),
		"connect": js.FuncOf(func(_ js.Value, args []js.Value) any {
			if len(args) == 0 || args[0].Type() != js.TypeFunction {
				return nil
			}
			return connect(registry, args[0])
		}),
	})
	select {}
}

// connect starts a session of the command protocol, and returns the function that takes
// its commands. Each message goes to receive: as text, or as an ArrayBuffer of its own.
func connect(registry *plugin.Registry, receive js.Value) js.Func {
	session := live.NewSession(live.Config{Loader: load.Loader{Registry: registry}})
	session.Attach(func(message []byte, binary bool) {
		if !binary {
			receive.Invoke(string(message))
			return
		}
		frame := js.Global().Get("Uint8Array").New(len(message))
		js.CopyBytesToJS(frame, message)
		receive.Invoke(frame.Get("buffer"))
	})
	return js.FuncOf(func(_ js.Value, commands []js.Value) any {
		for _, command := range commands {
			session.Handle([]byte(command.String()))
		}
		return nil
	})
}

// answering makes a function of JavaScript from JSON, as text or a value, to text.
func answering(answer func(request []byte) []byte) js.Func {
	return js.FuncOf(func(_ js.Value, args []js.Value) (text any) {
		// A panic would end the program, and with it every later call.
		defer func() {
			if cause := recover(); cause != nil {
				text = string(batch.Crash(cause))
			}
		}()
		if len(args) == 0 {
			return string(answer(nil))
		}
		request := args[0]
		if request.Type() != js.TypeString {
			request = js.Global().Get("JSON").Call("stringify", request)
		}
		return string(answer([]byte(request.String())))
	})
}
