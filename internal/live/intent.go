package live

import (
	"context"
	"encoding/json"
	"errors"
	"slices"

	"github.com/orrery/orrery/internal/engine"
	"github.com/orrery/orrery/internal/record"
	"github.com/orrery/orrery/internal/world/verb"
	"github.com/orrery/orrery/ir"
)

type proposal struct {
	Kind             string
	Param, Of, Field string
	IDs              []int64
	Value            ir.Value
	Source           string
	// text is the whole of it, which package record reads for the kinds that it shares.
	text json.RawMessage
}

func (p *proposal) UnmarshalJSON(data []byte) error {
	type members proposal
	if json.Unmarshal(data, &struct{ Kind *string }{&p.Kind}) == nil && slices.Contains(sharedKinds, p.Kind) {
		p.text = slices.Clone(data)
		return nil
	}
	return json.Unmarshal(data, (*members)(p))
}

var sharedKinds = []string{"intent", "belief", "body"}

type verdict struct {
	Admitted  bool   `json:"admitted"`
	Reason    string `json:"reason,omitempty"`
	Restarted bool   `json:"restarted,omitempty"`
}

type submitArgs struct {
	onRun
	Proposal proposal
}

func (w *worker) submit(ctx context.Context, args submitArgs) (verdict, error) {
	r, err := w.find(args.Run)
	if err != nil {
		return verdict{}, err
	}
	if text := args.Proposal.text; text != nil {
		intent, v := r.intentOf(text, w.config.Verbs)
		if v.Admitted {
			v, err = w.propose(ctx, r, intent)
		}
		r.noteVerdict(v)
		return v, err
	}
	switch p := args.Proposal; p.Kind {
	case "field":
		return w.propose(ctx, r, record.Intent{Of: p.Of, IDs: p.IDs, Field: p.Field, Value: p.Value})
	case "param":
		return w.setParam(ctx, r, p.Param, p.Value)
	case "rules":
		rules, err := w.compileRules(ctx, r, p.Source)
		if err != nil {
			return verdict{}, err
		}
		return w.propose(ctx, r, record.Intent{Rules: rules})
	}
	return verdict{}, refuse("bad-command", "a proposal's kind is intent, belief, body, param, field or rules, not %.40q", args.Proposal.Kind)
}

// intentOf reads a proposal of a shared kind. If it admits one, the checker has yet to.
func (r *run) intentOf(text json.RawMessage, verbs []verb.Verb) (intent record.Intent, v verdict) {
	var p record.Proposal
	err := p.UnmarshalJSON(text)
	if err == nil {
		intent, err = r.IntentOf(p, verbs)
	}
	if err != nil {
		return intent, verdict{Reason: err.Error()}
	}
	return intent, verdict{Admitted: true}
}

// propose puts an intent to the checker. One that makes the run fail was admitted.
func (w *worker) propose(ctx context.Context, r *run, intent record.Intent) (verdict, error) {
	err := r.move(ctx, func(ctx context.Context) error { return r.Submit(ctx, intent) })
	if refusal, ok := errors.AsType[*engine.Refusal](err); ok {
		return verdict{Reason: refusal.Reason}, nil
	}
	if r.logged = nil; err != nil {
		w.halt(r)
	}
	return verdict{Admitted: true}, nil
}

func (w *worker) setParam(ctx context.Context, r *run, name string, value ir.Value) (verdict, error) {
	params := r.Sim().Model.IR.Params
	i := slices.IndexFunc(params, func(p ir.Param) bool { return p.Name == name })
	if i < 0 {
		return w.propose(ctx, r, record.Intent{Param: name, Value: value}) // which lists the names
	}
	value, err := asParam(params[i], value)
	switch {
	case err != nil:
		return verdict{Reason: err.Error()}, nil
	case value == r.Sim().Param(i):
		return verdict{Admitted: true}, nil
	case !r.restarts(i):
		return w.propose(ctx, r, record.Intent{Param: name, Value: value})
	}
	if err := w.startAgain(ctx, r, changes{Params: map[string]ir.Value{name: value}}); err != nil {
		return verdict{Reason: failureOf(err).Message}, nil
	}
	return verdict{Admitted: true, Restarted: true}, nil
}

// asParam reads a plain value as a param's type. A number that JSON lacks comes as text.
func asParam(p ir.Param, value ir.Value) (ir.Value, error) {
	switch wanted := p.Default.Type(); {
	case value.Type() == ir.TextType && wanted != ir.TextType:
		return p.Parse(value.Text())
	case value.Type() == ir.FloatType && wanted == ir.IntType && value.Float() == float64(int64(value.Float())):
		value = ir.Int(int64(value.Float()))
	}
	return p.Check(value)
}

// compileRules builds source with the fixed params that the run was given.
func (w *worker) compileRules(ctx context.Context, r *run, source string) (*ir.Model, error) {
	old := r.Sim().Model
	name := old.Name
	if len(old.IR.Files) > 0 {
		name = old.IR.Files[0].Name
	}
	model, err := w.config.Loader.Source(ctx, baseName(name, "model.star"), []byte(source))
	if err != nil {
		return nil, err
	}
	fixed := map[string]ir.Value{}
	for _, p := range old.IR.Params {
		kept := slices.ContainsFunc(model.IR.Params, func(q ir.Param) bool { return q.Name == p.Name && q.Fixed })
		if kept && p.Fixed && r.Origin().Model.Given(p.Name) {
			fixed[p.Name] = p.Default
		}
	}
	if model, err = model.With(ctx, fixed); err != nil {
		return nil, err
	}
	return model.IR, nil
}
