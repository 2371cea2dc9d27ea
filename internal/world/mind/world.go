package mind

import (
	"fmt"
	"slices"

	"github.com/orrery/orrery/internal/physics/scene"
)

// A newborn is a mind as a world file gives it.
type newborn struct {
	mind
	sight float64
}

// readWorld takes the minds of the space's world file, if it has one.
func (s *System) readWorld() (err error) {
	world, ok := s.host.Options().Values["world"].(*scene.Scene)
	if !ok {
		return nil
	}
	body := func(id string) term {
		place, _ := world.Body(id) // the file is sound, and its bodies are the first of the first kind
		return term{sort: aBody, n: int64(place)}
	}
	subject := func(of scene.Subject) term {
		if of.Body != "" {
			return body(of.Body)
		}
		zone, problem := s.zoneNamed(of.Zone)
		if problem != "" {
			err = fmt.Errorf("a mind of the world speaks of the zone %q: add it to the option zones", of.Zone)
		}
		return zone
	}
	for _, given := range world.Minds {
		if len(given.Goals) > mostGoals || len(given.Beliefs) > mostBeliefs {
			return fmt.Errorf("the mind of %q has more than %d goals or %d beliefs", given.Body, mostGoals, mostBeliefs)
		}
		m := mind{body: body(given.Body)}
		for _, aim := range given.Goals {
			m.want(goalKind(slices.Index(goalNames, aim.Kind)), subject(aim.Target))
		}
		for _, claim := range given.Beliefs {
			b := belief{subject: subject(claim.Subject), key: key(slices.Index(keyNames, claim.Key)), confidence: claim.Confidence}
			switch keyTypes[b.key].value {
			case aTick:
				b.value = tickTerm(claim.Value.Int())
			case aZone:
				b.value = subject(scene.Subject{Zone: claim.Value.Text()})
			default:
				b.value = body(claim.Value.Text())
			}
			m.tell(b, 0)
		}
		s.born = append(s.born, newborn{m, given.Sight})
	}
	return err
}
