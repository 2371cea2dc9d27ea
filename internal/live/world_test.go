package live

import (
	"encoding/json"
	"strings"
	"testing"
)

func worldOf(t *testing.T, p *peer, run int) (w worldStatus) {
	t.Helper()
	if err := json.Unmarshal(p.look(run).Status.World, &w); err != nil {
		t.Fatal(err)
	}
	return w
}

func TestAStatusFollowsAnActorByLabel(t *testing.T) {
	p := connect(t, Config{})
	run := p.open(dict{"builtin": "crate-puzzle"}, nil)
	w := worldOf(t, p, run)
	if len(w.Bodies) != 2 || w.Bodies[0].Label != "player" || w.Bodies[0].Pos != [3]float64{0.5, 0.4, 1} || w.Bodies[1].Zone != "store" || len(w.Verbs) != 6 || w.Partial {
		t.Fatalf("at the start: %+v", w)
	}
	p.submit(run, dict{"kind": "intent", "verb": "move", "target": dict{"x": 2, "z": 0.75}})
	p.seek(run, 5)
	p.submit(run, dict{"kind": "intent", "verb": "move", "target": dict{"x": 0, "z": 0}})
	if w = worldOf(t, p, run); w.Actors[0] != (actorStatus{Label: "player", Busy: true, Doing: "move"}) || w.Refusal.Step != 5 || !strings.Contains(w.Refusal.Reason, "busy") {
		t.Errorf("on the way: %+v %+v", w.Actors, w.Refusal)
	}
	p.seek(run, 200)
	p.submit(run, dict{"kind": "intent", "verb": "pick-up", "target": dict{"body": "crate"}})
	p.seek(run, 400)
	if w = worldOf(t, p, run); w.Actors[0] != (actorStatus{Label: "player", Outcome: "done", Carrying: "crate"}) {
		t.Errorf("with the crate: %+v", w.Actors)
	}
}

func TestAStatusHasBeliefsAndOnlyAWorldHasOne(t *testing.T) {
	p := connect(t, Config{})
	run := p.open(dict{"builtin": "watcher"}, nil)
	p.seek(run, 2)
	if w := worldOf(t, p, run); len(w.Minds) == 0 || len(w.Minds[0].Beliefs) == 0 {
		t.Errorf("minds: %+v", w.Minds)
	}
	if world := p.look(p.open(dict{"builtin": "life"}, dict{"size": 16})).Status.World; world != nil {
		t.Errorf("life: %s", world)
	}
}

func TestAStatusOfManyBodiesIsCutAndKeepsItsActor(t *testing.T) {
	p := connect(t, Config{})
	w := worldOf(t, p, p.openSource(`
marks = agents("marks", count = 1)
room = physics(gravity = 0, actors = ["people"])
dust = bodies("dust", room, count = 600)
def spread(me):
    me.pos = vec(2 * me.id + 2, 0, 0)
setup(dust, spread)
bodies("people", room, count = 1)`))
	if len(w.Bodies) != mostBodies || !w.Partial || w.Bodies[0].Label != "people[0]" || w.Bodies[3].Pos[0] != 6 {
		t.Errorf("%d bodies, partial %t, beginning %+v", len(w.Bodies), w.Partial, w.Bodies[:min(4, len(w.Bodies))])
	}
}
