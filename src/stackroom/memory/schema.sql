-- `body` is the whole finding. The other columns and tables are indexes of it.
CREATE TABLE findings (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    found_at REAL NOT NULL,
    used_at REAL NOT NULL,
    uses INTEGER NOT NULL,
    valid INTEGER NOT NULL,
    emptied INTEGER NOT NULL,
    checksum INTEGER NOT NULL,
    body BLOB NOT NULL
);
CREATE INDEX findings_by_time ON findings (found_at);

CREATE TABLE origins (
    finding INTEGER NOT NULL REFERENCES findings ON DELETE CASCADE,
    sha256 TEXT NOT NULL,
    root TEXT NOT NULL,
    doc TEXT NOT NULL
);
CREATE INDEX origins_by_finding ON origins (finding);

-- Of valid findings, and of those that the user rejected.
CREATE TABLE gists (
    finding INTEGER NOT NULL REFERENCES findings ON DELETE CASCADE,
    gist TEXT NOT NULL
);
CREATE INDEX gists_by_finding ON gists (finding);
CREATE INDEX gists_by_gist ON gists (gist);

-- The entity graph: names that share a statement of a valid finding are tied.
CREATE TABLE mentions (
    finding INTEGER NOT NULL REFERENCES findings ON DELETE CASCADE,
    statement INTEGER NOT NULL,
    name TEXT NOT NULL,
    pivotal INTEGER NOT NULL
);
CREATE INDEX mentions_by_finding ON mentions (finding);
