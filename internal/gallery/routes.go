//go:build !js

package gallery

import (
	"bytes"
	"cmp"
	_ "embed"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"time"
	"unicode/utf8"

	"github.com/orrery/orrery/internal/gallery/api"
)

//go:embed openapi.json
var description []byte

var routes = []struct {
	method, path string
	serve        func(*Gallery, *exchange) error
}{
	{"GET", "/api/v1/entries", (*Gallery).serveList},
	{"POST", "/api/v1/entries", (*Gallery).serveCreate},
	{"GET", "/api/v1/entries/{id}", (*Gallery).serveEntry},
	{"PUT", "/api/v1/entries/{id}", (*Gallery).serveUpdate},
	{"DELETE", "/api/v1/entries/{id}", (*Gallery).serveDelete},
	{"GET", "/api/v1/entries/{id}/thumbnail", (*Gallery).serveThumbnail},
	{"GET", "/api/v1/entries/{id}/versions", (*Gallery).serveVersions},
	{"GET", "/api/v1/entries/{id}/lineage", (*Gallery).serveLineage},
	{"GET", "/api/v1/tags", (*Gallery).serveTags},
	{"GET", "/api/v1/openapi.json", (*Gallery).serveDescription},
	{"GET", "/e/{id}", (*Gallery).serveLink},
	{"GET", "/healthz", (*Gallery).serveHealth},
}

func (x *exchange) id() string { return x.request.PathValue("id") }

func (x *exchange) ref() (ref api.Ref, err error) {
	ref.ID = x.id()
	if text := x.request.URL.Query().Get("version"); text != "" {
		if ref.Version, err = strconv.Atoi(text); err != nil || ref.Version < 1 {
			return ref, malformed("version must be a whole number from 1")
		}
	}
	return ref, nil
}

func (x *exchange) query() (q api.Query, err error) {
	values, err := url.ParseQuery(x.request.URL.RawQuery)
	if err != nil {
		return q, malformed("the query is not URL-encoded: %v", err)
	}
	for _, name := range []string{"q", "tag", "fork_of"} {
		if text := values.Get(name); !utf8.ValidString(text) || utf8.RuneCountInString(text) > maxWords {
			return q, malformed("%s must be at most %d characters of UTF-8", name, maxWords)
		}
	}
	q = api.Query{Words: values.Get("q"), Tag: values.Get("tag"), ForkOf: values.Get("fork_of"), Cursor: values.Get("cursor"), Limit: defaultPage}
	if q.Mine, err = strconv.ParseBool(cmp.Or(values.Get("mine"), "false")); err != nil {
		return q, malformed("mine must be true or false")
	}
	if text := values.Get("limit"); text != "" {
		if q.Limit, err = strconv.Atoi(text); err != nil || q.Limit < 1 || q.Limit > maxPage {
			return q, malformed("limit must be a whole number from 1 to %d", maxPage)
		}
	}
	return q, nil
}

func (g *Gallery) serveList(x *exchange) error {
	q, err := x.query()
	if err != nil {
		return err
	}
	page, err := g.list(q, x.who)
	return x.answer(http.StatusOK, page, err)
}

func (g *Gallery) serveCreate(x *exchange) error {
	draft, err := readDraft(x.request.Body)
	if err != nil {
		return err
	}
	saved, err := g.save(x.who, func(c *change) (string, error) {
		ids, err := c.create(x.who, draft)
		if err != nil {
			return "", err
		}
		return ids[0], nil
	})
	if err == nil {
		x.Header().Set("Location", "entries/"+saved.ID)
		x.request.SetPathValue("id", saved.ID) // for the log
	}
	return x.answer(http.StatusCreated, saved, err)
}

func (g *Gallery) serveUpdate(x *exchange) error {
	draft, err := readDraft(x.request.Body)
	if err != nil {
		return err
	}
	saved, err := g.save(x.who, func(c *change) (string, error) { return x.id(), c.update(x.id(), x.who, draft) })
	return x.answer(http.StatusOK, saved, err)
}

func (g *Gallery) serveDelete(x *exchange) error {
	err := g.write(func(c *change) error {
		h, err := c.owned(x.id(), x.who)
		if err == nil {
			c.remove(h)
		}
		return err
	})
	if err == nil {
		x.WriteHeader(http.StatusNoContent)
	}
	return err
}

func (g *Gallery) serveEntry(x *exchange) error {
	ref, err := x.ref()
	if err != nil {
		return err
	}
	entry, err := g.entry(ref, x.who)
	return x.answer(http.StatusOK, entry, err)
}

func (g *Gallery) serveThumbnail(x *exchange) error {
	ref, err := x.ref()
	if err != nil {
		return err
	}
	picture, version, err := g.thumbnail(ref)
	if err != nil {
		return err
	}
	if len(picture) == 0 {
		return refuse(http.StatusNotFound, "version %d of entry %s has no thumbnail", version, ref.ID)
	}
	x.Header().Set("Content-Type", "image/png")
	x.Header().Set("Cache-Control", "no-cache") // a removed picture must go at once
	x.Header().Set("ETag", fmt.Sprintf(`"%d"`, version))
	http.ServeContent(x, x.request, "", time.Time{}, bytes.NewReader(picture))
	return nil
}

func (g *Gallery) serveVersions(x *exchange) error {
	versions, err := g.versions(x.id())
	return x.answer(http.StatusOK, map[string]any{"versions": versions}, err)
}

func (g *Gallery) serveLineage(x *exchange) error {
	ancestors, err := g.lineage(x.id())
	return x.answer(http.StatusOK, map[string]any{"ancestors": ancestors}, err)
}

func (g *Gallery) serveTags(x *exchange) error {
	tags, err := g.tags()
	return x.answer(http.StatusOK, map[string]any{"tags": tags}, err)
}

func (g *Gallery) serveDescription(x *exchange) error {
	return x.answer(http.StatusOK, json.RawMessage(description), nil)
}

// serveLink keeps the address relative, as http.Redirect would not, so that it works under a proxy's prefix.
func (g *Gallery) serveLink(x *exchange) error {
	ref, err := x.ref()
	if err != nil {
		return err
	}
	page := "../#/gallery/" + url.PathEscape(ref.ID)
	if ref.Version > 0 {
		page += "?version=" + strconv.Itoa(ref.Version)
	}
	x.Header().Set("Location", page)
	x.WriteHeader(http.StatusFound)
	return nil
}

func (g *Gallery) serveHealth(x *exchange) error {
	var newest int64
	err := g.readers.QueryRow("SELECT coalesce(max(seq), 0) FROM entries").Scan(&newest)
	return x.answer(http.StatusOK, map[string]string{"status": "ok"}, err)
}
