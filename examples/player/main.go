// Player plays a file of proposals in a world that `orrery host` is running, each once
// its actor is free. It knows only what docs/protocol.md and docs/host.md say, and
// imports nothing of Orrery's.
//
//	go run ./examples/player http://127.0.0.1:4173/ moves.json
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
)

func main() {
	if len(os.Args) != 3 {
		fmt.Fprintln(os.Stderr, "usage: player URL PROPOSALS")
		os.Exit(2)
	}
	if err := play(context.Background(), os.Args[1], os.Args[2], os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, "player:", err)
		os.Exit(1)
	}
}

type status struct {
	Step  int64
	Hash  string
	Goal  bool
	World struct{ Actors []actor }
}

type actor struct {
	Label string
	Busy  bool
}

// A message is a reply or an event.
type message struct {
	ID     int
	Result struct {
		Admitted bool
		Reason   string
	}
	Error *struct{ Message string }
	Event string
	Data  status
}

func play(ctx context.Context, url, path string, out io.Writer) error {
	var proposals []map[string]any
	if text, err := os.ReadFile(path); err != nil {
		return err
	} else if err := json.Unmarshal(text, &proposals); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	conn, _, err := websocket.Dial(ctx, strings.TrimSuffix(url, "/")+"/live?frames=json", nil)
	if err != nil {
		return err
	}
	defer func() { _ = conn.CloseNow() }()
	conn.SetReadLimit(-1)
	c := &client{conn: conn}

	var name any // of the actor that was last asked
	for _, proposal := range proposals {
		name = proposal["actor"]
		if _, err := c.awaitFree(ctx, name); err != nil {
			return err
		}
		reply, err := c.call(ctx, "submit", map[string]any{"run": 1, "proposal": proposal})
		if err != nil {
			return err
		} else if !reply.Result.Admitted {
			_, _ = fmt.Fprintln(out, "refused:", reply.Result.Reason)
		}
	}
	last, err := c.awaitFree(ctx, name)
	if err == nil {
		_, err = fmt.Fprintf(out, "step %d hash %s goal %t\n", last.Step, last.Hash, last.Goal)
	}
	return err
}

type client struct {
	conn   *websocket.Conn
	lastID int
}

func (c *client) send(ctx context.Context, op string, args map[string]any) error {
	c.lastID++
	return wsjson.Write(ctx, c.conn, map[string]any{"id": c.lastID, "op": op, "args": args})
}

// await reads until a message is wanted. It lets the next frame come after each one.
func (c *client) await(ctx context.Context, wanted func(message) bool) (message, error) {
	for {
		var m message
		err := wsjson.Read(ctx, c.conn, &m)
		switch {
		case err != nil:
		case m.Error != nil:
			err = errors.New(m.Error.Message)
		case m.Event == "ended":
			err = fmt.Errorf("the host stopped at step %d", m.Data.Step)
		case m.Event == "frame":
			err = c.send(ctx, "drawn", nil)
		}
		if err != nil || wanted(m) {
			return m, err
		}
	}
}

func (c *client) call(ctx context.Context, op string, args map[string]any) (message, error) {
	if err := c.send(ctx, op, args); err != nil {
		return message{}, err
	}
	id := c.lastID
	return c.await(ctx, func(m message) bool { return m.ID == id })
}

// awaitFree returns the next frame in which an actor is free, or with no name, all are.
func (c *client) awaitFree(ctx context.Context, name any) (status, error) {
	m, err := c.await(ctx, func(m message) bool {
		for _, a := range m.Data.World.Actors {
			if a.Busy && (name == nil || name == a.Label) {
				return false
			}
		}
		return m.Event == "frame"
	})
	return m.Data, err
}
