//go:build !js

package cluster

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"os"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/orrery/orrery/internal/engine"
	"github.com/orrery/orrery/internal/lang"
	"github.com/orrery/orrery/internal/load"
	"github.com/orrery/orrery/internal/sweep"
	"github.com/orrery/orrery/ir"
	"github.com/orrery/orrery/plugin"
)

// A Worker carries out the runs of every sweep at a server.
type Worker struct {
	Registry *plugin.Registry
	// Setting gives the back end and the limits, which a sweep may lower but not
	// raise. Its Threads is how many runs go on at once; zero is one a core.
	Setting load.Setting

	// before lets a test hold a run up.
	before func(ctx context.Context, run int64)
}

// Work serves until ctx ends, when it hands its jobs back and returns the number
// of runs that it made. It fails only if the server shuts it out.
func (w Worker) Work(ctx context.Context, link *Link) (runs int64, err error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(link.life, cancel)()
	host, _ := os.Hostname()
	s := &shift{Worker: w, link: link, clients: map[id]*client{}}
	s.offer = offer{Worker: host + "-" + rand.Text()[:4], Cores: cmp.Or(w.Setting.Threads, runtime.GOMAXPROCS(0))}

	notices := make(chan *nats.Msg, 1024)
	subscription, err := link.conn.ChanSubscribe(noticeSubject, notices)
	if err != nil {
		return 0, link.explain(err)
	}
	defer func() { _ = subscription.Unsubscribe() }()
	_ = link.conn.Publish(helloSubject, nil) // else the next beat serves
	link.note(fmt.Sprintf("worker %s is ready at %s with %s", s.offer.Worker, link.Address, inCores(s.offer.Cores)))

	for range s.offer.Cores {
		s.busy.Go(func() { s.core(ctx) })
	}
	for ctx.Err() == nil {
		select {
		case <-ctx.Done():
		case message := <-notices:
			s.hear(ctx, message.Data)
		case <-time.After(silence):
		}
		s.forgetDead()
	}
	s.busy.Wait()
	return s.runs.Load(), context.Cause(link.life)
}

// A shift is one call of Work.
type shift struct {
	Worker
	link  *Link
	offer offer
	busy  sync.WaitGroup
	runs  atomic.Int64

	mutex   sync.Mutex // guards clients, and the heard, opened and refusal of each
	clients map[id]*client
}

// A client is a sweep, as a worker knows it.
type client struct {
	notice
	ctx     context.Context // ends with the sweep
	end     context.CancelFunc
	heard   time.Time
	opened  bool
	refusal string

	// These are fixed once it is opened.
	plan    *sweep.Plan
	setting load.Setting
	jobs    jetstream.Consumer
}

func (s *shift) hear(ctx context.Context, data []byte) {
	var n notice
	_ = json.Unmarshal(data, &n) // another version may differ in the rest
	if n.ID == "" {
		return
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	c := s.clients[n.ID]
	switch {
	case n.Ended && c != nil:
		s.link.note(fmt.Sprintf("sweep %s has ended", n.ID))
		s.drop(c)
	case n.Ended:
	case c == nil:
		c = &client{notice: n, heard: time.Now()}
		c.ctx, c.end = context.WithCancel(ctx)
		s.clients[n.ID] = c
		s.busy.Go(func() { s.admit(c) })
	default:
		c.heard = time.Now()
		s.answer(c)
	}
}

// drop and answer need the mutex held.
func (s *shift) drop(c *client) {
	c.end()
	if s.clients[c.ID] == c {
		delete(s.clients, c.ID)
	}
}

func (s *shift) answer(c *client) {
	o := s.offer
	if o.Refusal = c.refusal; c.opened || c.refusal != "" {
		_ = s.link.conn.Publish(c.ID.offers(), encode(o)) // the next notice asks again
	}
}

func (s *shift) forgetDead() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for _, c := range s.clients {
		if time.Since(c.heard) > lease {
			s.drop(c)
		}
	}
}

// admit opens a sweep or refuses it, before any of its jobs is taken.
func (s *shift) admit(c *client) {
	refusal, err := s.open(c)
	s.mutex.Lock()
	defer s.mutex.Unlock()
	switch {
	case c.ctx.Err() != nil:
		return
	case err != nil:
		if !gone(err) {
			s.link.note(fmt.Sprintf("cannot fetch sweep %s: %v", c.ID, err))
		}
		s.drop(c) // its next notice brings another try
		return
	case refusal != nil:
		c.refusal = refusal.Error()
		s.link.note(fmt.Sprintf("cannot serve sweep %s: %s", c.ID, c.refusal))
	default:
		c.opened = true
		s.link.note(fmt.Sprintf("serving sweep %s, of %d runs", c.ID, c.plan.Len()))
	}
	s.answer(c)
}

func (s *shift) open(c *client) (refusal, err error) {
	if c.Version != version || c.AckWait <= 0 {
		return fmt.Errorf("the sweep speaks version %d and the worker version %d: use one release of Orrery for both", c.Version, version), nil
	}
	packed, err := s.link.get(c.ctx, c.ID, planObject)
	if err != nil {
		return nil, err
	}
	if c.plan, c.setting, refusal = sweep.Unpack(c.ctx, packed, load.Loader{Registry: s.Registry, Compile: s.compiler(c)}); refusal != nil {
		return refusal, nil
	}
	c.setting.Threads, c.setting.Reference = 1, s.Setting.Reference
	c.setting.MaxMemory = lower(c.setting.MaxMemory, s.Setting.MaxMemory, engine.DefaultMemory)
	c.setting.MaxWork = lower(c.setting.MaxWork, s.Setting.MaxWork, engine.DefaultWork)
	return nil, s.link.retry(c.ctx, requestTime, func(ctx context.Context) (err error) {
		c.jobs, err = s.link.js.Consumer(ctx, c.ID.store(), jobConsumer)
		return err
	})
}

// compiler leaves the compiling to a sweep. One that does not answer is dropped
// until it is heard again, so that its silence is never taken for a run's failure.
func (s *shift) compiler(c *client) load.Compiler {
	return func(ctx context.Context, _ string, _ []byte, options lang.Options) (*ir.Model, ir.Diagnostics, error) {
		b, err := askBuild(ctx, s.link, c.ID, options.Params)
		if err != nil {
			s.mutex.Lock()
			defer s.mutex.Unlock()
			s.drop(c)
			return nil, nil, err
		}
		return b.open()
	}
}

// lower returns the lower of two limits, of which zero stands for the usual one.
func lower(a, b, usual int64) int64 {
	if least := min(cmp.Or(a, usual), cmp.Or(b, usual)); least != usual {
		return least
	}
	return 0
}

// serving lists the sweeps that are open and not away, in a steady order.
func (s *shift) serving() (clients []*client) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for _, c := range s.clients {
		if c.opened && time.Since(c.heard) < silence {
			clients = append(clients, c)
		}
	}
	slices.SortFunc(clients, func(a, b *client) int { return cmp.Compare(a.ID, b.ID) })
	return clients
}
