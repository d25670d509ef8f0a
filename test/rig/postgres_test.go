//go:build system

package rig_test

import (
	"testing"

	"github.com/tillbox/tillbox/test/rig"
)

func TestPostgresIsDurableAndTakesSettings(t *testing.T) {
	pg := must(rig.StartPostgres(t.Context(), "", "work_mem=7MB"))(t)
	const query = "SELECT current_setting('fsync'), current_setting('synchronous_commit'), current_setting('work_mem')"
	if got, err := rig.Run(t.Context(), "psql", "-XAtc", query, pg.URL); got != "on|on|7MB" {
		t.Errorf("settings = %q, %v; want on|on|7MB", got, err)
	}
	if err := pg.Stop(); err != nil {
		t.Error(err)
	}
}
