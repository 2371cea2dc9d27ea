package agents_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/orrery/orrery"
	"github.com/orrery/orrery/internal/modeltest"
)

// inEverySpace runs a test on source whose first verb is a space and whose
// second is an order.
func inEverySpace(t *testing.T, source string, orders []string, test func(*testing.T, *orrery.Model)) {
	for _, space := range []string{"None", "grid(3, 3)", "continuous(3, 3)"} {
		for _, order := range orders {
			t.Run(space+" "+order, func(t *testing.T) { test(t, modeltest.Compile(t, fmt.Sprintf(source, space, order))) })
		}
	}
}

func TestARemovalMakesNoOneMissATurn(t *testing.T) {
	const source = `
k = agents("k", %s, count = 10)
world = state(turns = 0)

def count():
    world.turns += 1

def leave(me):
    emit(count)
    remove(me)

rule(k, leave, order = %q)
metric("turns", lambda: world.turns)
metric("left", lambda: len(k))
`
	inEverySpace(t, source, []string{"sync", "fixed", "random"}, func(t *testing.T, model *orrery.Model) {
		modeltest.Agree(t, model, nil, 3)
		run := modeltest.Start(t, model, 1, nil).Advance(3)
		modeltest.Near(t, "the count of turns", run.Number("turns"), 10, 0)
		modeltest.Near(t, "the count left", run.Number("left"), 0, 0)
	})
}

func TestNeitherADeadAgentNorTheHeirToItsSlotActs(t *testing.T) {
	// Whoever goes first replaces the other, so each step has exactly one turn.
	const source = `
k = agents("k", %s, count = 2, victim = ref("k"))
world = state(turns = 0, ghosts = 0)

def haunt(me):
    world.ghosts += 1

def replace(me):
    world.turns += 1
    other = [other for other in k if other != me][0]
    id = other.id
    me.victim = other
    emit(haunt, other)
    remove(other)
    heir = spawn(k)
    world.ghosts += (me.victim != None) + (other == heir) + (k[id] != None) + (heir.id != tick() + 1)

rule(k, replace, order = %q)
metric("turns", lambda: world.turns)
metric("ghosts", lambda: world.ghosts + len([me for me in k if me.victim != None]))
`
	inEverySpace(t, source, []string{"fixed", "random"}, func(t *testing.T, model *orrery.Model) {
		modeltest.Agree(t, model, nil, 200)
		run := modeltest.Start(t, model, 1, nil).Advance(200)
		modeltest.Near(t, "the count of turns", run.Number("turns"), 200, 0)
		modeltest.Near(t, "the count of ghosts", run.Number("ghosts"), 0, 0)
	})
}

func TestRunawayBirthsStopWithRuleLineEntityAndStep(t *testing.T) {
	const source = `rabbits = agents("rabbits", %s, count = 1, weight = 0.0)

def breed(me):
    for _ in range(9):
        spawn(rabbits)

rule(rabbits, breed, order = %q)
`
	inEverySpace(t, source, []string{"sync", "random"}, func(t *testing.T, model *orrery.Model) {
		for _, backend := range []orrery.Backend{orrery.Reference, orrery.Compiled} {
			sim, err := model.Start(t.Context(), orrery.Options{Backend: backend, MaxMemory: 4 << 20})
			if err != nil {
				t.Fatal(err)
			}
			err = sim.Run(t.Context(), 8)
			sim.Close()
			var fault *orrery.Fault
			if !errors.As(err, &fault) || fault.Kind != "rabbits" || fault.Step < 4 {
				t.Fatalf("got %v", err)
			}
			for _, want := range []string{"test.star:5:", "breed", fmt.Sprint("step ", fault.Step), fmt.Sprint(fault.ID), "--max-memory"} {
				if !strings.Contains(err.Error(), want) {
					t.Errorf("%q is not in: %v", want, err)
				}
			}
		}
	})
}
