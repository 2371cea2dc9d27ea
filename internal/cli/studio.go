package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/orrery/orrery/internal/live"
	"github.com/orrery/orrery/internal/record"
	"github.com/orrery/orrery/internal/studio"
)

func (c *call) studio() *cobra.Command {
	var flags runFlags
	var assets string
	port := int64(4173)
	command := &cobra.Command{
		Use:     "studio [MODEL]",
		Short:   "Write, watch, rewind and compare models in the browser",
		Example: "  orrery studio",
		RunE: c.does(func(ctx context.Context, args []string) error {
			config := live.Config{Loader: c.loader(nil)}
			if len(args) > 0 {
				config.Given = func(ctx context.Context) (record.Origin, error) {
					origin, _, err := c.origin(ctx, args, flags, "")
					return origin, err
				}
			}
			pages, err := studio.Folder(assets)
			if err != nil {
				return err
			}
			server, err := studio.Listen(ctx, studio.Loopback, int(port))
			if err != nil {
				return err
			}
			defer server.Close()
			sessions := studio.NewSessions(func(context.Context) *live.Session { return live.NewSession(config) })
			defer sessions.Close()
			server.Handle("GET /", studio.Pages(pages))
			server.Handle("GET /live", sessions)
			if err := c.answer(object{{"url", server.URL()}}, server.URL()+"\n"); err != nil {
				return err
			}
			return server.Serve(ctx)
		}),
	}
	flags.addTo(command)
	command.Flags().Var(integer(&port, 0, 65535), "port", "serve on port `N`")
	command.Flags().Bool("no-open", false, "do not open the browser")
	command.Flags().StringVar(&assets, "assets", "", "serve the pages from `DIR`")
	return command
}
