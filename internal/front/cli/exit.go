package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"neuroflake/internal/app"
)

const (
	exitDone       = 0
	exitGateFailed = 1
	exitBadInput   = 2
	exitToolFailed = 3
)

// exitError is an error that knows its exit code.
type exitError struct {
	code int
	err  error
}

func (e *exitError) Error() string { return e.err.Error() }
func (e *exitError) Unwrap() error { return e.err }

// gateFailed marks the failure of a check that the user asked for.
func gateFailed(err error) error { return withCode(exitGateFailed, err) }

// badInput marks wrong usage or input that cannot be used.
func badInput(err error) error { return withCode(exitBadInput, err) }

// withCode keeps a code that err already has, and passes nil through.
func withCode(code int, err error) error {
	var coded *exitError
	if err == nil || errors.As(err, &coded) {
		return err
	}
	if errors.As(err, new(*app.InputError)) {
		code = exitBadInput
	}
	return &exitError{code, err}
}

// markFailures makes every unmarked error of a command's body a tool failure,
// so that the errors left without a code are cobra's complaints about usage.
func markFailures(cmd *cobra.Command) {
	if body := cmd.RunE; body != nil {
		cmd.RunE = func(cmd *cobra.Command, args []string) error {
			return withCode(exitToolFailed, body(cmd, args))
		}
	}
	for _, sub := range cmd.Commands() {
		markFailures(sub)
	}
}

func exitCode(err error) int {
	var coded *exitError
	switch {
	case err == nil:
		return exitDone
	case errors.As(err, &coded):
		return coded.code
	default:
		return exitBadInput
	}
}
