package sqlite

import (
	"context"
	"database/sql"
	"fmt"
	"os"

	"neuroflake/internal/track/history"
)

// recovery ends every error about a file that cannot be used as it is.
const recovery = "Nothing was changed. Restore the history from a copy, such as an earlier CI cache; or move the file away, " +
	"and fill a new one with `neuroflake ingest` and `neuroflake history merge`"

var errDamaged = damaged("its content is damaged")

func damaged(how string) error { return fmt.Errorf("%w: %s. %s", history.ErrUnusable, how, recovery) }

// checkLength finds a file that ends within a page, which SQLite would fill with zeros.
// It notices missing whole pages by itself.
func (db *DB) checkLength(ctx context.Context, tx *sql.Tx) error {
	var pageSize int64
	// Reading the schema first rolls back what a killed writer left.
	if err := tx.QueryRowContext(ctx, `SELECT page_size FROM pragma_page_size, (SELECT count(*) FROM sqlite_schema)`).Scan(&pageSize); err != nil {
		return err
	}
	info, err := os.Stat(db.path)
	if err == nil && info.Size()%pageSize != 0 {
		return damaged("the file is truncated")
	}
	return err
}

// checkContent reads the whole file, since a write touches too little of it to notice
// damage, and would put new results where nobody can read them.
func checkContent(ctx context.Context, tx *sql.Tx) error {
	var finding string
	var tests int64
	err := tx.QueryRowContext(ctx, `SELECT quick_check, (SELECT ifnull(max(id), 0) FROM tests) FROM pragma_quick_check LIMIT 1`).Scan(&finding, &tests)
	if err != nil {
		return err
	}
	if finding != "ok" {
		return errDamaged
	}
	var attempts sql.RawBytes
	return eachRow(ctx, tx, `SELECT attempts FROM reports`, []any{&attempts}, func() error {
		return unpack(attempts, func(p packed) bool { return p.test > 0 && p.test <= tests })
	})
}
