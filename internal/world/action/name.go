package action

import (
	"fmt"
	"slices"

	"github.com/orrery/orrery/internal/physics"
	"github.com/orrery/orrery/internal/physics/rigid"
	"github.com/orrery/orrery/internal/suggest"
	"github.com/orrery/orrery/plugin"
)

// NameOf returns what a proposal calls a body: its label, or else a name such as "crates[2]".
func (s *System) NameOf(e plugin.Entity) string { return s.physics.NameOf(e) }

// Find returns the living body of a name.
func (s *System) Find(name string) (plugin.Entity, bool) {
	e, ok := s.physics.Named(name)
	return e, ok && s.alive(e)
}

func (s *System) kindNamed(name string) int {
	return slices.IndexFunc(s.kinds, func(k plugin.Population) bool { return k.Name() == name })
}

// Actors lists the living actors, by kind and id.
func (s *System) Actors() (actors []plugin.Entity) {
	for _, name := range s.cast {
		if e, ok := s.physics.Named(name); ok && s.alive(e) {
			actors = append(actors, e)
		} else if kind := s.kindNamed(name); !ok && kind >= 0 {
			for e := range s.physics.Bodies(kind) {
				actors = append(actors, e)
			}
		}
	}
	slices.SortFunc(actors, compare)
	return slices.Compact(actors)
}

func (s *System) isActor(e plugin.Entity) bool {
	return slices.ContainsFunc(s.cast, func(name string) bool {
		named, ok := s.physics.Named(name)
		return ok && named == e || !ok && s.kindNamed(name) == e.Kind
	})
}

func (s *System) checkCast() error {
	for _, name := range s.cast {
		if _, ok := s.physics.Named(name); ok || s.kindNamed(name) >= 0 {
			continue
		}
		var names []string
		for _, k := range s.kinds {
			names = append(names, k.Name())
		}
		return &plugin.Fault{
			Code: "bad-space", Message: fmt.Sprintf("the actor %q is no kind and no body", name), Fix: suggest.Fix(name, append(names, s.physics.Names()...)),
		}
	}
	return nil
}

// mostOffered bounds the names that a refusal looks through for a near one.
const mostOffered = 1000

// actor finds an actor by its name, which a world with one actor may leave out.
func (s *System) actor(name string) (plugin.Entity, error) {
	if e, ok := s.Find(name); ok && s.isActor(e) {
		return e, nil
	}
	actors := s.Actors()
	if name == "" && len(actors) == 1 {
		return actors[0], nil
	}
	var names []string
	for _, e := range actors[:min(len(actors), mostOffered)] {
		names = append(names, s.NameOf(e))
	}
	return nobody, fmt.Errorf("unknown actor %.64q: %s", name, suggest.Fix(name, names))
}

func (s *System) zone(name string) (int, error) {
	zones := s.physics.Space().Zones
	if i := slices.IndexFunc(zones, func(z physics.Zone) bool { return z.Label == name }); i >= 0 {
		return i, nil
	}
	var names []string
	for _, z := range zones {
		names = append(names, z.Label)
	}
	return -1, fmt.Errorf("unknown zone %.64q: %s", name, suggest.Fix(name, names))
}

// thing names a body or a static, for a refusal.
func (s *System) thing(t rigid.Thing) string {
	if t.Body >= 0 {
		return s.NameOf(s.physics.Entity(t.Body))
	}
	if statics := s.physics.Space().Statics; t.Static < len(statics) {
		return statics[t.Static].Label
	}
	return "something"
}
