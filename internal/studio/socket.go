package studio

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"time"

	"github.com/coder/websocket"

	"github.com/orrery/orrery/internal/live"
)

// statusReplaced tells a client that another has its session. If it came straight
// back, the two would take it from each other for ever.
const statusReplaced websocket.StatusCode = 4001

// sender returns what writes to conn. A failure or a stall closes it, which ends its reader.
func sender(ctx context.Context, conn *websocket.Conn, stall time.Duration) func([]byte, bool) {
	return func(message []byte, binary bool) {
		kind := websocket.MessageText
		if binary {
			kind = websocket.MessageBinary
		}
		ctx, cancel := context.WithTimeout(ctx, stall)
		defer cancel()
		_ = conn.Write(ctx, kind, message)
	}
}

// converse makes conn the session's client, until it ends or is replaced.
func (s *session) converse(conn *websocket.Conn, limit limits) {
	defer func() { _ = conn.CloseNow() }()
	send := sender(s.ctx, conn, limit.stall)
	defer s.takeOver(conn, send)()

	conn.SetReadLimit(-1) // a command that is too long is answered, rather than cut off
	for {
		_, reader, err := conn.Reader(s.ctx)
		if err != nil {
			return
		}
		command, err := io.ReadAll(io.LimitReader(reader, limit.message))
		if err != nil {
			return
		}
		switch excess, err := io.Copy(io.Discard, reader); {
		case err != nil:
			return
		case excess > 0:
			send(tooLong(command, limit.message), false)
		default:
			s.handleFrom(conn, command)
		}
	}
}

func (s *session) takeOver(conn *websocket.Conn, send func([]byte, bool)) (release func()) {
	s.turn.Lock()
	defer s.turn.Unlock()
	if old := s.current; old != nil {
		// Closing waits for an answer that may never come.
		go func() { _ = old.Close(statusReplaced, "another client has taken this session") }()
	}
	s.current = conn
	return s.Attach(send)
}

// handleFrom ignores a client that has been replaced: its replies would go to the new one.
func (s *session) handleFrom(conn *websocket.Conn, command []byte) {
	s.turn.Lock()
	defer s.turn.Unlock()
	if s.current == conn {
		s.Handle(command)
	}
}

// tooLong refuses a command of which only the start was kept. The reply has its
// id if that came first.
func tooLong(start []byte, limit int64) []byte {
	var id json.RawMessage
	decoder := json.NewDecoder(bytes.NewReader(start))
	_, _ = decoder.Token() // the brace
	if key, _ := decoder.Token(); key == "id" {
		_ = decoder.Decode(&id)
	}
	message := fmt.Sprintf("this is more than the limit of %d MiB that can be sent: give a large file to `orrery studio` with --input", limit/4*3>>20)
	reply, _ := json.Marshal(map[string]any{"id": id, "error": live.Failure{Code: "too-big", Message: message}})
	return reply
}
