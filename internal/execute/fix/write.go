package fix

import (
	"bytes"
	"errors"
	"fmt"
	"os"

	"neuroflake/internal/base/atomicfile"
	"neuroflake/internal/execute/runner"
)

// ErrChanged means that a file is no longer the one in which a patch was verified.
var ErrChanged = errors.New("has changed since the patches were verified")

// Write applies the patches to the user's files. They were verified together, so it writes all of them or none.
func (r *Report) Write() error { return r.write(atomicfile.WriteBytes) }

func (r *Report) write(put func(path string, content []byte) error) error {
	for _, file := range r.files {
		now, err := os.ReadFile(file.Path)
		if errors.Is(err, os.ErrNotExist) || err == nil && !bytes.Equal(now, file.Before) {
			err = fmt.Errorf("%s %w", runner.Relative(file.Path), ErrChanged)
		}
		if err != nil {
			return fmt.Errorf("nothing was written: %w", err)
		}
	}
	for i, file := range r.files {
		err := put(file.Path, file.After)
		if err == nil {
			continue
		}
		var failures []error
		for _, written := range r.files[:i] {
			failures = append(failures, put(written.Path, written.Before))
		}
		if undone := errors.Join(failures...); undone != nil {
			return fmt.Errorf("%w; and the files before it could not be put back: %w", err, undone)
		}
		return fmt.Errorf("nothing was written: %w", err)
	}
	r.Written = len(r.files) > 0
	return nil
}
