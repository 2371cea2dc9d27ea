package cli

import (
	"context"

	"github.com/spf13/cobra"
)

// A browser cannot reach a NATS server, so its sweeps are local and it is no worker.
type clusterFlags struct{}

func (*clusterFlags) addTo(*cobra.Command)                     {}
func (*clusterFlags) prepare(context.Context, *sweepJob) error { return nil }

func (*call) worker() *cobra.Command { return &cobra.Command{Use: "worker", Hidden: true} }
