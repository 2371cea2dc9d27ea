package api

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestALinkIsReadInEveryFormThatABrowserShows(t *testing.T) {
	const base = "https://example.org/e/lab"
	want := Ref{ID: "abc", Version: 2}
	for _, link := range []string{Client{Base: base + "/"}.Link(want), base + "/e/abc/?version=2", base + "/#/gallery/abc?version=2", base + "/index.html#/gallery/abc?version=2"} {
		if gotBase, got, err := ParseLink(link); gotBase != base || got != want || err != nil {
			t.Errorf("%s: got %s, %v, %v", link, gotBase, got, err)
		}
	}
	for _, link := range []string{"life.star", "https://example.org", "https://example.org/e/", "ftp://example.org/e/abc", "https://example.org/e/abc?version=x"} {
		if _, _, err := ParseLink(link); err == nil {
			t.Errorf("%s was accepted", link)
		}
	}
}

func TestAServerThatIsNoGalleryGivesAClearError(t *testing.T) {
	for reason, serve := range map[string]http.HandlerFunc{
		"check that a gallery is running": http.NotFound,
		"does not answer as a gallery":    func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<html>") },
		"no [2J colour": func(w http.ResponseWriter, _ *http.Request) {
			http.Error(w, `{"error": "no\u001b[2J\ncolour"}`, http.StatusBadRequest)
		},
		"has moved": func(w http.ResponseWriter, r *http.Request) {
			if r.Method == http.MethodPost {
				http.Redirect(w, r, "/new", http.StatusFound)
			}
			fmt.Fprint(w, "{}")
		},
	} {
		server := httptest.NewServer(serve)
		if _, err := (Client{Base: server.URL}).Create(t.Context(), Draft{}); err == nil || !strings.Contains(err.Error(), reason) {
			t.Errorf("got %v, want %q", err, reason)
		}
		server.Close()
	}
}
