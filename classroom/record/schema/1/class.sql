-- Whatever is about a student refers to them, or to their sheet, ON DELETE CASCADE: that is how they are erased.

CREATE TABLE settings (
    name TEXT PRIMARY KEY,
    value TEXT NOT NULL -- JSON
);

CREATE TABLE students (
    id TEXT PRIMARY KEY,
    has_left INTEGER NOT NULL DEFAULT 0,
    details TEXT NOT NULL -- JSON
);

CREATE TABLE sheets (
    code TEXT PRIMARY KEY,
    assignment TEXT NOT NULL,
    handout TEXT NOT NULL, -- its folder: day2, day2-retake, day2-practice-2
    kind TEXT NOT NULL CHECK (kind IN ('own', 'lettered', 'retake', 'practice', 'borrowed')),
    label TEXT NOT NULL, -- its ID in key.json
    student TEXT REFERENCES students ON DELETE CASCADE, -- NULL for a lettered copy that nobody has claimed
    written_name TEXT NOT NULL DEFAULT '',
    borrowed_from TEXT, -- the code of the classmate's sheet whose numbers it has
    purpose TEXT NOT NULL,
    title TEXT NOT NULL,
    questions TEXT NOT NULL, -- JSON: [name, number, kind, points] for each, so that totals need no body
    printed INTEGER NOT NULL DEFAULT 0, -- its files have all been written once
    issued_at TEXT NOT NULL
);
CREATE UNIQUE INDEX one_file_for_each_label ON sheets (handout, label) WHERE borrowed_from IS NULL;
CREATE INDEX sheets_by_assignment ON sheets (assignment);
CREATE INDEX sheets_by_student ON sheets (student);

CREATE TABLE sheet_bodies (
    code TEXT PRIMARY KEY REFERENCES sheets ON DELETE CASCADE,
    body BLOB NOT NULL -- the Sheet, as compressed JSON
);

CREATE TABLE submissions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    handout TEXT NOT NULL,
    name TEXT NOT NULL,
    kind TEXT NOT NULL CHECK (kind IN ('notebook', 'table')),
    digest TEXT NOT NULL,
    sender TEXT REFERENCES students ON DELETE CASCADE,
    named_sender TEXT NOT NULL, -- as the school's system named them; empty where the sender is only a guess
    late INTEGER NOT NULL,
    attempt INTEGER,
    sent_at TEXT,
    received_at TEXT NOT NULL,
    -- 'unfinished' is read again if it is given again: it had a problem, or needed a sandbox that was not there.
    state TEXT NOT NULL CHECK (state IN ('received', 'done', 'unfinished')),
    problems TEXT NOT NULL DEFAULT '[]' -- JSON
);
CREATE INDEX submissions_by_digest ON submissions (handout, digest);
CREATE INDEX submissions_by_name ON submissions (handout, name, sender);
CREATE INDEX submissions_by_sender ON submissions (sender);

CREATE TABLE submission_files (
    submission INTEGER PRIMARY KEY REFERENCES submissions ON DELETE CASCADE,
    content BLOB NOT NULL -- as it came, compressed
);

CREATE TABLE tries (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    code TEXT NOT NULL REFERENCES sheets ON DELETE CASCADE,
    source TEXT NOT NULL,
    origin TEXT NOT NULL,
    key TEXT,
    submission INTEGER REFERENCES submissions ON DELETE SET NULL,
    arrival INTEGER NOT NULL, -- its submission, or else the last one before it: work keeps its place while it is held
    late INTEGER NOT NULL,
    attempt INTEGER,
    sent_at TEXT,
    received_at TEXT NOT NULL,
    unseen TEXT NOT NULL, -- JSON: the questions that it had no place for
    answers TEXT NOT NULL, -- JSON
    UNIQUE (code, key)
);
CREATE INDEX tries_by_submission ON tries (submission);

-- Written in the same transaction as the tries that they are for.
CREATE TABLE marks (
    code TEXT PRIMARY KEY REFERENCES sheets ON DELETE CASCADE,
    marks TEXT NOT NULL -- JSON
);

-- Settled rows stay, with withdrawn tries among them, so that grading the same file again does not bring them back.
CREATE TABLE held (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    handout TEXT NOT NULL,
    code TEXT NOT NULL REFERENCES sheets ON DELETE CASCADE, -- the sheet that it seems to answer
    sender TEXT REFERENCES students ON DELETE CASCADE,
    submission INTEGER REFERENCES submissions ON DELETE CASCADE,
    written_name TEXT NOT NULL,
    reason TEXT NOT NULL,
    work TEXT NOT NULL, -- JSON: the try that it would be
    state TEXT NOT NULL CHECK (state IN ('waiting', 'counted', 'set aside'))
);
CREATE INDEX held_by_code ON held (code);
CREATE INDEX held_by_submission ON held (submission);
CREATE INDEX held_by_sender ON held (sender);

CREATE TABLE hand_marks (
    code TEXT NOT NULL REFERENCES sheets ON DELETE CASCADE,
    question TEXT NOT NULL,
    points REAL NOT NULL,
    rubric TEXT NOT NULL, -- JSON: the lines that were met, counted from 1
    comment TEXT NOT NULL,
    replaced INTEGER NOT NULL DEFAULT 0, -- a different answer has come in since
    PRIMARY KEY (code, question)
);

CREATE TABLE excusals (
    assignment TEXT NOT NULL,
    student TEXT NOT NULL REFERENCES students ON DELETE CASCADE,
    comment TEXT NOT NULL,
    PRIMARY KEY (assignment, student)
);

CREATE TABLE history (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    at TEXT NOT NULL,
    assignment TEXT NOT NULL,
    student TEXT REFERENCES students ON DELETE CASCADE,
    code TEXT REFERENCES sheets ON DELETE CASCADE,
    what TEXT NOT NULL
);
