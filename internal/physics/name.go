package physics

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/orrery/orrery/plugin"
)

// NameOf returns what a proposal calls a body: its label, or else a name such as "crates[2]".
func (s *System) NameOf(e plugin.Entity) string {
	k := s.kinds[e.Kind]
	if label := k.Label(e.ID); k.Labelled(label) == e.ID {
		return label
	}
	return fmt.Sprintf("%s[%d]", k.Name(), e.ID)
}

// Named returns the entity that a name stands for, alive or not. A bare id is one of the first kind.
func (s *System) Named(name string) (plugin.Entity, bool) {
	for i, k := range s.kinds {
		if id := k.Labelled(name); id >= 0 {
			return plugin.Entity{Kind: i, ID: id}, true
		}
	}
	if id, err := strconv.ParseInt(name, 10, 64); err == nil && len(s.kinds) > 0 {
		return plugin.Entity{ID: id}, true
	}
	kindName, rest, _ := strings.Cut(name, "[")
	number, closed := strings.CutSuffix(rest, "]")
	if i := slices.IndexFunc(s.kinds, func(k *kind) bool { return k.Name() == kindName }); closed && i >= 0 {
		id, err := strconv.ParseInt(number, 10, 64)
		return plugin.Entity{Kind: i, ID: id}, err == nil
	}
	return plugin.Entity{ID: -1}, false
}

// Names lists living bodies for a refusal to look through for a near name, and so no more than a thousand.
func (s *System) Names() (names []string) {
	for kind := range s.kinds {
		for e := range s.Bodies(kind) {
			if names = append(names, s.NameOf(e)); len(names) == 1000 {
				return names
			}
		}
	}
	return names
}
