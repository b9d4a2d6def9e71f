// Package sqlite keeps a history in one SQLite file.
package sqlite

import (
	"context"
	"database/sql"
	_ "embed" // For the schema.
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"neuroflake/internal/track/history"
)

const (
	schemaVersion = 1
	applicationID = 0x4e464c4b // "NFLK"
	stateFolder   = ".neuroflake"
	// lockWaitMillis is how long a writer waits for the others. It is a judgement: longer than any merge of shards takes.
	lockWaitMillis = 300_000
)

//go:embed schema.sql
var schema string

// DB is an open history. Several processes may use one file at once.
type DB struct {
	sql  *sql.DB
	path string
}

var _ history.Store = (*DB)(nil)

// DefaultPath returns where the project at root keeps its history.
func DefaultPath(root string) string { return filepath.Join(root, stateFolder, "history.db") }

// Open opens an existing history, or returns history.ErrNoHistory.
func Open(ctx context.Context, path string) (*DB, error) {
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s: %w", path, history.ErrNoHistory)
	}
	return connect(path, func(db *DB) error { return db.read(ctx, func(tx *sql.Tx) error { return db.checkHeader(ctx, tx) }) })
}

// Create opens a history, and makes it first if there is none. It refuses a damaged one.
func Create(ctx context.Context, path string) (*DB, error) {
	folder := filepath.Dir(path)
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return nil, err
	}
	if filepath.Base(folder) == stateFolder {
		hideFromGit(folder)
	}
	return connect(path, func(db *DB) error {
		return db.write(ctx, func(tx *sql.Tx) error {
			err := db.checkHeader(ctx, tx)
			if errors.Is(err, history.ErrNoHistory) {
				_, err = tx.ExecContext(ctx, fmt.Sprintf("%s PRAGMA application_id = %d; PRAGMA user_version = %d;", schema, applicationID, schemaVersion))
			} else if err == nil {
				err = checkContent(ctx, tx)
			}
			return err
		})
	})
}

// hideFromGit is a courtesy only, so it may fail.
func hideFromGit(folder string) {
	ignore := filepath.Join(folder, ".gitignore")
	if _, err := os.Stat(ignore); err != nil {
		_ = os.WriteFile(ignore, []byte(".gitignore\nhistory.db*\n"), 0o666)
	}
}

func connect(path string, prepare func(*DB) error) (*DB, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	// The rollback journal, unlike a write-ahead log, leaves every commit in
	// the one file that a CI cache or an artifact copies.
	location := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(absolute), "/"),
		RawQuery: fmt.Sprintf("_txlock=immediate&_pragma=busy_timeout(%d)&_pragma=synchronous(extra)&_pragma=cache_size(-16000)", lockWaitMillis)}
	handle, err := sql.Open("sqlite", location.String())
	if err != nil {
		return nil, err
	}
	handle.SetMaxOpenConns(1)
	db := &DB{handle, path}
	if err := prepare(db); err != nil {
		handle.Close()
		return nil, err
	}
	return db, nil
}

func (db *DB) checkHeader(ctx context.Context, tx *sql.Tx) error {
	if err := db.checkLength(ctx, tx); err != nil {
		return err
	}
	var application, version, tables int
	err := tx.QueryRowContext(ctx, `SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
		FROM pragma_application_id, pragma_user_version`).Scan(&application, &version, &tables)
	switch {
	case err != nil:
		return err
	case application == 0 && tables == 0:
		return history.ErrNoHistory
	case application != applicationID:
		return fmt.Errorf("%w: it is another program's database", history.ErrUnusable)
	case version > schemaVersion:
		return fmt.Errorf("%w: it has schema version %d, newer than the %d that this program reads; upgrade neuroflake", history.ErrUnusable, version, schemaVersion)
	}
	return nil
}

// Close releases the file.
func (db *DB) Close() error { return db.sql.Close() }

func (db *DB) read(ctx context.Context, work func(*sql.Tx) error) error {
	return db.explain(db.transact(ctx, &sql.TxOptions{ReadOnly: true}, work))
}

// write returns nil only when all of work is on the disk.
func (db *DB) write(ctx context.Context, work func(*sql.Tx) error) error {
	return db.explain(db.transact(ctx, nil, work))
}

func (db *DB) transact(ctx context.Context, options *sql.TxOptions, work func(*sql.Tx) error) error {
	tx, err := db.sql.BeginTx(ctx, options)
	if err != nil {
		return err
	}
	if err := work(tx); err != nil {
		_ = tx.Rollback() // SQLite has often rolled back by itself.
		return err
	}
	return tx.Commit()
}

func (db *DB) explain(err error) error {
	var failure *sqlite.Error
	if errors.As(err, &failure) {
		switch failure.Code() & 0xff {
		case sqlite3.SQLITE_NOTADB:
			err = damaged("the file is not a database, or its start is damaged")
		case sqlite3.SQLITE_CORRUPT:
			err = damaged("the file is truncated or damaged")
		case sqlite3.SQLITE_CANTOPEN:
			err = fmt.Errorf("%w: %w", history.ErrUnusable, err)
		case sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR:
			err = fmt.Errorf("%w; earlier results are intact, so free some space and run the command again", err)
		}
	}
	if err != nil {
		return fmt.Errorf("%s: %w", db.path, err)
	}
	return nil
}

// eachRow scans every row of a query into columns, and calls visit after each.
func eachRow(ctx context.Context, tx *sql.Tx, query string, columns []any, visit func() error, args ...any) error {
	rows, err := tx.QueryContext(ctx, query, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := rows.Scan(columns...); err != nil {
			return err
		}
		if err := visit(); err != nil {
			return err
		}
	}
	return rows.Err()
}
