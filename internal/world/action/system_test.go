package action_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/orrery/orrery"
	"github.com/orrery/orrery/internal/engine"
	"github.com/orrery/orrery/internal/load"
	"github.com/orrery/orrery/internal/modeltest"
	"github.com/orrery/orrery/internal/world/action"
)

func draft(id string, x, y, z, half float64) object {
	d := cube(id, x, y, z, half)
	d["kind"] = "body"
	return d
}

func TestADraftIsCheckedAgainstTheWorldAsItIsNowAndKeepsItsLabel(t *testing.T) {
	onEach(t, func(t *testing.T, g *game) {
		g.refuses(draft("parcel", 0, 0.3, 0, 0.2), "would overlap walker")
		g.does("move", at(0, -1.5))
		must(t, g.submit(draft("parcel", 0, 0.2, 0, 0.2)))
		g.refuses(draft("parcel", 1, 1, 0, 0.2), "duplicate id")
		g.refuses(draft("walker", 1, 1, 0, 0.2), "duplicate id")
		g.refuses(draft("sunk", 3, 1.1, 0, 0.2), "would overlap")
		g.refuses(draft("flat", 1, 1, 0, 0), "must be above 0")
		g.refuses(`{"kind": "body", "id": "odd", "x": 1}`, "the body has no hx")
		for i := range 20 {
			must(t, g.submit(object{"body": cube(fmt.Sprint("brick", i), 5, 0.1, float64(i)/4-2, 0.1)}))
		}
		g.does("pick-up", body("parcel"))
		g.shows("parcel", "mode", "carried")
		load := g.pos("parcel")
		g.refuses(draft("hat", load[0], load[1]+0.1, load[2], 0.2), "would overlap parcel")
		g.finds("brick19", 5, 0.1, 2.75)
	})
	play(t, build(t, "terrain", yard, nil)).refuses(draft("buried", 3, 0.4, 0, 0.1), "under the terrain")
}

func TestAFrameIsGoodFor64Steps(t *testing.T) {
	g := play(t, build(t, "boxes", nil, nil))
	based := func(hash uint64) object {
		p := intent("use", zone("porch"))
		p["frameHash"] = fmt.Sprintf("%016x", hash)
		return p
	}
	older := g.Hash()
	old := g.Advance(1).Hash()
	g.Advance(64)
	g.refuses(based(older), "old frame")
	g.refuses(based(1), "old frame")
	must(t, g.submit(based(old)))
	amid := g.Hash()
	future := g.Advance(2).Hash()
	must(t, g.submit(based(amid)))
	must(t, g.Seek(t.Context(), 100))
	g.refuses(based(future), "old frame")
}

func TestASaveInMidClimbOrWhileCarryingGoesOnExactly(t *testing.T) {
	g := play(t, build(t, "terrain", yard, nil))
	script := []object{draft("parcel", 0, 0.2, -1.2, 0.2), intent("pick-up", body("parcel")), intent("climb", at(2.5, 0)), intent("drop", at(3.5, 0.5))}
	// step submits what is next, if the walker is free, and returns what is left.
	step := func(sim *orrery.Sim, script []object) []object {
		if len(script) > 0 && !sim.Busy("walker") {
			must(t, sim.Submit(t.Context(), script[0]))
			script = script[1:]
		}
		must(t, sim.Step(t.Context()))
		return script
	}
	const last = 400
	saves, left, climbing := make([]bytes.Buffer, last), make([][]object, last), 0
	for i := 0; g.Steps() < last; i++ {
		if y := g.pos("walker")[1]; i%16 == 2 {
			left[i] = script
			if must(t, g.Save(&saves[i])); y > 0.4 && y < 1.2 {
				climbing++
			}
		}
		script = step(g.Sim, script)
	}
	if g.finds("parcel", 3.5, 1.2, 0.5); climbing < 2 {
		t.Fatalf("only %d saves were made in mid-climb", climbing)
	}
	for i := 2; i < last-40; i += 16 {
		sim, err := orrery.Restore(t.Context(), &saves[i], orrery.Options{Backend: orrery.Reference})
		for must(t, err); sim.Steps() < last; {
			left[i] = step(sim, left[i])
		}
		if sim.Hash() != g.Hash() || sim.Kind("bodies").Label(1) != "parcel" {
			t.Errorf("from the save at step %d the run ends differently", 40+i)
		}
		sim.Close()
	}
}

