//go:build !js

package cluster

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"

	"github.com/nats-io/nats.go"

	"github.com/orrery/orrery/internal/lang"
	"github.com/orrery/orrery/internal/lang/sandbox"
	"github.com/orrery/orrery/internal/load"
	"github.com/orrery/orrery/ir"
)

// A build is a model's source, compiled for some values of its fixed params.
// Workers never run source: they ask the sweep for each build that they need.
type build struct {
	IR          []byte         `json:"ir,omitempty"`
	Diagnostics ir.Diagnostics `json:"diagnostics,omitempty"`
	Error       string         `json:"error,omitempty"`
	// Object names the whole build in the object store, if it is too big to send.
	Object string `json:"object,omitempty"`
}

// offerBuilds compiles a sweep's model for whoever asks, until ctx ends.
func offerBuilds(ctx context.Context, link *Link, sweep id, model *load.Model) error {
	const mostKept = 64
	kept := map[string][]byte{} // the client calls the handler from one goroutine
	subscription, err := link.conn.Subscribe(sweep.builds(), func(request *nats.Msg) {
		var params map[string]string
		if json.Unmarshal(request.Data, &params) != nil {
			return
		}
		reply := kept[string(request.Data)]
		if reply == nil {
			reply = encode(newBuild(sandbox.Compile(ctx, model.Name, model.Source, lang.Options{Params: params})))
			if len(reply) > link.room() {
				name := rand.Text()
				if link.put(ctx, sweep, name, reply) != nil {
					return // the worker asks again
				}
				reply = encode(build{Object: name})
			}
			if len(kept) == mostKept {
				clear(kept)
			}
			kept[string(request.Data)] = reply
		}
		if ctx.Err() == nil {
			_ = request.Respond(reply)
		}
	})
	if err != nil {
		return link.explain(err)
	}
	context.AfterFunc(ctx, func() { _ = subscription.Unsubscribe() })
	return nil
}

func newBuild(model *ir.Model, diagnostics ir.Diagnostics, err error) build {
	b := build{Diagnostics: diagnostics}
	if err == nil && model != nil {
		b.IR, err = ir.Encode(model)
	}
	if err != nil {
		b.Error = err.Error()
	}
	return b
}

// askBuild fails only if the sweep does not answer.
func askBuild(ctx context.Context, link *Link, sweep id, params map[string]string) (b build, err error) {
	err = link.retry(ctx, patience/2, func(ctx context.Context) error {
		reply, err := link.conn.RequestWithContext(ctx, sweep.builds(), encode(params))
		if err != nil {
			return err
		}
		return json.Unmarshal(reply.Data, &b)
	})
	if err != nil || b.Object == "" {
		return b, err
	}
	whole, err := link.get(ctx, sweep, b.Object)
	if err == nil {
		err = json.Unmarshal(whole, &b)
	}
	return b, err
}

// open returns what the sweep's compiler did.
func (b build) open() (model *ir.Model, diagnostics ir.Diagnostics, err error) {
	if b.Error != "" {
		return nil, nil, errors.New(b.Error)
	}
	if b.IR != nil {
		model, err = ir.Decode(b.IR)
	}
	return model, b.Diagnostics, err
}
