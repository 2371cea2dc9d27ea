package studio

import (
	"context"
	"encoding/json"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"github.com/orrery/orrery"
	"github.com/orrery/orrery/internal/live"
	"github.com/orrery/orrery/internal/load"
)

type args = map[string]any

func plainSession(context.Context) *live.Session {
	return live.NewSession(live.Config{Loader: load.Loader{Registry: orrery.Registry()}})
}

// serve returns a URL to which a session's ID is added.
func serve(t *testing.T, start func(context.Context) *live.Session, limit limits) (*Sessions, string) {
	sessions := NewSessions(start)
	sessions.limits = limit
	server := httptest.NewServer(sessions)
	t.Cleanup(server.Close)
	t.Cleanup(sessions.Close)
	return sessions, server.URL + "?session="
}

// A message has the members of every event and reply that the tests look at.
type message struct {
	ID           int
	Event        string
	Error        *live.Failure
	Data, Result struct {
		live.Followed
		File *live.Followed
		Runs []any
	}
}

type tab struct {
	t     *testing.T
	conn  *websocket.Conn
	hello message
}

func connect(t *testing.T, url string) *tab {
	t.Helper()
	conn, _, err := websocket.Dial(t.Context(), url, nil) //nolint:bodyclose // Dial closes it
	if err != nil {
		t.Fatal(err)
	}
	conn.SetReadLimit(-1)
	c := &tab{t: t, conn: conn}
	t.Cleanup(c.drop)
	return c
}

func dial(t *testing.T, url string) *tab {
	t.Helper()
	c := connect(t, url)
	c.hello = c.await("hello")
	return c
}

func (c *tab) drop() { _ = c.conn.CloseNow() }

func (c *tab) read() (m message, err error) {
	ctx, cancel := context.WithTimeout(c.t.Context(), time.Minute)
	defer cancel()
	for {
		if kind, data, err := c.conn.Read(ctx); err != nil {
			return m, err
		} else if kind == websocket.MessageText {
			return m, json.Unmarshal(data, &m)
		}
	}
}

// await returns the next event of a name, or with none, the next reply.
func (c *tab) await(event string) message {
	c.t.Helper()
	for {
		if m, err := c.read(); err != nil {
			c.t.Fatal(err)
		} else if m.Event == event {
			return m
		}
	}
}

func (c *tab) send(op string, given args) {
	c.t.Helper()
	command := struct {
		ID   int    `json:"id"`
		Op   string `json:"op"`
		Args args   `json:"args"`
	}{7, op, given}
	if err := wsjson.Write(c.t.Context(), c.conn, command); err != nil {
		c.t.Fatal(err)
	}
}

func (c *tab) ask(op string, given args) message {
	c.t.Helper()
	c.send(op, given)
	return c.await("")
}

func (c *tab) openLife() *tab {
	c.t.Helper()
	if m := c.ask("open", args{"model": args{"builtin": "life"}, "params": args{"size": 16}}); m.Error != nil {
		c.t.Fatal(m.Error)
	}
	return c
}

func (c *tab) closedWith() websocket.StatusCode {
	for {
		if _, err := c.read(); err != nil {
			return websocket.CloseStatus(err)
		}
	}
}

func awaitSessions(t *testing.T, all *Sessions, sessions, clients int) {
	t.Helper()
	for start := time.Now(); time.Since(start) < time.Minute; time.Sleep(time.Millisecond) {
		all.mu.Lock()
		open, connected := len(all.open), 0
		for _, s := range all.open {
			connected += s.clients
		}
		all.mu.Unlock()
		if open == sessions && connected == clients {
			return
		}
	}
	t.Fatalf("there were never %d sessions with %d clients", sessions, clients)
}

func TestAClientComesBackToItsOwnRuns(t *testing.T) {
	all, url := serve(t, plainSession, usualLimits)
	dial(t, url+"a").openLife().drop()
	dial(t, url).openLife().drop()
	awaitSessions(t, all, 1, 0)
	for id, runs := range map[string]int{"a": 1, "b": 0, "": 0} {
		if got := len(dial(t, url+id).hello.Data.Runs); got != runs {
			t.Errorf("session %q has %d runs", id, got)
		}
	}
}

func TestASessionEndsSomeTimeAfterItsClientLeaves(t *testing.T) {
	limit := usualLimits
	limit.linger = 10 * time.Millisecond
	all, url := serve(t, plainSession, limit)
	dial(t, url+"a").openLife().drop()
	awaitSessions(t, all, 0, 0)
	if runs := dial(t, url+"a").hello.Data.Runs; len(runs) != 0 {
		t.Errorf("it still has %v", runs)
	}
}

func TestASecondTabTakesOverAndTheFirstIsTold(t *testing.T) {
	all, url := serve(t, plainSession, usualLimits)
	first := dial(t, url+"a").openLife()
	second := dial(t, url+"a")
	if status := first.closedWith(); status != statusReplaced {
		t.Errorf("the first was closed with %v", status)
	}
	awaitSessions(t, all, 1, 1)
	if runs := second.ask("hello", nil).Result.Runs; len(runs) != 1 {
		t.Errorf("the second has %v", runs)
	}
}

func TestAFullServerGivesUpAnIdleSessionButNeverABusyOne(t *testing.T) {
	limit := usualLimits
	limit.sessions = 2
	all, url := serve(t, plainSession, limit)
	a, b := dial(t, url+"a").openLife(), dial(t, url+"b")
	if status := connect(t, url+"c").closedWith(); status != websocket.StatusTryAgainLater {
		t.Errorf("a third was closed with %v", status)
	}
	b.drop()
	awaitSessions(t, all, 2, 1)
	dial(t, url+"c")
	awaitSessions(t, all, 2, 2)
	if runs := a.ask("hello", nil).Result.Runs; len(runs) != 1 {
		t.Errorf("the first has %v", runs)
	}
}

func TestALongCommandIsTakenAndOneTooLongIsRefused(t *testing.T) {
	limit := usualLimits
	limit.message = 1 << 20
	_, url := serve(t, plainSession, limit)
	c := dial(t, url)
	open := func(comments int) message {
		content := strings.Repeat("#C padding\n", comments) + "x = 3, y = 1\n3o!\n"
		return c.ask("open", args{"model": args{"file": args{"name": "a.rle", "content": []byte(content)}}})
	}
	if m := open(100_000); m.ID != 7 || m.Error == nil || m.Error.Code != "too-big" {
		t.Errorf("too long: %+v", m)
	}
	if m := open(50_000); m.Error != nil {
		t.Error(m.Error)
	}
}

func TestAClientThatDoesNotReadIsDroppedAndKeepsItsSession(t *testing.T) {
	limit := usualLimits
	limit.stall = time.Second
	flood := func(_ *live.Session, _ json.RawMessage, reply func(any, error)) {
		reply(strings.Repeat("x", 32<<20), nil)
	}
	all, url := serve(t, func(context.Context) *live.Session {
		return live.NewSession(live.Config{Ops: map[string]live.Op{"flood": flood}})
	}, limit)
	dial(t, url+"stalled").send("flood", nil)
	dial(t, url+"other").ask("hello", nil)
	awaitSessions(t, all, 2, 1)
	dial(t, url+"stalled")
}
