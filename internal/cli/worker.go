//go:build !js

package cli

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/orrery/orrery/internal/sweep/cluster"
)

func (c *call) worker() *cobra.Command {
	var access cluster.Access
	var machine machineFlags
	command := &cobra.Command{
		Use:   "worker",
		Short: "Lend this machine's cores to sweeps elsewhere",
		Long: "Lend this machine's cores to every sweep at a NATS server, until Ctrl-C. It waits for a server\n" +
			"that is not there yet or has gone, and needs no copy of the model or its inputs.",
		Example: "  orrery worker --nats tls://nats.example.org --creds lab.creds --threads 8\n  NATS_TOKEN=... orrery worker --nats nats://lab:4222",
		RunE: c.does(func(ctx context.Context, _ []string) error {
			if access = access.OrEnvironment(); access.URL == "" {
				return usageError{errors.New("name the server with --nats URL or NATS_URL")}
			}
			var runs int64
			link, err := c.awaitServer(ctx, access)
			if err == nil {
				defer link.Close()
				worker := cluster.Worker{Registry: c.registry}
				machine.applyTo(&worker.Setting)
				runs, err = worker.Work(ctx, link)
			}
			if err != nil && ctx.Err() == nil {
				return err
			}
			return c.answer(object{{"runs", runs}}, fmt.Sprintf("runs made: %d\n", runs))
		}),
	}
	command.Flags().SortFlags = false
	addAccessFlags(command, &access, "serve the sweeps at the NATS server at `URL` (or NATS_URL)")
	machine.addTo(command)
	return command
}

// awaitServer lets workers be started before their server.
func (c *call) awaitServer(ctx context.Context, access cluster.Access) (*cluster.Link, error) {
	for first := true; ; first = false {
		link, err := cluster.Dial(ctx, access, c.notifier())
		if !errors.Is(err, cluster.ErrUnreachable) {
			return link, err
		}
		if first {
			c.note(err.Error() + "; waiting for one")
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(time.Second / 2):
		}
	}
}
