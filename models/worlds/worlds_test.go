package worlds_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/orrery/orrery"
	"github.com/orrery/orrery/internal/engine"
	"github.com/orrery/orrery/internal/load"
	"github.com/orrery/orrery/internal/modeltest"
	"github.com/orrery/orrery/internal/record"
	"github.com/orrery/orrery/internal/world/mind"
	"github.com/orrery/orrery/models/worlds"
)

func TestEveryModelIsComplete(t *testing.T) { modeltest.Complete(t, worlds.Plugin()) }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

type game struct {
	*record.Run
	t *testing.T
}

func start(t *testing.T, name string) game {
	t.Helper()
	model, err := load.Loader{Registry: orrery.Registry()}.Open(t.Context(), name)
	must(t, err)
	inputs, err := model.Inputs(nil)
	must(t, err)
	run, err := record.Start(t.Context(), record.Origin{Model: model, Setting: load.Setting{Inputs: inputs, Seed: 1}})
	must(t, err)
	t.Cleanup(run.Close)
	return game{run, t}
}

func (g game) wait(steps int64) {
	g.t.Helper()
	must(g.t, g.Advance(g.t.Context(), engine.Limit{Steps: g.Sim().Steps() + steps, Until: math.Inf(1)}))
}

// play carries out each proposal to its end, and stops at a refusal.
func (g game) play(proposals ...record.Proposal) error {
	for _, p := range proposals {
		if err := g.Propose(g.t.Context(), p, nil); err != nil {
			return err
		}
		for g.Actions().Busy("player") {
			g.wait(1)
		}
	}
	return nil
}

func parse(t *testing.T, text string) []record.Proposal {
	t.Helper()
	proposals, err := record.ParseProposals([]byte(text))
	must(t, err)
	return proposals
}

func solution(t *testing.T, name string) []record.Proposal {
	t.Helper()
	text, err := os.ReadFile("testdata/" + name + ".json")
	must(t, err)
	return parse(t, string(text))
}

func TestEachWorldIsWonByTheLastActionOfItsSolution(t *testing.T) {
	for _, model := range worlds.Plugin().Models {
		g, moves := start(t, model.Name), solution(t, model.Name)
		must(t, g.play(moves[:len(moves)-1]...))
		early := g.Sim().Reached()
		must(t, g.play(moves[len(moves)-1]))
		if g.wait(2); early || !g.Sim().Reached() {
			t.Errorf("%s: won early %t, and at the end %t", model.Name, early, g.Sim().Reached())
		}
	}
}

func TestTheStraightWayUpIsTooHigh(t *testing.T) {
	for name, moves := range map[string]string{
		"crate-puzzle": `[{"verb": "climb", "target": {"x": -2, "z": 1}}]`,
		"summit":       `[{"verb": "move", "target": {"x": -2, "z": 0}}, {"verb": "climb", "target": {"x": -2, "z": -1.75}}]`,
	} {
		if err := start(t, name).play(parse(t, moves)...); err == nil || !strings.Contains(err.Error(), "too high") {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestAPlayerWhoTriesAnythingStaysInside(t *testing.T) {
	for _, model := range worlds.Plugin().Models {
		g, luck, admitted := start(t, model.Name), rand.New(rand.NewPCG(1, 2)), 0
		must(t, g.play(solution(t, model.Name)...)) // which ends where it is highest
		for range 400 {
			verb, target := []string{"move", "climb", "climb", "drop"}[luck.IntN(4)], fmt.Sprintf(`"x": %.1f, "z": %.1f`, 7*luck.Float64()-3.5, 6*luck.Float64()-3)
			if luck.IntN(8) == 0 {
				verb, target = "pick-up", `"body": "0"` // the crate or the gem
			}
			err := g.play(parse(t, `[{"verb": "`+verb+`", "actor": "player", "target": {`+target+`}}]`)...)
			if _, refused := errors.AsType[*engine.Refusal](err); !refused {
				must(t, err)
				admitted++
			}
		}
		for bodies, i := g.Sim().Kinds()[0], 0; i < bodies.Len(); i++ {
			if at := bodies.Point(i); at[1] < 0 || math.Abs(at[0]) > 3 || math.Abs(at[2]) > 2.7 || admitted < 15 {
				t.Errorf("%s: after %d actions, %s is at %v", model.Name, admitted, bodies.Label(i), at)
			}
		}
	}
}

// gemIs returns where the watcher believes the gem to be.
func (g game) gemIs() any {
	beliefs := mind.Describe(g.Sim())[0].Beliefs
	return beliefs[slices.IndexFunc(beliefs, func(b mind.Belief) bool { return b.Subject.Body == "gem" && b.Key == "at" })].Value
}

func TestTheWatcherIsFooledThenMissesTheGemAndBringsItBack(t *testing.T) {
	g := start(t, "watcher")
	must(t, g.play(solution(t, "watcher")...))
	story := []any{g.gemIs()}
	must(t, g.play(parse(t, `[{"verb": "move", "actor": "player", "target": {"x": 0.75, "z": 1.25}}]`)...))
	for range 1800 {
		if g.wait(1); g.gemIs() != story[len(story)-1] && g.gemIs() != "" {
			story = append(story, g.gemIs())
		}
	}
	if !slices.Equal(story, []any{"shrine", nil, "den", "shrine"}) {
		t.Errorf("it believes in turn that the gem is at %v", story)
	}
}

func TestATheftInPlainSightFoolsNobody(t *testing.T) {
	g, moves := start(t, "watcher"), solution(t, "watcher")
	must(t, g.play(moves[:2]...))
	g.wait(600) // until it is on its way back
	must(t, g.play(moves[2:]...))
	if g.wait(2); g.Sim().Reached() || g.gemIs() == "shrine" {
		t.Errorf("won %t, and it believes that the gem is at %v", g.Sim().Reached(), g.gemIs())
	}
}
