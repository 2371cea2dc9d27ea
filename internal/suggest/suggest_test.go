package suggest

import "testing"

func TestFixNamesTheNearestOrListsAll(t *testing.T) {
	names := []string{"size", "density", "x"}
	for typed, want := range map[string]string{
		"szie":    `did you mean "size"?`,
		"DENSITY": `did you mean "density"?`,
		"densty":  `did you mean "density"?`,
		"y":       "choose from size, density, x",
		"colour":  "choose from size, density, x",
	} {
		if got := Fix(typed, names); got != want {
			t.Errorf("Fix(%q) = %q, want %q", typed, got, want)
		}
	}
}
