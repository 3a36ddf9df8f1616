-- A conversation, or a piece of work. Its columns differ in whose words they may hold:
-- `request` the user's, `cited` also those of its `sources`, and `whole` those of any document.
CREATE TABLE jobs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    kind TEXT NOT NULL,
    parent INTEGER REFERENCES jobs ON DELETE CASCADE,
    state TEXT NOT NULL,
    created REAL NOT NULL,
    crashes INTEGER NOT NULL DEFAULT 0,
    request TEXT NOT NULL,
    error TEXT,
    cited TEXT,
    whole TEXT
);
CREATE INDEX jobs_by_parent ON jobs (parent);
CREATE INDEX jobs_by_state ON jobs (state);

CREATE TABLE sources (job INTEGER NOT NULL REFERENCES jobs ON DELETE CASCADE, sha256 TEXT NOT NULL);
CREATE INDEX sources_by_job ON sources (job);

-- A part of a job that belongs to one document, and goes with it: a grid's row, or a correction.
CREATE TABLE parts (
    job INTEGER NOT NULL REFERENCES jobs ON DELETE CASCADE,
    kind TEXT NOT NULL,
    key TEXT NOT NULL,
    sha256 TEXT,
    body TEXT NOT NULL,
    PRIMARY KEY (job, kind, key)
);

-- The library's documents when it was last looked at, and how often some have left since the start.
CREATE TABLE held (sha256 TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE departures (count INTEGER NOT NULL);
INSERT INTO departures VALUES (0);
