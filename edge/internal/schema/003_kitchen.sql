-- +goose Up
-- Only tickets that are still to be made. An id tells its age, and the journal keeps the history.
CREATE TABLE kitchen_tickets (
    id       INTEGER PRIMARY KEY,
    station  TEXT NOT NULL,
    document BLOB NOT NULL
) STRICT;
