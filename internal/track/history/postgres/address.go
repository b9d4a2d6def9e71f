package postgres

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"neuroflake/internal/track/history"
)

// connectTimeout applies unless the address has connect_timeout. It is a judgement: a build should not wait longer to learn of an outage.
const connectTimeout = 5 * time.Second

// Address is a database, and how to log in. It prints without the password.
type Address struct{ config *pgx.ConnConfig }

// ParseAddress reads a URL, or libpq's keywords, and completes it from the PG variables and the password file.
// Its errors repeat nothing of the text: where that is malformed, any part may belong to the password.
func ParseAddress(text string) (Address, error) {
	malformed := fmt.Errorf("%w: the PostgreSQL address is malformed; percent-encode its password (@ is %%40, / is %%2F) or put that in PGPASSWORD, "+
		"and write postgres://USER@HOST:PORT/DATABASE?OPTIONS", history.ErrUnusable)
	if splitsPassword(text) {
		return Address{}, malformed
	}
	config, err := pgx.ParseConfig(text)
	if file, isOfFile := errors.AsType[*fs.PathError](err); isOfFile {
		return Address{}, fmt.Errorf("%w: a file that the PostgreSQL address names cannot be read: %w", history.ErrUnusable, file.Err)
	} else if err != nil {
		return Address{}, malformed
	}
	if config.ConnectTimeout == 0 {
		config.ConnectTimeout = connectTimeout
	}
	// Keep-alives end the wait for a server that vanished in the middle of a statement.
	config.DialFunc = (&net.Dialer{KeepAliveConfig: net.KeepAliveConfig{Enable: true, Idle: 10 * time.Second, Interval: 5 * time.Second, Count: 4}}).DialContext
	config.RuntimeParams["application_name"] = cmp.Or(config.RuntimeParams["application_name"], "neuroflake")
	return Address{config}, nil
}

// splitsPassword recognises a URL whose password holds a / ? or #, so that its parts would pass for the host and the database.
func splitsPassword(text string) bool {
	scheme, rest, isURL := strings.Cut(text, "://")
	end := strings.IndexAny(rest, "/?#")
	if !isURL || strings.Contains(scheme, "=") || end < 0 {
		return false
	}
	mayHoldAt := regexp.MustCompile(`[?&](?:user|password)=[^&]*`)
	return strings.Contains(mayHoldAt.ReplaceAllString(rest[end:], ""), "@")
}

// String names the history. It leaves out the user too, so that it is equal for all who share the history.
func (a Address) String() string {
	c := a.config
	name := "postgres://" + net.JoinHostPort(c.Host, strconv.Itoa(int(c.Port))) + "/" + cmp.Or(c.Database, c.User)
	if schema := c.RuntimeParams["search_path"]; schema != "" {
		name += "?search_path=" + schema
	}
	return name
}
