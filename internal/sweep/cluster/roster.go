//go:build !js

package cluster

import (
	"context"
	"encoding/json"
	"fmt"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
)

// A roster announces a sweep, and knows which workers have answered.
type roster struct {
	link *Link

	mutex   sync.Mutex
	workers map[string]heard
	refused map[string]bool
}

type heard struct {
	cores int
	at    time.Time
}

func newRoster(link *Link) *roster {
	return &roster{link: link, workers: map[string]heard{}, refused: map[string]bool{}}
}

// announce repeats a notice until stop is called.
func (r *roster) announce(ctx context.Context, n notice) (stop func(), err error) {
	conn := r.link.conn
	offers, err := conn.Subscribe(n.ID.offers(), r.hear)
	if err != nil {
		return nil, r.link.explain(err)
	}
	hellos := make(chan *nats.Msg, 1)
	greetings, err := conn.ChanSubscribe(helloSubject, hellos)
	if err != nil {
		_ = offers.Unsubscribe()
		return nil, r.link.explain(err)
	}
	ctx, cancel := context.WithCancel(ctx)
	var beating sync.WaitGroup
	beating.Go(func() {
		for lonely := 0; ctx.Err() == nil; {
			_ = conn.Publish(noticeSubject, encode(n)) // the next beat tries again
			select {
			case <-ctx.Done():
			case <-hellos:
			case <-time.After(beat):
				if r.cores() > 0 || !conn.IsConnected() {
					lonely = 0
				} else if lonely++; lonely == 1 {
					r.link.note("waiting for a worker at " + r.link.Address + ": start one with `orrery worker`")
				}
			}
		}
	})
	return func() {
		cancel()
		beating.Wait()
		_, _ = offers.Unsubscribe(), greetings.Unsubscribe()
	}, nil
}

func (r *roster) hear(message *nats.Msg) {
	var o offer
	if json.Unmarshal(message.Data, &o) != nil {
		return
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if o.Refusal == "" {
		if _, known := r.workers[o.Worker]; !known {
			r.link.note(fmt.Sprintf("worker %s joins with %s", o.Worker, inCores(o.Cores)))
		}
		r.workers[o.Worker] = heard{o.Cores, time.Now()}
	} else if !r.refused[o.Worker] {
		r.refused[o.Worker] = true
		r.link.note(fmt.Sprintf("worker %s is refused: %s", o.Worker, o.Refusal))
	}
}

// cores counts those of the workers that are not away.
func (r *roster) cores() (total int) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	for name, w := range r.workers {
		if time.Since(w.at) > silence {
			delete(r.workers, name)
		} else {
			total += w.cores
		}
	}
	return total
}

func inCores(n int) string {
	if n == 1 {
		return "1 core"
	}
	return fmt.Sprintf("%d cores", n)
}
