-- Times are Unix nanoseconds. A released migration is never edited: add the next number.

CREATE TABLE runs (
  seq        INTEGER PRIMARY KEY, -- order of creation, so a checkpoint updates no index
  id         TEXT NOT NULL UNIQUE,
  machine    TEXT NOT NULL,
  state      TEXT NOT NULL,
  query      TEXT NOT NULL,
  session_id TEXT NOT NULL,
  finished   INTEGER NOT NULL,
  created    INTEGER NOT NULL,
  updated    INTEGER NOT NULL,
  checkpoint BLOB
) STRICT;

-- It is small and pruned in batches, so its times need no index.
CREATE TABLE sessions (
  id      TEXT PRIMARY KEY,
  expires INTEGER NOT NULL,
  used    INTEGER NOT NULL,
  data    BLOB
) STRICT;

CREATE TABLE cached (
  kind  TEXT NOT NULL,
  key   TEXT NOT NULL,
  saved INTEGER NOT NULL,
  size  INTEGER NOT NULL,
  value BLOB,
  PRIMARY KEY (kind, key)
) STRICT;
CREATE INDEX cached_by_age ON cached (kind, saved, size);

CREATE TABLE memories (
  scope     TEXT NOT NULL,
  question  TEXT NOT NULL,
  words     TEXT NOT NULL, -- the question's stems, joined by spaces
  created   INTEGER NOT NULL,
  learning  TEXT NOT NULL,
  citations BLOB,
  PRIMARY KEY (scope, question)
) STRICT;
CREATE INDEX memories_by_age ON memories (created);

CREATE TABLE catalog (
  key        TEXT NOT NULL, -- the name, folded
  ecosystem  TEXT NOT NULL,
  name       TEXT NOT NULL,
  aliases    TEXT NOT NULL, -- one a line
  url        TEXT NOT NULL,
  folder     TEXT NOT NULL,
  tag_prefix TEXT NOT NULL,
  language   TEXT NOT NULL,
  monorepo   INTEGER NOT NULL,
  origin     TEXT NOT NULL,
  id         INTEGER PRIMARY KEY,
  UNIQUE (name COLLATE NOCASE, ecosystem)
) STRICT;
CREATE INDEX catalog_by_key ON catalog (key);

CREATE TABLE catalog_aliases (
  key   TEXT NOT NULL,
  entry INTEGER NOT NULL,
  PRIMARY KEY (key, entry)
) STRICT, WITHOUT ROWID;
CREATE INDEX catalog_aliases_by_entry ON catalog_aliases (entry);
