package history

import (
	"fmt"
	"strings"

	"neuroflake/internal/base/lazy"
)

// Kind is the kind of place in which a history is.
type Kind int

// The kinds.
const (
	InFile Kind = iota
	InPostgres
	InService
)

var (
	postgresAddress = lazy.Regexp(`^(?:postgres(?:ql)?://|(?:host|hostaddr|port|dbname|user|password|service|sslmode)\s*=)`)
	// otherAddress would make an odd file name, which messages would then repeat.
	otherAddress = lazy.Regexp(`(?is)://|(?:^|[/\\\s"'=])(?:postgres|postgresql|https?|jdbc):|password\s*=|\bpwd=|^[^/\\:]{2,}:.*@`)
)

// KindOf tells an address from a file's name. Its error does not repeat the location, which may hold a password.
func KindOf(location string) (Kind, error) {
	switch {
	case postgresAddress().MatchString(location):
		return InPostgres, nil
	case strings.HasPrefix(location, "http://"), strings.HasPrefix(location, "https://"):
		return InService, nil
	case otherAddress().MatchString(location):
		return InFile, fmt.Errorf("%w: the address is of no known form; give --history a file, postgres://USER@HOST/DATABASE, or https://HOST of `neuroflake serve`", ErrUnusable)
	}
	return InFile, nil
}
