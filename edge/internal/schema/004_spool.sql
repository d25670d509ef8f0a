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

-- With this, no printer's work passes over the backlog of another, and no drawer's over that of its printer.
CREATE INDEX print_jobs_by_state ON print_jobs (state, station, ticket IS NULL);

-- The latest jobs that have printed, so that they can be printed again.
CREATE TABLE printed_jobs (
    pos        INTEGER PRIMARY KEY,
    id         INTEGER NOT NULL,
    state      TEXT    NOT NULL,
    station    TEXT    NOT NULL,
    printed_ms INTEGER NOT NULL,
    reprint    INTEGER NOT NULL,
    title      TEXT    NOT NULL,
    ticket     BLOB,
    -- These are the paper of an on-screen printer.
    columns    INTEGER NOT NULL,
    bytes      BLOB
) STRICT;

-- What has been learnt of each printer: whether it answers, and whether a transfer to it may have broken off.
CREATE TABLE print_devices (
    device  TEXT    PRIMARY KEY,
    answers INTEGER NOT NULL,
    proof   TEXT    NOT NULL,
    torn    INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
