package admit_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/orrery/orrery"
	"github.com/orrery/orrery/internal/admit"
	"github.com/orrery/orrery/internal/explore"
	"github.com/orrery/orrery/internal/load"
	"github.com/orrery/orrery/internal/record"
	"github.com/orrery/orrery/internal/testfiles"
	"github.com/orrery/orrery/internal/world/verb"
)

var loader = load.Loader{Registry: orrery.Registry()}

type object = map[string]any

func box(id string, minX, maxX, minY, maxY, minZ, maxZ float64) object {
	return object{"id": id, "minX": minX, "maxX": maxX, "minY": minY, "maxY": maxY, "minZ": minZ, "maxZ": maxZ}
}

func cube(id string, x, z, half float64) object {
	return object{"id": id, "x": x, "y": half, "z": z, "hx": half, "hy": half, "hz": half}
}

// A room is a world file in the making.
type room struct {
	Name      string   `json:"name"`
	Seed      int      `json:"seed"`
	Actors    []string `json:"actors"`
	Bodies    []object `json:"bodies"`
	Colliders []object `json:"colliders"`
	Zones     []object `json:"zones"`
}

// newRoom has a floor from the origin to (x, z), high walls, and a walker 0.5 wide in the corner.
func newRoom(x, z float64, more ...object) *room {
	return &room{Name: "room", Actors: []string{"walker"}, Bodies: []object{cube("walker", 0.5, 0.5, 0.25)}, Zones: []object{}, Colliders: append([]object{
		box("floor", -1, x+1, -1, 0, -1, z+1), box("west", -1, 0, 0, 9, -1, z+1), box("east", x, x+1, 0, 9, -1, z+1),
		box("south", 0, x, 0, 9, -1, 0), box("north", 0, x, 0, 9, z, z+1),
	}, more...)}
}

func (r *room) with(bodies ...object) *room { r.Bodies = append(r.Bodies, bodies...); return r }

func (r *room) to(zone object) *room { r.Zones = append(r.Zones, zone); return r }

// write saves the room, with the source of a model beside it if there is one, and returns what to open.
func (r *room) write(t *testing.T, source string) string {
	t.Helper()
	content, err := json.Marshal(r)
	path := filepath.Join(t.TempDir(), "room.json")
	if err = errors.Join(err, os.WriteFile(path, content, 0o600)); source != "" {
		path += ".star"
		err = errors.Join(err, os.WriteFile(path, []byte(source), 0o600))
	}
	if err != nil {
		t.Fatal(err)
	}
	return path
}

func open(t *testing.T, name string) record.Origin {
	t.Helper()
	model, err := loader.Open(t.Context(), name)
	if err != nil {
		t.Fatal(err)
	}
	inputs, err := model.Inputs(nil)
	if err != nil {
		t.Fatal(err)
	}
	return record.Origin{Model: model, Setting: load.Setting{Seed: model.DefaultSeed(inputs), Inputs: inputs}}
}

