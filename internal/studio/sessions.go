package studio

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"time"

	"github.com/coder/websocket"

	"github.com/orrery/orrery/internal/live"
)

const longestID = 128

// limits bound what clients can make a server hold.
type limits struct {
	sessions int
	// linger is how long a session waits for its client to come back.
	linger time.Duration
	// stall is how long a client may take to read one message.
	stall time.Duration
	// message is the size of the largest command, in bytes.
	message int64
}

// The message has room for a file of 256 MiB in base64.
var usualLimits = limits{sessions: 32, linger: 10 * time.Minute, stall: time.Minute, message: 342 << 20}

// Sessions is the WebSocket of the command protocol. A connection that names a
// session, as ?session=ID, finds its runs again; one that does not has them until it ends.
type Sessions struct {
	start  func(context.Context) *live.Session
	limits limits
	ended  sync.WaitGroup

	mu     sync.Mutex
	open   map[string]*session
	closed bool
}

// A session is a [live.Session] with what keeps it alive. [Sessions.mu] guards the last three.
type session struct {
	*live.Session
	id  string
	ctx context.Context
	end context.CancelFunc
	// turn orders a takeover with the commands of the client that it replaces.
	turn    sync.Mutex
	current *websocket.Conn

	clients int
	left    time.Time
	expiry  *time.Timer
}

// NewSessions returns a handler that calls start for each new session, with a
// context that ends when the session does. It must be closed.
func NewSessions(start func(context.Context) *live.Session) *Sessions {
	return &Sessions{start: start, limits: usualLimits, open: map[string]*session{}}
}

func (all *Sessions) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	id, linger := r.URL.Query().Get("session"), all.limits.linger
	if len(id) > longestID {
		http.Error(w, fmt.Sprintf("a session's ID has at most %d bytes", longestID), http.StatusBadRequest)
		return
	}
	if id == "" {
		id, linger = rand.Text(), 0
	}
	conn, err := websocket.Accept(w, r, nil)
	if err != nil {
		return // Accept has answered
	}
	s, err := all.join(id)
	if err != nil {
		_ = conn.Close(websocket.StatusTryAgainLater, err.Error())
		return
	}
	defer all.leave(s, linger)
	s.converse(conn, all.limits)
}

func (all *Sessions) join(id string) (*session, error) {
	all.mu.Lock()
	defer all.mu.Unlock()
	s := all.open[id]
	switch {
	case all.closed:
		return nil, errors.New("the server is stopping")
	case s == nil && len(all.open) >= all.limits.sessions && !all.dropIdlest():
		return nil, fmt.Errorf("%d sessions are open, which is the limit: close one", len(all.open))
	case s == nil:
		s = all.add(id)
	case s.expiry != nil:
		s.expiry.Stop()
	}
	s.clients++
	return s, nil
}

func (all *Sessions) add(id string) *session {
	s := &session{id: id}
	s.ctx, s.end = context.WithCancel(context.Background())
	s.Session = all.start(s.ctx)
	all.open[id] = s
	all.ended.Go(func() {
		<-s.ctx.Done()
		s.Close()
	})
	return s
}

func (all *Sessions) leave(s *session, linger time.Duration) {
	all.mu.Lock()
	defer all.mu.Unlock()
	if s.clients--; s.clients > 0 || all.closed {
		return
	}
	s.left = time.Now()
	s.expiry = time.AfterFunc(linger, func() {
		all.mu.Lock()
		defer all.mu.Unlock()
		if all.open[s.id] == s && s.clients == 0 && time.Since(s.left) >= linger {
			all.drop(s)
		}
	})
}

// dropIdlest ends the session that has been longest without a client, if any is without.
func (all *Sessions) dropIdlest() bool {
	var idlest *session
	for _, s := range all.open {
		if s.clients == 0 && (idlest == nil || s.left.Before(idlest.left)) {
			idlest = s
		}
	}
	if idlest != nil {
		all.drop(idlest)
	}
	return idlest != nil
}

func (all *Sessions) drop(s *session) {
	if s.expiry != nil {
		s.expiry.Stop()
	}
	delete(all.open, s.id)
	s.end()
}

// Close ends every session and connection, and waits until the runs are freed.
func (all *Sessions) Close() {
	all.mu.Lock()
	all.closed = true
	for _, s := range all.open {
		all.drop(s)
	}
	all.mu.Unlock()
	all.ended.Wait()
}
