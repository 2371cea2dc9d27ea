package explore

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/orrery/orrery/internal/engine"
	"github.com/orrery/orrery/internal/load"
	"github.com/orrery/orrery/internal/plan"
	"github.com/orrery/orrery/internal/record"
	"github.com/orrery/orrery/internal/world/action"
	"github.com/orrery/orrery/ir"
)

// DefaultDepth is for a model whose clock tells states apart, so that they need have no end.
const DefaultDepth = 1000

// mostMoves bounds the moves of one state.
const mostMoves = 100_000

// A Move is an action with its arguments. Nil is to wait: for a tick, or without ticks for an event.
type Move = *record.Intent

// An Outcome is what the search of a model's actions ends at.
type Outcome string

// The outcomes.
const (
	Goal      Outcome = "goal"
	Invariant Outcome = "invariant"
	Fault     Outcome = "fault"
)

// Actions is the search for a model's goal, a broken invariant or a fault, whichever is nearest.
type Actions struct {
	Problem[Move, Outcome]
	// Clocked says that the model can observe the clock or the count of steps.
	Clocked bool
	// Ignored names the fields that do not tell states apart.
	Ignored []string

	heeded *heeded
	kept   map[string][]bool // by kind, and then as a snapshot lists the columns
}

// NewActions returns the search over every action, with every combination of its arguments.
func NewActions(origin record.Origin) (*Actions, error) {
	program := origin.Model.Program
	moves, err := listMoves(program)
	if err != nil {
		return nil, fmt.Errorf("%s %w", origin.Model.Name, err)
	}
	a := &Actions{heeded: heed(program), kept: map[string][]bool{}, Ignored: []string{}}
	a.Clocked = a.heeded.count || len(program.Events) > 0 || a.heeded.time && program.Ticking()
	for _, k := range program.Kinds {
		for _, c := range k.Columns {
			if c.Storage == plan.Resource {
				continue
			}
			a.kept[k.Name] = append(a.kept[k.Name], a.heeded.values[c])
			if name := c.Name; !a.heeded.values[c] {
				if k.Form != plan.World {
					name = k.Name + "." + name
				}
				a.Ignored = append(a.Ignored, name)
			}
		}
	}
	a.Problem = Problem[Move, Outcome]{
		Origin: origin, Play: play, Arrive: arrive, Key: a.key,
		Moves:   func(*load.Run) []Move { return moves },
		Decides: func(Outcome) bool { return true },
	}
	return a, nil
}

func listMoves(p *plan.Program) (moves []Move, err error) {
	if len(p.Actions) == 0 && slices.ContainsFunc(p.Systems, func(s *plan.System) bool { return s.Name == action.Name }) {
		return nil, errors.New("is a world whose actors take verbs, and has no actions of its own: to search it, use load world")
	} else if len(p.Actions) == 0 {
		return nil, errors.New("has no actions, so it has only one way to go: use run, or declare some with action(name, fn)")
	}
	for _, action := range p.Actions {
		some := []Move{{Verb: action.Decl.Name}}
		for _, arg := range action.Decl.Args {
			if len(moves)+len(some)*len(arg.Choices) > mostMoves {
				return nil, fmt.Errorf("has over %d combinations of an action and its arguments: give %s fewer choices", mostMoves, action.Decl.Name)
			}
			var longer []Move
			for _, move := range some {
				for _, choice := range arg.Choices {
					args := map[string]ir.Value{arg.Name: choice}
					maps.Copy(args, move.Args)
					longer = append(longer, &record.Intent{Verb: move.Verb, Args: args})
				}
			}
			some = longer
		}
		moves = append(moves, some...)
	}
	if p.Ticking() || len(p.Events) > 0 {
		moves = append(moves, nil)
	}
	return moves, nil
}

var errIdle = engine.Refuse("there is nothing to wait for")

func play(ctx context.Context, run Driver, move Move) ([]Outcome, error) {
	switch {
	case move != nil:
		return nil, run.Submit(ctx, *move)
	case run.Sim().Stopped() != "":
		return nil, errIdle
	}
	return nil, run.Advance(ctx, engine.Limit{Steps: run.Sim().Steps() + 1, Until: math.Inf(1)})
}

func arrive(run *load.Run, fault *engine.Fault) (notes []Outcome, onward bool) {
	switch {
	case fault != nil && fault.Diagnostic.Code == "broken-invariant":
		return []Outcome{Invariant}, false
	case fault != nil:
		return []Outcome{Fault}, false
	case run.Reached():
		return []Outcome{Goal}, false
	}
	return nil, run.Stopped() == "" || run.Stopped() == engine.StoppedIdle
}

func (a *Actions) key(key []byte, run *load.Run, snap *engine.Snapshot) []byte {
	for i := range snap.Kinds {
		k := &snap.Kinds[i]
		key = appendInts(appendInts(key, k.Count, k.NextID, int64(k.Level), int64(len(k.IDs))), k.IDs...)
		for j, kept := range a.kept[k.Name] {
			if kept {
				key = append(key, k.Columns[j].Data...)
			}
		}
	}
	for _, system := range snap.Systems {
		if !system.IsAverage() {
			key = append(appendInts(key, int64(len(system.Data))), system.Data...)
		}
	}
	params, _ := run.ParamWords()
	for _, rule := range run.Program().Rules {
		every, _ := plan.Eval(rule.Every, params) // the run has bound it, so it is above 0
		key = appendInts(key, snap.Tick%int64(every))
	}
	if a.heeded.count {
		key = appendInts(key, snap.Steps, snap.Acts)
	}
	if a.heeded.time || len(snap.Agenda.Tasks) > 0 {
		key = appendInts(key, snap.Tick, int64(math.Float64bits(snap.Now)))
	}
	if agenda := snap.Agenda; len(agenda.Tasks)+len(agenda.Resources) > 0 {
		if !a.heeded.eventLuck {
			agenda.Tasks = slices.Clone(agenda.Tasks)
			for i := range agenda.Tasks {
				agenda.Tasks[i].Luck, agenda.Tasks[i].Kin = 0, 0
			}
		}
		key = fmt.Append(key, agenda) // floats print with all their digits, and text in quotes
	}
	return key
}
