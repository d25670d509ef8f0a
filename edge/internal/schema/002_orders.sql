-- +goose Up
-- An order is its events. This row says where they are, and has the columns to find it by.
CREATE TABLE orders (
    id            INTEGER PRIMARY KEY,
    business_date TEXT    NOT NULL,
    series        TEXT    NOT NULL,
    count         INTEGER NOT NULL,
    -- The table's label, or '' at the counter, for as long as the bill is open.
    open_at       TEXT,
    -- What someone might type to find it, each between line breaks.
    words         TEXT    NOT NULL,
    -- The journal positions of its events, as a JSON array.
    trail         BLOB    NOT NULL,
    -- How a list shows it. A sale that was one event has none, being as quick to fold as to read.
    summary       BLOB,
    -- What its events add up to, for as long as the bill is open and so is read again and again.
    document      BLOB
) STRICT;

CREATE UNIQUE INDEX orders_by_number ON orders (business_date, series, count);
CREATE INDEX open_orders ON orders (open_at) WHERE open_at IS NOT NULL;
