package sqlstore

import (
	"context"
	"database/sql"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Tx is a transaction.
type Tx struct {
	ctx    context.Context
	conn   *sql.Conn
	tx     *sql.Tx
	engine Engine
}

// Exec runs a statement.
func (t *Tx) Exec(query string, args ...any) error {
	_, err := t.tx.ExecContext(t.ctx, query, args...)
	return err
}

// Row scans the only row of a query.
func (t *Tx) Row(query string, columns ...any) error {
	return t.tx.QueryRowContext(t.ctx, query).Scan(columns...)
}

// EachRow scans every row of a query into columns, and calls visit after each. visit must run no statement.
func (t *Tx) EachRow(query string, columns []any, visit func() error, args ...any) error {
	rows, err := t.tx.QueryContext(t.ctx, query, args...)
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

// eachMatch is EachRow for a query that ends in IN, and any number of hashes.
func (t *Tx) eachMatch(query string, hashes []string, columns []any, visit func() error) error {
	const hashesAtOnce = 100 // SQLite's cost grows with the square of a statement's numbered parameters.
	for chunk := range slices.Chunk(hashes, hashesAtOnce) {
		marks, args := make([]string, len(chunk)), make([]any, len(chunk))
		for i, hash := range chunk {
			marks[i], args[i] = "$"+strconv.Itoa(i+1), []byte(hash)
		}
		if err := t.EachRow(query+" ("+strings.Join(marks, ",")+")", columns, visit, args...); err != nil {
			return err
		}
	}
	return nil
}

func (t *Tx) lastID(table string) (id int64, err error) {
	err = t.Row("SELECT coalesce(max(id), 0) FROM "+table, &id)
	return id, err
}

// numbersAtOnce keeps a statement short.
const numbersAtOnce = 2000

// list spells numbers for IN.
func list(numbers []int64) string {
	text := []byte("(")
	for _, number := range numbers {
		text = append(strconv.AppendInt(text, number, 10), ',')
	}
	text[len(text)-1] = ')'
	return string(text)
}

// insertion gathers the new rows of a table.
type insertion struct {
	table, columns string
	values         []any
}

func (in *insertion) add(row ...any) { in.values = append(in.values, row...) }

func (t *Tx) insert(insertions ...*insertion) error {
	for _, in := range insertions {
		if len(in.values) == 0 {
			continue
		}
		if err := t.engine.Insert(t.ctx, t.conn, t.tx, in.table, strings.Fields(in.columns), in.values); err != nil {
			return err
		}
		in.values = in.values[:0]
	}
	return nil
}

// fieldSeparator is never part of a stored text. Of the reports, only a Go stream could hold it.
const fieldSeparator = "\x1f"

var unstorable = strings.NewReplacer(fieldSeparator, "?", "\x00", "?")

// storable also mends what PostgreSQL would refuse.
func storable(text string) string {
	if text == "" || !strings.Contains(text, fieldSeparator) && !strings.Contains(text, "\x00") && utf8.ValidString(text) {
		return text
	}
	return unstorable.Replace(strings.ToValidUTF8(text, "\ufffd"))
}
