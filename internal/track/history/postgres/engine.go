package postgres

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"net"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"

	"neuroflake/internal/base/secret"
	"neuroflake/internal/track/history"
	"neuroflake/internal/track/history/sqlstore"
)

const (
	// lockKey is "NFLK" and the schema, so that the histories of one database do not wait for each other.
	lockKey = `(1313229899, hashtext(coalesce(current_schema(), '')))`
	// Both are judgements. A writer waits so long for the others, and the server drops one that is silent so long: its machine is gone.
	lockWaitMillis = 120_000
	silenceMillis  = 60_000
)

// The server's codes.
const (
	tooManyConnections = "53300"
	lockNotAvailable   = "55P03"
	idleTooLong        = "25P03"
	unknownSetting     = "42704"
	badSettingName     = "42602"
	notPermitted       = "42501"
)

type engine struct {
	db      *sql.DB
	address Address
}

func (engine) Lock(ctx context.Context, tx *sql.Tx) error {
	_, err := tx.ExecContext(ctx, fmt.Sprintf(`SET LOCAL lock_timeout = %d; SET LOCAL idle_in_transaction_session_timeout = %d; SELECT pg_advisory_xact_lock%s`,
		lockWaitMillis, silenceMillis, lockKey))
	return err
}

func (engine) Insert(ctx context.Context, conn *sql.Conn, _ *sql.Tx, table string, columns []string, values []any) error {
	return conn.Raw(func(raw any) error {
		_, err := raw.(*stdlib.Conn).Conn().CopyFrom(ctx, pgx.Identifier{table}, columns, pgx.CopyFromRows(slices.Collect(slices.Chunk(values, len(columns)))))
		return err
	})
}

// Shrink makes the space reusable at once. VACUUM FULL would lock out every job meanwhile.
func (e engine) Shrink(ctx context.Context) error {
	_, err := e.db.ExecContext(ctx, `VACUUM (ANALYZE) nf_results, nf_outlines, nf_reports, nf_texts, nf_tests, nf_verdicts, nf_batches, nf_revisions`)
	return err
}

func stateOf(err error) string {
	if failure, found := errors.AsType[*pgconn.PgError](err); found {
		return failure.Code
	}
	return ""
}

// Explain keeps only the words of the driver's errors, whose values hold the password.
func (e engine) Explain(err error) error {
	switch state := stateOf(err); {
	case err == nil, errors.Is(err, context.Canceled):
		return err
	case errors.Is(err, history.ErrNoHistory), errors.Is(err, history.ErrUnusable):
	case errors.Is(err, sqlstore.ErrDamaged):
		err = fmt.Errorf("%w: %w", history.ErrUnusable, sqlstore.ErrDamaged)
	case state == unknownSetting || state == badSettingName:
		// The server's message has the name, which may be the end of a password.
		err = fmt.Errorf("%w: the server does not know an option of the address; if the password holds & or a space, put it in PGPASSWORD", history.ErrUnusable)
	case isOutage(err):
		err = fmt.Errorf("%w: %s", history.ErrUnreachable, e.words(err))
	case errors.As(err, new(*pgconn.ConnectError)), state == notPermitted, strings.HasPrefix(state, "3F"):
		err = fmt.Errorf("%w: %s", history.ErrUnusable, e.words(err))
	default:
		err = errors.New(e.words(err))
	}
	return fmt.Errorf("%s: %w", e.address, err)
}

// isOutage recognises what may pass without anyone's changing the job.
func isOutage(err error) bool {
	if state := stateOf(err); state != "" {
		// The classes are those of connections, resources, shutdowns and the system. 25006 is a standby during a failover.
		return slices.Contains([]string{"08", "53", "57", "58"}, state[:2]) || slices.Contains([]string{lockNotAvailable, idleTooLong, "25006"}, state)
	}
	return errors.As(err, new(net.Error)) || slices.ContainsFunc([]error{io.EOF, io.ErrUnexpectedEOF, driver.ErrBadConn, sql.ErrConnDone, pgconn.ErrConnClosed},
		func(lost error) bool { return errors.Is(err, lost) })
}

// words returns the cause on one line. pgx lists one for each attempt, with TLS and without.
func (e engine) words(err error) string {
	text := err.Error()
	if failure, found := errors.AsType[*pgconn.PgError](err); found {
		text = failure.Message
	} else if failure, found := errors.AsType[*pgconn.ConnectError](err); found {
		text = failure.Unwrap().Error()
		text = text[strings.LastIndex(text, "\n")+1:]
	}
	if password := e.address.config.Password; password != "" {
		text = strings.ReplaceAll(text, password, secret.Mask)
	}
	return strings.TrimSpace(text)
}
