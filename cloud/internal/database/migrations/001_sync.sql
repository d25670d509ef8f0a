-- SQLite and PostgreSQL both run this file, so it uses only BIGINT, BOOLEAN, TEXT and BYTEA.
-- Times are Unix milliseconds.

-- +goose Up
CREATE TABLE tenants (
    tenant     TEXT PRIMARY KEY,
    created_ms BIGINT NOT NULL
);

CREATE TABLE tokens (
    digest     BYTEA PRIMARY KEY,
    tenant     TEXT   NOT NULL REFERENCES tenants,
    created_ms BIGINT NOT NULL
);

CREATE TABLE stores (
    id              BIGINT PRIMARY KEY,
    tenant          TEXT    NOT NULL REFERENCES tenants,
    name            TEXT    NOT NULL,
    code_digest     BYTEA   NOT NULL UNIQUE,
    code_expires_ms BIGINT  NOT NULL,
    -- The public key of the box that joined.
    box             TEXT    UNIQUE,
    -- The rest is as of the box's latest upload.
    contact_ms      BIGINT  NOT NULL DEFAULT 0,
    today           TEXT    NOT NULL DEFAULT '',
    currency        TEXT    NOT NULL DEFAULT '',
    backlog         BIGINT  NOT NULL DEFAULT 0,
    diverged        BOOLEAN NOT NULL DEFAULT FALSE,
    held            BIGINT  NOT NULL DEFAULT 0,
    UNIQUE (tenant, name)
);

-- The last entry that HQ holds of each epoch.
CREATE TABLE cursors (
    tenant TEXT   NOT NULL,
    store  BIGINT NOT NULL REFERENCES stores,
    epoch  BIGINT NOT NULL,
    seq    BIGINT NOT NULL,
    hash   BYTEA  NOT NULL,
    PRIMARY KEY (store, epoch)
);

-- Every store's journal. This table and orders take a row for each sale, so they pay for no foreign key.
-- A subject may be anything that staff typed, which PostgreSQL's TEXT cannot always hold.
CREATE TABLE entries (
    tenant  TEXT   NOT NULL,
    store   BIGINT NOT NULL,
    epoch   BIGINT NOT NULL,
    seq     BIGINT NOT NULL,
    at_ms   BIGINT NOT NULL,
    actor   TEXT   NOT NULL,
    type    TEXT   NOT NULL,
    version BIGINT NOT NULL,
    subject BYTEA  NOT NULL,
    payload BYTEA  NOT NULL,
    hash    BYTEA  NOT NULL,
    PRIMARY KEY (store, epoch, seq)
);

-- What has come so far of an entry that is too large for one message.
CREATE TABLE parts (
    tenant      TEXT   NOT NULL,
    store       BIGINT NOT NULL REFERENCES stores,
    hash        BYTEA  NOT NULL,
    start_bytes BIGINT NOT NULL,
    data        BYTEA  NOT NULL,
    PRIMARY KEY (store, start_bytes)
);

-- Entries that are stored but could not be applied. pos counts a store's entries, of all epochs, as they came.
CREATE TABLE held (
    tenant  TEXT   NOT NULL,
    store   BIGINT NOT NULL REFERENCES stores,
    pos     BIGINT NOT NULL,
    epoch   BIGINT NOT NULL,
    seq     BIGINT NOT NULL,
    subject BYTEA  NOT NULL,
    reason  TEXT   NOT NULL,
    PRIMARY KEY (store, pos)
);
CREATE INDEX held_by_subject ON held (store, subject);

CREATE TABLE orders (
    tenant   TEXT   NOT NULL,
    store    BIGINT NOT NULL,
    id       BYTEA  NOT NULL,
    document BYTEA  NOT NULL,
    PRIMARY KEY (store, id)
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
