//go:build !js

package app

import (
	"context"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"syscall"

	"github.com/orrery/orrery"
	"github.com/orrery/orrery/internal/cli"
	"github.com/orrery/orrery/internal/lang/sandbox"
	"github.com/orrery/orrery/plugin"
)

// Main runs the command line and exits. Call it before anything else in main:
// the program starts itself again to compile a model's source.
func Main(plugins ...plugin.Plugin) {
	sandbox.Serve()
	delayFirstCollection()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// The first signal ends the command in good order, and a second at once.
	context.AfterFunc(ctx, stop)
	os.Exit(cli.Main(ctx, orrery.Registry(plugins...), os.Args[1:], os.Stdout, os.Stderr))
}

// delayFirstCollection lets the heap reach 16 MiB before the collector starts, which
// then keeps its usual pace. Otherwise it takes a third of the time to the first step.
func delayFirstCollection() {
	if os.Getenv("GOGC") == "" {
		usual := debug.SetGCPercent(400)
		runtime.AddCleanup(new([64]byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
	}
}
