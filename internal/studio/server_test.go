package studio

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/coder/websocket"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func put(t *testing.T, path, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestOnlyThisMachinesNamesAndItsOwnPagesAreAnswered(t *testing.T) {
	for _, c := range []struct {
		host, origin     string
		public, answered bool
	}{
		{host: "127.0.0.1:4173", answered: true},
		{host: "[::1]:4173", origin: "http://[::1]:4173", answered: true},
		{host: "LocalHost:9000", origin: "http://localhost:9000", answered: true},
		{host: "192.0.2.1:4173", public: true, answered: true},
		{host: "192.0.2.1:4173"},
		{host: "127.0.0.1:4173", origin: "https://gallery.example", answered: true},
		{host: "127.0.0.1:4173", origin: "https://gallery.example:8443"},
		{host: ""},
		{host: "other.example:4173", origin: "http://other.example:4173"},
		{host: "other.example:4173", public: true},
		{host: "localhost.other.example"},
		{host: "127.0.0.1.other.example"},
		{host: "127.0.0.1:4173", origin: "http://other.example"},
		{host: "127.0.0.1:4173", origin: "http://127.0.0.1:8080"},
		{host: "127.0.0.1:4173", origin: "null"},
	} {
		reached := false
		next := http.HandlerFunc(func(http.ResponseWriter, *http.Request) { reached = true })
		request, got := httptest.NewRequestWithContext(t.Context(), "GET", "/", nil), httptest.NewRecorder()
		request.Host = c.host
		request.Header.Set("Origin", c.origin)
		guard{next, []string{"localhost"}, c.public, []string{"https://gallery.example"}}.ServeHTTP(got, request)
		if reached != c.answered || (got.Code == http.StatusForbidden) == c.answered {
			t.Errorf("%+v: status %d", c, got.Code)
		}
	}
}

func TestAServerGuardsAllThatIsMountedAndStopsWithItsContext(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	server := must(Listen(ctx, Loopback, 0))
	defer server.Close()
	sessions := NewSessions(plainSession)
	defer sessions.Close()
	server.Handle("GET /live", sessions)
	stopped := make(chan error)
	go func() { stopped <- server.Serve(ctx) }()

	if _, err := Listen(ctx, Loopback, server.address().Port); err == nil || !strings.Contains(err.Error(), "is in use") {
		t.Errorf("a taken port: %v", err)
	}
	for _, foreign := range []*websocket.DialOptions{
		{HTTPHeader: http.Header{"Origin": {"http://other.example"}}},
		{HTTPHeader: http.Header{"Origin": {"http://other.example"}}, Host: "other.example"},
	} {
		_, response, err := websocket.Dial(ctx, server.URL()+"live", foreign) //nolint:bodyclose // Dial closes it
		if err == nil || response.StatusCode != http.StatusForbidden || response.Header.Get("Content-Security-Policy") != policy {
			t.Errorf("%+v: %v", foreign, err)
		}
	}
	dial(t, server.URL()+"live")
	stop()
	if err := <-stopped; err != nil || server.Public() {
		t.Errorf("ended with %v; public: %v", err, server.Public())
	}
}

func TestNoPathLeadsOutOfThePages(t *testing.T) {
	dir := t.TempDir()
	pages := filepath.Join(dir, "pages")
	for name, content := range map[string]string{
		"private": "private", "pages/.hidden": "private", "pages/index.html": "page", "pages/assets/app.js": "script",
	} {
		put(t, filepath.Join(dir, name), content)
	}
	_ = os.Symlink(filepath.Join(dir, "private"), filepath.Join(pages, "link")) // Windows may forbid it
	handler := Pages(must(Folder(pages)))
	get := func(path string) *httptest.ResponseRecorder {
		got := httptest.NewRecorder()
		handler.ServeHTTP(got, httptest.NewRequestWithContext(t.Context(), "GET", path, nil))
		return got
	}
	for _, path := range []string{
		"/../private", "/%2e%2e/private", "/assets/..%2f..%2fprivate", "/..%5cprivate",
		"/" + filepath.ToSlash(dir) + "/private", "/link", "/.hidden", "/assets", "/assets/",
	} {
		if got := get(path); got.Code != http.StatusNotFound {
			t.Errorf("%s: %d %s", path, got.Code, got.Body)
		}
	}
	if got := get("/"); string(must(io.ReadAll(got.Body))) != "page" || got.Header().Get("Cache-Control") != "no-cache" {
		t.Errorf("the page: %d %v", got.Code, got.Header())
	}
	if got := get("/assets/app.js"); got.Body.String() != "script" || !strings.HasPrefix(got.Header().Get("Content-Type"), "text/javascript") {
		t.Errorf("a script: %d %v", got.Code, got.Header())
	}
	if _, err := Folder(dir); err == nil {
		t.Error("a folder with no page was accepted")
	}
}
