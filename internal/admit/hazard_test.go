package admit_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/orrery/orrery/internal/admit"
	"github.com/orrery/orrery/internal/world/verb"
)

func failedHazards(t *testing.T, v verb.Verb) (names []string) {
	t.Helper()
	trials, err := admit.Verb(t.Context(), loader.Registry, v)
	if err != nil {
		t.Fatal(err)
	}
	for _, trial := range trials {
		if trial.Failure != "" {
			names = append(names, trial.Hazard)
		}
	}
	return names
}

func TestTheBuiltInVerbsPassEachHazardForItsOwnReason(t *testing.T) {
	because := map[string][]string{
		"through a wall": {"no clear path"}, "round a corner": {"no clear path"}, "too far": {"out of reach"}, "too big": {"too big"},
		"too high":             {"too high", "no clear path: ledge", "the place is not free: ledge"},
		"onto a blocked place": {"no clear path: wall", "no room on top", "the place is not free"},
		"with full hands":      {"hands full"}, "with empty hands": {"hands empty"},
	}
	for _, v := range verb.Builtins() {
		trials, err := admit.Verb(t.Context(), loader.Registry, v)
		if err != nil || len(trials) < 5 {
			t.Fatal(v.Name, trials, err)
		}
		for _, trial := range trials {
			begins := func(reason string) bool { return strings.HasPrefix(trial.Refusal, reason) }
			if trial.Failure != "" || !trial.Admissible && !slices.ContainsFunc(because[trial.Hazard], begins) {
				t.Errorf("%s: %+v", v.Name, trial)
			}
		}
	}
}

func TestADraftThatIgnoresWallsFailsThatHazard(t *testing.T) {
	for _, v := range verb.Builtins() {
		if v.RequiresClearPath = false; !slices.Contains(failedHazards(t, v), "through a wall") {
			t.Errorf("%s without a clear path fails only %v", v.Name, failedHazards(t, v))
		}
	}
}

func TestADraftThatGetsNowhereInItsTimeFails(t *testing.T) {
	v := verb.Builtins()[0]
	if v.MaxQuanta = 4; !slices.Contains(failedHazards(t, v), "in the open") {
		t.Error("it passes")
	}
}

func TestSoundDraftsOfAnySizePass(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	between := func(low, high float64) float64 { return low * math.Pow(high/low, random.Float64()) }
	for i := range 24 {
		v := verb.Builtins()[i%6]
		v.Speed, v.MaxDistance = between(0.5, 16), between(0.5, 40)
		v.MaxRise, v.MaxHalfExtent = v.MaxRise*between(0.25, 8), v.MaxHalfExtent*between(0.1, 8)
		if failed := failedHazards(t, v); failed != nil {
			t.Errorf("%+v fails %v", v, failed)
		}
	}
}
