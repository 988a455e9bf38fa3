-- One row per indexed state of a file. A file that changes gets a new id.
CREATE TABLE search_docs (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    file     INTEGER NOT NULL UNIQUE,
    path     TEXT NOT NULL,
    role     INTEGER NOT NULL,
    count    INTEGER NOT NULL, -- of passages
    length   INTEGER NOT NULL, -- in terms
    passages BLOB NOT NULL
);

-- Each write adds a segment, named by its last document, so that an edit never
-- rewrites the long postings of common terms.
CREATE TABLE search_postings (
    term    TEXT NOT NULL,
    segment INTEGER NOT NULL,
    runs    BLOB NOT NULL
);
CREATE UNIQUE INDEX search_terms ON search_postings (term, segment);

-- Documents that are gone but still have postings.
CREATE TABLE search_deleted (id INTEGER PRIMARY KEY);

CREATE TABLE search_totals (docs INTEGER NOT NULL, passages INTEGER NOT NULL, length INTEGER NOT NULL);
INSERT INTO search_totals VALUES (0, 0, 0);
