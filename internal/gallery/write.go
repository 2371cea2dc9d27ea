//go:build !js

package gallery

import (
	"bytes"
	"crypto/rand"
	"crypto/sha256"
	"database/sql"
	"encoding/json"
	"errors"
	"net/http"
	"strings"
	"time"

	"github.com/orrery/orrery/internal/gallery/api"
)

// An owner is the SHA-256 of a token, or nil for a visitor. The token goes no further than ownerOf.
type owner []byte

func ownerOf(token string) (owner, error) {
	if err := api.CheckToken(token); err != nil {
		return nil, malformed("%v", err)
	}
	sum := sha256.Sum256([]byte(token))
	return sum[:], nil
}

const idLength = 12 // of base 32, so 60 bits

// A change is a transaction that holds the write lock from its start, so what it reads stays true.
// The first statement to fail undoes it, and those after it are skipped.
type change struct {
	tx       *sql.Tx
	prepared map[string]*sql.Stmt
	err      error
}

func (g *Gallery) write(edit func(*change) error) error {
	tx, err := g.writer.Begin()
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // after a commit it has nothing to do
	c := &change{tx: tx, prepared: map[string]*sql.Stmt{}}
	if err := edit(c); c.err != nil {
		return c.err
	} else if err != nil {
		return err
	}
	return tx.Commit()
}

// exec returns the id of the row that it inserted, if any.
func (c *change) exec(statement string, args ...any) (row int64) {
	if c.err == nil && c.prepared[statement] == nil {
		c.prepared[statement], c.err = c.tx.Prepare(statement)
	}
	var result sql.Result
	if c.err == nil {
		result, c.err = c.prepared[statement].Exec(args...)
	}
	if c.err == nil {
		row, c.err = result.LastInsertId()
	}
	return row
}

// A head is what a change needs to know of a living entry.
type head struct {
	seq     int64
	owner   []byte
	version int
	parent  string
	tags    string // JSON
}

func (c *change) head(id string) (h head, err error) {
	err = c.tx.QueryRow(`SELECT seq, owner, e.version, coalesce(parent, ''), tags
		FROM entries e JOIN versions v ON v.entry = seq AND v.version = e.version WHERE id = ?`, id).
		Scan(&h.seq, &h.owner, &h.version, &h.parent, &h.tags)
	return h, orMissing(err, api.Ref{ID: id})
}

func (c *change) owned(id string, who owner) (head, error) {
	h, err := c.head(id)
	if err == nil && !bytes.Equal(h.owner, who) {
		err = refuse(http.StatusForbidden, "entry %s belongs to someone else: fork it, or use the token that published it", id)
	}
	return h, err
}

// Add publishes drafts as the holder of token, all or none, at the cost of one sync.
func (g *Gallery) Add(token string, drafts ...api.Draft) (ids []string, err error) {
	who, err := ownerOf(token)
	if err != nil {
		return nil, err
	}
	tidied := make([]api.Draft, len(drafts))
	for i, d := range drafts {
		if tidied[i], err = tidy(d); err != nil {
			return nil, err
		}
	}
	err = g.write(func(c *change) error {
		ids, err = c.create(who, tidied...)
		if err != nil {
			return err
		}
		return c.fits(g.options.MaxBytes)
	})
	return ids, err
}

// save runs an edit that returns the id of the entry that it wrote, and describes the result.
func (g *Gallery) save(who owner, edit func(*change) (string, error)) (saved api.Summary, err error) {
	err = g.write(func(c *change) error {
		id, err := edit(c)
		if err != nil {
			return err
		}
		if err := c.fits(g.options.MaxBytes); err != nil {
			return err
		}
		saved, _, err = scanSummary(c.tx.QueryRow("SELECT "+summaryColumns+oneVersion, 0, id), who)
		return err
	})
	return saved, err
}

func (c *change) create(who owner, drafts ...api.Draft) (ids []string, err error) {
	now := time.Now().Unix()
	rows, terms := make([]int64, len(drafts)), make([]string, len(drafts))
	for i, d := range drafts {
		var parent api.Ref
		if d.ForkOf != nil {
			if parent, err = c.fork(*d.ForkOf); err != nil {
				return nil, err
			}
		}
		ids = append(ids, strings.ToLower(rand.Text()[:idLength]))
		rows[i] = c.exec("INSERT INTO entries (id, owner, version, created, parent, parent_version) VALUES (?, ?, 1, ?, nullif(?, ''), nullif(?, 0))",
			ids[i], []byte(who), now, parent.ID, parent.Version)
		c.addVersion(rows[i], 1, now, d)
		terms[i] = indexTerms(d, who, parent.ID)
	}
	for i, row := range rows { // together, or the index would flush between them
		c.index(row, terms[i])
	}
	return ids, nil
}

