package api

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
	"unicode"
)

// MaxBody bounds a request or an answer. JSON may spend six bytes on one of a [Content].
const MaxBody = 6*MaxContent + 1<<20

// A Client talks to one gallery. A refusal comes back as an [*Error].
type Client struct {
	Base  string       // the gallery's address, such as https://example.org/gallery
	Token string       // needed only to write, and to learn what is one's own
	HTTP  *http.Client // nil gives up after a minute
}

// Link is the address to share for an entry.
func (c Client) Link(ref Ref) string { return c.at("e/" + url.PathEscape(ref.ID) + ref.query()) }

// ParseLink reads what [Client.Link] gives, or the address of the page that it leads to.
func ParseLink(link string) (base string, ref Ref, err error) {
	strange := fmt.Errorf("%q is not a link to a gallery's entry, such as https://example.org/e/ID", link)
	u, err := url.Parse(link)
	if err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return "", Ref{}, strange
	}
	path, query := strings.TrimSuffix(u.Path, "/"), u.RawQuery
	if page, ok := strings.CutPrefix(u.Fragment, "/gallery/"); ok {
		path = strings.TrimSuffix(path, "/index.html")
		ref.ID, query, _ = strings.Cut(page, "?")
	} else if at := strings.LastIndex(path, "/e/"); at >= 0 {
		path, ref.ID = path[:at], path[at+len("/e/"):]
	}
	values, _ := url.ParseQuery(query) // it keeps the pairs that it can read
	if values.Has("version") {
		if ref.Version, err = strconv.Atoi(values.Get("version")); err != nil || ref.Version < 1 {
			return "", Ref{}, fmt.Errorf("the version in %q must be a whole number from 1", link)
		}
	}
	if ref.ID == "" || strings.Contains(ref.ID, "/") {
		return "", Ref{}, strange
	}
	return (&url.URL{Scheme: u.Scheme, User: u.User, Host: u.Host, Path: path}).String(), ref, nil
}

// Create saves a new entry, which the client's token owns.
func (c Client) Create(ctx context.Context, draft Draft) (Summary, error) {
	return call[Summary](ctx, c, http.MethodPost, "entries", draft)
}

// Update adds a version, if draft.Version is still the latest.
func (c Client) Update(ctx context.Context, id string, draft Draft) (Summary, error) {
	return call[Summary](ctx, c, http.MethodPut, entryPath(id), draft)
}

// Delete removes every version of an entry. Its forks stay.
func (c Client) Delete(ctx context.Context, id string) error {
	_, err := c.send(ctx, http.MethodDelete, entryPath(id), nil)
	return err
}

// Get fetches a version with its content.
func (c Client) Get(ctx context.Context, ref Ref) (Entry, error) {
	return call[Entry](ctx, c, http.MethodGet, entryPath(ref.ID)+ref.query(), nil)
}

// Thumbnail fetches a version's PNG.
func (c Client) Thumbnail(ctx context.Context, ref Ref) ([]byte, error) {
	return c.send(ctx, http.MethodGet, entryPath(ref.ID)+"/thumbnail"+ref.query(), nil)
}

// List fetches one page of entries.
func (c Client) List(ctx context.Context, q Query) (Page, error) {
	values := url.Values{"q": {q.Words}, "tag": {q.Tag}, "fork_of": {q.ForkOf}, "cursor": {q.Cursor}, "mine": {strconv.FormatBool(q.Mine)}}
	if q.Limit != 0 {
		values.Set("limit", strconv.Itoa(q.Limit))
	}
	return call[Page](ctx, c, http.MethodGet, "entries?"+values.Encode(), nil)
}

// Versions lists an entry's history, newest first.
func (c Client) Versions(ctx context.Context, id string) ([]Version, error) {
	answer, err := call[struct{ Versions []Version }](ctx, c, http.MethodGet, entryPath(id)+"/versions", nil)
	return answer.Versions, err
}

// Lineage lists an entry's ancestors, nearest first.
func (c Client) Lineage(ctx context.Context, id string) ([]Ancestor, error) {
	answer, err := call[struct{ Ancestors []Ancestor }](ctx, c, http.MethodGet, entryPath(id)+"/lineage", nil)
	return answer.Ancestors, err
}

// Tags lists the most used tags.
func (c Client) Tags(ctx context.Context) ([]Tag, error) {
	answer, err := call[struct{ Tags []Tag }](ctx, c, http.MethodGet, "tags", nil)
	return answer.Tags, err
}

func (c Client) at(path string) string { return strings.TrimRight(c.Base, "/") + "/" + path }

func entryPath(id string) string { return "entries/" + url.PathEscape(id) }

func (r Ref) query() string {
	if r.Version == 0 {
		return ""
	}
	return "?version=" + strconv.Itoa(r.Version)
}

func call[T any](ctx context.Context, c Client, method, path string, body any) (answer T, err error) {
	text, err := c.send(ctx, method, path, body)
	if err == nil && json.Unmarshal(text, &answer) != nil {
		err = fmt.Errorf("%s does not answer as a gallery does: check the address", c.Base)
	}
	return answer, err
}

func (c Client) send(ctx context.Context, method, path string, body any) ([]byte, error) {
	var text bytes.Buffer
	if body != nil {
		if err := json.NewEncoder(&text).Encode(body); err != nil {
			return nil, err
		}
	}
	request, err := http.NewRequestWithContext(ctx, method, c.at(Prefix+path), &text)
	if err != nil {
		return nil, fmt.Errorf("%q is not an address such as https://example.org", c.Base)
	}
	if body != nil {
		request.Header.Set("Content-Type", "application/json")
	}
	if c.Token != "" {
		request.Header.Set("Authorization", "Bearer "+c.Token)
	}
	response, err := cmp.Or(c.HTTP, &http.Client{Timeout: time.Minute}).Do(request)
	if err != nil {
		return nil, fmt.Errorf("cannot reach the gallery at %s: %w", c.Base, errors.Unwrap(err))
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(io.LimitReader(response.Body, MaxBody+1))
	switch {
	case err != nil:
		return nil, fmt.Errorf("the answer from %s broke off: %w", c.Base, err)
	case len(answer) > MaxBody:
		return nil, fmt.Errorf("the answer from %s is larger than any that a gallery gives", c.Base)
	case response.Request.Method != method: // a redirect has turned a write into a read
		return nil, fmt.Errorf("%s has moved to %s://%s: use the new address", c.Base, response.Request.URL.Scheme, response.Request.URL.Host)
	case response.StatusCode/100 != 2:
		return nil, c.refusal(response.StatusCode, answer)
	}
	return answer, nil
}

func (c Client) refusal(status int, answer []byte) *Error {
	refusal := &Error{Status: status}
	if json.Unmarshal(answer, refusal) != nil || refusal.Reason == "" {
		refusal.Reason = fmt.Sprintf("%s answered %d %s: check that a gallery is running there", c.Base, status, http.StatusText(status))
	}
	// A stranger's words must not drive the terminal that shows them.
	refusal.Reason = strings.Join(strings.FieldsFunc(refusal.Reason, unicode.IsControl), " ")
	return refusal
}
