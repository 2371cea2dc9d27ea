-- A deleted entry stays as a link in its forks' lineage, with no owner and version 0.
CREATE TABLE entries (
  seq INTEGER PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  owner BLOB, -- the SHA-256 of a token
  version INTEGER NOT NULL, -- the latest
  created INTEGER NOT NULL, -- Unix seconds
  forks INTEGER NOT NULL DEFAULT 0,
  parent TEXT REFERENCES entries (id),
  parent_version INTEGER
) STRICT;

-- The large columns come last, so that a listing never reads them.
CREATE TABLE versions (
  entry INTEGER NOT NULL REFERENCES entries (seq),
  version INTEGER NOT NULL,
  created INTEGER NOT NULL,
  has_thumbnail INTEGER NOT NULL,
  has_log INTEGER NOT NULL,
  title TEXT NOT NULL,
  tags TEXT NOT NULL, -- a JSON list
  description TEXT NOT NULL,
  thumbnail BLOB,
  content TEXT NOT NULL, -- JSON, as it is served
  PRIMARY KEY (entry, version)
) STRICT;

CREATE TABLE tags (name TEXT PRIMARY KEY, uses INTEGER NOT NULL) STRICT, WITHOUT ROWID;
CREATE INDEX tags_by_use ON tags (uses DESC, name);

-- A row for each living entry, by its seq. The terms come ready cut, with spaces between them.
CREATE VIRTUAL TABLE search USING fts5 (
  terms, content = '', contentless_delete = 1, detail = none, tokenize = "ascii tokenchars '_'"
);
