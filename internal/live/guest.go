package live

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
)

const (
	mostGuests = 32
	// mostInbox is how many of a guest's proposals may wait for the checker.
	mostInbox = 64
	// mostUnread is how many bytes, beside scenery, a guest may leave unread before it is sent away.
	mostUnread = 2 * mostFrameBytes
)

var errOver = errors.New("the world has ended")

// A Guest is one client of a [Host].
type Guest struct {
	*client
	host  *Host
	plain bool
	inbox chan waiting
	// left is closed by the first Leave.
	left  chan struct{}
	leave sync.Once
}

// A waiting proposal has not been checked yet.
type waiting struct {
	text  json.RawMessage
	reply func(any, error)
}

// Join adds a guest, whose frames are text with no drawings if it is plain. send is as
// for [Session.Attach]. The guest must leave.
func (h *Host) Join(plain bool, send func(message []byte, binary bool)) (*Guest, error) {
	h.present()
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.over {
		return nil, errOver
	} else if len(h.guests) >= mostGuests {
		return nil, fmt.Errorf("%d clients are connected, which is the limit: close one", mostGuests)
	}
	g := &Guest{client: newClient(context.Background(), send), host: h, plain: plain, inbox: make(chan waiting, mostInbox), left: make(chan struct{})}
	g.patience = mostUnread + len(h.greeting)
	for _, s := range h.sceneries {
		g.patience += len(s)
	}
	g.emit("hello", h.greeting)
	h.guests = append(h.guests, g)
	return g, nil
}

// Leave says that a guest's connection has closed. It may be called again.
func (g *Guest) Leave() {
	g.end()
	g.leave.Do(func() { close(g.left) })
}

// Done is closed once the guest has left or been sent away.
func (g *Guest) Done() <-chan struct{} { return g.ctx.Done() }

// Handle takes a command, and returns without waiting for a step.
func (g *Guest) Handle(text []byte) {
	c, err := commandOf(text)
	reply := func(result any, err error) { g.reply(c.ID, result, err) }
	if err != nil {
		reply(nil, err)
		return
	}
	typed(func(_ *Session, args guestArgs, reply func(any, error)) { g.do(c.Op, args, reply) })(nil, c.Args, reply)
}

type guestArgs struct {
	Run      *int
	Scenery  string
	Proposal proposal
}

func (g *Guest) do(op string, args guestArgs, reply func(any, error)) {
	switch {
	case args.Run != nil && *args.Run != hostedRun:
		reply(nil, refuse("unknown-run", "there is no run %d: a host has only run %d", *args.Run, hostedRun))
	case op == "hello":
		reply(g.host.greeting, nil)
	case op == "drawn":
		g.drawing.Store(false)
		reply(nothing{}, nil)
	case op == "scenery" && g.host.sceneries[args.Scenery] == nil:
		reply(nil, unknownScenery(args.Scenery))
	case op == "scenery":
		reply(g.host.sceneries[args.Scenery], nil)
	case op == "submit" && args.Proposal.text == nil:
		reply(verdict{Reason: fmt.Sprintf("a host takes proposals whose kind is intent, belief or body, not %.40q", args.Proposal.Kind)}, nil)
	case op == "submit":
		if err := g.enqueue(waiting{args.Proposal.text, reply}); err != nil {
			reply(verdict{Reason: err.Error()}, nil)
		}
	default:
		reply(nil, refuse("not-allowed", "a host takes only the ops hello, submit, scenery and drawn, not %.60q", op))
	}
}

func (g *Guest) enqueue(p waiting) error {
	g.host.mu.Lock()
	defer g.host.mu.Unlock()
	if g.host.over {
		return errOver
	}
	select {
	case g.inbox <- p:
		return nil
	default:
		return fmt.Errorf("too many proposals: %d of yours are waiting, so wait for their replies", mostInbox)
	}
}
