-- +goose Up
CREATE TABLE epochs (
    first_pos INTEGER PRIMARY KEY,
    id        INTEGER NOT NULL UNIQUE,
    series    TEXT    NOT NULL UNIQUE
) STRICT;

-- An epoch's entries are contiguous, so (epoch, seq) needs no index of its own.
CREATE TABLE journal (
    pos     INTEGER PRIMARY KEY,
    epoch   INTEGER NOT NULL,
    seq     INTEGER NOT NULL,
    at_ms   INTEGER NOT NULL,
    actor   TEXT    NOT NULL,
    type    TEXT    NOT NULL,
    version INTEGER NOT NULL,
    subject TEXT    NOT NULL,
    payload BLOB    NOT NULL,
    hash    BLOB    NOT NULL,
    -- The last entry of a keyed command holds its idempotency record, which is neither hashed nor synced.
    key     INTEGER,
    request BLOB,
    answer  BLOB
) STRICT;

-- +goose StatementBegin
CREATE TRIGGER journal_is_never_changed BEFORE UPDATE ON journal
BEGIN SELECT RAISE(ABORT, 'the journal is append-only'); END;
-- +goose StatementEnd
-- +goose StatementBegin
CREATE TRIGGER journal_is_never_cut BEFORE DELETE ON journal
BEGIN SELECT RAISE(ABORT, 'the journal is append-only'); END;
-- +goose StatementEnd

-- Keys that no longer fit in memory. day counts from 1970, and is when the key was written here.
CREATE TABLE spilled_keys (
    key INTEGER PRIMARY KEY,
    pos INTEGER NOT NULL,
    day INTEGER NOT NULL
) STRICT;

CREATE TABLE counters (
    name  TEXT PRIMARY KEY,
    value INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

-- Small state that is held whole in memory, such as the menu and the settings.
CREATE TABLE documents (
    name     TEXT PRIMARY KEY,
    document BLOB NOT NULL
) STRICT;
