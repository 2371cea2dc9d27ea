package cli

import (
	"fmt"

	"github.com/orrery/orrery/internal/world/mind"
)

// beliefLines words what each mind wants and believes.
func beliefLines(minds []mind.Mind) (text string) {
	const mostShown = 20
	for _, m := range minds[:min(len(minds), mostShown)] {
		text += fmt.Sprintf("\nthe mind of %s\n", m.Body)
		for _, g := range m.Goals {
			text += fmt.Sprintf("  wants to %s %s (met: %t)\n", g.Kind, g.Zone+g.Target, g.Met)
		}
		for _, b := range m.Beliefs[:min(len(m.Beliefs), mostShown)] {
			text += fmt.Sprintf("  %s (%s, confidence %g, episode %d)\n", b, b.Trust, b.Confidence, b.Source)
		}
		if more := len(m.Beliefs) - mostShown; more > 0 {
			text += fmt.Sprintf("  and %d more, which --json gives\n", more)
		}
	}
	if more := len(minds) - mostShown; more > 0 {
		text += fmt.Sprintf("\n%d more minds, which --json gives\n", more)
	}
	return text
}
