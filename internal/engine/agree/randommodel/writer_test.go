package randommodel

import (
	"maps"
	"slices"
	"testing"
)

func TestEveryTemplateOfTheGrammarsCanBeReached(t *testing.T) {
	small := func(aim Style) func(*writer) string {
		return func(w *writer) string { return w.cellular(aim, size{3, 2}) }
	}
	sorts := []func(*writer) string{small(AnyRules), small(AnyRules), small(BitRules), (*writer).agents, (*writer).process}
	unused := maps.Clone(holesOf)
	for seed := 0; seed < 20_000 && len(unused) > 0; seed++ {
		w := newWriter(seed)
		sorts[seed%len(sorts)](w)
		for _, template := range w.used {
			delete(unused, template)
		}
	}
	for _, template := range slices.Sorted(maps.Keys(unused)) {
		t.Errorf("no model uses %q", template)
	}
}

func TestASeedAlwaysGivesTheSameSource(t *testing.T) {
	for seed := range 20 {
		if first := Source(seed); first != Source(seed) || first == Source(seed+1) {
			t.Errorf("seed %d gives two sources, or that of the next seed", seed)
		}
	}
}