func sweep(t *testing.T, name string, options admit.Options, without ...string) admit.Report {
	t.Helper()
	verbs := slices.DeleteFunc(verb.Builtins(), func(v verb.Verb) bool { return slices.Contains(without, v.Name) })
	report, err := admit.World(t.Context(), open(t, name), verbs, options)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func (r *room) sweep(t *testing.T, without ...string) admit.Report {
	t.Helper()
	return sweep(t, r.write(t, ""), admit.Options{}, without...)
}

func reasons(r admit.Report) string {
	var all []string
	for _, f := range r.Findings {
		all = append(all, f.Reason)
	}
	return strings.Join(all, "; ")
}

func logOf(t *testing.T, w *admit.Witness) []byte {
	t.Helper()
	var text bytes.Buffer
	if err := w.Write(t.Context(), &text); err != nil {
		t.Fatal(err)
	}
	return text.Bytes()
}

// replayed runs a witness from its log alone, to its end.
func replayed(t *testing.T, w *admit.Witness) *record.Replay {
	t.Helper()
	log, err := record.ReadLog(t.Context(), bytes.NewReader(logOf(t, w)), loader)
	if err != nil {
		t.Fatal(err)
	}
	replay, err := log.Start(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(replay.Close)
	if err := replay.Finish(t.Context()); err != nil {
		t.Fatal(err)
	}
	return replay
}

// checkFall checks that a finding's witness ends with the body that it names 10 below a floor 1 thick.
func checkFall(t *testing.T, f admit.Finding) {
	t.Helper()
	name, _, _ := strings.Cut(f.Reason, " ")
	actions := replayed(t, f.Witness).Actions()
	e, found := actions.Find(name)
	if y := actions.Physics().World().Get(actions.Physics().ID(e)).Pose.Pos.Y; !found || y >= -11 {
		t.Errorf("the witness of %q ends with it at the height %v", f.Reason, y)
	}
}

func TestThePublicRoomsGetTheirVerdicts(t *testing.T) {
	table, err := os.ReadFile(testfiles.Public(t, "worlds/expected.tsv"))
	if err != nil {
		t.Fatal(err)
	}
	why := map[string]string{"walled.json": "nothing reaches the zone vault", "plateau-high.json": "nothing reaches the zone summit"}
	for _, row := range strings.Split(strings.TrimSpace(string(table)), "\n")[1:] {
		cells := strings.Split(row, "\t")
		report := sweep(t, testfiles.Public(t, "worlds/"+cells[0]), admit.Options{})
		if !report.Complete || report.Admitted() != (cells[1] == "yes") {
			t.Errorf("%s: %+v", row, report)
		} else if want, sealed := why[cells[0]]; sealed && reasons(report) != want {
			t.Errorf("%s: %s", row, reasons(report))
		} else if !sealed && slices.ContainsFunc(report.Zones, func(z admit.Zone) bool { return z.Way == nil }) {
			t.Errorf("%s: a zone is not reached: %+v", row, report.Zones)
		}
		for _, f := range report.Findings {
			if why[cells[0]] == "" {
				checkFall(t, f)
			}
		}
	}
}

func TestTheBuiltInWorldsAreAdmitted(t *testing.T) {
	for _, name := range []string{"crate-puzzle", "summit", "watcher"} {
		if report := sweep(t, name, admit.Options{}); !report.Admitted() || len(report.Zones) == 0 {
			t.Errorf("%s: %s", name, reasons(report))
		}
	}
}

// doorRoom is cut in two by a wall with a door.
func doorRoom(centre, width, thick float64) *room {
	return newRoom(3.5, 2, box("left", 1.2, 1.2+thick, 0, 9, 0, centre-width/2), box("right", 1.2, 1.2+thick, 0, 9, centre+width/2, 2)).
		to(box("beyond", 3, 3.5, 0, 2, 0, 2))
}

func TestADoorIsFoundWhereverItStandsIfTheActorFits(t *testing.T) {
	for i := range 16 {
		centre, thick := 0.75+float64(i)*0.0333, []float64{0.02, 0.3, 1.1}[i%3]
		r := doorRoom(centre, 0.6, thick)
		if i%2 == 1 {
			r.Bodies[0]["shape"] = "sphere"
		}
		if report := r.sweep(t); !report.Admitted() {
			t.Errorf("a door at %v in a wall %v thick: %s", centre, thick, reasons(report))
		}
	}
	if report := doorRoom(1, 0.49, 0.3).sweep(t); report.Admitted() || !report.Complete {
		t.Errorf("a door narrower than the actor: %+v", report)
	}
}

func TestASmallActorFindsADoorInAThinWall(t *testing.T) {
	for _, centre := range []float64{0.77, 1.25, 1.4} {
		r := doorRoom(centre, 0.3, 0.02)
		if r.Bodies[0] = cube("walker", 0.5, 0.5, 0.1); !r.sweep(t).Admitted() {
			t.Errorf("the door at %v is missed", centre)
		}
	}
}

func TestADoorInASlantingWallIsFound(t *testing.T) {
	for _, angle := range []float64{0.2, 0.5, math.Pi / 4} {
		sin, cos := math.Sincos(angle)
		r := newRoom(4, 2.5).to(box("beyond", 3.5, 4, 0, 2, 1.5, 2.5))
		for _, along := range []float64{-1, 1} { // the walker is 0.5*(sin+cos) wide, as the wall sees it
			away := along * (2 + 0.25*(sin+cos) + 0.05)
			x, z := 2.1-away*sin, 1.3+away*cos
			wall := box(fmt.Sprint("wall", along), x-0.2, x+0.2, 0, 9, z-2, z+2)
			wall["qx"], wall["qy"], wall["qz"], wall["qw"] = 0, -math.Sin(angle/2), 0, math.Cos(angle/2)
			r.Colliders = append(r.Colliders, wall)
		}
		if report := r.sweep(t); !report.Admitted() {
			t.Errorf("at %v: %s", angle, reasons(report))
		}
	}
}

func TestAWindowIsClimbedThroughWhereverItStands(t *testing.T) {
	for i := range 8 {
		r := doorRoom(0.75+float64(i)*0.0666, 0.6, []float64{0.05, 0.3, 0.9}[i%3])
		r.Colliders = append(r.Colliders, box("sill", 1.2, r.Colliders[5]["maxX"].(float64), 0, 1, 0, 2))
		if i%2 == 1 {
			r.Bodies[0]["shape"] = "sphere"
		}
		if report := r.sweep(t); !report.Admitted() {
			t.Errorf("window %d: %s", i, reasons(report))
		} else if actions := replayed(t, report.Zones[0].Way).Actions(); actions.Physics().World().Get(0).Pose.Pos.X < 3-1e-6 {
			t.Errorf("the witness of window %d ends short of the zone", i)
		}
	}
}

func TestCratesAreNotArrangedForAZoneThatIsWalledOff(t *testing.T) {
	sealed := func(height float64) *room {
		return newRoom(2.5, 1, box("wall", 1.6, 1.8, 0, height, 0, 1)).with(cube("crate", 1.2, 0.5, 0.25))
	}
	vault := box("vault", 2, 2.5, 0, 1, 0, 1)
	if report, plain := sealed(9).to(vault).sweep(t), sealed(9).sweep(t); reasons(report) != "nothing reaches the zone vault" || report.States != plain.States {
		t.Errorf("%s in %d states, and %d with no zone", reasons(report), report.States, plain.States)
	}
	if report := sealed(1.9).to(vault).sweep(t); !report.Admitted() {
		t.Errorf("a wall that is climbed from the crate: %s", reasons(report))
	}
}

func TestALoadIsPostedThroughASlotTooNarrowForTheActor(t *testing.T) {
	r := newRoom(2, 1, box("left", 1.2, 1.3, 0, 9, 0, 0.6), box("right", 1.2, 1.3, 0, 9, 0.9, 1)).with(cube("gem", 0.15, 0.15, 0.1))
	if report := r.to(box("safe", 1.3, 2, 0, 1, 0, 1)).sweep(t); !report.Admitted() {
		t.Error(reasons(report))
	}
}

func TestAModelsGoalIsReportedAndTakesTheFilesActors(t *testing.T) {
	for x, met := range map[int]bool{1: true, 3: false} {
		source := strings.Replace(ruledRoom, `["walker"]`, "True", 1) + fmt.Sprintf("goal(lambda: things['walker'].pos.x > %d)\n", x)
		report := sweep(t, newRoom(2, 1).to(box("beyond", 1, 2, 0, 1, 0, 1)).write(t, source), admit.Options{})
		if !report.Admitted() || !report.HasGoal || (report.Goal != nil) != met || met && !replayed(t, report.Goal).Sim().Reached() {
			t.Errorf("beyond %d: %+v", x, report)
		}
	}
}

func TestAZoneBetweenTheGridsPointsIsReachedByItsWitness(t *testing.T) {
	report := newRoom(2, 2).to(box("spot", 1.15, 1.2, 0, 1, 1.3, 1.35)).sweep(t)
	if !report.Admitted() {
		t.Fatal(reasons(report))
	}
	actions := replayed(t, report.Zones[0].Way).Actions()
	if at := actions.Physics().World().Get(0).Pose.Pos; at.X < 1.15 || at.X > 1.2 || at.Z < 1.3 || at.Z > 1.35 {
		t.Errorf("the witness ends at %v", at)
	}
}

func TestAHoleThatTheActorJustFitsIsFound(t *testing.T) {
	r := newRoom(2.5, 2.5)
	r.Colliders = append(r.Colliders[1:], box("a", 0, 0.95, -1, 0, 0, 2.5), box("b", 1.55, 2.5, -1, 0, 0, 2.5),
		box("c", 0.95, 1.55, -1, 0, 0, 0.95), box("d", 0.95, 1.55, -1, 0, 1.55, 2.5))
	report := r.sweep(t)
	if reasons(report) != "walker can fall out of the world" {
		t.Fatalf("%+v", report)
	}
	checkFall(t, report.Findings[0])
}

func TestACrateCanLeaveByAGapTooNarrowForTheActor(t *testing.T) {
	r := newRoom(2.5, 1).with(cube("pebble", 1, 0.5, 0.1))
	r.Colliders = append(r.Colliders[1:], box("a", 0, 1.8, -1, 0, 0, 1), box("b", 2.2, 2.5, -1, 0, 0, 1))
	report := r.sweep(t)
	if reasons(report) != "pebble can fall out of the world" {
		t.Fatalf("%+v", report)
	}
	checkFall(t, report.Findings[0])
}

func loft(height float64) *room {
	return newRoom(3.5, 1.5, box("loft", 2.7, 3.5, 0, height, 0, 1.5)).to(box("top", 2.7, 3.5, height, height+1, 0, 1.5))
}

func TestACrateIsAStepWhetherCarriedOrPushed(t *testing.T) {
	if report := loft(1.9).with(cube("crate", 0.5, 1.15, 0.3)).sweep(t); !report.Admitted() || !slices.Contains(report.Verbs(), "drop") {
		t.Errorf("carried: %s, by %v", reasons(report), report.Verbs())
	}
	if report := loft(1.9).with(cube("crate", 1.5, 0.75, 0.3)).sweep(t, "pick-up"); !report.Admitted() {
		t.Errorf("pushed: %s", reasons(report))
	}
	if report := loft(2.6).with(cube("crate", 1.5, 0.75, 0.3)).sweep(t); !report.Complete || reasons(report) != "nothing reaches the zone top" {
		t.Errorf("too high even so: %+v", report)
	}
}

func TestAnExhaustiveSweepHasActorsWorkTogether(t *testing.T) {
	// The keeper, shut in its own half, can stand on a plate that throws the walker up.
	r := newRoom(3, 1, box("wall", 1.4, 1.6, 0, 9, 0, 1)).with(cube("keeper", 2, 0.5, 0.25)).to(box("beyond", 0, 1.4, 4, 5, 0, 1))
	path := r.write(t, strings.Replace(ruledRoom, `["walker"]`, `["walker", "keeper"]`, 1)+`def lift():
    at = things["walker"].pos
    if at.x > 0.9 and at.y < 0.3 and things["keeper"].pos.x > 2.4 and things["keeper"].doing != "":
        things["walker"].pos = vec(0.5, 4.5, 0.5)
rule(lift)
`)
	if sweep(t, path, admit.Options{}).Admitted() || !sweep(t, path, admit.Options{Exhaustive: true}).Admitted() {
		t.Error("the zone must be reached by the exhaustive sweep, and only by it")
	}
}

func TestOnlyTheVerbsOnOfferAreTried(t *testing.T) {
	if !loft(1).sweep(t).Admitted() || loft(1).sweep(t, "climb").Admitted() {
		t.Error("the loft must be reached with climb, and only with it")
	}
}

func TestAWorldMustSettle(t *testing.T) {
	ball, stray := cube("ball", 1.5, 1.5, 0.2), cube("stray", 7, 7, 0.2)
	ball["shape"], ball["restitution"], ball["y"] = "sphere", 1, 3
	report := newRoom(2, 2).with(ball).to(box("far", 1, 2, 0, 1, 0, 1)).sweep(t)
	if report.Complete || reasons(report) != "ball does not settle within 3840 steps" || replayed(t, report.Findings[0].Witness).Moment().Step < 3840 {
		t.Errorf("%+v", report)
	}
	if report = newRoom(2, 2).with(stray).sweep(t); reasons(report) != "stray falls out of the world before anyone acts" {
		t.Fatalf("%+v", report)
	}
	checkFall(t, report.Findings[0])
}

const ruledRoom = `model("Room")
things = bodies("bodies", physics(world = input("world", "room.json"), zones = ["beyond"], actors = ["walker"]))
`

func TestAFailedStepRefusesAWorldAndItsWitnessFailsAgain(t *testing.T) {
	source := ruledRoom + "def keeps_west():\n    return things['walker'].pos.x < 2\ninvariant('west', keeps_west)\n"
	report := sweep(t, doorRoom(1, 1, 0.2).write(t, source), admit.Options{})
	if !strings.HasPrefix(reasons(report), "a step fails: ") {
		t.Fatalf("%+v", report)
	}
	if fault := replayed(t, report.Findings[0].Witness).Reproduced(); fault == nil || !strings.HasSuffix(report.Findings[0].Reason, fault.Diagnostic.Message) {
		t.Errorf("%s, but the witness ends in %v", report.Findings[0].Reason, fault)
	}
}

func TestWhatRulesRememberTellsStatesApart(t *testing.T) {
	source := ruledRoom + `lock = state(open = False)
def unlock():
    at = things["walker"].pos
    if at.x < 0.6 and at.z > 1.4:
        lock.open = True
    if lock.open and at.x < 0.6 and at.z < 0.6:
        things["walker"].pos = vec(2.5, 0.26, 1)
rule(unlock)
`
	if report := sweep(t, doorRoom(1, 0.1, 0.2).write(t, source), admit.Options{}); !report.Admitted() {
		t.Error(reasons(report))
	}
}

func TestASweepOutOfBudgetClaimsNothing(t *testing.T) {
	for spent, budget := range map[explore.Ending]explore.Options{explore.OutOfStates: {States: 6}, explore.OutOfMemory: {Bytes: 1000}} {
		report := sweep(t, loft(3).write(t, ""), admit.Options{Options: budget})
		if report.Spent != spent || report.Complete || report.Admitted() || len(report.Findings) > 0 {
			t.Errorf("%+v", report)
		}
	}
}

func TestThreadsNeverShow(t *testing.T) {
	path := loft(1.9).with(cube("crate", 0.5, 1.15, 0.3)).write(t, "")
	one, many := sweep(t, path, admit.Options{Options: explore.Options{Threads: 1}}), sweep(t, path, admit.Options{Options: explore.Options{Threads: 4}})
	if one.States != many.States || !bytes.Equal(logOf(t, one.Zones[0].Way), logOf(t, many.Zones[0].Way)) {
		t.Errorf("%d and %d states, or two ways", one.States, many.States)
	}
}

func TestAnInterruptedSweepAdmitsNothing(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	stop := func(tally explore.Tally) {
		if tally.States > 5 {
			cancel()
		}
	}
	report, err := admit.World(ctx, open(t, loft(3).write(t, "")), verb.Builtins(), admit.Options{Options: explore.Options{Progress: stop}})
	if !errors.Is(err, context.Canceled) || report.Complete || len(report.Findings) > 0 {
		t.Errorf("%v, %+v", err, report)
	}
}
