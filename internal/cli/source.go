package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/orrery/orrery/internal/lang"
)

func (c *call) source() *cobra.Command {
	var output string
	command := &cobra.Command{
		Use:     "source MODEL",
		Short:   "Turn IR, or any other model, into source",
		Example: "  orrery source mine.json\n  orrery source glider.rle -o glider.star",
		RunE: c.does(func(ctx context.Context, args []string) error {
			model, err := c.open(ctx, args[0], nil)
			if err != nil {
				return err
			}
			source, err := lang.Source(model.IR)
			if err != nil {
				return err
			}
			if c.json && (output == "" || isStdout(output)) {
				return c.answer(object{{"model", model.Name}, {"source", string(source)}}, "")
			}
			return c.deliver(model, source, output)
		}),
	}
	addOutputFlag(command, &output)
	return command
}
