package mind_test

import (
	"bytes"
	"encoding/json"
	"slices"
	"testing"

	"github.com/orrery/orrery"
	"github.com/orrery/orrery/internal/engine"
	"github.com/orrery/orrery/internal/load"
	"github.com/orrery/orrery/internal/world/mind"
)

func TestAForgedStateIsRefusedOrGoesOn(t *testing.T) {
	model, err := load.Loader{Registry: orrery.Registry()}.Open(t.Context(), "testdata/vault.json")
	must(t, err)
	inputs, err := model.Inputs(nil)
	must(t, err)
	run, err := model.Start(t.Context(), load.Setting{Inputs: inputs})
	must(t, err)
	defer run.Close()
	must(t, run.Run(t.Context(), engine.Limit{Steps: 1, Until: 1}))
	system := run.System(mind.Name)
	state := system.AppendState(nil)
	if must(t, system.Restore(state)); !bytes.Equal(system.AppendState(nil), state) {
		t.Fatal("a state does not come back as it was")
	}
	taken := 0
	for i := range state {
		if system.Restore(state[:i]) == nil {
			t.Errorf("it takes the first %d of %d bytes", i, len(state))
		}
		for _, b := range []byte{0, 1, 2, 3, 4, 5, 6, 0x7f, 0x80, 0xff} {
			forged := slices.Clone(state)
			if forged[i] = b; system.Restore(forged) != nil {
				continue
			}
			taken++
			must(t, system.Step())
			_, err := json.Marshal(mind.Describe(run))
			must(t, err)
			must(t, system.Restore(system.AppendState(nil)))
		}
	}
	if taken == 0 {
		t.Error("no forgery was taken, so none was tried")
	}
}
