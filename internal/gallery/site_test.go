//go:build !js

package gallery

import (
	"bytes"
	"image"
	"image/png"
	"net/http/httptest"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/orrery/orrery/internal/gallery/api"
)

// A site is a served gallery with two owners and a visitor.
type site struct {
	*Gallery
	t                        *testing.T
	author, stranger, anyone api.Client
}

func newSite(t *testing.T, options Options) site {
	return siteAt(t, filepath.Join(t.TempDir(), "a gallery #%41.db"), options)
}

func siteAt(t *testing.T, path string, options Options) site {
	t.Helper()
	g, err := Open(path, options)
	if err != nil {
		t.Fatal(err)
	}
	server := httptest.NewServer(g.Handler())
	t.Cleanup(func() { server.Close(); g.Close() })
	return site{g, t, api.Client{Base: server.URL, Token: api.NewToken()}, api.Client{Base: server.URL, Token: api.NewToken()}, api.Client{Base: server.URL}}
}

func draft(title string, tags ...string) api.Draft {
	return api.Draft{Title: title, Tags: tags, Content: api.Content{IR: `{"name": "x"}`}}
}

func replacing(version int, d api.Draft) api.Draft {
	d.Version = version
	return d
}

func forking(id string, version int, d api.Draft) api.Draft {
	d.ForkOf = &api.Ref{ID: id, Version: version}
	return d
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func failure[T any](_ T, err error) error { return err }

func (s site) publish(d api.Draft) string { return must(s.author.Create(s.t.Context(), d)).ID }

func (s site) get(id string, version int) api.Entry {
	return must(s.anyone.Get(s.t.Context(), api.Ref{ID: id, Version: version}))
}

func (s site) titles(c api.Client, q api.Query) (titles []string) {
	for _, e := range must(c.List(s.t.Context(), q)).Entries {
		titles = append(titles, e.Title)
	}
	return titles
}

// raw sends a request as the author. Headers come as names and values in turn.
func (s site) raw(method, path, body string, headers ...string) *httptest.ResponseRecorder {
	request := httptest.NewRequest(method, path, strings.NewReader(body))
	request.Header.Set("Authorization", "Bearer "+s.author.Token)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	recorder := httptest.NewRecorder()
	s.Handler().ServeHTTP(recorder, request)
	return recorder
}

func same[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}

func refused(t *testing.T, err error, status int, reason string) {
	t.Helper()
	if api.Status(err) != status || !strings.Contains(err.Error(), reason) {
		t.Errorf("got %d %v, want %d with %q", api.Status(err), err, status, reason)
	}
}

func picture(width, height int) []byte {
	var file bytes.Buffer
	if err := png.Encode(&file, image.NewGray(image.Rect(0, 0, width, height))); err != nil {
		panic(err)
	}
	return file.Bytes()
}
