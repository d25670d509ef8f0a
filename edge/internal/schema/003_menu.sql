-- +goose Up
CREATE TABLE menu_items (
    code     TEXT PRIMARY KEY,
    document BLOB NOT NULL
) STRICT;

-- One row: every item's code, as a JSON list in the order that they are shown.
CREATE TABLE menu_order (codes TEXT NOT NULL) STRICT;
INSERT INTO menu_order VALUES ('[]');

-- The items that are limited.
CREATE TABLE stock (
    item     TEXT PRIMARY KEY,
    document BLOB NOT NULL
) STRICT, WITHOUT ROWID;
