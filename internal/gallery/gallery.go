//go:build !js

package gallery

import (
	"cmp"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	_ "modernc.org/sqlite" // the driver

	"github.com/orrery/orrery/internal/safefile"
)

// The limits that [Options] can move.
const (
	DefaultMaxBytes        = 10 << 30
	DefaultWritesPerMinute = 60
)

// Options are the operator's choices. The zero value is a good one.
type Options struct {
	MaxBytes        int64        // of the whole database
	WritesPerMinute int          // from one address; below 0 there is no limit
	TrustProxy      bool         // a client's address is the last in X-Forwarded-For
	Log             *slog.Logger // gets a line for each request; may be nil
}

// A Gallery is an open database. It is safe for concurrent use.
type Gallery struct {
	path    string
	options Options
	limiter *limiter
	// Writes queue for one connection, as SQLite would have them poll for its lock. Reads never wait for them.
	writer, readers *sql.DB
	readEntry       *sql.Stmt
}

// applicationID, "Orry" in ASCII, marks a file as a gallery.
const applicationID = 0x4f727279

// A released migration never changes. The database's user_version counts those that it has had.
//
//go:embed migrations/*.sql
var migrations embed.FS

// Open opens the gallery at path, or starts one there. It must be closed.
func Open(path string, options Options) (*Gallery, error) {
	options.MaxBytes = cmp.Or(options.MaxBytes, DefaultMaxBytes)
	options.WritesPerMinute = cmp.Or(options.WritesPerMinute, DefaultWritesPerMinute)
	options.Log = cmp.Or(options.Log, slog.New(slog.DiscardHandler))
	g := &Gallery{options: options, limiter: &limiter{most: options.WritesPerMinute}}
	if err := g.open(path); err != nil {
		return nil, fmt.Errorf("cannot open the gallery %s: %w", path, err)
	}
	return g, nil
}

func (g *Gallery) open(path string) (err error) {
	if g.path, err = filepath.Abs(path); err != nil {
		return err
	}
	if info, err := os.Stat(g.path); err == nil && info.IsDir() {
		return errors.New("it is a folder: name a file, such as gallery.db")
	}
	if err := os.MkdirAll(filepath.Dir(g.path), 0o755); err != nil {
		return err
	}
	if g.writer, err = connect(g.path, 1, "_txlock=immediate&_pragma=synchronous(FULL)&_pragma=foreign_keys(1)"); err != nil {
		return err
	}
	if err = g.write(migrate); err == nil { // only now is the file known to be ours to alter
		_, err = g.writer.Exec("PRAGMA journal_mode = WAL; PRAGMA journal_size_limit = 67108864")
	}
	if err == nil {
		g.readers, err = connect(g.path, 8, "")
	}
	if err != nil {
		g.writer.Close()
		return err
	}
	if g.readEntry, err = g.readers.Prepare(entryQuery); err != nil {
		g.Close()
	}
	return err
}

func connect(path string, connections int, settings string) (*sql.DB, error) {
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: "_pragma=busy_timeout(10000)&" + settings}
	db, err := sql.Open("sqlite", address.String())
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(connections)
	db.SetMaxIdleConns(connections)
	return db, nil
}

func migrate(c *change) error {
	var application, version, tables int
	err := c.tx.QueryRow(`SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
		FROM pragma_application_id, pragma_user_version`).Scan(&application, &version, &tables)
	if err != nil {
		return err
	}
	steps, _ := fs.Glob(migrations, "migrations/*.sql") // sorted; the pattern is sound
	switch {
	case application != applicationID && (tables > 0 || version != 0) || version < 0:
		return errors.New("it is another program's database: name a new file")
	case version > len(steps):
		return fmt.Errorf("a newer release wrote it (format %d, and this one reads up to %d): upgrade orrery", version, len(steps))
	}
	for i := version; i < len(steps); i++ {
		step, err := migrations.ReadFile(steps[i])
		if err == nil {
			_, err = c.tx.Exec(fmt.Sprintf("%s\nPRAGMA application_id = %d; PRAGMA user_version = %d", step, applicationID, i+1))
		}
		if err != nil {
			return fmt.Errorf("%s: %w", steps[i], err)
		}
	}
	return nil
}

// Close waits for the queries that have begun.
func (g *Gallery) Close() error { return errors.Join(g.readers.Close(), g.writer.Close()) }

// Backup copies the gallery, as it is at one moment, to a file that [Open] can open. Writes go on meanwhile.
// The copy appears whole or not at all.
func (g *Gallery) Backup(path string) error {
	if err := g.backup(path); err != nil {
		return fmt.Errorf("cannot back up to %s: %w", path, err)
	}
	return nil
}

func (g *Gallery) backup(path string) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	for _, ending := range []string{"", "-wal", "-shm"} {
		if safefile.Same(path, g.path+ending) {
			return errors.New("that is the gallery itself: name another file")
		}
	}
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return errors.New("it is not a plain file: name one, such as backup.db")
	}
	if _, err := os.Stat(path + "-wal"); err == nil {
		return errors.New("a database there is in use, or was not closed: name another file")
	}
	path, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	spool, err := os.CreateTemp(filepath.Dir(path), ".backup-*")
	if err != nil {
		return errors.Unwrap(err)
	}
	defer os.Remove(spool.Name())
	_, err = g.readers.Exec("VACUUM INTO ?", spool.Name())
	if err := errors.Join(err, spool.Sync(), spool.Close()); err != nil {
		return err
	}
	return os.Rename(spool.Name(), path)
}
