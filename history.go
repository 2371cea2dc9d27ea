package orrery

import (
	"context"
	"errors"
	"io"

	"github.com/orrery/orrery/internal/record"
)

// Seek goes to the end of a step, back or forward, even after a fault. From there
// the run meets its old intents again, until a new one replaces those to come.
func (s *Sim) Seek(ctx context.Context, step int64) error { return s.run.Seek(ctx, step) }

// Fork returns a second run with the same past and present. Close it too.
func (s *Sim) Fork() (*Sim, error) {
	fork, err := s.run.Fork()
	if err != nil {
		return nil, err
	}
	return &Sim{fork}, nil
}

// Save writes the present state with its model, inputs and seed, for [Restore] or
// orrery run --from.
func (s *Sim) Save(w io.Writer) error { return record.WriteSave(w, s.run.Sim()) }

// WriteLog writes the run so far, for orrery replay. It takes as long as the
// steps did, since the hashes come from running them again.
func (s *Sim) WriteLog(ctx context.Context, w io.Writer) error { return record.WriteLog(ctx, w, s.run) }

// WriteBundle is [Sim.WriteLog] with a save inside: of the last step before a
// fault, or else of the present.
func (s *Sim) WriteBundle(ctx context.Context, w io.Writer) error {
	return record.WriteBundle(ctx, w, s.run, nil)
}

// Restore goes on from a save. That holds its own seed, params and inputs, so
// options must give none. A model that needs plugins needs [WithPlugins] again.
func Restore(ctx context.Context, save io.Reader, options Options, with ...Option) (*Sim, error) {
	l := loader(with)
	if options.Seed != 0 || len(options.Params)+len(options.Inputs)+len(l.Params) > 0 {
		return nil, errors.New("a save holds its own seed, params and inputs: restore it, and then call SetParam")
	}
	origin, err := record.ReadSave(ctx, save, l)
	if err != nil {
		return nil, err
	}
	return options.start(ctx, origin)
}
