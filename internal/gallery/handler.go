//go:build !js

package gallery

import (
	"encoding/json"
	"errors"
	"log/slog"
	"math"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/orrery/orrery/internal/gallery/api"
)

// patience bounds the sending of a request's body, and again of its answer.
const patience = 2 * time.Minute

// An exchange is one request and its answer.
type exchange struct {
	http.ResponseWriter
	request *http.Request
	who     owner
	status  int
}

func (x *exchange) WriteHeader(status int) {
	x.status = status
	x.ResponseWriter.WriteHeader(status)
}

// answer sends value, unless there is an error to pass on.
func (x *exchange) answer(status int, value any, err error) error {
	if err != nil {
		return err
	}
	x.Header().Set("Content-Type", "application/json")
	x.WriteHeader(status)
	// Only a client that has left can fail these.
	if text, ok := value.(json.RawMessage); ok {
		_, _ = x.Write(text)
	} else {
		_ = json.NewEncoder(x).Encode(value)
	}
	return nil
}

// Handler serves /api/v1/, /e/ and /healthz. Checking Host and Origin is left to the server that mounts it.
func (g *Gallery) Handler() http.Handler {
	mux := http.NewServeMux()
	allowed := map[string][]string{}
	for _, r := range routes {
		mux.Handle(r.method+" "+r.path, g.handle(r.path, func(x *exchange) error {
			if err := g.admit(x, r.method != http.MethodGet); err != nil {
				return err
			}
			return r.serve(g, x)
		}))
		allowed[r.path] = append(allowed[r.path], r.method)
	}
	for path, methods := range allowed {
		mux.Handle(path, g.handle(path, func(x *exchange) error {
			x.Header().Set("Allow", strings.Join(methods, ", "))
			return refuse(http.StatusMethodNotAllowed, "%s takes only %s", path, strings.Join(methods, ", "))
		}))
	}
	mux.Handle("/", g.handle("unknown", func(*exchange) error {
		return refuse(http.StatusNotFound, "the gallery has no such path: %sopenapi.json lists them", api.Prefix)
	}))
	return mux
}

// handle words errors and logs. The log has the route in place of the address asked for, where a client might put its token.
func (g *Gallery) handle(route string, serve func(*exchange) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		began := time.Now()
		control := http.NewResponseController(w) // not every writer has deadlines
		_ = control.SetReadDeadline(began.Add(patience))
		_ = control.SetWriteDeadline(began.Add(2 * patience))
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Content-Security-Policy", "default-src 'none'; sandbox")
		w.Header().Set("Cache-Control", "no-store")
		r.Body = http.MaxBytesReader(w, r.Body, api.MaxBody)

		x := &exchange{ResponseWriter: w, request: r, status: http.StatusOK}
		level, details := slog.LevelInfo, []any{"method", r.Method, "route", route}
		if err := serve(x); err != nil {
			refusal, ok := errors.AsType[*api.Error](err)
			if !ok {
				refusal = &api.Error{Status: http.StatusInternalServerError, Reason: "the gallery's database failed: its operator's log says why"}
				level, details = slog.LevelError, append(details, "error", err)
			}
			_ = x.answer(refusal.Status, refusal, nil)
		}
		if id := r.PathValue("id"); len(id) == idLength {
			details = append(details, "entry", id)
		}
		g.options.Log.Log(r.Context(), level, "request", append(details, "status", x.status,
			"ms", float64(time.Since(began).Microseconds())/1000, "address", clientAddress(r, g.options.TrustProxy).String())...)
	}
}

// admit learns who is asking, and counts a write before its body is read.
func (g *Gallery) admit(x *exchange, writes bool) (err error) {
	if writes {
		if wait := g.limiter.admit(clientAddress(x.request, g.options.TrustProxy), time.Now()); wait > 0 {
			seconds := int(math.Ceil(wait.Seconds()))
			x.Header().Set("Retry-After", strconv.Itoa(seconds))
			return refuse(http.StatusTooManyRequests, "one address may write %d times a minute: try again in %d s", g.options.WritesPerMinute, seconds)
		}
	}
	// Any other scheme is meant for a proxy.
	if scheme, token, _ := strings.Cut(x.request.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		x.who, err = ownerOf(token)
		return err
	}
	if writes {
		x.Header().Set("WWW-Authenticate", "Bearer")
		return refuse(http.StatusUnauthorized, "a write needs the header Authorization: Bearer TOKEN, with 32 or more random letters and digits of your own")
	}
	return nil
}
