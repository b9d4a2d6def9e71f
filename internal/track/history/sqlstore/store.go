// Package sqlstore keeps a history in an SQL database, with statements that SQLite and PostgreSQL both take.
//
// A row for each attempt would be many times larger and slower than the questions allow. So tests are numbered, and one row
// of nf_results packs what one batch of reports says of one block of 256 tests: a test's record costs one block.
// The same row of nf_outlines holds only the failures and the stretches of tests that fared alike, which is all that a ranking needs.
package sqlstore

import (
	"context"
	"database/sql"
	"errors"
	"fmt"

	"neuroflake/internal/track/history"
)

// ErrDamaged is content that no release can have written.
var ErrDamaged = errors.New("its content is damaged")

// Engine is what differs between databases.
type Engine interface {
	// Lock waits until tx is the only writer. Writers take turns, so they can number rows themselves and never deadlock.
	Lock(ctx context.Context, tx *sql.Tx) error
	// Insert adds many rows in tx, which runs on conn. values holds one row after another.
	Insert(ctx context.Context, conn *sql.Conn, tx *sql.Tx, table string, columns []string, values []any) error
	// Shrink gives back the space of deleted rows.
	Shrink(ctx context.Context) error
	// Explain words an error for the user, and passes nil through.
	Explain(err error) error
}

// Store is an open history.
type Store struct {
	db     *sql.DB
	engine Engine
}

var _ history.Store = (*Store)(nil)

// New takes over a database that has, or is about to get, the current schema.
func New(db *sql.DB, engine Engine) *Store { return &Store{db, engine} }

// Close releases the database.
func (s *Store) Close() error { return s.db.Close() }

// Read runs work on one snapshot.
func (s *Store) Read(ctx context.Context, work func(*Tx) error) error {
	return s.engine.Explain(s.transact(ctx, &sql.TxOptions{ReadOnly: true, Isolation: sql.LevelRepeatableRead}, work))
}

// Write runs work as the only writer, and returns nil only when all of it is on the disk.
func (s *Store) Write(ctx context.Context, work func(*Tx) error) error {
	// A snapshot from before the lock would miss the last writer's rows.
	return s.engine.Explain(s.transact(ctx, &sql.TxOptions{Isolation: sql.LevelReadCommitted}, func(t *Tx) error {
		if err := s.engine.Lock(ctx, t.tx); err != nil {
			return err
		}
		return work(t)
	}))
}

func (s *Store) transact(ctx context.Context, options *sql.TxOptions, work func(*Tx) error) error {
	conn, err := s.db.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	// Each statement heeds ctx. A rollback in the background would race with Engine.Insert.
	tx, err := conn.BeginTx(context.WithoutCancel(ctx), options)
	if err != nil {
		return err
	}
	// After a commit this does nothing, and after an error the database has often rolled back by itself.
	defer func() { _ = tx.Rollback() }()
	if err := work(&Tx{ctx, conn, tx, s.engine}); err != nil {
		return err
	}
	return tx.Commit()
}

// TooNew is the error for a schema that a later release wrote.
func TooNew(version, known int) error {
	return fmt.Errorf("%w: it has schema version %d, newer than the %d that this program reads; upgrade neuroflake", history.ErrUnusable, version, known)
}
