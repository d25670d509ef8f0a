package cloud

import (
	"context"
	"fmt"
	"os"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/tillbox/tillbox/cloud/internal/database"
	"github.com/tillbox/tillbox/cloud/internal/fleet"
	"github.com/tillbox/tillbox/shared/link"
)

// The files in a data folder.
const (
	databaseFile = "hq.db"
	// postgresFile is there instead, if the database is PostgreSQL. It does not hold the URL, which may hold a password.
	postgresFile = "postgres"
	keyFile      = "hq.key"
	brokerFolder = "broker"
)

// openDatabase refuses the kind of database that the folder does not go with, which would pass for a new, empty HQ.
func (hq *HQ) openDatabase(ctx context.Context, url string, metrics prometheus.Registerer) (err error) {
	sqlite, postgres := hq.dir.Path(databaseFile), hq.dir.Path(postgresFile)
	if _, err := os.Stat(postgres); err == nil && url == "" {
		return fmt.Errorf("this HQ keeps its data in PostgreSQL, so give its URL with --database or TILLBOX_DATABASE. "+
			"To start an empty SQLite database instead, remove %s", postgres)
	}
	if _, err := os.Stat(sqlite); err == nil && url != "" {
		return fmt.Errorf("this HQ keeps its data in SQLite, so leave out --database and TILLBOX_DATABASE. "+
			"To use PostgreSQL instead, first move %s away", sqlite)
	}
	if hq.db, err = database.Open(ctx, database.Config{URL: url, Path: sqlite, Metrics: metrics}); err != nil || url == "" {
		return err
	}
	_, err = hq.dir.Keep(postgresFile, func() ([]byte, error) { return []byte("This HQ keeps its data in PostgreSQL.\n"), nil })
	return err
}

// checkIdentity refuses a folder whose keys are not those that the database's stores trust.
func checkIdentity(ctx context.Context, stores *fleet.Fleet, cfg Config) error {
	known, err := stores.KnownAs(ctx)
	if err != nil || known == (fleet.Identity{Key: link.KeyOf(stores.Key), Pin: stores.Pin}) {
		return err
	}
	if cfg.Rekey {
		return stores.Rekey(ctx)
	}
	file := keyFile
	if known.Key == link.KeyOf(stores.Key) {
		file = "ca.pem"
	}
	return fmt.Errorf("%s in %s is lost, or is not the one that this database's stores trust. Check --data, or copy hq.key and ca.pem "+
		"there from a backup. If there is none, run `tillbox-hq rekey`, and then give each store a new code with `tillbox-hq store add`",
		file, cfg.Dir)
}
