-- +goose Up
-- What the journal adds up to as far as some position, so that a restart goes on from there.
-- Without its one row, the books are worked out again from the beginning.
CREATE TABLE books (
    id       INTEGER PRIMARY KEY CHECK (id = 1),
    document BLOB NOT NULL
) STRICT;

-- A Z report is the journal's entry at pos. This row finds it, and has what a list shows of it.
CREATE TABLE z_reports (
    pos           INTEGER PRIMARY KEY,
    number        TEXT    NOT NULL UNIQUE,
    business_date TEXT    NOT NULL,
    summary       BLOB    NOT NULL,
    printed       INTEGER NOT NULL
) STRICT;

CREATE INDEX z_reports_by_date ON z_reports (business_date);

-- A closed shift is the journal's entry at pos.
CREATE TABLE closed_shifts (
    pos INTEGER PRIMARY KEY,
    id  TEXT NOT NULL UNIQUE
) STRICT;
