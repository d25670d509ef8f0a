-- SQLite and PostgreSQL both run this file, so it uses only BIGINT, BOOLEAN, TEXT and BYTEA.
-- Times are Unix milliseconds.

-- +goose Up
-- What the stores know this HQ by: the public half of its key, and the pin of its certificate authority.
CREATE TABLE identity (
    only_row BIGINT PRIMARY KEY CHECK (only_row = 1),
    key      BYTEA NOT NULL,
    pin      BYTEA NOT NULL
);

CREATE TABLE tenants (
    tenant     TEXT PRIMARY KEY,
    created_ms BIGINT NOT NULL
);

CREATE TABLE tokens (
    digest     BYTEA PRIMARY KEY,
    id         TEXT   NOT NULL UNIQUE,
    -- An operator's token has none.
    tenant     TEXT   REFERENCES tenants,
    created_ms BIGINT NOT NULL
);

CREATE TABLE stores (
    id              BIGINT PRIMARY KEY,
    tenant          TEXT    NOT NULL REFERENCES tenants,
    name            TEXT    NOT NULL,
    -- The latest join code, and whether it may put another box in the place of one that has joined.
    code_digest     BYTEA   NOT NULL UNIQUE,
    code_expires_ms BIGINT  NOT NULL,
    code_replaces   BOOLEAN NOT NULL,
    code_spent      BOOLEAN NOT NULL DEFAULT FALSE,
    -- The public key of the box that joined. term counts such boxes, and is 0 until one has joined under HQ's present key.
    box             TEXT    UNIQUE,
    term            BIGINT  NOT NULL DEFAULT 0,
    -- When the journal last forked, or 0 once someone has looked into it.
    forked_ms       BIGINT  NOT NULL DEFAULT 0,
    -- The rest is as of the box's latest upload.
    contact_ms      BIGINT  NOT NULL DEFAULT 0,
    today           TEXT    NOT NULL DEFAULT '',
    currency        TEXT    NOT NULL DEFAULT '',
    backlog         BIGINT  NOT NULL DEFAULT 0,
    stuck           BOOLEAN NOT NULL DEFAULT FALSE,
    held            BIGINT  NOT NULL DEFAULT 0,
    UNIQUE (tenant, name)
);

-- A store's journal is a tree, since a box that went back or was cloned goes on from an entry that has been followed
-- before. A branch is an unbroken run of one epoch's entries, and one copy's journal is a path from a root.
-- Branches count from 1 as they come, so in the order (branch, seq) each entry comes after all that led to it.
CREATE TABLE branches (
    tenant     TEXT   NOT NULL,
    store      BIGINT NOT NULL REFERENCES stores,
    branch     BIGINT NOT NULL,
    epoch      BIGINT NOT NULL,
    -- The entry that it follows, which for the start of an epoch is the end of the one before. A root has 0 and 0.
    parent     BIGINT NOT NULL,
    parent_seq BIGINT NOT NULL,
    first_seq  BIGINT NOT NULL,
    -- Its last entry: HQ's cursor.
    seq        BIGINT NOT NULL,
    hash       BYTEA  NOT NULL,
    -- The branch that grew last has the store's highest.
    turn       BIGINT NOT NULL,
    PRIMARY KEY (store, branch)
);

-- Every store's journal. This table and orders take a row for each sale, so they pay for no foreign key.
-- A subject may be anything that staff typed, which PostgreSQL's TEXT cannot always hold.
CREATE TABLE entries (
    tenant  TEXT   NOT NULL,
    store   BIGINT NOT NULL,
    branch  BIGINT NOT NULL,
    epoch   BIGINT NOT NULL,
    seq     BIGINT NOT NULL,
    at_ms   BIGINT NOT NULL,
    actor   TEXT   NOT NULL,
    type    TEXT   NOT NULL,
    version BIGINT NOT NULL,
    subject BYTEA  NOT NULL,
    payload BYTEA  NOT NULL,
    hash    BYTEA  NOT NULL,
    PRIMARY KEY (store, branch, seq)
);

-- What has come so far of an entry that is too large for one message. sender is the box's live epoch, which tells clones apart.
CREATE TABLE parts (
    tenant      TEXT   NOT NULL,
    store       BIGINT NOT NULL REFERENCES stores,
    sender      BIGINT NOT NULL,
    hash        BYTEA  NOT NULL,
    start_bytes BIGINT NOT NULL,
    data        BYTEA  NOT NULL,
    PRIMARY KEY (store, sender, start_bytes)
);

-- Entries that are stored but could not be applied.
CREATE TABLE held (
    tenant  TEXT   NOT NULL,
    store   BIGINT NOT NULL REFERENCES stores,
    branch  BIGINT NOT NULL,
    seq     BIGINT NOT NULL,
    subject BYTEA  NOT NULL,
    reason  TEXT   NOT NULL,
    PRIMARY KEY (store, branch, seq)
);
CREATE INDEX held_by_subject ON held (store, subject);

-- An order has one history, numbered 1, unless it was changed on both sides of a fork. trail is a JSON array of the
-- branch and seq of each entry in that history, and document is what they fold to.
CREATE TABLE orders (
    tenant   TEXT   NOT NULL,
    store    BIGINT NOT NULL,
    id       BYTEA  NOT NULL,
    history  BIGINT NOT NULL,
    trail    BYTEA  NOT NULL,
    document BYTEA  NOT NULL,
    PRIMARY KEY (store, id, history)
);

-- The sums of orders, kept in step with them, so that a report reads a row for each store and none for each order.
CREATE TABLE days (
    tenant   TEXT   NOT NULL,
    date     TEXT   NOT NULL,
    store    BIGINT NOT NULL REFERENCES stores,
    currency TEXT   NOT NULL,
    orders   BIGINT NOT NULL,
    total    BIGINT NOT NULL,
    tax      BIGINT NOT NULL,
    refunded BIGINT NOT NULL,
    PRIMARY KEY (tenant, date, store, currency)
);
