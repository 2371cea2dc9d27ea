package studio

import (
	"context"
	"net/http"

	"github.com/coder/websocket"

	"github.com/orrery/orrery/internal/live"
)

// longestProposal bounds a guest's command, in bytes. A longer one closes the connection.
const longestProposal = 64 << 10

// Guests is the WebSocket of a hosted world. With ?frames=json, frames come as text.
func Guests(host *live.Host) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		form := r.URL.Query().Get("frames")
		if form != "" && form != "json" {
			http.Error(w, "ask for frames=json, or leave it out for binary frames", http.StatusBadRequest)
			return
		}
		conn, err := websocket.Accept(w, r, nil)
		if err != nil {
			return // Accept has answered
		}
		defer func() { _ = conn.CloseNow() }()
		ctx := context.WithoutCancel(r.Context()) // the host says when a visit is over
		guest, err := host.Join(form == "json", sender(ctx, conn, usualLimits.stall))
		if err != nil {
			_ = conn.Close(websocket.StatusTryAgainLater, err.Error())
			return
		}
		conn.SetReadLimit(longestProposal)
		go func() {
			defer guest.Leave()
			for {
				_, command, err := conn.Read(ctx)
				if err != nil {
					return
				}
				guest.Handle(command)
			}
		}()
		<-guest.Done()
		_ = conn.Close(websocket.StatusGoingAway, "")
	})
}
