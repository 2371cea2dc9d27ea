package live

import (
	"context"
	"encoding/json"
	"sync"
	"sync/atomic"
)

// mostBacklog is how many bytes may wait for a client that asks and does not read.
// Past it, what it is sent is dropped.
const mostBacklog = 256 << 20

// A client is a queue of messages that its own goroutine sends. A nil client drops them.
type client struct {
	ctx context.Context
	end context.CancelFunc
	// drawing says that a frame is in flight.
	drawing atomic.Bool
	// patience, if not 0, is the backlog in bytes at which the client is ended.
	patience int

	mu      sync.Mutex
	backlog []message
	bytes   int
	wake    chan struct{}
}

type message struct {
	data   []byte
	binary bool
	// last has no data, and ends the client.
	last bool
}

func newClient(ctx context.Context, send func([]byte, bool)) *client {
	c := &client{wake: make(chan struct{}, 1)}
	c.ctx, c.end = context.WithCancel(ctx)
	go func() {
		for c.ctx.Err() == nil {
			if m, ok := c.next(); m.last {
				c.end()
			} else if ok {
				send(m.data, m.binary)
				continue
			}
			select {
			case <-c.wake:
			case <-c.ctx.Done():
			}
		}
	}()
	return c
}

func (c *client) next() (message, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.backlog) == 0 {
		return message{}, false
	}
	m := c.backlog[0]
	c.backlog[0], c.backlog, c.bytes = message{}, c.backlog[1:], c.bytes-len(m.data)
	return m, true
}

func (c *client) post(data []byte, binary bool) { c.push(message{data: data, binary: binary}) }

// finish ends the client once it has been sent all that waits.
func (c *client) finish() { c.push(message{last: true}) }

func (c *client) push(m message) {
	if c == nil || c.ctx.Err() != nil {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.patience > 0 && c.bytes > c.patience {
		c.end()
	} else if c.bytes < mostBacklog {
		c.backlog, c.bytes = append(c.backlog, m), c.bytes+len(m.data)
		signal(c.wake)
	}
}

func (c *client) reply(id json.RawMessage, result any, err error) {
	var data []byte
	if err == nil {
		data, err = json.Marshal(map[string]any{"id": id, "result": result})
	}
	if err != nil {
		data, _ = json.Marshal(map[string]any{"id": id, "error": failureOf(err)}) // all of it is text and integers
	}
	c.post(data, false)
}

func (c *client) emit(event string, data any) {
	if encoded, err := json.Marshal(map[string]any{"event": event, "data": data}); err == nil {
		c.post(encoded, false)
	}
}

func signal(wake chan struct{}) {
	select {
	case wake <- struct{}{}:
	default:
	}
}
