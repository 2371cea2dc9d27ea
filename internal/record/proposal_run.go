package record

import (
	"context"
	"encoding/json"
	"slices"
	"strconv"

	"github.com/orrery/orrery/internal/engine"
	"github.com/orrery/orrery/internal/plan"
	"github.com/orrery/orrery/internal/world/action"
	"github.com/orrery/orrery/internal/world/verb"
)

// Propose is [Run.IntentOf], and then [Run.Submit].
func (r *Run) Propose(ctx context.Context, p Proposal, verbs []verb.Verb) error {
	in, err := r.IntentOf(p, verbs)
	if err != nil {
		return err
	}
	return r.Submit(ctx, in)
}

// IntentOf turns a proposal into the intent that a log keeps, or returns an [*engine.Refusal]. An
// actor's intent carries its whole verb, from those on offer; nil offers the built-in ones.
// It does not look at the tick.
func (r *Run) IntentOf(p Proposal, verbs []verb.Verb) (Intent, error) {
	if err := r.checkFrame(p.FrameHash); err != nil || !r.forActor(p) {
		return p.Intent, err
	}
	if r.Actions() == nil {
		return Intent{}, engine.Refuse("unknown actor %.64q: the model has no actors: give its physics some, as in actors = [\"people\"]", p.Actor)
	}
	if verbs == nil {
		verbs = verb.Builtins()
	}
	v, err := verb.Find(verbs, p.Intent.Verb)
	if err != nil {
		return Intent{}, engine.Refuse("%v", err)
	} else if len(p.Intent.Args) > 0 {
		return Intent{}, engine.Refuse("%s takes a target, and no args", v.Name)
	}
	request, err := json.Marshal(action.Request{Verb: v, Actor: p.Actor, Target: p.Target})
	if err != nil {
		return Intent{}, engine.Refuse("a target's x and z must be finite")
	}
	return Intent{System: action.Name, Request: request}, nil
}

// Actions returns the system of the run's actors, or nil. Like [Run.Sim], it is good until the run next changes.
func (r *Run) Actions() *action.System {
	if !hasActors(r.now.Sim) {
		return nil
	}
	actions, _ := r.now.System(action.Name).(*action.System)
	return actions
}

func hasActors(sim *engine.Sim) bool {
	return slices.ContainsFunc(sim.Program().Systems, func(s *plan.System) bool { return s.Name == action.Name })
}

// forActor tells a proposal of a verb from one of the model's own actions, which has no actor or target.
func (r *Run) forActor(p Proposal) bool {
	own := func(a *plan.Action) bool { return a.Decl.Name == p.Intent.Verb }
	return p.Intent.Verb != "" && (p.Actor != "" || p.Target != verb.Target{} ||
		hasActors(r.now.Sim) && !slices.ContainsFunc(r.now.Program().Actions, own))
}

// Waits reports whether a proposal has no tick, and an actor that is busy.
func (r *Run) Waits(p Proposal) bool {
	actions := r.Actions()
	return p.Tick == Untimed && actions != nil && r.forActor(p) && actions.Busy(p.Actor)
}

const (
	// frameWindow is the most steps by which a proposal's frame may be old.
	frameWindow = 64
	// mostFrames bounds the window, to which every intent adds.
	mostFrames = 1024
)

// A seen frame is a state that a host may have seen. Frames are no part of the state.
type seenFrame struct {
	step int64
	hash uint64
}

// noteFrame adds the present to the recent frames. Only a run with actors keeps any.
func (r *Run) noteFrame() {
	if !hasActors(r.now.Sim) || !r.now.Whole() {
		return
	}
	step := r.now.Steps()
	for len(r.frames) >= mostFrames || len(r.frames) > 0 && r.frames[0].step < step-frameWindow {
		r.frames = r.frames[1:]
	}
	r.frames = append(r.frames, seenFrame{step, r.now.Hash()})
}

func (r *Run) checkFrame(text string) error {
	if text == "" {
		return nil
	}
	hash, err := strconv.ParseUint(text, 16, 64)
	if err != nil {
		return engine.Refuse("frameHash must be a frame's hash, in hexadecimal, not %.40q", text)
	}
	if slices.ContainsFunc(r.frames, func(f seenFrame) bool { return f.hash == hash }) || r.now.Whole() && hash == r.now.Hash() {
		return nil
	}
	if !hasActors(r.now.Sim) {
		return engine.Refuse("old frame: %s is not the present frame", text)
	}
	return engine.Refuse("old frame: %s is none of the frames of the last %d steps", text, frameWindow)
}
