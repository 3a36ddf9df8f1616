CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL);

-- An ingested folder. `device` tells an empty mount point from a folder that was emptied.
CREATE TABLE roots (name TEXT PRIMARY KEY, path BLOB NOT NULL, device TEXT NOT NULL);

-- What is followed in a root: '' for all of it, else one file.
CREATE TABLE targets (root TEXT NOT NULL, file TEXT NOT NULL, PRIMARY KEY (root, file));

-- While `signature` matches the file on disk, it need not be hashed again.
CREATE TABLE files (
    root TEXT NOT NULL,
    file TEXT NOT NULL,
    signature TEXT,
    content INTEGER NOT NULL,
    PRIMARY KEY (root, file)
);

-- What some bytes were parsed to, shared by all their copies. `sha256` is NULL for what was
-- never opened. A stale content still answers queries until a fresh parse replaces it.
-- `title` is the one that its passages are indexed under; `listed_title` is the one that is shown.
CREATE TABLE contents (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    sha256 TEXT,
    format TEXT,
    state TEXT NOT NULL,
    reason TEXT,
    unread_pages TEXT NOT NULL DEFAULT '[]',
    title TEXT NOT NULL DEFAULT '',
    date TEXT,
    pages INTEGER,
    descendants INTEGER NOT NULL DEFAULT 0,
    ocr INTEGER NOT NULL DEFAULT 0,
    stale INTEGER NOT NULL DEFAULT 0,
    withdrawn INTEGER NOT NULL DEFAULT 0,
    page_labels TEXT NOT NULL DEFAULT '{}',
    listed_title TEXT NOT NULL DEFAULT '',
    date_from TEXT,
    file_date TEXT,
    language TEXT
);
CREATE INDEX contents_by_hash ON contents (sha256);
CREATE INDEX contents_by_date ON contents (date);
CREATE INDEX contents_unread ON contents (state) WHERE state != 'read';
CREATE INDEX contents_marked ON contents (format) WHERE format != 'record';

-- The user's title and date for a document. NULL leaves its own, and a date of '' is none.
-- Each change takes a new number. The last three columns say where the document was last seen.
CREATE TABLE edits (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    sha256 TEXT NOT NULL UNIQUE,
    title TEXT,
    date TEXT,
    content INTEGER NOT NULL,
    root TEXT NOT NULL,
    doc TEXT NOT NULL
);

-- A member's name continues its parent's path, unless it is a collection's record.
CREATE TABLE members (
    parent INTEGER NOT NULL,
    name TEXT NOT NULL,
    is_record INTEGER NOT NULL,
    content INTEGER NOT NULL,
    PRIMARY KEY (parent, name)
);
CREATE INDEX members_by_content ON members (content);

-- The ledger: each file, and each member of it to any depth.
CREATE TABLE documents (
    root TEXT NOT NULL,
    file TEXT NOT NULL,
    doc TEXT NOT NULL,
    content INTEGER NOT NULL
);
CREATE INDEX documents_by_file ON documents (root, file);
CREATE INDEX documents_by_content ON documents (content);

CREATE TABLE elements (
    content INTEGER NOT NULL,
    number INTEGER NOT NULL,
    kind TEXT NOT NULL,
    page INTEGER,
    ocr INTEGER NOT NULL,
    section TEXT NOT NULL,
    caption TEXT NOT NULL,
    columns TEXT NOT NULL,
    region TEXT,
    text TEXT NOT NULL,
    anchors TEXT NOT NULL,
    words BLOB NOT NULL,
    picture BLOB,
    PRIMARY KEY (content, number)
);

-- Ids only grow, so each derived index is complete up to the highest id it holds.
-- A row of a long table `repeats` if earlier rows have all its wordings. It then gets no vector.
CREATE TABLE passages (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    content INTEGER NOT NULL,
    element INTEGER NOT NULL,
    kind TEXT NOT NULL,
    pictured INTEGER NOT NULL,
    page INTEGER,
    start INTEGER NOT NULL,
    stop INTEGER NOT NULL,
    context TEXT NOT NULL,
    columns TEXT NOT NULL,
    text TEXT NOT NULL,
    repeats INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX passages_by_content ON passages (content);
CREATE INDEX passages_by_page ON passages (content, page);
CREATE INDEX passages_by_kind ON passages (kind, repeats);

-- The terms that a document goes by. Those of its name belong to one file of one root.
CREATE TABLE marks (
    term TEXT NOT NULL,
    content INTEGER NOT NULL,
    field TEXT NOT NULL,
    root TEXT,
    file TEXT
);
CREATE INDEX marks_by_term ON marks (term, field, content);
CREATE INDEX marks_by_content ON marks (content);
CREATE INDEX marks_by_file ON marks (root, file) WHERE root IS NOT NULL;

-- Passage ids that are deleted here but may linger in an index or in a free page.
CREATE TABLE removals (first INTEGER NOT NULL, last INTEGER NOT NULL);

-- A row publishes the vector file of that generation.
CREATE TABLE segments (
    generation INTEGER PRIMARY KEY AUTOINCREMENT,
    space TEXT NOT NULL,
    model TEXT NOT NULL,
    first INTEGER NOT NULL,
    last INTEGER NOT NULL,
    count INTEGER NOT NULL
);
