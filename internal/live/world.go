package live

import (
	"encoding/json"
	"slices"

	"github.com/orrery/orrery/internal/physics"
	"github.com/orrery/orrery/internal/world/action"
	"github.com/orrery/orrery/internal/world/mind"
	"github.com/orrery/orrery/internal/world/verb"
	"github.com/orrery/orrery/plugin"
)

// The most that a status says of a world. A picture has all the bodies.
const (
	mostBodies  = 512
	mostMinds   = 32
	mostBeliefs = 64
	mostReason  = 500
)

// A worldStatus is the committed step of a model with bodies, by the names that proposals use.
type worldStatus struct {
	Scenery string        `json:"scenery"`
	Bodies  []bodyStatus  `json:"bodies"`
	Actors  []actorStatus `json:"actors"`
	Verbs   []offer       `json:"verbs"`
	Minds   []mindStatus  `json:"minds"`
	Refusal *refusal      `json:"refusal,omitempty"`
	// Partial says that some bodies, actors, minds or beliefs are left out.
	Partial bool `json:"partial,omitempty"`
}

type bodyStatus struct {
	Label string `json:"label"`
	entityRef
	plugin.Shape
	Zone   string `json:"zone,omitempty"`
	Asleep bool   `json:"asleep"`
}

type actorStatus struct {
	Label    string `json:"label"`
	Busy     bool   `json:"busy"`
	Doing    string `json:"doing,omitempty"`
	Outcome  string `json:"outcome,omitempty"`
	Carrying string `json:"carrying,omitempty"`
}

type offer struct {
	verb.Verb
	Targets []string `json:"targets"`
}

type mindStatus struct {
	Body    string        `json:"body"`
	Sees    []string      `json:"sees"`
	Goals   []mind.Goal   `json:"goals"`
	Beliefs []mind.Belief `json:"beliefs"`
}

// A refusal is for people to read, and no part of the state.
type refusal struct {
	Step   int64  `json:"step"`
	Reason string `json:"reason"`
}

// noteVerdict keeps the last refusal for the status.
func (r *run) noteVerdict(v verdict) {
	if !v.Admitted && r.physics() != nil {
		reason := []rune(v.Reason)
		r.refusal, r.changed = &refusal{r.steps(), string(reason[:min(len(reason), mostReason)])}, true
	}
}

func (r *run) physics() *physics.System {
	system, _ := r.Sim().System(physics.Name).(*physics.System)
	return system
}

// world returns a [worldStatus] in so many bytes, or nil if the model has no bodies.
func (r *run) world(verbs []verb.Verb, bytes int) json.RawMessage {
	system := r.physics()
	if system == nil || !r.Sim().Whole() {
		return nil
	}
	w := worldStatus{Scenery: nameOf(system.Space().Scenery()), Bodies: []bodyStatus{}, Actors: []actorStatus{}, Verbs: []offer{}, Minds: []mindStatus{}}
	if r.refusal != nil && r.refusal.Step <= r.steps() {
		w.Refusal = r.refusal
	}
	if verbs == nil {
		verbs = verb.Builtins()
	}
	actions := r.Actions()
	if actions != nil {
		for _, v := range verbs {
			w.Verbs = append(w.Verbs, offer{v, v.Targets()})
		}
	}
	w.addBodies(system, actions, r.Sim().Kinds())
	for _, m := range first(mind.Describe(r.Sim()), mostMinds, &w.Partial) {
		w.Minds = append(w.Minds, mindStatus{m.Body, first(m.Sees, mostBeliefs, &w.Partial), m.Goals, first(m.Beliefs, mostBeliefs, &w.Partial)})
	}
	// Only long names, or many runs in one frame, need more than one pass.
	for {
		text, err := json.Marshal(w)
		if err != nil {
			return nil
		} else if len(text) <= bytes {
			return text
		} else if len(w.Bodies)+len(w.Minds)+len(w.Verbs) == 0 {
			return nil
		}
		if w.Partial = true; len(w.Bodies)+len(w.Minds) == 0 {
			w.Verbs = w.Verbs[:len(w.Verbs)/2]
		}
		w.Bodies, w.Minds = w.Bodies[:len(w.Bodies)/2], w.Minds[:len(w.Minds)/2]
		w.Actors = w.Actors[:min(len(w.Actors), len(w.Bodies))]
	}
}

func first[T any](list []T, most int, cut *bool) []T {
	*cut = *cut || len(list) > most
	return list[:min(len(list), most)]
}

// addBodies lists the actors first, so that they are the last to be left out.
func (w *worldStatus) addBodies(system *physics.System, actions *action.System, all []plugin.Kind) {
	space := system.Space()
	kinds := slices.DeleteFunc(slices.Clone(all), func(k plugin.Kind) bool { return k.Space() != plugin.Space(space) })
	shapes, fields := make([][]plugin.Body, len(kinds)), make([][]plugin.Field, len(kinds))
	for k, kind := range kinds {
		shapes[k], fields[k] = space.Shapes(kind.Name()), kind.Fields()
	}
	choice := func(k, i int, name string) string {
		return fields[k][slices.IndexFunc(fields[k], func(f plugin.Field) bool { return f.Name == name })].Value(i).Text()
	}
	listed := map[plugin.Entity]bool{}
	add := func(k, i int) {
		b := shapes[k][i]
		if e := (plugin.Entity{Kind: k, ID: b.ID}); !listed[e] {
			listed[e] = true
			w.Bodies = append(w.Bodies, bodyStatus{system.NameOf(e), entityRef{kinds[k].Name(), b.ID}, b.Shape, choice(k, i, "zone"), b.Asleep})
		}
	}
	if actions != nil {
		for _, e := range first(actions.Actors(), mostBodies, &w.Partial) {
			i, found := slices.BinarySearchFunc(shapes[e.Kind], e.ID, func(b plugin.Body, id int64) int { return int(b.ID - id) })
			if !found {
				continue
			}
			add(e.Kind, i)
			under, busy := actions.Doing(e)
			actor := actorStatus{Label: system.NameOf(e), Busy: busy, Doing: under.Verb, Outcome: choice(e.Kind, i, "outcome")}
			if load, ok := system.Load(e); ok {
				actor.Carrying = system.NameOf(load)
			}
			w.Actors = append(w.Actors, actor)
		}
	}
	count := 0
	for k := range kinds {
		for i := 0; i < len(shapes[k]) && len(w.Bodies) < mostBodies; i++ {
			add(k, i)
		}
		count += len(shapes[k])
	}
	w.Partial = w.Partial || count > len(w.Bodies)
}
