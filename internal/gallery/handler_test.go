//go:build !js

package gallery

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/netip"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/orrery/orrery/internal/gallery/api"
)

const entries = "/api/v1/entries"

func asJSON(value any) string { return string(must(json.Marshal(value))) }

func TestBadRequestsAreRefusedWithTheReasonAndStoreNothing(t *testing.T) {
	s := newSite(t, Options{})
	with := func(edit func(*api.Draft)) string {
		d := draft("title")
		edit(&d)
		return asJSON(d)
	}
	check := func(method, path, body string, status int, reason string, headers ...string) {
		t.Helper()
		got := s.raw(method, path, body, headers...)
		refusal := &api.Error{Status: got.Code}
		same(t, "JSON", json.Unmarshal(got.Body.Bytes(), refusal), nil)
		refused(t, refusal, status, reason)
	}
	for body, reason := range map[string]string{
		"": "JSON object", "[]": "JSON object", "null": "title is empty", `{"title":`: "not a draft", "\"\xff\"": "UTF-8", "{} {}": "goes on",
		`{"titel": ""}`: `unknown field "titel"`, `{"tags": "a"}`: "tags must be a list", `{"content": {"seed": -1}}`: "content.seed must be a whole",
		`{"thumbnail": "?"}`:                                                               "base64",
		with(func(d *api.Draft) { d.Title = "a\x1b[2J" }):                                  "U+001B",
		with(func(d *api.Draft) { d.Title = strings.Repeat("é", 201) }):                    "201 characters",
		with(func(d *api.Draft) { d.Tags = make([]string, 17) }):                           "17 tags",
		with(func(d *api.Draft) { d.Content.IR = "[]" }):                                   "content.ir",
		with(func(d *api.Draft) { d.Content.IR = strings.Repeat(`{"a":`, 99_999) }):        "content.ir",
		with(func(d *api.Draft) { d.Content.Seed = 1 << 53 }):                              "2^53",
		with(func(d *api.Draft) { d.Thumbnail = []byte("<svg/>") }):                        "PNG",
		with(func(d *api.Draft) { d.Thumbnail = picture(9, 9)[:50] }):                      "PNG",
		with(func(d *api.Draft) { d.Thumbnail = append(picture(9, 9), "<b>text</b>"...) }): "PNG",
	} {
		check("POST", entries, body, 400, reason)
	}
	check("POST", entries, with(func(d *api.Draft) { d.Thumbnail = picture(1025, 1) }), 413, "1025×1")
	check("POST", entries, with(func(d *api.Draft) { d.Thumbnail = make([]byte, maxThumbnail+1) }), 413, "256 KiB")
	check("POST", entries, strings.Repeat(" ", api.MaxBody+1), 413, "2 MiB")
	check("POST", entries, asJSON(draft("title")), 400, "32 to 256", "Authorization", "Bearer short")
	for _, query := range []string{"limit=0", "limit=101", "cursor=x", "mine=perhaps", "q=%ff", "q=" + strings.Repeat("a", 201)} {
		name, _, _ := strings.Cut(query, "=")
		check("GET", entries+"?"+query, "", 400, name+" must")
	}
	check("GET", entries+"/x?version=0", "", 400, "version must")
	check("PATCH", entries, "", 405, "GET, POST")
	check("GET", "/api/v2/entries", "", 404, "openapi.json")
	same(t, "entries", s.titles(s.anyone, api.Query{}), nil)
	check("PUT", entries+"/"+s.publish(draft("title")), asJSON(draft("title")), 400, "version is missing")
}

func TestAModelMayFillItsLimitAndADeletionMakesRoomInAFullGallery(t *testing.T) {
	s, d := newSite(t, Options{MaxBytes: 4 << 20}), draft("large")
	fill := api.MaxContent - len(d.Content.IR) - len("a")
	d.Content.Inputs = map[string]api.File{"a": {Content: make([]byte, fill+1)}}
	refused(t, failure(s.author.Create(t.Context(), d)), 413, "limit is 2 MiB")
	d.Content.Inputs = map[string]api.File{"a": {Content: make([]byte, fill)}}
	id := s.publish(d)
	refused(t, failure(s.author.Update(t.Context(), id, replacing(1, d))), 413, "gallery is full")
	same(t, "entries", s.titles(s.anyone, api.Query{Words: "large"}), []string{"large"})
	same(t, "delete", s.author.Delete(t.Context(), id), nil)
	s.publish(d)
}

