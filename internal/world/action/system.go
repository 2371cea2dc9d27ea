// Package action is the system that has actors carry out verbs in a physics space.
//
// Its checker admits an intent or refuses it with a reason, and a refusal changes nothing. It
// asks only what the verb's data says, of the very surfaces that the physics collides with.
// Whatever the verb, no action takes an actor or its load through a wall.
package action

import (
	"cmp"
	"errors"
	"slices"

	"github.com/orrery/orrery/internal/physics"
	"github.com/orrery/orrery/internal/physics/geom"
	"github.com/orrery/orrery/internal/physics/rigid"
	"github.com/orrery/orrery/internal/physics/scene"
	"github.com/orrery/orrery/internal/world/verb"
	"github.com/orrery/orrery/ir"
	"github.com/orrery/orrery/plugin"
)

// Name is that of the system.
const Name = "actions"

// Law numbers the behaviour of the checker, the effects and the built-in verbs.
const Law = 1

// Plugin registers the system, for a physics space that has the option actors.
func Plugin() plugin.Plugin {
	return plugin.Plugin{Systems: []plugin.SystemType{{
		Name: Name, Law: Law, Space: physics.Name, Options: []string{"actors"}, Wanted: Wanted, Order: -1,
		Fields: fields, Methods: methods, Signals: signals, New: newSystem,
	}}}
}

// Wanted reports whether a space so declared has actors.
func Wanted(space ir.Space) bool {
	return slices.ContainsFunc(space.Options, func(o ir.Named) bool {
		e := o.Value
		none := e.Op == ir.OpLiteral && (e.Value.Type() == ir.NoneType || e.Value.Type() == ir.BoolType && !e.Value.Bool()) || (e.Op == ir.OpList || e.Op == ir.OpTuple) && len(e.Args) == 0
		return o.Name == "actors" && !none
	})
}

// An Outcome is how an action ended.
type Outcome uint8

// The outcomes. An action that is under way has none.
const (
	Done     Outcome = iota + 1
	Stuck            // it came no nearer, or its target or place was taken
	TimedOut         // it took the verb's maxQuanta
)

var outcomes = []string{"", "done", "stuck", "timed out"}

func (o Outcome) String() string { return outcomes[o] }

var effects = verb.Effects()

func fields(ir.Space) []plugin.SystemField {
	doings := []string{""}
	for _, effect := range effects {
		doings = append(doings, string(effect))
	}
	return []plugin.SystemField{
		{Field: ir.Field{Name: "doing", Type: ir.Choice, Choices: doings}, ReadOnly: true},
		{Field: ir.Field{Name: "outcome", Type: ir.Choice, Choices: slices.Clone(outcomes)}, ReadOnly: true},
	}
}

// A System is the actions of one space. Other systems and hosts only read it.
type System struct {
	host    plugin.Host
	physics *physics.System
	kinds   []plugin.Population
	// cast is the option actors: names of kinds and of bodies.
	cast []string

	tasks   []*task // by actor
	drafted []drafted

	began, finished []Action
	scratch         []byte
}

// An Action is a verb in an actor's hands.
type Action struct {
	Actor  plugin.Entity
	Verb   string
	Effect verb.Effect
	// Body has the id -1 unless it is the target, or the load that is released.
	Body plugin.Entity
	// Zone is "" unless it is the target.
	Zone string
	// Place is where the actor is bound. Its y means nothing to the effect drive.
	Place   geom.Vec
	Outcome Outcome
}

var nobody = plugin.Entity{ID: -1}

func newSystem(host plugin.Host) (plugin.System, error) {
	bodies, ok := host.System(physics.Name).(*physics.System)
	if !ok {
		return nil, errors.New("another plugin has replaced the physics")
	}
	if len(host.Kinds()) == 0 {
		return nil, errors.New("its space has actors, and no bodies: declare a kind with bodies(name, space)")
	}
	s := &System{host: host, physics: bodies, kinds: host.Kinds()}
	items, isList := host.Options().Values["actors"].([]any)
	if !isList && host.Options().Has("actors") {
		items = []any{host.Options().Values["actors"]}
	}
	world, hasWorld := host.Options().Values["world"].(*scene.Scene)
	for _, item := range items {
		name, _ := item.(ir.Value)
		if hasWorld && name.Type() == ir.BoolType && name.Bool() {
			s.cast = append(s.cast, world.Actors...)
			continue
		}
		if name.Type() != ir.TextType {
			return nil, errors.New(`actors must list the names of kinds or the labels of bodies, as in actors = ["people"], or be True for those of the world file`)
		}
		s.cast = append(s.cast, name.Text())
	}
	return s, nil
}

