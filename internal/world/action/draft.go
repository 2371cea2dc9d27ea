package action

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/orrery/orrery/internal/physics"
	"github.com/orrery/orrery/internal/physics/collide"
	"github.com/orrery/orrery/internal/physics/geom"
	"github.com/orrery/orrery/internal/physics/rigid"
	"github.com/orrery/orrery/internal/physics/scene"
	"github.com/orrery/orrery/plugin"
)

// A drafted body is a living one that a proposal added, and its label.
type drafted struct {
	entity plugin.Entity
	label  string
}

const (
	longestLabel = 256
	// mostDrafted keeps a host that floods from ending the run for want of memory.
	mostDrafted = 4096
)

// checkDraft checks a body as a world file's are checked, against the world as it is now.
func (s *System) checkDraft(text []byte) (physics.Body, error) {
	b, err := scene.ParseBody(text)
	if err != nil {
		return b, err
	}
	_, notNumber := strconv.ParseInt(b.Label, 10, 64)
	switch _, taken := s.physics.Named(b.Label); {
	case notNumber == nil || len(b.Label) > longestLabel:
		return b, fmt.Errorf("the id %.64q must be a name of at most %d bytes, and no number", b.Label, longestLabel)
	case taken || s.kindNamed(b.Label) >= 0:
		return b, fmt.Errorf("duplicate id: %.64q is taken", b.Label)
	case len(s.drafted) == mostDrafted:
		return b, fmt.Errorf("the world has %d drafted bodies, which is the limit", mostDrafted)
	}
	for _, static := range s.physics.Space().Statics {
		if static.Mesh == nil || static.Label != "terrain" {
			continue
		}
		if _, under := static.Mesh.Ray(b.Pose.Pos, geom.Vec{Y: max(static.Mesh.Bounds().Max.Y-b.Pose.Pos.Y, 0) + 1}); under {
			return b, fmt.Errorf("%s would be under the terrain: raise it", b.Label)
		}
	}
	if thing, found := overlap(s.physics.World(), b.Shape, b.Pose, nil); found {
		return b, fmt.Errorf("the place is not free: %s would overlap %s", b.Label, s.thing(thing))
	}
	for _, e := range s.Actors() {
		if load, holds := s.physics.Load(e); holds && overlapping(b, s.body(load)) {
			return b, fmt.Errorf("the place is not free: %s would overlap %s", b.Label, s.NameOf(load))
		}
	}
	return b, nil
}

// overlapping is for a load, which the world's queries pass over.
func overlapping(b physics.Body, load rigid.Body) bool {
	var touch collide.Manifold
	collide.Collide(b.Shape, b.Pose, load.Shape, load.Pose, 0, &collide.Cache{}, &touch)
	return sunk(&touch)
}

// add puts a draft in the first kind that is not one of actors, if there is any.
func (s *System) add(b physics.Body) {
	kind := slices.IndexFunc(s.kinds, func(k plugin.Population) bool { return !slices.Contains(s.cast, k.Name()) })
	e := s.physics.Add(max(kind, 0), b)
	i, _ := s.draftOf(e)
	s.drafted = slices.Insert(s.drafted, i, drafted{e, b.Label})
}

func (s *System) draftOf(e plugin.Entity) (int, bool) {
	return slices.BinarySearchFunc(s.drafted, e, func(d drafted, e plugin.Entity) int { return compare(d.entity, e) })
}

// Label implements [plugin.Labeller].
func (s *System) Label(e plugin.Entity) string {
	if i, ok := s.draftOf(e); ok {
		return s.drafted[i].label
	}
	return ""
}

// Labelled implements [plugin.Labeller].
func (s *System) Labelled(label string) (plugin.Entity, bool) {
	if i := slices.IndexFunc(s.drafted, func(d drafted) bool { return d.label == label }); i >= 0 {
		return s.drafted[i].entity, true
	}
	return nobody, false
}
