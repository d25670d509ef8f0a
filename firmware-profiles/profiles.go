// Package profiles holds the printer models that are built in, a TOML file for each. See docs/profiles.md.
package profiles

import "embed"

// Files are the profiles, each under its name.
//
//go:embed *.toml
var Files embed.FS
