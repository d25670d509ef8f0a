// Package schema holds the migrations of a box's database. The highest number is the data's format version.
// A migration that has been released never changes.
package schema

import "embed"

// Migrations are numbered SQL files.
//
//go:embed *.sql
var Migrations embed.FS
