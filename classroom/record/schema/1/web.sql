-- What the browser app keeps.

CREATE TABLE access_codes (
    student TEXT PRIMARY KEY REFERENCES students ON DELETE CASCADE,
    code TEXT NOT NULL UNIQUE -- private, unlike a sheet code
);

-- A handout with no row has never been opened, and students do not see it.
CREATE TABLE openings (
    handout TEXT PRIMARY KEY,
    is_open INTEGER NOT NULL,
    feedback TEXT NOT NULL CHECK (feedback IN ('withheld', 'at-once', 'released'))
);

-- What is typed and not yet handed in: by the sheet's student, or by the teacher from its paper.
CREATE TABLE drafts (
    code TEXT NOT NULL REFERENCES sheets ON DELETE CASCADE,
    typist TEXT NOT NULL CHECK (typist IN ('student', 'teacher')),
    answers TEXT NOT NULL, -- JSON
    saved_at TEXT NOT NULL,
    PRIMARY KEY (code, typist)
);

-- A student's hand-in, stored before it is acknowledged and marked afterwards.
CREATE TABLE receipts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    code TEXT NOT NULL REFERENCES sheets ON DELETE CASCADE,
    file_name TEXT NOT NULL, -- empty for typed answers
    digest TEXT NOT NULL,
    received_at TEXT NOT NULL,
    problems TEXT -- JSON; NULL until it has been marked
);
CREATE INDEX receipts_by_code ON receipts (code);

-- Emptied as the work is marked, when it joins the submissions and tries.
CREATE TABLE unmarked_work (
    receipt INTEGER PRIMARY KEY REFERENCES receipts ON DELETE CASCADE,
    content BLOB NOT NULL
);
