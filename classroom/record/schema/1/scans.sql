-- A sheet keeps every layout that it was printed in: an earlier printing may still be on a desk.
CREATE TABLE scan_layouts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    code TEXT NOT NULL REFERENCES sheets ON DELETE CASCADE,
    file TEXT NOT NULL,
    first_page INTEGER NOT NULL,
    layout TEXT NOT NULL, -- JSON
    UNIQUE (code, layout)
);

-- The files that were read to the end.
CREATE TABLE scan_files (
    handout TEXT NOT NULL,
    digest TEXT NOT NULL,
    PRIMARY KEY (handout, digest)
);

CREATE TABLE scan_pages (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    handout TEXT NOT NULL,
    file TEXT NOT NULL UNIQUE, -- in the class's scans folder, named by its digest
    origin TEXT NOT NULL, -- "pile.pdf, page 12"
    state TEXT NOT NULL CHECK (state IN ('read', 'lost', 'discarded')),
    code TEXT REFERENCES sheets ON DELETE CASCADE, -- NULL where it is no sheet of this class
    page INTEGER,
    late INTEGER NOT NULL,
    reason TEXT NOT NULL -- why it is lost
);
CREATE INDEX scan_pages_by_code ON scan_pages (code);

CREATE TABLE scan_readings (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    scan_page INTEGER NOT NULL REFERENCES scan_pages ON DELETE CASCADE,
    question TEXT NOT NULL,
    finding TEXT NOT NULL,
    text TEXT NOT NULL,
    confidence REAL NOT NULL,
    confirmed TEXT, -- what the teacher says is written: '' for a blank, NULL until they have looked
    UNIQUE (scan_page, question)
);

CREATE TABLE scan_pictures (
    reading INTEGER PRIMARY KEY REFERENCES scan_readings ON DELETE CASCADE,
    jpeg BLOB NOT NULL
);

-- Pages that the teacher says were never handed in.
CREATE TABLE scan_absences (
    code TEXT NOT NULL REFERENCES sheets ON DELETE CASCADE,
    page INTEGER NOT NULL,
    PRIMARY KEY (code, page)
);

-- Sheets whose readings have changed since they were marked.
CREATE TABLE scan_unmarked (
    code TEXT PRIMARY KEY REFERENCES sheets ON DELETE CASCADE
);