// fork counts one more fork of parent, and settles which version that is.
func (c *change) fork(parent api.Ref) (api.Ref, error) {
	h, err := c.head(parent.ID)
	if api.Status(err) == http.StatusNotFound {
		return parent, malformed("fork_of: %v", err)
	} else if err != nil {
		return parent, err
	}
	if parent.Version < 0 || parent.Version > h.version {
		return parent, malformed("fork_of: entry %s has versions 1 to %d", parent.ID, h.version)
	}
	if parent.Version == 0 {
		parent.Version = h.version
	}
	c.exec("UPDATE entries SET forks = forks + 1 WHERE seq = ?", h.seq)
	return parent, nil
}

func (c *change) update(id string, who owner, d api.Draft) error {
	h, err := c.owned(id, who)
	switch {
	case err != nil:
		return err
	case d.Version < 1:
		return malformed("version is missing: give the one that this update replaces, now %d", h.version)
	case d.Version != h.version:
		return refuse(http.StatusConflict, "entry %s is at version %d, and this update replaces %d: fetch it and try again, or fork it", id, h.version, d.Version)
	}
	c.unlist(h)
	c.exec("UPDATE entries SET version = version + 1 WHERE seq = ?", h.seq)
	c.addVersion(h.seq, h.version+1, time.Now().Unix(), d)
	c.index(h.seq, indexTerms(d, who, h.parent))
	return nil
}

func (c *change) addVersion(seq int64, version int, now int64, d api.Draft) {
	tags, _ := json.Marshal(d.Tags) // strings, numbers and bytes cannot fail
	content, _ := json.Marshal(d.Content)
	c.exec("INSERT INTO versions VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", seq, version, now,
		len(d.Thumbnail) > 0, len(d.Content.Log) > 0, d.Title, string(tags), d.Description, d.Thumbnail, string(content))
	for _, tag := range d.Tags {
		c.exec("INSERT INTO tags VALUES (?, 1) ON CONFLICT DO UPDATE SET uses = uses + 1", tag)
	}
}

func (c *change) index(seq int64, terms string) {
	c.exec("INSERT INTO search (rowid, terms) VALUES (?, ?)", seq, terms)
}

// unlist takes an entry's latest version out of the index and the counts of tags.
func (c *change) unlist(h head) {
	c.exec("DELETE FROM search WHERE rowid = ?", h.seq)
	c.exec("UPDATE tags SET uses = uses - 1 WHERE name IN (SELECT value FROM json_each(?))", h.tags)
	c.exec("DELETE FROM tags WHERE uses = 0")
}

// Remove deletes an entry, whoever owns it. Its forks stay.
func (g *Gallery) Remove(id string) error {
	return g.write(func(c *change) error {
		h, err := c.head(id)
		if err == nil {
			c.remove(h)
		}
		return err
	})
}

func (c *change) remove(h head) {
	c.unlist(h)
	c.exec("DELETE FROM versions WHERE entry = ?", h.seq)
	c.exec("UPDATE entries SET owner = NULL, version = 0 WHERE seq = ?", h.seq)
	c.exec("UPDATE entries SET forks = forks - 1 WHERE id = ?", h.parent)
}

// fits counts the pages in use, so a deletion makes room at once.
func (c *change) fits(most int64) error {
	var used int64
	err := c.tx.QueryRow("SELECT (page_count - freelist_count) * page_size FROM pragma_page_count, pragma_freelist_count, pragma_page_size").Scan(&used)
	if err == nil && used > most {
		return tooLarge("the gallery is full, at its limit of %.3g GiB: delete an entry, or ask its operator to raise the limit", float64(most)/(1<<30))
	}
	return err
}

// orMissing words the lack of a row.
func orMissing(err error, ref api.Ref) error {
	switch {
	case !errors.Is(err, sql.ErrNoRows):
		return err
	case ref.Version > 0:
		return refuse(http.StatusNotFound, "this gallery has no version %d of an entry %.20q", ref.Version, ref.ID)
	}
	return refuse(http.StatusNotFound, "this gallery has no entry %.20q: it may have been deleted", ref.ID)
}
