package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

func (c *call) list() *cobra.Command {
	return &cobra.Command{
		Use:     "list",
		Short:   "List the built-in models",
		Long:    "List the built-in models. Each runs with no flags, and `orrery inspect NAME` shows its params.",
		Example: "  orrery list\n  orrery list --json",
		RunE:    c.does(func(context.Context, []string) error { return c.listModels() }),
	}
}

func (c *call) listModels() error {
	models, families, width := []object{}, []string{}, 0
	for _, m := range c.registry.Models() {
		models = append(models, object{{"name", m.Name}, {"family", m.Family}, {"about", m.About}})
		if !slices.Contains(families, m.Family) {
			families = append(families, m.Family)
		}
		width = max(width, len(m.Name))
	}
	var text strings.Builder
	for _, family := range families {
		fmt.Fprintln(&text, family)
		for _, m := range c.registry.Models() {
			if m.Family == family {
				fmt.Fprintf(&text, "  %-*s  %s\n", width, m.Name, m.About)
			}
		}
	}
	return c.answer(object{{"models", models}}, text.String())
}
