-- +goose Up
-- Only unfinished jobs are here, in the order of their ids.
CREATE TABLE print_jobs (
    id         INTEGER PRIMARY KEY,
    state      TEXT    NOT NULL,
    station    TEXT    NOT NULL,
    epoch      INTEGER NOT NULL,
    created_ms INTEGER NOT NULL,
    reprint    INTEGER NOT NULL,
    title      TEXT    NOT NULL,
    -- A job with no ticket opens the drawer.
    ticket     BLOB
) STRICT;

-- With this, no printer's work passes over the backlog of another.
CREATE INDEX print_jobs_by_state ON print_jobs (state, station);

-- The paper of the on-screen printers. Only the latest rows are kept.
CREATE TABLE printouts (
    pos        INTEGER PRIMARY KEY,
    job        INTEGER NOT NULL,
    station    TEXT    NOT NULL,
    printed_ms INTEGER NOT NULL,
    columns    INTEGER NOT NULL,
    title      TEXT    NOT NULL,
    ticket     BLOB,
    bytes      BLOB    NOT NULL
) STRICT;
