package live

import (
	"context"
	"encoding/json"
)

func builtInOps() map[string]Op {
	return map[string]Op{
		"library":   Stateless(library),
		"thumbnail": Stateless(thumbnail),
		"source":    Stateless(builtInSource),
		"check":     check,
		"reference": Stateless(reference),
		"templates": Stateless(listTemplates),
		"write":     Stateless(write),

		"nodes":      Stateless(readNodes),
		"nodes.edit": Stateless(editNodes),
		"nodes.add":  Stateless(addFunction),

		"hello":      ordered((*worker).hello),
		"open":       ordered((*worker).open),
		"close":      ordered((*worker).close),
		"restart":    ordered((*worker).restart),
		"fork":       ordered((*worker).fork),
		"play":       ordered((*worker).play),
		"pause":      ordered((*worker).pause),
		"step":       ordered((*worker).step),
		"seek":       ordered((*worker).seek),
		"submit":     ordered((*worker).submit),
		"paint":      ordered((*worker).paint),
		"pick":       ordered((*worker).pick),
		"follow":     ordered((*worker).follow),
		"scenery":    ordered((*worker).scenery),
		"view":       ordered((*worker).view),
		"difference": ordered((*worker).difference),
		"download":   ordered((*worker).download),
		"content":    ordered((*worker).content),
		"verify":     ordered((*worker).verify),

		"experiment":          ordered((*worker).startExperiment),
		"experiment.stop":     typed(stopExperiment),
		"experiment.read":     Stateless(readExperiment),
		"experiment.download": Stateless(downloadExperiment),

		"drawn": drawn,
	}
}

// An Op starts a command without blocking, and sees that reply is called once.
type Op func(s *Session, args json.RawMessage, reply func(result any, err error))

// nothing is the arguments or the result of a command that has none.
type nothing struct{}

// mostAside is how many stateless commands may be under way at once.
const mostAside = 256

// Stateless makes an op of a function that touches no run. Each call has its own
// goroutine, so it never waits behind stepping.
func Stateless[A, R any](do func(ctx context.Context, s *Session, args A) (R, error)) Op {
	return typed(func(s *Session, args A, reply func(any, error)) {
		if s.aside.Add(1) > mostAside {
			s.aside.Add(-1)
			reply(nil, errBusy)
			return
		}
		s.setAside(func(ctx context.Context) (any, error) {
			defer s.aside.Add(-1)
			return do(ctx, s, args)
		}, reply)
	})
}

// An errand is the rest of a command, which needs the runs no longer.
type errand func(context.Context) (any, error)

func (s *Session) setAside(do errand, reply func(any, error)) {
	ctx := s.ctx
	if c := s.client.Load(); c != nil {
		ctx = c.ctx
	}
	go func() { reply(safely(func() (any, error) { return do(bounded(ctx)) })) }()
}

var errBusy = refuse("busy", "too many commands are waiting: wait for some replies")

// ordered makes an op of a function that the worker calls in its turn. If the
// result is an [errand], the reply is the result of that.
func ordered[A, R any](do func(w *worker, ctx context.Context, args A) (R, error)) Op {
	return typed(func(s *Session, args A, reply func(any, error)) {
		j := &job{do: func(ctx context.Context, w *worker) {
			result, err := safely(func() (any, error) { return do(w, ctx, args) })
			w.announce()
			if rest, ok := result.(errand); ok && err == nil {
				s.setAside(rest, reply)
			} else {
				reply(result, err)
			}
		}}
		if planned, ok := any(args).(interface{ plan(*job) }); ok {
			planned.plan(j)
		}
		if s.queue.full() {
			reply(nil, errBusy)
		} else {
			s.queue.push(j)
		}
	})
}

func typed[A any](start func(s *Session, args A, reply func(any, error))) Op {
	return func(s *Session, raw json.RawMessage, reply func(any, error)) {
		var args A
		if len(raw) > 0 {
			if err := attempt(func() error { return json.Unmarshal(raw, &args) }); err != nil {
				reply(nil, refuse("bad-command", "the args cannot be read: %v", err))
				return
			}
		}
		start(s, args, reply)
	}
}

func drawn(s *Session, _ json.RawMessage, reply func(any, error)) {
	if c := s.client.Load(); c != nil {
		c.drawing.Store(false)
		signal(s.queue.wake)
	}
	reply(nothing{}, nil)
}

type writeArgs struct{ Source, Revision string }

func write(_ context.Context, s *Session, args writeArgs) (map[string]string, error) {
	if s.config.File == nil {
		return nil, refuse("no-file", "the engine follows no file, so it writes none")
	}
	written, err := s.config.File.Write(args.Source, args.Revision)
	return map[string]string{"revision": written.Revision}, err
}
