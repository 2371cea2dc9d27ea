package scene

import (
	"cmp"
	"slices"
	"strings"

	"github.com/orrery/orrery/internal/physics"
	"github.com/orrery/orrery/internal/suggest"
	"github.com/orrery/orrery/ir"
)

// A Goal is that a body be in a zone.
type Goal struct{ Actor, Zone string }

// A Mind is what a body sees, wants and believes at the start.
type Mind struct {
	Body    string
	Sight   float64
	Goals   []Aim
	Beliefs []Belief
}

// An Aim is a goal of a mind: to "reach" a zone, or to "use" a body or, if none has that id, a zone.
type Aim struct {
	Kind   string
	Target Subject
}

// A Subject is a body or a zone: one of its members is set.
type Subject struct{ Body, Zone string }

// A Belief is a claim about a subject. Its Value is a tick for the keys "seen" and
// "visited", a zone for "at", and a body for "holds" and "contains".
type Belief struct {
	Subject    Subject
	Key        string
	Value      ir.Value
	Confidence float64
	Source     string
}

// Body returns the place of a body in Bodies.
func (s *Scene) Body(id string) (int, bool) {
	return slices.BinarySearchFunc(s.Bodies, id, func(b physics.Body, id string) int { return strings.Compare(b.Label, id) })
}

// Zone returns the place of a zone in Zones.
func (s *Scene) Zone(id string) (int, bool) {
	return slices.BinarySearchFunc(s.Zones, id, func(z physics.Zone, id string) int { return strings.Compare(z.Label, id) })
}

// named returns the id in a field, and refuses it unless it is that of what: "body" or "zone".
func (d *draft) named(f field, what string) string {
	id, find, among := f.name(), d.Body, d.bodies
	if what == "zone" {
		find, among = d.Zone, d.zones
	}
	if _, found := find(id); !found && id != "" && !f.file.hopeless() {
		var ids []string
		for _, other := range among[:min(len(among), 1000)] {
			ids = append(ids, other.id())
		}
		f.refuse("unknown-id", suggest.Fix(id, ids), "names no %s: there is no %.60q", what, id)
	}
	return id
}

func (d *draft) readPurposes(world *field) {
	var actors []string
	if f := world.get("goal").object([]string{"actor", "zone"}); f.given() {
		d.Goal = &Goal{d.named(f.need("actor"), "body"), d.named(f.need("zone"), "zone")}
		actors = append(actors, d.Goal.Actor)
	}
	for _, f := range byID(world.get("minds"), []string{"body", "sight", "goals", "beliefs"}, "body") {
		mind := d.mind(f)
		d.Minds, actors = append(d.Minds, mind), append(actors, mind.Body)
	}
	if listed := world.get("actors"); listed.given() {
		actors = nil
		for item := range listed.each {
			actors = append(actors, d.named(item, "body"))
		}
	}
	slices.Sort(actors)
	d.Actors = slices.Compact(actors)
}

func (d *draft) mind(f *field) Mind {
	m := Mind{Sight: f.need("sight").positive(1)}
	if id := f.get("body"); id.given() && id.value.sort == aText && id.value.text != "" {
		m.Body = d.named(id, "body")
	}
	for item := range f.need("goals").each {
		m.Goals = append(m.Goals, d.aim(item))
	}
	for item := range f.need("beliefs").each {
		m.Beliefs = append(m.Beliefs, d.belief(item.object([]string{"subject", "key", "value", "confidence", "source"})))
	}
	slices.SortFunc(m.Goals, func(a, b Aim) int { return cmp.Or(cmp.Compare(a.Kind, b.Kind), a.Target.compare(b.Target)) })
	slices.SortFunc(m.Beliefs, func(a, b Belief) int {
		return cmp.Or(a.Subject.compare(b.Subject), cmp.Compare(a.Key, b.Key), cmp.Compare(a.Value.String(), b.Value.String()),
			cmp.Compare(a.Source, b.Source), cmp.Compare(a.Confidence, b.Confidence))
	})
	return m
}

func (s Subject) compare(t Subject) int {
	return cmp.Or(cmp.Compare(s.Body, t.Body), cmp.Compare(s.Zone, t.Zone))
}

func (d *draft) aim(f field) Aim {
	if !f.is(anObject) {
		return Aim{}
	}
	switch f.need("kind").choice("reach", "use") {
	case 0:
		return Aim{"reach", Subject{Zone: d.named(f.object([]string{"kind", "zone"}).need("zone"), "zone")}}
	case 1:
		target := f.object([]string{"kind", "target"}).need("target")
		if target.given() {
			_, isBody := d.Body(target.value.text)
			if _, isZone := d.Zone(target.value.text); isZone && !isBody {
				return Aim{"use", Subject{Zone: target.name()}}
			}
		}
		return Aim{"use", Subject{Body: d.named(target, "body")}}
	}
	return Aim{}
}

func (d *draft) belief(f *field) Belief {
	b := Belief{Confidence: f.need("confidence").between(0, 1, 1), Source: f.need("source").name()}
	subject, key, value := f.need("subject").object([]string{"body", "zone"}), f.need("key"), f.need("value")
	keys := []string{"at", "seen", "holds"}
	switch body, zone := subject.get("body"), subject.get("zone"); {
	case body.given() == zone.given():
		subject.refuse("wrong-type", "", "must have either a body or a zone")
		return b
	case body.given():
		b.Subject.Body = d.named(body, "body")
	default:
		b.Subject.Zone, keys = d.named(zone, "zone"), []string{"contains", "visited"}
	}
	if i := key.choice(keys...); i >= 0 {
		b.Key = keys[i]
	}
	switch b.Key {
	case "at":
		b.Value = ir.Text(d.named(value, "zone"))
	case "holds", "contains":
		b.Value = ir.Text(d.named(value, "body"))
	case "seen", "visited":
		b.Value = ir.Int(value.whole(0))
	}
	return b
}
