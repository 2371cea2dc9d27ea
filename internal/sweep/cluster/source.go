//go:build !js

package cluster

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/orrery/orrery/internal/load"
	"github.com/orrery/orrery/internal/sweep"
)

// Options say when a job is taken from a worker. Zero is each one's default.
type Options struct {
	// AckWait is how long a worker may be silent: 30 s. One that lives marks its
	// progress, so a run may take any time.
	AckWait time.Duration
	// Deliveries is how many workers may be lost to one job, before its runs
	// become rows with an error: 3.
	Deliveries uint64
}

// Source returns a plan's rows as the workers at a server make them. It waits for
// workers and for a server that is away, and leaves nothing there when it returns.
func Source(link *Link, plan *sweep.Plan, setting load.Setting, options Options) sweep.Source {
	options.AckWait, options.Deliveries = cmp.Or(options.AckWait, 30*time.Second), cmp.Or(options.Deliveries, 3)
	return func(ctx context.Context, from int64, yield func(sweep.Row) error) error {
		d := &dispatcher{
			Options: options, link: link, plan: plan, yield: yield,
			window: newWindow(from, plan.Len()), roster: newRoster(link),
		}
		if d.window.done() {
			return nil
		}
		packed, err := sweep.Pack(plan, setting)
		if err != nil {
			return err
		}
		removeDead(ctx, link, lease)
		for {
			if err := d.dispatch(ctx, packed); !gone(err) {
				return err
			}
			link.note("the server has lost this sweep's jobs; sending them again")
			d.window.forget()
		}
	}
}

// A dispatcher is the sweep's side of the work.
type dispatcher struct {
	Options
	link   *Link
	plan   *sweep.Plan
	yield  func(sweep.Row) error
	window *window
	roster *roster
}

// dispatch goes on with the sweep through a new queue.
func (d *dispatcher) dispatch(ctx context.Context, packed []byte) error {
	q, err := openQueue(ctx, d.link, packed, d.AckWait)
	if err != nil {
		return err
	}
	defer func() {
		if remove(ctx, d.link, q.id) != nil {
			d.link.note("could not remove the stream " + q.id.store() + " from the server; a later sweep will")
		}
	}()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	if err := offerBuilds(ctx, d.link, q.id, d.plan.Model); err != nil {
		return err
	}
	stop, err := d.roster.announce(ctx, notice{Version: version, ID: q.id, AckWait: d.AckWait, Deliveries: d.Deliveries})
	if err != nil {
		return err
	}
	defer stop()

	for audited := time.Now(); !d.window.done(); {
		if time.Since(audited) > beat {
			// A job leaves the stream only after its result is in, and that only after
			// we have it. So jobs are missing from an empty one only if a disk lost them.
			if empty, err := q.audit(ctx); err != nil {
				return err
			} else if audited = time.Now(); empty {
				d.window.forget()
			}
		}
		if err := cmp.Or(ctx.Err(), d.advance(ctx, q)); err != nil {
			return err
		}
		err := q.pull(ctx, func(r result) error {
			d.window.accept(r)
			return d.advance(ctx, q)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// advance queues the jobs that there is room for, and yields the rows that are due.
func (d *dispatcher) advance(ctx context.Context, q *queue) error {
	for _, j := range d.window.fill(d.roster.cores()) {
		if err := q.push(ctx, j); err != nil {
			return err
		}
	}
	for s := d.window.next(); s != nil; s = d.window.next() {
		for i := range s.count {
			row, err := d.row(s, i)
			if err == nil {
				err = d.yield(row)
			}
			if err != nil {
				return err
			}
		}
	}
	return ctx.Err()
}

func (d *dispatcher) row(s *span, i int64) (row sweep.Row, err error) {
	run := s.first + i
	if s.rows == nil {
		reason := fmt.Sprintf("given up after %d deliveries: each worker that took this run's job was lost", d.Deliveries)
		return sweep.Row{Job: d.plan.At(run), Error: reason}, nil
	}
	if err := json.Unmarshal(s.rows[i], &row); err != nil {
		return row, fmt.Errorf("a worker sent a row for run %d that cannot be read: %w", run, err)
	}
	if row.Run != run {
		return row, fmt.Errorf("a worker sent run %d in place of run %d", row.Run, run)
	}
	return row, nil
}