// Physics returns the system whose bodies act.
func (s *System) Physics() *physics.System { return s.physics }

// Began lists the actions that took their first step in this one, by actor. It and
// [System.Finished] are for systems that come later in the same step.
func (s *System) Began() []Action { return s.began }

// Finished lists the actions that ended in this step, by actor.
func (s *System) Finished() []Action { return s.finished }

// Doing returns an entity's action, if one is under way.
func (s *System) Doing(e plugin.Entity) (Action, bool) {
	if i, busy := s.taskOf(e); busy {
		return s.describe(s.tasks[i], 0), true
	}
	return Action{}, false
}

// Busy reports whether a name is that of an actor with an action under way.
func (s *System) Busy(actor string) bool {
	e, err := s.actor(actor)
	_, busy := s.taskOf(e)
	return err == nil && busy
}

// Awaited reports whether an action that was proposed from outside is under way.
func (s *System) Awaited() bool {
	return slices.ContainsFunc(s.tasks, func(t *task) bool { return t.Outside })
}

func compare(a, b plugin.Entity) int {
	return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.ID, b.ID))
}

func (s *System) taskOf(e plugin.Entity) (int, bool) {
	return slices.BinarySearchFunc(s.tasks, e, func(t *task, e plugin.Entity) int { return compare(t.Actor.entity(), e) })
}

func (s *System) describe(t *task, outcome Outcome) Action {
	a := Action{Actor: t.Actor.entity(), Verb: t.verb, Effect: effects[t.Effect], Body: t.Target.entity(), Place: t.Goal, Outcome: outcome}
	if t.Zone >= 0 {
		a.Zone = s.physics.Space().Zones[t.Zone].Label
	}
	return a
}

func (s *System) alive(e plugin.Entity) bool { return s.kinds[e.Kind].Slot(e.ID) >= 0 }

// body returns a living entity as the physics has it.
func (s *System) body(e plugin.Entity) rigid.Body { return s.physics.World().Get(s.physics.ID(e)) }

// begin gives an actor a task that the checker has admitted.
func (s *System) begin(t *task) {
	i, _ := s.taskOf(t.Actor.entity())
	s.tasks = slices.Insert(s.tasks, i, t)
	s.show(t.Actor.entity(), t.Effect+1, 0)
}

func (s *System) show(e plugin.Entity, doing uint8, outcome Outcome) {
	k := s.kinds[e.Kind]
	slot := k.Slot(e.ID)
	k.Column("doing").Bytes()[slot], k.Column("outcome").Bytes()[slot] = doing, uint8(outcome)
}

// CatchUp implements [plugin.Follower].
func (s *System) CatchUp() error {
	s.tasks = slices.DeleteFunc(s.tasks, func(t *task) bool { return !s.alive(t.Actor.entity()) })
	s.drafted = slices.DeleteFunc(s.drafted, func(d drafted) bool { return !s.alive(d.entity) })
	if s.host.Tick() > 0 {
		return nil
	}
	return s.checkCast()
}

// Check implements [plugin.Follower]. Its fields cannot be written.
func (*System) Check(plugin.Entity) error { return nil }

// Step implements [plugin.System].
func (s *System) Step() error {
	for _, e := range s.Actors() {
		if s.body(e).Mode != rigid.Dynamic {
			continue
		}
		if err := s.physics.Drive(e, geom.Vec{}); err != nil {
			return err
		}
	}
	s.began, s.finished = s.began[:0], s.finished[:0]
	var failure error
	s.tasks = slices.DeleteFunc(s.tasks, func(t *task) bool {
		if t.Taken++; t.Taken == 1 {
			s.began = append(s.began, s.describe(t, 0))
		}
		outcome, err := s.advance(t)
		if failure = cmp.Or(failure, err); outcome == 0 && t.Taken >= t.Most {
			outcome = TimedOut
		}
		if outcome != 0 {
			s.finished = append(s.finished, s.describe(t, outcome))
			s.show(t.Actor.entity(), 0, outcome)
		}
		return outcome != 0
	})
	return failure
}
