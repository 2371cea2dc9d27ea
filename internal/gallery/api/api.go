// Package api holds what a gallery and its clients say to each other, and a client.
// The gallery's openapi.json describes the same for other languages.
package api

import (
	"crypto/rand"
	"encoding/base64"
	"errors"
	"regexp"
	"time"
)

// Prefix is where the API lies, relative to a gallery's address.
const Prefix = "api/v1/"

// MaxContent is the most bytes that a [Content] may have, as [Content.Size] counts them.
const MaxContent = 2 << 20

// Content is all that a run needs. The gallery stores it without reading it.
type Content struct {
	IR     string            `json:"ir"` // JSON text
	Source string            `json:"source,omitempty"`
	Params map[string]string `json:"params,omitempty"`
	Seed   uint64            `json:"seed"`
	Inputs map[string]File   `json:"inputs,omitempty"`
	Log    []byte            `json:"log,omitempty"`
}

// A File is one of a model's inputs. Its name is a label from a stranger, never a path to trust.
type File struct {
	Name    string `json:"name"`
	Content []byte `json:"content"`
}

// Size counts bytes as they are before any encoding.
func (c Content) Size() int {
	size := len(c.IR) + len(c.Source) + len(c.Log)
	for name, value := range c.Params {
		size += len(name) + len(value)
	}
	for name, file := range c.Inputs {
		size += len(name) + len(file.Name) + len(file.Content)
	}
	return size
}

// A Ref names one version of an entry. Versions count from 1, and 0 stands for the latest.
type Ref struct {
	ID      string `json:"id"`
	Version int    `json:"version"`
}

// A Draft is a whole version of an entry, to be saved.
type Draft struct {
	Title       string   `json:"title"`
	Description string   `json:"description"`
	Tags        []string `json:"tags,omitempty"`
	Content     Content  `json:"content"`
	Thumbnail   []byte   `json:"thumbnail,omitempty"` // PNG
	ForkOf      *Ref     `json:"fork_of,omitempty"`   // an update ignores it
	Version     int      `json:"version,omitempty"`   // the one that an update replaces
}

// A Summary describes one version of an entry.
type Summary struct {
	ID           string    `json:"id"`
	Version      int       `json:"version"`
	Title        string    `json:"title"`
	Description  string    `json:"description"`
	Tags         []string  `json:"tags"`
	Created      time.Time `json:"created"` // of the first version
	Updated      time.Time `json:"updated"` // of this one
	HasThumbnail bool      `json:"has_thumbnail"`
	HasLog       bool      `json:"has_log"`
	Forks        int       `json:"forks"`
	ForkOf       *Ref      `json:"fork_of,omitempty"`
	Mine         bool      `json:"mine"` // the request's token owns it
}

// An Entry is a version with its content.
type Entry struct {
	Summary
	Content Content `json:"content"`
}

// A Query chooses entries. Those that meet all of it come newest first.
type Query struct {
	Words  string
	Tag    string
	ForkOf string
	Mine   bool
	Cursor string // the Next of the page before
	Limit  int    // 0 leaves it to the gallery
}

// A Page is part of the answer to a [Query].
type Page struct {
	Entries []Summary `json:"entries"`
	Next    string    `json:"next,omitempty"`
}

// A Version is one line of an entry's history.
type Version struct {
	Version int       `json:"version"`
	Title   string    `json:"title"`
	Created time.Time `json:"created"`
}

// An Ancestor is a version that an entry descends from. A deleted one has no title.
type Ancestor struct {
	Ref
	Title   string `json:"title"`
	Deleted bool   `json:"deleted"`
}

// A Tag is counted over the latest versions.
type Tag struct {
	Name  string `json:"name"`
	Count int    `json:"count"`
}

// An Error is a gallery's refusal.
type Error struct {
	Status int    `json:"-"` // of HTTP
	Reason string `json:"error"`
}

func (e *Error) Error() string { return e.Reason }

// Status is the HTTP status of the refusal in err, or 0 if there is none.
func Status(err error) int {
	if refusal, ok := errors.AsType[*Error](err); ok {
		return refusal.Status
	}
	return 0
}

// NewToken mints a token. Whoever has it owns all that was saved with it.
func NewToken() string {
	var secret [32]byte
	rand.Read(secret[:])
	return base64.RawURLEncoding.EncodeToString(secret[:])
}

var tokenShape = regexp.MustCompile(`^[A-Za-z0-9._~-]+$`)

// CheckToken says why a gallery would refuse a token, without repeating it.
func CheckToken(token string) error {
	if len(token) < 32 || len(token) > 256 || !tokenShape.MatchString(token) {
		return errors.New("a token is 32 to 256 random letters, digits or signs from - _ . ~")
	}
	return nil
}
