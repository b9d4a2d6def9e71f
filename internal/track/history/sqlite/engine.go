package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"neuroflake/internal/track/history"
	"neuroflake/internal/track/history/sqlstore"
)

type engine struct {
	db   *sql.DB
	path string
}

// Lock has nothing left to do: a transaction that may write begins with the lock.
func (engine) Lock(context.Context, *sql.Tx) error { return nil }

func (engine) Insert(ctx context.Context, _ *sql.Conn, tx *sql.Tx, table string, columns []string, values []any) error {
	const rowsAtOnce = 50 // More gain nothing.
	row := "(" + strings.Repeat("?,", len(columns)-1) + "?)"
	for len(values) > 0 {
		rows := min(rowsAtOnce, len(values)/len(columns))
		// On a conflict the whole transaction is dropped anyway, so SQLite need not be able to undo one statement.
		statement, err := tx.PrepareContext(ctx, "INSERT OR FAIL INTO "+table+" ("+strings.Join(columns, ",")+") VALUES "+strings.Repeat(row+",", rows-1)+row)
		if err != nil {
			return err
		}
		for size := rows * len(columns); len(values) >= size && err == nil; values = values[size:] {
			_, err = statement.Exec(values[:size]...)
		}
		if err := errors.Join(err, statement.Close()); err != nil {
			return err
		}
	}
	return nil
}

func (e engine) Shrink(ctx context.Context) error {
	_, err := e.db.ExecContext(ctx, "VACUUM")
	return err
}

func (e engine) Explain(err error) error {
	if failure, found := errors.AsType[*sqlite.Error](err); found {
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
	} else if errors.Is(err, sqlstore.ErrDamaged) {
		err = damaged(sqlstore.ErrDamaged.Error())
	}
	if err != nil && e.path != "" {
		return fmt.Errorf("%s: %w", e.path, err)
	}
	return err
}
