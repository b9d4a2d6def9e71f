package sqlite

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
)

// transaction runs the statements that add reports, each prepared once.
type transaction struct {
	ctx        context.Context
	tx         *sql.Tx
	known      *rowCache
	statements map[string]*sql.Stmt
}

func (t *transaction) prepared(query string) (statement *sql.Stmt, err error) {
	if t.statements[query] == nil {
		t.statements[query], err = t.tx.PrepareContext(t.ctx, query)
	}
	return t.statements[query], cmp.Or(t.ctx.Err(), err)
}

// insert returns the id of the new row, or 0 if the statement added none.
func (t *transaction) insert(query string, args ...any) (int64, error) {
	statement, err := t.prepared(query)
	if err != nil {
		return 0, err
	}
	result, err := statement.Exec(args...)
	if err != nil {
		return 0, err
	}
	if added, err := result.RowsAffected(); added == 0 || err != nil {
		return 0, err
	}
	return result.LastInsertId()
}

// row runs a statement that gives at most one number, and returns 0 for none.
func (t *transaction) row(query string, args ...any) (int64, error) {
	statement, err := t.prepared(query)
	if err != nil {
		return 0, err
	}
	var id int64
	if err := statement.QueryRow(args...).Scan(&id); err != nil && !errors.Is(err, sql.ErrNoRows) {
		return 0, err
	}
	return id, nil
}
