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

	"neuroflake/internal/track/history"
	"neuroflake/internal/track/history/sqlstore"
)

const (
	schemaVersion = 2
	applicationID = 0x4e464c4b // "NFLK"
	// lockWaitMillis is how long a writer waits for the others. It is a judgement: longer than any merge of shards takes.
	lockWaitMillis = 300_000
)

//go:embed schema.sql
var schema string

// DB is an open history. Several processes may use one file at once.
type DB struct {
	*sqlstore.Store
	sql  *sql.DB
	path string
}

// DefaultPath returns where the project at root keeps its history.
func DefaultPath(root string) string { return filepath.Join(root, history.StateFolder, "history.db") }

// Open opens an existing history to read it, or returns history.ErrNoHistory.
// A file of an older version is left as it is, and read through a copy in memory.
func Open(ctx context.Context, path string) (*DB, error) {
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s: %w", path, history.ErrNoHistory)
	}
	db, err := connect(path)
	if err != nil {
		return nil, err
	}
	var copied *DB
	err = db.Read(ctx, func(t *sqlstore.Tx) error {
		version, err := db.checkHeader(t)
		if err == nil && version < schemaVersion {
			copied, err = copyVersion1(ctx, t)
		}
		return err
	})
	if err != nil || copied != nil {
		db.Close()
		return copied, err
	}
	return db, nil
}

// Create opens a history to write it, and first makes or migrates it if need be. It refuses a damaged one.
func Create(ctx context.Context, path string) (*DB, error) {
	if err := history.MakeFolder(filepath.Dir(path)); err != nil {
		return nil, err
	}
	db, err := connect(path)
	if err != nil {
		return nil, err
	}
	err = db.Write(ctx, func(t *sqlstore.Tx) error {
		switch version, err := db.checkHeader(t); {
		case errors.Is(err, history.ErrNoHistory):
			return createSchema(t)
		case err != nil:
			return err
		case version < schemaVersion:
			return migrateVersion1(ctx, t)
		}
		return checkContent(t)
	})
	if err != nil {
		db.Close()
		return nil, err
	}
	return db, nil
}

func createSchema(t *sqlstore.Tx) error {
	return t.Exec(fmt.Sprintf("%s PRAGMA application_id = %d; PRAGMA user_version = %d;", schema, applicationID, schemaVersion))
}

func connect(path string) (*DB, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	// The rollback journal, unlike a write-ahead log, leaves every commit in
	// the one file that a CI cache or an artifact copies.
	location := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(absolute), "/"),
		RawQuery: fmt.Sprintf("_txlock=immediate&_pragma=busy_timeout(%d)&_pragma=synchronous(extra)&_pragma=cache_size(-16000)", lockWaitMillis)}
	return connectTo(location.String(), path)
}

func connectTo(source, path string) (*DB, error) {
	handle, err := sql.Open("sqlite", source)
	if err != nil {
		return nil, err
	}
	handle.SetMaxOpenConns(1)
	return &DB{sqlstore.New(handle, engine{handle, path}), handle, path}, nil
}

func (db *DB) checkHeader(t *sqlstore.Tx) (version int, err error) {
	if err := db.checkLength(t); err != nil {
		return 0, err
	}
	var application, tables int
	err = t.Row(`SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema) FROM pragma_application_id, pragma_user_version`, &application, &version, &tables)
	switch {
	case err != nil:
	case application == 0 && tables == 0:
		err = history.ErrNoHistory
	case application != applicationID:
		err = fmt.Errorf("%w: it is another program's database", history.ErrUnusable)
	case version > schemaVersion:
		err = sqlstore.TooNew(version, schemaVersion)
	}
	return version, err
}
