package mind

import (
	"fmt"
	"slices"

	"github.com/orrery/orrery/internal/physics"
	"github.com/orrery/orrery/internal/suggest"
)

// name is "" for a term that is no body or zone.
func (s *System) name(t term) string {
	switch t.sort {
	case aZone:
		return s.zones[t.n].Label
	case aBody:
		return s.physics.NameOf(t.entity())
	}
	return ""
}

func (s *System) bodyNamed(name string) (term, string) {
	if e, ok := s.physics.Named(name); ok && s.alive(bodyTerm(e)) {
		return bodyTerm(e), ""
	}
	return term{}, fmt.Sprintf("there is no body %.60q: %s", name, suggest.Fix(name, s.physics.Names()))
}

func (s *System) zoneNamed(name string) (term, string) {
	if i := slices.IndexFunc(s.zones, func(z physics.Zone) bool { return z.Label == name }); i >= 0 {
		return term{sort: aZone, n: int64(i)}, ""
	}
	var names []string
	for _, zone := range s.zones {
		names = append(names, zone.Label)
	}
	return term{}, fmt.Sprintf("there is no zone %.60q: %s", name, suggest.Fix(name, names))
}
