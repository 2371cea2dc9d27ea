package action

import (
	"bytes"
	"encoding/json"
	"fmt"

	"github.com/orrery/orrery/internal/physics/geom"
	"github.com/orrery/orrery/internal/suggest"
	"github.com/orrery/orrery/internal/world/verb"
	"github.com/orrery/orrery/plugin"
)

// A Request is what the system takes from outside, and a log keeps: an intent with its
// whole verb, or the draft of a body.
type Request struct {
	Verb   verb.Verb       `json:"verb,omitzero"`
	Actor  string          `json:"actor,omitempty"`
	Target verb.Target     `json:"target,omitzero"`
	Body   json.RawMessage `json:"body,omitempty"`
}

// Refuse implements [plugin.Admitter].
func (s *System) Refuse(request json.RawMessage) string {
	if _, err := s.consider(request); err != nil {
		return err.Error()
	}
	return ""
}

// Admit implements [plugin.Admitter].
func (s *System) Admit(request json.RawMessage) error {
	admit, err := s.consider(request)
	if err == nil {
		admit()
	}
	return err
}

// Would says why an intent would be refused, or gives nil. It changes nothing.
func (s *System) Would(v verb.Verb, actor string, target verb.Target) error {
	_, err := s.intend(v, actor, target)
	return err
}

// consider checks a request, and returns what carries it out.
func (s *System) consider(text json.RawMessage) (func(), error) {
	var r Request
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&r); err != nil {
		return nil, fmt.Errorf("it must have a whole verb, an actor and a target, or else a body: %w", err)
	}
	if r.Body != nil {
		b, err := s.checkDraft(r.Body)
		return func() { s.add(b) }, err
	}
	t, err := s.intend(r.Verb, r.Actor, r.Target)
	return func() { t.Outside = true; s.begin(t) }, err
}

// intend looks up the names in an intent, and checks it.
func (s *System) intend(v verb.Verb, actorName string, target verb.Target) (*task, error) {
	if err := v.Check(); err != nil {
		return nil, err
	}
	actor, err := s.actor(actorName)
	if err != nil {
		return nil, err
	}
	at := aim{kind: target.Kind(), body: nobody, zone: -1}
	switch at.kind {
	case verb.Point:
		at.point = geom.Vec{X: *target.X + 0, Z: *target.Z + 0}
	case verb.Zone:
		at.zone, err = s.zone(target.Zone)
	case verb.Body:
		var found bool
		if at.body, found = s.Find(target.Body); !found {
			err = fmt.Errorf("unknown body %.64q: %s", target.Body, suggest.Fix(target.Body, s.physics.Names()))
		}
	}
	if err != nil {
		return nil, err
	}
	return s.check(v, actor, at)
}

var methods = []plugin.Method{{
	Name: "propose", Changes: true, Gives: plugin.Param{Type: plugin.TextType},
	Params: []plugin.Param{
		{Name: "verb", Type: plugin.TextType}, {Name: "at", Type: plugin.VectorType, Optional: true},
		{Name: "body", Type: plugin.EntityType, Optional: true}, {Name: "zone", Type: plugin.TextType, Optional: true},
	},
}}

// signals has what an actor raises with the effect episode.
var signals = []plugin.Signal{{Name: "use", Params: []plugin.Param{
	{Name: "body", Type: plugin.EntityType, Optional: true}, {Name: "zone", Type: plugin.TextType},
}}}

var builtins = verb.Builtins()

// Call implements [plugin.Caller].
func (s *System) Call(_ int, self plugin.Entity, args []plugin.Value) (plugin.Value, error) {
	t, err := s.scripted(self, args[0].Text, args[1], args[2], args[3])
	if err != nil {
		return plugin.Value{Text: err.Error()}, nil //nolint:nilerr // a refusal is the call's result
	}
	s.begin(t)
	return plugin.Value{}, nil
}

// scripted checks an intent of a rule. A catalog is no part of a run, so the verb is a built-in one.
func (s *System) scripted(actor plugin.Entity, name string, point, body, zone plugin.Value) (*task, error) {
	v, err := verb.Find(builtins, name)
	if err != nil {
		return nil, err
	}
	if !s.isActor(actor) {
		return nil, fmt.Errorf("unknown actor: the space's actors do not include %s", s.NameOf(actor))
	}
	at := aim{body: nobody, zone: -1}
	switch {
	case !point.None && body.None && zone.None:
		at.kind, at.point = verb.Point, geom.Vec{X: point.Vector[0], Z: point.Vector[2]}
	case point.None && !body.None && zone.None:
		at.kind, at.body = verb.Body, body.Entity
	case point.None && body.None && !zone.None:
		at.kind = verb.Zone
		if at.zone, err = s.zone(zone.Text); err != nil {
			return nil, err
		}
	}
	return s.check(v, actor, at)
}