// errand has a porter that rules script, and a crate that vanishes while it is being fetched.
const errand = `model("Errand")
hall = physics(
    colliders = [box(vec(0, -0.5, 0), vec(9, 0.5, 9)), box(vec(3, 0.4, 0), vec(1, 0.4, 2))],
    zones = [zone("stage", vec(2, 0.8, -2), vec(4, 3, 2))], actors = ["people"])
people = bodies("people", hall, count = 2, shape = "capsule", size = vec(0.2, 0.5, 0.2), job = 0, refused = 0, used = 0)
crates = bodies("crates", hall, count = 2, size = vec(0.2, 0.2, 0.2))

def place(me):
    me.pos = vec(0, 0.5, 5 * me.id)

def stock(me):
    me.pos = vec(1.2 + me.id, 0.2, 5 * me.id)

def work(me):
    if tick() == 20 and me.id == 1:
        remove(crates[1])
    if me.doing != "" or me.job == 4 or me.id == 1 and me.job == 1:
        return
    if me.job == 0:
        reason = me.propose("pick-up", body = crates[me.id])
    elif me.job == 1:
        reason = me.propose("climb", zone = "stage")
    elif me.job == 2:
        reason = me.propose("drop", vec(3, 0, 1.5))
    else:
        reason = me.propose("use", body = crates[0])
    if reason == "" and me.doing != "" and me.propose("move", vec(0, 0, 0)) != "":
        me.job += 1
    else:
        me.refused += 1

def tally(me, body, zone):
    me.used += 1 if body != None and zone == "" else 0

setup(people, place)
setup(crates, stock)
rule(people, work, order = "fixed")
on("use", people, tally)
metric("done", lambda: people[0].used == 1 and crates[0].zone == "stage" and people[1].outcome == "stuck")
metric("refused", lambda: people[0].refused)
`

func TestRulesScriptACharacterOnBothBackEnds(t *testing.T) {
	model := modeltest.Compile(t, errand)
	modeltest.Agree(t, model, nil, 330)
	if run := modeltest.Start(t, model, 1, nil).Advance(330); run.Number("done") != 1 || run.Number("refused") != 0 {
		t.Error(run.Metrics())
	}
}

func TestOnlyAModelWithActorsHasTheSystem(t *testing.T) {
	var hashes []uint64
	for _, option := range []string{"", "actors = None", "actors = []"} {
		run := modeltest.Start(t, modeltest.Compile(t, "bodies('b', physics("+option+"), count = 1)"), 1, nil).Advance(3)
		(&game{Run: run, t: t}).refuses(intent("move", at(1, 0)), "the model has no actors")
		hashes = append(hashes, run.Hash())
	}
	if len(slices.Compact(hashes)) != 1 {
		t.Errorf("the hashes are %x", hashes)
	}
	model := modeltest.Compile(t, "bodies('people', physics(actors = ['peple']), count = 1)")
	if _, err := model.Start(t.Context(), orrery.Options{}); err == nil || !strings.Contains(err.Error(), `did you mean "people"?`) {
		t.Errorf("an actor that names nothing gave %v", err)
	}
}

func TestAForgedStateIsRefusedOrRunsOn(t *testing.T) {
	ctx := t.Context()
	model, err := load.Loader{Registry: orrery.Registry()}.Source(ctx, "errand.star", []byte(errand))
	must(t, err)
	run, err := model.Start(ctx, load.Setting{Reference: true})
	must(t, err)
	must(t, run.Propose(ctx, action.Name, []byte(`{"body": {"id": "ball", "x": -3, "y": 1, "z": 0, "hx": 0.1, "shape": "sphere"}}`)))
	must(t, run.Run(ctx, engine.Limit{Steps: 10, Until: 9}))
	snap, err := run.Snapshot()
	must(t, err)
	run.Close()
	mine := &snap.Systems[slices.IndexFunc(snap.Systems, func(s engine.SystemState) bool { return s.Name == action.Name })]
	sound, luck, refused := mine.Data, rand.New(rand.NewPCG(3, 4)), 0
	for i := range 3 * len(sound) {
		if mine.Data = slices.Clone(sound); i < len(sound) {
			mine.Data = mine.Data[:i]
		} else {
			mine.Data[i%len(sound)] ^= []byte{1, 2, 0xff, byte(luck.Uint32())}[luck.IntN(4)]
		}
		forged, err := model.Resume(run.Setting, snap)
		if err != nil {
			refused++
			continue
		}
		_ = forged.Run(ctx, engine.Limit{Steps: 14, Until: 9}) // it may fault, but not panic
		forged.Close()
	}
	if refused <= len(sound) || refused == 3*len(sound) {
		t.Errorf("%d of %d were refused", refused, 3*len(sound))
	}
}