func TestTheSixtyFirstWriteWaitsAndOnlyATrustedProxyNamesTheAddress(t *testing.T) {
	for trust, another := range map[bool]int{false: 429, true: 404} {
		s := newSite(t, Options{TrustProxy: trust})
		for i := range 60 {
			same(t, "status", s.raw("DELETE", entries+"/x", "", "X-Forwarded-For", fmt.Sprintf("192.0.2.%d, 198.51.100.1", i)).Code, 404)
		}
		got := s.raw("POST", entries, "", "X-Forwarded-For", "198.51.100.1")
		if wait, _ := strconv.Atoi(got.Header().Get("Retry-After")); got.Code != 429 || wait < 1 || wait > 60 {
			t.Errorf("got %d, and %d s to wait", got.Code, wait)
		}
		same(t, "a read", s.raw("GET", entries, "", "X-Forwarded-For", "198.51.100.1").Code, 200)
		same(t, "another address", s.raw("DELETE", entries+"/x", "", "X-Forwarded-For", "198.51.100.2").Code, another)
	}
}

func TestTheLimiterSlidesAndItsMemoryIsBounded(t *testing.T) {
	l, start := limiter{most: 2}, time.Unix(1e9, 0)
	for i, write := range [][2]int{{0, 0}, {50, 0}, {59, 1}, {60, 0}, {61, 49}, {110, 0}, {500, 0}} { // seconds: when, and the wait
		sameSubscriber := netip.MustParseAddr(fmt.Sprint("2001:db8::", i))
		same(t, "wait", l.admit(sameSubscriber, start.Add(time.Duration(write[0])*time.Second)), time.Duration(write[1])*time.Second)
	}
	for i := range 5 * maxWriters {
		l.admit(netip.AddrFrom4([4]byte{10, 0, byte(i >> 8), byte(i)}), start.Add(time.Hour))
	}
	if held := len(l.young) + len(l.old); held > 2*maxWriters {
		t.Errorf("it holds %d addresses", held)
	}
}

func TestThumbnailsCannotPassForPagesAndLinksStayRelative(t *testing.T) {
	s := newSite(t, Options{})
	id := s.publish(fullDraft())
	header := s.raw("GET", entries+"/"+id+"/thumbnail", "").Header()
	same(t, "type", []string{header.Get("Content-Type"), header.Get("X-Content-Type-Options")}, []string{"image/png", "nosniff"})
	same(t, "unchanged", s.raw("GET", entries+"/"+id+"/thumbnail", "", "If-None-Match", header.Get("ETag")).Code, 304)
	same(t, "link", s.raw("GET", "/e/"+id+"?version=1", "").Header().Get("Location"), "../#/gallery/"+id+"?version=1")
}

func TestTheDescriptionHasEveryRouteAndFitsItsAnswer(t *testing.T) {
	s := newSite(t, Options{})
	served := s.raw("GET", "/api/v1/openapi.json", "").Body.Bytes()
	var spec struct {
		Paths map[string]map[string]json.RawMessage
	}
	same(t, "JSON", json.Unmarshal(served, &spec), nil)
	operations := 0
	for _, item := range spec.Paths {
		delete(item, "parameters")
		operations += len(item)
	}
	same(t, "operations", operations, len(routes))

	compiler := jsonschema.NewCompiler()
	same(t, "resource", compiler.AddResource("urn:spec", must(jsonschema.UnmarshalJSON(bytes.NewReader(served)))), nil)
	fits := func(pointer, text string) {
		schema := must(compiler.Compile("urn:spec#" + pointer + "/content/application~1json/schema"))
		same(t, pointer, schema.Validate(must(jsonschema.UnmarshalJSON(strings.NewReader(text)))), nil)
	}
	fork := replacing(1, forking(s.publish(draft("parent")), 1, fullDraft()))
	for _, r := range routes {
		method := strings.ToLower(r.method)
		var operation struct {
			RequestBody any
			Responses   map[int]any
		}
		if json.Unmarshal(spec.Paths[r.path][method], &operation) != nil {
			t.Fatalf("%s %s is not described", r.method, r.path)
		}
		pointer := "/paths/" + strings.ReplaceAll(r.path, "/", "~1") + "/" + method
		if operation.RequestBody != nil {
			fits(pointer+"/requestBody", asJSON(fork))
		}
		got := s.raw(r.method, strings.Replace(r.path, "{id}", s.publish(fork), 1), asJSON(fork))
		if got.Code >= 400 || operation.Responses[got.Code] == nil {
			t.Errorf("%s %s gave %d %s", r.method, r.path, got.Code, got.Body)
		} else if got.Header().Get("Content-Type") == "application/json" {
			fits(fmt.Sprint(pointer, "/responses/", got.Code), got.Body.String())
		}
	}
}

func TestTheServerLinksNothingThatCouldRunAModel(t *testing.T) {
	const module = "github.com/orrery/orrery"
	inert := []string{module + "/internal/gallery", module + "/internal/gallery/api", module + "/internal/safefile"}
	linked := strings.Fields(string(must(exec.Command("go", "list", "-deps", ".").Output())))
	same(t, "itself among them", slices.Contains(linked, inert[0]), true)
	for _, name := range linked {
		if strings.HasPrefix(name, module) && !slices.Contains(inert, name) || strings.Contains(name, "starlark") || strings.Contains(name, "wazero") {
			t.Errorf("the gallery imports %s", name)
		}
	}
}
