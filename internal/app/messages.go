package app

import "fmt"

// Warn receives what went wrong without stopping a command. A nil Warn drops it.
type Warn func(message string)

// Printf formats a warning and passes it on.
func (w Warn) Printf(format string, args ...any) {
	if w != nil {
		w(fmt.Sprintf(format, args...))
	}
}
