//go:build !js

package cluster

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/orrery/orrery/internal/sweep"
)

// core takes a job from each sweep in turn. It asks only when it is free, and
// leaves no request waiting, so that every delivery is a real try.
func (s *shift) core(ctx context.Context) {
	const shortest, longest = 2 * time.Millisecond, 100 * time.Millisecond
	for rest := shortest; ctx.Err() == nil; {
		worked := false
		for _, c := range s.serving() {
			if message := take(c); message != nil {
				s.carryOut(c, message)
				worked, rest = true, shortest
			}
		}
		if !worked {
			pause(ctx, rest)
			rest = min(2*rest, longest)
		}
	}
}

// take returns a job if one waits. A failure is as good as none: the link mends
// itself, and the sweep mends its queue.
func take(c *client) jetstream.Msg {
	if c.ctx.Err() != nil {
		return nil
	}
	batch, err := c.jobs.FetchNoWait(1)
	if err != nil {
		return nil
	}
	return <-batch.Messages()
}

// carryOut acknowledges a job only once its result is stored.
func (s *shift) carryOut(c *client, message jetstream.Msg) {
	var j job
	facts, err := message.Metadata()
	if err != nil || json.Unmarshal(message.Data(), &j) != nil || j.First < 0 || j.Count > c.plan.Len()-j.First {
		_ = message.Ack() // it is no job of this sweep
		return
	}
	// When the worker is stopped, there is a moment left to hand the job back.
	lasting, cancel := context.WithCancel(context.WithoutCancel(c.ctx))
	defer cancel()
	defer context.AfterFunc(c.ctx, func() { time.AfterFunc(time.Second, cancel) })()
	go func() {
		for pause(lasting, c.AckWait/4); lasting.Err() == nil; pause(lasting, c.AckWait/4) {
			_ = message.InProgress() // three more come before the wait is over
		}
	}()

	r := result{Job: j.Number, Exhausted: facts.NumDelivered > c.Deliveries}
	if !r.Exhausted {
		r.Rows, r.Took = s.rows(c, j)
	}
	if err := s.report(lasting, c.ID, r); err == nil {
		s.runs.Add(int64(len(r.Rows)))
		_ = s.link.retry(lasting, requestTime, message.DoubleAck) // at worst the job is done twice
	} else if c.ctx.Err() == nil && !gone(err) {
		s.link.note(fmt.Sprintf("cannot send a result of sweep %s: %v", c.ID, err))
	}
}

// rows makes as many of a job's runs as fit in one result.
func (s *shift) rows(c *client, j job) (rows []json.RawMessage, took time.Duration) {
	runner, began, size := sweep.NewRunner(c.plan, c.setting), time.Now(), 0
	for run := j.First; run < j.First+j.Count && took < 4*jobTime && size < 4*jobBytes; run++ {
		if s.before != nil {
			s.before(c.ctx, run)
		}
		row := runner.Run(c.ctx, run)
		if c.ctx.Err() != nil {
			break // the row may tell of the interruption
		}
		data := encode(row)
		rows, size, took = append(rows, data), size+len(data), time.Since(began)
	}
	return rows, took
}

func (s *shift) report(ctx context.Context, to id, r result) error {
	data := encode(r)
	if len(data) > s.link.room() {
		name := rand.Text()
		if err := s.link.put(ctx, to, name, data); err != nil {
			return err
		}
		data = encode(result{Job: r.Job, Object: name})
	}
	return s.link.send(ctx, to, to.results(), data)
}
