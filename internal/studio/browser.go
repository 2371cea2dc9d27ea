package studio

import (
	"context"
	"os/exec"
	"runtime"
)

// OpenBrowser shows a URL in the user's browser. It may not return until that is
// closed, and never closes it.
func OpenBrowser(ctx context.Context, url string) error {
	ctx = context.WithoutCancel(ctx)
	switch runtime.GOOS {
	case "darwin":
		return exec.CommandContext(ctx, "open", url).Run()
	case "windows":
		return exec.CommandContext(ctx, "rundll32", "url.dll,FileProtocolHandler", url).Run()
	default:
		return exec.CommandContext(ctx, "xdg-open", url).Run()
	}
}
