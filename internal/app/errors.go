package app

import "errors"

// InputError is wrong usage or input that cannot be used. Any other error is a failure of the tool or of a runner.
type InputError struct{ Err error }

func (e *InputError) Error() string { return e.Err.Error() }
func (e *InputError) Unwrap() error { return e.Err }

// BadInput marks err as the user's to mend, and passes nil through.
func BadInput(err error) error {
	if err == nil || errors.As(err, new(*InputError)) {
		return err
	}
	return &InputError{err}
}
