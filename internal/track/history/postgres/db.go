// Package postgres keeps a history in a PostgreSQL database, in tables whose names start with nf_.
package postgres

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"io/fs"
	"math/rand/v2"
	"strconv"
	"time"

	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"

	"neuroflake/internal/track/history"
	"neuroflake/internal/track/history/sqlstore"
)

//go:embed migrations/*.sql
var migrations embed.FS

const (
	// schemaVersion is the number of the last migration.
	schemaVersion = 1
	versionTable  = "nf_migrations"
)

// Open opens an existing history, or returns history.ErrNoHistory.
func Open(ctx context.Context, address Address) (history.Store, error) {
	return connect(ctx, address, false)
}

// Create opens a history, and first makes its tables if there are none. The database must exist.
func Create(ctx context.Context, address Address) (history.Store, error) {
	return connect(ctx, address, true)
}

func connect(ctx context.Context, address Address, create bool) (history.Store, error) {
	db := stdlib.OpenDB(*address.config)
	e := engine{db, address}
	// On one connection, the lock around a migration belongs to the session that migrates.
	db.SetMaxOpenConns(1)
	if err := prepare(ctx, db, create); err != nil {
		db.Close()
		return nil, e.Explain(err)
	}
	return sqlstore.New(db, e), nil
}

func prepare(ctx context.Context, db *sql.DB, create bool) error {
	if err := waitForSlot(ctx, db); err != nil {
		return err
	}
	var exists bool
	var version int
	err := db.QueryRowContext(ctx, `SELECT to_regclass($1) IS NOT NULL`, versionTable).Scan(&exists)
	if err == nil && exists {
		err = db.QueryRowContext(ctx, `SELECT coalesce(max(version_id), 0) FROM `+versionTable).Scan(&version)
	}
	switch {
	case err != nil, version == schemaVersion:
		return err
	case version > schemaVersion:
		return sqlstore.TooNew(version, schemaVersion)
	case version == 0 && !create:
		return history.ErrNoHistory
	}
	return migrate(ctx, db)
}

// waitForSlot outlasts a rush of jobs, each of which holds its connection for a moment.
func waitForSlot(ctx context.Context, db *sql.DB) error {
	const patience, pause = 30 * time.Second, 500 * time.Millisecond
	for start := time.Now(); ; time.Sleep(rand.N(pause)) {
		if err := db.PingContext(ctx); stateOf(err) != tooManyConnections || time.Since(start) > patience {
			return err
		}
	}
}

// migrate waits for the writers' lock. goose's own is polled, which would let many new jobs through one a second.
func migrate(ctx context.Context, db *sql.DB) error {
	files, err := fs.Sub(migrations, "migrations")
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(goose.DialectPostgres, db, files, goose.WithTableName(versionTable), goose.WithDisableGlobalRegistry(true))
	if err != nil {
		return err
	}
	if _, err := db.ExecContext(ctx, `SET lock_timeout = `+strconv.Itoa(lockWaitMillis)+`; SELECT pg_advisory_lock`+lockKey); err != nil {
		return err
	}
	_, err = provider.Up(ctx)
	_, unlockErr := db.ExecContext(ctx, `SELECT pg_advisory_unlock`+lockKey)
	return errors.Join(err, unlockErr)
}
