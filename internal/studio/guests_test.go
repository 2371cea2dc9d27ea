package studio

import (
	"context"
	"math"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/coder/websocket"

	"github.com/orrery/orrery"
	"github.com/orrery/orrery/internal/live"
	"github.com/orrery/orrery/internal/load"
	"github.com/orrery/orrery/internal/record"
)

func TestASocketThatAsksAndNeverReadsHoldsUpNoOtherGuest(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	model, err := load.Loader{Registry: orrery.Registry()}.Source(t.Context(), "room.star", []byte(`bodies("dust", physics(gravity = 0), count = 1)`))
	must(err)
	run, err := record.Start(t.Context(), record.Origin{Model: model})
	must(err)
	defer run.Close()
	host, err := live.NewHost(run, nil)
	must(err)
	server := httptest.NewServer(Guests(host))
	defer server.Close()
	ctx, interrupt := context.WithCancel(t.Context())
	ended := make(chan error, 1)
	go func() { ended <- host.Run(ctx, math.MaxInt64, func() error { return nil }) }()
	defer func() { interrupt(); <-ended }()

	deaf, _, err := websocket.Dial(ctx, server.URL, nil) //nolint:bodyclose // Dial closes it
	must(err)
	defer func() { _ = deaf.CloseNow() }()
	// A reply repeats the id, so these fill the socket and then the backlog.
	long := []byte(`{"op": "hello", "id": "` + strings.Repeat("x", longestProposal/2) + `"}`)
	for sent := 0; sent < 300 && deaf.Write(ctx, websocket.MessageText, long) == nil; sent++ {
	}

	conn, _, err := websocket.Dial(ctx, server.URL+"?frames=json", nil) //nolint:bodyclose // Dial closes it
	must(err)
	for frames := 0; ; {
		_, text, err := conn.Read(t.Context())
		must(err)
		if strings.Contains(string(text), `"event":"ended"`) {
			break
		} else if !strings.Contains(string(text), `"event":"frame"`) {
			continue
		}
		if frames++; frames < 8 {
			must(conn.Write(ctx, websocket.MessageText, []byte(`{"op": "drawn"}`)))
		} else {
			interrupt()
		}
	}
	if _, _, err := conn.Read(t.Context()); websocket.CloseStatus(err) != websocket.StatusGoingAway {
		t.Errorf("after the end: %v", err)
	}
}
