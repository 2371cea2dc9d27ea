//go:build !js

package gallery

import (
	"bytes"
	"database/sql"
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"time"

	"github.com/orrery/orrery/internal/gallery/api"
)

// Each answer comes from one statement, and so from one moment.

const (
	summaryColumns = `e.seq, e.id, v.version, title, description, tags, e.created, v.created,
		has_thumbnail, has_log, forks, coalesce(parent, ''), coalesce(parent_version, 0), owner`
	// oneVersion takes a version, or 0, and an id.
	oneVersion    = " FROM entries e JOIN versions v ON v.entry = e.seq AND v.version = coalesce(nullif(?, 0), e.version) WHERE e.id = ?"
	latestVersion = " CROSS JOIN versions v ON v.entry = e.seq AND v.version = e.version" // CROSS fixes the order of the loops
	entryQuery    = "SELECT " + summaryColumns + ", content" + oneVersion

	defaultPage, maxPage = 24, 100
	maxListed            = 1000 // versions, ancestors or tags
)

type scanner interface{ Scan(...any) error }

// scanSummary reads summaryColumns, and any after them into more.
func scanSummary(row scanner, who owner, more ...any) (s api.Summary, seq int64, err error) {
	var (
		tags, holder     []byte
		created, updated int64
		parent           api.Ref
	)
	err = row.Scan(append([]any{&seq, &s.ID, &s.Version, &s.Title, &s.Description, &tags, &created, &updated,
		&s.HasThumbnail, &s.HasLog, &s.Forks, &parent.ID, &parent.Version, &holder}, more...)...)
	if err != nil {
		return s, 0, err
	}
	s.Created, s.Updated, s.Mine = moment(created), moment(updated), bytes.Equal(holder, who)
	if parent.ID != "" {
		s.ForkOf = &parent
	}
	err = json.Unmarshal(tags, &s.Tags)
	return s, seq, err
}

func moment(unix int64) time.Time { return time.Unix(unix, 0).UTC() }

// collect never returns a nil list, which JSON would spell null.
func collect[T any](db *sql.DB, scan func(scanner, *T) error, query string, args ...any) ([]T, error) {
	rows, err := db.Query(query, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	all := []T{}
	for rows.Next() {
		var one T
		if err := scan(rows, &one); err != nil {
			return nil, err
		}
		all = append(all, one)
	}
	return all, rows.Err()
}

// entry is an [api.Entry] in JSON. The content is spliced in, as an encoder would parse all of it again.
func (g *Gallery) entry(ref api.Ref, who owner) (json.RawMessage, error) {
	var content string
	summary, _, err := scanSummary(g.readEntry.QueryRow(ref.Version, ref.ID), who, &content)
	if err != nil {
		return nil, orMissing(err, ref)
	}
	text, err := json.Marshal(summary)
	return fmt.Appendf(bytes.TrimSuffix(text, []byte("}")), `,"content":%s}`+"\n", content), err
}

func (g *Gallery) thumbnail(ref api.Ref) (picture []byte, version int, err error) {
	err = g.readers.QueryRow("SELECT thumbnail, v.version"+oneVersion, ref.Version, ref.ID).Scan(&picture, &version)
	return picture, version, orMissing(err, ref)
}

// list goes by the order of creation, which no edit changes, so pages neither skip nor repeat an entry.
func (g *Gallery) list(q api.Query, who owner) (page api.Page, err error) {
	before := int64(math.MaxInt64)
	if q.Cursor != "" {
		if before, err = strconv.ParseInt(q.Cursor, 10, 64); err != nil || before < 1 {
			return page, malformed("cursor must be the next of an earlier page")
		}
	}
	from, args := " FROM entries e"+latestVersion+" WHERE e.seq < ? ORDER BY e.seq", []any{before, q.Limit + 1}
	if terms := match(q, who); terms != "" {
		from = " FROM search CROSS JOIN entries e ON e.seq = search.rowid" + latestVersion + " WHERE search MATCH ? AND search.rowid < ? ORDER BY search.rowid"
		args = append([]any{terms}, args...)
	}
	var seqs []int64
	page.Entries, err = collect(g.readers, func(row scanner, s *api.Summary) (err error) {
		var seq int64
		*s, seq, err = scanSummary(row, who)
		seqs = append(seqs, seq)
		return err
	}, "SELECT "+summaryColumns+from+" DESC LIMIT ?", args...)
	if len(page.Entries) > q.Limit {
		page.Entries, page.Next = page.Entries[:q.Limit], strconv.FormatInt(seqs[q.Limit-1], 10)
	}
	return page, err
}

func (g *Gallery) versions(id string) ([]api.Version, error) {
	versions, err := collect(g.readers, func(row scanner, v *api.Version) error {
		var created int64
		err := row.Scan(&v.Version, &v.Title, &created)
		v.Created = moment(created)
		return err
	}, "SELECT v.version, title, v.created FROM entries e JOIN versions v ON v.entry = e.seq WHERE id = ? ORDER BY v.version DESC LIMIT ?", id, maxListed)
	if err == nil && len(versions) == 0 {
		err = sql.ErrNoRows
	}
	return versions, orMissing(err, api.Ref{ID: id})
}

func (g *Gallery) lineage(id string) ([]api.Ancestor, error) {
	line, err := collect(g.readers, func(row scanner, a *api.Ancestor) error {
		return row.Scan(&a.ID, &a.Version, &a.Title, &a.Deleted)
	}, `WITH RECURSIVE line (id, version, depth) AS (
			SELECT id, version, 0 FROM entries WHERE id = ? AND version > 0
			UNION ALL
			SELECT parent, parent_version, depth + 1 FROM line JOIN entries USING (id) WHERE parent NOT NULL AND depth < ?
		)
		SELECT id, line.version, coalesce(title, ''), title IS NULL FROM line JOIN entries USING (id)
		LEFT JOIN versions v ON v.entry = seq AND v.version = line.version ORDER BY depth`, id, maxListed)
	if err != nil {
		return nil, err
	}
	if len(line) == 0 {
		return nil, orMissing(sql.ErrNoRows, api.Ref{ID: id})
	}
	return line[1:], nil
}

func (g *Gallery) tags() ([]api.Tag, error) {
	return collect(g.readers, func(row scanner, t *api.Tag) error { return row.Scan(&t.Name, &t.Count) },
		"SELECT name, uses FROM tags ORDER BY uses DESC, name LIMIT ?", maxListed)
}
