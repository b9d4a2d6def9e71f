package app

import (
	"cmp"
	"context"
	"errors"
	"os"

	"neuroflake/internal/project/checkout"
	"neuroflake/internal/track/quarantine"
)

// findQuarantine returns the working folder's project, and its quarantine file unless another is named.
func findQuarantine(ctx context.Context, file string) (*checkout.Checkout, string, error) {
	project, err := checkout.Open(ctx, ".")
	if err != nil || file != "" {
		return project, file, err
	}
	return project, quarantine.DefaultPath(project.Root), nil
}

// openQuarantine loads the quarantine of the working folder's project, or the named file.
func openQuarantine(ctx context.Context, file string) (*checkout.Checkout, *quarantine.List, error) {
	project, path, err := findQuarantine(ctx, file)
	if err := cmp.Or(err, requireQuarantine(file)); err != nil {
		return nil, nil, err
	}
	list, err := quarantine.Load(path)
	return project, list, quarantineError(err)
}

// requireQuarantine refuses a named file that is missing. A project's own may be, and is then empty.
func requireQuarantine(file string) error {
	if file == "" {
		return nil
	}
	_, err := os.Stat(file)
	return BadInput(err)
}

func quarantineError(err error) error {
	if errors.As(err, &quarantine.InputError{}) {
		return BadInput(err)
	}
	return err
}

// currentBranch returns the branch that `ingest` would record, or "" if none is known.
func currentBranch(ctx context.Context, project *checkout.Checkout) string {
	return project.Origin(ctx, checkout.Origin{}, os.Getenv, nil).Branch
}
