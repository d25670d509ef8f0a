//go:build !system

package cloud_test

import (
	"database/sql"
	"os"
	"path/filepath"
	"testing"

	"github.com/tillbox/tillbox/shared/sqlite"
)

// storage is HQ's database as its operator sees it: here SQLite, and PostgreSQL under the build tag system.
type storage struct {
	t    *testing.T
	url  string
	path string
}

func newStorage(t *testing.T, dir string) storage {
	return storage{t: t, path: filepath.Join(dir, "hq.db")}
}

func (s storage) open() *sql.DB { return must(sqlite.OpenWriter(s.path))(s.t) }

// backUp copies the database, and returns what puts the copy back. HQ must be stopped for both.
func (s storage) backUp() (restore func()) {
	data := must(os.ReadFile(s.path))(s.t)
	return func() { check(s.t, os.WriteFile(s.path, data, 0o600)) }
}
