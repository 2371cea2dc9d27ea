//go:build !js

package app

import (
	"context"
	"os"
	"os/signal"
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
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// The first signal ends the command in good order, and a second at once.
	context.AfterFunc(ctx, stop)
	os.Exit(cli.Main(ctx, orrery.Registry(plugins...), os.Args[1:], os.Stdout, os.Stderr))
}
