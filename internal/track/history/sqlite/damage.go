package sqlite

import (
	"fmt"
	"os"

	"neuroflake/internal/track/history"
	"neuroflake/internal/track/history/sqlstore"
)

// recovery ends every error about a file that cannot be used as it is.
const recovery = "Nothing was changed. Restore the history from a copy, such as an earlier CI cache; or move the file away, " +
	"and fill a new one with `neuroflake ingest` and `neuroflake history merge`"

func damaged(how string) error { return fmt.Errorf("%w: %s. %s", history.ErrUnusable, how, recovery) }

// checkLength finds a file that ends within a page, which SQLite would fill with zeros.
// It notices missing whole pages by itself.
func (db *DB) checkLength(t *sqlstore.Tx) error {
	var pageSize int64
	// Reading the schema first rolls back what a killed writer left.
	if err := t.Row(`SELECT page_size FROM pragma_page_size, (SELECT count(*) FROM sqlite_schema)`, &pageSize); err != nil {
		return err
	}
	info, err := os.Stat(db.path)
	if err == nil && info.Size()%pageSize != 0 {
		return damaged("the file is truncated")
	}
	return err
}

// maxCheckedBytes keeps the check before a write to about a tenth of a second.
const maxCheckedBytes = 16 << 20

// checkContent reads the whole of a small file, since a write touches too little of it to notice
// damage, and would put new results where nobody can read them.
func checkContent(t *sqlstore.Tx) error {
	var size int64
	if err := t.Row(`SELECT page_size * page_count FROM pragma_page_size, pragma_page_count`, &size); err != nil || size > maxCheckedBytes {
		return err
	}
	if err := checkPages(t); err != nil {
		return err
	}
	return t.CheckRows()
}

func checkPages(t *sqlstore.Tx) error {
	var finding string
	err := t.Row(`SELECT quick_check FROM pragma_quick_check LIMIT 1`, &finding)
	if err == nil && finding != "ok" {
		return sqlstore.ErrDamaged
	}
	return err
}
